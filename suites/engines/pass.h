/*
 * One kernel over a fixed amount of work, in as many launches as the device needs. A GPU's driver may reset
 * it when a launch takes long: Panfrost does after 500 ms. Inputs and results are the same however the pass
 * is divided. Work that cannot be divided is made smaller instead.
 */
#pragma once

#include "harness/test/bench.h"

/* The time to aim at for a long launch. It leaves room for a trial that was several times too fast. */
#define LAUNCH_SECONDS 0.1

/* The kernel's program starts with this file. */
#define PASS_FILE "engines/pass.cl"
/* As TEST_ARGS, for the parameters after PASS. */
#define PASS_ARGS(t, kernel, ...) TEST_ARGS(t, kernel, ARG_VALUE(cl_uint, 0), __VA_ARGS__)

struct pass {
    cl_kernel kernel; /* with its arguments set */
    struct grid grid; /* of one dimension; divide_pass() needs a local size */
    size_t piece;     /* the work-groups of each launch, or 0 for all at once */
};

/*
 * Sets `piece` by timing the first few work-groups, so it writes to the kernel's outputs. The smoke level's
 * work is too small to need it.
 */
void divide_pass(struct test *t, struct pass *pass);
/* Enqueues on test_queue() and does not wait. */
void run_pass(struct test *t, const struct pass *pass);
/* The same, as a part of a benchmark's launch. */
void launch_pass(struct test *t, struct launch *launch, const struct pass *pass);

/*
 * Whether the device needs a benchmark's largest size to be kept busy: it did 10^12 multiply-adds a second in
 * a short trial. There are only two classes, so that a device gets the same sizes from run to run.
 */
bool device_is_fast(struct test *t);
/* Bytes for each of a few buffers, a power of two: past the caches, within limits, small at smoke level. */
size_t bench_size_beyond_cache(struct test *t);

/* ---- Launches that cannot be divided ---- */

/* Does the work at that size and returns the seconds of its longest launch. */
typedef double launch_trial(struct test *t, size_t size, const void *context);
/*
 * The size from `least` to `wanted` at which a launch takes about LAUNCH_SECONDS. Trials start at `least`,
 * and leave no object and no trace in test_random(). Nothing resets a CPU, so one gets `wanted` without a
 * trial.
 */
size_t fitting_size(struct test *t, size_t least, size_t wanted, launch_trial *trial, const void *context);
/* As test_size(), but the exhaustive level goes only as far beyond the standard one as fits a launch. */
size_t launch_size(struct test *t, size_t smoke, size_t standard, size_t exhaustive, launch_trial *trial,
                   const void *context);
/* The bytes of a benchmark's one command: `wanted`, or the power of two below it that fits a launch. */
size_t fitting_bytes(struct test *t, size_t wanted, struct work (*setup)(struct test *t, size_t bytes));
/* Launches on test_queue(), waits, and returns the seconds by the host's clock. */
double timed_launch(struct test *t, cl_kernel kernel, struct grid grid);
