#include "reference/math/comparing.h"

/* Every half and float is a double, so comparing in double is exact. */
#define VALUE(name, expression)                                                                              \
    static double value_of_##name(const double x[], const struct float_format *format)                       \
    {                                                                                                        \
        (void)format;                                                                                        \
        return expression;                                                                                   \
    }
/* The loop has no early end, so that the compiler vectorizes it. */
#define RELATION(name, holds)                                                                                \
    VALUE(name, (holds) ? -1 : 0)                                                                            \
    static bool all_##name(const float *a, const float *b, const int32_t *got, size_t count)                 \
    {                                                                                                        \
        const struct float_format *format = float_format(F32);                                               \
        (void)format;                                                                                        \
        int32_t differences = 0;                                                                             \
        for (size_t i = 0; i < count; i++) {                                                                 \
            const float x[] = { a[i], b[i] };                                                                \
            differences |= got[i] ^ -(int32_t)(bool)(holds);                                                 \
        }                                                                                                    \
        return !differences;                                                                                 \
    }
#define RELATED_BY(name) value_of_##name, .is_relation = true, .all_floats_right = all_##name

RELATION(isequal, x[0] == x[1])
RELATION(isnotequal, x[0] != x[1])
RELATION(isgreater, x[0] > x[1])
RELATION(isgreaterequal, x[0] >= x[1])
RELATION(isless, x[0] < x[1])
RELATION(islessequal, x[0] <= x[1])
RELATION(islessgreater, (x[0] < x[1]) || (x[0] > x[1]))
RELATION(isordered, !isnan(x[0]) && !isnan(x[1]))
RELATION(isunordered, isnan(x[0]) || isnan(x[1]))
RELATION(isfinite, isfinite(x[0]))
RELATION(isinf, isinf(x[0]))
RELATION(isnan, isnan(x[0]))
RELATION(isnormal, isfinite(x[0]) && fabs((double)x[0]) >= format->min_normal)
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
    { "isequal",        2, RELATED_BY(isequal) },
    { "isnotequal",     2, RELATED_BY(isnotequal) },
    { "isgreater",      2, RELATED_BY(isgreater) },
    { "isgreaterequal", 2, RELATED_BY(isgreaterequal) },
    { "isless",         2, RELATED_BY(isless) },
    { "islessequal",    2, RELATED_BY(islessequal) },
    { "islessgreater",  2, RELATED_BY(islessgreater) },
    { "isordered",      2, RELATED_BY(isordered) },
    { "isunordered",    2, RELATED_BY(isunordered) },
    { "isfinite",       1, RELATED_BY(isfinite) },
    { "isinf",          1, RELATED_BY(isinf) },
    { "isnan",          1, RELATED_BY(isnan) },
    { "isnormal",       1, RELATED_BY(isnormal) },
    { "signbit",        1, RELATED_BY(signbit) },

    { "equal",          2, RELATED_BY(isequal), .expression = "a == b" },
    { "not_equal",      2, RELATED_BY(isnotequal), .expression = "a != b" },
    { "greater",        2, RELATED_BY(isgreater), .expression = "a > b" },
    { "greater_equal",  2, RELATED_BY(isgreaterequal), .expression = "a >= b" },
    { "less",           2, RELATED_BY(isless), .expression = "a < b" },
    { "less_equal",     2, RELATED_BY(islessequal), .expression = "a <= b" },
    { "logical_and",    2, RELATED_BY(logical_and), .expression = "a && b" },
    { "logical_or",     2, RELATED_BY(logical_or), .expression = "a || b" },
    { "logical_not",    1, RELATED_BY(logical_not), .expression = "!a" },

    { "clamp", 3, value_of_clamp, bounds_are_in_order, .has_edges = true, .scalar_overload = { 0, 1, 1 } },
    { "max",   2, value_of_max,   both_are_finite,                        .scalar_overload = { 0, 1 } },
    { "min",   2, value_of_min,   both_are_finite,                        .scalar_overload = { 0, 1 } },
    { "sign",  1, value_of_sign,                       .has_edges = true, .keeps_zeros = true },
    { "step",  2, value_of_step,                       .has_edges = true, .scalar_overload = { 1, 0 } },
};
/* clang-format on */
const size_t comparing_function_count = sizeof comparing_functions / sizeof *comparing_functions;

/* The relations of two operands, the logical operators and step are defined by the comparison operators. */
bool comparing_judges_nans(const struct comparing_function *function, const struct math_rule *rule)
{
    const bool compares = function->expression || (function->is_relation && function->arity == 2) ||
                          function->value == value_of_step;
    return !rule->finite_only && !(compares && rule->nans_compare_freely);
}

static bool applies(const struct comparing_function *function, const struct math_rule *rule, const double x[])
{
    bool edge = function->keeps_zeros && x[0] == 0;
    for (unsigned k = 0; k < function->arity; k++) {
        edge |= function->has_edges && isnan(x[k]);
        if (isnan(x[k]) ? !comparing_judges_nans(function, rule) : rule->finite_only && isinf(x[k]))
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
