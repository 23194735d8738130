/* One try at one test in one worker, as the supervisor follows it. */
#pragma once

#include "harness/results/record.h"
#include "harness/runner/inventory.h"

enum attempt_end {
    ATTEMPT_RUNNING,
    ATTEMPT_ANSWERED,    /* the worker sent a record, and can go on */
    ATTEMPT_FATAL,       /* a crash, a hang or a lost context */
    ATTEMPT_UNUSABLE,    /* the device could not be opened: the test never began */
    ATTEMPT_GROUP_BROKE, /* the worker died building the program of the test's whole group */
};

struct attempt {
    /* Set by the caller. */
    const char *test;
    unsigned threads;
    bool with_group;
    bool device_open; /* whether this worker has run a test before */

    double started, fraction, peak_mib;
    bool in_group_build;
    char *doing;

    cJSON *record; /* once it has ended; for ATTEMPT_UNUSABLE, its message says why */
    bool killed;   /* by a SIGKILL that was not ours: the out-of-memory killer's, as a rule */
};

void attempt_start(struct attempt *attempt, struct process *worker, const struct target *target);
/* Reads what the worker has sent, and ends the attempt after `timeout` seconds of silence. */
enum attempt_end attempt_follow(struct attempt *attempt, struct process *worker, double timeout);
