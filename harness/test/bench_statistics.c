#include "harness/test/bench_statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const double clock_drift = 0.02; /* between two honest clocks, generously */
static const double unexplained = 0.05; /* of a launch's time on the host, beyond the overhead */

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* How many samples may be left out at each end. The number of samples below the median is binomial. */
static size_t samples_outside(size_t count)
{
    double log_chance = -(double)count * log(2), tail = exp(log_chance);
    size_t outside = 0;
    for (;; outside++) {
        log_chance += log((double)(count - outside) / (double)(outside + 1));
        tail += exp(log_chance);
        if (tail > 0.025)
            return outside;
    }
}

struct interval median_interval(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    size_t outside = samples_outside(count);
    return (struct interval){ .median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                              .low = values[outside],
                              .high = values[count - 1 - outside] };
}

/* What a value of Student's distribution stays within 95 times in 100. */
static double student_95(size_t freedom)
{
    static const double few[] = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365 };
    const double n = (double)freedom;
    return freedom && freedom <= sizeof few / sizeof *few ? few[freedom - 1]
                                                          : 1.96 + 2.372 / n + 3.1 / (n * n);
}

struct interval interval_of_processes(double *values, size_t count)
{
    const double median = median_interval(values, count).median, n = (double)count;
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(values[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(values[i]) - mean, 2);
    const double factor = exp(student_95(count - 1) * sqrt(squares / (n - 1) / n));
    return (struct interval){ median, median / factor, median * factor };
}

double interval_spread(struct interval interval)
{
    return (interval.high - interval.low) / 2 / interval.median;
}

double fastest_on_device(const struct timing *timings, size_t count)
{
    double gaps[MOST_SAMPLES], fastest = INFINITY;
    for (size_t i = 0; i < count; i++)
        gaps[i] = timings[i].host_end - timings[i].host_begin - (timings[i].end - timings[i].start);
    const double usual_gap = median_interval(gaps, count).median;
    for (const struct timing *timing = timings; timing < timings + count; timing++)
        fastest = fmin(fastest,
                       fmax(timing->end - timing->start, timing->host_end - timing->host_begin - usual_gap));
    return fastest;
}

/* Each launch lies within its time on the host, which bounds the whole span however busy the host is. */
static bool rates_agree(const struct timing *first, const struct timing *last)
{
    double span = last->end - first->start;
    return span <= (last->host_end - first->host_begin) * (1 + clock_drift) &&
           span >= (last->host_begin - first->host_end) * (1 - clock_drift);
}

const char *clock_disagreement(const struct timing *timings, size_t count, double overhead)
{
    size_t empty = 0, too_long = 0, too_short = 0;
    for (size_t i = 0; i < count; i++) {
        double host = timings[i].host_end - timings[i].host_begin;
        double device = timings[i].end - timings[i].start;
        empty += !(device > 0);
        too_long += device > host * (1 + clock_drift);
        too_short += device < host * (1 - unexplained) - overhead;
    }
    if (empty)
        return "a launch ends no later than it starts";
    if (!rates_agree(&timings[0], &timings[count - 1]))
        return "the two clocks run at different rates";
    if (too_long > count / 4)
        return "launches last longer than the host waited for them";
    /* A busy host is late for many launches, but a false time is false for most. */
    if (too_short > count / 2)
        return "launches are much shorter than the host waited for them";
    return NULL;
}

const char *wait_disagreement(const struct timing *timings, size_t count)
{
    size_t impossible = 0;
    for (size_t i = 0; i < count; i++) {
        double wait = timings[i].start - timings[i].queued;
        impossible += !(wait > 0) || wait > (timings[i].host_end - timings[i].host_begin) * (1 + clock_drift);
    }
    return impossible > count / 4 ? "the wait for a launch does not fit in the host's" : NULL;
}
