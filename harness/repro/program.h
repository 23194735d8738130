/* Turns the trace that a worker left in a folder into a stand-alone program there. */
#pragma once

#include "harness/results/record.h"

struct reproduction {
    const char *folder;
    const struct record *record; /* of the traced failure */
    const cJSON *device;
    double timeout;
    bool all_calls; /* keep those too that the failure seems not to depend on */
};

/* Returns NULL, or why no program could be made. */
const char *reproduction_write(const struct reproduction *reproduction);
void reproduction_remove_trace(const char *folder);
