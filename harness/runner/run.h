/* What the supervisor is asked to do, and what it tells of its progress. */
#pragma once

#include "harness/results/gate.h"
#include "harness/results/journal.h"
#include "harness/runner/inventory.h"
#include "harness/runner/plan.h"

struct progress {
    size_t done, total;
    size_t unexpected;
    double fraction;  /* of the expected cost of what this invocation has to do */
    const char *test; /* one that is running, or NULL */
};

struct run {
    const struct plan *plan;
    const struct selection *selection;
    struct inventory *inventory;
    char *const *worker_arguments;
    unsigned jobs;    /* 0 lets the supervisor choose */
    size_t max_fails; /* 0 for no limit */
    double timeout;
    unsigned processes; /* that measure a benchmark, one in each round over all of them */
    bool rerun;
    bool shared_programs; /* a test builds its group's program even if it runs without the others */

    const struct gate *gate;
    struct journal *journal;
    struct results *results; /* gets the records; tests that already have one are not run */

    /*
     * A record is judged, then shown to on_record(), which may add to it, then journalled. For a record under
     * driver/, `test` is one that the worker had.
     */
    void (*on_record)(void *context, struct record *record, const struct test_definition *test,
                      const struct progress *progress);
    void (*on_tick)(void *context, const struct progress *progress);
    void *context;
};
