/*
 * A user event that holds commands back. Nothing forbids a driver to block in clFlush until they have run,
 * and a test that fails waits for its queues, so a thread opens the gate when its patience runs out.
 */
#pragma once

#include "harness/test/test.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

struct gate {
    cl_event event;
    atomic_bool open; /* set before the event completes */
    struct timespec deadline;
    pthread_t keeper;
    sem_t dismissed;
};

struct gate *shut_gate(struct test *t, long patience_ms);
cl_int open_gate(struct gate *gate);
