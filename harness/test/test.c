/* What a running test may ask and tell, and the making of its record. */
#include "harness/test/state.h"

#include <fenv.h>
#include <inttypes.h>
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
    return t->assignment->threads;
}

void test_checked(struct test *t, uint64_t count)
{
    atomic_fetch_add_explicit(&t->checked, count, memory_order_relaxed);
}

void test_progress(struct test *t, double fraction)
{
    t->session->listener->progress(fraction);
}

void test_ends_soon(struct test *t, double seconds)
{
    t->session->listener->ends_soon(seconds);
}

void test_alive(struct test *t)
{
    t->session->listener->progress(-1);
}

void restore_arithmetic(void)
{
    fesetenv(FE_DFL_ENV);
}

/* Takes `message` over. */
static _Noreturn void end_with(struct test *t, enum status status, enum failure_kind kind, char *message)
{
    struct outcome outcome = outcome_new(status, kind, message, NULL);
    free(message);
    test_end(t, outcome);
}

void test_fail(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    end_with(t, STATUS_FAIL, KIND_WRONG_RESULT, message);
}

void test_fail_as(struct test *t, enum failure_kind kind, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    end_with(t, STATUS_FAIL, kind, message);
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
    set_text(&t->record->summary, "%s", text);
    free(text);
}

void test_only_measures(struct test *t)
{
    t->record->measurement = true;
}

void test_capability(struct test *t, const char *name, uint64_t count)
{
    char **list = &t->record->capabilities;
    append_text(list, "%s%s=%" PRIu64, *list ? " " : "", name, count);
}

void test_skip(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    end_with(t, STATUS_SKIP, KIND_NONE, message);
}

void test_error(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    end_with(t, STATUS_ERROR, KIND_NONE, message);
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

const cJSON *test_request(const struct test *t)
{
    return t->assignment->request;
}

void test_reply(struct test *t, cJSON *value)
{
    t->session->listener->reply(value);
    cJSON_Delete(value);
}

void test_doing(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    free(t->doing);
    t->doing = text;
    t->session->listener->doing(text);
}

struct outcome refused_call(cl_int error, const char *call, const char *file, int line)
{
    struct outcome outcome = { .status = STATUS_FAIL, .kind = KIND_REFUSED };
    set_text(&outcome.cause, "%.*s gave %s", (int)strcspn(call, "("), call, opencl_error_name(error));
    set_text(&outcome.message, "%s (%d)", outcome.cause, error);
    if (file) {
        const char *slash = strrchr(file, '/');
        append_text(&outcome.message, ", at %s:%d", slash ? slash + 1 : file, line);
    }
    return outcome;
}

void test_check_call(struct test *t, cl_int error, const char *call, const char *file, int line)
{
    if (error == CL_SUCCESS)
        return;
    trace_blame_call();
    test_end(t, refused_call(error, call, file, line));
}

void test_metric(struct test *t, const char *name, double value)
{
    json_set_number(t->metrics, name, value);
}

void test_metric_text(struct test *t, const char *name, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    json_set_text(t->metrics, name, "%s", text);
    free(text);
}

void test_metric_json(struct test *t, const char *name, cJSON *value)
{
    json_set(t->metrics, name, value);
}

static void run_once(struct test *t)
{
    const struct test_definition *definition = t->definition;
    t->seed = t->random.state =
        hash_bytes(t->session->settings->seed, definition->name, strlen(definition->name));
    t->record = record_new(definition->name, STATUS_PASS, NULL);
    t->record->races = definition->races;
    t->record->only_cases = copy_text(t->assignment->only_cases);
    t->metrics = cJSON_CreateObject();
    restore_arithmetic();
    test_run_cases(t);
    free(t->owned);
    free(t->doing);
}

struct record *session_run(struct session *session, const struct assignment *assignment, bool *cut_short)
{
    const double start = monotonic_seconds();
    const bool once = assignment->test->benchmark || cJSON_GetArraySize(assignment->earlier_cases);
    const unsigned repeat = once ? 1 : session->settings->repeat;
    struct record *record = NULL;
    cJSON *metrics = NULL;
    uint64_t checked = 0, runs = 0;
    do {
        struct test t = { .definition = assignment->test, .assignment = assignment, .session = session };
        run_once(&t);
        record_free(record);
        record = t.record;
        cJSON_Delete(metrics);
        metrics = t.metrics;
        checked += atomic_load(&t.checked);
        *cut_short = t.cut_short;
        test_alive(&t);
    } while (++runs < repeat && record->outcome.status == STATUS_PASS);

    if (runs > 1)
        record_mark_flaky(record);
    record->measurement &= record->outcome.status == STATUS_PASS;
    record->runs = repeat > 1 ? runs : 0;
    record->checked = checked;
    record->seconds = monotonic_seconds() - start;
    if (record->outcome.status != STATUS_PASS)
        cJSON_DeleteItemFromObjectCaseSensitive(metrics, NEXT_PROCESS);
    record->metrics = metrics->child ? cJSON_PrintUnformatted(metrics) : NULL;
    if (assignment->test->benchmark)
        bench_summarize(record, metrics);
    cJSON_Delete(metrics);
    return record;
}

cl_int session_close(struct session *session)
{
    session_release_caches(session);
    session_release_programs(session);
    const cl_int earlier = take_release_error().error, error = device_close(&session->device);
    return earlier ? earlier : error;
}
