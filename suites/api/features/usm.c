/* api/usm/...: the commands and queries of Intel's unified shared memory. */
#include "suites/api/features/pointers.h"

#include "reference/box.h"

#include <string.h>

enum { SIZE = 4096 + 128, ORDINARY = MEMORY_KINDS /* host memory that the driver did not allocate */ };

static size_t below(struct test *t, size_t limit)
{
    return random_below(test_random(t), limit);
}

/* ---- Commands ---- */

static const struct memory *end_of_copy(struct test *t, unsigned kind)
{
    if (kind != ORDINARY)
        return random_memory(t, kind, SIZE);
    struct memory *memory = test_alloc(t, sizeof *memory);
    *memory = (struct memory){ USM_HOST, .size = SIZE, .pointer = test_alloc(t, SIZE),
                               .model = test_random_bytes(t, SIZE) };
    memcpy(memory->pointer, memory->model, SIZE);
    return memory;
}

static void copy_ranges(struct test *t, const void *context)
{
    const unsigned *kinds = context;
    const struct memory *from = end_of_copy(t, kinds[0]), *to = end_of_copy(t, kinds[1]);
    for (unsigned round = 0; round < test_size(t, 2, 12, 400); round++) {
        const size_t size = 1 + below(t, round % 2 ? SIZE : 64), a = below(t, SIZE - size + 1),
                     b = below(t, SIZE - size + 1);
        test_doing(t, "%zu bytes from %zu to %zu", size, a, b);
        CHECK_CL(t, clEnqueueMemcpyINTEL(test_queue(t), round % 3 == 0, to->pointer + b, from->pointer + a,
                                         size, 0, NULL, NULL));
        memcpy(to->model + b, from->model + a, size);
        expect_memory(t, "the destination", to);
    }
    expect_memory(t, "the source", from);
}

static void fill_ranges(struct test *t, const void *kind)
{
    const struct memory *memory = random_memory(t, *(const unsigned *)kind, SIZE);
    for (size_t period = 1; period <= largest_type_size(t); period *= 2) {
        const size_t skipped = -(uintptr_t)memory->pointer % period, units = (SIZE - skipped) / period;
        const size_t count = 1 + below(t, units), offset = skipped + period * below(t, units - count + 1);
        uint8_t *pattern = test_random_bytes(t, period);
        test_doing(t, "%zu patterns of %zu bytes at %zu", count, period, offset);
        CHECK_CL(t, clEnqueueMemFillINTEL(test_queue(t), memory->pointer + offset, pattern, period,
                                          count * period, 0, NULL, NULL));
        pattern_fill(memory->model + offset, count * period, pattern, period);
        memset(pattern, POISON_BYTE, period); /* the driver must have taken a copy */
        expect_memory(t, "the memory", memory);
    }
}

static void give_event(struct test *t, const void *context)
{
    const cl_command_type type = *(const cl_command_type *)context;
    const struct memory *memory =
        random_memory(t, type == CL_COMMAND_MIGRATEMEM_INTEL ? USM_SHARED : USM_DEVICE, SIZE);
    cl_command_queue queue = test_queue(t);
    cl_event event = NULL;
    if (type == CL_COMMAND_MEMCPY_INTEL)
        CHECK_CL(
            t, clEnqueueMemcpyINTEL(queue, CL_FALSE, memory->pointer, memory->model, SIZE, 0, NULL, &event));
    else if (type == CL_COMMAND_MEMFILL_INTEL)
        CHECK_CL(t, clEnqueueMemFillINTEL(queue, memory->pointer, memory->model, 1, 1, 0, NULL, &event));
    else
        CHECK_CL(t, clEnqueueMigrateMemINTEL(queue, memory->pointer, SIZE, CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                             NULL, &event));
    expect_memory(t, "the memory", memory);
    expect_event(t, event, type, queue);
}

static void free_while_in_use(struct test *t, const void *kind)
{
    enum { HELD_MS = 50 };
    struct memory *memory = random_memory(t, *(const unsigned *)kind, SIZE);
    uint8_t *copy = test_alloc(t, SIZE);
    const struct timed_event *gate = create_timed_event(t, HELD_MS);
    CHECK_CL(
        t, clEnqueueMemcpyINTEL(test_queue(t), CL_FALSE, copy, memory->pointer, SIZE, 1, &gate->event, NULL));
    CHECK_CL(t, clFlush(test_queue(t)));
    memory->context = NULL;
    CHECK_CL(t, clMemBlockingFreeINTEL(test_device(t)->context, memory->pointer));
    if (!gate->completed) /* the copy then reads freed memory, which may crash the worker */
        test_fail(t, "clMemBlockingFreeINTEL returned before a copy from that memory had run");
    test_finish(t);
    expect_bytes(t, "the copy", copy, memory->model, SIZE);
}

static const char *kind_name(unsigned kind)
{
    return kind == ORDINARY ? "ordinary" : memory_kind_names[kind];
}

static const unsigned all_kinds[] = { USM_HOST, USM_DEVICE, USM_SHARED, ORDINARY };

static void commands_move_bytes(struct test *t)
{
    for (const unsigned *kind = all_kinds; kind < all_kinds + COUNT_OF(all_kinds); kind++) {
        for (const unsigned *to = all_kinds; to < all_kinds + COUNT_OF(all_kinds); to++)
            test_case(t, copy_ranges, (unsigned[]){ *kind, *to }, "memcpy/%s/%s", kind_name(*kind),
                      kind_name(*to));
        if (*kind != ORDINARY) {
            test_case(t, fill_ranges, kind, "fill/%s", kind_name(*kind));
            test_case(t, free_while_in_use, kind, "blocking_free/%s", kind_name(*kind));
        }
    }
    test_case(t, give_event, &(cl_command_type){ CL_COMMAND_MEMCPY_INTEL }, "event/memcpy");
    test_case(t, give_event, &(cl_command_type){ CL_COMMAND_MEMFILL_INTEL }, "event/fill");
    test_case(t, give_event, &(cl_command_type){ CL_COMMAND_MIGRATEMEM_INTEL }, "event/migrate");
}

/* ---- Queries ---- */

struct place {
    cl_context context;
    const void *pointer;
};

static cl_int ask_place(const void *subject, cl_uint name, size_t room, void *value, size_t *size)
{
    const struct place *place = subject;
    return clGetMemAllocInfoINTEL(place->context, place->pointer, name, room, value, size);
}

static void ask_about(struct test *t, const void *context)
{
    const unsigned kind = ((const unsigned *)context)[0], name = ((const unsigned *)context)[1];
    const struct memory *memory = end_of_copy(t, kind);
    const bool known = kind != ORDINARY;
    const size_t offsets[] = { 0, 1 + below(t, SIZE - 2), SIZE - 1 };
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        const struct question question = {
            ask_place, &(struct place){ test_device(t)->context, memory->pointer + offsets[i] }, name
        };
        test_doing(t, "byte %zu", offsets[i]);
        switch (name) {
        case CL_MEM_ALLOC_TYPE_INTEL:
            EXPECT_ANSWER(t, question, cl_uint,
                          known ? CL_MEM_TYPE_HOST_INTEL + kind - USM_HOST : CL_MEM_TYPE_UNKNOWN_INTEL);
            break;
        case CL_MEM_ALLOC_BASE_PTR_INTEL: expect_handle(t, question, known ? memory->pointer : NULL); break;
        case CL_MEM_ALLOC_SIZE_INTEL: EXPECT_ANSWER(t, question, size_t, known ? SIZE : 0); break;
        case CL_MEM_ALLOC_DEVICE_INTEL:
            expect_handle(t, question, known && kind != USM_HOST ? test_device(t)->id : NULL);
            break;
        default: EXPECT_ANSWER(t, question, cl_bitfield, 0);
        }
    }
}

static void queries_describe_it(struct test *t)
{
    static const struct {
        const char *name;
        cl_uint query;
    } queries[] = { { "type", CL_MEM_ALLOC_TYPE_INTEL },
                    { "base_ptr", CL_MEM_ALLOC_BASE_PTR_INTEL },
                    { "size", CL_MEM_ALLOC_SIZE_INTEL },
                    { "device", CL_MEM_ALLOC_DEVICE_INTEL },
                    { "flags", CL_MEM_ALLOC_FLAGS_INTEL } };
    for (const unsigned *kind = all_kinds; kind < all_kinds + COUNT_OF(all_kinds); kind++)
        for (size_t i = 0; i < COUNT_OF(queries); i++)
            test_case(t, ask_about, (unsigned[]){ *kind, queries[i].query }, "%s/%s", kind_name(*kind),
                      queries[i].name);
}

/* ---- Errors ---- */

struct fixture {
    struct test *t;
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
    const struct memory *memory;
    uint8_t *at; /* its first byte */
    cl_ulong pattern[32];
    cl_int error;
};

/* `memory` is from a call that has left its error in the fixture. */
static cl_int allocation_error(struct fixture *f, void *memory)
{
    if (memory)
        CHECK_CL(f->t, clMemFreeINTEL(f->context, memory));
    return f->error;
}

/* Skips unless the device has the kind, since it would else have another reason to refuse. */
static cl_context context_with(struct fixture *f, enum memory_kind kind)
{
    return allocate_memory(f->t, kind, 1, 0)->context;
}

/* clang-format off */
#define ON_HOST(...) allocation_error(f, clHostMemAllocINTEL(context_with(f, USM_HOST), __VA_ARGS__, &f->error))
#define SHARED(...) allocation_error(f, clSharedMemAllocINTEL(context_with(f, USM_SHARED), f->device, __VA_ARGS__, &f->error))
#define ON_DEVICE(...) allocation_error(f, clDeviceMemAllocINTEL(__VA_ARGS__, &f->error))
#define FLAGS(flags) (cl_mem_properties_intel[]){ CL_MEM_ALLOC_FLAGS_INTEL, flags, 0 }
#define PLAIN 0, NULL, NULL
#define ROWS(as) \
    as(host_empty,               CL_INVALID_BUFFER_SIZE,   ON_HOST(NULL, 0, 0)) \
    as(host_odd_alignment,       CL_INVALID_VALUE,         ON_HOST(NULL, 8, 3)) \
    as(shared_empty,             CL_INVALID_BUFFER_SIZE,   SHARED(NULL, 0, 0)) \
    as(shared_odd_alignment,     CL_INVALID_VALUE,         SHARED(NULL, 8, 3)) \
    as(shared_two_placements,    CL_INVALID_PROPERTY,      SHARED(FLAGS(CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL), 8, 0)) \
    as(device_null_context,      CL_INVALID_CONTEXT,       ON_DEVICE(NULL, f->device, NULL, 8, 0)) \
    as(device_null_device,       CL_INVALID_DEVICE,        ON_DEVICE(f->context, NULL, NULL, 8, 0)) \
    as(device_empty,             CL_INVALID_BUFFER_SIZE,   ON_DEVICE(f->context, f->device, NULL, 0, 0)) \
    as(device_too_large,         CL_INVALID_BUFFER_SIZE,   ON_DEVICE(f->context, f->device, NULL, (size_t)MIN(test_device(f->t)->max_allocation + 1, SIZE_MAX), 0)) \
    as(device_odd_alignment,     CL_INVALID_VALUE,         ON_DEVICE(f->context, f->device, NULL, 8, 3)) \
    as(device_unknown_property,  CL_INVALID_PROPERTY,      ON_DEVICE(f->context, f->device, (cl_mem_properties_intel[]){ CL_DEVICE_NAME, 1, 0 }, 8, 0)) \
    as(device_repeated_property, CL_INVALID_PROPERTY,      ON_DEVICE(f->context, f->device, (cl_mem_properties_intel[]){ CL_MEM_ALLOC_FLAGS_INTEL, 0, CL_MEM_ALLOC_FLAGS_INTEL, 0, 0 }, 8, 0)) \
    as(free_null_context,        CL_INVALID_CONTEXT,       clMemFreeINTEL(NULL, f->at)) \
    as(free_inner_pointer,       CL_INVALID_VALUE,         clMemFreeINTEL(f->context, f->at + 128)) \
    as(info_null_context,        CL_INVALID_CONTEXT,       clGetMemAllocInfoINTEL(NULL, f->at, CL_MEM_ALLOC_SIZE_INTEL, sizeof(size_t), f->pattern, NULL)) \
    as(info_unknown,             CL_INVALID_VALUE,         clGetMemAllocInfoINTEL(f->context, f->at, 0, sizeof(size_t), f->pattern, NULL)) \
    as(info_short,               CL_INVALID_VALUE,         clGetMemAllocInfoINTEL(f->context, f->at, CL_MEM_ALLOC_SIZE_INTEL, sizeof(size_t) - 1, f->pattern, NULL)) \
    as(argument_null_kernel,     CL_INVALID_KERNEL,        clSetKernelArgMemPointerINTEL(NULL, 0, f->at)) \
    as(argument_index,           CL_INVALID_ARG_INDEX,     clSetKernelArgMemPointerINTEL(words_kernel(f->t, "copy_words"), 2, f->at)) \
    as(fill_null_queue,          CL_INVALID_COMMAND_QUEUE, clEnqueueMemFillINTEL(NULL, f->at, f->pattern, 4, 8, PLAIN)) \
    as(fill_null,                CL_INVALID_VALUE,         clEnqueueMemFillINTEL(f->queue, NULL, f->pattern, 4, 8, PLAIN)) \
    as(fill_misaligned,          CL_INVALID_VALUE,         clEnqueueMemFillINTEL(f->queue, f->at + 2, f->pattern, 4, 8, PLAIN)) \
    as(fill_null_pattern,        CL_INVALID_VALUE,         clEnqueueMemFillINTEL(f->queue, f->at, NULL, 4, 8, PLAIN)) \
    as(fill_odd_pattern,         CL_INVALID_VALUE,         clEnqueueMemFillINTEL(f->queue, f->at + (3 - (uintptr_t)f->at % 3), f->pattern, 3, 12, PLAIN)) \
    as(fill_partial_pattern,     CL_INVALID_VALUE,         clEnqueueMemFillINTEL(f->queue, f->at, f->pattern, 4, 6, PLAIN)) \
    as(memcpy_null_queue,        CL_INVALID_COMMAND_QUEUE, clEnqueueMemcpyINTEL(NULL, CL_TRUE, f->at, f->pattern, 8, PLAIN)) \
    as(memcpy_null_source,       CL_INVALID_VALUE,         clEnqueueMemcpyINTEL(f->queue, CL_TRUE, f->at, NULL, 8, PLAIN)) \
    as(memcpy_null_destination,  CL_INVALID_VALUE,         clEnqueueMemcpyINTEL(f->queue, CL_TRUE, NULL, f->at, 8, PLAIN)) \
    as(memcpy_overlap,           CL_MEM_COPY_OVERLAP,      clEnqueueMemcpyINTEL(f->queue, CL_TRUE, f->at + 7, f->at, 8, PLAIN)) \
    as(memcpy_null_wait_list,    CL_INVALID_EVENT_WAIT_LIST, clEnqueueMemcpyINTEL(f->queue, CL_TRUE, f->at, f->pattern, 8, 1, NULL, NULL)) \
    as(migrate_unknown_flag,     CL_INVALID_VALUE,         clEnqueueMigrateMemINTEL(f->queue, allocate_memory(f->t, USM_SHARED, 8, 0)->pointer, 8, 1 << 20, PLAIN))
/* clang-format on */
REFUSALS(refusals, ROWS);

static void is_unchanged(struct fixture *f)
{
    expect_memory(f->t, "the memory, after a refused call", f->memory);
}

static void refuse(struct test *t, const void *refusal)
{
    const struct memory *memory = random_memory(t, USM_DEVICE, SIZE);
    struct fixture f = { t,      test_device(t)->context, test_device(t)->id, test_queue(t),
                         memory, .at = memory->pointer };
    expect_refused(t, refusal, &f, is_unchanged);
}

static void invalid_calls_are_refused(struct test *t)
{
    REFUSAL_CASES(t, refuse, refusals);
}

/* clang-format off */
#define ABOUT(path, function, text) { .name = "usm/" path, .run = function, .spec = USM, .needs = USM, .cost = 0.05f, .why = text }

SUITE(api,
    ABOUT("commands", commands_move_bytes, "Copies and fills change their range alone, and a blocking free waits for them."),
    ABOUT("queries", queries_describe_it, "Any pointer into an allocation tells how that was made."),
    ABOUT("errors", invalid_calls_are_refused, "An invalid call returns its error and changes nothing."))
/* clang-format on */
