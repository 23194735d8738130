#include "reference/math/exact.h"

/* Bits beyond the type's own to which a value is worked out. */
enum { GUARD_BITS = 39, MAX_PRECISION = 53 + GUARD_BITS };

/*
 * Rounds to odd: an inexact value keeps a last bit of 1, so that it never looks like a number of the type, a
 * tie or a power of two. exp(1e-300) thus stays above 1, where the ULP is twice that below.
 */
static void compute(mpfr_ptr out, const struct math_rule *rule, const struct math_function *function,
                    const double x[])
{
    mpfr_t operands[MATH_MAX_ARGUMENTS];
    mp_limb_t limbs[MATH_MAX_ARGUMENTS][64 / GMP_NUMB_BITS];
    for (unsigned i = 0; function->arguments[i]; i++) {
        mpfr_custom_init_set(operands[i], MPFR_ZERO_KIND, 0, 53, limbs[i]);
        mpfr_set_d(operands[i], x[i], MPFR_RNDN);
        mpfr_setsign(operands[i], operands[i], signbit(x[i]), MPFR_RNDN); /* copysign reads a NaN's */
    }
    int inexact = function->unary    ? function->unary(out, operands[0], MPFR_RNDZ)
                  : function->binary ? function->binary(out, operands[0], operands[1], MPFR_RNDZ)
                                     : function->general(out, operands, rule);
    if (inexact && mpfr_min_prec(out) < mpfr_get_prec(out))
        (mpfr_signbit(out) ? mpfr_nextbelow : mpfr_nextabove)(out);
}

/* `value` is finite and not zero, and is used up. */
static struct math_value locate(mpfr_ptr value, const struct float_format *format, bool toward_zero)
{
    const mpfr_exp_t exponent = mpfr_get_exp(value) - 1;
    const int binade = exponent < format->min_exponent   ? format->min_exponent
                       : exponent > format->max_exponent ? format->max_exponent
                                                         : (int)exponent;
    const int ulp_exponent = binade - format->precision + 1;
    const bool at_power_of_two = mpfr_min_prec(value) == 1 && exponent == binade;
    struct math_value out = { .ulp = ldexp(1, ulp_exponent), .subnormal = exponent < binade };

    MPFR_DECL_INIT(steps, MAX_PRECISION);
    mpfr_mul_2si(value, value, -ulp_exponent, MPFR_RNDZ);
    mpfr_rint(steps, value, toward_zero ? MPFR_RNDZ : MPFR_RNDN);
    out.base = out.rounded = mpfr_get_d(steps, MPFR_RNDN) * out.ulp;
    if (fabs(out.rounded) > format->max) {
        out.base = copysign(format->max, out.rounded);
        out.rounded = toward_zero ? out.base : copysign(INFINITY, out.base);
    }
    mpfr_sub_d(value, value, out.base / out.ulp, MPFR_RNDZ);
    out.offset = mpfr_get_d(value, MPFR_RNDA);
    out.exact = out.offset == 0;
    if (at_power_of_two && binade > format->min_exponent)
        out.ulp /= 2; /* the gap below */
    return out;
}

struct math_value math_evaluate(const struct math_rule *rule, const struct math_function *function,
                                const double x[])
{
    const struct float_format *format = float_format(rule->type);
    mpfr_t value;
    mp_limb_t limbs[MAX_PRECISION / GMP_NUMB_BITS + 1];
    mpfr_custom_init_set(value, MPFR_ZERO_KIND, 0, format->precision + GUARD_BITS, limbs);
    compute(value, rule, function, x);
    if (mpfr_regular_p(value) && !function->gives_int)
        return locate(value, format, rule->toward_zero);
    const double plain = mpfr_get_d(value, MPFR_RNDN);
    return (struct math_value){ .rounded = plain, .base = plain, .ulp = format->least, .exact = true };
}

/* ---- Edge cases ---- */

struct operand_kinds {
    bool zero, infinite, nan;
};

static struct operand_kinds operand_kinds(const struct math_function *function, const double x[])
{
    struct operand_kinds any = { 0 };
    for (unsigned i = 0; function->arguments[i]; i++) {
        any.zero |= x[i] == 0;
        any.infinite |= isinf(x[i]) != 0;
        any.nan |= isnan(x[i]) != 0;
    }
    return any;
}

static bool is_edge(const struct math_rule *rule, const double x[], const struct math_value *value)
{
    const struct operand_kinds any = operand_kinds(rule->function, x);
    if (any.zero || any.infinite || any.nan || (rule->function->prescribed_at_one && x[0] == 1))
        return true;
    if (value->rounded == 0) /* a correctly rounded underflow keeps its sign */
        return value->exact || rule->limit.accuracy == MATH_ROUNDED;
    return value->exact && !isfinite(value->rounded);
}

/* Results like atan(inf) are listed too, but no number is pi / 2, so they get the usual limit. */
static bool is_prescribed(const struct math_rule *rule, const double x[], const struct math_value *value)
{
    const struct math_function *function = rule->function;
    const struct operand_kinds any = operand_kinds(function, x);
    if (any.zero ? function->open_at_zero : any.infinite && function->open_at_infinity)
        return false;
    return rule->edges && value->exact && is_edge(rule, x, value);
}

static bool zero_sign_is_free(const struct math_rule *rule, const double x[], double got)
{
    if (!rule->edges || rule->unsigned_zeros || (rule->zero_may_be_plus && !signbit(got)))
        return true;
    return rule->function->either_zero && x[0] == 0 && x[1] == 0 && !signbit(x[0]) != !signbit(x[1]);
}

/* ---- Comparing ---- */

/* From `base` to `got`, in ULP. An infinity counts as the number that would follow the largest. */
static double steps_to(const struct float_format *format, const struct math_value *value, double got)
{
    if (!isinf(got))
        return (got - value->base) / value->ulp;
    const double last_gap = ldexp(1, format->max_exponent - format->precision + 1);
    return (copysign(format->max, got) - value->base) / value->ulp + copysign(last_gap, got) / value->ulp;
}

static struct math_judgement judgement(bool right, double error)
{
    return (struct math_judgement){ right ? MATH_RIGHT : MATH_WRONG, isnan(error) ? INFINITY : error };
}

static struct math_judgement all_or_nothing(bool right)
{
    return judgement(right, right ? 0 : INFINITY);
}

/* Whether a conforming result can be subnormal before it is rounded. */
static bool may_flush(const struct math_rule *rule, const struct math_value *value, double limit)
{
    const struct float_format *format = float_format(rule->type);
    const double above = (fabs(value->base) - format->min_normal) / format->least;
    const double outward = (signbit(value->base) ? -1 : 1) * value->offset * (value->ulp / format->least);
    return rule->flushes && (value->subnormal || (value->base != 0 && above + outward < limit));
}

static struct math_judgement compare_finite(const struct math_rule *rule, const double x[],
                                            const struct math_value *value, double got)
{
    const bool prescribed = is_prescribed(rule, x, value);
    const double ulp = rule->limit.accuracy == MATH_ULP ? math_allowed_ulp(&rule->limit, x[0]) : 0;
    if (got == 0 && may_flush(rule, value, prescribed ? 0 : ulp))
        return all_or_nothing(true);

    const double steps = steps_to(float_format(rule->type), value, got);
    const bool overflowed =
        (got == value->rounded || got == value->offset * INFINITY) && fabs(value->offset) >= 1;
    const double error = overflowed ? 0 : fabs(steps - value->offset);
    if (prescribed || rule->limit.accuracy == MATH_ROUNDED) {
        bool same_sign = !signbit(got) == !signbit(value->rounded);
        return judgement(got == value->rounded && (same_sign || zero_sign_is_free(rule, x, got)), error);
    }
    /* The offset may be far too small to change a sum, so it is compared and not added. */
    const double limit = fmax(ulp, math_allowed_absolute(&rule->limit, x[0]) / value->ulp);
    return judgement(overflowed || (steps - limit <= value->offset && value->offset <= steps + limit), error);
}

static struct math_judgement compare(const struct math_rule *rule, const double x[],
                                     const struct math_value *value, double got)
{
    const struct math_function *function = rule->function;
    if (function->gives_int)
        return all_or_nothing(isnan(value->rounded) ||
                              value->rounded == (function->modulus ? fmod(got, function->modulus) : got));
    if (isnan(value->rounded) || isnan(got))
        return all_or_nothing(isnan(value->rounded) && isnan(got));
    if (isinf(value->base))
        return all_or_nothing(got == value->base || (isinf(got) && !rule->edges));
    return compare_finite(rule, x, value, got);
}

static bool is_better(struct math_judgement a, struct math_judgement b)
{
    return a.outcome != b.outcome ? a.outcome == MATH_RIGHT : a.error < b.error;
}

static struct math_judgement best_of_all_ways(const struct math_rule *rule, const double x[],
                                              const struct math_value *own, double got)
{
    struct math_judgement best = compare(rule, x, own, got);
    for (const struct math_function *f = rule->function; f; f = math_next_function(rule, f))
        for (unsigned way = f == rule->function; way < math_operand_ways(rule); way++) {
            double seen[MATH_MAX_ARGUMENTS] = { 0 };
            if (best.error <= 0.5 && (best.outcome == MATH_RIGHT || rule->limit.accuracy == MATH_MEASURED))
                return best;
            if (!math_operands_as_seen(rule, x, way, seen))
                continue;
            const struct math_value value = math_evaluate(rule, f, seen);
            struct math_judgement other = compare(rule, seen, &value, got);
            if (rule->finite_only && !f->gives_int && !isfinite(value.rounded))
                other = all_or_nothing(true);
            if (is_better(other, best))
                best = other;
        }
    return best;
}

struct math_judgement math_judge_against(const struct math_rule *rule, const double x[],
                                         struct math_value value, double got)
{
    const bool past_max = fabs(value.base) == float_format(rule->type)->max && value.offset * value.base > 0;
    if (!math_applies(rule, x, past_max ? INFINITY : value.base) ||
        (rule->edges && !is_edge(rule, x, &value)))
        return (struct math_judgement){ MATH_UNJUDGED, 0 };

    struct math_judgement best = best_of_all_ways(rule, x, &value, got);
    if (rule->limit.accuracy == MATH_MEASURED && !is_prescribed(rule, x, &value))
        best.outcome = MATH_RIGHT;
    return best;
}

struct math_judgement math_judge_exactly(const struct math_rule *rule, const double x[], double got)
{
    return math_judge_against(rule, x, math_evaluate(rule, rule->function, x), got);
}

/* ---- For reports ---- */

struct question {
    const struct math_rule *rule;
    const double *x;
    struct math_value value;
};

static bool is_right(const void *context, double got)
{
    const struct question *q = context;
    return compare(q->rule, q->x, &q->value, got).outcome == MATH_RIGHT;
}

static double last_right(const struct question *q, double toward)
{
    const enum scalar type = q->rule->type;
    const int64_t beyond = float_rank(type, toward) + (toward > 0 ? 1 : -1);
    return float_of_rank(type,
                         float_last_rank(type, float_rank(type, q->value.rounded), beyond, is_right, q));
}

static struct math_allowed allowed_for(const struct math_rule *rule, const struct math_function *function,
                                       const double x[])
{
    struct math_rule unflushed = *rule; /* a flushed zero lies apart from the run */
    unflushed.flushes = false;
    const struct question q = { &unflushed, x, math_evaluate(rule, function, x) };
    const double value = q.value.rounded;
    struct math_allowed allowed = { value, value, value, is_prescribed(rule, x, &q.value) };
    if (!rule->function->gives_int && isfinite(q.value.base)) {
        allowed.low = last_right(&q, -INFINITY);
        allowed.high = last_right(&q, INFINITY);
    }
    return allowed;
}

struct math_allowed math_allowed(const struct math_rule *rule, const double x[])
{
    return allowed_for(rule, rule->function, x);
}

size_t math_also_allowed(const struct math_rule *rule, const double x[], struct math_allowed out[],
                         size_t room)
{
    size_t count = 0;
    if (room && rule->flushes && math_judge_exactly(rule, x, 0).outcome == MATH_RIGHT)
        out[count++] = (struct math_allowed){ 0 };
    for (const struct math_function *f = rule->function; f; f = math_next_function(rule, f))
        for (unsigned way = f == rule->function; way < math_operand_ways(rule) && count < room; way++) {
            double seen[MATH_MAX_ARGUMENTS] = { 0 };
            if (math_operands_as_seen(rule, x, way, seen))
                out[count++] = allowed_for(rule, f, seen);
        }
    return count;
}
