/* From embedded source to a launched kernel. */
#include "harness/base/embedded.h"
#include "harness/calls/flight.h"
#include "harness/results/causes.h"
#include "harness/test/state.h"

#include <stdlib.h>
#include <string.h>

enum { CACHED_PROGRAMS = 12 };

/* A list, the latest used first. */
struct cached_program {
    char *source, *options;
    struct build build;
    struct cached_program *next;
};

const char *test_kernel_text(struct test *t, const char *file)
{
    for (const struct embedded_file *embedded = embedded_kernels; embedded->name; embedded++)
        if (strcmp(embedded->name, file) == 0)
            return embedded->text;
    test_error(t, "this build of clvet lacks kernels/%s", file);
}

static const char *whole_source(struct test *t, const struct source *source)
{
    static const char *const type_extensions[] = { "cl_khr_fp16", "cl_khr_fp64" };
    struct text text = { 0 };
    for (size_t i = 0; i < COUNT_OF(type_extensions); i++)
        if (!source->bare && device_has(test_device(t), type_extensions[i]))
            test_append(t, &text, "#pragma OPENCL EXTENSION %s : enable\n", type_extensions[i]);
    test_append(t, &text, "%s\n", source->prelude ? source->prelude : "");
    for (size_t i = 0; i < COUNT_OF(source->files) && source->files[i]; i++)
        test_append(t, &text, "%s\n", test_kernel_text(t, source->files[i]));
    return text.data;
}

static const char *whole_options(struct test *t, const struct source *source)
{
    const char *own = source->options ? source->options : "", *users = test_build_options(t);
    unsigned highest = test_device(t)->c_version, version = source->modern ? highest : MIN(highest, 120);
    struct text text = { 0 };
    if (version >= 110 && !strstr(own, "-cl-std=") && !strstr(users, "-cl-std="))
        test_append(t, &text, "-cl-std=CL%u.%u ", version / 100, version / 10 % 10);
    test_append(t, &text, "%s%s%s", own, *own && *users ? " " : "", users);
    return text.data;
}

static void release_from(struct cached_program **link)
{
    for (struct cached_program *entry; (entry = *link); free(entry)) {
        *link = entry->next;
        if (entry->build.program)
            RELEASE(clReleaseProgram, entry->build.program);
        free(entry->build.message);
        free(entry->source);
        free(entry->options);
    }
}

void session_release_programs(struct session *session)
{
    release_from(&session->programs);
}

static const struct build *cached_build(struct test *t, const struct source *source)
{
    const char *text = whole_source(t, source), *options = whole_options(t, source);
    struct session *session = t->session;
    struct cached_program **link = &session->programs, *entry;
    for (int kept = 1; (entry = *link); link = &entry->next, kept++) {
        if (strcmp(entry->source, text) == 0 && strcmp(entry->options, options) == 0) {
            *link = entry->next;
            break;
        }
        if (kept == CACHED_PROGRAMS) {
            release_from(link);
            entry = NULL;
            break;
        }
    }
    if (!entry) {
        entry = allocate(1, sizeof *entry);
        entry->source = format_text("%s", text);
        entry->options = format_text("%s", options);
        test_alive(t);
        if (t->assignment->purpose == SHOW_SOURCES)
            session->listener->builds(text, options);
        entry->build = build_program(&session->device, &session->settings->route, text, options);
        restore_arithmetic(); /* a driver may load its compiler only now */
        flight_watch_signals();
        test_alive(t);
    }
    entry->next = session->programs;
    session->programs = entry;
    return &entry->build;
}

/* The test holds a reference of its own, since the cache may drop the program while it runs. */
static cl_program share(struct test *t, cl_program program)
{
    CHECK_CL(t, clRetainProgram(program));
    return test_own_program(t, program);
}

/* Names differ from kernel to kernel: the words with a digit, _, / or quote. */
static bool is_no_name(const char *word, size_t length)
{
    return strcspn(word, "0123456789_/'\"") >= length || starts_with(word, "CL_");
}

static struct outcome outcome_of_build(const struct build *build)
{
    static const enum status endings[] = {
        [BUILD_FAILED] = STATUS_FAIL, [BUILD_UNSUPPORTED] = STATUS_SKIP, [BUILD_ERROR] = STATUS_ERROR
    };
    struct outcome outcome = { .status = endings[build->status], .kind = KIND_NONE };
    set_text(&outcome.message, "%.16000s", build->message);
    if (build->status == BUILD_FAILED) {
        const char *error = strstr(outcome.message, "error: "), *cause = error ? error : outcome.message;
        outcome.kind = KIND_REFUSED;
        outcome.cause = cause_from_line(cause, is_no_name);
    }
    return outcome;
}

/* Takes `refusal` over, which has no message if there was none. */
static void end_shared_build(struct test *t, struct outcome refusal)
{
    t->session->listener->shared_build_ends(refusal.message ? &refusal : NULL);
    if (refusal.message && test_reproducing(t)) {
        trace_blame_call();
        test_end(t, refusal);
    }
    outcome_free(&refusal);
}

cl_program test_shared_program(struct test *t, struct source source)
{
    if (!t->assignment->shared_program)
        return NULL;
    test_require(t, "compiler");
    t->session->listener->shared_build_begins();
    const struct build *build = cached_build(t, &source);
    end_shared_build(t, build->status == BUILD_FAILED ? outcome_of_build(build) : (struct outcome){ 0 });
    if (build->status != BUILD_OK)
        return NULL;
    t->record->shared_program = true;
    return share(t, build->program);
}

bool test_shared_launch(struct test *t, cl_kernel kernel, struct grid grid)
{
    cl_command_queue queue = test_queue(t);
    t->session->listener->shared_build_begins();
    struct call_error last = { "clEnqueueNDRangeKernel", enqueue_grid(queue, kernel, &grid, NULL) };
    if (last.error == CL_SUCCESS)
        last = (struct call_error){ "clFinish", clFinish(queue) };
    t->record->shared_program = last.error == CL_SUCCESS;
    end_shared_build(t, last.error ? refused_call(last.error, last.call, NULL, 0) : (struct outcome){ 0 });
    return last.error == CL_SUCCESS;
}

cl_program test_program(struct test *t, struct source source)
{
    test_require(t, "compiler");
    const struct build *build = cached_build(t, &source);
    if (build->status == BUILD_FAILED)
        trace_blame_call();
    if (build->status != BUILD_OK)
        test_end(t, outcome_of_build(build));
    return share(t, build->program);
}

cl_program test_optional_program(struct test *t, struct source source)
{
    test_require(t, "compiler");
    return cached_build(t, &source)->status == BUILD_FAILED ? NULL : test_program(t, source);
}

cl_kernel test_kernel(struct test *t, cl_program program, const char *name)
{
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    CHECK_CREATED(t, test_format(t, "clCreateKernel of %s", name), error);
    return test_own_kernel(t, kernel);
}

size_t test_group_size(struct test *t, cl_kernel kernel, size_t wanted)
{
    const struct device *device = test_device(t);
    size_t limit = 0;
    CHECK_CL(t, clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                         NULL));
    limit = MIN(limit, MIN(device->max_group_size, device->max_item_sizes[0]));
    if (!limit)
        test_fail(t, "the largest work-group of a kernel is reported as 0");
    return MIN(limit, wanted);
}

void test_set_arguments(struct test *t, cl_kernel kernel, const struct argument *arguments, size_t count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_int error = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
        if (error)
            CHECK_CREATED(t, test_format(t, "clSetKernelArg of argument %u", i), error);
    }
}

cl_int enqueue_grid(cl_command_queue queue, cl_kernel kernel, const struct grid *grid, cl_event *event)
{
    cl_uint dimensions = grid->global[2] ? 3 : grid->global[1] ? 2 : 1;
    bool has_offset = grid->offset[0] || grid->offset[1] || grid->offset[2];
    size_t local[3] = { grid->local[0], MAX(grid->local[1], 1), MAX(grid->local[2], 1) };
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, has_offset ? grid->offset : NULL, grid->global,
                                  local[0] ? local : NULL, 0, NULL, event);
}

void test_launch(struct test *t, cl_kernel kernel, struct grid grid)
{
    cl_int error = enqueue_grid(test_queue(t), kernel, &grid, NULL);
    test_check_call(t, error, "clEnqueueNDRangeKernel", __FILE__, __LINE__);
}
