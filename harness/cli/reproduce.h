/* From one failure in a results file to a folder with its reproducers, each of them run, and a bug report. */
#pragma once

#include "harness/repro/bug_report.h"
#include "harness/results/results.h"
#include "harness/runner/inventory.h"

struct failure_to_reproduce {
    const struct results *results;
    const struct record *record;
    const struct case_result *failed_case; /* NULL for a record without cases */
    bool only_that_case;                   /* and not an earlier failure of its test */
    const struct cause *cause;             /* or NULL */

    const struct driver *driver;
    const struct target *target;
    const struct words *arguments; /* for a worker */
    double timeout;
    bool all_calls;
};

struct reproduced {
    enum showing showing; /* the better of the two reproducers' */
    bool has_kernel;
    char *problem; /* why it is not SHOWN; the caller frees it */
};

/* The folder is empty. It stays so if the test no longer fails. */
struct reproduced reproduce(const struct failure_to_reproduce *failure, const char *folder);
void empty_reproducer_folder(const char *folder);
