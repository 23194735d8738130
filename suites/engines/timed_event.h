/*
 * A user event that a watchdog thread completes after a timeout, unless the test has done so first. A driver
 * may block in clFlush until its commands have run, and a failed test waits for its queues: without the
 * watchdog, either would wait for ever.
 */
#pragma once

#include "harness/test/test.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

struct timed_event {
    cl_event event;
    atomic_bool completed; /* set just before the event's status is */
    struct timespec deadline;
    pthread_t watchdog;
    sem_t stop;
};

struct timed_event *create_timed_event(struct test *t, long timeout_ms);
/* Does nothing if the event is complete already. */
cl_int complete_timed_event(struct timed_event *timed);
