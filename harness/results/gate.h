/* Decides what is unexpected: a baseline, and the lists of flaky and skipped tests. */
#pragma once

#include "harness/results/baseline.h"
#include "harness/results/filter.h"

struct gate {
    /* Set by the caller. */
    const char *baseline_path; /* may be NULL */
    bool update_baseline;
    bool strict_skips; /* a skip that the baseline does not list is unexpected */
    struct filter flakes, skips;

    struct baseline baseline;
};

/* Reads the baseline for a run described by `run`. A bad file ends the program with EXIT_USAGE. */
void gate_open(struct gate *gate, const cJSON *run);
void gate_close(struct gate *gate);

/* Sets the record's "verdict", and its "baseline" where that lists the test. */
void gate_judge(const struct gate *gate, cJSON *record);
/* Judges every record, against the updated baseline if one was asked for. False if that was not written. */
bool gate_finish(struct gate *gate, cJSON *results);
