/* api/command_buffer/...: what a command buffer does when it runs. */
#include "suites/api/features/command_buffer.h"

#define CLAUSE "API, Command-Buffers"

enum { COMMAND_COMMAND_BUFFER = 0x12A8 };

/* Recording changes nothing, and each run takes the memory as it then is. */
static void run_again_and_again(struct recording *r)
{
    finalize(r);
    test_doing(r->t, "recording");
    expect_model(r);
    for (unsigned run = 1; run <= test_size(r->t, 2, 3, 20); run++) {
        test_doing(r->t, "run %u", run);
        run_and_compare(r);
        renew_memory(r);
    }
}

struct series {
    enum command_kind kind;
    bool one_kernel;
};

static void record_series(struct test *t, const void *context)
{
    const struct series *series = context;
    struct recording *r =
        start_recording(t, (struct recording){ .reruns = true, .one_kernel = series->one_kernel });
    while (r->count < test_size(t, 2, 8, MOST_COMMANDS))
        record(r, random_command(r, series->kind));
    run_again_and_again(r);
}

static void commands_replay(struct test *t)
{
    static const char *const names[COMMAND_KINDS] = {
        "kernel",     "copy_buffer",          "fill_buffer", "copy_buffer_rect", "copy_buffer_to_image",
        "copy_image", "copy_image_to_buffer", "fill_image",  "svm_memcpy",       "svm_mem_fill"
    };
    const cl_version revision = extension_revision(t, COMMAND_BUFFERS);
    test_metric_text(t, "revision", "%u.%u.%u", CL_VERSION_MAJOR(revision), CL_VERSION_MINOR(revision),
                     CL_VERSION_PATCH(revision));
    for (enum command_kind kind = 0; kind < COMMAND_KINDS; kind++)
        test_case(t, record_series, &(struct series){ .kind = kind }, "%s", names[kind]);
    test_case(t, record_series, &(struct series){ KERNEL, .one_kernel = true }, "arguments_captured");
}

/* ---- Order ---- */

static void record_mixture(struct test *t, const void *context)
{
    struct recording wanted = *(const struct recording *)context;
    wanted.reruns = true;
    struct recording *r = start_recording(t, wanted);
    while (r->count < MOST_COMMANDS) /* few fills, which would wipe out the traces of a wrong order */
        record(r, random_command(r, r->count % 16 == 1                ? FILL
                                    : random_below(test_random(t), 3) ? KERNEL
                                                                      : COPY));
    run_again_and_again(r);
}

static void commands_keep_their_order(struct test *t)
{
    const cl_command_queue_properties any_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    test_case(t, record_mixture, &(struct recording){ .ordering = BY_THE_QUEUE }, "in_order/implied");
    test_case(t, record_mixture, &(struct recording){ .ordering = BY_SYNC_POINTS }, "in_order/sync_points");
    test_case(t, record_mixture,
              &(struct recording){ .ordering = BY_SYNC_POINTS, .queue_properties = any_order },
              "out_of_order/sync_points");
    test_case(t, record_mixture,
              &(struct recording){ .ordering = BY_BARRIERS, .queue_properties = any_order },
              "out_of_order/barriers");
    test_case(t, record_mixture, &(struct recording){ .two_queues = true }, "two_queues/sync_points");
}

/* ---- Enqueuing ---- */

static void run_empty(struct test *t, const void *unused)
{
    (void)unused;
    struct recording *r = start_recording(t, (struct recording){ 0 });
    memory_at(r, BUFFER_A);
    finalize(r);
    run_and_compare(r);
}

static void run_on_queue(struct test *t, const void *index)
{
    struct recording *r = finalized_sample(t, (struct recording){ 0 });
    cl_command_queue queue = r->queues[*(const size_t *)index];
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(1, &queue, r->commands, 0, NULL, &event));
    CHECK_CL(t, clFinish(queue));
    run_model(r);
    expect_model(r);
    expect_event(t, event, COMMAND_COMMAND_BUFFER, queue);
}

static void finish_and_compare(struct recording *r, unsigned runs)
{
    CHECK_CL(r->t, clFinish(r->queues[0]));
    while (runs--)
        run_model(r);
    expect_model(r);
}

static void run_after_wait_list(struct test *t, const void *unused)
{
    (void)unused;
    struct recording *r = finalized_sample(t, (struct recording){ 0 });
    struct timed_event *gate = close_gate(t);
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 1, &gate->event, &event));
    expect_held_back(t, gate, r->queues[0], test_own_event(t, event));
    finish_and_compare(r, 1);
}

static void run_between_commands(struct test *t, const void *unused)
{
    (void)unused;
    struct recording *r = finalized_sample(t, (struct recording){ .ordering = BY_THE_QUEUE });
    const enum place input = r->list[r->count - 1].from, output = r->list[r->count - 1].to;
    uint8_t *written = test_random_bytes(t, SIZE), *read = test_alloc(t, SIZE);
    struct timed_event *gate = close_gate(t);
    CHECK_CL(t, clEnqueueWriteBuffer(r->queues[0], r->memory[input], CL_FALSE, 0, SIZE, written, 1,
                                     &gate->event, NULL));
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 0, NULL, NULL));
    CHECK_CL(t, clEnqueueReadBuffer(r->queues[0], r->memory[output], CL_FALSE, 0, SIZE, read, 0, NULL, NULL));
    open_gate(t, gate);
    CHECK_CL(t, clFinish(r->queues[0]));
    r->model[input] = written;
    run_model(r);
    expect_bytes(t, "what the next command read", read, r->model[output], SIZE);
}

static void run_simultaneously(struct test *t, const void *unused)
{
    enum { RUNS = 3 };
    (void)unused;
    struct recording *r =
        finalized_sample(t, (struct recording){ .ordering = BY_THE_QUEUE, .flags = FLAG_SIMULTANEOUS_USE });
    struct timed_event *gate = close_gate(t);
    for (unsigned run = 0; run < RUNS; run++)
        CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 1, &gate->event, NULL));
    open_gate(t, gate);
    finish_and_compare(r, RUNS);
}

static void run_after_release(struct test *t, const void *unused)
{
    (void)unused;
    struct recording *r = finalized_sample(t, (struct recording){ 0 });
    struct timed_event *gate = close_gate(t);
    void *commands = r->commands;
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, commands, 1, &gate->event, NULL));
    r->commands = NULL;
    CHECK_CL(t, clReleaseCommandBufferKHR_0_9_0(commands));
    open_gate(t, gate);
    finish_and_compare(r, 1);
}

static void run_profiled(struct test *t, const void *unused)
{
    (void)unused;
    struct recording *r =
        finalized_sample(t, (struct recording){ .queue_properties = CL_QUEUE_PROFILING_ENABLE });
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 0, NULL, &event));
    test_own_event(t, event);
    finish_and_compare(r, 1);
    expect_rising_times(t, event, CL_PROFILING_COMMAND_END);
}

/* The copy is deep, so it runs after the original has gone. */
static void run_remapped(struct test *t, const void *unused)
{
    enum { PLATFORM_COMMAND_BUFFER_CAPABILITIES = 0x0908, REMAP_QUEUES = 1 << 1 };
    (void)unused;
    test_require(t, "cl_khr_command_buffer_multi_device");
    const struct question question = platform_question(t, PLATFORM_COMMAND_BUFFER_CAPABILITIES);
    if (!(*(const cl_bitfield *)expect_answer(t, question, NULL, sizeof(cl_bitfield)) & REMAP_QUEUES))
        test_skip(t, "needs CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR");
    struct recording *r = finalized_sample(t, (struct recording){ 0 });
    cl_int error;
    void *original = r->commands,
         *copy = clRemapCommandBufferKHR_0_9_0(original, CL_FALSE, 1, &r->queues[1], 0, NULL, NULL, &error);
    CHECK_CREATED(t, "clRemapCommandBufferKHR", error);
    r->commands = copy;
    r->queues[0] = r->queues[1];
    CHECK_CL(t, clReleaseCommandBufferKHR_0_9_0(original));
    run_and_compare(r);
}

static void buffers_are_commands(struct test *t)
{
    test_case(t, run_empty, NULL, "empty");
    test_case(t, run_on_queue, &(size_t){ 0 }, "own_queue");
    test_case(t, run_on_queue, &(size_t){ 1 }, "other_queue");
    test_case(t, run_after_wait_list, NULL, "wait_list");
    test_case(t, run_between_commands, NULL, "between_commands");
    test_case(t, run_simultaneously, NULL, "simultaneous_use");
    test_case(t, run_after_release, NULL, "released");
    test_case(t, run_profiled, NULL, "profiled");
    test_case(t, run_remapped, NULL, "remapped");
}

/* The host watches the event, so as to enqueue again in the moment in which it is complete. */
static void rerun_at_once(struct test *t)
{
    struct recording *r = start_recording(t, (struct recording){ 0 });
    record(r, random_command(r, KERNEL));
    finalize(r);
    for (unsigned run = 0; run < test_size(t, 10, 2000, 100000); run++) {
        cl_event event;
        CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 0, NULL, &event));
        CHECK_CL(t, clFlush(r->queues[0]));
        cl_int status = CL_QUEUED;
        for (unsigned look = 0; look < 1000 && status > CL_COMPLETE; look++)
            CHECK_CL(t,
                     clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
        if (status != CL_COMPLETE)
            CHECK_CL(t, clWaitForEvents(1, &event));
        CHECK_CL(t, clReleaseEvent(event));
        run_model(r);
    }
    expect_model(r);
}

/* clang-format off */
#define RUNS(path, function, ...) \
    { .name = "command_buffer/" path, .run = function, .spec = CLAUSE, .needs = COMMAND_BUFFERS, .group = "api/features", .why = __VA_ARGS__ }

SUITE(api,
    RUNS("commands", commands_replay, "A recorded command does at each run what it would do if it were enqueued then."),
    RUNS("order", commands_keep_their_order, "Recorded commands keep the order of their sync points, barriers and queue.", .races = true),
    RUNS("rerun", rerun_at_once, "A command buffer can be enqueued again as soon as its event is complete.", .races = true),
    RUNS("enqueue", buffers_are_commands, "An enqueued command buffer is a command of its queue, with a wait list and an event."))
/* clang-format on */
