#include "reference/math/comparing.h"

/* Every half and float is a double, so comparing in double is exact. */
#define VALUE(name, expression)                                                                              \
    static double value_of_##name(const double x[], const struct float_format *format)                       \
    {                                                                                                        \
        (void)format;                                                                                        \
        return expression;                                                                                   \
    }
#define RELATION(name, holds) VALUE(name, (holds) ? -1 : 0)

RELATION(isequal, x[0] == x[1])
RELATION(isnotequal, x[0] != x[1])
RELATION(isgreater, x[0] > x[1])
RELATION(isgreaterequal, x[0] >= x[1])
RELATION(isless, x[0] < x[1])
RELATION(islessequal, x[0] <= x[1])
RELATION(islessgreater, x[0]<x[1] || x[0]> x[1])
RELATION(isordered, !isnan(x[0]) && !isnan(x[1]))
RELATION(isunordered, isnan(x[0]) || isnan(x[1]))
RELATION(isfinite, isfinite(x[0]))
RELATION(isinf, isinf(x[0]))
RELATION(isnan, isnan(x[0]))
RELATION(isnormal, isfinite(x[0]) && fabs(x[0]) >= format->min_normal)
RELATION(signbit, signbit(x[0]))
RELATION(logical_and, x[0] != 0 && x[1] != 0)
RELATION(logical_or, x[0] != 0 || x[1] != 0)
RELATION(logical_not, x[0] == 0)

VALUE(clamp, fmin(fmax(x[0], x[1]), x[2]))
VALUE(max, x[0] < x[1] ? x[1] : x[0])
VALUE(min, x[1] < x[0] ? x[1] : x[0])
VALUE(sign, isnan(x[0]) ? 0 : x[0] == 0 ? x[0] : copysign(1, x[0]))
VALUE(step, x[1] < x[0] ? 0 : 1)

static bool bounds_are_in_order(const double x[])
{
    return !(x[1] > x[2]);
}

static bool both_are_finite(const double x[])
{
    return isfinite(x[0]) && isfinite(x[1]);
}

/* clang-format off */
const struct comparing_function comparing_functions[] = {
    { "isequal",        2, value_of_isequal,        .is_relation = true },
    { "isnotequal",     2, value_of_isnotequal,     .is_relation = true },
    { "isgreater",      2, value_of_isgreater,      .is_relation = true },
    { "isgreaterequal", 2, value_of_isgreaterequal, .is_relation = true },
    { "isless",         2, value_of_isless,         .is_relation = true },
    { "islessequal",    2, value_of_islessequal,    .is_relation = true },
    { "islessgreater",  2, value_of_islessgreater,  .is_relation = true },
    { "isordered",      2, value_of_isordered,      .is_relation = true },
    { "isunordered",    2, value_of_isunordered,    .is_relation = true },
    { "isfinite",       1, value_of_isfinite,       .is_relation = true },
    { "isinf",          1, value_of_isinf,          .is_relation = true },
    { "isnan",          1, value_of_isnan,          .is_relation = true },
    { "isnormal",       1, value_of_isnormal,       .is_relation = true },
    { "signbit",        1, value_of_signbit,        .is_relation = true },

    { "equal",          2, value_of_isequal,        .is_relation = true, .expression = "a == b" },
    { "not_equal",      2, value_of_isnotequal,     .is_relation = true, .expression = "a != b" },
    { "greater",        2, value_of_isgreater,      .is_relation = true, .expression = "a > b" },
    { "greater_equal",  2, value_of_isgreaterequal, .is_relation = true, .expression = "a >= b" },
    { "less",           2, value_of_isless,         .is_relation = true, .expression = "a < b" },
    { "less_equal",     2, value_of_islessequal,    .is_relation = true, .expression = "a <= b" },
    { "logical_and",    2, value_of_logical_and,    .is_relation = true, .expression = "a && b" },
    { "logical_or",     2, value_of_logical_or,     .is_relation = true, .expression = "a || b" },
    { "logical_not",    1, value_of_logical_not,    .is_relation = true, .expression = "!a" },

    { "clamp", 3, value_of_clamp, bounds_are_in_order, .has_edges = true, .scalar_overload = { 0, 1, 1 } },
    { "max",   2, value_of_max,   both_are_finite,                        .scalar_overload = { 0, 1 } },
    { "min",   2, value_of_min,   both_are_finite,                        .scalar_overload = { 0, 1 } },
    { "sign",  1, value_of_sign,                       .has_edges = true, .keeps_zeros = true },
    { "step",  2, value_of_step,                       .has_edges = true, .scalar_overload = { 1, 0 } },
};
/* clang-format on */
const size_t comparing_function_count = sizeof comparing_functions / sizeof *comparing_functions;

static bool applies(const struct comparing_function *function, const struct math_rule *rule, const double x[])
{
    bool edge = function->keeps_zeros && x[0] == 0;
    for (unsigned k = 0; k < function->arity; k++) {
        edge |= function->has_edges && isnan(x[k]);
        if (rule->finite_only && !isfinite(x[k]))
            return false;
    }
    if (rule->unsigned_zeros && function->value == value_of_signbit && x[0] == 0)
        return false;
    return edge == rule->edges && (!function->is_defined || function->is_defined(x));
}

bool comparing_zero_sign_counts(const struct comparing_function *function, const struct math_rule *rule,
                                const double x[])
{
    return function->keeps_zeros && x[0] == 0 && !rule->unsigned_zeros;
}

static bool is_value(double got, double value)
{
    return got == value || (isnan(got) && isnan(value));
}

/* Whether the result is right if some subnormal operands, or a subnormal result, became zeros. */
static bool is_flushed_value(const struct comparing_function *function, const struct math_rule *rule,
                             const double x[], double got)
{
    const struct float_format *format = float_format(rule->type);
    for (unsigned way = 0; way < math_operand_ways(rule); way++) {
        double seen[MATH_MAX_ARGUMENTS] = { 0 };
        if (!math_operands_as_seen(rule, x, way, seen))
            continue;
        const double value = function->value(seen, format);
        if (is_value(got, value) || (got == 0 && float_is_subnormal(format, value)))
            return true;
    }
    return false;
}

enum math_outcome comparing_judge(const struct comparing_function *function, const struct math_rule *rule,
                                  const double x[], double got)
{
    if (!applies(function, rule, x))
        return MATH_UNJUDGED;
    const double value = function->value(x, float_format(rule->type));
    if (comparing_zero_sign_counts(function, rule, x) && !signbit(got) != !signbit(value))
        return MATH_WRONG;
    return is_value(got, value) || (rule->flushes && is_flushed_value(function, rule, x, got)) ? MATH_RIGHT
                                                                                               : MATH_WRONG;
}
