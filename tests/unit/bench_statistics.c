#include "harness/test/bench_statistics.h"
#include "harness/base/base.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <math.h>

/* The ranks are those of the sign test's tables. */
static void intervals_have_the_tabled_ranks(void **state)
{
    (void)state;
    static const struct {
        size_t count;
        double low, high;
    } rows[] = { { 6, 1, 6 }, { 8, 1, 8 }, { 9, 2, 8 }, { 20, 6, 15 }, { 100, 40, 61 }, { 1000, 469, 532 } };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double values[1000];
        for (size_t k = 0; k < rows[i].count; k++)
            values[k] = (double)(rows[i].count - k);
        struct interval interval = median_interval(values, rows[i].count);
        assert_true(interval.low == rows[i].low && interval.high == rows[i].high);
        assert_true(interval.median == (double)(rows[i].count + 1) / 2);
    }
}

static void intervals_hold_the_median_of_skewed_times(void **state)
{
    (void)state;
    struct random random = { 1 };
    int held = 0, trials = 4000;
    for (int trial = 0; trial < trials; trial++) {
        double values[60];
        size_t count = LEAST_SAMPLES + random_below(&random, COUNT_OF(values) - LEAST_SAMPLES);
        for (size_t k = 0; k < count; k++)
            values[k] = -log(1 - random_unit(&random));
        struct interval interval = median_interval(values, count);
        held += interval.low <= log(2) && log(2) <= interval.high;
    }
    assert_in_range(held, trials * 95 / 100, trials * 99 / 100);
}

static double normal(struct random *random)
{
    return sqrt(-2 * log(1 - random_unit(random))) * cos(2 * M_PI * random_unit(random));
}

/* A median scatters a little more than the mean for which Student's interval is exact. */
static void intervals_of_processes_hold_the_true_figure(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (size_t count = 2; count <= 12; count++) {
        int held = 0, trials = 4000;
        for (int trial = 0; trial < trials; trial++) {
            double values[12];
            for (size_t k = 0; k < count; k++)
                values[k] = 7 * exp(0.2 * normal(&random));
            struct interval interval = interval_of_processes(values, count);
            held += interval.low <= 7 && 7 <= interval.high;
        }
        assert_in_range(held, trials * 90 / 100, trials * 96 / 100);
    }
}

enum { LAUNCHES = 20 };
static const double duration = 5e-3, overhead = 2e-4;

/* Launches whose host is sometimes late, under a clock of that rate that reports a share of each. */
static void simulate(struct timing *timings, uint64_t seed, double rate, double share)
{
    struct random random = { seed };
    double now = 100;
    for (size_t i = 0; i < LAUNCHES; i++) {
        double start = now + random_unit(&random) * overhead / 2,
               late = i % 3 ? 0 : random_unit(&random) * 0.02;
        timings[i] = (struct timing){ .host_begin = now,
                                      .host_end = start + duration + late,
                                      .queued = now * rate,
                                      .start = start * rate,
                                      .end = (start + duration * share) * rate };
        now = timings[i].host_end + random_unit(&random) * 1e-3;
    }
}

static void only_true_clocks_are_trusted(void **state)
{
    (void)state;
    static const struct {
        double rate, share;
        bool trusted;
    } rows[] = { { 1, 1, true },     { 1.001, 1, true }, { 0.999, 1, true }, { 0.85, 1, false },
                 { 1.15, 1, false }, { 1, 0.85, false }, { 1, 1.15, false }, { 0.5, 2, false },
                 { 1, 0, false },    { 1, -1, false },   { 0, 1, false } };
    for (uint64_t seed = 0; seed < 100; seed++)
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            struct timing timings[LAUNCHES];
            simulate(timings, seed, rows[i].rate, rows[i].share);
            assert_int_equal(clock_disagreement(timings, LAUNCHES, overhead) == NULL, rows[i].trusted);
        }
}

static void one_false_time_is_not_the_fastest(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct timing timings[LAUNCHES];
        simulate(timings, seed, 1, 1);
        assert_true(fabs(fastest_on_device(timings, LAUNCHES) - duration) < 1e-9);
        timings[seed % LAUNCHES].end = timings[seed % LAUNCHES].start + duration / 100;
        assert_null(clock_disagreement(timings, LAUNCHES, overhead));
        assert_true(fabs(fastest_on_device(timings, LAUNCHES) - duration) < overhead / 2);
    }
}

static void a_wait_must_fit_in_the_hosts(void **state)
{
    (void)state;
    struct timing timings[LAUNCHES];
    simulate(timings, 1, 1, 1);
    assert_null(wait_disagreement(timings, LAUNCHES));
    for (size_t i = 0; i < LAUNCHES; i++)
        timings[i].queued = timings[i].start;
    assert_non_null(wait_disagreement(timings, LAUNCHES));
    for (size_t i = 0; i < LAUNCHES; i++)
        timings[i].queued = 0;
    assert_non_null(wait_disagreement(timings, LAUNCHES));
}

UNIT_TESTS(cmocka_unit_test(intervals_have_the_tabled_ranks),
           cmocka_unit_test(intervals_hold_the_median_of_skewed_times),
           cmocka_unit_test(intervals_of_processes_hold_the_true_figure),
           cmocka_unit_test(only_true_clocks_are_trusted),
           cmocka_unit_test(one_false_time_is_not_the_fastest),
           cmocka_unit_test(a_wait_must_fit_in_the_hosts))
