/* api/semaphores/...: binary semaphores between queues. */
#include "suites/api/features/features.h"

#define SEMAPHORES "cl_khr_semaphore"

enum { SIZE = 4096 };

static const cl_semaphore_properties_khr binary[] = { CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR,
                                                      0 };

static void release_semaphore(void *semaphore)
{
    RELEASE(clReleaseSemaphoreKHR, semaphore);
}

/* A platform may list the extension though only some of its devices have a type of semaphore. */
static void require_binary_type(struct test *t)
{
    size_t size;
    const cl_semaphore_type_khr *types =
        whole_answer(t, device_question(t, CL_DEVICE_SEMAPHORE_TYPES_KHR), &size);
    bool offered = false;
    for (size_t i = 0; i < size / sizeof *types; i++)
        offered |= types[i] == CL_SEMAPHORE_TYPE_BINARY_KHR;
    if (!offered)
        test_skip(t, "needs CL_SEMAPHORE_TYPE_BINARY_KHR");
}

static void device_lists_types(struct test *t, const void *unused)
{
    (void)unused;
    require_binary_type(t);
    test_checked(t, 1);
}

/* A device that refuses the query fails the case device_types, and still has its semaphores judged. */
static cl_semaphore_khr create_semaphore(struct test *t)
{
    size_t size;
    if (clGetDeviceInfo(test_device(t)->id, CL_DEVICE_SEMAPHORE_TYPES_KHR, 0, NULL, &size) == CL_SUCCESS)
        require_binary_type(t);
    cl_int error;
    cl_semaphore_khr semaphore = clCreateSemaphoreWithPropertiesKHR(test_device(t)->context, binary, &error);
    CHECK_CREATED(t, "clCreateSemaphoreWithPropertiesKHR", error);
    test_defer(t, release_semaphore, semaphore);
    return semaphore;
}

/* ---- Order. A signal is always enqueued and flushed before its wait, which may else block for ever. ---- */

/* Two queues take turns to copy fresh bytes on, with the same semaphores each time. */
static void pass_back_and_forth(struct test *t, const void *context)
{
    const cl_uint count = *(const cl_uint *)context;
    const cl_semaphore_khr semaphores[] = { create_semaphore(t), create_semaphore(t) };
    cl_command_queue queues[] = { test_new_queue(t, 0), test_new_queue(t, 0) };
    cl_mem buffer = test_buffer(t, SIZE);
    for (unsigned round = 0; round < test_size(t, 2, 8, 200); round++) {
        cl_command_queue writer = queues[round % 2], reader = queues[!(round % 2)];
        void *bytes = test_random_bytes(t, SIZE), *got = test_alloc(t, SIZE);
        CHECK_CL(t, clEnqueueWriteBuffer(writer, buffer, CL_FALSE, 0, SIZE, bytes, 0, NULL, NULL));
        CHECK_CL(t, clEnqueueSignalSemaphoresKHR(writer, count, semaphores, NULL, 0, NULL, NULL));
        CHECK_CL(t, clFlush(writer));
        CHECK_CL(t, clEnqueueWaitSemaphoresKHR(reader, count, semaphores, NULL, 0, NULL, NULL));
        CHECK_CL(t, clEnqueueReadBuffer(reader, buffer, CL_TRUE, 0, SIZE, got, 0, NULL, NULL));
        expect_bytes(t, "what was read after the wait", got, bytes, SIZE);
    }
}

/* Either call may block until the signal has run, so the watchdog is short. */
static void wait_for_late_signal(struct test *t, const void *unused)
{
    enum { HELD_MS = 200 };
    (void)unused;
    cl_semaphore_khr semaphore = create_semaphore(t);
    cl_command_queue first = test_new_queue(t, 0), second = test_new_queue(t, 0);
    struct timed_event *gate = create_timed_event(t, HELD_MS);
    cl_event signalled = NULL, waited = NULL;
    CHECK_CL(t, clEnqueueSignalSemaphoresKHR(first, 1, &semaphore, NULL, 1, &gate->event, &signalled));
    CHECK_CL(t, clFlush(first));
    CHECK_CL(t, clEnqueueWaitSemaphoresKHR(second, 1, &semaphore, NULL, 0, NULL, &waited));
    expect_held_back(t, gate, second, waited);
    expect_event(t, signalled, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, first);
    expect_event(t, waited, CL_COMMAND_SEMAPHORE_WAIT_KHR, second);
}

static void waits_follow_signals(struct test *t)
{
    test_case(t, pass_back_and_forth, &(cl_uint){ 1 }, "one");
    test_case(t, pass_back_and_forth, &(cl_uint){ 2 }, "two_at_once");
    test_case(t, wait_for_late_signal, NULL, "late_signal");
}

/* ---- Queries ---- */

static cl_int ask_semaphore(const void *semaphore, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetSemaphoreInfoKHR((cl_semaphore_khr)semaphore, name, room, value, size);
}

static void ask_about(struct test *t, const void *name)
{
    cl_semaphore_khr semaphore = create_semaphore(t);
    const struct question question = { ask_semaphore, semaphore, *(const cl_uint *)name };
    switch (question.name) {
    case CL_SEMAPHORE_CONTEXT_KHR: expect_handle(t, question, test_device(t)->context); break;
    case CL_SEMAPHORE_PROPERTIES_KHR: expect_answer(t, question, binary, sizeof binary); break;
    case CL_SEMAPHORE_PAYLOAD_KHR: EXPECT_ANSWER(t, question, cl_semaphore_payload_khr, 0); break;
    case CL_SEMAPHORE_TYPE_KHR:
        EXPECT_ANSWER(t, question, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
        break;
    default:
        CHECK_CL(t, clRetainSemaphoreKHR(semaphore));
        test_defer(t, release_semaphore, semaphore);
        EXPECT_ANSWER(t, question, cl_uint, 2);
    }
}

static void queries_describe_it(struct test *t)
{
    static const char *const names[] = { "context", "reference_count", "properties", "payload", "type" };
    test_case(t, device_lists_types, NULL, "device_types");
    for (cl_uint name = CL_SEMAPHORE_CONTEXT_KHR; name <= CL_SEMAPHORE_TYPE_KHR; name++)
        test_case(t, ask_about, &name, "%s", names[name - CL_SEMAPHORE_CONTEXT_KHR]);
}

/* clang-format off */
#define ABOUT(path, function, ...) \
    { .name = "semaphores/" path, .run = function, .spec = "API, Semaphores", .needs = SEMAPHORES, .cost = 0.05f, .why = __VA_ARGS__ }

SUITE(api,
    ABOUT("order", waits_follow_signals, "What follows a wait runs after what came before the signal.", .races = true),
    ABOUT("queries", queries_describe_it, "A semaphore's queries tell how it was made."))
/* clang-format on */
