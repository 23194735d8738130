/* Judges a result against a formula. */
#include "reference/math/estimate.h"

/* Spares MPFR the many results of a broken function. The factor of 3 covers an ULP that is half too small. */
static bool estimate_condemns(const struct formula_rule *rule, const struct formula_call *call,
                              const struct formula_terms *terms, double got, double of_interest)
{
    if (rule->type == F64 || terms->region != FORMULA_ORDINARY || terms->prescribed)
        return false;
    const struct float_format *format = float_format(rule->type);
    const double estimate = rule->formula->estimate(call), distance = fabs(got - estimate);
    const double unit = terms->unit ? terms->unit : estimate_ulp(format, estimate);
    const double reach = 3 * formula_limit(rule, call->width) * unit +
                         (rule->flushes ? terms->flushing + format->min_normal : 0);
    if (!(fabs(estimate) + reach < format->max))
        return false;
    return isnan(got) ||
           (distance > reach && distance / unit * (1 + ESTIMATE_MARGIN) + ESTIMATE_MARGIN < of_interest);
}

/* At a power of two the smaller gap counts, unless the value only looks like one after rounding. */
static double exact_ulp(const struct float_format *format, mpfr_srcptr value, bool inexact)
{
    if (mpfr_zero_p(value))
        return format->least;
    const long exponent = mpfr_get_exp(value) - 1 - (mpfr_min_prec(value) == 1 && !inexact);
    const double binade = fmin(fmax((double)exponent, format->min_exponent), format->max_exponent);
    return ldexp(1, (int)binade - format->precision + 1);
}

/* Sets `value`, and returns the terms with a unit, and with the flushing that this rule allows. */
static struct formula_terms evaluate(const struct formula_rule *rule, const struct formula_call *call,
                                     mpfr_ptr value)
{
    const struct float_format *format = float_format(rule->type);
    struct formula_terms terms = rule->formula->terms(call, format);
    mpfr_clear_inexflag();
    rule->formula->exact(value, call);
    if (!terms.unit && !terms.prescribed)
        terms.unit = exact_ulp(format, value, mpfr_inexflag_p());
    if (!rule->flushes)
        terms.flushing = 0;
    return terms;
}

/* In units, beyond what flushing explains. An infinity counts as the number that would follow the largest. */
static double error_of(const struct float_format *format, const struct formula_terms *terms,
                       mpfr_srcptr value, double got)
{
    MPFR_DECL_INIT(error, FORMULA_PRECISION);
    if (isinf(got)) {
        mpfr_set_si_2exp(error, got < 0 ? -1 : 1, format->max_exponent + 1, MPFR_RNDN);
        if (got > 0 && mpfr_cmp(value, error) >= 0) /* only lengths overflow */
            return 0;
    } else {
        mpfr_set_d(error, got, MPFR_RNDN);
    }
    mpfr_sub(error, error, value, MPFR_RNDN);
    mpfr_abs(error, error, MPFR_RNDN);
    mpfr_sub_d(error, error, terms->flushing, MPFR_RNDN);
    mpfr_div_d(error, error, terms->unit, MPFR_RNDN);
    return isnan(got) ? INFINITY : fmax(mpfr_get_d(error, MPFR_RNDU), 0);
}

static struct math_judgement judge_prescribed(const struct formula_rule *rule, double value, double got)
{
    const bool sign_is_right =
        rule->region != FORMULA_EDGE || rule->unsigned_zeros || !signbit(got) == !signbit(value);
    const bool right = isnan(value) ? isnan(got) : got == value && sign_is_right;
    return (struct math_judgement){ right ? MATH_RIGHT : MATH_WRONG, right ? 0 : INFINITY };
}

static struct math_judgement judge_exactly(const struct formula_rule *rule, const struct formula_call *call,
                                           double got)
{
    const struct float_format *format = float_format(rule->type);
    const double limit = formula_limit(rule, call->width);
    MPFR_DECL_INIT(value, FORMULA_PRECISION);
    const struct formula_terms terms = evaluate(rule, call, value);
    const double nearest = mpfr_get_d(value, MPFR_RNDN);
    if (terms.prescribed)
        return judge_prescribed(rule, nearest, got);
    if (rule->finite_only && fabs(nearest) + limit * terms.unit > format->max && isfinite(limit))
        return (struct math_judgement){ MATH_UNJUDGED, 0 };

    const double error = error_of(format, &terms, value, got);
    const double least_allowed = fabs(nearest) - terms.flushing - (isinf(limit) ? 0 : limit * terms.unit);
    if (rule->flushes && got == 0 && least_allowed < format->min_normal)
        return (struct math_judgement){ MATH_RIGHT, 0 };
    return (struct math_judgement){ error <= limit ? MATH_RIGHT : MATH_WRONG, error };
}

struct math_judgement formula_judge(const struct formula_rule *rule, const struct formula_call *call,
                                    double got, double of_interest)
{
    const struct formula_terms terms = rule->formula->terms(call, float_format(rule->type));
    if (!applies(rule, call, &terms))
        return (struct math_judgement){ MATH_UNJUDGED, 0 };
    if (rule->type != F64 && terms.region == FORMULA_ORDINARY &&
        estimate_clears(rule, float_format(rule->type), call, &terms, rule->formula->estimate(call), got,
                        of_interest))
        return (struct math_judgement){ MATH_RIGHT, 0 };
    if (estimate_condemns(rule, call, &terms, got, of_interest))
        return (struct math_judgement){ MATH_WRONG, isnan(got) ? INFINITY : 0 };
    return judge_exactly(rule, call, got);
}

/* The last value of the type within `reach` of `value`, on the side that the sign of `reach` gives. */
static double bound(enum scalar type, mpfr_srcptr value, double reach)
{
    MPFR_DECL_INIT(sum, FORMULA_PRECISION);
    mpfr_add_d(sum, value, reach, MPFR_RNDN);
    if (mpfr_cmp_d(sum, float_format(type)->max) > 0)
        return INFINITY;
    const double inner = mpfr_get_d(sum, reach < 0 ? MPFR_RNDU : MPFR_RNDD);
    return scalar_to_double(type, float_from_double(type, inner, reach < 0 ? ROUND_UPWARD : ROUND_DOWNWARD));
}

struct math_allowed formula_allowed(const struct formula_rule *rule, const struct formula_call *call)
{
    MPFR_DECL_INIT(value, FORMULA_PRECISION);
    const struct formula_terms terms = evaluate(rule, call, value);
    const double nearest = float_round(rule->type, mpfr_get_d(value, MPFR_RNDN));
    if (terms.prescribed)
        return (struct math_allowed){ nearest, nearest, nearest, true };
    const double reach = formula_limit(rule, call->width) * terms.unit + terms.flushing;
    return (struct math_allowed){ nearest, bound(rule->type, value, -reach), bound(rule->type, value, reach),
                                  false };
}
