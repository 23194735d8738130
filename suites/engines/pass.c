#include "suites/engines/pass.h"

#include <math.h>
#include <stdlib.h>

enum { GROWTH = 4, TRIES = 3 };

/* A trial this long is not mostly overhead. */
static const double trial_seconds = 0.005;

double timed_launch(struct test *t, cl_kernel kernel, struct grid grid)
{
    test_finish(t);
    const double begin = monotonic_seconds();
    test_launch(t, kernel, grid);
    test_finish(t);
    return monotonic_seconds() - begin;
}

/*
 * By the host's clock, so that a test does not depend on profiling. A long time may be the driver compiling
 * or a busy host, so it is measured again.
 */
static double least_launch_time(struct test *t, cl_kernel kernel, struct grid grid)
{
    double least = INFINITY;
    for (int i = 0; i < TRIES && least >= trial_seconds; i++)
        least = fmin(least, timed_launch(t, kernel, grid));
    return least;
}

/* Overhead and idle units make a small trial look slow, so the error is toward shorter launches. */
void divide_pass(struct test *t, struct pass *pass)
{
    pass->piece = 0;
    if (test_level(t) == LEVEL_SMOKE)
        return;
    const size_t local = pass->grid.local[0], groups = pass->grid.global[0] / local;
    const size_t units = MAX(test_device(t)->compute_units, 1u);
    for (size_t tried = units; tried < groups; tried *= GROWTH) {
        double seconds = least_launch_time(t, pass->kernel, GRID_1D(tried * local, local));
        double fitting = (double)tried * LAUNCH_SECONDS / seconds;
        if (fitting >= (double)groups)
            return;
        if (seconds >= trial_seconds) {
            pass->piece = MAX((size_t)fitting / units, (size_t)1) * units;
            return;
        }
    }
}

static void set_first_group(struct test *t, cl_kernel kernel, size_t group)
{
    TEST_ARGS(t, kernel, ARG_VALUE(cl_uint, group));
}

/* Each piece is flushed, or a driver could submit them as one job. */
static void enqueue_pieces(struct test *t, const struct pass *pass, struct launch *launch)
{
    const size_t local = pass->grid.local[0], groups = pass->grid.global[0] / local;
    for (size_t first = 0; first < groups; first += pass->piece) {
        struct grid grid = GRID_1D(MIN(pass->piece, groups - first) * local, local);
        set_first_group(t, pass->kernel, first);
        if (launch)
            launch_kernel(launch, pass->kernel, grid);
        else
            test_launch(t, pass->kernel, grid);
        CHECK_CL(t, clFlush(launch ? launch_queue(launch) : test_queue(t)));
    }
    set_first_group(t, pass->kernel, 0);
}

void run_pass(struct test *t, const struct pass *pass)
{
    if (pass->piece)
        enqueue_pieces(t, pass, NULL);
    else
        test_launch(t, pass->kernel, pass->grid);
}

void launch_pass(struct test *t, struct launch *launch, const struct pass *pass)
{
    if (pass->piece)
        enqueue_pieces(t, pass, launch);
    else
        launch_kernel(launch, pass->kernel, pass->grid);
}

/* The largest launch has 2^32 multiply-adds, which a fast device finishes within the time of a trial. */
static bool finishes_speed_trial(struct test *t)
{
    enum { ROUNDS = 4096, LEAST_ITEMS = 1 << 4, MOST_ITEMS = 1 << 18 };
    const size_t mark = test_mark(t), size = MOST_ITEMS * sizeof(cl_float);
    if (size + GUARD_SIZE > test_device(t)->max_allocation || !device_has(test_device(t), "compiler"))
        return false;
    struct source source = { .prelude = test_format(t, "#define ROUNDS %d\n", ROUNDS),
                             .files = { "engines/speed.cl" } };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "speed_trial");
    cl_mem out = test_buffer(t, size);
    TEST_ARGS(t, kernel, ARG(out), ARG_VALUE(cl_float, 1));

    size_t items = LEAST_ITEMS;
    while (items <= MOST_ITEMS && least_launch_time(t, kernel, GRID_1D(items, 0)) < trial_seconds)
        items *= GROWTH;
    test_release_to(t, mark);
    return items > MOST_ITEMS;
}

bool device_is_fast(struct test *t)
{
    static const char key;
    bool **fast = (bool **)test_worker_cache(t, &key, free);
    if (!*fast) {
        bool finishes = finishes_speed_trial(t);
        *fast = allocate(1, sizeof **fast);
        **fast = finishes;
    }
    return **fast;
}

size_t bench_size_beyond_cache(struct test *t)
{
    const struct device *device = test_device(t);
    if (test_level(t) == LEVEL_SMOKE)
        return 64 << 10;

    /* GPUs' drivers tend to report their first level of cache, and a fast one has a large last level. */
    cl_ulong size = device_is_fast(t) ? 256 << 20 : 64 << 20;
    while (size < 4 * device->cache_size && size < 512 << 20)
        size *= 2;
    while (size > 1 && (size + GUARD_SIZE > device->max_allocation || size > device->global_memory / 8))
        size /= 2;
    return size;
}

/* ---- Launches that cannot be divided ---- */

/* What this size's trial says would fit. Only a time that would end the growth is measured again. */
static double tried_size(struct test *t, size_t size, launch_trial *trial, const void *context)
{
    double fitting = 0;
    for (int i = 0; i < TRIES && fitting < 2 * (double)size; i++) {
        const size_t mark = test_mark(t);
        const struct random random = *test_random(t);
        fitting = fmax(fitting, (double)size * LAUNCH_SECONDS / trial(t, size, context));
        *test_random(t) = random;
        test_release_to(t, mark);
    }
    return fitting;
}

/* Overhead makes a small trial look slow, so each next one is as large as the last showed to be safe. */
size_t fitting_size(struct test *t, size_t least, size_t wanted, launch_trial *trial, const void *context)
{
    if (wanted <= least || test_device(t)->type & CL_DEVICE_TYPE_CPU)
        return wanted;
    for (size_t size = least;;) {
        const double fitting = tried_size(t, size, trial, context);
        if (fitting >= (double)wanted)
            return wanted;
        if (fitting < 2 * (double)size)
            return MAX((size_t)fitting, least);
        size = (size_t)fitting;
    }
}

size_t launch_size(struct test *t, size_t smoke, size_t standard, size_t exhaustive, launch_trial *trial,
                   const void *context)
{
    if (test_level(t) != LEVEL_EXHAUSTIVE)
        return test_size(t, smoke, standard, exhaustive);
    const size_t size = fitting_size(t, standard, exhaustive, trial, context);
    if (size < exhaustive)
        test_summary(t, "with smaller launches, for a slow device");
    return size;
}

struct command_trial {
    struct work (*setup)(struct test *t, size_t bytes);
};

static size_t power_of_two_within(size_t size)
{
    while (size & (size - 1))
        size &= size - 1;
    return size;
}

static double time_command(struct test *t, size_t bytes, const void *context)
{
    const size_t tried = power_of_two_within(bytes);
    const struct work work = ((const struct command_trial *)context)->setup(t, tried);
    return bench_estimate(t, &work) * (double)bytes / (double)tried;
}

size_t fitting_bytes(struct test *t, size_t wanted, struct work (*setup)(struct test *t, size_t bytes))
{
    const size_t bytes =
        power_of_two_within(fitting_size(t, 1 << 20, wanted, time_command, &(struct command_trial){ setup }));
    test_metric(t, "size", (double)bytes);
    return bytes;
}
