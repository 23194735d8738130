/* Choosing a benchmark's algorithm and tile: by a short search, or as an earlier run did (--tuning). */
#pragma once

#include "harness/test/bench.h"
#include "suites/nn/conv/algorithm.h"

/* Pipelines that run one after another as one timed launch. */
struct schedule {
    const struct pipeline *pipelines;
    size_t count;
};
/* A work's `enqueue`, for a state that starts with a schedule. */
void enqueue_schedule(struct test *t, const struct work *work, struct launch *launch);

struct search {
    const struct algorithm *only; /* or NULL for every one that is `searched` */
    bool fixed_shape;             /* slower to search, since no program is shared, but nearer the truth */
    size_t index;                 /* of the layer within its benchmark */
    cJSON *timings;               /* or NULL; gets the seconds of each candidate */
};

/* The choice is not checked yet. It overwrites the operands' output. */
struct choice tune(struct test *t, const struct operands *operands, struct search search);
/* "ALGORITHM/TILE" */
const char *choice_text(struct test *t, struct choice choice);
/* Records the metric that --tuning reads. */
void record_choices(struct test *t, const struct request *requests, size_t count);
