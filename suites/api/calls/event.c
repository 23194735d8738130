/* Events, markers and barriers, each in its simplest use. */
#include "suites/api/objects.h"
#include "suites/api/query.h"

#include <time.h>

static void expect_status(struct test *t, cl_event event, cl_int expected)
{
    expect_number(t, "CL_EVENT_COMMAND_EXECUTION_STATUS",
                  (cl_int)NUMBER_OF(t, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), expected);
}

RETURNS_OBJECT(api_own_user_event, clCreateUserEvent, a->context)

static void event_is_submitted(struct test *t, struct arguments *a)
{
    expect_status(t, a->made, CL_SUBMITTED);
}

static void prepare_user_event(struct test *t, struct arguments *a)
{
    a->object = api_user_event(t, a);
    a->status = CL_COMPLETE;
    a->callback = true;
}

RETURNS_ERROR(clSetUserEventStatus, a->object, a->status)

static void event_is_complete(struct test *t, struct arguments *a)
{
    expect_status(t, a->object, CL_COMPLETE);
}

static void CL_CALLBACK count_completion(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    api_count_callback(count);
}

RETURNS_ERROR(clSetEventCallback, a->object, a->status, a->callback ? count_completion : NULL,
              api_callback_count())

static void completion_calls_back(struct test *t, struct arguments *a)
{
    api_expect_callbacks(t, 0);
    CHECK_CL(t, clSetUserEventStatus(a->object, CL_COMPLETE));
    api_expect_callbacks(t, 1);
}

/* ---- Waiting for a read that does not block. ---- */

/* The read's memory goes next, and clFinish is one of the calls on trial. */
static void await_read(void *event)
{
    clWaitForEvents(1, &(cl_event){ event });
}

static void prepare_wait(struct test *t, struct arguments *a)
{
    cl_event event = NULL;
    struct arguments source = *a; /* not watched: reading it would wait for the read as well */
    cl_mem buffer = api_buffer(t, &source);
    a->value = api_model(t, &source, buffer);
    a->host = test_alloc(t, BYTES);
    CHECK_CL(t, clEnqueueReadBuffer(a->queue, buffer, CL_FALSE, 0, BYTES, a->host, 0, NULL, &event));
    a->object = test_own_event(t, event);
    test_defer(t, await_read, event);
    a->count = 1;
    a->list = KEPT(t, cl_event, event);
    a->event = KEPT(t, cl_event, NULL);
}

RETURNS_ERROR(clWaitForEvents, a->count, a->list)
RETURNS_ERROR(clFinish, a->queue)
RETURNS_ERROR(clFlush, a->queue)
RETURNS_ERROR(clEnqueueMarker, a->queue, a->event)
RETURNS_ERROR(clEnqueueMarkerWithWaitList, a->queue, EVENT_ARGUMENTS)
RETURNS_ERROR(clEnqueueBarrierWithWaitList, a->queue, EVENT_ARGUMENTS)
RETURNS_ERROR(clEnqueueBarrier, a->queue)
RETURNS_ERROR(clEnqueueWaitForEvents, a->queue, a->count, a->list)

static void bytes_have_arrived(struct test *t, const struct arguments *a)
{
    expect_values(t, "what the earlier read gave", U32, a->host, a->value, BYTES / sizeof(cl_uint));
}

static void read_is_complete(struct test *t, struct arguments *a)
{
    expect_status(t, a->object, CL_COMPLETE);
    bytes_have_arrived(t, a);
}

/* Asking for a status flushes nothing, so this waits until --timeout for a command that was not issued. */
static void read_completes(struct test *t, struct arguments *a)
{
    while ((cl_int)NUMBER_OF(t, clGetEventInfo, a->object, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        nanosleep(&(struct timespec){ .tv_nsec = 100000 }, NULL);
    read_is_complete(t, a);
}

static void event_follows_read(struct test *t, struct arguments *a)
{
    test_own_event(t, *a->event);
    CHECK_CL(t, clWaitForEvents(1, a->event));
    bytes_have_arrived(t, a);
}

static void next_command_follows_read(struct test *t, struct arguments *a)
{
    api_finished_write(t, a);
    bytes_have_arrived(t, a);
}

static void *with_foreign(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_event, a->object, api_foreign_event(t, a));
}

static void *with_failed(struct test *t, struct arguments *a)
{
    cl_event event = api_user_event(t, a);
    CHECK_CL(t, clFinish(a->queue)); /* the read must not outlive its memory */
    CHECK_CL(t, clSetUserEventStatus(event, -1));
    return KEPT(t, cl_event, a->object, event);
}

/* ---- Queries ---- */

static void event_of_write(struct test *t, struct arguments *a)
{
    a->object = api_finished_write(t, a);
    KNOW(CL_EVENT_COMMAND_TYPE, cl_command_type, CL_COMMAND_WRITE_BUFFER);
    KNOW(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, CL_COMPLETE);
    KNOW_HANDLE(CL_EVENT_COMMAND_QUEUE, a->queue);
    KNOW_HANDLE(CL_EVENT_CONTEXT, a->context);
}

static void user_event(struct test *t, struct arguments *a)
{
    a->object = api_user_event(t, a);
    KNOW(CL_EVENT_COMMAND_TYPE, cl_command_type, CL_COMMAND_USER);
    KNOW(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, CL_SUBMITTED);
    KNOW_HANDLE(CL_EVENT_COMMAND_QUEUE, NULL);
    KNOW_HANDLE(CL_EVENT_CONTEXT, a->context);
}

ASKS(clGetEventInfo, a->object)
ASKS(clGetEventProfilingInfo, a->object)

static void profiled_write(struct test *t, struct arguments *a)
{
    a->queue = test_new_queue(t, CL_QUEUE_PROFILING_ENABLE);
    a->object = api_finished_write(t, a);
}

/* The queries' numbers rise in the order of their times. */
static void not_before_previous(struct test *t, const struct answer *answer)
{
    const uint64_t previous =
        (uint64_t)NUMBER_OF(t, clGetEventProfilingInfo, answer->arguments->object, answer->query->id - 1);
    api_expect_that(t, answer, answer->number >= previous, "a time not before that of the state before it",
                    test_format(t,
                                "!clGetEventProfilingInfo($1, %#x, 8, (cl_ulong *)$0 + 1, NULL) && "
                                "((cl_ulong *)$0)[0] >= ((cl_ulong *)$0)[1]",
                                answer->query->id - 1));
}

static void *unprofiled_write(struct test *t, struct arguments *a)
{
    a->queue = test_new_queue(t, 0);
    return api_finished_write(t, a);
}

/* The harness finishes its queues before anything is released, so this one is not among them. */
static void *held_back_write(struct test *t, struct arguments *a)
{
    cl_command_queue queue =
        api_own_queue(t, CREATED(t, clCreateCommandQueue, a->context, a->device, CL_QUEUE_PROFILING_ENABLE));
    cl_mem buffer = api_plain_buffer(t, a);
    void *host = test_alloc(t, BYTES);
    api_finish_at_end(t, queue);
    cl_event gate = api_user_event(t, a), event = NULL;
    CHECK_CL(t, clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, host, 1, &gate, &event));
    return test_own_event(t, event);
}

/* clang-format off */
#define EVENTS "Creating, Waiting for, and Releasing Event Objects"
#define MARKERS "Markers, Barriers and Waiting for Events"
#define MARKS(function) API(function, MARKERS), .prepare = prepare_wait, .check = event_follows_read
#define ORDERS(function) API(function, MARKERS), .prepare = prepare_wait, .check = next_command_follows_read
#define WAITS(function, section, effect) API(function, section), .prepare = prepare_wait, .check = effect

static const struct row null_event[] = { { "null_event", CL_INVALID_EVENT, SET(object, NULL) }, { 0 } };

static const struct row list_rows[] = {
    { "no_list",       CL_INVALID_VALUE,   SET(list, NULL) },
    { "no_count",      CL_INVALID_VALUE,   SET(count, 0) },
    { "foreign_event", CL_INVALID_CONTEXT, GIVE(list, with_foreign), AND(count, 2) },
    { 0 },
};

API_CALLS(event,
    { API(clCreateUserEvent, EVENTS), .check = event_is_submitted, .rows = { api_null_context } },
    { API(clSetUserEventStatus, EVENTS), .prepare = prepare_user_event, .check = event_is_complete,
      .rows = { null_event, ROWS(
        { "of_command", CL_INVALID_EVENT,     GIVE(object, api_finished_write), .erratic = true },
        { "running",    CL_INVALID_VALUE,     SET(status, CL_RUNNING) },
        { "twice",      CL_INVALID_OPERATION, GIVE(object, api_complete_event) }) } },
    { API(clSetEventCallback, EVENTS), .prepare = prepare_user_event, .check = completion_calls_back,
      .rows = { null_event, ROWS(
        { "null_callback", CL_INVALID_VALUE, SET(callback, false) },
        { "queued",        CL_INVALID_VALUE, SET(status, CL_QUEUED) }) } },
    { WAITS(clWaitForEvents, EVENTS, read_is_complete), .rows = { list_rows, ROWS(
        { "null_event",   CL_INVALID_EVENT, SET(list, LIST(cl_event, NULL)) },
        { "failed_event", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, GIVE(list, with_failed), AND(count, 2) }) } },
    { WAITS(clFlush, "Flush and Finish", read_completes), .rows = { api_null_queue } },
    { WAITS(clFinish, "Flush and Finish", read_is_complete), .rows = { api_null_queue } },
    { MARKS(clEnqueueMarkerWithWaitList), .command = CL_COMMAND_MARKER, .rows = { api_enqueue_rows } },
    { MARKS(clEnqueueBarrierWithWaitList), .command = CL_COMMAND_BARRIER, .rows = { api_enqueue_rows } },
    { MARKS(clEnqueueMarker), .command = CL_COMMAND_MARKER,
      .rows = { api_null_queue, ROWS({ "null_event", CL_INVALID_VALUE, SET(event, NULL) }) } },
    { ORDERS(clEnqueueBarrier), .rows = { api_null_queue } },
    { ORDERS(clEnqueueWaitForEvents), .rows = { api_null_queue, list_rows } },

    { API(clGetEventInfo, EVENTS), .prepare = event_of_write, .rows = { api_query_rows, null_event },
      .subjects = SUBJECTS({ "user", .prepare = user_event }),
      .queries = QUERIES(
        { ONE(CL_EVENT_COMMAND_TYPE, cl_command_type) },
        { ONE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int) },
        { ONE(CL_EVENT_COMMAND_QUEUE, cl_command_queue) },
        { ONE(CL_EVENT_CONTEXT, cl_context) },
        { ONE(CL_EVENT_REFERENCE_COUNT, cl_uint), POSITIVE }) }, /* the driver may hold some */
    { API(clGetEventProfilingInfo, "Profiling Operations on Memory Objects and Kernels"), .prepare = profiled_write,
      .rows = { api_query_rows, null_event, ROWS(
        { "not_profiled", CL_PROFILING_INFO_NOT_AVAILABLE, GIVE(object, unprofiled_write) },
        { "not_complete", CL_PROFILING_INFO_NOT_AVAILABLE, GIVE(object, held_back_write) },
        { "user_event",   CL_PROFILING_INFO_NOT_AVAILABLE, GIVE(object, api_complete_event) }) },
      .queries = QUERIES(
        { ONE(CL_PROFILING_COMMAND_END, cl_ulong), .rule = not_before_previous },
        { FREE(CL_PROFILING_COMMAND_QUEUED, cl_ulong) },
        { ONE(CL_PROFILING_COMMAND_SUBMIT, cl_ulong), .rule = not_before_previous },
        { ONE(CL_PROFILING_COMMAND_START, cl_ulong), .rule = not_before_previous },
        { ONE(CL_PROFILING_COMMAND_COMPLETE, cl_ulong), .rule = not_before_previous, .needs = "OpenCL 2.0" }) })
/* clang-format on */
