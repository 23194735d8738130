/* What a formula's estimate settles without MPFR. It is inline, since a test has tens of millions of results.
 */
#pragma once

#include "reference/math/formula.h"

/* In units, or in limits where those are smaller: more than an estimate's error. */
#define ESTIMATE_MARGIN 0x1p-22

static inline bool applies(const struct formula_rule *rule, const struct formula_call *call,
                           const struct formula_terms *terms)
{
    for (unsigned k = 0; rule->finite_only && k < rule->formula->arity; k++)
        for (unsigned i = 0; i < call->width; i++)
            if (!isfinite(call->x[k][i]))
                return false;
    return terms->region == rule->region && !(rule->flushes && isinf(terms->flushing));
}

/* The ULP just below the estimate, which is never larger than that of the exact value. */
static inline double estimate_ulp(const struct float_format *format, double estimate)
{
    union f64_bits binade = { .value = fabs(estimate) * (1 - 0x1p-40) };
    binade.bits &= UINT64_C(0x7FF) << 52;
    return (binade.value > format->min_normal ? binade.value : format->min_normal) *
           (format->least / format->min_normal);
}

/* For an ordinary call in half or float. */
static inline bool estimate_clears(const struct formula_rule *rule, const struct float_format *format,
                                   const struct formula_call *call, const struct formula_terms *terms,
                                   double estimate, double got, double of_interest)
{
    if (terms->prescribed)
        return got == estimate;
    const double unit = terms->unit ? terms->unit : estimate_ulp(format, estimate);
    const double limit = formula_limit(rule, call->width), margin = ESTIMATE_MARGIN * (limit < 1 ? limit : 1);
    const double bound = (of_interest < limit ? of_interest : limit) - margin;
    /* An exact result is cleared even while every error is still of interest. */
    return fabs(got - estimate) < unit * (bound > margin ? bound : margin);
}

/* A formula's `sift`, for a constant formula and width. */
static inline void sift_calls(struct formula formula, unsigned width, const struct formula_rule *given,
                              const struct formula_floats *floats, double of_interest, bool *restrict cleared)
{
    const struct formula_rule rule = *given;
    const struct float_format format = *float_format(F32);
    const unsigned lanes = formula.gives_vector ? width : 1;
    for (size_t n = 0, count = floats->count / lanes; n < count; n++) {
        struct formula_call call = { .width = width };
        for (unsigned k = 0; k < formula.arity; k++)
            for (unsigned i = 0; i < width; i++)
                call.x[k][i] = floats->x[k][n * width + i];
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < lanes; lane++) {
            call.lane = lane;
            const struct formula_terms terms = formula.terms(&call, &format);
            cleared[n * lanes + lane] =
                terms.region == FORMULA_ORDINARY && applies(&rule, &call, &terms) &&
                estimate_clears(&rule, &format, &call, &terms, formula.estimate(&call),
                                floats->got[n * lanes + lane], of_interest);
        }
    }
}

/* Defines formula_NAME from the members of struct formula up to `sift`. */
#define FORMULA(name, ...)                                                                                   \
    __attribute__((flatten)) static void sift_##name(const struct formula_rule *rule,                        \
                                                     const struct formula_floats *floats,                    \
                                                     double of_interest, bool cleared[])                     \
    {                                                                                                        \
        switch (floats->width) {                                                                             \
        case 1: sift_calls(formula_##name, 1, rule, floats, of_interest, cleared); break;                    \
        case 2: sift_calls(formula_##name, 2, rule, floats, of_interest, cleared); break;                    \
        case 3: sift_calls(formula_##name, 3, rule, floats, of_interest, cleared); break;                    \
        default: sift_calls(formula_##name, 4, rule, floats, of_interest, cleared); break;                   \
        }                                                                                                    \
    }                                                                                                        \
    const struct formula formula_##name = { __VA_ARGS__, .sift = sift_##name }
