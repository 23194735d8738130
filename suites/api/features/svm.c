/* api/svm/...: the calls of shared virtual memory that move no bytes. The buffer suite has the others. */
#include "suites/api/features/pointers.h"

#include <string.h>

enum { ITEMS = 64, SIZE = 3 * 4096 + 40, ALLOCATIONS = 3 };

/* ---- Flags ---- */

static void use_as_flags_allow(struct test *t, const void *context)
{
    enum { SPAN = ITEMS * sizeof(cl_uint) };
    const cl_svm_mem_flags flags = *(const cl_svm_mem_flags *)context;
    void *shared = svm_allocation(t, flags, SPAN, 0);
    /* Each half has its own kernel: api/svm/arguments puts a buffer in the place of a pointer. */
    if (!(flags & CL_MEM_WRITE_ONLY)) {
        cl_kernel kernel = words_kernel(t, "copy_words");
        const void *bytes = test_random_bytes(t, SPAN);
        cl_mem out = test_buffer(t, SPAN);
        CHECK_CL(t, clEnqueueSVMMemcpy(test_queue(t), CL_TRUE, shared, bytes, SPAN, 0, NULL, NULL));
        TEST_ARGS(t, kernel, ARG(out));
        CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 1, shared));
        test_launch(t, kernel, GRID_1D(ITEMS, 0));
        expect_bytes(t, "what the kernel read", test_read(t, out), bytes, SPAN);
    }
    if (!(flags & CL_MEM_READ_ONLY)) {
        cl_kernel kernel = words_kernel(t, "copy_words");
        void *bytes = test_random_bytes(t, SPAN), *got = test_alloc(t, SPAN);
        cl_mem in = test_input_buffer(t, bytes, SPAN);
        CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 0, shared));
        CHECK_CL(t, clSetKernelArg(kernel, 1, sizeof in, &in));
        test_launch(t, kernel, GRID_1D(ITEMS, 0));
        CHECK_CL(t, clEnqueueSVMMemcpy(test_queue(t), CL_TRUE, got, shared, SPAN, 0, NULL, NULL));
        expect_bytes(t, "what the kernel wrote", got, bytes, SPAN);
    }
}

static void flags_are_accepted(struct test *t)
{
    static const struct {
        const char *name;
        cl_svm_mem_flags flags;
    } grains[] = { { "coarse", 0 },
                   { "fine", CL_MEM_SVM_FINE_GRAIN_BUFFER },
                   { "atomics", CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS } },
      accesses[] = { { "default", 0 },
                     { "read_write", CL_MEM_READ_WRITE },
                     { "read_only", CL_MEM_READ_ONLY },
                     { "write_only", CL_MEM_WRITE_ONLY } };
    for (size_t i = 0; i < COUNT_OF(grains); i++)
        for (size_t k = 0; k < COUNT_OF(accesses); k++)
            test_case(t, use_as_flags_allow, &(cl_svm_mem_flags){ grains[i].flags | accesses[k].flags },
                      "%s/%s", grains[i].name, accesses[k].name);
}

/* ---- Freeing in a queue ---- */

struct freeing {
    atomic_uint calls;
    cl_command_queue queue;
    cl_uint count;
    void *pointers[ALLOCATIONS];
};

static void CL_CALLBACK note_freeing(cl_command_queue queue, cl_uint count, void *pointers[], void *user)
{
    struct freeing *freeing = user;
    freeing->queue = queue;
    freeing->count = count;
    memcpy(freeing->pointers, pointers, MIN(count, ALLOCATIONS) * sizeof *pointers);
    freeing->calls++;
}

/* The callback only takes notes, and the case frees the memory. */
static void free_by_callback(struct test *t, const void *unused)
{
    (void)unused;
    void *pointers[ALLOCATIONS], **given = test_alloc(t, sizeof pointers);
    for (size_t i = 0; i < ALLOCATIONS; i++)
        given[i] = pointers[i] = svm_allocation(t, CL_MEM_READ_WRITE, SIZE, 0);
    struct freeing *freeing = test_alloc(t, sizeof *freeing);
    struct timed_event *gate = close_gate(t);
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueSVMFree(test_queue(t), ALLOCATIONS, given, note_freeing, freeing, 1, &gate->event,
                                 &event));
    memset(given, 0, sizeof pointers); /* the driver must have taken a copy */
    const unsigned calls = freeing->calls, early_calls = gate->completed ? 0 : calls;
    expect_held_back(t, gate, test_queue(t), event);
    expect_event(t, event, CL_COMMAND_SVM_FREE, test_queue(t));
    test_finish(t);
    expect_number(t, "the calls of the callback before its wait list was complete", early_calls, 0);
    expect_number(t, "the calls of the callback", freeing->calls, 1);
    expect_number(t, "the callback's count", freeing->count, ALLOCATIONS);
    if (freeing->queue != test_queue(t))
        test_fail(t, "the callback was given another queue than the command");
    if (memcmp(freeing->pointers, pointers, sizeof pointers) != 0)
        test_fail(t, "the callback was given other pointers than the command, whose list was reused");
}

static void free_after_use(struct test *t, const void *unused)
{
    (void)unused;
    require_svm_flags(t, 0);
    void *shared = clSVMAlloc(test_device(t)->context, CL_MEM_READ_WRITE, SIZE, 0);
    if (!shared)
        test_fail_as(t, KIND_REFUSED, "clSVMAlloc returned NULL for %d bytes", SIZE);
    void *bytes = test_random_bytes(t, SIZE), *got = test_alloc(t, SIZE);
    cl_command_queue queue = test_queue(t);
    struct timed_event *gate = close_gate(t);
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueSVMMemcpy(queue, CL_FALSE, shared, bytes, SIZE, 1, &gate->event, NULL));
    CHECK_CL(t, clEnqueueSVMMemcpy(queue, CL_FALSE, got, shared, SIZE, 0, NULL, NULL));
    CHECK_CL(t, clEnqueueSVMFree(queue, 1, &shared, NULL, NULL, 0, NULL, &event));
    trace_release(shared);
    open_gate(t, gate);
    expect_event(t, event, CL_COMMAND_SVM_FREE, queue);
    expect_bytes(t, "what the earlier commands copied", got, bytes, SIZE);
}

static void queues_free_memory(struct test *t)
{
    test_case(t, free_by_callback, NULL, "callback");
    test_case(t, free_after_use, NULL, "after_use");
}

/* ---- Migration ---- */

static void migrate(struct test *t, const void *kind)
{
    test_require(t, "OpenCL 2.1");
    const struct memory *memories[ALLOCATIONS];
    for (size_t i = 0; i < ALLOCATIONS; i++)
        memories[i] = random_memory(t, *(const enum memory_kind *)kind, SIZE);
    cl_kernel kernel = words_kernel(t, "copy_words");
    for (unsigned round = 0; round < test_size(t, 4, 8, 100); round++) {
        const void *pointers[ALLOCATIONS];
        size_t sizes[ALLOCATIONS];
        for (size_t i = 0; i < ALLOCATIONS; i++) { /* a size of 0 means the whole allocation */
            const size_t offset = random_below(test_random(t), SIZE);
            pointers[i] = memories[i]->pointer + offset;
            sizes[i] = i ? 1 + random_below(test_random(t), SIZE - offset) : 0;
        }
        test_doing(t, "to the %s, %s sizes", round % 2 ? "host" : "device",
                   round % 4 < 2 ? "with" : "without");
        const struct memory *from = memories[round % ALLOCATIONS], *to = memories[(round + 1) % ALLOCATIONS];
        CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 0, to->pointer));
        CHECK_CL(t, clSetKernelArgSVMPointer(kernel, 1, from->pointer + (round + 1) * sizeof(cl_uint)));
        test_launch(t, kernel, GRID_1D(ITEMS, 0));
        memcpy(to->model, from->model + (round + 1) * sizeof(cl_uint), ITEMS * sizeof(cl_uint));
        CHECK_CL(t, clEnqueueSVMMigrateMem(test_queue(t), ALLOCATIONS, pointers, round % 4 < 2 ? sizes : NULL,
                                           round % 2 ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL, NULL));
        for (size_t i = 0; i < ALLOCATIONS; i++)
            expect_memory(t, "migrated memory", memories[i]);
    }
}

static void migration_keeps_bytes(struct test *t)
{
    for (enum memory_kind kind = SVM_COARSE; kind <= SVM_FINE; kind++)
        test_case(t, migrate, &kind, "%s", memory_kind_names[kind]);
}

/* clang-format off */
#define ABOUT(path, function, text) \
    { .name = "svm/" path, .run = function, .spec = "API, Shared Virtual Memory", .needs = "OpenCL 2.0", .cost = 0.1f, .group = "api/features", .why = text }

SUITE(api,
    ABOUT("flags", flags_are_accepted, "Memory of each grain and access can be used as its flags allow."),
    ABOUT("free", queues_free_memory, "An enqueued free happens in its turn, through its callback if it has one."),
    ABOUT("migrate", migration_keeps_bytes, "Migrating any ranges changes no byte."))
/* clang-format on */
