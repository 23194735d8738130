/* Each function's exact value, by MPFR. Where MPFR has it as OpenCL defines it, a row is all there is. */
#include "reference/math/exact.h"

static double value_of(mpfr_srcptr x)
{
    return mpfr_get_d(x, MPFR_RNDN);
}

static int exactly(mpfr_ptr out, double value)
{
    return mpfr_set_d(out, value, MPFR_RNDN);
}

/* ---- Where MPFR differs from OpenCL, or has another signature ---- */

static int reciprocal(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_ui_div(out, 1, x, rounding);
}

static int opencl_rsqrt(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(x) ? reciprocal(out, x, rounding) : mpfr_rec_sqrt(out, x, rounding);
}

static int log_gamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(out, &sign, x, rounding);
}

static int opencl_powr(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    return mpfr_nan_p(y) ? exactly(out, NAN) : mpfr_powr(out, x, y, rounding);
}

static int opencl_rootn(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding)
{
    return mpfr_rootn_si(out, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

static int scale(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding)
{
    return mpfr_mul_2si(out, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

static int maxmag(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    int order = mpfr_cmpabs(x, y); /* 0 beside a NaN */
    return order ? mpfr_set(out, order > 0 ? x : y, rounding) : mpfr_max(out, x, y, rounding);
}

static int minmag(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    int order = mpfr_cmpabs(x, y);
    return order ? mpfr_set(out, order < 0 ? x : y, rounding) : mpfr_min(out, x, y, rounding);
}

/* x * (180 / pi)^power, for a power of 1 or -1. The factor has bits to spare beyond those of `out`. */
static int convert_angle(mpfr_ptr out, mpfr_srcptr x, int power, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(radians_per_degree, 192);
    mpfr_const_pi(radians_per_degree, MPFR_RNDN);
    mpfr_div_ui(radians_per_degree, radians_per_degree, 180, MPFR_RNDN);
    return (power > 0 ? mpfr_div : mpfr_mul)(out, x, radians_per_degree, rounding);
}

static int degrees(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return convert_angle(out, x, 1, rounding);
}

static int radians(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return convert_angle(out, x, -1, rounding);
}

/* ---- The parts of a number ---- */

static int modf_fraction(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_inf_p(x) ? exactly(out, copysign(0, value_of(x))) : mpfr_frac(out, x, rounding);
}

static int fract(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    if (!mpfr_regular_p(x[0]))
        return modf_fraction(out, x[0], MPFR_RNDZ);
    const double below_one = 1 - ldexp(1, -float_format(rule->type)->precision);
    int inexact = mpfr_sub_d(out, x[0], floor(value_of(x[0])), MPFR_RNDZ);
    return mpfr_cmp_d(out, below_one) >= 0 ? exactly(out, below_one) : inexact;
}

static int frexp_fraction(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_exp_t exponent;
    return mpfr_frexp(&exponent, out, x, rounding);
}

static int frexp_exponent(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_set_si(out, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, rounding);
}

static int exponent(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    if (mpfr_regular_p(x))
        return exactly(out, (double)mpfr_get_exp(x) - 1);
    return mpfr_zero_p(x) ? exactly(out, -INFINITY) : mpfr_abs(out, x, rounding);
}

static int int_exponent(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    if (mpfr_regular_p(x[0]))
        return exponent(out, x[0], MPFR_RNDZ);
    return exactly(out, mpfr_zero_p(x[0])  ? rule->ilogb_of_zero
                        : mpfr_nan_p(x[0]) ? rule->ilogb_of_nan
                                           : INT32_MAX);
}

static int gamma_sign(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    const double value = value_of(x[0]);
    if (isnan(value) || value == -INFINITY)
        return exactly(out, NAN);
    if (value <= 0 && mpfr_integer_p(x[0]))
        return exactly(out, rule->edges ? 0 : NAN);
    return exactly(out, value > 0 || fmod(floor(value), 2) == 0 ? 1 : -1);
}

enum { QUOTIENT_MODULUS = 128 };

static int quotient(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    long low_bits;
    mpfr_remquo(out, &low_bits, x, y, rounding);
    return exactly(out, mpfr_nan_p(out) ? 0 : (double)(low_bits % QUOTIENT_MODULUS));
}

static int next_after(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    const double from = value_of(x[0]), to = value_of(x[1]);
    if (isnan(from) || isnan(to))
        return exactly(out, NAN);
    if (from == to)
        return exactly(out, to);
    if (from == 0)
        return exactly(out, copysign(float_format(rule->type)->least, to));
    return exactly(out, float_of_rank(rule->type, float_rank(rule->type, from) + (to > from ? 1 : -1)));
}

static int next_normal(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    if (mpfr_zero_p(x[0]) && mpfr_lessgreater_p(x[0], x[1]))
        return exactly(out, copysign(float_format(rule->type)->min_normal, value_of(x[1])));
    return next_after(out, x, rule);
}

/* ---- a * b + c ---- */

static int fused(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    (void)rule;
    return mpfr_fma(out, x[0], x[1], x[2], MPFR_RNDZ);
}

static struct math_value product(mpfr_t x[], const struct math_rule *rule)
{
    return math_evaluate(rule, math_function("multiply"), (double[]){ value_of(x[0]), value_of(x[1]), 0 });
}

static int plus(mpfr_ptr out, double term, mpfr_srcptr x)
{
    exactly(out, term);
    return mpfr_add(out, out, x, MPFR_RNDZ);
}

static int unfused(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    return plus(out, product(x, rule).rounded, x[2]);
}

/* A flushed product has either sign, which shows only beside a zero: the opposite one is not yet covered. */
static int product_flushed(mpfr_ptr out, mpfr_t x[], const struct math_rule *rule)
{
    const struct math_value term = product(x, rule);
    return plus(out, term.subnormal ? copysign(0, -term.rounded) : term.rounded, x[2]);
}

/* clang-format off */
static const struct math_function when_flushing[] = {
    { "product_flushed", "fff", .general = product_flushed, .only_if_flushing = true },
    { "next_normal",     "ff",  .general = next_normal,     .only_if_flushing = true },
};

static const struct math_function functions[] = {
    { "unfused",    "fff", .general = unfused, .or_else = &when_flushing[0] },
    { "mad",        "fff", .general = fused,   .or_else = &functions[0] },
    { "fma",        "fff", .general = fused },
    { "nextafter",  "ff",  .general = next_after, .or_else = &when_flushing[1], .either_zero = true },

    { "add",        "ff", .binary = mpfr_add },
    { "subtract",   "ff", .binary = mpfr_sub },
    { "multiply",   "ff", .binary = mpfr_mul },
    { "divide",     "ff", .binary = mpfr_div },
    { "reciprocal", "f",  .unary = reciprocal },
    { "negate",     "f",  .unary = mpfr_neg },
    { "assignment", "f",  .unary = mpfr_set },

    { "acos",       "f",  .unary = mpfr_acos },
    { "acosh",      "f",  .unary = mpfr_acosh },
    { "acospi",     "f",  .unary = mpfr_acospi, .open_at_zero = true },
    { "asin",       "f",  .unary = mpfr_asin },
    { "asinh",      "f",  .unary = mpfr_asinh },
    { "asinpi",     "f",  .unary = mpfr_asinpi },
    { "atan",       "f",  .unary = mpfr_atan },
    { "atan2",      "ff", .binary = mpfr_atan2 },
    { "atan2pi",    "ff", .binary = mpfr_atan2pi },
    { "atanh",      "f",  .unary = mpfr_atanh },
    { "atanpi",     "f",  .unary = mpfr_atanpi },
    { "cbrt",       "f",  .unary = mpfr_cbrt },
    { "ceil",       "f",  .unary = mpfr_rint_ceil },
    { "copysign",   "ff", .binary = mpfr_copysign },
    { "cos",        "f",  .unary = mpfr_cos },
    { "cosh",       "f",  .unary = mpfr_cosh },
    { "cospi",      "f",  .unary = mpfr_cospi },
    { "degrees",    "f",  .unary = degrees },
    { "erf",        "f",  .unary = mpfr_erf },
    { "erfc",       "f",  .unary = mpfr_erfc, .open_at_zero = true },
    { "exp",        "f",  .unary = mpfr_exp },
    { "exp10",      "f",  .unary = mpfr_exp10, .open_at_zero = true },
    { "exp2",       "f",  .unary = mpfr_exp2 },
    { "expm1",      "f",  .unary = mpfr_expm1 },
    { "fabs",       "f",  .unary = mpfr_abs },
    { "fdim",       "ff", .binary = mpfr_dim },
    { "floor",      "f",  .unary = mpfr_rint_floor },
    { "fmax",       "ff", .binary = mpfr_max, .either_zero = true },
    { "fmin",       "ff", .binary = mpfr_min, .either_zero = true },
    { "fmod",       "ff", .binary = mpfr_fmod },
    { "fract",      "f",  .general = fract },
    { "frexp",      "f",  .unary = frexp_fraction },
    { "hypot",      "ff", .binary = mpfr_hypot },
    { "ldexp",      "fi", .binary = scale },
    { "lgamma",     "f",  .unary = log_gamma },
    { "log",        "f",  .unary = mpfr_log },
    { "log10",      "f",  .unary = mpfr_log10 },
    { "log1p",      "f",  .unary = mpfr_log1p },
    { "log2",       "f",  .unary = mpfr_log2 },
    { "logb",       "f",  .unary = exponent },
    { "maxmag",     "ff", .binary = maxmag, .either_zero = true },
    { "minmag",     "ff", .binary = minmag, .either_zero = true },
    { "modf",       "f",  .unary = modf_fraction },
    { "pow",        "ff", .binary = mpfr_pow, .prescribed_at_one = true },
    { "pown",       "fi", .binary = mpfr_pow, .open_at_infinity = true },
    { "powr",       "ff", .binary = opencl_powr, .open_at_infinity = true, .prescribed_at_one = true },
    { "radians",    "f",  .unary = radians },
    { "remainder",  "ff", .binary = mpfr_remainder },
    { "rint",       "f",  .unary = mpfr_rint_roundeven },
    { "rootn",      "fi", .binary = opencl_rootn, .open_at_infinity = true },
    { "round",      "f",  .unary = mpfr_rint_round },
    { "rsqrt",      "f",  .unary = opencl_rsqrt },
    { "sin",        "f",  .unary = mpfr_sin },
    { "sinh",       "f",  .unary = mpfr_sinh },
    { "sinpi",      "f",  .unary = mpfr_sinpi },
    { "sqrt",       "f",  .unary = mpfr_sqrt },
    { "tan",        "f",  .unary = mpfr_tan },
    { "tanh",       "f",  .unary = mpfr_tanh },
    { "tanpi",      "f",  .unary = mpfr_tanpi },
    { "tgamma",     "f",  .unary = mpfr_gamma },
    { "trunc",      "f",  .unary = mpfr_rint_trunc },

    { "ilogb",          "f",  .general = int_exponent,   .gives_int = true },
    { "frexp_exponent", "f",  .unary = frexp_exponent,   .gives_int = true },
    { "gamma_sign",     "f",  .general = gamma_sign,     .gives_int = true },
    { "quotient",       "ff", .binary = quotient,        .gives_int = true, .modulus = QUOTIENT_MODULUS },
};
/* clang-format on */

const struct math_function *math_function(const char *name)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}
