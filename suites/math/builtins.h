/* The math builtins and arithmetic operators, and the rule that each must meet on a device. */
#pragma once

#include "harness/test/test.h"
#include "reference/math/rule.h"

/* The specification's tables of limits. */
enum limit_column { SINGLE, SINGLE_EMBEDDED, DOUBLE, HALF, HALF_EMBEDDED, COLUMN_COUNT };

/* In place of a limit in ULP. */
#define ROUNDED 0.0       /* "correctly rounded" or "0 ulp" */
#define MEASURED INFINITY /* "undefined", "implementation-defined" or "any value" */
#define ABSENT (-1.0)     /* there is no such overload */

enum builtin_trait {
    OPERATOR = 1 << 0,        /* an embedded device need not handle infinities and NaNs in it */
    DEVICE_ROUNDING = 1 << 1, /* it rounds as the device's additions do */
    PLUS_ZERO = 1 << 2,       /* an embedded device may give +0 for -0 */
    ROUNDABLE = 1 << 3,       /* -cl-fp32-correctly-rounded-divide-sqrt applies */
    CONTRACTIBLE = 1 << 4,    /* FP_CONTRACT applies */
    REDUCED = 1 << 5,         /* half_ and native_: they may always flush, and no build option changes them */
    SCALAR_SECOND = 1 << 6,   /* an overload takes a vector and a scalar */
    PERIODIC = 1 << 7,        /* it is hardest near multiples of pi / 2 */
    POWER = 1 << 8,           /* few random pairs have a finite result */
    COMMON = 1 << 9,          /* one of the common functions, for which no edge cases are listed */
    GAMMA = 1 << 10,          /* it is made of many approximations */
};

struct builtin {
    const char *name;
    double ulp[COLUMN_COUNT];
    unsigned traits;
    const char *function;   /* of reference/math, if that has another name */
    const char *stored;     /* the function whose value it stores through a pointer */
    const char *expression; /* as in struct sweep_form, if it is not a plain call */
    const char *compound;   /* the same operator as an assignment to `a` */
    struct math_interval domain;
};

extern const struct builtin builtins[];
extern const size_t builtin_count;

/* What -cl-unsafe-math-optimizations makes of a builtin's limit, or NULL if nothing. A `ulp` of 0 stays. */
const struct math_limit *builtin_relaxed_limit(const struct builtin *builtin);

enum mode {
    MODE_PLAIN,
    MODE_EDGE,
    MODE_FTZ,
    MODE_RELAXED,
    MODE_ROUNDED,
    MODE_CONTRACT_OFF,
    MODE_ASSIGN,
    MODE_COUNT
};

/* What one test calls, and how. */
struct math_subject {
    const struct builtin *builtin;
    enum scalar type;
    enum mode mode;
};

bool math_subject_exists(struct math_subject c);
const struct math_function *builtin_function(const struct builtin *builtin);
/* What ends the names of the mode's tests, like "/ftz". */
const char *mode_suffix(enum mode mode);
/* The options that the mode builds with. */
const char *mode_options(enum mode mode);

/* The rules for the value and for what is stored. */
struct math_rules {
    struct math_rule of[2];
    unsigned count;
    bool relaxed;
    const char *spec;  /* where the limit comes from */
    const char *needs; /* if there is no rule for this device and these options, what is missing */
};

/* `options` are the user's build options. */
struct math_rules math_rules_for(struct math_subject c, const struct device *device, const char *options);
/* The same for a running test, which it skips if there are none. */
struct math_rules *math_test_rules(struct test *t, struct math_subject c);
/* Skips a test that has nothing to judge but infinities and NaNs, and says why there are none. */
_Noreturn void math_skip_without_nans(struct test *t);
