/*
 * Benchmarks. A benchmark describes one launch and how to check it; it has no way to publish a figure.
 * The engine sizes the work, checks a launch, times launches that must each prove that they ran, checks
 * the last one in full, and only then records a figure. Several processes do so in turn, and how much they
 * differ gives the interval (docs/benchmarks.md).
 */
#pragma once

#include "harness/test/test.h"

enum unit {
    FLOPS_PER_SECOND,      /* "FLOP/s" */
    OPERATIONS_PER_SECOND, /* "OP/s": integer operations, atomics, calls of a builtin */
    BYTES_PER_SECOND,      /* "B/s" */
    ITEMS_PER_SECOND,      /* "item/s": pixels, launches, inferences */
    SECONDS,               /* "s": the time of a launch, divided by its amount */
};

/* One launch that is being enqueued. Its time runs from its first command's start to its last one's end. */
struct launch;
cl_command_queue launch_queue(const struct launch *launch);
/* The `event` argument for the launch's next OpenCL command; NULL under `host_clock`. */
cl_event *launch_event(struct launch *launch);
void launch_kernel(struct launch *launch, cl_kernel kernel, struct grid grid);

enum { WORK_OUTPUTS = 4 };

/* The engine finishes test_queue() before each launch, and the launch before each check. */
struct work {
    double amount; /* of one launch, in the unit's terms: operations, bytes or items */
    void *state;   /* the benchmark's own, from test_alloc() */

    /* A launch is either this kernel, with its arguments set, or whatever `enqueue` enqueues. */
    cl_kernel kernel;
    struct grid grid;
    void (*enqueue)(struct test *t, const struct work *work, struct launch *launch);

    /*
     * How each timed launch proves that it ran; one of the two is required.
     * `outputs`: buffers from test_buffer() that a launch writes without reading what they held. Parts are
     *     poisoned before each launch and compared afterwards, so the full check runs only twice.
     * `reset`: for all else (counters, images, host memory). It puts the output in a state that the check
     *     refuses. It and the check run, untimed, around every launch, so keep both cheap.
     */
    cl_mem outputs[WORK_OUTPUTS];
    void (*reset)(struct test *t, const struct work *work);

    /*
     * Optional: makes a launch proportional to `size`, by setting `amount` and the grid or arguments. The
     * engine doubles the size from `least_size` until a launch takes some milliseconds or the next would
     * pass `most_size`, so that it suits both a simulator and a large GPU. The last call holds.
     */
    void (*resize)(struct test *t, struct work *work, size_t size);
    size_t least_size, most_size;

    bool host_clock;  /* what is measured includes the host's part: a blocking call, a compilation */
    bool until_start; /* what is measured is the wait from queueing to the start, by the device's clock */

    /* Optional metrics of these names. `flops` and `bytes` are of one launch. */
    double flops, bytes, working_set;
    /* Optional: records metrics or a summary that follow from the time of a launch. */
    void (*annotate)(struct test *t, const struct work *work, double launch_seconds);
};

typedef struct work bench_setup(struct test *t);
/*
 * Judges what the latest launch wrote, as a test would. It must call test_checked() or an expect_*(). What
 * it, `reset` or `enqueue` gets from `t` is released after each launch.
 */
typedef void bench_check(struct test *t, const struct work *work);

/*
 * Registers a benchmark from a TESTS function. `about` gives why, needs, row, parameters, smoke, cost and
 * group, as for a test. Setup and check may record metrics of their own with test_metric().
 */
void bench_add(struct test_definition about, enum unit unit, bench_setup *setup, bench_check *check,
               const char *name_format, ...) PRINTF_LIKE(5);

/* BENCH("peak/launch/rate", ITEMS_PER_SECOND, rate_setup, rate_check, .why = "...") */
#define BENCH(name, unit, setup, check, ...)                                                                 \
    TESTS(bench_##setup)                                                                                     \
    {                                                                                                        \
        bench_add((struct test_definition){ __VA_ARGS__ }, unit, setup, check, "%s", name);                  \
    }

/*
 * The seconds of one launch, roughly and unchecked, for choosing between variants: the best of a few
 * launches, or of one where they are slow. It needs only the work's kernel and grid, or `enqueue`. Tests
 * may call it too.
 */
double bench_estimate(struct test *t, const struct work *work);

/* What a candidate costs, in any unit that all share; INFINITY if the device cannot run it. */
typedef double candidate_cost(struct test *t, size_t candidate, void *context);
#define NO_CANDIDATE SIZE_MAX
/*
 * For a setup: the cheapest of `count` candidates, or NO_CANDIDATE. Later processes try only those that came
 * near in the first, and none if that is only one. So a setup makes the same searches in the same order.
 */
size_t bench_search(struct test *t, size_t count, candidate_cost *cost, void *context);
/* For a costly check within a setup: false if this process or an earlier one has asked with the same text. */
bool bench_work_is_new(struct test *t, const char *text);
