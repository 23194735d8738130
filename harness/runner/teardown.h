/* A dismissed worker releases its context and exits, and a driver may fail at either. */
#pragma once

#include "harness/results/record.h"
#include "harness/runner/process.h"

struct teardown {
    struct process *worker;
    const struct task *last_task;
    bool released, never_opened;
    struct record *record; /* of driver/teardown, once something has failed */
};

/* Reads what the worker has sent. True once it has gone, or been silent for `timeout` seconds. */
bool teardown_follow(struct teardown *teardown, double timeout);
/* What releasing the context gave. */
void teardown_take_release(struct teardown *teardown, cl_int error);
