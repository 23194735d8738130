/* The options of `run` and `bench`, which `list`, `describe` and the workers share. */
#pragma once

#include "harness/cli/arguments.h"
#include "harness/cli/conclude.h"
#include "harness/cli/earlier.h"
#include "harness/runner/plan.h"
#include "harness/test/execute.h"

enum { DEFAULT_SEED = 1, DEFAULT_TIMEOUT = 120, DEFAULT_PROCESSES = 5 };

struct run_options {
    struct settings settings;
    struct selection selection;
    struct words patterns, devices, baselines, skips, flakes;
    struct outputs outputs;
    unsigned jobs;
    double timeout;
    bool resume, no_rerun, update_baseline, strict_skips, allow_flaky, shared_programs, quiet, foreground,
        source;
    size_t max_fails;
    const char *failed_path;
    struct earlier_failures failed;
    struct words *suite_values; /* for each of suite_options() */
};

/* argv[0] is "run", "bench", "list" or "describe". Ends the program on a mistake. */
void run_options_parse(struct run_options *options, int argc, char **argv);
void run_options_free(struct run_options *options);

/* NULL gives the default. */
double parse_timeout(const char *text);

/* Ends the program if a pattern selects nothing. */
struct plan run_options_plan(const struct run_options *options);

/* The files that the command reads. */
struct words run_options_inputs(const struct run_options *options);

/* A results file, without devices or records, whose "run" holds these options. */
struct results run_options_results(const struct run_options *options);
/* The reverse: appends the command and the options that make a test behave as it did in `run`. */
void run_arguments(const cJSON *run, struct words *arguments);
