/* What holds a command back, and what lets it go. buffer/order has random programs of dependent commands. */
#include "suites/api/themes/commands.h"

static void user_event_holds_command(struct scene *s, int command)
{
    struct job job = prepare_job(s, command, scene_queue(s));
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = enqueue_job(s, &job, gate->event);
    give_head_start(s, job.queue);
    must_be_held(s, "the command", gate, event);
    scene_open_gate(s, gate);
    OK(s, clWaitForEvents(1, &event));
    must_equal(s, "the status after clWaitForEvents", event_status(s, event), CL_COMPLETE);
    must_have_run(s, &job);
}

static void set_user_event_holds_nothing(struct scene *s, int unused)
{
    (void)unused;
    struct job job = prepare_job(s, READ, scene_queue(s));
    cl_event user = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    must_equal(s, "the status of a new user event", event_status(s, user), CL_SUBMITTED);
    OK(s, clSetUserEventStatus(user, CL_COMPLETE));
    must_equal(s, "the status that was set", event_status(s, user), CL_COMPLETE);
    OK(s, clWaitForEvents(1, &user));
    cl_event event = enqueue_job(s, &job, user);
    OK(s, clWaitForEvents(1, &event));
    must_have_run(s, &job);
}

/* The host may prepare a command's input until it sets the event that the command waits for. */
static void input_is_read_late(struct scene *s, int unused)
{
    (void)unused;
    struct job copy = prepare_job(s, COPY, scene_queue(s));
    cl_command_queue other_queue = scene_new_queue(s, 0);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = enqueue_job(s, &copy, gate->event), written;
    OK(s,
       clEnqueueWriteBuffer(other_queue, copy.other, CL_TRUE, 0, WORDS_SIZE, copy.host, 0, NULL, &written));
    OK(s, clWaitForEvents(1, (cl_event[]){ scene_own(s, AN_EVENT, written) }));
    const bool in_time = !gate->opened;
    scene_open_gate(s, gate);
    OK(s, clWaitForEvents(1, &event));
    if (in_time)
        must_hold(s, "a copy of what another queue wrote meanwhile", copy.queue, copy.buffer, copy.host);
}

static const char *const list_places[] = { "first", "middle", "last" };

/* All events of a long list are set but one, and some are listed twice. */
static void long_list_waits_for_each(struct scene *s, int place)
{
    enum { LISTED = 1001 };
    struct job job = prepare_job(s, READ, scene_queue(s));
    cl_event *list = scene_memory(s, LISTED * sizeof *list), event;
    const size_t open_place = (size_t)place * (LISTED - 1) / 2;
    for (size_t i = 0; i < LISTED; i++) {
        list[i] = i % 10 == 9 ? list[i - 1] : CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
        if (i % 10 != 9)
            OK(s, clSetUserEventStatus(list[i], CL_COMPLETE));
    }
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    list[open_place] = gate->event;
    OK(s,
       clEnqueueReadBuffer(job.queue, job.buffer, CL_FALSE, 0, WORDS_SIZE, job.host, LISTED, list, &event));
    scene_own(s, AN_EVENT, event);
    memset(list, 0, LISTED * sizeof *list); /* the list may be reused at once */
    give_head_start(s, job.queue);
    must_be_held(s, "the read", gate, event);
    scene_open_gate(s, gate);
    OK(s, clWaitForEvents(1, &event));
    must_have_run(s, &job);
}

static const char *const set_orders[] = { "012", "021", "102", "120", "201", "210" };

static void command_waits_for_three(struct scene *s, int order)
{
    struct job job = prepare_job(s, READ, scene_queue(s));
    struct gate *gates[] = { scene_gate(s, CL_COMPLETE), scene_gate(s, CL_COMPLETE),
                             scene_gate(s, CL_COMPLETE) };
    cl_event list[] = { gates[0]->event, gates[1]->event, gates[2]->event }, event;
    OK(s, clEnqueueReadBuffer(job.queue, job.buffer, CL_FALSE, 0, WORDS_SIZE, job.host, 3, list, &event));
    scene_own(s, AN_EVENT, event);
    for (const char *next = set_orders[order]; *next; next++) {
        give_head_start(s, job.queue);
        must_be_held(s, "the read", gates[set_orders[order][2] - '0'], event);
        scene_open_gate(s, gates[*next - '0']);
    }
    OK(s, clWaitForEvents(1, &event));
    must_have_run(s, &job);
}

struct chain {
    const char *name;
    unsigned queues, links;
    cl_command_queue_properties properties;
};

static const struct chain chains[] = {
    { "in_order", 1, 2000, 0 },
    { "out_of_order", 1, 2000, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "two_queues", 2, 500, 0 },
    { "many_queues", 32, 500, 0 },
};

static cl_command_queue *new_queues(struct scene *s, unsigned count, cl_command_queue_properties properties)
{
    cl_command_queue *queues = scene_memory(s, count * sizeof *queues);
    unsigned i = 0;
    do
        queues[i] = scene_new_queue(s, properties);
    while (++i < count);
    return queues;
}

/* Each copy moves the words on by one buffer, and all become ready through one user event. */
static void long_chain_runs_in_order(struct scene *s, int variant)
{
    enum { BUFFERS = 3 };
    const struct chain *chain = &chains[variant];
    cl_command_queue *ring = new_queues(s, chain->queues, chain->properties);
    cl_mem buffers[BUFFERS];
    cl_uint *models[BUFFERS];
    for (cl_uint i = 0; i < BUFFERS; i++) {
        buffers[i] = scene_buffer(s, i);
        models[i] = scene_words(s, i);
    }
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event last = gate->event;
    for (unsigned i = 0; i < chain->links; i++) {
        const size_t from = scene_random(s, WORDS - 8), to = scene_random(s, WORDS - 8),
                     word = sizeof(cl_uint);
        cl_event next;
        OK(s, clEnqueueCopyBuffer(ring[i % chain->queues], buffers[i % BUFFERS], buffers[(i + 1) % BUFFERS],
                                  from * word, to * word, 9 * word, 1, &last, &next));
        memcpy(models[(i + 1) % BUFFERS] + to, models[i % BUFFERS] + from, 9 * word);
        if (i)
            scene_release(s, last);
        last = scene_own(s, AN_EVENT, next);
    }
    must_be_held(s, "the last copy", gate, last);
    scene_open_gate(s, gate);
    for (unsigned i = 0; i < chain->queues; i++)
        OK(s, clFlush(ring[i]));
    OK(s, clWaitForEvents(1, &last));
    for (size_t i = 0; i < BUFFERS; i++)
        must_hold(s, "a buffer at the end", ring[0], buffers[i], models[i]);
}

enum fence_call { MARKER_WITH_LIST, BARRIER_WITH_LIST, OLD_MARKER, OLD_BARRIER, OLD_WAIT };

struct fence {
    const char *name;
    enum fence_call call;
    bool listed; /* it names the held command, which is then on another queue */
    cl_command_queue_properties properties;
};

static const struct fence fences[] = {
    { "in_order/marker", MARKER_WITH_LIST, false, 0 },
    { "in_order/barrier", BARRIER_WITH_LIST, false, 0 },
    { "in_order/listed_marker", MARKER_WITH_LIST, true, 0 },
    { "in_order/listed_barrier", BARRIER_WITH_LIST, true, 0 },
    { "in_order/old_marker", OLD_MARKER, false, 0 },
    { "in_order/old_barrier", OLD_BARRIER, false, 0 },
    { "in_order/old_wait", OLD_WAIT, true, 0 },
    { "out_of_order/marker", MARKER_WITH_LIST, false, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/barrier", BARRIER_WITH_LIST, false, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/listed_marker", MARKER_WITH_LIST, true, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/listed_barrier", BARRIER_WITH_LIST, true, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/old_marker", OLD_MARKER, false, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/old_barrier", OLD_BARRIER, false, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "out_of_order/old_wait", OLD_WAIT, true, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
};

static cl_event enqueue_fence(struct scene *s, const struct fence *fence, cl_command_queue queue,
                              cl_event held_event)
{
    const cl_event *list = fence->listed ? &held_event : NULL;
    cl_event event = NULL;
    switch (fence->call) {
    case MARKER_WITH_LIST: OK(s, clEnqueueMarkerWithWaitList(queue, fence->listed, list, &event)); break;
    case BARRIER_WITH_LIST: OK(s, clEnqueueBarrierWithWaitList(queue, fence->listed, list, &event)); break;
    case OLD_MARKER: OK(s, clEnqueueMarker(queue, &event)); break;
    case OLD_BARRIER: OK(s, clEnqueueBarrier(queue)); break;
    case OLD_WAIT: OK(s, clEnqueueWaitForEvents(queue, 1, list)); break;
    }
    return scene_own(s, AN_EVENT, event);
}

/* The held write is not the latest command, so a fence that waits only for that one is caught. */
static void fence_waits_and_blocks(struct scene *s, int variant)
{
    const struct fence *fence = &fences[variant];
    cl_command_queue queue = scene_new_queue(s, fence->properties);
    struct job write = prepare_job(s, WRITE, fence->listed ? scene_queue(s) : queue),
               unrelated = prepare_job(s, READ, queue);
    cl_uint *got = scene_words(s, 9);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event written = enqueue_job(s, &write, gate->event), read;
    enqueue_job(s, &unrelated, NULL);
    cl_event passed = enqueue_fence(s, fence, queue, written);
    /* Out of order, only a barrier blocks the commands after it. */
    const bool must_name =
        fence->properties && (fence->call == MARKER_WITH_LIST || fence->call == OLD_MARKER);
    OK(s, clEnqueueReadBuffer(queue, write.buffer, CL_FALSE, 0, WORDS_SIZE, got, must_name,
                              must_name ? &passed : NULL, &read));
    scene_own(s, AN_EVENT, read);
    OK(s, clFlush(write.queue));
    give_head_start(s, queue);
    if (passed && event_status(s, passed) == CL_COMPLETE)
        must_be_held(s, "the marker or barrier", gate, passed);
    must_be_held(s, "the read after it", gate, read);
    scene_open_gate(s, gate);
    OK(s, clWaitForEvents(1, &read));
    must_match(s, "what was read after it", got, write.host, WORDS);
}

enum flusher { BY_FLUSH, BY_RELEASE, BY_BLOCKING_READ, BY_BLOCKING_WRITE, BY_BLOCKING_MAP, BY_WAIT };

static const char *const flushers[] = { "flush",          "release",      "blocking_read",
                                        "blocking_write", "blocking_map", "wait" };

static void call_flushes_queue(struct scene *s, int flusher)
{
    struct job job = prepare_job(s, READ, scene_new_queue(s, 0));
    cl_event event = enqueue_job(s, &job, NULL);
    cl_uint word = 0;
    switch (flusher) {
    case BY_FLUSH: OK(s, clFlush(job.queue)); break;
    case BY_RELEASE: scene_release(s, job.queue); break;
    case BY_BLOCKING_READ:
        OK(s, clEnqueueReadBuffer(job.queue, job.other, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
        break;
    case BY_BLOCKING_WRITE:
        OK(s, clEnqueueWriteBuffer(job.queue, job.other, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
        break;
    case BY_BLOCKING_MAP:
        job.mapped = clEnqueueMapBuffer(job.queue, job.other, CL_TRUE, CL_MAP_READ, 0, sizeof word, 0, NULL,
                                        NULL, &s->error);
        must_succeed(s, "clEnqueueMapBuffer", s->error);
        break;
    default: OK(s, clWaitForEvents(1, &event));
    }
    await_status(s, "a flushed read", event, CL_SUBMITTED);
    if (job.mapped)
        OK(s, clEnqueueUnmapMemObject(job.queue, job.other, job.mapped, 0, NULL, NULL));
    /* Another queue may now wait for it. */
    OK(s, clEnqueueReadBuffer(scene_queue(s), job.other, CL_TRUE, 0, sizeof word, &word, 1, &event, NULL));
    OK(s, clWaitForEvents(1, &event));
    must_have_run(s, &job);
}

struct ending_call {
    const char *name;
    bool waits_for_list;
    unsigned queues;
    cl_command_queue_properties properties;
};

static const struct ending_call ending_calls[] = {
    { "finish/in_order", false, 1, 0 },
    { "finish/out_of_order", false, 1, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "wait/out_of_order", true, 1, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "wait/several_queues", true, 3, 0 },
};

static void *open_gate_soon(void *gate)
{
    scene_sleep(4 * HEAD_START);
    ((struct gate *)gate)->hurried = true;
    return NULL;
}

/* One read in the middle is held until another thread lets it go. */
static void call_waits_for_all(struct scene *s, int variant)
{
    enum { READS = 64, PART = WORDS / READS };
    const struct ending_call *call = &ending_calls[variant];
    cl_command_queue *ring = new_queues(s, call->queues, call->properties);
    cl_mem buffer = scene_buffer(s, 1);
    cl_uint *got = scene_words(s, 2);
    cl_event events[READS];
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    for (size_t i = 0; i < READS; i++) {
        const bool is_held = i == READS / 2;
        OK(s, clEnqueueReadBuffer(ring[i % call->queues], buffer, CL_FALSE, i * PART * sizeof *got,
                                  PART * sizeof *got, got + i * PART, is_held, is_held ? &gate->event : NULL,
                                  &events[i]));
        scene_own(s, AN_EVENT, events[i]);
    }
    pthread_t opener;
    if (pthread_create(&opener, NULL, open_gate_soon, gate) != 0)
        scene_fail(s, ENDS_UNABLE, "start a thread", "", "none");
    const cl_int result = call->waits_for_list ? clWaitForEvents(READS, events) : clFinish(ring[0]);
    const bool early = !gate->opened;
    cl_uint on_return[WORDS];
    memcpy(on_return, got, sizeof on_return);
    pthread_join(opener, NULL);
    must_succeed(s, call->waits_for_list ? "clWaitForEvents" : "clFinish", result);
    must_equal(s, "the reads that still waited for a user event when the call returned", early, 0);
    must_match(s, "what had been read when the call returned", on_return, scene_words(s, 1), WORDS);
    for (size_t i = 0; i < READS; i++)
        must_equal(s, "the status of a read", event_status(s, events[i]), CL_COMPLETE);
}

static void status_only_advances(struct scene *s, int unused)
{
    (void)unused;
    struct job job = prepare_job(s, COPY, scene_queue(s));
    for (unsigned round = 0; round < 25 * s->effort; round++) {
        cl_event event = enqueue_job(s, &job, NULL);
        cl_int status = CL_QUEUED;
        for (int look = 0; look <= 200; look++) {
            if (look == 10)
                OK(s, clFlush(job.queue));
            if (look == 200)
                OK(s, clWaitForEvents(1, &event));
            const cl_int now = event_status(s, event);
            must_lie_in(s, "a command's status, against the one before", now, CL_COMPLETE,
                        look == 200 ? CL_COMPLETE : status);
            status = now;
        }
    }
}

/* clang-format off */
THEME(events,
    { { "user", .why = "A command starts only when every event that it waits for is complete, and then runs.",
        .spec = "API, Event Objects", .cost = 1 },
      .scenarios = { EACH("holds/", user_event_holds_command, command_names), ONE("set_before", set_user_event_holds_nothing),
        ONE("late_input", input_is_read_late), EACH("three/", command_waits_for_three, set_orders),
        EACH("long_list/", long_list_waits_for_each, list_places) } },
    { { "chains", .why = "Thousands of commands that wait for one another run in that order.",
        .spec = "API, Event Objects; Out-of-Order Execution of Kernels and Memory Object Commands", .cost = 0.3f },
      .scenarios = { EACH("", long_chain_runs_in_order, chains) } },
    { { "markers", .why = "Markers and barriers wait for their list, or else for all earlier commands; barriers block later ones.",
        .spec = "API, Markers, Barriers and Waiting for Events", .cost = 0.1f },
      .scenarios = { EACH("", fence_waits_and_blocks, fences) } },
    { { "flush", .why = "clFlush, blocking calls and the release of a queue submit its commands.",
        .spec = "API, Flush and Finish", .cost = 0.01f },
      .scenarios = { EACH("", call_flushes_queue, flushers) } },
    { { "finish", .why = "clFinish and clWaitForEvents return when all of their commands are complete.",
        .spec = "API, Flush and Finish; Event Objects", .cost = 0.1f },
      .scenarios = { EACH("", call_waits_for_all, ending_calls) } },
    { { "status", .why = "A command's status never goes back.", .spec = "API, Event Objects", .cost = 0.05f },
      .scenarios = { ONE("advances", status_only_advances) } })
/* clang-format on */
