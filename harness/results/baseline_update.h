/* Rewrites a baseline so that it expects the results of a run on one device. */
#pragma once

#include "harness/results/baseline.h"
#include "harness/results/filter.h"

struct update {
    const struct baseline *baseline;
    const struct baseline_header *conditions; /* of the run */
    const struct results *results;            /* judged by `baseline` */
    const struct filter *flakes;
    bool with_skips; /* list the skipped tests too */
};

/* Comments stay, and so do the lines that still hold, and those of tests that gave no steady verdict. */
bool baseline_update(const struct update *update, const char *path);
