#include "suites/engines/pass.h"

#include <math.h>
#include <stdlib.h>

enum { GROWTH = 4, TRIES = 3 };

/* A trial this long is not mostly overhead. */
static const double trial_seconds = 0.005;

/*
 * By the host's clock, so that a test does not depend on profiling. A long time may be the driver compiling
 * or a busy host, so it is measured again.
 */
static double time_launch(struct test *t, cl_kernel kernel, struct grid grid)
{
    double least = INFINITY;
    test_finish(t);
    for (int i = 0; i < TRIES && least >= trial_seconds; i++) {
        double begin = monotonic_seconds();
        test_launch(t, kernel, grid);
        test_finish(t);
        least = fmin(least, monotonic_seconds() - begin);
    }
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
        double seconds = time_launch(t, pass->kernel, GRID_1D(tried * local, local));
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
    if (size + GUARD_SIZE > test_device(t)->max_allocation)
        return false;
    struct source source = { .prelude = test_format(t, "#define ROUNDS %d\n", ROUNDS),
                             .files = { "engines/speed.cl" } };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "speed_trial");
    cl_mem out = test_buffer(t, size);
    TEST_ARGS(t, kernel, ARG(out), ARG_VALUE(cl_float, 1));

    size_t items = LEAST_ITEMS;
    while (items <= MOST_ITEMS && time_launch(t, kernel, GRID_1D(items, 0)) < trial_seconds)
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
