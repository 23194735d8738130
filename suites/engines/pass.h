/*
 * One kernel over a fixed amount of work, in as many launches as the device needs. A GPU's driver may reset
 * it when a launch takes long: Panfrost does after 500 ms. Inputs and results are the same however the pass
 * is divided.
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
