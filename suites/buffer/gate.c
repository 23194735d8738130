#include "suites/buffer/gate.h"

#include "harness/repro/trace.h"

cl_int open_gate(struct gate *gate)
{
    trace_statement(gate->event, "open_gate($);");
    return atomic_exchange(&gate->open, true) ? CL_SUCCESS : clSetUserEventStatus(gate->event, CL_COMPLETE);
}

static void *keep_gate(void *argument)
{
    struct gate *gate = argument;
    sem_timedwait(&gate->dismissed, &gate->deadline);
    open_gate(gate);
    return NULL;
}

static void dismiss_keeper(void *object)
{
    struct gate *gate = object;
    sem_post(&gate->dismissed);
    pthread_join(gate->keeper, NULL);
    sem_destroy(&gate->dismissed);
}

struct gate *shut_gate(struct test *t, long patience_ms)
{
    struct gate *gate = test_alloc(t, sizeof *gate);
    cl_int error;
    gate->event = test_own_event(t, clCreateUserEvent(test_device(t)->context, &error));
    CHECK_CREATED(t, "clCreateUserEvent", error);
    clock_gettime(CLOCK_REALTIME, &gate->deadline);
    const int64_t nanoseconds = gate->deadline.tv_nsec + patience_ms * INT64_C(1000000);
    gate->deadline.tv_sec += nanoseconds / 1000000000;
    gate->deadline.tv_nsec = nanoseconds % 1000000000;
    if (sem_init(&gate->dismissed, 0, 0) || pthread_create(&gate->keeper, NULL, keep_gate, gate))
        test_error(t, "cannot start a thread");
    test_defer(t, dismiss_keeper, gate);
    trace_statement(gate->event, "start_keeper(&(struct keeper){ $, %ld });", patience_ms);
    return gate;
}
