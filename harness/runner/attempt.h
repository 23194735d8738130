/* One worker's run of one test, as the supervisor follows it. A crash takes a test more than one attempt. */
#pragma once

#include "harness/results/filter.h"
#include "harness/results/record.h"
#include "harness/runner/inventory.h"
#include "harness/test/execute.h"

enum attempt_end {
    ATTEMPT_RUNNING,
    ATTEMPT_ANSWERED,    /* the test has ended, and the worker can go on */
    ATTEMPT_SPENT,       /* the test has ended, and the worker must be replaced */
    ATTEMPT_CUT_SHORT,   /* a case ended the worker or its context; the later ones need another */
    ATTEMPT_UNUSABLE,    /* the device could not be opened: the test never began */
    ATTEMPT_GROUP_BROKE, /* the worker died building the program of the test's whole group */
};

/* All that it takes to run attempts in workers of one's own. */
struct worker_recipe {
    const struct driver *driver;
    const struct target *target;
    char *const *arguments;
    double timeout;
};

struct attempt {
    /* Set by the caller. */
    const char *test, *only_cases;
    const struct filter *skips; /* may be NULL */
    const cJSON *earlier_cases; /* as in struct assignment; may be NULL */
    const cJSON *request;       /* for test_request(); may be NULL */
    enum purpose purpose;
    unsigned threads;
    bool shared_program;
    bool device_open; /* whether this worker has run a test before */

    double started, fraction, peak_mib;
    double patience;         /* from test_ends_soon(), or 0 */
    unsigned long oom_kills; /* the host's, at the start */
    bool in_shared_build;
    char *case_name, *doing;

    /* The test's record so far. Where it never began or its group broke, that failure is the case "main". */
    struct record *record;
    cJSON *cases;                  /* those that this attempt dealt with: { NAME: whether it passed } */
    struct record *failed_queries; /* or NULL */
    struct record *shared_refusal; /* the compiler's, of the group's program; or NULL */
    cJSON *builds;                 /* for SHOW_SOURCES: the worker's messages, each once; or NULL */
    cJSON *reply;                  /* the latest test_reply(), or NULL */
    bool out_of_memory;            /* the kernel killed the worker for want of it */
};

void attempt_start(struct attempt *attempt, struct process *worker, const struct target *target);
/* Reads what the worker has sent, and ends the attempt after `timeout` seconds of silence. */
enum attempt_end attempt_follow(struct attempt *attempt, struct process *worker, double timeout);
/* The two above, to the end or an interrupt. */
enum attempt_end attempt_run(struct attempt *attempt, struct process *worker, const struct target *target,
                             double timeout);
/* The same without a process: the request to serve, and each message of the worker. */
cJSON *attempt_request(struct attempt *attempt, const struct target *target);
enum attempt_end attempt_take(struct attempt *attempt, const cJSON *message);
void attempt_free(struct attempt *attempt);

/* Of a worker that has ended, or has been silent for `timeout` seconds. The caller frees *log. */
struct outcome outcome_of_death(struct process *worker, double timeout, struct ending *ending, char **log);
