/* Inside the benchmark engine: running one launch under both clocks. */
#pragma once

#include "harness/test/bench.h"
#include "harness/test/bench_statistics.h"

struct launch {
    struct test *test;
    cl_command_queue queue;
    bool profiled;
    cl_event first, last; /* `last` stays NULL for a single command */
    size_t commands;
    cl_ulong origin; /* of the device's times, so that a double holds them to the nanosecond */
};

/* For any number of launches of this work. */
struct launch *launch_prepare(struct test *t, const struct work *work);
/* Enqueues the work and waits for it. The device's times are 0 where the launch has no events. */
struct timing launch_run(struct launch *launch, const struct work *work);
/* What the host may spend on a launch like the latest, beyond the device's time. */
double launch_overhead(struct launch *launch);
