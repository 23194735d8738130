#include "reference/math/rule.h"

static bool in_domain(const struct math_limit *limit, unsigned index, double x)
{
    if (!math_has_domain(limit))
        return true;
    if (limit->domain_of_magnitudes)
        return math_within(limit->domain, fabs(x));
    return index > 0 || math_within(limit->domain, x);
}

bool math_accepts(const struct math_rule *rule, const double x[])
{
    for (unsigned i = 0; rule->function->arguments[i]; i++)
        if (!in_domain(&rule->limit, i, x[i]) || (rule->finite_only && !isfinite(x[i])))
            return false;
    return true;
}

static bool is_passed_over_subnormal(const struct math_rule *rule, double x)
{
    /* What rounds to zero is a zero, however far below the type's range a reference may follow it. */
    const double min_normal = float_format(rule->type)->min_normal;
    return rule->normal_only && fabs(x) < min_normal &&
           float_from_double(rule->type, fabs(x), ROUND_NEAREST_EVEN) != 0;
}

bool math_applies(const struct math_rule *rule, const double x[], double value)
{
    for (unsigned i = 0; rule->function->arguments[i]; i++)
        if (!rule->edges && (x[i] == 0 || !isfinite(x[i]) || is_passed_over_subnormal(rule, x[i])))
            return false;
    if (!math_accepts(rule, x) || is_passed_over_subnormal(rule, value))
        return false;
    return !rule->finite_only || rule->function->gives_int || fabs(value) <= float_format(rule->type)->max;
}

double math_allowed_ulp(const struct math_limit *limit, double x)
{
    return limit->grows ? limit->ulp + floor(fabs(2 * x)) : limit->ulp;
}

double math_allowed_absolute(const struct math_limit *limit, double x)
{
    return math_within(limit->absolute_for, x) ? limit->absolute : 0;
}

const struct math_function *math_next_function(const struct math_rule *rule,
                                               const struct math_function *function)
{
    const struct math_function *next = function->or_else;
    return next && (rule->flushes || !next->only_if_flushing) ? next : NULL;
}

unsigned math_operand_ways(const struct math_rule *rule)
{
    static const unsigned powers_of_three[] = { 1, 3, 9, 27 };
    return rule->flushes ? powers_of_three[math_arity(rule->function)] : 1;
}

bool math_operands_as_seen(const struct math_rule *rule, const double x[], unsigned way, double seen[])
{
    for (unsigned i = 0; rule->function->arguments[i]; i++, way /= 3) {
        if (way % 3 && !float_is_subnormal(float_format(rule->type), x[i]))
            return false;
        seen[i] = way % 3 == 0 ? x[i] : way % 3 == 1 ? 0.0 : -0.0;
    }
    return true;
}
