/* One launch in which many work-items call atomic functions on shared cells, and its check. */
#pragma once

#include "harness/test/expect.h"
#include "suites/atomic/calls.h"

struct trial {
    const struct performer *performer;
    /* Numbers of the performer's calls, all of one scope. A group makes one each round. */
    const unsigned *calls;
    size_t call_count;
    size_t items;   /* roughly */
    bool contended; /* otherwise each step has a cell to itself */
    bool with_nans; /* among the operands */
};

/* Of compare-exchanges that found the value they were looking for. */
struct matches {
    uint64_t exchanged, refused;
};

void run_trial(struct test *t, const struct trial *trial, struct matches *matches);

/* ---- Between the launch and the check ---- */

struct step {
    cl_uint call, cell; /* as the kernel reads them */
};

/* Step n belongs to work-item n % items. There are as many cells as work-items. */
struct trial_log {
    const struct performer *performer;
    size_t items, group_size, step_count;
    size_t stride; /* from the cells of one group to those of the next; 0 where all share them */
    struct step *steps;
    void *operands; /* for each step its value, and what it compares with */
    void *initial, *final, *returned;
    cl_uint *notes; /* bit 0: a compare-exchange said that it exchanged; above it, the sub-group */
};

static inline const struct call *call_of(const struct trial_log *log, size_t n)
{
    return &log->performer->calls[log->steps[n].call];
}

static inline bool tells_nothing(const struct call *call)
{
    return call->operation->returns_nothing || call->style == RESULT_UNUSED;
}

static inline size_t cell_of_step(const struct trial_log *log, size_t n)
{
    const size_t first = n % log->items / log->group_size * log->stride;
    return first + (call_of(log, n)->scope == SCOPE_SUB_GROUP ? log->notes[n] / 2 : log->steps[n].cell);
}

void judge_log(struct test *t, const struct trial_log *log, struct matches *matches);

/* That the values fit no serial order. Empty where steps return nothing, or compute with floats. */
struct evidence trial_evidence(struct test *t, const struct trial_log *log);
