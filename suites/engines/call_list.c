#include "suites/engines/call_list.h"

#include "suites/engines/builtin_set.h"
#include "suites/engines/tally.h"

struct call_entry {
    struct listed_call call;
    struct call_entry *next;
};

static const char operand_names[CALL_OPERANDS] = { 'a', 'b', 'c' }, result_names[CALL_RESULTS] = { 'r', 'p' };

/* ---- The list ---- */

static size_t array_size(const struct call_array *array)
{
    return call_elements(array) * scalars[array->type].size;
}

static void add_need(struct test *t, struct listed_call *call, const char *need)
{
    if (need)
        call->needs = call->needs ? test_format(t, "%s, %s", call->needs, need) : need;
}

static void prepare_arrays(struct test *t, struct listed_call *call, struct call_array *arrays, size_t count)
{
    for (struct call_array *array = arrays; array < arrays + count && call_elements(array); array++) {
        array->values = memset(test_alloc(t, array_size(array)), POISON_BYTE, array_size(array));
        if (array->width) /* any device may point to halves */
            add_need(t, call, scalars[array->type].needs);
    }
}

struct listed_call *call_list_add(struct test *t, struct call_list *list, struct listed_call call)
{
    struct call_entry *entry = test_alloc(t, sizeof *entry);
    prepare_arrays(t, &call, call.operands, CALL_OPERANDS);
    prepare_arrays(t, &call, call.results, CALL_RESULTS);
    entry->call = call;
    *(list->last ? &list->last->next : &list->first) = entry;
    list->last = entry;
    list->count++;
    return &entry->call;
}

struct listed_call *call_list_add_form(struct test *t, struct call_list *list, const char *name,
                                       const struct sweep_form *form, unsigned width)
{
    const char *expression =
        width == 1 && form->scalar_expression ? form->scalar_expression : form->expression;
    struct listed_call call = { name, form->needs, .code = test_format(t, "*r = %s;", expression) };
    for (unsigned k = 0; k < form->argument_count; k++)
        call.operands[k] = (struct call_array){ form->arguments[k], .width = width };
    call.results[0] =
        (struct call_array){ form->results[0], .width = form->shape == SWEEP_REDUCING ? 1 : width };
    if (form->pointer)
        call.results[1] = (struct call_array){ form->results[1], .width = width };
    return call_list_add(t, list, call);
}

void call_set(const struct call_array *array, size_t index, double value)
{
    const enum scalar type = array->type;
    scalar_store(type, array->values, index,
                 scalars[type].is_float ? float_from_double(type, value, ROUND_NEAREST_EVEN)
                                        : (uint64_t)(int64_t)value);
}

/* ---- The launch. Operands share one buffer, and results another. ---- */

struct placed_call {
    const struct listed_call *call;
    size_t operands[CALL_OPERANDS], results[CALL_RESULTS]; /* offsets in bytes */
    bool reuses[CALL_OPERANDS];                            /* an earlier call has the same operand */
    cl_mem argument;
};

struct launch {
    struct placed_call *calls;
    char *results;
};

/* From one work-item's elements to the next one's, in bytes. */
static size_t stride_of(const struct call_array *array)
{
    size_t stride = scalars[array->type].size;
    while (stride * CALL_ITEMS < array_size(array))
        stride *= 2;
    return stride;
}

/* Appends the array to a buffer that has `*size` bytes so far, and returns its offset. */
static size_t place_array(const struct call_array *array, size_t *size)
{
    const size_t stride = stride_of(array), offset = DIVIDE_UP(*size, stride) * stride;
    *size = offset + CALL_ITEMS * stride;
    return offset;
}

static bool arrays_equal(const struct call_array *a, const struct call_array *b)
{
    return a->values && a->type == b->type && a->width == b->width && a->length == b->length &&
           memcmp(a->values, b->values, array_size(a)) == 0;
}

/* Equal operands are loaded once: llvmpipe compiles a load more slowly than most builtins. */
static void place_operand(const struct placed_call *first, struct placed_call *placed, size_t k, size_t *size)
{
    const struct call_array *operand = &placed->call->operands[k];
    while (first < placed && !arrays_equal(&first->call->operands[k], operand))
        first++;
    placed->reuses[k] = first < placed;
    placed->operands[k] = placed->reuses[k] ? first->operands[k] : place_array(operand, size);
}

static void spread(const struct call_array *array, const void *values, char *place)
{
    const size_t size = array_size(array) / CALL_ITEMS;
    for (size_t item = 0; item < CALL_ITEMS && values; item++)
        memcpy(place + item * stride_of(array), (const char *)values + item * size, size);
}

static const char *element_at(const struct call_array *array, const char *place, size_t index)
{
    const size_t count = call_elements(array) / CALL_ITEMS;
    return place + index / count * stride_of(array) + index % count * scalars[array->type].size;
}

static const char *element_type(struct test *t, const struct call_array *array)
{
    const char *scalar = scalars[array->type].opencl;
    return array->width > 1 ? test_format(t, "%s%u", scalar, array->width) : scalar;
}

/* Returns what goes before the name of a variable for the operand. */
static const char *append_operand(struct test *t, struct text *text, const struct placed_call *placed,
                                  size_t k)
{
    const struct call_array *array = &placed->call->operands[k];
    const char *element = element_type(t, array);
    const char *type = test_format(t, array->length ? "global const %s *" : "const %s ", element);
    if (!placed->reuses[k])
        test_append(t, text, "    %soperand_%zu = %s(global const %s *)(operands + %zu + item * %zu);\n",
                    type, placed->operands[k], array->length ? "" : "*", element, placed->operands[k],
                    stride_of(array));
    return type;
}

static void append_call(struct test *t, struct text *text, const struct placed_call *placed)
{
    const struct listed_call *call = placed->call;
    struct text block = { 0 };
    test_append(t, &block, "    {\n");
    for (size_t k = 0; k < CALL_OPERANDS && call->operands[k].values; k++)
        test_append(t, &block, "        %s%c = operand_%zu;\n", append_operand(t, text, placed, k),
                    operand_names[k], placed->operands[k]);
    for (size_t k = 0; k < CALL_RESULTS && call->results[k].values; k++) {
        const char *element = element_type(t, &call->results[k]);
        test_append(t, &block, "        global %s *%c = (global %s *)(results + %zu + item * %zu);\n",
                    element, result_names[k], element, placed->results[k], stride_of(&call->results[k]));
    }
    test_append(t, text, "%s        %s\n    }\n", block.data, call->code);
}

/* The calls of one kernel. */
struct kernel_calls {
    const char *name;
    struct placed_call *first, *end;
};

static void append_kernel(struct test *t, struct text *text, const struct call_list *list,
                          const struct kernel_calls *calls)
{
    test_append(t, text, "\nkernel void %s(global const char *operands, global char *results", calls->name);
    for (const struct placed_call *placed = calls->first; placed < calls->end; placed++)
        if (placed->call->parameter)
            test_append(t, text, ", %s", placed->call->parameter);
    test_append(t, text, ")\n{\n    const size_t item = get_global_id(0) %% %d;\n%s", CALL_ITEMS,
                list->declarations ? list->declarations : "");
    for (const struct placed_call *placed = calls->first; placed < calls->end; placed++)
        append_call(t, text, placed);
    test_append(t, text, "}");
}

static void place_calls(const struct kernel_calls *calls, size_t *operand_size, size_t *result_size)
{
    for (struct placed_call *placed = calls->first; placed < calls->end; placed++) {
        for (size_t k = 0; k < CALL_OPERANDS && placed->call->operands[k].values; k++)
            place_operand(calls->first, placed, k, operand_size);
        for (size_t k = 0; k < CALL_RESULTS && placed->call->results[k].values; k++)
            placed->results[k] = place_array(&placed->call->results[k], result_size);
    }
}

static void launch_kernel(struct test *t, const struct call_list *list, cl_program program,
                          const struct kernel_calls *calls, cl_mem operands, cl_mem results)
{
    cl_kernel kernel = test_kernel(t, program, calls->name);
    const size_t group = MAX(list->group, 1);
    if (group > 1 && test_group_size(t, kernel, group) < group)
        test_skip(t, "needs work-groups of %zu", group);
    TEST_ARGS(t, kernel, ARG(operands), ARG(results));
    cl_uint index = 2;
    for (struct placed_call *placed = calls->first; placed < calls->end; placed++) {
        if (!placed->call->parameter)
            continue;
        placed->argument = placed->call->make(t, placed->call);
        CHECK_CL(t, clSetKernelArg(kernel, index++, sizeof(cl_mem), &placed->argument));
    }
    test_launch(t, kernel, (struct grid){ { CALL_ITEMS }, { group }, { list->offset } });
}

static void *launch_calls(struct test *t, const void *context, const struct set_member *members, size_t count)
{
    const struct call_list *list = context;
    struct launch *launch = test_alloc(t, sizeof *launch);
    struct placed_call *calls = launch->calls = test_alloc(t, count * sizeof *calls);
    for (size_t i = 0; i < count; i++)
        calls[i].call = members[i].row;

    const size_t kernel_count = list->per_kernel ? DIVIDE_UP(count, list->per_kernel) : 1;
    struct kernel_calls *kernels = test_alloc(t, kernel_count * sizeof *kernels);
    struct text source = { 0 };
    test_append(t, &source, "%s", list->prelude ? list->prelude : "");
    size_t operand_size = 0, result_size = 0;
    for (size_t i = 0; i < kernel_count; i++) {
        kernels[i] =
            (struct kernel_calls){ test_format(t, "call_builtins_%zu", i), calls + count * i / kernel_count,
                                   calls + count * (i + 1) / kernel_count };
        place_calls(&kernels[i], &operand_size, &result_size);
        append_kernel(t, &source, list, &kernels[i]);
    }

    operand_size = MAX(operand_size, 1), result_size = MAX(result_size, 1); /* no buffer is empty */
    char *operands = test_alloc(t, operand_size);
    char *results = memset(test_alloc(t, result_size), POISON_BYTE, result_size);
    for (const struct placed_call *placed = calls; placed < calls + count; placed++) {
        const struct listed_call *call = placed->call;
        for (size_t k = 0; k < CALL_OPERANDS; k++)
            spread(&call->operands[k], call->operands[k].values, operands + placed->operands[k]);
        for (size_t k = 0; k < CALL_RESULTS; k++)
            spread(&call->results[k], call->results[k].initial, results + placed->results[k]);
    }

    cl_program program = test_program(t, (struct source){ source.data, .modern = list->modern });
    cl_mem in = test_input_buffer(t, operands, operand_size),
           out = test_input_buffer(t, results, result_size);
    for (size_t i = 0; i < kernel_count; i++) {
        launch_kernel(t, list, program, &kernels[i], in, out);
        launch->results = test_read(t, out); /* each read shows that the driver's compiler is getting on */
    }
    return launch;
}

/* ---- Judging ---- */

/* Like "element 1 of r after `*r = convert_int2(a);` in work-item 0, with a = (0x1p+0, 0x1.8p+1)". */
static const char *describe_element(struct test *t, const struct listed_call *call, size_t result,
                                    size_t index)
{
    const size_t count = call_elements(&call->results[result]) / CALL_ITEMS, item = index / count;
    struct text text = { 0 };
    if (count > 1)
        test_append(t, &text, "element %zu of ", index % count);
    test_append(t, &text, "%s%c after `%s` in work-item %zu", count > 1 ? "" : "*", result_names[result],
                call->code, item);
    for (size_t k = 0; k < CALL_OPERANDS && call->operands[k].values; k++) {
        const struct call_array *operand = &call->operands[k];
        const size_t length = call_elements(operand) / CALL_ITEMS;
        test_append(t, &text, ", %s%c = %s", k ? "" : "with ", operand_names[k], length > 1 ? "(" : "");
        for (size_t i = 0; i < length; i++)
            test_append(
                t, &text, "%s%s", i ? ", " : "",
                scalar_format(operand->type, scalar_load(operand->type, operand->values, item * length + i))
                    .text);
        test_append(t, &text, "%s", length > 1 ? ")" : "");
    }
    return text.data;
}

static void expect_exact_results(struct test *t, const struct placed_call *placed, const char *results)
{
    const struct listed_call *call = placed->call;
    struct finding finding = { .spec = call->spec };
    for (size_t k = 0; k < CALL_RESULTS; k++) {
        const struct call_array *array = &call->results[k];
        for (size_t i = 0; i < call_elements(array) && !array->opaque; i++)
            if (tally_value(t, &finding, array->type, element_at(array, results + placed->results[k], i),
                            scalar_load(array->type, array->values, i)))
                finding.input = describe_element(t, call, k, i);
    }
    report_tally(t, &finding);
}

static void *gather(struct test *t, const struct call_array *array, const char *place)
{
    const size_t size = scalars[array->type].size;
    char *values = test_alloc(t, array_size(array) + 1);
    for (size_t i = 0; i < call_elements(array); i++)
        memcpy(values + i * size, element_at(array, place, i), size);
    return values;
}

static _Noreturn void report_element(struct test *t, const struct placed_call *placed, const char *results,
                                     size_t index, const struct sweep_expectation *expectation,
                                     uint64_t wrong)
{
    const struct call_array *array = &placed->call->results[expectation->result];
    const char *got = element_at(array, results + placed->results[expectation->result], index);
    test_report(t, (struct finding){ .input = describe_element(t, placed->call, expectation->result, index),
                                     .got = scalar_format(array->type, scalar_load(array->type, got, 0)).text,
                                     .allowed = expectation->allowed[0]
                                                    ? expectation->allowed
                                                    : scalar_format(array->type, expectation->bits).text,
                                     .wrong = wrong,
                                     .spec = expectation->spec ? expectation->spec : placed->call->spec,
                                     .evidence = sweep_evidence(got, array->type, expectation) });
}

static void ask_sweep_judge(struct test *t, const struct placed_call *placed, const char *results)
{
    const struct listed_call *call = placed->call;
    struct sweep_batch batch = { .count = call_elements(&call->results[0]),
                                 .width = call->operands[0].width };
    batch.wrong = test_alloc(t, batch.count);
    for (size_t k = 0; k < CALL_OPERANDS; k++)
        batch.arguments[k] = call->operands[k].values;
    for (size_t k = 0; k < CALL_RESULTS; k++)
        batch.results[k] = gather(t, &call->results[k], results + placed->results[k]);

    /* This is all that can be asked of a builtin with no limit. Its results[].values are still poison. */
    if (memcmp(batch.results[0], call->results[0].values, array_size(&call->results[0])) == 0) {
        const struct sweep_expectation written = sweep_unwritten(
            scalar_to_double(call->results[0].type, scalar_load(call->results[0].type, batch.results[0], 0)));
        report_element(t, placed, results, 0, &written, batch.count);
    }
    call->sweep.judge(call->sweep.context, &batch);
    test_checked(t, batch.count - batch.unjudged);
    size_t wrong = 0, first = 0;
    for (size_t i = batch.count; i-- > 0;)
        if (batch.wrong[i])
            wrong++, first = i;
    if (!wrong)
        return;
    struct sweep_expectation expectation = { 0 };
    call->sweep.explain(call->sweep.context, &batch, first, &expectation);
    report_element(t, placed, results, first, &expectation, wrong);
}

static void judge_call(struct test *t, const void *context, size_t index)
{
    const struct launch *launch = context;
    const struct placed_call *placed = &launch->calls[index];
    (placed->call->sweep.judge ? ask_sweep_judge : expect_exact_results)(t, placed, launch->results);
    if (placed->call->check)
        placed->call->check(t, placed->call, placed->argument);
}

void call_list_run(struct test *t, const struct call_list *list)
{
    struct set_member *members = test_alloc(t, list->count * sizeof *members), *member = members;
    for (const struct call_entry *entry = list->first; entry; entry = entry->next)
        *member++ = (struct set_member){ entry->call.name, entry->call.needs, &entry->call };
    builtin_set_run(
        t, &(struct builtin_set){ members, list->count, list->apart, launch_calls, judge_call, list });
}
