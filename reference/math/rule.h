/* What one result of a math builtin must be: a function, a limit, and what a device may do otherwise. */
#pragma once

#include "reference/math/format.h"

#include <mpfr.h>

enum { MATH_MAX_ARGUMENTS = 3 };

struct math_rule;

/* A function with one result. A builtin with two, like sincos, is two of these. */
struct math_function {
    const char *name;
    const char *arguments; /* a letter for each: 'f' for the floating-point type, 'i' for int */

    /* One of these gives the value as MPFR's functions do. The last is for those that depend on the rule. */
    int (*unary)(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);
    int (*binary)(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
    int (*general)(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule);

    bool gives_int; /* a NaN from the reference then means that any int will do */
    int modulus;    /* only the int's remainder by this counts */

    /* Another function whose value is as good, which may itself have one. */
    const struct math_function *or_else;
    bool only_if_flushing; /* as another's `or_else` */

    /*
     * The specification prescribes the result wherever an operand or the result is zero, infinite or a NaN,
     * with these exceptions.
     */
    bool open_at_zero, open_at_infinity; /* it lists nothing for such an operand */
    bool prescribed_at_one;              /* it also lists a first operand of 1 */
    bool either_zero;                    /* given +0 and -0, the function may return either */
};

/* NULL if there is none of that name. */
const struct math_function *math_function(const char *name);

struct math_interval {
    double low, high; /* both included */
};

enum math_accuracy {
    MATH_ABSENT,   /* a table has no such entry */
    MATH_ULP,      /* within `ulp` of the exact value */
    MATH_ROUNDED,  /* the correctly rounded value alone; also the specification's "0 ulp" */
    MATH_MEASURED, /* anything */
};

struct math_limit {
    enum math_accuracy accuracy;
    double ulp;
    bool grows;      /* by floor(|2x|) ULP */
    double absolute; /* an error that is also allowed while x is in `absolute_for` */
    struct math_interval absolute_for;
    /* Unless it is { 0, 0 }, only inputs in it are judged: the first, or the magnitudes of all. */
    struct math_interval domain;
    bool domain_of_magnitudes;
};

struct math_rule {
    const struct math_function *function;
    enum scalar type;
    struct math_limit limit;

    /*
     * If set, only edge cases are judged, and prescribed results must be exact. If not, operands that are
     * zero, infinite or NaN are passed over, and a zero or a pole may have either sign.
     */
    bool edges;
    bool toward_zero;         /* the rounding mode, if it is not to nearest */
    bool flushes;             /* subnormal operands and results may become zeros */
    bool finite_only;         /* infinite and NaN operands and results are not judged */
    bool normal_only;         /* with finite_only: nor are subnormal ones */
    bool unsigned_zeros;      /* no zero's sign counts */
    bool zero_may_be_plus;    /* +0 may stand for -0 */
    bool nans_compare_freely; /* what a comparison operator makes of a NaN is implementation-defined */
    int32_t ilogb_of_zero, ilogb_of_nan;
};

static inline unsigned math_arity(const struct math_function *function)
{
    return (unsigned)strlen(function->arguments);
}

static inline enum scalar math_argument_type(const struct math_rule *rule, unsigned index)
{
    return rule->function->arguments[index] == 'i' ? I32 : rule->type;
}

static inline enum scalar math_result_type(const struct math_rule *rule)
{
    return rule->function->gives_int ? I32 : rule->type;
}

static inline bool math_within(struct math_interval interval, double x)
{
    return x >= interval.low && x <= interval.high;
}

static inline bool math_has_domain(const struct math_limit *limit)
{
    return limit->domain.low != limit->domain.high;
}

/* Whether a call with these operands is valid at all. */
bool math_accepts(const struct math_rule *rule, const double x[]);
/* Whether the rule says anything about these operands, whose exact result is about `value`. */
bool math_applies(const struct math_rule *rule, const double x[], double value);

/* The error in ULP that a MATH_ULP limit allows where the first operand is x. */
double math_allowed_ulp(const struct math_limit *limit, double x);
/* The absolute error that it allows besides, or 0. */
double math_allowed_absolute(const struct math_limit *limit, double x);

/* The functions whose values the rule accepts: pass rule->function first, and go on until NULL. */
const struct math_function *math_next_function(const struct math_rule *rule,
                                               const struct math_function *function);

/*
 * The ways in which a device may see its operands, numbered from 0, which leaves them as they are: under
 * `flushes` each subnormal one may also be +0 or -0. Returns false where this way changes no more than an
 * earlier one.
 */
unsigned math_operand_ways(const struct math_rule *rule);
bool math_operands_as_seen(const struct math_rule *rule, const double x[], unsigned way, double seen[]);
