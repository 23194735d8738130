/* The tests of the relational functions and operators, and of clamp, max, min, sign and step. */
#include "reference/math/comparing.h"
#include "suites/math/every_builtin.h"
#include "suites/math/inputs.h"
#include "suites/math/overloads.h"

#include <stdlib.h>

/* Their kernels are tiny, so many share a program. */
enum { FUNCTIONS_PER_PROGRAM = 7 };

struct comparing_parameters {
    const struct comparing_function *function;
    enum scalar type;
    enum mode mode;
};

struct comparing_test {
    const struct comparing_function *function;
    struct math_rule rule;
};

static enum scalar result_type(const struct comparing_function *function, enum scalar type)
{
    return !function->is_relation ? type : type == F16 ? I16 : type == F32 ? I32 : I64;
}

/* fmin and fmax, which define clamp, need not pass over a signalling NaN. */
static bool is_signalling(enum scalar type, uint64_t bits, double value)
{
    return isnan(value) && !(bits >> (float_format(type)->precision - 2) & 1);
}

/* Returns whether an operand is a signalling NaN. */
static bool load_operands(const struct comparing_test *c, const struct sweep_batch *batch, size_t index,
                          double x[])
{
    bool signalling = false;
    for (unsigned k = 0; k < c->function->arity; k++) {
        const uint64_t bits = scalar_load(c->rule.type, batch->arguments[k], index);
        x[k] = scalar_to_double(c->rule.type, bits);
        signalling |= is_signalling(c->rule.type, bits, x[k]);
    }
    return signalling;
}

/* Where the rule leaves some inputs open, each must be looked at, to count those that were judged. */
static bool is_plainly_right(const struct comparing_test *c, const struct sweep_batch *batch)
{
    return c->function->is_relation && c->rule.type == F32 && comparing_judges_nans(c->function, &c->rule) &&
           !c->rule.unsigned_zeros &&
           c->function->all_floats_right(batch->arguments[0], batch->arguments[c->function->arity - 1],
                                         batch->results[0], batch->count);
}

static void judge(void *context, struct sweep_batch *batch)
{
    const struct comparing_test *c = context;
    if (is_plainly_right(c, batch))
        return;
    const enum scalar type = result_type(c->function, c->rule.type);
    for (size_t i = 0; i < batch->count; i++) {
        double x[MATH_MAX_ARGUMENTS] = { 0 };
        const bool unjudged = load_operands(c, batch, i, x) && c->function->has_edges;
        const double got = scalar_to_double(type, scalar_load(type, batch->results[0], i));
        const enum math_outcome outcome =
            unjudged ? MATH_UNJUDGED : comparing_judge(c->function, &c->rule, x, got);
        batch->wrong[i] = outcome == MATH_WRONG;
        batch->unjudged += outcome == MATH_UNJUDGED;
    }
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    const struct comparing_test *c = context;
    double x[MATH_MAX_ARGUMENTS] = { 0 };
    load_operands(c, batch, index, x);
    const double value = c->function->value(x, float_format(c->rule.type));
    if (c->function->is_relation) {
        expectation->bits = value ? UINT64_MAX >> (64 - 8 * scalars[c->rule.type].size) : 0;
        return;
    }
    expectation->bits = float_from_double(c->rule.type, value, ROUND_NEAREST_EVEN);
    expectation->is_range = !comparing_zero_sign_counts(c->function, &c->rule, x);
    expectation->nan = isnan(value);
    expectation->low = expectation->high = value;
}

static size_t add_forms(struct test *t, const struct comparing_function *function, enum scalar type,
                        struct sweep_form *forms)
{
    forms[0] = call_form(t, function->name, function->arity, type);
    forms[0].results[0] = result_type(function, type);
    if (function->expression)
        forms[0].expression = function->expression;
    if (function->is_relation) /* a scalar's truth is 1 */
        forms[0].scalar_expression = test_format(t, "-(%s)", forms[0].expression);
    return add_scalar_overload(forms, function->scalar_overload);
}

static size_t program_number(const struct comparing_function *function)
{
    return (size_t)(function - comparing_functions) / FUNCTIONS_PER_PROGRAM;
}

/* Returns how many of the program's forms are this function's, from sweep->form on. */
static size_t choose_program(struct test *t, const struct comparing_test *c, struct sweep *sweep)
{
    struct sweep_form *forms = test_alloc(t, sizeof *forms * FUNCTIONS_PER_PROGRAM * MOST_OVERLOADS);
    size_t own = 0;
    sweep->program.forms = forms;
    for (size_t i = 0; i < comparing_function_count; i++) {
        const struct comparing_function *other = &comparing_functions[i];
        if (program_number(other) != program_number(c->function))
            continue;
        const size_t added = add_forms(t, other, c->rule.type, forms + sweep->program.form_count);
        if (other == c->function) {
            sweep->form = sweep->program.form_count;
            own = added;
        }
        sweep->program.form_count += added;
    }
    return own;
}

/* A relation only breaks at aimed inputs, so it gets fewer samples. Half of clamp's are undefined. */
static void add_unaimed_inputs(struct test *t, const struct comparing_test *c, const struct builtin *model,
                               struct sweep_part parts[2])
{
    const unsigned arity = c->function->arity, input_bits = arity * 8 * scalars[c->rule.type].size;
    const uint64_t standard = (c->rule.type != F32        ? 1 << 17
                               : c->function->is_relation ? 1 << 20
                                                          : 1 << 24) *
                              (arity == 3 ? 2 : 1);
    const uint64_t exhaustive = c->rule.type == F64 ? 1 << 24 : UINT64_C(1) << 32;
    const enum level level = test_level(t);
    parts[0] = sampled_inputs(t, model, &c->rule, level == LEVEL_SMOKE ? 512 : standard);
    if (input_bits == 16 || (input_bits == 32 && level == LEVEL_EXHAUSTIVE))
        parts[1] = (struct sweep_part){ .count = UINT64_C(1) << input_bits };
    else if (level == LEVEL_EXHAUSTIVE)
        parts[1] = sampled_inputs(t, model, &c->rule, exhaustive);
}

static void run(struct test *t)
{
    struct comparing_test *c = test_alloc(t, sizeof *c);
    const struct comparing_parameters *parameters = TEST_PARAMETERS(t, struct comparing_parameters);
    c->function = parameters->function;
    const struct builtin *model = model_builtin(c->function->arity);
    c->rule = model_rule(t, c->function->arity, parameters->type, parameters->mode);
    if (c->rule.edges && !c->function->keeps_zeros && !comparing_judges_nans(c->function, &c->rule))
        math_skip_without_nans(t);

    struct sweep sweeps[MOST_OVERLOADS] = { { .judge = judge, .explain = explain, .context = c } };
    const size_t count = choose_program(t, c, &sweeps[0]);
    sweeps[0].parts[0] = aimed_inputs(t, model, &c->rule);
    sweeps[1] = sweeps[0];
    sweeps[1].form++;
    if (!c->rule.edges)
        add_unaimed_inputs(t, c, model, sweeps[0].parts + 1);
    sweep_run(t, sweeps, count);
}

static const char *spec_of(const struct comparing_function *function)
{
    return function->expression    ? "OpenCL C, Operators"
           : function->is_relation ? "OpenCL C, Relational Functions"
                                   : "OpenCL C, Common Functions";
}

void relational_add_calls(struct test *t, struct call_list *list)
{
    /* Each relation is true of some of these and false of others. The last two are for relations alone. */
    static const float operands[CALL_ITEMS][MATH_MAX_ARGUMENTS] = {
        { 1.5F, 1.5F, 4 }, { -2, 4, 5 },   { 3, -1, 2 }, { 0.25F, -3, 1 },
        { -0.5F, -7, -6 }, { 2, 2.5F, 3 }, { NAN, 1 },   { INFINITY, 2 },
    };
    for (size_t i = 0; i < comparing_function_count; i++) {
        const struct comparing_function *function = &comparing_functions[i];
        if (function->expression)
            continue;
        struct comparing_test *c = test_alloc(t, sizeof *c);
        *c = (struct comparing_test){ function, model_rule(t, function->arity, F32, MODE_PLAIN) };
        struct sweep_form forms[MOST_OVERLOADS];
        add_forms(t, function, F32, forms);
        struct listed_call *call = call_list_add_form(t, list, function->name, forms, 1);
        call->spec = spec_of(function);
        call->sweep = (struct sweep){ .judge = judge, .explain = explain, .context = c };
        const size_t rows = function->is_relation ? CALL_ITEMS : CALL_ITEMS - 2;
        for (size_t item = 0; item < CALL_ITEMS; item++)
            for (unsigned k = 0; k < function->arity; k++)
                call_set(&call->operands[k], item, operands[item % rows][k]);
    }
}

static void add_test(const struct comparing_function *function, enum scalar type, enum mode mode)
{
    const bool edge = mode == MODE_EDGE;
    char *group = format_text("math/%s/from_%s", scalars[type].name,
                              comparing_functions[program_number(function) * FUNCTIONS_PER_PROGRAM].name);
    catalog_add(
        (struct test_definition){ .run = run,
                                  .why = edge ? "NaNs and zeros give the results that the definition names."
                                              : "Every result, in every vector width, is exact.",
                                  .spec = spec_of(function),
                                  .needs = scalars[type].needs,
                                  .parameters = PARAMETERS(struct comparing_parameters, function, type, mode),
                                  .cost = edge                                    ? 0.1F
                                          : type == F32 && !function->is_relation ? 1.5F
                                                                                  : 0.4F,
                                  .exhaustive_cost = edge          ? 0.1F
                                                     : type == F64 ? 1
                                                                   : 150,
                                  .never_smoke = edge,
                                  .group = group },
        "math/%s/%s%s", function->name, scalars[type].name, edge ? "/edge" : "");
    free(group);
}

TESTS(math_comparing)
{
    for (size_t i = 0; i < comparing_function_count; i++) {
        for (enum scalar type = F16; type <= F64; type++) {
            add_test(&comparing_functions[i], type, MODE_PLAIN);
            if (comparing_functions[i].has_edges)
                add_test(&comparing_functions[i], type, MODE_EDGE);
        }
    }
}
