/* Decides what is unexpected: a baseline, and the lists of flaky and skipped tests. */
#pragma once

#include "harness/results/baseline.h"
#include "harness/results/filter.h"

struct gate {
    /* Set by the caller. */
    const char *baseline_path; /* may be NULL */
    bool update_baseline;
    bool strict_skips; /* a skip that the baseline does not list is unexpected */
    bool allow_flaky;
    struct filter flakes, skips;

    struct baseline baseline;
    struct baseline_header conditions; /* of the run */
    enum likeness likeness;
};

/* Reads the baseline for a run described by `run`. A bad file ends the program with EXIT_USAGE. */
void gate_open(struct gate *gate, const cJSON *run);
/* Ends the program with EXIT_USAGE if an update would rewrite the baseline of another device. */
void gate_check_device(const struct gate *gate, const cJSON *device);
void gate_close(struct gate *gate);

/* Sets the record's verdict, and what it tells of the baseline. */
void gate_judge(const struct gate *gate, struct record *record);
/*
 * Judges every record, against the updated baseline if one was asked for, and adds one for lost capabilities.
 * False if the baseline was not written.
 */
bool gate_finish(struct gate *gate, struct results *results);
