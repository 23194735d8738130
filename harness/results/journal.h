/*
 * OUTPUT.journal: a line of JSON for each thing that happens, on disk before the run goes on. The first
 * line is the results file without its records.
 */
#pragma once

#include "harness/results/results.h"

struct journal {
    char *path; /* NULL makes every call do nothing */
    int descriptor;
    bool broken; /* after a failed write nothing is added, so a torn line is always the last */
    double opened_at, earlier_seconds;
    /* After a resume: { "DEVICE TEST": how often the host went down while it ran } */
    cJSON *outages;
};

/*
 * Starts the journal of `results`. With `resume`, it continues the one that exists and adds its records to
 * `results`. A journal that is damaged, in use or of another run ends the program with EXIT_USAGE.
 */
void journal_open(struct journal *journal, const char *output, struct results *results, bool resume);

/* Each complains and sets `broken` if the line did not reach the disk. */
void journal_start(struct journal *journal, size_t device, const char *test);
void journal_result(struct journal *journal, const struct record *record);

unsigned journal_outages(const struct journal *journal, size_t device, const char *test);
/* The journal of a run that is `done` has served its purpose, and goes. */
void journal_close(struct journal *journal, bool done);
