/* The arithmetic of benchmarks: a median with its interval, and the audit of a device's clock. */
#pragma once

#include <stddef.h>

/* With fewer samples, not even their whole range holds the median 95 times in 100. */
enum { LEAST_SAMPLES = 6, MOST_SAMPLES = 1000 };

struct interval {
    double median, low, high;
};

/* The median and a 95% interval for it that assumes no distribution. Sorts the values. */
struct interval median_interval(double *values, size_t count);
/*
 * The median of two or more processes' positive figures, and a 95% interval from how much they differ:
 * Student's, on their logarithms. Sorts the values.
 */
struct interval interval_of_processes(double *values, size_t count);
/* Half the interval's width, as a fraction of the median. */
double interval_spread(struct interval interval);

/* One launch, in seconds on each clock. The two clocks have unrelated origins. */
struct timing {
    double host_begin, host_end; /* before the first enqueue, and after the wait */
    double queued, start, end;
};

/* The shortest of the device's times. One that is false counts as the host's, less the usual difference. */
double fastest_on_device(const struct timing *timings, size_t count);

/*
 * NULL if the device's times of these successive launches can be true; otherwise why not. `overhead` is the
 * time that the host may spend on a launch beyond the device's.
 */
const char *clock_disagreement(const struct timing *timings, size_t count, double overhead);
/* Likewise for the wait from `queued` to `start`. */
const char *wait_disagreement(const struct timing *timings, size_t count);
