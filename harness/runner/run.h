/* What the supervisor is asked to do, and what it tells of its progress. */
#pragma once

#include "harness/results/gate.h"
#include "harness/results/journal.h"
#include "harness/runner/inventory.h"
#include "harness/runner/plan.h"

struct progress {
    size_t done, total;
    size_t unexpected;
    double fraction;  /* of the expected cost of what this sitting has to do */
    const char *test; /* one that is running, or NULL */
};

struct run {
    const struct plan *plan;
    enum level level;
    struct inventory *inventory;
    char *const *worker_arguments;
    unsigned jobs; /* 0 lets the supervisor choose */
    double timeout;
    bool rerun;

    const struct gate *gate;
    struct journal *journal;
    cJSON *results; /* gets the records; tests that already have one are not run */

    /* A record is judged, then shown to on_record(), which may add to it, then journalled. */
    void (*on_record)(void *context, cJSON *record, const struct test_definition *test,
                      const struct progress *progress);
    void (*on_tick)(void *context, const struct progress *progress);
    void *context;
};
