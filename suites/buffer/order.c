/*
 * Ordering by queues, events, markers and barriers. A random program of commands passes data between a few
 * buffers, with exactly the dependencies that it needs. Its first command waits for a user event, so a driver
 * that ignores a dependency runs ahead every time, rather than only when it wins a race.
 */
#include "reference/box.h"
#include "suites/buffer/store.h"
#include "suites/engines/timed_event.h"

#include <time.h>

enum { BUFFERS = 5, STEPS = 40, MOST_QUEUES = 3, SIZE = 4096, PATTERN_SIZE = 4 };
enum { HEAD_START_MS = 5 }; /* for a driver to run what it should be holding back */
enum action { WRITE, FILL, COPY, KERNEL, READ, ACTION_COUNT };
static const char *const action_names[ACTION_COUNT] = { "write", "fill", "copy", "kernel", "read" };

/* The commands of a random program. Most mixes lack most commands, so that a broken one fails few cases. */
static const struct mix {
    const char *name;
    size_t count;
    enum action actions[ACTION_COUNT];
    unsigned weight; /* its share of the programs */
} mixes[] = {
    { "transfers", 2, { WRITE, READ }, 1 },
    { "fills", 3, { WRITE, READ, FILL }, 1 },
    { "copies", 3, { WRITE, READ, COPY }, 1 },
    { "kernels", 3, { WRITE, READ, KERNEL }, 1 },
    { "all", 5, { WRITE, READ, FILL, COPY, KERNEL }, 2 },
};

enum link { BY_QUEUE, BY_EVENTS, BY_MARKER, BY_BARRIER };

static const struct scheme {
    const char *name;
    enum link link;
    unsigned queues;
    bool out_of_order;
} schemes[] = {
    { "in_order", BY_QUEUE, 1, false },
    { "queues/events", BY_EVENTS, MOST_QUEUES, false },
    { "queues/marker", BY_MARKER, MOST_QUEUES, false },
    { "queues/barrier", BY_BARRIER, MOST_QUEUES, false },
    { "out_of_order/events", BY_EVENTS, 1, true },
    { "out_of_order/marker", BY_MARKER, 1, true },
    { "out_of_order/barrier", BY_BARRIER, 1, true },
    { "out_of_order/queues", BY_EVENTS, MOST_QUEUES, true },
};

struct step {
    enum action action;
    cl_command_queue queue;
    struct store *from, *to; /* NULL where the host or a pattern takes the place */
    size_t offset, size;
    uint8_t *host, *expected;
    cl_kernel kernel;
    struct grid grid;
    bool held; /* it depends on the user event */
    cl_event event;
};

static void choose_step(struct test *t, const struct mix *mix, struct step *step, struct store *buffers)
{
    struct random *random = test_random(t);
    const size_t from = random_below(random, BUFFERS),
                 to = (from + 1 + random_below(random, BUFFERS - 1)) % BUFFERS;
    step->action = mix->actions[random_below(random, mix->count)];
    step->from = step->action >= COPY ? &buffers[from] : NULL;
    step->to = step->action != READ ? &buffers[to] : NULL;
    step->offset = PATTERN_SIZE * random_below(random, SIZE / 4 / PATTERN_SIZE);
    step->size = SIZE / 2 + PATTERN_SIZE * random_below(random, SIZE / 4 / PATTERN_SIZE);
    step->host = test_random_bytes(t, step->size);

    const uint8_t *source = step->from ? step->from->model + step->offset : step->host;
    if (!step->to)
        step->expected = memcpy(test_alloc(t, step->size), source, step->size);
    else if (step->action == FILL)
        pattern_fill(step->to->model + step->offset, step->size, source, PATTERN_SIZE);
    else
        memcpy(step->to->model + step->offset, source, step->size);

    if (step->action == KERNEL) {
        const cl_uint offset = step->offset;
        step->kernel = copy_kernel(t, "copy_bytes");
        step->grid = copy_grid(t, step->kernel, step->size);
        TEST_ARGS(t, step->kernel, ARG(buffers[to].memory), ARG(buffers[from].memory), ARG(offset),
                  ARG(offset), ARG_VALUE(cl_uint, step->size));
    }
}

static bool conflict(const struct step *a, const struct step *b)
{
    return (a->to && (a->to == b->to || a->to == b->from)) || (b->to && b->to == a->from);
}

static cl_int enqueue_action(struct step *step, cl_uint count, const cl_event *events)
{
    const cl_event *wait = count ? events : NULL;
    cl_int error;
    switch (step->action) {
    case WRITE:
        return clEnqueueWriteBuffer(step->queue, step->to->memory, CL_FALSE, step->offset, step->size,
                                    step->host, count, wait, &step->event);
    case FILL:
        error = clEnqueueFillBuffer(step->queue, step->to->memory, step->host, PATTERN_SIZE, step->offset,
                                    step->size, count, wait, &step->event);
        /* A pattern may be reused as soon as the call returns. */
        memset(step->host, POISON_BYTE, PATTERN_SIZE);
        return error;
    case COPY:
        return clEnqueueCopyBuffer(step->queue, step->from->memory, step->to->memory, step->offset,
                                   step->offset, step->size, count, wait, &step->event);
    case KERNEL:
        return clEnqueueNDRangeKernel(step->queue, step->kernel, 1, NULL, step->grid.global, step->grid.local,
                                      count, wait, &step->event);
    default:
        return clEnqueueReadBuffer(step->queue, step->from->memory, CL_FALSE, step->offset, step->size,
                                   step->host, count, wait, &step->event);
    }
}

static void enqueue_linked(struct test *t, struct step *step, cl_uint count, const cl_event *events)
{
    const struct scheme *scheme = test_definition(t)->row;
    cl_event marker;
    if (count && scheme->link == BY_BARRIER) {
        CHECK_CL(t, clEnqueueBarrierWithWaitList(step->queue, count, events, NULL));
        count = 0;
    } else if (count && scheme->link == BY_MARKER) {
        CHECK_CL(t, clEnqueueMarkerWithWaitList(step->queue, count, events, &marker));
        test_own_event(t, marker);
        count = 1;
        events = &marker;
    }
    CHECK_CREATED(t, test_format(t, "enqueuing a %s", action_names[step->action]),
                  enqueue_action(step, count, events));
    test_own_event(t, step->event);
    CHECK_CL(t, clFlush(step->queue));
}

static void enqueue_steps(struct test *t, struct step *steps, cl_event start)
{
    const struct scheme *scheme = test_definition(t)->row;
    for (struct step *step = steps; step < steps + STEPS; step++) {
        cl_event events[STEPS] = { start };
        cl_uint count = step == steps;
        step->held = step == steps || scheme->link == BY_QUEUE;
        for (const struct step *earlier = steps; earlier < step && scheme->link != BY_QUEUE; earlier++)
            if (conflict(earlier, step)) {
                events[count++] = earlier->event;
                step->held |= earlier->held;
            }
        enqueue_linked(t, step, count, events);
    }
}

static void query_status(struct test *t, cl_event event, cl_int *status)
{
    CHECK_CL(t, clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL));
}

static void expect_held_back(struct test *t, const struct step *steps, const struct timed_event *start)
{
    trace_statement(NULL, "pause_for(%d);", HEAD_START_MS);
    nanosleep(&(struct timespec){ .tv_nsec = HEAD_START_MS * 1000000L }, NULL);
    for (int i = 0; i < STEPS; i++) {
        cl_int status;
        query_status(t, steps[i].event, &status);
        if (steps[i].held && status == CL_COMPLETE && !atomic_load(&start->completed))
            test_report(t, (struct finding){
                               test_format(t, "command %d, a %s, before a user event that it depends on", i,
                                           action_names[steps[i].action]),
                               "CL_COMPLETE", "an earlier status",
                               .evidence = { &status, .type = I32, .low = CL_RUNNING, .high = CL_QUEUED } });
    }
}

static void run_program(struct test *t, const struct mix *mix, const cl_command_queue *queues)
{
    const struct scheme *scheme = test_definition(t)->row;
    struct store buffers[BUFFERS];
    struct step steps[STEPS] = { { 0 } };
    for (size_t i = 0; i < BUFFERS; i++)
        buffers[i] = random_store(t, STORAGE_BUFFER, SIZE);
    for (size_t i = 0; i < STEPS; i++) {
        steps[i].queue = queues[random_below(test_random(t), scheme->queues)];
        choose_step(t, mix, &steps[i], buffers);
    }

    struct timed_event *start = create_timed_event(t, 1000);
    enqueue_steps(t, steps, start->event);
    expect_held_back(t, steps, start);
    CHECK_CREATED(t, "clSetUserEventStatus", complete_timed_event(start));

    for (size_t i = 0; i < STEPS; i++) {
        CHECK_CL(t, clWaitForEvents(1, &steps[i].event));
        if (steps[i].action == READ)
            expect_bytes(t, test_format(t, "what command %zu read", i), steps[i].host, steps[i].expected,
                         steps[i].size);
    }
    for (size_t i = 0; i < BUFFERS; i++)
        expect_store(t, test_format(t, "buffer %zu at the end", i), &buffers[i]);
}

static cl_command_queue_properties queue_properties(const struct scheme *scheme)
{
    return scheme->out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
}

static void run_programs(struct test *t, const void *context)
{
    const struct scheme *scheme = test_definition(t)->row;
    const struct mix *mix = context;
    cl_command_queue queues[MOST_QUEUES];
    for (unsigned i = 0; i < scheme->queues; i++)
        queues[i] = test_new_queue(t, queue_properties(scheme));

    for (unsigned program = 0; program < mix->weight * test_size(t, 1, 2, 66); program++) {
        const size_t mark = test_mark(t);
        test_doing(t, "random program %u", program);
        run_program(t, mix, queues);
        test_release_to(t, mark);
    }
}

static void keep_order(struct test *t)
{
    const cl_command_queue_properties wanted = queue_properties(test_definition(t)->row);
    if (wanted && !(wanted & TEST_QUERY(t, cl_command_queue_properties, CL_DEVICE_QUEUE_PROPERTIES)))
        test_skip(t, "needs out-of-order queues");
    for (size_t i = 0; i < COUNT_OF(mixes); i++)
        test_case(t, run_programs, &mixes[i], "%s", mixes[i].name);
}

enum wait { FINISH, FLUSH_AND_FINISH, WAIT_FOR_EVENT, BLOCKING_READ, WAIT_COUNT };

struct wait_test {
    enum wait wait;
};

/* Only the watchdog thread completes the user event, so a call that does not wait returns before that. */
static void wait_on_host(struct test *t)
{
    const enum wait wait = TEST_PARAMETERS(t, struct wait_test)->wait;
    const struct store buffer = random_store(t, STORAGE_BUFFER, SIZE);
    uint8_t *got = test_alloc(t, SIZE);
    cl_command_queue queue = test_queue(t);
    struct timed_event *start = create_timed_event(t, 100);
    cl_event read;
    CHECK_CL(t, clEnqueueReadBuffer(queue, buffer.memory, wait == BLOCKING_READ, 0, SIZE, got, 1,
                                    &start->event, &read));
    test_own_event(t, read);
    if (wait == FLUSH_AND_FINISH)
        CHECK_CL(t, clFlush(queue));
    if (wait == WAIT_FOR_EVENT)
        CHECK_CL(t, clWaitForEvents(1, &read));
    else if (wait != BLOCKING_READ)
        CHECK_CL(t, clFinish(queue));

    const bool early = !atomic_load(&start->completed);
    const uint8_t *on_return = memcpy(test_alloc(t, SIZE), got, SIZE);
    cl_int status;
    query_status(t, read, &status);
    if (early) /* before the wait below, which would end the read in a reproducer too */
        trace_number(status, CL_COMPLETE);
    CHECK_CL(t, clWaitForEvents(1, &read)); /* the read must not outlive its memory */
    if (early)
        test_fail(t, "the call returned while the read was still waiting for a user event");
    expect_bytes(t, "the bytes read when the call returned", on_return, buffer.model, SIZE);
}

TESTS(buffer_order)
{
    static const char *const waits[WAIT_COUNT] = { "finish", "flush_and_finish", "event", "blocking_read" };
    for (enum wait wait = 0; wait < WAIT_COUNT; wait++)
        catalog_add(
            (struct test_definition){ .run = wait_on_host,
                                      .why = "A call that waits returns only when its commands are complete.",
                                      .spec = "API, Flush and Finish; Event Objects",
                                      .parameters = PARAMETERS(struct wait_test, .wait = wait),
                                      .races = true,
                                      .cost = 0.1f },
            "buffer/order/wait/%s", waits[wait]);
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        catalog_add(
            (struct test_definition){
                .run = keep_order,
                .why = "A command starts after, and sees the results of, all that it waits for.",
                .spec = "API, Event Objects; Markers, Barriers and Waiting for Events",
                .row = &schemes[i],
                .races = true,
                .cost = 0.15f,
                .exhaustive_cost = 5,
                .group = "buffer/copy" },
            "buffer/order/%s", schemes[i].name);
}
