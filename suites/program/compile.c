#include "suites/program/compile.h"

cl_program program_from_text(struct test *t, const char *text)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(test_device(t)->context, 1, &text, NULL, &error);
    CHECK_CREATED(t, "clCreateProgramWithSource", error);
    return test_own_program(t, program);
}

char *value_source(struct test *t, const char *declarations, const char *expression)
{
    return test_format(t, "%s\n#define VALUE (%s)\n%s", declarations, expression,
                       test_kernel_text(t, "program/value.cl"));
}

cl_int try_build(struct test *t, cl_program program, const char *options)
{
    return clBuildProgram(program, 1, &test_device(t)->id, options, NULL, NULL);
}

void expect_built(struct test *t, cl_program program, const char *call, cl_int error)
{
    if (error == CL_SUCCESS)
        return;
    trace_blame_call();
    test_fail_as(t, KIND_REFUSED, "%s returned %s\n%s", call, opencl_error_name(error),
                 program ? build_text(t, program, CL_PROGRAM_BUILD_LOG) : "");
}

cl_program built_program(struct test *t, const char *text, const char *options)
{
    cl_program program = program_from_text(t, text);
    expect_built(t, program, "clBuildProgram", try_build(t, program, options));
    return program;
}

/* A reproducer is given what lies in memory from test_alloc(). */
static const char *traced_copy(struct test *t, const char *text)
{
    return memcpy(test_alloc(t, strlen(text) + 1), text, strlen(text));
}

void report_build(struct test *t, const char *text, const char *options, struct finding finding,
                  const char *right)
{
    static const char build[] =
        "static char log[65536];\n"
        "cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){ (char *)$0 }, NULL, "
        "&error);\n"
        "error = clBuildProgram(program, 1, &device, (char *)$1, NULL, NULL);\n"
        "clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);\n"
        "fprintf(stderr, \"clBuildProgram returned %d\\n%s\\n\", error, log);\n";
    finding.evidence = (struct evidence){ .code = test_format(t, "%sreturn verdict(%s);", build, right),
                                          .arrays = { traced_copy(t, text), traced_copy(t, options) } };
    test_report(t, finding);
}

void expect_refused_build(struct test *t, const char *text, const char *options, cl_int error,
                          cl_int expected)
{
    const char *allowed = opencl_error_name(expected), *right = test_format(t, "error == %s", allowed);
    bool holds = error == expected;
    if (expected == ANY_ERROR) {
        allowed = "an error";
        right = "error != CL_SUCCESS";
        holds = error != CL_SUCCESS;
    } else if (expected == BAD_OPTION) {
        allowed = "CL_INVALID_BUILD_OPTIONS or CL_BUILD_PROGRAM_FAILURE";
        right = "error == CL_INVALID_BUILD_OPTIONS || error == CL_BUILD_PROGRAM_FAILURE";
        holds = error == CL_INVALID_BUILD_OPTIONS || error == CL_BUILD_PROGRAM_FAILURE;
    }
    test_checked(t, 1);
    if (!holds)
        report_build(t, text, options,
                     (struct finding){ .input = test_format(t, "clBuildProgram with \"%s\"", options),
                                       .got = opencl_error_name(error),
                                       .allowed = allowed,
                                       .kind = error == CL_SUCCESS ? KIND_ACCEPTED : KIND_WRONG_CODE },
                     right);
}

cl_program refused_program(struct test *t, const char *text, const char *options, cl_int expected)
{
    cl_program program = program_from_text(t, text);
    expect_refused_build(t, text, options, try_build(t, program, options), expected);
    return program;
}

cl_program compiled_program(struct test *t, const char *text, const char *options)
{
    cl_program program = program_from_text(t, text);
    expect_built(t, program, "clCompileProgram",
                 clCompileProgram(program, 1, &test_device(t)->id, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

cl_program linked_program(struct test *t, const char *options, const cl_program *inputs, cl_uint count)
{
    const struct device *device = test_device(t);
    cl_int error;
    test_doing(t, "linking with \"%s\"", options ? options : "");
    cl_program program =
        clLinkProgram(device->context, 1, &device->id, options, count, inputs, NULL, NULL, &error);
    if (program)
        test_own_program(t, program);
    expect_built(t, program, "clLinkProgram", error);
    return program;
}

const cl_int *run_kernel(struct test *t, cl_program program, const char *name, size_t count)
{
    cl_kernel kernel = test_kernel(t, program, name);
    cl_mem out = test_buffer(t, count * sizeof(cl_int));
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    return test_read(t, out);
}

void expect_value(struct test *t, cl_program program, const char *what, cl_int expected)
{
    expect_values(t, what, I32, run_kernel(t, program, "value", 1), &expected, 1);
}

struct expected_number {
    cl_program program;
    const char *what;
    cl_int expected;
    cl_program_build_info query;
};

static void check_value(struct test *t, const void *context)
{
    const struct expected_number *value = context;
    expect_value(t, value->program, value->what, value->expected);
}

void value_case(struct test *t, const char *name, cl_program program, const char *what, cl_int expected)
{
    test_case(t, check_value, &(struct expected_number){ program, what, .expected = expected }, "%s", name);
}

void expect_text(struct test *t, const char *what, const char *got, const char *expected)
{
    if (strcmp(got, expected) != 0)
        test_report(t, (struct finding){ .input = what,
                                         .got = test_format(t, "\"%s\"", got),
                                         .allowed = test_format(t, "\"%s\"", expected),
                                         .evidence = { .at = got,
                                                       .bytes = expected,
                                                       .size = MIN(strlen(got), strlen(expected)) + 1 } });
    test_checked(t, 1);
}

static char *terminated(struct test *t, char *text, size_t size)
{
    if (size == 0 || text[size - 1] != '\0')
        test_fail(t, "a query's text of %zu bytes does not end with a NUL: \"%s\"", size, text);
    return text;
}

char *program_text(struct test *t, cl_program program, cl_program_info query)
{
    size_t size = 0;
    CHECK_CL(t, clGetProgramInfo(program, query, 0, NULL, &size));
    char *text = test_alloc(t, size + 1);
    CHECK_CL(t, clGetProgramInfo(program, query, size, text, NULL));
    return terminated(t, text, size);
}

char *build_text(struct test *t, cl_program program, cl_program_build_info query)
{
    size_t size = 0;
    CHECK_CL(t, clGetProgramBuildInfo(program, test_device(t)->id, query, 0, NULL, &size));
    char *text = test_alloc(t, size + 1);
    CHECK_CL(t, clGetProgramBuildInfo(program, test_device(t)->id, query, size, text, NULL));
    return terminated(t, text, size);
}

static void check_build_query(struct test *t, const void *context)
{
    const struct expected_number *answer = context;
    cl_int got = CL_INT_MAX;
    CHECK_CL(
        t, clGetProgramBuildInfo(answer->program, test_device(t)->id, answer->query, sizeof got, &got, NULL));
    expect_number(t, answer->what, got, answer->expected);
}

void build_query_case(struct test *t, const char *name, cl_program program, cl_program_build_info query,
                      cl_int expected)
{
    const char *what =
        query == CL_PROGRAM_BUILD_STATUS ? "CL_PROGRAM_BUILD_STATUS" : "CL_PROGRAM_BINARY_TYPE";
    test_case(t, check_build_query, &(struct expected_number){ program, what, expected, query }, "%s", name);
}

const cl_ulong *device_number(struct test *t, cl_device_info query, const char *name)
{
    /* Hosts are little-endian, so a shorter answer fills the low bytes. */
    return test_query(t, query, name, test_alloc(t, sizeof(cl_ulong)), sizeof(cl_ulong));
}

char *device_string(struct test *t, cl_device_info query)
{
    size_t size = 0;
    CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, query, 0, NULL, &size));
    char *text = test_alloc(t, size + 1);
    CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, query, size, text, NULL));
    return terminated(t, text, size);
}

const cl_name_version *device_list(struct test *t, cl_device_info query, size_t *count)
{
    size_t size = 0;
    CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, query, 0, NULL, &size));
    cl_name_version *list = test_alloc(t, size + 1);
    if (size)
        CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, query, size, list, NULL));
    *count = size / sizeof *list;
    return list;
}

struct evidence listing_evidence(struct test *t, const char *name, const char *right, const void *array)
{
    const char *query = strncmp(name, FEATURE_PREFIX, strlen(FEATURE_PREFIX)) == 0
                            ? "CL_DEVICE_OPENCL_C_FEATURES"
                            : "CL_DEVICE_EXTENSIONS";
    const char *code =
        test_format(t,
                    "static char list[65536];\n"
                    "const char name[] = \"%s\";\n"
                    "bool listed = false;\n"
                    "CHECK(clGetDeviceInfo(device, %s, sizeof list - sizeof name, list, NULL));\n"
                    "for (char *at = list; at < list + sizeof list - sizeof name; at++)\n"
                    "    listed |= !memcmp(at, name, sizeof name - 1) && at[sizeof name - 1] <= ' ';\n"
                    "return verdict(%s);",
                    name, query, right);
    return (struct evidence){ .code = code, .arrays = { array } };
}

unsigned version_number(cl_version version)
{
    return 100 * CL_VERSION_MAJOR(version) + 10 * CL_VERSION_MINOR(version);
}

bool supports_language(struct test *t, unsigned version)
{
    if (test_device(t)->version < 300)
        return version <= test_device(t)->c_version;
    size_t count;
    const cl_name_version *list = device_list(t, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &count);
    for (size_t i = 0; i < count; i++)
        if (version_number(list[i].version) == version)
            return true;
    return false;
}

char *language_option(struct test *t, unsigned version)
{
    return test_format(t, "-cl-std=CL%u.%u", version / 100, version / 10 % 10);
}
