/* Joins the results of shards, of devices, or of different tests into those of one run. */
#pragma once

#include "harness/results/results.h"

struct merge_problems {
    size_t conflicts; /* mismatched or doubled parts */
    size_t gaps;      /* missing or unfinished parts; the merged run is then not complete */
};

/* Complains of each problem by the files' names. A file that cannot be read ends the program. */
struct results results_merge(char *const *paths, size_t count, struct merge_problems *problems);
