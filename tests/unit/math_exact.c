/* The exact judge, against facts from the specification and against the C library. */
#include "reference/math/exact.h"
#include "reference/math/landmarks.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <float.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ULP(n) .limit = { .accuracy = MATH_ULP, .ulp = (n) }
#define ROUNDED .limit = { .accuracy = MATH_ROUNDED }
#define MEASURED .limit = { .accuracy = MATH_MEASURED }
#define EDGE .edges = true
#define RIGHT MATH_RIGHT
#define WRONG MATH_WRONG
#define UNJUDGED MATH_UNJUDGED

struct example {
    const char *function;
    double x[MATH_MAX_ARGUMENTS], got;
    enum math_outcome outcome;
    struct math_rule rule; /* F32 unless it says otherwise */
};

static void check(const struct example *examples, size_t count)
{
    for (const struct example *e = examples; e < examples + count; e++) {
        struct math_rule rule = e->rule;
        rule.function = math_function(e->function);
        rule.type = rule.type ? rule.type : F32;
        const enum math_outcome outcome = math_judge_exactly(&rule, e->x, e->got).outcome;
        if (outcome != e->outcome)
            fail_msg("%s(%a, %a, %a) = %a has outcome %d", e->function, e->x[0], e->x[1], e->x[2], e->got,
                     outcome);
    }
}

/* clang-format off */
static void measures_in_the_ulp_of_the_exact_value(void **state)
{
    (void)state;
    static const struct example examples[] = {
        /* At a power of two the ULP is the gap below; a hair above, it is the gap above. */
        { "sqrt", { 4 },        2 + 0x2p-22, RIGHT, { ULP(4) } },
        { "sqrt", { 4 },        2 + 0x3p-22, WRONG, { ULP(4) } },
        { "sqrt", { 4 },        2 - 0x4p-23, RIGHT, { ULP(4) } },
        { "sqrt", { 4 },        2 - 0x5p-23, WRONG, { ULP(4) } },
        { "exp",  { 0x1p-100 }, 1 + 0x3p-23, RIGHT, { ULP(3) } },
        { "exp",  { 0x1p-100 }, 1 - 0x5p-24, RIGHT, { ULP(3) } },
        { "exp",  { 0x1p-100 }, 1 - 0x6p-24, WRONG, { ULP(3) } },
        { "exp",  { -0x1p-100 }, 1 + 0x2p-23, WRONG, { ULP(3) } },
        { "exp",  { 0x1p-900 }, 1 + 0x3p-52, RIGHT, { ULP(3), .type = F64 } },
        { "exp",  { 0x1p-900 }, 1 - 0x6p-53, WRONG, { ULP(3), .type = F64 } },
        { "exp",  { 0x1p-24 },  1 + 0x2p-10, RIGHT, { ULP(2), .type = F16 } },
        { "exp",  { 0x1p-24 },  1 + 0x3p-10, WRONG, { ULP(2), .type = F16 } },
        /* 1/3 is 0x1.555555...p-2: these are 2 1/3 and 2 2/3 ULP away. */
        { "divide", { 1, 3 }, 0x1.55555ap-2, RIGHT, { ULP(2.5) } },
        { "divide", { 1, 3 }, 0x1.555550p-2, WRONG, { ULP(2.5) } },
        { "exp",  { -200 },     0x3p-149,    RIGHT, { ULP(3) } },
        { "exp",  { -200 },     0x4p-149,    WRONG, { ULP(3) } },
        { "sin",  { 1 },        NAN,         WRONG, { ULP(4) } },
        { "log",  { -1 },       NAN,         RIGHT, { ULP(3) } },
        { "log",  { -1 },       -INFINITY,   WRONG, { ULP(3) } },
        { "sin",  { 1 },        NAN,         RIGHT, { MEASURED } },
    };
    check(examples, COUNT(examples));
}

static void overflow_counts_as_the_next_number(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "multiply", { 0x1.fffffcp126, 2 }, INFINITY,  RIGHT, { ULP(2) } },
        { "multiply", { 0x1.fffffap126, 2 }, INFINITY,  WRONG, { ULP(2) } },
        { "multiply", { 0x1.fffffcp126, 2 }, INFINITY,  WRONG, { ROUNDED } },
        { "multiply", { 0x1.ffffffffffffep1022, 2 }, INFINITY, RIGHT, { ULP(2), .type = F64 } },
        { "multiply", { 0x1.ffffffffffffdp1022, 2 }, INFINITY, WRONG, { ULP(2), .type = F64 } },
        { "exp",      { 0x1p100 },           INFINITY,  RIGHT, { ULP(3) } },
        { "exp",      { 0x1p100 },           -INFINITY, WRONG, { ULP(3) } },
        { "exp",      { 0x1p100 },           FLT_MAX,   WRONG, { ULP(3) } },
        { "add",      { FLT_MAX, 0x1p103 },  INFINITY,  RIGHT, { ROUNDED } },
        { "add",      { FLT_MAX, 0x1p102 },  FLT_MAX,   RIGHT, { ROUNDED } },
        { "add",      { FLT_MAX, FLT_MAX },  FLT_MAX,   RIGHT, { ROUNDED, .toward_zero = true } },
        { "add",      { FLT_MAX, FLT_MAX },  INFINITY,  WRONG, { ROUNDED, .toward_zero = true } },
        { "add",      { FLT_MAX, FLT_MAX },  0,      UNJUDGED, { ROUNDED, .finite_only = true } },
        { "add",      { 0x1p-149, 1 },       0,      UNJUDGED, { ROUNDED, .normal_only = true } },
    };
    check(examples, COUNT(examples));
}

static void correctly_rounded_is_one_value(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "add", { 1, 0x1p-24 },  1,           RIGHT, { ROUNDED } },
        { "add", { 1, 0x1p-24 },  1 + 0x1p-23, WRONG, { ROUNDED } },
        { "add", { 1, -0x1p-90 }, 1 - 0x1p-24, RIGHT, { ROUNDED, .toward_zero = true } },
        { "add", { 1, -0x1p-90 }, 1,           WRONG, { ROUNDED, .toward_zero = true } },
        /* The product is a tie, which the addend breaks. Rounding twice gets it wrong. */
        { "fma",     { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002002p0, RIGHT, { ROUNDED } },
        { "fma",     { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002000p0, WRONG, { ROUNDED } },
        { "mad",     { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002002p0, RIGHT, { ROUNDED } },
        { "mad",     { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002000p0, RIGHT, { ROUNDED } },
        { "mad",     { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002004p0, WRONG, { ROUNDED } },
        { "unfused", { 0x1.001p0, 0x1.001p0, 0x1p-90 }, 0x1.002002p0, WRONG, { ROUNDED } },
        { "fract",    { -0x1p-40 }, 0x1.fffffep-1, RIGHT, { ROUNDED } },
        { "fract",    { -0x1p-40 }, 1,             WRONG, { ROUNDED } },
        { "quotient", { -300, 1 },  -300,          RIGHT, { ROUNDED } },
        { "quotient", { -300, 1 },  -44,           RIGHT, { ROUNDED } },
        { "quotient", { -300, 1 },  -4,            WRONG, { ROUNDED } },
        { "quotient", { -300, 1 },  44,            WRONG, { ROUNDED } },
    };
    check(examples, COUNT(examples));
}

static void flushing_is_allowed_and_never_required(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "exp2",       { -130 },     0,         WRONG, { ULP(3) } },
        { "exp2",       { -130 },     -0.0,      RIGHT, { ULP(3), .flushes = true } },
        { "exp2",       { -130 },     0x1p-130,  RIGHT, { ULP(3), .flushes = true } },
        { "exp2",       { -125 },     0,         WRONG, { ULP(3), .flushes = true } },
        { "sin",        { 0x1.000004p-126 }, 0,  RIGHT, { ULP(4), .flushes = true } },
        { "sin",        { 0x1.00000ap-126 }, 0,  WRONG, { ULP(4), .flushes = true } },
        { "fabs",       { 0x1p-126 }, 0,         WRONG, { ROUNDED, .flushes = true } },
        { "multiply",   { 0x1p-126, 0x1.fffffep-1 }, 0, RIGHT, { ROUNDED, .flushes = true } },
        { "reciprocal", { 0x1p-127 }, -INFINITY, RIGHT, { ULP(2.5), .flushes = true } },
        { "reciprocal", { 0x1p-127 }, INFINITY,  WRONG, { ULP(2.5) } },
        { "divide",     { 0x1p-140, 0x1p-140 }, NAN, RIGHT, { ULP(2.5), .flushes = true } },
        { "divide",     { 0x1p-140, 0x1p-140 }, 2,   WRONG, { ULP(2.5), .flushes = true } },
        { "mad",        { 0x1p-64, 0x1p-64, 0x1p-126 }, 0x1p-126, RIGHT, { ROUNDED, .flushes = true } },
        { "fma",        { 0x1p-64, 0x1p-64, 0x1p-126 }, 0x1p-126, WRONG, { ROUNDED, .flushes = true } },
        { "nextafter",  { 0, -1 },    -0x1p-126, RIGHT, { ROUNDED, EDGE, .flushes = true } },
        { "nextafter",  { 0, -1 },    -0x1p-126, WRONG, { ROUNDED, EDGE } },
    };
    check(examples, COUNT(examples));
}

static void only_edge_tests_demand_prescribed_results(void **state)
{
    (void)state;
    static const struct example examples[] = {
        { "sinpi",  { 1 },    -0.0,        RIGHT,    { ULP(4) } },
        { "sinpi",  { 1 },    0x1p-149,    WRONG,    { ULP(4), EDGE } },
        { "sinpi",  { 0.25 }, 9,           UNJUDGED, { ULP(4), EDGE } },
        { "tgamma", { -0.0 }, INFINITY,    UNJUDGED, { ULP(16) } },
        { "fract",  { NAN },  0.5,         UNJUDGED, { ROUNDED } },
        { "tanpi",  { 0.5 },  -INFINITY,   RIGHT,    { ULP(6) } },
        { "cos",    { 0 },    1 - 0x1p-24, WRONG,    { ULP(4), EDGE } },
        { "acospi", { 0 },    0.5 + 0x1p-24, RIGHT,  { ULP(5), EDGE } },
        { "atan",   { INFINITY }, 0x1.921fb4p0, RIGHT, { ULP(5), EDGE } },
        { "lgamma", { 2 },    0x1p-30,     WRONG,    { MEASURED, EDGE } },
        { "fmax",   { 0, -0.0 },    -0.0,  RIGHT,    { ROUNDED, EDGE } },
        { "fmax",   { -0.0, -0.0 }, 0,     WRONG,    { ROUNDED, EDGE } },
        { "ldexp",  { -1, -200 },   0,     WRONG,    { ROUNDED, EDGE } },
        { "add",    { -0.0, -0.0 }, 0,     RIGHT,    { ROUNDED, EDGE, .zero_may_be_plus = true } },
        { "add",    { 0, 0 },       -0.0,  WRONG,    { ROUNDED, EDGE, .zero_may_be_plus = true } },
        { "gamma_sign", { -1 },     1,     RIGHT,    { ROUNDED } },
    };
    check(examples, COUNT(examples));
}

static void relaxed_limits_follow_the_input(void **state)
{
    (void)state;
#define LOG .limit = { MATH_ULP, 3, .absolute = 0x1p-21, .absolute_for = { 0.5, 2 }, .domain = { 0, INFINITY } }
    static const struct example examples[] = {
        { "exp2", { 10 }, 1024 - 0x17p-14, RIGHT, { .limit = { MATH_ULP, 3, .grows = true } } },
        { "exp2", { 10 }, 1024 - 0x18p-14, WRONG, { .limit = { MATH_ULP, 3, .grows = true } } },
        { "log2", { 1 },  0x1p-21,         RIGHT,    { LOG } },
        { "log2", { 1 },  0x1.000002p-21,  WRONG,    { LOG } },
        { "log2", { 4 },  2 + 0x1p-21,     WRONG,    { LOG } },
        { "log2", { -4 }, 0,               UNJUDGED, { LOG } },
    };
    check(examples, COUNT(examples));
}

/* From "Additional Requirements Beyond C99 TC2", for the functions that the C library lacks. */
static const struct {
    const char *function;
    double x[MATH_MAX_ARGUMENTS], value;
} listed[] = {
    { "acospi", { 1 }, 0 }, { "acospi", { 2 }, NAN }, { "asinpi", { -0.0 }, -0.0 },
    { "atanpi", { -INFINITY }, -0.5 }, { "atan2pi", { -0.0, -0.0 }, -1 }, { "atan2pi", { -0.0, 0 }, -0.0 },
    { "atan2pi", { -3, 0 }, -0.5 }, { "atan2pi", { -3, INFINITY }, -0.0 },
    { "atan2pi", { INFINITY, -INFINITY }, 0.75 }, { "cospi", { -0.5 }, 0 }, { "cospi", { 1.5 }, 0 },
    { "cospi", { INFINITY }, NAN }, { "sinpi", { 1 }, 0 }, { "sinpi", { -2 }, -0.0 },
    { "tanpi", { 1 }, -0.0 }, { "tanpi", { -1 }, 0 }, { "tanpi", { -2 }, -0.0 }, { "tanpi", { 2.5 }, INFINITY },
    { "tanpi", { 1.5 }, -INFINITY }, { "tanpi", { -0.5 }, -INFINITY }, { "fract", { -0.0 }, -0.0 },
    { "fract", { -INFINITY }, -0.0 }, { "fract", { NAN }, NAN }, { "fract", { -3 }, 0 },
    { "modf", { -3 }, -0.0 }, { "modf", { -INFINITY }, -0.0 }, { "frexp", { -INFINITY }, -INFINITY },
    { "frexp_exponent", { NAN }, 0 }, { "frexp_exponent", { INFINITY }, 0 }, { "gamma_sign", { -0.0 }, 0 },
    { "gamma_sign", { -2 }, 0 }, { "ilogb", { INFINITY }, INT32_MAX }, { "quotient", { 1, 0 }, 0 },
    { "pown", { NAN, 0 }, 1 }, { "pown", { -0.0, -3 }, -INFINITY }, { "pown", { -0.0, 2 }, 0 },
    { "powr", { 3, -0.0 }, 1 }, { "powr", { -0.0, -3 }, INFINITY }, { "powr", { -0.0, 3 }, 0 },
    { "powr", { -1, 2 }, NAN }, { "powr", { 0, 0 }, NAN }, { "powr", { INFINITY, 0 }, NAN },
    { "powr", { 1, INFINITY }, NAN }, { "powr", { 1, NAN }, NAN }, { "powr", { NAN, 0 }, NAN },
    { "rootn", { -0.0, -3 }, -INFINITY }, { "rootn", { -0.0, -2 }, INFINITY }, { "rootn", { -0.0, 2 }, 0 },
    { "rootn", { -0.0, 3 }, -0.0 }, { "rootn", { -1, 2 }, NAN }, { "rootn", { 1, 0 }, NAN },
    { "rsqrt", { -0.0 }, -INFINITY }, { "maxmag", { NAN, -2 }, -2 }, { "minmag", { -2, NAN }, -2 },
};
/* clang-format on */

static void assert_prescribed(const char *name, const double x[], double value)
{
    const struct math_rule rule = { math_function(name), F64, ULP(16), EDGE };
    const double other = isnan(value) ? 0 : rule.function->gives_int ? value - 1 : -value;
    if (math_judge_exactly(&rule, x, value).outcome != MATH_RIGHT ||
        math_judge_exactly(&rule, x, other).outcome != MATH_WRONG)
        fail_msg("%s(%a, %a) is not prescribed as %a", name, x[0], x[1], value);
}

static void knows_the_listed_results(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(listed); i++)
        assert_prescribed(listed[i].function, listed[i].x, listed[i].value);
}

/* clang-format off */
#define UNARY(name) { #name, .unary = name }
#define BINARY(name) { #name, .binary = name }
static const struct {
    const char *name;
    double (*unary)(double), (*binary)(double, double);
} c_library[] = {
    UNARY(acos), UNARY(acosh), UNARY(asin), UNARY(asinh), UNARY(atan), BINARY(atan2), UNARY(atanh), UNARY(cbrt),
    UNARY(ceil), BINARY(copysign), UNARY(cos), UNARY(cosh), UNARY(erf), UNARY(erfc), UNARY(exp), UNARY(exp10),
    UNARY(exp2), UNARY(expm1), UNARY(fabs), BINARY(fdim), UNARY(floor), BINARY(fmax), BINARY(fmin), BINARY(fmod),
    BINARY(hypot), UNARY(lgamma), UNARY(log), UNARY(log10), UNARY(log1p), UNARY(log2), UNARY(logb),
    BINARY(nextafter), BINARY(pow), BINARY(remainder), UNARY(rint), UNARY(round), UNARY(sin), UNARY(sinh),
    UNARY(sqrt), UNARY(tan), UNARY(tanh), UNARY(tgamma), UNARY(trunc),
};
/* clang-format on */

static void assert_c_library_is_right(size_t row, double x, double y)
{
    const double got = c_library[row].unary ? c_library[row].unary(x) : c_library[row].binary(x, y);
    for (int edges = 0; edges < 2; edges++) {
        const struct math_rule rule = { math_function(c_library[row].name), F64, ULP(16), .edges = edges };
        if (math_judge_exactly(&rule, (double[]){ x, y, 0 }, got).outcome == MATH_WRONG)
            fail_msg("%s(%a, %a) = %a is judged wrong", c_library[row].name, x, y, got);
    }
}

/* It follows C99's Annex F, as OpenCL does. */
static void accepts_the_c_library(void **state)
{
    (void)state;
    static const double special[] = { 0,  -0.0,     1,         -1,  0.5,       -0.5,   2,
                                      -3, INFINITY, -INFINITY, NAN, 0x1p-1074, DBL_MAX };
    struct random random = { 1 };
    for (size_t row = 0; row < COUNT(c_library); row++) {
        for (size_t i = 0; i < COUNT(special) * (c_library[row].unary ? 1 : COUNT(special)); i++)
            assert_c_library_is_right(row, special[i % COUNT(special)], special[i / COUNT(special)]);
        for (int i = 0; i < 100; i++) {
            const double x = ldexp(random_unit(&random) - 0.25, (int)random_below(&random, 24) - 12);
            assert_c_library_is_right(row, x, 8 * random_unit(&random) - 4);
        }
    }
}

static void reports_the_run_of_right_results(void **state)
{
    (void)state;
    const struct math_rule rule = { math_function("sqrt"), F32, ULP(3) };
    const struct math_allowed allowed = math_allowed(&rule, (double[]){ 4, 0, 0 });
    assert_true(allowed.value == 2 && allowed.low == 2 - 0x3p-23 && allowed.high == 2 + 0x1p-22);
}

static void finds_the_known_landmarks(void **state)
{
    (void)state;
    /* The double nearest to a multiple of pi / 2 is a known one. */
    assert_true(math_nearest_quarter_turn(F64, 797) == ldexp(6381956970095103, 797));

    double thresholds[32];
    const struct math_rule rule = { math_function("exp"), F32, ULP(3) };
    const size_t count = math_thresholds(&rule, thresholds, COUNT(thresholds));
    const float last = (float)thresholds[count - 1];
    assert_true(isfinite(expf(last)) && isinf(expf(nextafterf(last, INFINITY))));
    const double second = nextafterf((float)thresholds[0], 0);
    assert_true(exp(thresholds[0]) <= 0x1p-150 && exp(second) > 0x1p-150);
}

UNIT_TESTS(cmocka_unit_test(measures_in_the_ulp_of_the_exact_value),
           cmocka_unit_test(overflow_counts_as_the_next_number),
           cmocka_unit_test(correctly_rounded_is_one_value),
           cmocka_unit_test(flushing_is_allowed_and_never_required),
           cmocka_unit_test(only_edge_tests_demand_prescribed_results),
           cmocka_unit_test(relaxed_limits_follow_the_input), cmocka_unit_test(knows_the_listed_results),
           cmocka_unit_test(accepts_the_c_library), cmocka_unit_test(reports_the_run_of_right_results),
           cmocka_unit_test(finds_the_known_landmarks))
