/* Turns the vector that holds a wrong result into a bug report. */
#include "suites/engines/sweep/engine.h"

#include <ctype.h>
#include <math.h>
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

/* ---- Running it again, through calls that `clvet repro` can write out ---- */

struct replay {
    struct layout layout;
    unsigned char *memory; /* the buffer's contents */
};

static struct replay new_replay(struct test *t, const struct compiled_form *compiled, size_t inputs)
{
    const struct layout layout = form_layout(compiled, inputs, false);
    return (struct replay){ layout, memset(test_alloc(t, layout.size), POISON_BYTE, layout.size) };
}

static struct replay run_replay(struct test *t, const struct compiled_form *compiled, struct replay replay)
{
    cl_mem memory = test_input_buffer(t, replay.memory, replay.layout.size);
    const struct call_error error =
        form_launch(compiled, test_queue(t), memory, &replay.layout, replay.layout.inputs);
    CHECK_CREATED(t, error.call, error.code);
    replay.memory = test_read(t, memory);
    return replay;
}

static struct replay replay_vector(struct test *t, const struct compiled_form *compiled,
                                   const struct failure *failure)
{
    const struct sweep_form *form = compiled->form;
    const struct replay replay = new_replay(t, compiled, failure->width);
    for (unsigned k = 0; k < form->argument_count; k++)
        memcpy(replay.memory + replay.layout.arguments[k], failure->arguments[k],
               failure->width * scalars[form->arguments[k]].size);
    return run_replay(t, compiled, replay);
}

static struct replay replay_block(struct test *t, const struct partition *partition,
                                  const struct compiled_form *compiled, const struct failure *failure)
{
    struct block block = partition_block(partition, failure->block);
    const struct replay replay = new_replay(t, compiled, block.layout.inputs);
    for (unsigned k = 0; k < compiled->form->argument_count; k++)
        block.arguments[k] = replay.memory + replay.layout.arguments[k];
    block.origins = test_alloc(t, MAX_ORIGINS * sizeof *block.origins);
    block_make_inputs(partition, &block);
    return run_replay(t, compiled, replay);
}

static const void *result_in(struct replay replay, const struct sweep_form *form, unsigned result,
                             size_t position)
{
    return replay.memory + replay.layout.results[result] + position * scalars[form->results[result]].size;
}

/* ---- Findings ---- */

static const struct sweep_expectation *ask_for_expectation(struct test *t, const struct sweep *sweep,
                                                           const struct sweep_form *form,
                                                           const struct failure *failure)
{
    const struct sweep_batch vector = {
        .count = failure->width / form_inputs_per_result(form, failure->width),
        .arguments = { failure->arguments[0], failure->arguments[1], failure->arguments[2] },
        .results = { failure->results[0], failure->results[1] },
        .width = failure->width,
    };
    struct sweep_expectation *expectation = test_alloc(t, sizeof *expectation);
    sweep->explain(sweep->context, &vector, failure->lane, expectation);
    if (!expectation->allowed[0])
        snprintf(expectation->allowed, sizeof expectation->allowed, "%s",
                 scalar_format(form->results[expectation->result], expectation->bits).text);
    return expectation;
}

struct sweep_expectation sweep_unwritten(double poison)
{
    return (struct sweep_expectation){ .allowed = "any value, but one must be written",
                                       .is_range = true,
                                       .nan = true,
                                       .low = -INFINITY,
                                       .high = nextafter(poison, 0) };
}

struct evidence sweep_evidence(const void *at, enum scalar type, const struct sweep_expectation *expectation)
{
    return (struct evidence){ .at = at,
                              .bytes = expectation->is_range ? NULL : &expectation->bits,
                              .size = scalars[type].size,
                              .type = type,
                              .low = expectation->low,
                              .high = expectation->high,
                              .nan = expectation->nan,
                              .others = expectation->others,
                              .other_count = expectation->other_count };
}

static struct finding wrong_result(struct test *t, const struct partition *partition,
                                   const struct compiled_form *narrowed, const struct failure *failure)
{
    const struct sweep_form *form = narrowed->form;
    const struct sweep_expectation *expectation = ask_for_expectation(t, partition->sweep, form, failure);
    const enum scalar type = form->results[expectation->result];
    const uint64_t got = scalar_load(type, failure->results[expectation->result], failure->lane);
    const uint64_t poison = UINT64_MAX / 0xFF * POISON_BYTE;
    const bool is_poison = scalars[type].size > 1 && got == scalar_load(type, &poison, 0);
    struct finding finding = {
        .input = format_call(t, form, failure, expectation->result),
        .got = test_format(t, "%s%s", scalar_format(type, got).text,
                           is_poison ? " (poison: nothing was written)" : ""),
        .allowed = expectation->allowed,
        .spec = expectation->spec,
    };

    if (test_reproducing(t))
        trace_test_file(single_call_file(t, partition->sweep, form, failure, expectation));
    const void *again =
        result_in(replay_vector(t, narrowed, failure), form, expectation->result, failure->lane);
    if (scalar_load(type, again, 0) != got) {
        finding.got = test_format(t, "%s, but %s when this call runs alone", finding.got,
                                  scalar_format(type, scalar_load(type, again, 0)).text);
        again = result_in(replay_block(t, partition, narrowed, failure), form, expectation->result,
                          failure->position);
    }
    if (scalar_load(type, again, 0) == got)
        finding.evidence = sweep_evidence(again, type, expectation);
    else /* the same launch gives other results from one time to the next */
        finding.count = COUNT_VARIES;
    return finding;
}

static struct finding stray_write(struct test *t, const struct partition *partition,
                                  const struct compiled_form *narrowed, const struct failure *failure)
{
    static const unsigned char poison = POISON_BYTE;
    const struct replay replay = replay_block(t, partition, narrowed, failure);
    return (struct finding){
        .input = test_format(t, "%s in width %u, on %zu inputs",
                             form_expression(t, narrowed->form, failure->width), failure->width,
                             replay.layout.inputs),
        .got = "a write beyond the results",
        .allowed = "no change there",
        .evidence = { .at = find_stray_write(narrowed->form, failure->width, &replay.layout, replay.memory),
                      .bytes = &poison,
                      .size = 1 },
    };
}

struct finding describe_failure(struct test *t, const struct partition *partition,
                                const struct failure *failure)
{
    struct compiled_form narrowed = *partition->compiled;
    narrowed.widths[0] = failure->width;
    narrowed.width_count = 1;
    return (failure->stray_write ? stray_write : wrong_result)(t, partition, &narrowed, failure);
}
