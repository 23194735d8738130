/*
 * What each thread of a worker is doing in OpenCL, in a page that the supervisor shares. It can read that
 * after any death, and during a hang.
 */
#pragma once

#include "harness/calls/calls.h"

#include <stdatomic.h>

enum { FLIGHT_THREADS = 256 };

struct flight {
    struct {
        atomic_int id;
        atomic_int call; /* enum call_id */
    } threads[FLIGHT_THREADS];
    atomic_uint thread_count;
    /* A thread that is about to end the process waits until the supervisor has read its stack and reset this.
     */
    atomic_int dying_thread;
};

/* In a worker: shares the page behind the descriptor. A byte on `channel` wakes the supervisor. */
void flight_start(int descriptor, int channel);
/* Puts the handlers of fatal signals on top again, since drivers install their own at any time. */
void flight_watch_signals(void);
/* After this, exit() is the worker's own doing. */
void flight_expect_exit(void);

/* Returns the call within which this one is made, for flight_leave(). */
enum call_id flight_enter(enum call_id call);
void flight_leave(const enum call_id *outer);

/* The call that the thread is in, or else that of the first thread that is in one; or NULL. */
const char *flight_call(const struct flight *shared, int thread_id);
