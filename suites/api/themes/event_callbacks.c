/* Callbacks on events, what they may do, and events that fail. */
#include "suites/api/themes/commands.h"

enum moment { WHILE_HELD, WHEN_COMPLETE, THEN_RELEASED };

struct registration {
    const char *name;
    cl_int status;
    enum moment moment;
    bool on_user_event;
};

static const struct registration registrations[] = {
    { "submitted/before", CL_SUBMITTED, WHILE_HELD, false },
    { "submitted/after", CL_SUBMITTED, WHEN_COMPLETE, false },
    { "submitted/released", CL_SUBMITTED, THEN_RELEASED, false },
    { "submitted/user_event", CL_SUBMITTED, WHILE_HELD, true },
    { "running/before", CL_RUNNING, WHILE_HELD, false },
    { "running/after", CL_RUNNING, WHEN_COMPLETE, false },
    { "running/released", CL_RUNNING, THEN_RELEASED, false },
    { "running/user_event", CL_RUNNING, WHILE_HELD, true },
    { "complete/before", CL_COMPLETE, WHILE_HELD, false },
    { "complete/after", CL_COMPLETE, WHEN_COMPLETE, false },
    { "complete/released", CL_COMPLETE, THEN_RELEASED, false },
    { "complete/user_event", CL_COMPLETE, WHILE_HELD, true },
    { "complete/set_user_event", CL_COMPLETE, WHEN_COMPLETE, true },
};

static void callback_comes_once(struct scene *s, int variant)
{
    const struct registration *r = &registrations[variant];
    struct job job = prepare_job(s, READ, scene_queue(s));
    struct calls *calls = scene_calls(s);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = r->on_user_event ? gate->event : enqueue_job(s, &job, gate->event);
    if (r->moment != WHEN_COMPLETE)
        OK(s, clSetEventCallback(event, r->status, note_event, calls));
    if (r->moment == THEN_RELEASED)
        scene_release(s, event);
    give_head_start(s, job.queue);
    const int early = calls->count;
    if (r->status != CL_SUBMITTED && !gate->opened)
        must_equal(s, "the calls before the user event is set", early, 0);
    scene_open_gate(s, gate);
    OK(s, clFinish(job.queue));
    if (r->moment == WHEN_COMPLETE)
        OK(s, clSetEventCallback(event, r->status, note_event, calls));
    await_calls(s, "the callback", calls, 1);
    scene_sleep(HEAD_START);
    await_calls(s, "the callback", calls, 1);
    must_be(s, "the callback's event", calls->object, event, "the one that it was set on");
    /* OpenCL 1.2 passes the command's status, which may be a later one. */
    must_lie_in(s, "the callback's status", calls->status, s->version < 200 ? CL_COMPLETE : r->status,
                r->status);
}

static void every_command_calls_back(struct scene *s, int command)
{
    struct job job = prepare_job(s, command, scene_queue(s));
    struct calls *calls = scene_calls(s);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = enqueue_job(s, &job, gate->event);
    OK(s, clSetEventCallback(event, CL_COMPLETE, note_event, calls));
    scene_open_gate(s, gate);
    OK(s, clFinish(job.queue));
    await_calls(s, "the callback", calls, 1);
    must_equal(s, "the callback's status", calls->status, CL_COMPLETE);
    must_have_run(s, &job);
}

static void many_callbacks_come(struct scene *s, int unused)
{
    (void)unused;
    enum { CALLBACKS = 300 };
    struct job job = prepare_job(s, READ, scene_queue(s));
    struct calls *each[CALLBACKS], *shared = scene_calls(s);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = enqueue_job(s, &job, gate->event);
    for (size_t i = 0; i < CALLBACKS; i++) {
        OK(s, clSetEventCallback(event, CL_COMPLETE, note_event, each[i] = scene_calls(s)));
        OK(s, clSetEventCallback(event, CL_COMPLETE, note_event, shared));
    }
    scene_open_gate(s, gate);
    OK(s, clFinish(job.queue));
    for (size_t i = 0; i < CALLBACKS; i++)
        await_calls(s, "one of many callbacks", each[i], 1);
    await_calls(s, "a callback that was set many times", shared, CALLBACKS);
}

enum deed {
    QUERY = 1,
    SET_USER_EVENT = 2,
    RELEASE_EVENT = 4,
    RELEASE_BUFFER = 8,
    SET_CALLBACK = 16,
    ENQUEUE = 32
};

enum trigger { A_COMMAND, A_USER_EVENT, A_SET_USER_EVENT };

struct errand {
    const char *name;
    unsigned deeds;
    enum trigger trigger;
};

static const struct errand errands[] = {
    { "query", QUERY, A_COMMAND },
    { "set_user_event", SET_USER_EVENT, A_COMMAND },
    { "release_event", RELEASE_EVENT, A_COMMAND },
    { "release_buffer", RELEASE_BUFFER, A_COMMAND },
    { "set_callback", SET_CALLBACK, A_COMMAND },
    { "enqueue", ENQUEUE, A_COMMAND },
    { "user_event/query", QUERY, A_USER_EVENT },
    { "user_event/set_user_event", SET_USER_EVENT, A_USER_EVENT },
    { "user_event/release_event", RELEASE_EVENT, A_USER_EVENT },
    { "user_event/set_and_release", SET_USER_EVENT | RELEASE_EVENT, A_USER_EVENT },
    { "user_event/set_callback", SET_CALLBACK, A_USER_EVENT },
    { "user_event/enqueue", ENQUEUE, A_USER_EVENT },
    { "already_set/release_event", RELEASE_EVENT, A_SET_USER_EVENT },
};

/* data[] has the errand, a user event or the calls of a second callback, a buffer and a queue. */
static cl_int do_deeds(cl_event event, struct calls *calls)
{
    static const cl_uint zeros[WORDS];
    const unsigned deeds = ((const struct errand *)calls->data[0])->deeds;
    cl_int code = CL_SUCCESS, status = CL_COMPLETE;
    if (deeds & QUERY)
        code = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (deeds & SET_USER_EVENT && !(code = clSetUserEventStatus(calls->data[1], CL_COMPLETE)))
        code = clReleaseEvent(calls->data[1]);
    if (deeds & RELEASE_EVENT && !code)
        code = clReleaseEvent(event);
    if (deeds & RELEASE_BUFFER)
        code = clReleaseMemObject(calls->data[2]);
    if (deeds & SET_CALLBACK)
        code = clSetEventCallback(event, CL_COMPLETE, note_event, calls->data[1]);
    if (deeds & ENQUEUE && !(code = clEnqueueWriteBuffer(calls->data[3], calls->data[2], CL_FALSE, 0,
                                                         sizeof zeros, zeros, 0, NULL, NULL)))
        code = clFlush(calls->data[3]);
    return code ? code : status;
}

static void CL_CALLBACK run_errand(cl_event event, cl_int status, void *calls)
{
    (void)status;
    note_call(calls, event, do_deeds(event, calls));
}

/* data[] has the user event and the queue. */
static void *set_and_finish(void *argument)
{
    struct calls *calls = argument;
    const cl_int code = clSetUserEventStatus(calls->data[0], CL_COMPLETE);
    note_call(calls, NULL, code ? code : clFinish(calls->data[1]));
    return NULL;
}

/* On another thread, since a driver that holds a lock during callbacks would stop this one for good. */
static void let_callback_run(struct scene *s, cl_event start, cl_command_queue queue)
{
    struct calls *returns = scene_calls(s);
    returns->data[0] = start;
    returns->data[1] = queue;
    pthread_t thread;
    s->abandoned = true;
    if (pthread_create(&thread, NULL, set_and_finish, returns) != 0)
        scene_fail(s, ENDS_UNABLE, "start a thread", "", "none");
    pthread_detach(thread);
    for (int waited = 0; !returns->count; waited++) {
        if (waited == PATIENCE)
            scene_fail(s, ENDS_HUNG, "clSetUserEventStatus and clFinish, which lead to the callback",
                       "a return", "none in %d s", PATIENCE / 1000);
        scene_sleep(1);
    }
    s->abandoned = false;
    must_succeed(s, "clSetUserEventStatus or clFinish", returns->status);
}

static void callback_makes_calls(struct scene *s, int variant)
{
    const struct errand *errand = &errands[variant];
    for (unsigned round = 0; round < 10 * s->effort; round++) {
        struct job job = prepare_job(s, READ, scene_queue(s));
        struct calls *calls = scene_calls(s), *second = scene_calls(s);
        cl_event next =
            errand->deeds & SET_USER_EVENT ? CREATE(s, AN_EVENT, clCreateUserEvent, s->context) : NULL;
        if (next)
            OK(s, clRetainEvent(next)); /* for the callback */
        memcpy(calls->data, (const void *[]){ errand, next ? (void *)next : second, job.buffer, job.queue },
               sizeof calls->data);
        cl_event start = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
        cl_event event = errand->trigger == A_COMMAND ? enqueue_job(s, &job, start) : start;
        if (errand->trigger == A_SET_USER_EVENT)
            OK(s, clSetUserEventStatus(start, CL_COMPLETE));
        const cl_int code = clSetEventCallback(event, CL_COMPLETE, run_errand, calls);
        if (!code && errand->deeds & RELEASE_EVENT)
            scene_disown(s, event);
        if (!code && errand->deeds & RELEASE_BUFFER)
            scene_disown(s, job.buffer);
        if (errand->trigger != A_SET_USER_EVENT)
            let_callback_run(s, start, job.queue);
        must_succeed(s, "clSetEventCallback", code);
        s->abandoned = true; /* if the callback never returns */
        await_calls(s, "the callback", calls, 1);
        s->abandoned = false;
        must_equal(s,
                   errand->deeds & QUERY ? "the status that a callback for CL_COMPLETE is told by a query"
                                         : "the result of a call in a callback",
                   calls->status, 0);
        if (next)
            OK(s, clWaitForEvents(1, &next));
        if (errand->deeds & SET_CALLBACK)
            await_calls(s, "a callback that a callback set", second, 1);
        if (errand->deeds & ENQUEUE)
            must_hold(s, "what a callback wrote", job.queue, job.buffer, scene_memory(s, WORDS_SIZE));
    }
}

enum { FAILURE = -5 };

static void fail_user_event(struct scene *s, int unused)
{
    (void)unused;
    s->subject = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    OK(s, clSetUserEventStatus(s->subject, FAILURE));
}

static void status_is_the_error(struct scene *s, int unused)
{
    (void)unused;
    must_equal(s, "the status of a user event that was set to -5", event_status(s, s->subject), FAILURE);
}

static void wait_gives_an_error(struct scene *s, int unused)
{
    (void)unused;
    must_give(s, "clWaitForEvents on a failed event", clWaitForEvents(1, (cl_event[]){ s->subject }),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void late_callback_gets_the_error(struct scene *s, int unused)
{
    (void)unused;
    struct calls *calls = scene_calls(s);
    OK(s, clSetEventCallback(s->subject, CL_COMPLETE, note_event, calls));
    await_calls(s, "a callback on a user event that has failed", calls, 1);
    must_equal(s, "the callback's status", calls->status, FAILURE);
}

static void callback_gets_the_error(struct scene *s, int unused)
{
    (void)unused;
    struct calls *calls = scene_calls(s);
    cl_event user = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    OK(s, clSetEventCallback(user, CL_COMPLETE, note_event, calls));
    OK(s, clSetUserEventStatus(user, FAILURE));
    scene_release(s, user);
    await_calls(s, "a callback on a user event that is set to -5 and released", calls, 1);
    must_equal(s, "the callback's status", calls->status, FAILURE);
}

static const struct scenario user_event_checks[] = { ONE("status", status_is_the_error),
                                                     ONE("wait", wait_gives_an_error),
                                                     ONE("callback", callback_gets_the_error),
                                                     ONE("late_callback", late_callback_gets_the_error),
                                                     { 0 } };

static const char *const user_event_row[] = { "user_event" };

struct dependent {
    const char *name;
    bool through_other_queue; /* it waits for a marker there, which waits for the user event */
};

static const struct dependent dependents[] = {
    { "read", false },
    { "second_in_line", true },
};

struct termination {
    struct job job;
    cl_event event;
    struct calls *calls;
};

/* A terminated command may take its context with it, so it gets its own. */
static void terminate_command(struct scene *s, int variant)
{
    const struct dependent *dependent = &dependents[variant];
    scene_new_context(s, 1, &s->device);
    struct termination *ended = s->subject = scene_memory(s, sizeof *ended);
    ended->job = prepare_job(s, READ, scene_queue(s));
    struct job marker = { MARKER, .queue = dependent->through_other_queue ? scene_new_queue(s, 0) : NULL };
    struct gate *gate = scene_gate(s, FAILURE);
    ended->event =
        enqueue_job(s, &ended->job, marker.queue ? enqueue_job(s, &marker, gate->event) : gate->event);
    OK(s, clSetEventCallback(ended->event, CL_COMPLETE, note_event, ended->calls = scene_calls(s)));
    /* A flush that blocks until the gate opens may report the failure. */
    for (int i = !marker.queue; i <= 1; i++) {
        const cl_int code = clFlush(i ? ended->job.queue : marker.queue);
        must_succeed(s, "clFlush", gate->opened ? CL_SUCCESS : code);
    }
    scene_open_gate(s, gate);
}

static void command_has_failed(struct scene *s, int unused)
{
    (void)unused;
    const struct termination *ended = s->subject;
    const char *what = "a command that waits for a failed event";
    must_lie_in(s, scene_text(s, "the status of %s", what), await_status(s, what, ended->event, CL_COMPLETE),
                INT64_MIN, -1);
}

static void command_fails_a_wait(struct scene *s, int unused)
{
    (void)unused;
    const struct termination *ended = s->subject;
    await_status(s, "a command that waits for a failed event", ended->event, CL_COMPLETE);
    must_give(s, "clWaitForEvents on a terminated command", clWaitForEvents(1, &ended->event),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void command_calls_back_with_error(struct scene *s, int unused)
{
    (void)unused;
    const struct termination *ended = s->subject;
    await_calls(s, "the callback of a terminated command", ended->calls, 1);
    must_lie_in(s, "the callback's status", ended->calls->status, INT64_MIN, -1);
}

static void command_did_not_run(struct scene *s, int unused)
{
    (void)unused;
    const struct termination *ended = s->subject;
    scene_sleep(HEAD_START);
    must_match(s, "the memory of a terminated read", ended->job.host, scene_words(s, 3), WORDS);
}

static const struct scenario termination_checks[] = { ONE("status", command_has_failed),
                                                      ONE("wait", command_fails_a_wait),
                                                      ONE("callback", command_calls_back_with_error),
                                                      ONE("not_run", command_did_not_run),
                                                      { 0 } };

/* clang-format off */
THEME(events,
    { { "callbacks", .why = "A callback comes once, with its event and status, when that status is reached or passed.",
        .spec = "API, Event Objects", .cost = 0.5f },
      .scenarios = { EACH("", callback_comes_once, registrations), EACH("command/", every_command_calls_back, command_names),
        ONE("many", many_callbacks_come) } },
    { { "in_callback", .why = "A callback may make any call that does not block.", .spec = "API, Event Objects", .cost = 0.5f },
      .scenarios = { EACH("", callback_makes_calls, errands) } },
    { { "failed", .why = "A user event with an error terminates what waits for it, and statuses, waits and callbacks tell so.",
        .spec = "API, Event Objects", .cost = 1 },
      .scenarios = { EACH_CHECKED("", fail_user_event, user_event_row, user_event_checks),
        EACH_CHECKED("", terminate_command, dependents, termination_checks) } })
/* clang-format on */
