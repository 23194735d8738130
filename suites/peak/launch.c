/* What it costs to launch a kernel that does next to nothing. */
#include "harness/test/bench.h"
#include "harness/test/expect.h"

static void enqueue_counts(struct test *t, const struct work *work, struct launch *launch)
{
    (void)t;
    for (size_t i = 0; i < (size_t)work->amount; i++)
        launch_kernel(launch, work->kernel, work->grid);
}

static void clear_count(struct test *t, const struct work *work)
{
    const cl_uint zero = 0;
    test_write(t, work->state, 0, &zero, sizeof zero);
}

static void check_count(struct test *t, const struct work *work)
{
    cl_uint expected = (cl_uint)work->amount;
    expect_values(t, "the count of launches", U32, test_read(t, work->state), &expected, 1);
}

static struct work counting(struct test *t, unsigned launches)
{
    cl_mem count = test_buffer(t, sizeof(cl_uint));
    cl_kernel kernel =
        test_kernel(t, test_program(t, (struct source){ .files = { "peak/launch.cl" } }), "peak_count");
    TEST_ARGS(t, kernel, ARG(count));
    return (struct work){ .amount = launches,
                          .state = count,
                          .kernel = kernel,
                          .grid = GRID_1D(1, 1),
                          .enqueue = enqueue_counts,
                          .reset = clear_count,
                          .host_clock = true };
}

static struct work setup_dispatch(struct test *t)
{
    struct work work = counting(t, 1);
    work.host_clock = false;
    work.until_start = true;
    return work;
}

static struct work setup_round_trip(struct test *t)
{
    return counting(t, 1);
}

static struct work setup_rate(struct test *t)
{
    return counting(t, test_size(t, 16, 1000, 1000));
}

BENCH("peak/launch/latency", SECONDS, setup_dispatch, check_count,
      .why = "The time from queueing a kernel on an idle device to its start.")
BENCH("peak/launch/round_trip", SECONDS, setup_round_trip, check_count,
      .why = "The time to enqueue a kernel and wait for it.")
BENCH("peak/launch/rate", ITEMS_PER_SECOND, setup_rate, check_count,
      .why = "How many kernels an in-order queue runs in a second.", .smoke = true)
