/* What the benchmarks of the peak suite share. */
#pragma once

#include "suites/engines/pass.h"

/* The amount a second, unchecked, for choosing between kernels. May resize the work. */
double rough_rate(struct test *t, struct work *work);

/*
 * Adds FAMILY/000008k up to FAMILY/524288k, a benchmark for each size of working set. Their setup gets the
 * size from working_set_size(), which skips where the device has no room for it.
 */
void add_over_working_sets(struct test_definition about, enum unit unit, bench_setup *setup,
                           bench_check *check, const char *family);
size_t working_set_size(struct test *t);
