/* Turns the vector that holds a wrong result into a bug report. */
#include "suites/engines/sweep/engine.h"

#include <ctype.h>
#include <stdio.h>

static const char *format_argument(struct test *t, const struct sweep_form *form,
                                   const struct failure *failure, unsigned k)
{
    const enum scalar type = form->arguments[k];
    const unsigned lanes = form->stays_scalar[k] ? 1 : failure->width;
    struct text text = { 0 };
    if (lanes > 1)
        test_append(t, &text, "(%s%u)(", scalars[type].opencl, lanes);
    else
        test_append(t, &text, "(%s)", scalars[type].opencl);
    for (unsigned i = 0; i < lanes; i++)
        test_append(t, &text, "%s%s", i ? ", " : "",
                    scalar_format(type, scalar_load(type, failure->arguments[k], i)).text);
    test_append(t, &text, "%s", lanes > 1 ? ")" : "");
    return text.data;
}

/* Like "lane 1 of sin((float2)(0x1p+0, 0x1p-20))". */
static const char *format_call(struct test *t, const struct sweep_form *form, const struct failure *failure,
                               unsigned result)
{
    static const char *const spaces[] = { [SWEEP_PRIVATE] = "private",
                                          [SWEEP_LOCAL] = "local",
                                          [SWEEP_GLOBAL] = "global",
                                          [SWEEP_GENERIC] = "generic" };
    struct text text = { 0 };
    if (failure->width > form_inputs_per_result(form, failure->width))
        test_append(t, &text, "lane %u of ", failure->lane);
    if (result == 1)
        test_append(t, &text, "*p after ");

    bool shown[SWEEP_MAX_ARGUMENTS] = { false };
    for (const char *rest = form_expression(t, form, failure->width); *rest;) {
        size_t length = 0;
        while (isalnum((unsigned char)rest[length]) || rest[length] == '_')
            length++;
        unsigned k = (unsigned)(*rest - 'a');
        if (length == 1 && k < form->argument_count) {
            test_append(t, &text, "%s", format_argument(t, form, failure, k));
            shown[k] = true;
        } else {
            test_append(t, &text, "%.*s", (int)MAX(length, 1), rest);
        }
        rest += MAX(length, 1);
    }
    for (unsigned k = 0; k < form->argument_count; k++)
        if (!shown[k])
            test_append(t, &text, " on %s", format_argument(t, form, failure, k));
    if (form->pointer)
        test_append(t, &text, ", p in %s memory", spaces[form->pointer]);
    return text.data;
}

/* Runs the failing vector alone, through calls that `clvet repro` can write out. Returns one of its results.
 */
static const void *run_alone(struct test *t, struct compiled_form compiled, const struct failure *failure,
                             unsigned result)
{
    const struct sweep_form *form = compiled.form;
    compiled.widths[0] = failure->width;
    compiled.width_count = 1;
    const struct layout layout = form_layout(&compiled, failure->width, false);

    unsigned char *image = memset(test_alloc(t, layout.size), POISON_BYTE, layout.size);
    for (unsigned k = 0; k < form->argument_count; k++)
        memcpy(image + layout.arguments[k], failure->arguments[k],
               failure->width * scalars[form->arguments[k]].size);
    cl_mem memory = test_input_buffer(t, image, layout.size);
    cl_kernel kernel = test_kernel(t, compiled.program, compiled.kernel_name);

    CHECK_CL(t, form_bind(&compiled, kernel, memory, &layout));
    test_launch(t, kernel, form_grid(&compiled, failure->width));
    return (const char *)test_read(t, memory) + layout.results[result] +
           failure->lane * scalars[form->results[result]].size;
}

static const struct sweep_verdict *ask_for_verdict(struct test *t, const struct sweep *sweep,
                                                   const struct sweep_form *form,
                                                   const struct failure *failure)
{
    const struct sweep_batch vector = {
        .count = failure->width / form_inputs_per_result(form, failure->width),
        .arguments = { failure->arguments[0], failure->arguments[1], failure->arguments[2] },
        .results = { failure->results[0], failure->results[1] },
        .width = failure->width,
    };
    struct sweep_verdict *verdict = test_alloc(t, sizeof *verdict);
    sweep->explain(sweep->context, &vector, failure->lane, verdict);
    if (!verdict->allowed[0])
        snprintf(verdict->allowed, sizeof verdict->allowed, "%s",
                 scalar_format(form->results[verdict->result], verdict->bits).text);
    return verdict;
}

struct finding *report_failure(struct test *t, const struct sweep *sweep,
                               const struct compiled_form *compiled, const struct failure *failure)
{
    const struct sweep_form *form = compiled->form;
    if (failure->stray_write)
        test_fail(t, "%s, in width %u, wrote beyond its results", form_expression(t, form, failure->width),
                  failure->width);

    const struct sweep_verdict *verdict = ask_for_verdict(t, sweep, form, failure);
    const enum scalar type = form->results[verdict->result];
    const uint64_t got = scalar_load(type, failure->results[verdict->result], failure->lane);
    const bool is_poison =
        scalars[type].size > 1 && got == UINT64_MAX / 0xFF * POISON_BYTE >> (64 - 8 * scalars[type].size);
    const void *alone = run_alone(t, *compiled, failure, verdict->result);
    const uint64_t got_alone = scalar_load(type, alone, 0);

    struct finding *finding = test_alloc(t, sizeof *finding);
    finding->input = format_call(t, form, failure, verdict->result);
    finding->got = test_format(t, "%s%s", scalar_format(type, got).text,
                               is_poison ? " (poison: nothing was written)" : "");
    finding->allowed = verdict->allowed;
    finding->spec = verdict->spec;
    if (got_alone != got)
        finding->got = test_format(t, "%s, but %s when this call runs alone", finding->got,
                                   scalar_format(type, got_alone).text);
    else if (verdict->is_range)
        finding->evidence = (struct evidence){
            .at = alone, .type = type, .low = verdict->low, .high = verdict->high, .nan = verdict->nan
        };
    else
        finding->evidence =
            (struct evidence){ .at = alone, .bytes = &verdict->bits, .size = scalars[type].size };
    return finding;
}
