/* The course of one benchmark, from its setup to its figure. */
#include "harness/test/bench_launch.h"
#include "harness/test/bench_processes.h"
#include "harness/test/bench_spot_check.h"
#include "harness/test/state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { WANTED_SAMPLES = 15, MOST_SHARING_PROCESSES = 5 };

static const double tight_spread = 0.005, noisy_spread = 0.025;

/* In seconds. Sampling goes on for `least`, and then until the interval is tight or `most` has passed. */
static const struct pace {
    double launch, warm_up, least, most;
    size_t least_samples, wanted_samples;
} paces[LEVEL_COUNT] = {
    [LEVEL_SMOKE] = { .launch = 0.0005, .warm_up = 0, .least = 0, .most = 0.02 },
    [LEVEL_STANDARD] = { .launch = 0.004, .warm_up = 0.03, .least = 0.08, .most = 0.4 },
    [LEVEL_EXHAUSTIVE] = { .launch = 0.02, .warm_up = 1, .least = 2, .most = 10 },
};

/* A benchmark's processes share its time and its samples. Past a few, each adds its own. */
static struct pace pace_of_process(const struct test *t)
{
    const unsigned sharing = MIN(t->session->settings->repeat, (unsigned)MOST_SHARING_PROCESSES);
    const struct pace *whole = &paces[test_level(t)];
    return (struct pace){
        whole->launch,         whole->warm_up / sharing,          whole->least / sharing,
        whole->most / sharing, DIVIDE_UP(LEAST_SAMPLES, sharing), DIVIDE_UP(WANTED_SAMPLES, sharing)
    };
}

static const char *const unit_names[] = {
    [FLOPS_PER_SECOND] = "FLOP/s",
    [OPERATIONS_PER_SECOND] = "OP/s",
    [BYTES_PER_SECOND] = "B/s",
    [ITEMS_PER_SECOND] = "item/s",
    [SECONDS] = "s",
};

struct benchmark {
    char *name;
    enum unit unit;
    bench_setup *setup;
    bench_check *check;
    const struct benchmark *next;
};

static const struct benchmark *benchmarks;

struct measurement {
    struct test *test;
    const struct benchmark *benchmark;
    struct pace pace;
    struct work work;
    struct launch *launch;
    struct spot_check *spot_check; /* NULL where every launch is checked in full */
    struct timing *timings;
    size_t count;
};

enum clock { DEVICE_CLOCK, HOST_CLOCK };

/* ---- Launches ---- */

static void reset(struct measurement *m)
{
    if (m->work.reset)
        m->work.reset(m->test, &m->work);
}

static void run_check(struct measurement *m)
{
    uint64_t before = atomic_load(&m->test->checked);
    m->benchmark->check(m->test, &m->work);
    if (atomic_load(&m->test->checked) == before)
        test_error(m->test, "this benchmark's check judged nothing");
}

static struct timing unchecked_launch(struct measurement *m)
{
    size_t mark = test_mark(m->test);
    reset(m);
    struct timing timing = launch_run(m->launch, &m->work);
    test_release_to(m->test, mark);
    test_progress(m->test, 0);
    return timing;
}

static struct timing poisoned_launch(struct measurement *m)
{
    for (size_t i = 0; i < WORK_OUTPUTS && m->work.outputs[i]; i++)
        test_poison(m->test, m->work.outputs[i]);
    reset(m);
    return launch_run(m->launch, &m->work);
}

static struct timing checked_launch(struct measurement *m)
{
    size_t mark = test_mark(m->test);
    struct timing timing = poisoned_launch(m);
    run_check(m);
    test_release_to(m->test, mark);
    return timing;
}

/* A reference may cost far more than a launch, so outputs with the bits of ones that passed are not judged.
 */
static void check_and_keep_outputs(struct measurement *m)
{
    struct test *t = m->test;
    const size_t mark = test_mark(t);
    poisoned_launch(m);
    const uint64_t hash = spot_check_keep(t, m->spot_check, &m->work);
    if (bench_work_is_new(t, test_format(t, "%016" PRIx64, hash)))
        run_check(m);
    else
        test_checked(t, 1);
    test_release_to(t, mark);
}

static struct timing spot_checked_launch(struct measurement *m)
{
    size_t mark = test_mark(m->test);
    spot_check_poison(m->test, m->spot_check);
    struct timing timing = launch_run(m->launch, &m->work);
    if (!spot_check_restored(m->test, m->spot_check))
        run_check(m);
    test_release_to(m->test, mark);
    return timing;
}

/* ---- The steps ---- */

static double host_seconds(struct timing timing)
{
    return timing.host_end - timing.host_begin;
}

/* One slow launch may be the driver compiling, or a busy host, so it takes three in a row. */
static bool long_enough(struct measurement *m)
{
    for (int i = 0; i < 3; i++)
        if (host_seconds(unchecked_launch(m)) < m->pace.launch)
            return false;
    return true;
}

static void choose_size(struct measurement *m)
{
    struct work *work = &m->work;
    for (size_t size = MAX(work->least_size, (size_t)1);; size *= 2) {
        work->resize(m->test, work, size);
        if (size > work->most_size / 2 || long_enough(m))
            return;
    }
}

static void warm_up(struct measurement *m)
{
    for (double begin = monotonic_seconds(); monotonic_seconds() - begin < m->pace.warm_up;)
        unchecked_launch(m);
}

/*
 * A CPU device shares its cores with the host, which can only slow it. For some tenths of a second after
 * other work, Linux may even run all of its threads on one core in most launches.
 */
static bool goes_by_fastest(const struct measurement *m)
{
    return test_device(m->test)->type & CL_DEVICE_TYPE_CPU && m->benchmark->unit != SECONDS;
}

static struct interval launch_seconds(const struct measurement *m, enum clock clock)
{
    double seconds[MOST_SAMPLES];
    for (size_t i = 0; i < m->count; i++) {
        struct timing timing = m->timings[i];
        seconds[i] = clock == HOST_CLOCK   ? host_seconds(timing)
                     : m->work.until_start ? timing.start - timing.queued
                                           : timing.end - timing.start;
    }
    const struct interval usual = median_interval(seconds, m->count);
    if (!goes_by_fastest(m))
        return usual;
    const double fastest = clock == HOST_CLOCK ? seconds[0] : fastest_on_device(m->timings, m->count);
    return (struct interval){ fastest, fastest, fmax(fastest, usual.high) };
}

/* The clock that these samples allow. `note` gets the reason where the device's is refused. */
static enum clock usable_clock(const struct measurement *m, double overhead, const char **note)
{
    if (m->work.host_clock)
        return HOST_CLOCK;
    *note = clock_disagreement(m->timings, m->count, overhead);
    if (!*note && m->work.until_start)
        *note = wait_disagreement(m->timings, m->count);
    return *note ? HOST_CLOCK : DEVICE_CLOCK;
}

static bool sampled_enough(const struct measurement *m, double elapsed, double overhead)
{
    if (m->count < m->pace.least_samples || elapsed < m->pace.least)
        return false;
    if (elapsed >= m->pace.most)
        return true;
    const char *note;
    const struct interval seconds = launch_seconds(m, usable_clock(m, overhead, &note));
    if (goes_by_fastest(m))
        return m->work.amount / seconds.median >= greatest_earlier_figure(m->test) * (1 - 2 * tight_spread);
    return m->count >= m->pace.wanted_samples && interval_spread(seconds) <= tight_spread;
}

static void take_samples(struct measurement *m, double overhead)
{
    m->timings = test_alloc(m->test, MOST_SAMPLES * sizeof *m->timings);
    double begin = monotonic_seconds(), elapsed = 0;
    while (m->count < MOST_SAMPLES && !sampled_enough(m, elapsed, overhead)) {
        m->timings[m->count] = m->spot_check ? spot_checked_launch(m) : checked_launch(m);
        m->count++;
        elapsed = monotonic_seconds() - begin;
        test_progress(m->test, fmin(elapsed / m->pace.most, 1));
    }
}

static void record_optional(struct test *t, const char *name, double value)
{
    if (value > 0)
        test_metric(t, name, value);
}

static void publish(const struct measurement *m, double overhead)
{
    struct test *t = m->test;
    const char *note = NULL;
    enum clock clock = usable_clock(m, overhead, &note);
    if (note && m->work.until_start)
        test_skip(t, "needs timestamps that agree with the host's clock, but %s", note);

    struct interval seconds = launch_seconds(m, clock);
    seconds.low = fmax(seconds.low, 0); /* the audit lets a few waits be negative */
    const double amount = m->work.amount;
    const bool rate = m->benchmark->unit != SECONDS;
    const struct interval figure = join_processes(
        t, rate ? (struct interval){ amount / seconds.median, amount / seconds.high, amount / seconds.low }
                : (struct interval){ seconds.median / amount, seconds.low / amount, seconds.high / amount });
    const double seconds_of_figure = rate ? amount / figure.median : figure.median * amount;
    test_metric(t, "value", figure.median);
    test_metric_text(t, "unit", "%s", unit_names[m->benchmark->unit]);
    test_metric(t, "low", figure.low);
    test_metric(t, "high", figure.high);
    test_metric(t, "samples", json_number(t->metrics, "samples") + (double)m->count);
    test_metric_json(t, "noisy", cJSON_CreateBool(interval_spread(figure) > noisy_spread));
    test_metric(t, "launch_seconds", seconds_of_figure);
    if (is_first_process(t) || clock == HOST_CLOCK)
        test_metric_text(t, "clock", "%s", clock == HOST_CLOCK ? "host" : "device");
    if (note)
        test_metric_text(t, "clock_note", "timed by the host, as the device's timestamps disagree: %s", note);
    record_optional(t, "flops", m->work.flops);
    record_optional(t, "bytes", m->work.bytes);
    record_optional(t, "working_set", m->work.working_set);
    if (m->work.annotate)
        m->work.annotate(t, &m->work, seconds_of_figure);
}

static void run_benchmark(struct test *t)
{
    struct measurement m = { .test = t, .benchmark = benchmarks, .pace = pace_of_process(t) };
    while (strcmp(m.benchmark->name, test_definition(t)->name) != 0)
        m.benchmark = m.benchmark->next;

    m.work = m.benchmark->setup(t);
    m.launch = launch_prepare(t, &m.work);
    if (m.work.resize)
        choose_size(&m);
    if (!(m.work.amount > 0) || !(m.work.outputs[0] || m.work.reset))
        test_error(t, "a benchmark's work needs an amount, and outputs or a reset");

    m.spot_check = m.work.reset ? NULL : spot_check_create(t);
    if (m.spot_check)
        check_and_keep_outputs(&m);
    else if (is_first_process(t)) /* every sample is checked too */
        checked_launch(&m);
    double overhead = m.work.until_start ? INFINITY : launch_overhead(m.launch); /* a wait is all overhead */
    warm_up(&m);
    take_samples(&m, overhead);
    if (m.spot_check && is_first_process(t))
        check_and_keep_outputs(
            &m); /* the windows are few: one more launch like the others must write everything */
    publish(&m, overhead);
}

/* Like "64.5 TFLOP/s +-0.2%" or "3.21 us +-4.0% noisy". */
void bench_summarize(struct record *record, const cJSON *metrics)
{
    static const char *const prefixes[] = { "n", "u", "m", "", "k", "M", "G", "T", "P" };
    const double value = json_number(metrics, "value");
    if (!(value > 0))
        return;
    double scaled = value * 1e9;
    size_t step = 0;
    for (; scaled >= 999.5 && step + 1 < COUNT_OF(prefixes); step++)
        scaled /= 1000;
    set_text(&record->summary, "%.3g %s%s +-%.1f%%%s%s%s", scaled, prefixes[step], json_text(metrics, "unit"),
             50 * (json_number(metrics, "high") - json_number(metrics, "low")) / value,
             json_flag(metrics, "noisy") ? " noisy" : "", record->summary ? ", " : "",
             or_empty(record->summary));
    if (json_member(metrics, "clock_note"))
        append_text(&record->summary, " (%s)", json_text(metrics, "clock_note"));
}

void bench_add(struct test_definition about, enum unit unit, bench_setup *setup, bench_check *check,
               const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    struct benchmark *benchmark = allocate(1, sizeof *benchmark);
    *benchmark =
        (struct benchmark){ format_text_list(name_format, arguments), unit, setup, check, benchmarks };
    va_end(arguments);
    if (!setup || !check)
        die(EXIT_INCOMPLETE, "the benchmark %s lacks a setup or a check", benchmark->name);

    benchmarks = benchmark;
    about.run = run_benchmark;
    about.benchmark = true;
    catalog_add(about, "%s", benchmark->name);
}
