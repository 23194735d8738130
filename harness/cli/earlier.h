/* Running again what a results file records. */
#pragma once

#include "harness/base/words.h"
#include "harness/results/results.h"

/*
 * Appends the command and the options that make a test behave as it did in that run. The file may be a
 * stranger's, so it may choose the tests' inputs but no program to run.
 */
void earlier_arguments(const struct results *results, struct words *arguments);

struct earlier_failures {
    struct words arguments; /* those above, and what else the failures need */
    struct words tests;     /* sorted */
    struct words device_ids;
};
/* Of the failures that failed that run. Ends the program if the file cannot be read. */
struct earlier_failures earlier_failures(const char *path);
void earlier_failures_free(struct earlier_failures *failures);
