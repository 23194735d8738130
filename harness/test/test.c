/* A test's life: its start, its ways to end, and its record. */
#include "harness/test/state.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

const struct test_case *test_case(const struct test *t)
{
    return t->test_case;
}

const struct device *test_device(const struct test *t)
{
    return &t->session->device;
}

enum level test_level(const struct test *t)
{
    return t->session->settings->level;
}

uint64_t test_size(const struct test *t, uint64_t smoke, uint64_t standard, uint64_t exhaustive)
{
    return (uint64_t[]){ smoke, standard, exhaustive }[test_level(t)];
}

uint64_t test_seed(const struct test *t)
{
    return t->seed;
}

struct random *test_random(struct test *t)
{
    return &t->random;
}

const char *test_build_options(const struct test *t)
{
    return t->session->settings->build_options;
}

bool test_reproducing(const struct test *t)
{
    return t->session->settings->repro_folder != NULL;
}

unsigned test_threads(const struct test *t)
{
    return t->threads;
}

void test_checked(struct test *t, uint64_t count)
{
    atomic_fetch_add_explicit(&t->checked, count, memory_order_relaxed);
}

void test_progress(struct test *t, double fraction)
{
    t->session->on_progress(fraction);
}

void test_alive(struct test *t)
{
    t->session->on_progress(-1);
}

void restore_arithmetic(void)
{
    fesetenv(FE_DFL_ENV);
}

cJSON *test_section(struct test *t, const char *name)
{
    cJSON *section = json_member(t->record, name);
    return section ? section : cJSON_AddObjectToObject(t->record, name);
}

void test_end(struct test *t, enum status status, char *message)
{
    record_set_status(t->record, status);
    json_set_text(t->record, "message", "%s", message);
    free(message);
    if (t->doing && status != STATUS_SKIP)
        json_set_text(test_section(t, "failure"), "case", "%s", t->doing);
    longjmp(t->end, 1);
}

void test_fail(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    test_end(t, STATUS_FAIL, message);
}

void test_skip(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    test_end(t, STATUS_SKIP, message);
}

void test_error(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    test_end(t, STATUS_ERROR, message);
}

void test_require(struct test *t, const char *needs)
{
    char *rest = test_format(t, "%s", needs ? needs : "");
    for (const char *need; (need = strsep(&rest, ","));) {
        if (!*(need += strspn(need, " ")))
            continue;
        if (!device_has(test_device(t), need))
            test_skip(t, "needs %s", need);
        trace_need(need);
    }
}

void test_doing(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    free(t->doing);
    t->doing = text;
    t->session->on_doing(text);
}

void test_check_call(struct test *t, cl_int error, const char *call, const char *file, int line)
{
    if (error == CL_SUCCESS)
        return;
    trace_blame_call();
    const char *slash = strrchr(file, '/');
    test_fail(t, "%.*s gave %s (%d), at %s:%d", (int)strcspn(call, "("), call, opencl_error_name(error),
              error, slash ? slash + 1 : file, line);
}

void test_metric(struct test *t, const char *name, double value)
{
    json_set_number(test_section(t, "metrics"), name, value);
}

void test_metric_text(struct test *t, const char *name, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    json_set_text(test_section(t, "metrics"), name, "%s", text);
    free(text);
}

void test_metric_json(struct test *t, const char *name, cJSON *value)
{
    json_set(test_section(t, "metrics"), name, value);
}

static void run_to_end(struct test *t)
{
    if (setjmp(t->end))
        return;
    test_require(t, t->test_case->needs);
    t->test_case->run(t);
    test_release_to(t, 0);
    if (!atomic_load(&t->checked))
        test_error(t, "the test judged nothing");
}

static cJSON *run_once(struct session *session, const struct test_case *test_case, unsigned threads)
{
    struct test t = { .test_case = test_case, .session = session, .threads = threads };
    t.seed = t.random.state = hash_bytes(session->settings->seed, test_case->name, strlen(test_case->name));
    t.record = record_new(test_case->name, STATUS_PASS, NULL);
    restore_arithmetic();
    run_to_end(&t);
    test_unwind(&t, 0);
    if (t.queue)
        clReleaseCommandQueue(t.queue);
    free(t.owned);
    free(t.doing);
    json_set_number(t.record, "checked", (double)atomic_load(&t.checked));
    return t.record;
}

cJSON *session_run(struct session *session, const struct test_case *test_case, unsigned threads)
{
    double start = monotonic_seconds(), checked = 0;
    cJSON *record = NULL;
    unsigned runs = 0;
    do {
        cJSON *earlier = record;
        record = run_once(session, test_case, threads);
        if (test_case->benchmark)
            bench_join_run(record, earlier);
        cJSON_Delete(earlier);
        checked += json_number(record, "checked");
        session->on_progress(-1);
    } while (++runs < session->settings->repeat && record_status(record) == STATUS_PASS);

    if (runs > 1 && status_blames_driver(record_status(record)))
        json_set(record, "flaky", cJSON_CreateTrue());
    if (session->settings->repeat > 1)
        json_set_number(record, "runs", runs);
    json_set_number(record, "checked", checked);
    json_set_seconds(record, monotonic_seconds() - start);
    return record;
}

void session_close(struct session *session)
{
    session_release_slots(session);
    session_release_programs(session);
    device_close(&session->device);
}
