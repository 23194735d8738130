/* Creating and building a program from source, what goes wrong in a build, and what can be asked after. */
#include "suites/program/compile.h"

#include <stdatomic.h>
#include <time.h>

#define CREATING "API, Creating Program Objects"
#define QUERIES "API, Program Object Queries"
#define KERNEL_QUERIES "API, Kernel Object Queries"

static void source_is_joined(struct test *t, const void *program)
{
    expect_text(t, "CL_PROGRAM_SOURCE", program_text(t, *(const cl_program *)program, CL_PROGRAM_SOURCE),
                "kernel void value(global int *out) { *out = 123; }\n");
}

static void strings_are_joined(struct test *t)
{
    /* A length of 0 means up to the NUL. A token may straddle two strings. */
    const char *strings[] = { "kernel void val", "ue(global int *out) {#error past the length", " *out = 1",
                              "23; }\n" };
    const size_t lengths[] = { 0, strlen("ue(global int *out) {"), 0, strlen("23; }\n") };
    cl_int error;
    cl_program program =
        clCreateProgramWithSource(test_device(t)->context, COUNT_OF(strings), strings, lengths, &error);
    CHECK_CREATED(t, "clCreateProgramWithSource", error);
    test_own_program(t, program);
    test_case(t, source_is_joined, &program, "source");
    expect_built(t, program, "clBuildProgram", try_build(t, program, ""));
    value_case(t, "value", program, "the joined source's result", 123);
}

/*
 * A program with kernels cannot be built again. A case releases its kernel, but the specification does not
 * say how soon a finished command lets go of it, so the driver gets a second.
 */
static cl_int build_once_kernels_are_gone(struct test *t, cl_program program, const char *options)
{
    cl_int error = try_build(t, program, options);
    for (long ms = 1; ms < 1000 && error == CL_INVALID_OPERATION; ms *= 2) {
        nanosleep(&(struct timespec){ .tv_nsec = ms * 1000000 }, NULL);
        error = try_build(t, program, options);
    }
    return error;
}

static void rebuild_takes_new_options(struct test *t)
{
    cl_program program = program_from_text(t, value_source(t, "", "NUMBER"));
    build_query_case(t, "unbuilt/status", program, CL_PROGRAM_BUILD_STATUS, CL_BUILD_NONE);
    for (cl_int number = 1; number <= 2; number++) {
        test_doing(t, "build %d of one program", number);
        expect_built(t, program, "clBuildProgram",
                     build_once_kernels_are_gone(t, program, test_format(t, "-D NUMBER=%d", number)));
        build_query_case(t, test_format(t, "build%d/status", number), program, CL_PROGRAM_BUILD_STATUS,
                         CL_BUILD_SUCCESS);
        value_case(t, test_format(t, "build%d/value", number), program, "NUMBER", number);
    }
}

static void rebuild_with_kernel_is_refused(struct test *t)
{
    cl_program program = built_program(t, value_source(t, "", "1"), "");
    test_kernel(t, program, "value");
    EXPECT_REFUSAL(t, "clBuildProgram while a kernel exists", try_build(t, program, ""),
                   CL_INVALID_OPERATION);
}

static void CL_CALLBACK count_call(cl_program program, void *calls)
{
    (void)program;
    atomic_fetch_add((atomic_int *)calls, 1);
}

static void called_once(struct test *t, const void *calls)
{
    expect_number(t, "the number of callbacks", atomic_load((const atomic_int *)calls), 1);
}

static void callback_reports_the_end(struct test *t)
{
    static atomic_int calls; /* A late driver may call after the test has ended. */
    atomic_store(&calls, 0);
    cl_program program = program_from_text(t, value_source(t, "", "8"));
    CHECK_CL(t, clBuildProgram(program, 1, &test_device(t)->id, "", count_call, &calls));

    test_doing(t, "waiting for the build's callback"); /* until --timeout, if it never comes */
    while (atomic_load(&calls) == 0)
        nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
    build_query_case(t, "status", program, CL_PROGRAM_BUILD_STATUS, CL_BUILD_SUCCESS);
    value_case(t, "value", program, "the kernel's result", 8);
    test_case(t, called_once, &calls, "once");
}

static void compiler_comes_back(struct test *t)
{
    cl_program before = built_program(t, value_source(t, "", "15"), "");
    CHECK_CL(t, clUnloadPlatformCompiler(test_device(t)->platform));
    value_case(t, "built_before", before, "a program built before unloading", 15);
    value_case(t, "built_after", built_program(t, value_source(t, "", "16"), ""),
               "a program built after unloading", 16);
}

/* ---- Errors ---- */

static void expect_log_with(struct test *t, cl_program program, const char *source, const char *part)
{
    const char *log = build_text(t, program, CL_PROGRAM_BUILD_LOG);
    test_checked(t, 1);
    if (!*log || !strstr(log, part))
        report_build(
            t, source, "",
            (struct finding){ .input = "the log of a failed build",
                              .got = test_format(t, "\"%s\"", log),
                              .allowed = test_format(t, "some text%s%s", *part ? " with " : "", part) },
            test_format(t, "*log && strstr(log, \"%s\")", part));
}

struct failed_build {
    const char *source;
    cl_program program;
    cl_int error;
};

static void code_is_build_failure(struct test *t, const void *context)
{
    const struct failed_build *build = context;
    expect_refused_build(t, build->source, "", build->error, CL_BUILD_PROGRAM_FAILURE);
}

static void log_is_not_empty(struct test *t, const void *context)
{
    const struct failed_build *build = context;
    expect_log_with(t, build->program, build->source, "");
}

static void syntax_error_is_reported(struct test *t)
{
    struct failed_build build = { .source = value_source(t, "", "1 + ;") };
    build.program = program_from_text(t, build.source);
    build.error = try_build(t, build.program, "");
    expect_refused_build(t, build.source, "", build.error, ANY_ERROR);
    test_case(t, code_is_build_failure, &build, "code");
    test_case(t, log_is_not_empty, &build, "log");
    build_query_case(t, "status", build.program, CL_PROGRAM_BUILD_STATUS, CL_BUILD_ERROR);
}

static void log_quotes_error_directive(struct test *t)
{
    const char *source = value_source(t, "#error planted_by_clvet", "1");
    expect_log_with(t, refused_program(t, source, "", ANY_ERROR), source, "planted_by_clvet");
}

static cl_int kernel_error(struct test *t, cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    if (kernel)
        test_own_kernel(t, kernel);
    return error;
}

static void failed_build_gives_no_kernel(struct test *t)
{
    cl_program program = refused_program(t, value_source(t, "", "1 + ;"), "", ANY_ERROR);
    EXPECT_REFUSAL(t, "clCreateKernel after a failed build", kernel_error(t, program, "value"),
                   CL_INVALID_PROGRAM_EXECUTABLE);
}

static void failed_build_can_be_mended(struct test *t)
{
    const char *source = value_source(t, "", "MISSING");
    cl_program program = refused_program(t, source, "", ANY_ERROR);
    cl_int error = try_build(t, program, "-D MISSING=6");
    if (error != CL_SUCCESS)
        report_build(t, source, "",
                     (struct finding){ .input = "a second clBuildProgram, with the missing -D",
                                       .got = opencl_error_name(error),
                                       .allowed = "CL_SUCCESS",
                                       .kind = KIND_REFUSED },
                     "clBuildProgram(program, 1, &device, \"-D MISSING=6\", NULL, NULL) == CL_SUCCESS");
    expect_value(t, program, "MISSING", 6);
}

/* ---- Kernels ---- */

static cl_program program_with_kernels(struct test *t, const char *options)
{
    return built_program(t, test_kernel_text(t, "program/kernels.cl"), options);
}

static void expect_kernel_names(struct test *t, const char *what, const char *list, struct evidence evidence)
{
    static const char *const names[] = { ";plain;", ";sized;", ";described;" };
    const char *enclosed = test_format(t, ";%s;", list);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strstr(enclosed, names[i]) || strlen(list) != strlen("plain;sized;described"))
            test_report(t, (struct finding){ .input = what,
                                             .got = list,
                                             .allowed = "plain;sized;described, in any order",
                                             .evidence = evidence });
    test_checked(t, COUNT_OF(names));
}

static void kernels_are_counted(struct test *t, const void *program)
{
    size_t count = 0;
    CHECK_CL(t, clGetProgramInfo(*(const cl_program *)program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count,
                                 NULL));
    expect_number(t, "CL_PROGRAM_NUM_KERNELS", (int64_t)count, 3);
}

static void kernels_are_named(struct test *t, const void *program)
{
    static const char same_check[] =
        "char list[256];\n"
        "int length = snprintf(list, sizeof list, \";%s;\", (char *)$0);\n"
        "fprintf(stderr, \"got:      %s\\nexpected: plain;sized;described, in any order\\n\", (char *)$0);\n"
        "return verdict(length == sizeof \";plain;sized;described;\" - 1 && strstr(list, \";plain;\") &&\n"
        "               strstr(list, \";sized;\") && strstr(list, \";described;\"));";
    const char *list = program_text(t, *(const cl_program *)program, CL_PROGRAM_KERNEL_NAMES);
    expect_kernel_names(t, "CL_PROGRAM_KERNEL_NAMES", list,
                        (struct evidence){ .code = same_check, .arrays = { list } });
}

static void all_kernels_are_created(struct test *t, const void *program)
{
    cl_kernel kernels[3];
    cl_uint made = 0;
    CHECK_CL(t, clCreateKernelsInProgram(*(const cl_program *)program, COUNT_OF(kernels), kernels, &made));
    expect_number(t, "the count from clCreateKernelsInProgram", made, 3);
    struct text names = { 0 };
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        char name[64] = "";
        test_own_kernel(t, kernels[i]);
        CHECK_CL(t, clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL));
        test_append(t, &names, "%s%s", i ? ";" : "", name);
    }
    expect_kernel_names(t, "the kernels from clCreateKernelsInProgram", names.data, (struct evidence){ 0 });
}

static void function_is_no_kernel(struct test *t, const void *program)
{
    EXPECT_REFUSAL(t, "clCreateKernel of a plain function",
                   kernel_error(t, *(const cl_program *)program, "not_a_kernel"), CL_INVALID_KERNEL_NAME);
}

static void kernels_are_listed(struct test *t)
{
    cl_program program = program_with_kernels(t, "");
    test_case(t, kernels_are_counted, &program, "num_kernels");
    test_case(t, kernels_are_named, &program, "kernel_names");
    test_case(t, all_kernels_are_created, &program, "create_all");
    test_case(t, function_is_no_kernel, &program, "plain_function");
}

struct compiled_size {
    cl_kernel kernel;
    int64_t size; /* along every dimension */
};

static void group_size_is_reported(struct test *t, const void *context)
{
    const struct compiled_size *expected = context;
    size_t sizes[3] = { 9, 9, 9 };
    CHECK_CL(t, clGetKernelWorkGroupInfo(expected->kernel, test_device(t)->id,
                                         CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sizes, sizes, NULL));
    for (int i = 0; i < 3; i++)
        expect_number(t, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", (int64_t)sizes[i], expected->size);
}

/* Compilers write the attribute out again from its value, with or without the spaces. */
static void attribute_is_quoted(struct test *t, const void *kernel)
{
    static const char pattern[] = "^reqd_work_group_size[(]1, ?1, ?1[)]$";
    enum { ROOM = 256 };
    char *text = test_alloc(t, ROOM);
    CHECK_CL(t, clGetKernelInfo(*(const cl_kernel *)kernel, CL_KERNEL_ATTRIBUTES, ROOM - 1, text, NULL));
    test_checked(t, 1);
    if (strcmp(text, "reqd_work_group_size(1, 1, 1)") != 0 &&
        strcmp(text, "reqd_work_group_size(1,1,1)") != 0)
        test_report(t, (struct finding){
                           .input = "CL_KERNEL_ATTRIBUTES",
                           .got = test_format(t, "\"%s\"", text),
                           .allowed = "\"reqd_work_group_size(1, 1, 1)\", with or without its spaces",
                           .evidence = { .code = test_format(
                                             t, "return verdict(text_matches((char *)$0, \"%s\"));", pattern),
                                         .arrays = { text } } });
}

static void kernel_attributes_are_reported(struct test *t)
{
    cl_program program = program_with_kernels(t, "");
    cl_kernel plain = test_kernel(t, program, "plain"), sized = test_kernel(t, program, "sized");
    test_case(t, group_size_is_reported, &(struct compiled_size){ plain, 0 }, "no_required_size");
    test_case(t, group_size_is_reported, &(struct compiled_size){ sized, 1 }, "required_size");
    test_case(t, attribute_is_quoted, &sized, "text");
}

/* Those of the kernel `described`. */
static const struct described_argument {
    const char *name, *type;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
} described_arguments[] = {
    { "input", "float4*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
      CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT },
    { "counter", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE },
    { "table", "uchar*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST },
    { "count", "uint", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE },
    { "both", "pair", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_TYPE_NONE },
    { "output", "short*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_NONE },
};

static void arguments_are_counted(struct test *t, const void *kernel)
{
    cl_uint count = 0;
    CHECK_CL(t, clGetKernelInfo(*(const cl_kernel *)kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    expect_number(t, "CL_KERNEL_NUM_ARGS", count, COUNT_OF(described_arguments));
}

struct argument_query {
    cl_kernel kernel;
    cl_uint index;
    struct argument_answer {
        cl_kernel_arg_info query;
        const char *name;
        const char *text; /* or else a number of `size` bytes */
        size_t size;
        uint64_t number;
    } expected;
};

static void check_argument_query(struct test *t, const void *context)
{
    const struct argument_query *q = context;
    if (q->expected.text) {
        char text[64] = "";
        CHECK_CL(t, clGetKernelArgInfo(q->kernel, q->index, q->expected.query, sizeof text - 1, text, NULL));
        expect_text(t, q->expected.name, text, q->expected.text);
    } else {
        uint64_t number = 0;
        CHECK_CL(t,
                 clGetKernelArgInfo(q->kernel, q->index, q->expected.query, q->expected.size, &number, NULL));
        expect_number(t, q->expected.name, (int64_t)number, (int64_t)q->expected.number);
    }
}

#define NAMED(query) query, #query

static void arguments_are_described(struct test *t)
{
    cl_kernel kernel = test_kernel(t, program_with_kernels(t, "-cl-kernel-arg-info"), "described");
    test_case(t, arguments_are_counted, &kernel, "num_args");
    for (cl_uint index = 0; index < COUNT_OF(described_arguments); index++) {
        const struct described_argument *argument = &described_arguments[index];
        const struct argument_answer answers[] = {
            { NAMED(CL_KERNEL_ARG_NAME), .text = argument->name },
            { NAMED(CL_KERNEL_ARG_TYPE_NAME), .text = argument->type },
            { NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER), .size = sizeof(cl_uint), argument->space },
            { NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER), .size = sizeof(cl_uint), CL_KERNEL_ARG_ACCESS_NONE },
            { NAMED(CL_KERNEL_ARG_TYPE_QUALIFIER), .size = sizeof(cl_bitfield), argument->qualifiers },
        };
        for (size_t i = 0; i < COUNT_OF(answers); i++)
            test_case(t, check_argument_query, &(struct argument_query){ kernel, index, answers[i] }, "%s/%s",
                      answers[i].name + strlen("CL_KERNEL_ARG_"), argument->name);
    }
}

/* clang-format off */
SUITE(program,
    COMPILING("build/strings", strings_are_joined, CREATING, "Source strings are joined, each up to its length."),
    COMPILING("build/again", rebuild_takes_new_options, BUILDING, "A second build takes its own options.", .cost = 1),
    COMPILING("build/again_with_kernel", rebuild_with_kernel_is_refused, BUILDING,
              "A program that has kernels cannot be built again."),
    COMPILING("build/callback", callback_reports_the_end, BUILDING, "The callback comes once, when the build is over."),
    COMPILING("build/unload_compiler", compiler_comes_back, "API, Unloading the OpenCL Compiler",
              "Unloading the compiler harms neither old programs nor new builds.", .cost = 1),
    COMPILING("error/syntax", syntax_error_is_reported, BUILDING,
              "Bad source fails the build, and leaves a log.", .cost = 0.2f),
    COMPILING("error/no_kernel", failed_build_gives_no_kernel, "API, Creating Kernel Objects",
              "A program whose build failed gives no kernel.", .cost = 0.2f),
    COMPILING("error/log", log_quotes_error_directive, "C99 6.10.5, Error directive",
              "The log holds the text of an #error.", .cost = 0.2f),
    COMPILING("error/mended", failed_build_can_be_mended, BUILDING, "A program whose build failed can be built again."),
    COMPILING("kernels/names", kernels_are_listed, QUERIES, "A program lists its kernels, and no other function."),
    COMPILING("kernels/attributes", kernel_attributes_are_reported, KERNEL_QUERIES,
              "A kernel reports its required work-group size."),
    COMPILING("kernels/arguments", arguments_are_described, KERNEL_QUERIES,
              "With -cl-kernel-arg-info a kernel describes its arguments."))
/* clang-format on */
