/* api/command_buffer/queries and errors: a command buffer as an object. */
#include "suites/api/features/command_buffer.h"
#include "suites/engines/groups.h"

enum { QUEUES = 0x1294, NUM_QUEUES, REFERENCE_COUNT, STATE, PROPERTIES_ARRAY, CONTEXT };
enum { STATE_RECORDING, STATE_EXECUTABLE, STATE_PENDING };

static cl_int ask_commands(const void *commands, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetCommandBufferInfoKHR_0_9_0((void *)commands, name, room, value, size);
}

/* Revision 0.9.8 took the pending state away. The test of reruns judges when it ends. */
static void follow_state(struct recording *r, struct question state)
{
    struct test *t = r->t;
    test_doing(t, "recording");
    EXPECT_ANSWER(t, state, cl_uint, STATE_RECORDING);
    record(r, random_command(r, FILL));
    finalize(r);
    test_doing(t, "finalized");
    EXPECT_ANSWER(t, state, cl_uint, STATE_EXECUTABLE);
    struct timed_event *gate = close_gate(t);
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 1, &gate->event, NULL));
    test_doing(t, "enqueued");
    cl_uint enqueued = 0;
    const cl_int error = ask_commands(r->commands, STATE, sizeof enqueued, &enqueued, NULL);
    const bool was_closed = !gate->completed;
    open_gate(t, gate);
    CHECK_CREATED(t, "clGetCommandBufferInfoKHR", error);
    if (was_closed)
        expect_number(t, "the state", enqueued, r->revision < REVISION(8) ? STATE_PENDING : STATE_EXECUTABLE);
}

static void follow_references(struct recording *r, struct question count)
{
    EXPECT_ANSWER(r->t, count, cl_uint, 1);
    CHECK_CL(r->t, clRetainCommandBufferKHR_0_9_0(r->commands));
    EXPECT_ANSWER(r->t, count, cl_uint, 2);
    CHECK_CL(r->t, clReleaseCommandBufferKHR_0_9_0(r->commands));
    EXPECT_ANSWER(r->t, count, cl_uint, 1);
}

static void ask_about(struct test *t, const void *context)
{
    const cl_uint name = *(const cl_uint *)context;
    struct recording *r = start_recording(
        t, (struct recording){ .flags = name == PROPERTIES_ARRAY ? FLAG_SIMULTANEOUS_USE : 0 });
    const struct question question = { ask_commands, r->commands, name };
    const cl_ulong properties[] = { COMMAND_BUFFER_FLAGS, r->flags, 0 };
    switch (name) {
    case QUEUES: expect_handle(t, question, r->queues[0]); break;
    case NUM_QUEUES: EXPECT_ANSWER(t, question, cl_uint, 1); break;
    case REFERENCE_COUNT: follow_references(r, question); break;
    case STATE: follow_state(r, question); break;
    case PROPERTIES_ARRAY: expect_answer(t, question, properties, sizeof properties); break;
    default:
        if (r->revision < REVISION(2))
            test_skip(t, "needs revision 0.9.2 of " COMMAND_BUFFERS);
        expect_handle(t, question, test_device(t)->context);
    }
}

static void queries_describe_it(struct test *t)
{
    static const char *const names[] = { "queues", "num_queues",       "reference_count",
                                         "state",  "properties_array", "context" };
    for (cl_uint name = QUEUES; name <= CONTEXT; name++)
        test_case(t, ask_about, &name, "%s", names[name - QUEUES]);
}

/* ---- Errors ---- */

/* One that is still recording, and one that is finalized. */
struct fixture {
    struct recording *open, *done;
    cl_mem a, b;
    cl_uint word;
    void *handle;
};

static cl_int create(struct fixture *f, cl_uint count, const cl_command_queue *queues,
                     const cl_ulong *properties)
{
    cl_int error;
    void *made = clCreateCommandBufferKHR_0_9_0(count, queues, properties, &error);
    if (made)
        CHECK_CL(f->open->t, clReleaseCommandBufferKHR_0_9_0(made));
    return error;
}

static struct fixture *since(struct fixture *f, unsigned patch)
{
    if (f->open->revision < REVISION(patch))
        test_skip(f->open->t, "needs revision 0.9.%u of " COMMAND_BUFFERS, patch);
    return f;
}

static cl_int enqueue_twice(struct fixture *f)
{
    struct test *t = f->done->t;
    if (f->done->revision >= REVISION(8))
        test_skip(t, "needs a revision of " COMMAND_BUFFERS " before 0.9.8, which has a pending state");
    struct recording *r = finalized_sample(t, (struct recording){ 0 });
    struct timed_event *gate = close_gate(t);
    CHECK_CL(t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 1, &gate->event, NULL));
    const cl_int error = clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 1, &gate->event, NULL);
    open_gate(t, gate);
    return error;
}

static cl_int launch(void *commands, cl_kernel kernel, cl_uint dimensions, size_t group)
{
    return clCommandNDRangeKernelKHR_0_9_0(commands, NULL, NULL, kernel, dimensions, NULL,
                                           (size_t[4]){ 8, 1, 1, 1 }, (size_t[4]){ group, 1, 1, 1 }, 0, NULL,
                                           NULL, NULL);
}

static cl_int launch_ragged(struct fixture *f)
{
    if (has_non_uniform_groups(f->open->t) || test_group_size(f->open->t, f->done->kernel, 3) < 3)
        test_skip(f->open->t, "needs a device with groups of 3 and without non-uniform work-groups");
    return launch(f->open->commands, f->done->kernel, 1, 3);
}

/* clang-format off */
#define OPEN f->open->commands
#define DONE f->done->commands
#define PLAIN 0, NULL, NULL, NULL
#define COMMAND(commands, ...) RECORD_IN(f->open, commands, NULL, __VA_ARGS__)
#define ROWS(as) \
    as(create_no_queues,          CL_INVALID_VALUE,           create(f, 0, f->open->queues, NULL)) \
    as(create_null_queues,        CL_INVALID_VALUE,           create(f, 1, NULL, NULL)) \
    as(create_null_queue,         CL_INVALID_COMMAND_QUEUE,   create(f, 1, &(cl_command_queue){ NULL }, NULL)) \
    as(create_repeated_property,  CL_INVALID_VALUE,           create(f, 1, f->open->queues, (cl_ulong[]){ COMMAND_BUFFER_FLAGS, 0, COMMAND_BUFFER_FLAGS, 0, 0 })) \
    as(create_unknown_flag,       CL_INVALID_VALUE,           create(f, 1, f->open->queues, (cl_ulong[]){ COMMAND_BUFFER_FLAGS, 1 << 30, 0 })) \
    as(retain_null,               INVALID_COMMAND_BUFFER_KHR, clRetainCommandBufferKHR_0_9_0(NULL)) \
    as(release_null,              INVALID_COMMAND_BUFFER_KHR, clReleaseCommandBufferKHR_0_9_0(NULL)) \
    as(finalize_null,             INVALID_COMMAND_BUFFER_KHR, clFinalizeCommandBufferKHR_0_9_0(NULL)) \
    as(finalize_twice,            CL_INVALID_OPERATION,       clFinalizeCommandBufferKHR_0_9_0(since(f, 1)->done->commands)) \
    as(enqueue_null,              INVALID_COMMAND_BUFFER_KHR, clEnqueueCommandBufferKHR_0_9_0(0, NULL, NULL, 0, NULL, NULL)) \
    as(enqueue_recording,         CL_INVALID_OPERATION,       clEnqueueCommandBufferKHR_0_9_0(0, NULL, OPEN, 0, NULL, NULL)) \
    as(enqueue_pending,           CL_INVALID_OPERATION,       enqueue_twice(f)) \
    as(enqueue_null_queues,       CL_INVALID_VALUE,           clEnqueueCommandBufferKHR_0_9_0(1, NULL, DONE, 0, NULL, NULL)) \
    as(enqueue_uncounted_queues,  CL_INVALID_VALUE,           clEnqueueCommandBufferKHR_0_9_0(0, f->done->queues, DONE, 0, NULL, NULL)) \
    as(enqueue_more_queues,       CL_INVALID_VALUE,           clEnqueueCommandBufferKHR_0_9_0(2, f->done->queues, DONE, 0, NULL, NULL)) \
    as(enqueue_null_queue,        CL_INVALID_COMMAND_QUEUE,   clEnqueueCommandBufferKHR_0_9_0(1, &(cl_command_queue){ NULL }, DONE, 0, NULL, NULL)) \
    as(enqueue_null_wait_list,    CL_INVALID_EVENT_WAIT_LIST, clEnqueueCommandBufferKHR_0_9_0(0, NULL, DONE, 1, NULL, NULL)) \
    as(info_null,                 INVALID_COMMAND_BUFFER_KHR, ask_commands(NULL, STATE, sizeof f->word, &f->word, NULL)) \
    as(info_unknown,              CL_INVALID_VALUE,           ask_commands(DONE, 0, sizeof f->word, &f->word, NULL)) \
    as(info_short,                CL_INVALID_VALUE,           ask_commands(DONE, STATE, sizeof f->word - 1, &f->word, NULL)) \
    as(barrier_null,              INVALID_COMMAND_BUFFER_KHR, COMMAND(NULL, BarrierWithWaitList, PLAIN)) \
    as(barrier_finalized,         CL_INVALID_OPERATION,       COMMAND(DONE, BarrierWithWaitList, PLAIN)) \
    as(barrier_other_queue,       CL_INVALID_COMMAND_QUEUE,   RECORD_IN(f->open, OPEN, f->open->queues[1], BarrierWithWaitList, PLAIN)) \
    as(barrier_handle,            CL_INVALID_VALUE,           COMMAND(OPEN, BarrierWithWaitList, 0, NULL, NULL, &f->handle)) \
    as(barrier_null_points,       INVALID_SYNC_POINT_WAIT_LIST_KHR, COMMAND(OPEN, BarrierWithWaitList, 1, NULL, NULL, NULL)) \
    as(barrier_uncounted_points,  INVALID_SYNC_POINT_WAIT_LIST_KHR, COMMAND(OPEN, BarrierWithWaitList, 0, f->open->points, NULL, NULL)) \
    as(barrier_unknown_point,     INVALID_SYNC_POINT_WAIT_LIST_KHR, COMMAND(OPEN, BarrierWithWaitList, 1, &(cl_uint){ *f->open->points + 1000 }, NULL, NULL)) \
    as(copy_finalized,            CL_INVALID_OPERATION,       COMMAND(DONE, CopyBuffer, f->a, f->b, 0, 0, 8, PLAIN)) \
    as(copy_null_buffer,          CL_INVALID_MEM_OBJECT,      COMMAND(OPEN, CopyBuffer, NULL, f->b, 0, 0, 8, PLAIN)) \
    as(copy_out_of_bounds,        CL_INVALID_VALUE,           COMMAND(OPEN, CopyBuffer, f->a, f->b, 0, SIZE + GUARD_SIZE - 7, 8, PLAIN)) \
    as(copy_overlap,              CL_MEM_COPY_OVERLAP,        COMMAND(OPEN, CopyBuffer, f->a, f->a, 0, 7, 8, PLAIN)) \
    as(copy_handle,               CL_INVALID_VALUE,           COMMAND(OPEN, CopyBuffer, f->a, f->b, 0, 0, 8, 0, NULL, NULL, &f->handle)) \
    as(fill_finalized,            CL_INVALID_OPERATION,       COMMAND(DONE, FillBuffer, f->a, &f->word, 4, 0, 8, PLAIN)) \
    as(fill_odd_pattern,          CL_INVALID_VALUE,           COMMAND(OPEN, FillBuffer, f->a, &f->word, 3, 0, 12, PLAIN)) \
    as(fill_misaligned,           CL_INVALID_VALUE,           COMMAND(OPEN, FillBuffer, f->a, &f->word, 4, 2, 8, PLAIN)) \
    as(kernel_finalized,          CL_INVALID_OPERATION,       launch(DONE, f->done->kernel, 1, 1)) \
    as(kernel_null,               CL_INVALID_KERNEL,          launch(OPEN, NULL, 1, 1)) \
    as(kernel_no_dimensions,      CL_INVALID_WORK_DIMENSION,  launch(OPEN, f->done->kernel, 0, 1)) \
    as(kernel_ragged_groups,      CL_INVALID_WORK_GROUP_SIZE, launch_ragged(f))
/* clang-format on */
REFUSALS(refusals, ROWS);

static void both_still_run(struct fixture *f)
{
    finalize(f->open);
    run_and_compare(f->open);
    run_and_compare(f->done);
}

static void refuse(struct test *t, const void *refusal)
{
    struct fixture f = { .done = finalized_sample(t, (struct recording){ 0 }),
                         .open = start_recording(t, (struct recording){ 0 }) };
    record(f.open, random_command(f.open, COPY));
    f.a = memory_at(f.open, BUFFER_A);
    f.b = memory_at(f.open, BUFFER_B);
    expect_refused(t, refusal, &f, both_still_run);
}

static void invalid_calls_are_refused(struct test *t)
{
    REFUSAL_CASES(t, refuse, refusals);
}

/* clang-format off */
SUITE(api,
    { .name = "command_buffer/queries", .run = queries_describe_it, .needs = COMMAND_BUFFERS, .cost = 0.01f,
      .spec = "API, Command-Buffer Queries", .why = "A command buffer's queries tell how it was made, and its state." },
    { .name = "command_buffer/errors", .run = invalid_calls_are_refused, .needs = COMMAND_BUFFERS, .group = "api/features",
      .spec = "API, Command-Buffers", .why = "An invalid call returns its error and changes no command buffer." })
/* clang-format on */
