#include "reference/math/landmarks.h"

#include "reference/math/exact.h"

/* The best q is a denominator in the continued fraction of 2^exponent / (pi / 2). */
double math_nearest_quarter_turn(enum scalar type, int exponent)
{
    enum { FRACTION_BITS = 192 };
    MPFR_DECL_INIT(turns, 1024 + FRACTION_BITS);
    MPFR_DECL_INIT(rest, FRACTION_BITS);
    mpfr_const_pi(turns, MPFR_RNDN);
    mpfr_d_div(turns, ldexp(2, exponent), turns, MPFR_RNDN);
    mpfr_frac(rest, turns, MPFR_RNDN);

    const double bound = ldexp(1, float_format(type)->precision);
    for (double before = 0, q = 1;;) {
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        const double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * q + before;
        if (next >= bound)
            return ldexp(q, exponent);
        mpfr_frac(rest, rest, MPFR_RNDN);
        before = q;
        q = next;
    }
}

enum { FP_ONE = -1 }; /* beside fpclassify()'s */

static int kind_of_result(const struct math_rule *rule, double x)
{
    const double result = math_evaluate(rule, rule->function, (double[MATH_MAX_ARGUMENTS]){ x }).rounded;
    if (float_is_subnormal(float_format(rule->type), result))
        return FP_SUBNORMAL;
    return fabs(result) == 1 ? FP_ONE : fpclassify(result);
}

struct search {
    const struct math_rule *rule;
    int kind;
};

static bool is_same_kind(const void *context, double x)
{
    const struct search *search = context;
    return kind_of_result(search->rule, x) == search->kind;
}

size_t math_thresholds(const struct math_rule *rule, double *inputs, size_t capacity)
{
    enum { STRIDES = 509, MOST_PER_STRIDE = 4 }; /* a prime, so that the probes are not round numbers */
    const enum scalar type = rule->type;
    const int64_t top = float_rank(type, float_format(type)->max), stride = top / (STRIDES / 2);
    size_t count = 0;
    for (int64_t from = -top - 1; from <= top - stride; from += stride) {
        const int last_kind = kind_of_result(rule, float_of_rank(type, from + stride));
        int64_t at = from;
        for (int found = 0; found < MOST_PER_STRIDE && count < capacity; found++) {
            const struct search search = { rule, kind_of_result(rule, float_of_rank(type, at)) };
            if (search.kind == last_kind)
                break;
            at = float_last_rank(type, at, from + stride, is_same_kind, &search);
            inputs[count++] = float_of_rank(type, at++);
        }
    }
    return count;
}
