/* README.txt beside a reproducer: a bug report that can be pasted into a tracker as it is. */
#pragma once

#include "harness/results/causes.h"

/* What came of running a reproducer on the faulty device. */
enum showing { NOT_WRITTEN, NOT_RUN, NOT_SHOWN, SHOWN };

struct bug_report {
    const char *folder;
    const struct record *record;
    const cJSON *device, *run;
    const struct cause *cause; /* or NULL */
    enum showing kernel, program;
    const char *output; /* what the program printed, or why there is none */
};

void bug_report_write(const struct bug_report *report);
