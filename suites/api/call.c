#include "suites/api/objects.h"
#include "suites/api/query.h"

#include <ctype.h>
#include <stdio.h>

struct arguments api_arguments(struct test *t, bool own_context)
{
    const struct device *device = test_device(t);
    struct arguments a = { device->platform, device->id, device->context, .device_count = 1,
                           .devices = &device->id };
    if (own_context) {
        a.context = api_context(t, &a);
        a.queue = api_queue(t, &a);
    } else {
        a.queue = test_new_queue(t, 0);
    }
    return a;
}

void api_make(struct test *t, const struct api_call *call, struct arguments *a)
{
    test_check_call(t, call->make(t, a), call_names[call->id], NULL, 0);
}

/* Calls share a driver's checks, so the codes tell of a bug better than the call. CL_INVALID_VALUE tells
 * little. */
static const char *cause_of_miss(struct test *t, const struct row *row, cl_int got)
{
    const char *codes =
        test_format(t, "%s in place of %s", opencl_error_name(got), opencl_error_name(row->error));
    if (got != CL_SUCCESS || row->error != CL_INVALID_VALUE || !row->name)
        return codes;
    const char *slash = strrchr(row->name, '/');
    return test_format(t, "%s for %s", codes, slash ? slash + 1 : row->name);
}

static void expect_error_of(struct test *t, const struct api_call *call, struct arguments *a,
                            const struct row *row)
{
    const char *name = call_names[call->id];
    const cl_int error = row->error, other = row->other;
    trace_refusal(error, other);
    const cl_int got = call->make(t, a);
    test_checked(t, 1);
    if (got != error && !(other && got == other)) {
        const char *allowed = opencl_error_name(error);
        if (other)
            allowed = test_format(t, "%s or %s", allowed, opencl_error_name(other));
        trace_not_refused();
        test_report(t, (struct finding){ .input = name,
                                         .got = opencl_error_name(got),
                                         .allowed = allowed,
                                         .kind = got || row->erratic ? KIND_WRONG_CODE : KIND_ACCEPTED,
                                         .cause = cause_of_miss(t, row, got) });
    }
    if (a->made && got != CL_LINK_PROGRAM_FAILURE) {
        trace_not_refused();
        test_report(t, (struct finding){ .input = test_format(t, "what %s returns with an error", name),
                                         .got = "not NULL",
                                         .allowed = "NULL",
                                         .kind = KIND_WRONG_CODE });
    }
    trace_rightly_refused();
}

void api_expect_refusal(struct test *t, const struct api_call *call, struct arguments *a, cl_int error,
                        cl_int other)
{
    expect_error_of(t, call, a, &(struct row){ .error = error, .other = other });
}

static struct arguments prepared(struct test *t, const struct api_call *call, bool own_context)
{
    struct arguments a = api_arguments(t, own_context || (call->own_context && api_has(t, call->feature)));
    if (call->prepare)
        call->prepare(t, &a);
    if (call->queries)
        api_prepare_query(t, &a, &call->queries[0]);
    return a;
}

static void expect_effect(struct test *t, const struct api_call *call, struct arguments *a)
{
    api_make(t, call, a);
    if (call->queries)
        api_judge_answer(t, a, &call->queries[0]);
    if (call->check)
        call->check(t, a);
    CHECK_CL(t, clFinish(a->queue));
    api_expect_watched(t, a, true);
}

static void call_has_effect(struct test *t, const void *call)
{
    struct arguments a = prepared(t, call, false);
    expect_effect(t, call, &a);
}

static void event_names_command(struct test *t, const void *context)
{
    const struct api_call *call = context;
    struct arguments a = prepared(t, call, false);
    cl_event event = NULL;
    a.event = &event;
    api_make(t, call, &a);
    CHECK_CL(t, clWaitForEvents(1, &(cl_event){ test_own_event(t, event) }));
    expect_number(t, "CL_EVENT_COMMAND_TYPE", NUMBER_OF(t, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                  call->command);
    if (a.made) /* a mapping */
        CHECK_CL(t, clEnqueueUnmapMemObject(a.queue, a.from, a.made, 0, NULL, NULL));
    if (call->command == CL_COMMAND_SVM_MAP)
        CHECK_CL(t, clEnqueueSVMUnmap(a.queue, a.host, 0, NULL, NULL));
}

static void call_is_unsupported(struct test *t, const void *context)
{
    const struct api_call *call = context;
    struct arguments a = prepared(t, call, false);
    api_expect_refusal(t, call, &a, call->absent[0], call->absent[1]);
    api_expect_watched(t, &a, false);
}

static void run_valid(struct test *t)
{
    const struct api_call *call = test_definition(t)->row;
    if (call->absent[0] && !api_has(t, call->feature)) {
        test_case(t, call_is_unsupported, call, "unsupported");
        return;
    }
    api_require(t, call->feature);
    test_case(t, call_has_effect, call, "effect");
    if (call->command)
        test_case(t, event_names_command, call, "event");
}

/* ---- Errors ---- */

struct attempt {
    const struct api_call *call;
    const struct row *row;
    bool then_valid;
};

static void apply(struct test *t, struct arguments *a, const struct change *change)
{
    const void *made = change->make ? change->make(t, a) : NULL;
    if (change->size)
        memcpy((char *)a + change->offset, change->make ? &made : change->value, change->size);
}

static void row_is_refused(struct test *t, const void *context)
{
    const struct attempt *attempt = context;
    const struct row *row = attempt->row;
    api_require(t, row->needs);
    struct arguments valid = prepared(t, attempt->call, row->ends_context), spoiled = valid;
    apply(t, &spoiled, &row->first);
    apply(t, &spoiled, &row->second);
    if (row->spoil)
        row->spoil(t, &spoiled);
    expect_error_of(t, attempt->call, &spoiled, row);
    if (row->ends_context)
        return;

    test_doing(t, "using the objects after the refusal");
    api_expect_watched(t, &valid, false);
    if (attempt->then_valid)
        expect_effect(t, attempt->call, &valid);
}

static void unspoiled_call_works(struct test *t, void *attempt)
{
    const size_t mark = test_mark(t);
    call_has_effect(t, ((struct attempt *)attempt)->call);
    test_release_to(t, mark);
}

static bool is_foreign(const struct row *row)
{
    return strstr(row->name, "foreign") != NULL;
}

static bool has_foreign_row(const struct api_call *call)
{
    for (size_t i = 0; i < COUNT_OF(call->rows); i++)
        for (const struct row *row = call->rows[i]; row && row->name; row++)
            if (is_foreign(row))
                return true;
    return false;
}

static void try_rows(struct test *t, struct attempt attempt, bool foreign)
{
    for (size_t i = 0; i < COUNT_OF(attempt.call->rows); i++)
        for (attempt.row = attempt.call->rows[i]; attempt.row && attempt.row->name; attempt.row++)
            if (is_foreign(attempt.row) == foreign)
                test_case(t, row_is_refused, &attempt, "%s", attempt.row->name);
}

static void run_errors(struct test *t)
{
    const struct api_call *call = test_definition(t)->row;
    api_require(t, call->feature);
    /* Where even the valid call fails, that is one failure, and the rows judge their refusals alone. */
    struct attempt attempt = { call, .then_valid = !call->costly };
    if (attempt.then_valid && (!test_reproducing(t) || test_case_selected(t, "unspoiled")))
        attempt.then_valid = test_step(t, unspoiled_call_works, &attempt, "unspoiled");
    /* A crash takes the worker's second context with it, so the rows that need it stay together. */
    try_rows(t, attempt, true);
    try_rows(t, attempt, false);
}

/* ---- The catalog ---- */

/* clEnqueueNDRangeKernel is enqueue_nd_range_kernel, and clGetDeviceIDs get_device_ids. */
static void snake_case(char *out, const char *function)
{
    for (const char *c = function + strlen("cl"); *c; c++) {
        const bool starts_word =
            isupper(*c) && (islower(c[-1]) || (isupper(c[-1]) && islower(c[1]) && strcmp(c, "Ds") != 0));
        if (starts_word && c > function + strlen("cl"))
            *out++ = '_';
        *out++ = (char)tolower(*c);
    }
    *out = '\0';
}

void api_add_call(const struct api_call *call, const char *area)
{
    char name[64], group[64];
    snake_case(name, call_names[call->id]);
    struct test_definition test = { .spec = call->spec,
                                    .needs = call->needs,
                                    .row = call,
                                    .group = call->compiles     ? "api/calls"
                                             : call->of_context ? "api/context"
                                                                : NULL,
                                    .cost = call->compiles ? 0.2f : 0.01f };
    if (call->rows[0]) {
        struct test_definition errors = test;
        errors.run = run_errors;
        errors.host_bound = true;
        errors.why = "An invalid call returns its error and changes nothing.";
        /*
         * One worker makes the second context for an area. Commands on images crash the most drivers, and
         * would wait there for each other's new workers, so they start early and apart.
         */
        if (!test.group && has_foreign_row(call)) {
            snprintf(group, sizeof group, "api/%s", area);
            const bool on_images = strcmp(area, "image") == 0;
            errors.group = on_images ? NULL : group;
            errors.cost = on_images ? 1 : 0.2f;
        }
        catalog_add(errors, "api/%s/errors", name);
    }
    if (call->queries) {
        test.run = api_run_queries;
        test.why = "Each query gives its size and its value, and refuses a buffer that is too short.";
        catalog_add(test, "api/%s/queries", name);
    }
    test.run = run_valid;
    test.why = "A valid call has its effect, or returns the error for a feature that the device lacks.";
    test.smoke = true;
    catalog_add(test, "api/%s/valid", name);
}

const struct api_call *api_call_of(const struct test_definition *test)
{
    return test->run == run_valid ? test->row : NULL;
}
