/* One launch in which many work-items call atomic functions on shared cells, and its verdict. */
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

/* ---- Between the planning and the judging ---- */

struct step {
    cl_uint call, cell; /* as the kernel reads them */
};

/* Step n belongs to work-item n % items. There are as many cells as work-items. */
struct record {
    const struct performer *performer;
    size_t items, group_size, step_count;
    size_t stride; /* from the cells of one group to those of the next; 0 where all share them */
    struct step *steps;
    void *operands; /* for each step its value, and what it compares with */
    void *initial, *final, *returned;
    cl_uint *notes; /* bit 0: a compare-exchange said that it exchanged; above it, the sub-group */
};

static inline const struct call *call_of(const struct record *record, size_t n)
{
    return &record->performer->calls[record->steps[n].call];
}

static inline bool tells_nothing(const struct call *call)
{
    return call->operation->returns_nothing || call->style == RESULT_UNUSED;
}

static inline size_t cell_of_step(const struct record *record, size_t n)
{
    const size_t first = n % record->items / record->group_size * record->stride;
    return first +
           (call_of(record, n)->scope == SCOPE_SUB_GROUP ? record->notes[n] / 2 : record->steps[n].cell);
}

void judge_record(struct test *t, const struct record *record, struct matches *matches);

/* That the values fit no serial order. Empty where steps return nothing, or compute with floats. */
struct evidence trial_evidence(struct test *t, const struct record *record);
