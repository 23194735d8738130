/* nan() is the one math builtin with no floating-point argument, and its NaN must be quiet. */
#include "reference/math/format.h"
#include "suites/math/every_builtin.h"

#include <stdio.h>

static const struct sweep_form forms[] = {
    { .expression = "nan(a)", .argument_count = 1, .arguments = { U16 }, .results = { F16 } },
    { .expression = "nan(a)", .argument_count = 1, .arguments = { U32 }, .results = { F32 } },
    { .expression = "nan(a)", .argument_count = 1, .arguments = { U64 }, .results = { F64 } },
};

struct nan_parameters {
    const struct sweep_form *form;
};

struct nan_test {
    const struct sweep_form *form;
    uint64_t seed;
};

/* Codes of every length, with zero among them. */
static void fill(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct nan_test *nan = context;
    const unsigned bits = 8 * scalars[nan->form->arguments[0]].size;
    for (size_t i = 0; i < count; i++)
        scalar_store(nan->form->arguments[0], arguments[0], i,
                     random_mix(nan->seed + first + i) >> (64 - bits) >> (first + i) % bits);
}

static void judge(void *context, struct sweep_batch *batch)
{
    const enum scalar type = ((const struct nan_test *)context)->form->results[0];
    const uint64_t quiet = value_bits(type, NAN);
    for (size_t i = 0; i < batch->count; i++)
        batch->wrong[i] = (scalar_load(type, batch->results[0], i) & quiet) != quiet;
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    const enum scalar type = ((const struct nan_test *)context)->form->results[0];
    const uint64_t got = scalar_load(type, batch->results[0], index);
    const bool signalling = isnan(scalar_to_double(type, got));
    snprintf(expectation->allowed, sizeof expectation->allowed, "a quiet NaN%s",
             signalling ? ", and this one signals" : "");
    /* A replay knows only NaNs in general, so there a signalling one must become its quiet counterpart. */
    expectation->bits = got | UINT64_C(1) << (float_format(type)->precision - 2);
    expectation->is_range = expectation->nan = !signalling;
    expectation->low = INFINITY;
    expectation->high = -INFINITY;
}

static void run(struct test *t)
{
    struct nan_test nan = { TEST_PARAMETERS(t, struct nan_parameters)->form, test_seed(t) };
    const enum scalar type = nan.form->results[0];
    const uint64_t samples = test_size(t, 512, type == F32 ? 1 << 24 : 1 << 16, 1 << 24);
    const uint64_t every = type == F16                                        ? 1 << 16
                           : type == F32 && test_level(t) == LEVEL_EXHAUSTIVE ? UINT64_C(1) << 32
                                                                              : 0;
    const struct sweep sweep = { .program = { .forms = forms, .form_count = COUNT_OF(forms) },
                                 .form = (size_t)(nan.form - forms),
                                 .parts = { { .count = samples, .fill = fill, .context = &nan },
                                            { .count = every } },
                                 .judge = judge,
                                 .explain = explain,
                                 .context = &nan };
    sweep_run(t, &sweep, 1);
}

void nan_add_call(struct test *t, struct call_list *list)
{
    struct nan_test *nan = test_alloc(t, sizeof *nan);
    nan->form = &forms[F32 - F16];
    struct listed_call *call = call_list_add_form(t, list, "nan", nan->form, 1);
    call->spec = "OpenCL C, Math Functions";
    call->sweep = (struct sweep){ .judge = judge, .explain = explain, .context = nan };
    for (int item = 0; item < CALL_ITEMS; item++)
        call_set(&call->operands[0], item, item);
}

TESTS(math_nan)
{
    for (const struct sweep_form *form = forms; form < forms + COUNT_OF(forms); form++)
        catalog_add((struct test_definition){ .run = run,
                                              .why = "Every code gives a quiet NaN.",
                                              .spec = "OpenCL C, Math Functions",
                                              .needs = scalars[form->results[0]].needs,
                                              .parameters = PARAMETERS(struct nan_parameters, form),
                                              .exhaustive_cost = form->results[0] == F32 ? 60 : 1,
                                              .group = "math/nan" },
                    "math/nan/%s", scalars[form->results[0]].name);
}
