/*
 * Inside the benchmark engine: what one process of a benchmark hands to the next, and the figure that they
 * make together. The supervisor gives each process the metrics of the one before, as its request.
 */
#pragma once

#include "harness/test/bench_statistics.h"
#include "harness/test/test.h"

bool is_first_process(const struct test *t);
/* Infinity in the first process. */
double greatest_earlier_figure(struct test *t);

/*
 * Brings the earlier processes' metrics in, and returns the figure of all so far. `own` is this process's
 * figure, with the interval of its samples.
 */
struct interval join_processes(struct test *t, struct interval own);
