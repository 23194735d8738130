/* compiler/FAMILY/NNN: each case builds a generated program, and compares it with the interpreter. */
#include "harness/base/json.h"
#include "harness/test/expect.h"
#include "reference/program/export.h"
#include "reference/program/generate.h"
#include "suites/compiler/message.h"
#include "suites/compiler/trial.h"

#include <stdlib.h>
#include <time.h>

enum { PROGRAMS_IN_A_TEST = 8, EXHAUSTIVE_FACTOR = 30, ORDINARY_GROUP = 256 };

static void release_program(void *program)
{
    program_free(program);
}

/* OpenCL C 3.0 does not imply 2.0. */
static bool has_version(struct test *t, unsigned version)
{
    const struct device *device = test_device(t);
    if (version != 200 || device->version < 300)
        return version <= device->c_version;
    cl_name_version list[16];
    size_t size = 0;
    CHECK_CL(t, clGetDeviceInfo(device->id, CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof list, list, &size));
    for (size_t i = 0; i < size / sizeof *list; i++)
        if (CL_VERSION_MAJOR(list[i].version) == 2)
            return true;
    return false;
}

static cl_kernel build(struct test *t, struct program *program)
{
    for (enum scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
        if (program->uses_scalar[scalar] && scalars[scalar].needs)
            test_require(t, scalars[scalar].needs);
    if (program_local_memory(program) > test_device(t)->local_memory)
        test_skip(t, "needs %zu bytes of local memory", program_local_memory(program));
    if (test_reproducing(t))
        trace_test_file(program_test_file(program, ""));
    const struct source source = { program_for_driver(program), .options = program_options(program),
                                   .bare = true };
    return test_kernel(t, test_program(t, source), program_kernel_name(program));
}

static size_t group_limit(struct test *t, cl_kernel kernel)
{
    size_t limit = 0;
    CHECK_CL(t, clGetKernelWorkGroupInfo(kernel, test_device(t)->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                         &limit, NULL));
    if (!limit)
        test_fail(t, "the largest work-group of a kernel is reported as 0");
    return limit;
}

static void set_arguments(struct test *t, const struct program *program, cl_kernel kernel, cl_mem *buffers)
{
    struct argument arguments[MAX_PARAMETERS];
    const unsigned count = program->kernel->count - 1;
    for (unsigned i = 0; i < count; i++) {
        const struct variable *parameter = program->kernel->children[i]->variable;
        const struct input *input = parameter->input;
        arguments[i] = (struct argument){ input->size, input->bytes };
        if (parameter->buffer && input->bytes) {
            buffers[i] = test_input_buffer(t, input->bytes, parameter->buffer->type->size);
            arguments[i] = ARG(buffers[i]);
        }
    }
    test_set_arguments(t, kernel, arguments, count);
}

/*
 * A kernel that hangs keeps a CPU's cores busy, and a right one takes milliseconds. So once it is seen to
 * run, it gets less time than the compiler, which may still be at work after the launch.
 */
static void limit_run_time(struct test *t, cl_event event, double begin)
{
    enum { WATCHED_SECONDS = 2, LEAST_SECONDS = 20, TIMES_THE_WAIT = 25, PAUSE_NS = 1000000 };
    cl_int status = CL_QUEUED;
    CHECK_CL(t, clFlush(test_queue(t)));
    while (status > CL_RUNNING && monotonic_seconds() - begin < WATCHED_SECONDS) {
        nanosleep(&(struct timespec){ .tv_nsec = PAUSE_NS }, NULL);
        if (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL))
            return; /* api/get_event_info judges that */
    }
    if (status == CL_RUNNING)
        test_ends_soon(t, MAX(LEAST_SECONDS, TIMES_THE_WAIT * (monotonic_seconds() - begin)));
}

static void launch(struct test *t, const struct launch *shape, cl_kernel kernel)
{
    const double begin = monotonic_seconds();
    struct grid grid = { 0 };
    for (unsigned d = 0; d < shape->dimensions; d++) {
        grid.global[d] = shape->local[d] * shape->groups[d];
        grid.local[d] = shape->local[d];
        grid.offset[d] = shape->offset[d];
    }
    cl_event event = NULL;
    const cl_int error = enqueue_grid(test_queue(t), kernel, &grid, &event);
    if (error == CL_OUT_OF_RESOURCES && launch_group_size(shape) > ORDINARY_GROUP)
        test_skip(t, "needs the resources for a work-group of %zu", launch_group_size(shape));
    CHECK_CREATED(t, "clEnqueueNDRangeKernel", error);
    test_own_event(t, event);
    if (test_device(t)->type & CL_DEVICE_TYPE_CPU && !test_reproducing(t))
        limit_run_time(t, event, begin);
    CHECK_CL(t, clWaitForEvents(1, &event));
}

/* Miscompiled code may read stray memory, so the wrong results are not counted. */
static void compare(struct test *t, struct program *program, const struct variable *buffer, const char *got,
                    const unsigned char *expected)
{
    const struct type *element = buffer->type->element;
    const enum scalar scalar = element->scalar;
    const size_t size = scalars[scalar].size, count = buffer->type->size / size;
    test_checked(t, count);
    for (size_t i = 0; i < count; i++) {
        if (scalar_load(scalar, got, i) == scalar_load(scalar, expected, i))
            continue;
        const char *lane = element->lanes > 1 ? test_format(t, ".s%zx", i % element->lanes) : "";
        test_report(
            t,
            (struct finding){
                .input = test_format(t, "%s[%zu]%s, built with %s", buffer->name, i / element->lanes, lane,
                                     program_options(program)),
                .got = test_format(t, "%s", scalar_format(scalar, scalar_load(scalar, got, i)).text),
                .allowed = test_format(t, "%s", scalar_format(scalar, scalar_load(scalar, expected, i)).text),
                .count = COUNT_VARIES,
                .evidence = { .at = got + i * size, .bytes = expected + i * size, .size = size } });
    }
}

static void check(struct test *t, struct program *program, cl_kernel kernel)
{
    const struct answer answer = program_run(program);
    if (answer.flaw)
        test_error(t, "the interpreter refuses the program");
    cl_mem buffers[MAX_PARAMETERS] = { 0 };
    set_arguments(t, program, kernel, buffers);
    launch(t, &program->setup.launch, kernel);
    for (unsigned i = 0; i + 1 < program->kernel->count; i++)
        if (answer.buffers[i].bytes)
            compare(t, program, program->kernel->children[i]->variable->buffer, test_read(t, buffers[i]),
                    answer.buffers[i].bytes);
}

/* A kernel may allow smaller groups than its device. The program is then made again, for those. */
static void check_generated(struct test *t, uint64_t seed)
{
    const struct device *device = test_device(t);
    struct group_limits limits = { .items = MAX(device->max_group_size, 1) };
    for (int d = 0; d < 3; d++)
        limits.sizes[d] = MAX(device->max_item_sizes[d], 1);
    for (;;) {
        struct program *program = program_generate(test_definition(t)->row, seed, limits);
        test_defer(t, release_program, program);
        if (!has_version(t, program->setup.version))
            program->setup.version = device->c_version;
        if (test_request(t))
            test_reply(t, program_to_json(program));
        cl_kernel kernel = build(t, program);
        limits.items = group_limit(t, kernel);
        if (launch_group_size(&program->setup.launch) <= limits.items) {
            check(t, program, kernel);
            return;
        }
    }
}

static void check_own_seed(struct test *t, const void *unused)
{
    (void)unused;
    check_generated(t, test_seed(t));
}

static void check_given(struct test *t, struct program *program)
{
    if (!program)
        test_error(t, "the request holds no program");
    test_defer(t, release_program, program);
    cl_kernel kernel = build(t, program);
    if (launch_group_size(&program->setup.launch) > group_limit(t, kernel))
        test_skip(t, "needs a work-group of %zu", launch_group_size(&program->setup.launch));
    check(t, program, kernel);
    test_checked(t, 1); /* it may have no output left, and then only has to run */
}

static void check_family(struct test *t)
{
    const cJSON *request = test_request(t);
    if (json_member(request, "source")) {
        check_given(t, program_from_json(request));
    } else if (json_member(request, "seed")) {
        check_generated(t, strtoull(json_text(request, "seed"), NULL, 10));
    } else {
        for (unsigned i = 0; i < test_size(t, 1, PROGRAMS_IN_A_TEST, PROGRAMS_IN_A_TEST * EXHAUSTIVE_FACTOR);
             i++)
            test_case(t, check_own_seed, NULL, "p%u", i);
    }
}

TESTS(compiler)
{
    for (const struct family *family = families; family < families + family_count; family++) {
        char *subject = format_text("generated programs with %s", family->subject);
        char *why =
            format_text("A valid program with %s builds, and gives the results that the language defines.",
                        family->subject);
        for (unsigned i = 0; i < family->share; i++)
            catalog_add(
                (struct test_definition){
                    .run = check_family,
                    .smoke = family == families && i == 0,
                    .why = why,
                    .subject = subject,
                    .spec = "OpenCL C, The OpenCL C Programming Language",
                    .needs = family_needs_sub_groups(family)
                                 ? "cl_khr_subgroups or __opencl_c_subgroups or cl_intel_subgroups"
                                 : NULL,
                    .row = family,
                    .only_compiles = true,
                    .cost = 2.5F,
                    .exhaustive_cost = 2.5F * EXHAUSTIVE_FACTOR,
                    .reduce = reduce_case },
                "compiler/%s/%03u", family->name, i);
        free(why);
        free(subject);
    }
}
