#include "suites/engines/timed_event.h"

#include "harness/repro/trace.h"

cl_int complete_timed_event(struct timed_event *timed)
{
    trace_statement(timed->event, "complete_event($);");
    if (atomic_exchange(&timed->completed, true))
        return CL_SUCCESS;
    trace_by_hand(true);
    cl_int error = clSetUserEventStatus(timed->event, CL_COMPLETE);
    trace_by_hand(false);
    return error;
}

static void *run_watchdog(void *argument)
{
    struct timed_event *timed = argument;
    sem_timedwait(&timed->stop, &timed->deadline);
    complete_timed_event(timed);
    return NULL;
}

static void stop_watchdog(void *object)
{
    struct timed_event *timed = object;
    sem_post(&timed->stop);
    pthread_join(timed->watchdog, NULL);
    sem_destroy(&timed->stop);
}

struct timed_event *create_timed_event(struct test *t, long timeout_ms)
{
    struct timed_event *timed = test_alloc(t, sizeof *timed);
    cl_int error;
    timed->event = test_own_event(t, clCreateUserEvent(test_device(t)->context, &error));
    CHECK_CREATED(t, "clCreateUserEvent", error);
    clock_gettime(CLOCK_REALTIME, &timed->deadline);
    const int64_t nanoseconds = timed->deadline.tv_nsec + timeout_ms * INT64_C(1000000);
    timed->deadline.tv_sec += nanoseconds / 1000000000;
    timed->deadline.tv_nsec = nanoseconds % 1000000000;
    if (sem_init(&timed->stop, 0, 0) || pthread_create(&timed->watchdog, NULL, run_watchdog, timed))
        test_error(t, "cannot start a thread");
    test_defer(t, stop_watchdog, timed);
    trace_statement(timed->event, "start_watchdog(&(struct watchdog){ $, %ld });", timeout_ms);
    return timed;
}
