#include "suites/math/overloads.h"

struct sweep_form call_form(struct test *t, const char *name, unsigned arity, enum scalar type)
{
    static const char *const argument_lists[] = { "", "a", "a, b", "a, b, c" };
    return (struct sweep_form){ .expression = test_format(t, "%s(%s)", name, argument_lists[arity]),
                                .argument_count = arity,
                                .arguments = { type, type, type },
                                .results = { type } };
}

size_t add_scalar_overload(struct sweep_form forms[MOST_OVERLOADS], const bool scalar[SWEEP_MAX_ARGUMENTS])
{
    if (!scalar[0] && !scalar[1] && !scalar[2])
        return 1;
    forms[1] = forms[0];
    forms[1].name = "scalar_operand";
    forms[1].widths = VECTOR_WIDTHS;
    memcpy(forms[1].stays_scalar, scalar, sizeof forms[1].stays_scalar);
    return 2;
}

const struct builtin *model_builtin(unsigned arity)
{
    static const char *const names[] = { "", "fabs", "fdim", "fma" };
    const struct builtin *builtin = builtins;
    while (strcmp(builtin->name, names[arity]) != 0)
        builtin++;
    return builtin;
}

struct math_rule model_rule(struct test *t, unsigned arity, enum scalar type, enum mode mode)
{
    return math_test_rules(t, (struct math_subject){ model_builtin(arity), type, mode })->of[0];
}
