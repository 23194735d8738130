/* The dot products of four bytes. They have no wider forms, so four bytes travel as one uint. */
#include "suites/integer/integer.h"

#define DOT(name, a_is_signed, b_is_signed)                                                                  \
    static uint64_t name(const struct integer_call *call)                                                    \
    {                                                                                                        \
        return integer_dot(call->a, a_is_signed, call->b, b_is_signed, call->c);                             \
    }
DOT(dot_uu, false, false)
DOT(dot_ss, true, true)
DOT(dot_us, false, true)
DOT(dot_su, true, false)

static const struct operands {
    enum scalar a, b, result;
    const char *suffix;
    integer_function *reference;
} operands[] = {
    { U8, U8, U32, "uu_uint", dot_uu },
    { I8, I8, I32, "ss_int", dot_ss },
    { U8, I8, I32, "us_int", dot_us },
    { I8, U8, I32, "su_int", dot_su },
};

static const struct builtin {
    const char *name;
    bool accumulates, packed;
} builtins[] = {
    { "dot", false, false },
    { "dot_acc_sat", true, false },
    { "dot_4x8packed", false, true },
    { "dot_acc_sat_4x8packed", true, true },
};

struct dot_parameters {
    size_t form;
};

enum { FORM_COUNT = COUNT_OF(builtins) * COUNT_OF(operands) };

static struct sweep_form form_of(struct test *t, const struct builtin *builtin, const struct operands *types)
{
    const char *last = builtin->accumulates ? ", c" : "";
    return (struct sweep_form){
        .expression = builtin->packed ? test_format(t, "%s_%s(a, b%s)", builtin->name, types->suffix, last)
                                      : test_format(t, "%s(as_%s4(a), as_%s4(b)%s)", builtin->name,
                                                    scalars[types->a].opencl, scalars[types->b].opencl, last),
        .argument_count = builtin->accumulates ? 3 : 2,
        .arguments = { U32, U32, types->result },
        .results = { types->result },
        .widths = WIDTH(1),
        .needs = builtin->packed ? "__opencl_c_integer_dot_product_input_4x8bit_packed"
                                 : "__opencl_c_integer_dot_product_input_4x8bit",
    };
}

static void gives_exact_results(struct test *t)
{
    struct sweep_form forms[FORM_COUNT];
    for (size_t i = 0; i < FORM_COUNT; i++)
        forms[i] = form_of(t, &builtins[i / COUNT_OF(operands)], &operands[i % COUNT_OF(operands)]);
    const size_t form = TEST_PARAMETERS(t, struct dot_parameters)->form;
    integer_check(t, (struct sweep_program){ .forms = forms, .form_count = FORM_COUNT, .modern = true }, form,
                  &(struct integer_rule){ .reference = operands[form % COUNT_OF(operands)].reference });
}

void integer_add_dot_calls(struct test *t, struct call_list *list)
{
    for (const struct builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++) {
        /* Only the packed ones have a name for each pair of types. */
        for (size_t i = 0; i < (builtin->packed ? COUNT_OF(operands) : 1); i++) {
            const struct sweep_form form = form_of(t, builtin, &operands[i]);
            integer_add_call(t, list,
                             test_format(t, "%.*s", (int)strcspn(form.expression, "("), form.expression),
                             &form, &(struct integer_rule){ .reference = operands[i].reference });
        }
    }
}

TESTS(integer_dot_products)
{
    for (size_t i = 0; i < FORM_COUNT; i++) {
        const struct operands *types = &operands[i % COUNT_OF(operands)];
        catalog_add(
            (struct test_definition){
                .run = gives_exact_results,
                .why = "The sum of the four products is exact, and saturates with an accumulator.",
                .spec = "OpenCL C, Integer Functions",
                .parameters = PARAMETERS(struct dot_parameters, .form = i),
                .group = "integer/dot",
                .cost = 0.1f,
                .exhaustive_cost = 5 },
            "integer/%s/%s_%s", builtins[i / COUNT_OF(operands)].name, scalars[types->a].name,
            scalars[types->b].name);
    }
}
