/* A test's life: its start, its ways to end, and its record. */
#include "harness/test/state.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

const struct test_definition *test_definition(const struct test *t)
{
    return t->definition;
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
    if (t->in_case && (status == STATUS_SKIP || record_status(t->record) != STATUS_PASS)) {
        if (status == STATUS_SKIP)
            t->skipped = message;
        else
            json_set_text(test_section(t, "cases"), t->doing, "%s", message);
        longjmp(t->end, 1);
    }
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

void test_fail_as(struct test *t, enum failure_kind kind, const char *format, ...)
{
    (void)kind;
    FORMAT_ARGUMENTS(message, format);
    test_end(t, STATUS_FAIL, message);
}

static bool run_case(struct test *t, void (*run)(struct test *, void *), void *context, char *name, bool step)
{
    if (t->in_case || t->definition->benchmark) {
        run(t, context);
        free(name);
        return true;
    }
    if (json_member(test_section(t, "case_names"), name))
        test_error(t, "two cases are named %s", name);
    json_set_number(test_section(t, "case_names"), name, 1);
    jmp_buf outer;
    memcpy(outer, t->end, sizeof outer);
    const uint64_t seed = t->seed;
    const struct random random = t->random;
    const size_t mark = test_mark(t);
    t->seed = t->random.state = hash_bytes(seed, name, strlen(name));
    test_doing(t, "%s", name);
    free(name);
    t->in_case = t->stopped = true;
    if (!setjmp(t->end)) {
        run(t, context);
        t->stopped = false;
    }
    if (!step)
        test_unwind(t, mark);
    t->in_case = false;
    t->seed = seed;
    t->random = random;
    memcpy(t->end, outer, sizeof outer);
    return !t->stopped;
}

void test_case(struct test *t, case_function *run, const void *context, const char *format, ...)
{
    FORMAT_ARGUMENTS(name, format);
    run_case(t, (void (*)(struct test *, void *))run, (void *)context, name, false);
}

bool test_step(struct test *t, void (*run)(struct test *, void *), void *context, const char *format, ...)
{
    FORMAT_ARGUMENTS(name, format);
    return run_case(t, run, context, name, true);
}

bool test_case_selected(struct test *t, const char *name)
{
    return t && name;
}

const void *test_parameters(const struct test *t, const char *type)
{
    const struct parameters *given = &t->definition->parameters;
    if (!given->type || strcmp(given->type, type) != 0)
        die(EXIT_INCOMPLETE, "%s has no parameters of the type %s", t->definition->name, type);
    return given->value;
}

void test_summary(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    json_set_text(t->record, "summary", "%s", text);
    free(text);
}

void test_only_measures(struct test *t)
{
    json_set(t->record, "measurement", cJSON_CreateTrue());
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
    test_require(t, t->definition->needs);
    t->definition->run(t);
    test_release_to(t, 0);
    if (!atomic_load(&t->checked) && t->skipped && record_status(t->record) == STATUS_PASS)
        test_skip(t, "%s", t->skipped);
    if (!atomic_load(&t->checked) && record_status(t->record) == STATUS_PASS)
        test_error(t, "the test judged nothing");
}

static cJSON *run_once(struct session *session, const struct test_definition *definition, unsigned threads)
{
    struct test t = { .definition = definition, .session = session, .threads = threads };
    t.seed = t.random.state = hash_bytes(session->settings->seed, definition->name, strlen(definition->name));
    t.record = record_new(definition->name, STATUS_PASS, NULL);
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

cJSON *session_run(struct session *session, const struct test_definition *definition, unsigned threads)
{
    double start = monotonic_seconds(), checked = 0;
    cJSON *record = NULL;
    unsigned runs = 0;
    do {
        cJSON *earlier = record;
        record = run_once(session, definition, threads);
        if (definition->benchmark)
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
