/* A test's cases: which of them run, how each ends, and what they add up to. */
#include "harness/calls/flight.h"
#include "harness/test/state.h"

#include <stdlib.h>
#include <string.h>

typedef void step_function(struct test *t, void *context);

static const char *running_case(const struct test *t)
{
    return t->case_name ? t->case_name : MAIN_CASE;
}

static char *cause_by_subject(const struct test *t, enum failure_kind kind)
{
    static const char *const phrases[KIND_NONE] = {
        [KIND_WRONG_RESULT] = "wrong results in",        [KIND_CRASH] = "a crash in",
        [KIND_HANG] = "work that never ends in",         [KIND_REFUSED] = "a valid call is refused in",
        [KIND_ACCEPTED] = "an invalid call succeeds in", [KIND_WRONG_CODE] = "a wrong error code in",
    };
    char *subject = catalog_subject(t->definition), *cause = format_text("%s %s", phrases[kind], subject);
    free(subject);
    return cause;
}

void test_note_outcome(struct test *t, struct outcome outcome)
{
    if (!outcome.cause && outcome.kind != KIND_NONE)
        outcome.cause = cause_by_subject(t, outcome.kind);
    t->status = outcome.status;
    if (outcome.status != STATUS_SKIP)
        outcome.failure.doing = copy_text(t->doing ? t->doing : t->case_name);
    /* A reproducer is of one failure, and the steps before it may have others. */
    if (test_reproducing(t) && t->case_name && !case_is_selected(t->assignment->only_cases, t->case_name)) {
        trace_forget_failure();
        outcome_free(&outcome);
        return;
    }
    t->session->listener->case_result(record_add_case(t->record, running_case(t), outcome));
}

void test_end(struct test *t, struct outcome outcome)
{
    test_note_outcome(t, outcome);
    longjmp(*t->end, 1);
}

static void run_to_end(struct test *t, step_function *run, void *context)
{
    jmp_buf end, *const outer = t->end;
    t->end = &end;
    if (!setjmp(end))
        run(t, context);
    t->end = outer;
}

static void unwind_case(struct test *t, size_t mark)
{
    struct call_error failed = test_unwind(t, mark);
    if (failed.call && t->status <= STATUS_SKIP) {
        trace_blame_call();
        test_note_outcome(t, refused_call(failed.error, failed.call, NULL, 0));
    }
}

/* Returns how it ended. What a step owns stays, and it is not counted among the cases that passed. */
static enum status run_case(struct test *t, step_function *run, void *context, const char *name, bool is_step)
{
    const struct listener *listener = t->session->listener;
    const uint64_t seed = t->seed, checked = atomic_load(&t->checked);
    const struct random random = t->random;
    const size_t mark = test_mark(t);
    char *const doing = t->doing;
    t->doing = NULL;
    t->case_name = name;
    t->seed = t->random.state = hash_bytes(seed, name, strlen(name));
    listener->case_begins(name);
    flight_watch_signals();

    run_to_end(t, run, context);
    unwind_case(t, is_step ? test_mark(t) : mark);
    const enum status status = t->status;
    t->cut_short = status > STATUS_SKIP && !test_reproducing(t) &&
                   device_check_health(&t->session->device) != CL_SUCCESS;
    t->record->cases_passed += status == STATUS_PASS && !is_step;
    if (json_member(t->assignment->earlier_cases, name))
        atomic_store(&t->checked, checked);
    else if (status == STATUS_PASS)
        record_add_pass(t->record, name);
    t->checked_in_steps += is_step ? atomic_load(&t->checked) - checked : 0;

    listener->case_ends(atomic_load(&t->checked), t->record->cases_passed);
    free(t->doing);
    t->doing = doing;
    t->case_name = NULL;
    t->status = STATUS_PASS;
    t->seed = seed;
    t->random = random;
    return status;
}

static bool is_selected(const struct test *t, const char *name)
{
    return t->step_selected || case_is_selected(t->assignment->only_cases, name);
}

static bool is_excluded(struct test *t, const char *name)
{
    char *problem = NULL;
    const bool excluded = filter_search_case(&t->assignment->skips, t->definition->name, name, &problem);
    if (!problem)
        return excluded;
    test_defer(t, free, problem);
    test_error(t, "%s", problem);
}

static void exclude_case(struct test *t, const char *name)
{
    struct case_result *result = record_add_case(
        t->record, name, outcome_new(STATUS_SKIP, KIND_NONE, "listed in the skips file", NULL));
    result->excluded = true;
    t->session->listener->case_result(result);
}

/* Takes `text` over, and returns the name that the test keeps. */
static const char *register_case(struct test *t, char *text)
{
    const bool taken =
        !*make_case_name(text) || strcmp(text, MAIN_CASE) == 0 || json_member(t->case_names, text);
    const char *name = cJSON_AddNullToObject(t->case_names, text)->string;
    free(text);
    if (taken)
        test_error(t, "the case \"%s\" has no name of its own", name);
    return name;
}

/* Returns whether it passed. */
static bool offer_case(struct test *t, step_function *run, void *context, char *text, bool is_step)
{
    if (t->case_name || t->definition->benchmark) {
        free(text);
        run(t, context);
        return true;
    }
    const char *name = register_case(t, text);
    const cJSON *earlier = json_member(t->assignment->earlier_cases, name);
    if (is_step) /* a step may leave its findings for the cases after it to report */
        t->step_selected = !test_reproducing(t) && case_is_selected(t->assignment->only_cases, name);
    const bool selected = is_selected(t, name);
    t->has_plain_cases |= !is_step;
    t->any_selected |= selected;
    if (is_step ? cJSON_IsFalse(earlier) : earlier || !selected)
        return false;
    if (is_excluded(t, name)) {
        exclude_case(t, name);
        return false;
    }
    if (t->assignment->purpose == LIST_CASES && !is_step) {
        t->session->listener->case_begins(name);
        t->session->listener->case_ends(0, 0);
        test_checked(t, 1);
        return false;
    }
    const enum status status = run_case(t, run, context, name, is_step);
    if (t->cut_short || (test_reproducing(t) && t->record->outcome.status > STATUS_SKIP))
        longjmp(*t->end, 1);
    return status == STATUS_PASS;
}

struct plain_case {
    case_function *run;
    const void *context;
};

static void run_plain_case(struct test *t, void *context)
{
    const struct plain_case *plain = context;
    plain->run(t, plain->context);
}

void test_case(struct test *t, case_function *run, const void *context, const char *format, ...)
{
    FORMAT_ARGUMENTS(name, format);
    offer_case(t, run_plain_case, &(struct plain_case){ run, context }, name, false);
}

bool test_step(struct test *t, step_function *run, void *context, const char *format, ...)
{
    FORMAT_ARGUMENTS(name, format);
    return offer_case(t, run, context, name, true);
}

bool test_case_selected(struct test *t, const char *text)
{
    const char *name = make_case_name(test_format(t, "%s", text));
    return is_selected(t, name) && !is_excluded(t, name) && !json_member(t->assignment->earlier_cases, name);
}

bool test_case_excluded(struct test *t, const char *text)
{
    return is_excluded(t, make_case_name(test_format(t, "%s", text)));
}

static void run_main(struct test *t, void *unused)
{
    (void)unused;
    test_require(t, t->definition->needs);
    t->definition->run(t);
}

/* For a test in which no case failed. */
static void decide_pass_or_skip(struct test *t)
{
    struct record *record = t->record;
    const struct case_result *skipped = record_find_case(record, MAIN_CASE);
    const uint64_t checked = atomic_load(&t->checked);
    if (record->cases_passed && checked)
        return;
    const bool judged = checked > (t->has_plain_cases ? t->checked_in_steps : 0);
    if (!skipped && !judged)
        skipped = record->cases;
    if (skipped) {
        record_skip(record, skipped->outcome.message, skipped->excluded);
    } else if (record->only_cases && !t->any_selected &&
               !(judged && case_is_selected(record->only_cases, MAIN_CASE))) {
        char *message = format_text("it has no such case; clvet describe %s lists them", t->definition->name);
        record_skip(record, message, true);
        free(message);
    } else if (!judged) {
        test_note_outcome(t, outcome_new(STATUS_ERROR, KIND_NONE, "the test judged nothing", NULL));
    }
}

static void end_for_missing_call(void *test, const char *name)
{
    if (is_extension_call(name)) /* a test asks for the extension first */
        test_fail_as(test, KIND_REFUSED, "the platform gives no address for %.*s", (int)strcspn(name, "_"),
                     name);
    test_skip(test, "needs %s, which this OpenCL loader lacks", name);
}

void test_run_cases(struct test *t)
{
    calls_on_missing(end_for_missing_call, t);
    flight_watch_signals();
    t->case_names = cJSON_CreateObject();
    run_to_end(t, run_main, NULL);
    calls_on_missing(NULL, NULL);
    if (t->cut_short) /* the dead context is that case's failure, and no other's */
        t->status = STATUS_FAIL;
    unwind_case(t, 0);
    cl_int error = t->queue ? clReleaseCommandQueue(t->queue) : CL_SUCCESS;
    if (error && t->status <= STATUS_SKIP)
        test_note_outcome(t, refused_call(error, "clReleaseCommandQueue", NULL, 0));
    if (t->record->outcome.status == STATUS_PASS && !cJSON_GetArraySize(t->assignment->earlier_cases))
        decide_pass_or_skip(t);
    cJSON_Delete(t->case_names);
}
