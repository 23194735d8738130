#include "harness/test/bench_launch.h"

#include <math.h>

cl_command_queue launch_queue(const struct launch *launch)
{
    return launch->queue;
}

static void release_event(cl_event *event)
{
    if (*event)
        RELEASE(clReleaseEvent, *event);
    *event = NULL;
}

cl_event *launch_event(struct launch *launch)
{
    if (!launch->profiled)
        return NULL;
    if (launch->commands++ == 0)
        return &launch->first;
    release_event(&launch->last);
    return &launch->last;
}

void launch_kernel(struct launch *launch, cl_kernel kernel, struct grid grid)
{
    CHECK_CL(launch->test, enqueue_grid(launch->queue, kernel, &grid, launch_event(launch)));
}

static void release_events(void *object)
{
    struct launch *launch = object;
    release_event(&launch->first);
    release_event(&launch->last);
    launch->commands = 0;
}

struct launch *launch_prepare(struct test *t, const struct work *work)
{
    struct launch *launch = test_alloc(t, sizeof *launch);
    launch->test = t;
    launch->profiled = !work->host_clock;
    launch->queue = test_new_queue(t, launch->profiled ? CL_QUEUE_PROFILING_ENABLE : 0);
    test_defer(t, release_events, launch);
    return launch;
}

static double event_seconds(struct launch *launch, cl_event event, cl_profiling_info moment)
{
    if (!event)
        return 0;
    cl_ulong time;
    CHECK_CL(launch->test, clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL));
    if (!launch->origin)
        launch->origin = time;
    return (double)(int64_t)(time - launch->origin) * 1e-9;
}

struct timing launch_run(struct launch *launch, const struct work *work)
{
    struct test *t = launch->test;
    release_events(launch);
    test_finish(t);

    struct timing timing = { .host_begin = monotonic_seconds() };
    if (work->enqueue)
        work->enqueue(t, work, launch);
    else
        launch_kernel(launch, work->kernel, work->grid);
    CHECK_CL(t, clFinish(launch->queue));
    timing.host_end = monotonic_seconds();

    timing.queued = event_seconds(launch, launch->first, CL_PROFILING_COMMAND_QUEUED);
    timing.start = event_seconds(launch, launch->first, CL_PROFILING_COMMAND_START);
    timing.end = event_seconds(launch, launch->last ? launch->last : launch->first, CL_PROFILING_COMMAND_END);
    return timing;
}

/* A few round trips of a command that does next to nothing, and some time to enqueue each command. */
double launch_overhead(struct launch *launch)
{
    struct test *t = launch->test;
    cl_mem from = test_buffer(t, sizeof(cl_uint)), to = test_buffer(t, sizeof(cl_uint));
    test_finish(t);

    double trips[9];
    for (size_t i = 0; i < COUNT_OF(trips); i++) {
        double begin = monotonic_seconds();
        CHECK_CL(t, clEnqueueCopyBuffer(launch->queue, from, to, 0, 0, sizeof(cl_uint), 0, NULL, NULL));
        CHECK_CL(t, clFinish(launch->queue));
        trips[i] = monotonic_seconds() - begin;
    }
    return 100e-6 + 3 * median_interval(trips, COUNT_OF(trips)).median + 10e-6 * (double)launch->commands;
}

/* The device's time, unless it is plainly false: then the variants would be ranked by chance. */
static double plausible_seconds(struct timing timing)
{
    double host = timing.host_end - timing.host_begin, device = timing.end - timing.start;
    return device > host / 100 && device <= host ? device : host;
}

double bench_estimate(struct test *t, const struct work *work)
{
    size_t mark = test_mark(t);
    struct launch *launch = launch_prepare(t, work);
    launch_run(launch, work); /* some drivers compile at the first launch */

    double best = INFINITY, begin = monotonic_seconds();
    for (int i = 0; i < 5 && (i == 0 || monotonic_seconds() - begin < 0.02); i++)
        best = fmin(best, plausible_seconds(launch_run(launch, work)));
    test_release_to(t, mark);
    return best;
}
