/* Programs from source, a binary, SPIR-V and the device itself; building, compiling and linking them. */
#include "suites/api/objects.h"
#include "suites/api/query.h"

#include <stdlib.h>

static void run_add(struct test *t, struct arguments *a, cl_program program, cl_uint sum)
{
    cl_kernel kernel = test_kernel(t, program, "add");
    api_set_add_arguments(t, a, kernel, 1, sum);
    api_launch_one(t, a, kernel);
}

static void build(struct test *t, const struct arguments *a, cl_program program)
{
    CHECK_CL(t, clBuildProgram(program, 1, &a->device, ADD_OPTIONS, NULL, NULL));
}

static void new_program_builds_and_runs(struct test *t, struct arguments *a)
{
    build(t, a, a->made);
    run_add(t, a, a->made, ADDEND);
}

static void expect_binary_type(struct test *t, const struct arguments *a, cl_program program, cl_int type)
{
    expect_number(t, "CL_PROGRAM_BINARY_TYPE",
                  NUMBER_OF(t, clGetProgramBuildInfo, program, a->device, CL_PROGRAM_BINARY_TYPE), type);
}

/* ---- Creating ---- */

static void prepare_source(struct test *t, struct arguments *a)
{
    a->count = 1;
    a->text = test_kernel_text(t, "api/add.cl");
    a->list = KEPT(t, const char *, a->text);
}

RETURNS_OBJECT(test_own_program, clCreateProgramWithSource, a->context, a->count, a->list, NULL)

static void program_has_source(struct test *t, struct arguments *a)
{
    const size_t size = strlen(a->text) + 1;
    char *got = test_alloc(t, size);
    CHECK_CL(t, clGetProgramInfo(a->made, CL_PROGRAM_SOURCE, size, got, NULL));
    expect_bytes(t, "CL_PROGRAM_SOURCE", got, a->text, size);
}

static void prepare_binary(struct test *t, struct arguments *a)
{
    cl_program program = api_built_program(t, a);
    const size_t size = (size_t)NUMBER_OF(t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    a->other_list = KEPT(t, size_t, size);
    a->list = KEPT(t, void *, test_alloc(t, size + 1));
    CHECK_CL(t, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), a->list, NULL));
}

RETURNS_OBJECT(test_own_program, clCreateProgramWithBinary, a->context, a->device_count, a->devices,
               a->other_list, a->list, NULL)

static void *program_from_binary(struct test *t, struct arguments *a)
{
    struct arguments loading = *a;
    prepare_binary(t, &loading);
    CHECK_CREATED(t, "clCreateProgramWithBinary", make_clCreateProgramWithBinary(t, &loading));
    return loading.made;
}

/* Without any, the name is one that no device has. */
static void prepare_built_in(struct test *t, struct arguments *a)
{
    char *names = device_text(a->device, CL_DEVICE_BUILT_IN_KERNELS);
    a->text = *names ? test_format(t, "%.*s", (int)strcspn(names, ";"), names) : "no_such_kernel";
    free(names);
}

RETURNS_OBJECT(test_own_program, clCreateProgramWithBuiltInKernels, a->context, a->device_count, a->devices,
               a->text)

/* Such a program is never built. */
static void program_has_its_kernel(struct test *t, struct arguments *a)
{
    test_kernel(t, a->made, a->text);
    expect_number(t, "CL_PROGRAM_NUM_KERNELS",
                  NUMBER_OF(t, clGetProgramInfo, a->made, CL_PROGRAM_NUM_KERNELS), 1);
}

/* ---- SPIR-V ---- */

enum { SPEC_ID = 7, SPECIALIZED = 50 };

/* kernel void add(global uint *data, uint addend) { *data += addend + CONSTANT; }, where CONSTANT is 0. */
static void prepare_il(struct test *t, struct arguments *a)
{
    enum {
        UINT = 1,
        VOID,
        POINTER,
        SIGNATURE,
        CONSTANT_ID,
        KERNEL,
        DATA,
        ADDED,
        LABEL,
        OLD,
        SUM,
        NEW,
        BOUND
    };
#define OP(code, ...) (sizeof((cl_uint[]){ 0, __VA_ARGS__ }) / sizeof(cl_uint)) << 16 | (code), __VA_ARGS__
    /* clang-format off */
    const cl_uint words[] = {
        0x07230203, 0x00010000, 0, BOUND, 0,
        OP(17, 4), OP(17, 6),                                     /* Capability Addresses, Kernel */
        OP(14, test_device(t)->address_bits == 32 ? 1 : 2, 2),    /* MemoryModel Physical, OpenCL */
        OP(15, 6, KERNEL, 'a' | 'd' << 8 | 'd' << 16),            /* EntryPoint Kernel */
        OP(3, 3, 102000),                                         /* Source OpenCL_C 1.2 */
        OP(71, CONSTANT_ID, 1, SPEC_ID),                          /* Decorate SpecId */
        OP(21, UINT, 32, 0),                                      /* TypeInt */
        OP(19, VOID),                                             /* TypeVoid */
        OP(32, POINTER, 5, UINT),                                 /* TypePointer CrossWorkgroup */
        OP(33, SIGNATURE, VOID, POINTER, UINT),                   /* TypeFunction */
        OP(50, UINT, CONSTANT_ID, 0),                             /* SpecConstant */
        OP(54, VOID, KERNEL, 0, SIGNATURE),                       /* Function */
        OP(55, POINTER, DATA), OP(55, UINT, ADDED),               /* FunctionParameter */
        OP(248, LABEL),                                           /* Label */
        OP(61, UINT, OLD, DATA),                                  /* Load */
        OP(128, UINT, SUM, OLD, ADDED),                           /* IAdd */
        OP(128, UINT, NEW, SUM, CONSTANT_ID),
        OP(62, DATA, NEW),                                        /* Store */
        1 << 16 | 253, 1 << 16 | 56,                              /* Return, FunctionEnd */
    };
    /* clang-format on */
#undef OP
    a->value = api_copy(t, words, sizeof words);
    a->size = sizeof words;
}

RETURNS_OBJECT(test_own_program, clCreateProgramWithIL, a->context, a->value, a->size)

static cl_program il_program(struct test *t, struct arguments *a)
{
    prepare_il(t, a);
    return test_own_program(t, CREATED(t, clCreateProgramWithIL, a->context, a->value, a->size));
}

static void *not_il(struct test *t, struct arguments *a)
{
    return memset(test_alloc(t, a->size), POISON_BYTE, a->size);
}

static void prepare_specialization(struct test *t, struct arguments *a)
{
    a->program = api_has(t, "SPIR-V") ? il_program(t, a) : api_unbuilt_program(t, a);
    a->index = SPEC_ID;
    a->value = KEPT(t, cl_uint, SPECIALIZED, 0);
    a->size = sizeof(cl_uint);
}

RETURNS_ERROR(clSetProgramSpecializationConstant, a->program, a->index, a->size, a->value)

static void constant_is_specialized(struct test *t, struct arguments *a)
{
    build(t, a, a->program);
    run_add(t, a, a->program, ADDEND + SPECIALIZED);
}

/* ---- Building ---- */

static void prepare_build(struct test *t, struct arguments *a)
{
    a->program = api_unbuilt_program(t, a);
    a->text = ADD_OPTIONS;
}

#define CALLBACK_ARGUMENTS NULL, a->user_data ? a : NULL
RETURNS_ERROR(clBuildProgram, a->program, a->device_count, a->devices, a->text, CALLBACK_ARGUMENTS)
RETURNS_ERROR(clCompileProgram, a->program, a->device_count, a->devices, a->text, a->count, a->list,
              a->other_list, CALLBACK_ARGUMENTS)

static void program_runs(struct test *t, struct arguments *a)
{
    run_add(t, a, a->program, ADDEND);
}

static void program_is_object(struct test *t, struct arguments *a)
{
    expect_binary_type(t, a, a->program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static void give_header(struct test *t, struct arguments *a, const struct arguments *owner)
{
    a->count = 1;
    a->list = KEPT(t, cl_program, api_source_program(t, owner, "#define UNUSED\n"));
    a->other_list = KEPT(t, const char *, "unused.h");
}

static void header_without_name(struct test *t, struct arguments *a)
{
    give_header(t, a, a);
    a->other_list = NULL;
}

static void header_without_count(struct test *t, struct arguments *a)
{
    give_header(t, a, a);
    a->count = 0;
}

static void foreign_header(struct test *t, struct arguments *a)
{
    const struct arguments foreign = api_foreign(t, a);
    give_header(t, a, &foreign);
}

static cl_program compiled(struct test *t, const struct arguments *a, cl_program program)
{
    CHECK_CL(t, clCompileProgram(program, 1, &a->device, ADD_OPTIONS, 0, NULL, NULL, NULL, NULL));
    return program;
}

static void prepare_link(struct test *t, struct arguments *a)
{
    a->count = 1;
    a->list = KEPT(t, cl_program, compiled(t, a, api_unbuilt_program(t, a)));
}

RETURNS_OBJECT(test_own_program, clLinkProgram, a->context, a->device_count, a->devices, a->text, a->count,
               a->list, CALLBACK_ARGUMENTS)

static void linked_program_runs(struct test *t, struct arguments *a)
{
    run_add(t, a, a->made, ADDEND);
}

static void *foreign_context(struct test *t, struct arguments *a)
{
    return api_foreign(t, a).context;
}

static void *with_uncompiled(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_program, *(cl_program *)a->list, api_source_program(t, a, "void unused(void) {}\n"));
}

/* That the link fails at all is judged by program/error/link. */
static void failed_link_leaves_program(struct test *t)
{
    static const char text[] =
        "int missing(void);\nkernel void call(global int *out) { *out = missing(); }\n";
    static const char same_check[] =
        "cl_build_status status = CL_BUILD_NONE;\nsize_t log_size = 0;\n"
        "cl_program linked = clLinkProgram(context, 1, &device, \"\", 1, &$0, NULL, NULL, &error);\n"
        "fprintf(stderr, \"clLinkProgram gave error %d and %p\\n\", error, (void *)linked);\n"
        "CHECK(clGetProgramBuildInfo(linked, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, "
        "NULL));\n"
        "CHECK(clGetProgramBuildInfo(linked, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &log_size));\n"
        "return verdict(status == CL_BUILD_ERROR);";
    struct arguments a = api_arguments(t, false);
    cl_program object = compiled(t, &a, api_source_program(t, &a, text));
    cl_int error = ERROR_UNSET;
    cl_program linked =
        test_own_program(t, clLinkProgram(a.context, 1, &a.device, "", 1, &object, NULL, NULL, &error));
    if (error == CL_SUCCESS)
        test_skip(t, "needs a link that fails");

    cl_build_status status = CL_BUILD_NONE;
    size_t log_size = 0;
    const bool readable =
        linked &&
        !clGetProgramBuildInfo(linked, a.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL) &&
        !clGetProgramBuildInfo(linked, a.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &log_size);
    test_checked(t, 1);
    if (!readable || status != CL_BUILD_ERROR)
        test_report(t, (struct finding){ .input = "what a failed clLinkProgram returns",
                                         .got = !linked    ? "NULL"
                                                : readable ? test_format(t, "a program of status %d", status)
                                                           : "a program without a status or a log",
                                         .allowed = "a program with CL_BUILD_ERROR and a log",
                                         .evidence = { .code = same_check, .arrays = { object } } });
}

SUITE(api, { .name = "link_program/failed",
             .run = failed_link_leaves_program,
             .why = "A link that could begin returns a program, whose log says why it failed.",
             .spec = "API, Separate Compilation and Linking of Programs",
             .needs = "compiler",
             .cost = 0.2f })

/* The hint leaves a kernel that exists alone. program/build/unload_compiler builds after it. */
static void prepare_unload(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    api_set_add_arguments(t, a, a->kernel, 1, ADDEND);
}

RETURNS_ERROR(clUnloadPlatformCompiler, a->platform)

static cl_int make_clUnloadCompiler(struct test *t, struct arguments *a)
{
    (void)t, (void)a;
    return clUnloadCompiler();
}

static void kernel_runs(struct test *t, struct arguments *a)
{
    api_launch_one(t, a, a->kernel);
}

/* ---- Queries ---- */

static void built_program(struct test *t, struct arguments *a)
{
    a->object = api_built_program(t, a);
    KNOW(CL_PROGRAM_NUM_DEVICES, cl_uint, 1);
    KNOW_HANDLE(CL_PROGRAM_CONTEXT, a->context);
    KNOW_HANDLE(CL_PROGRAM_DEVICES, a->device);
    KNOW_TEXT(CL_PROGRAM_SOURCE, test_kernel_text(t, "api/add.cl"));
    KNOW_EMPTY(CL_PROGRAM_IL);
    KNOW(CL_PROGRAM_NUM_KERNELS, size_t, 1);
    KNOW_TEXT(CL_PROGRAM_KERNEL_NAMES, "add");
    KNOW(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE);
    KNOW(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE);

    KNOW(CL_PROGRAM_BUILD_STATUS, cl_build_status, CL_BUILD_SUCCESS);
    KNOW_TEXT(CL_PROGRAM_BUILD_OPTIONS, ADD_OPTIONS);
    KNOW(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
}

static void unbuilt_program(struct test *t, struct arguments *a)
{
    a->object = api_unbuilt_program(t, a);
    KNOW(CL_PROGRAM_REFERENCE_COUNT, cl_uint, 1);
    KNOW(CL_PROGRAM_BINARY_SIZES, size_t, 0);

    KNOW(CL_PROGRAM_BUILD_STATUS, cl_build_status, CL_BUILD_NONE);
    KNOW_TEXT(CL_PROGRAM_BUILD_OPTIONS, "");
    KNOW_TEXT(CL_PROGRAM_BUILD_LOG, "");
}

static void program_of_il(struct test *t, struct arguments *a)
{
    a->object = il_program(t, a);
    api_know(t, a, CL_PROGRAM_IL, a->value, a->size, false);
}

static void one_size_of_binary(struct test *t, const struct answer *answer)
{
    expect_number(t, "the size of CL_PROGRAM_BINARY_SIZES", (int64_t)answer->size, sizeof(size_t));
    api_expect_between(t, answer, 1, UINT64_MAX);
}

static void one_place_for_binary(struct test *t, const struct answer *answer)
{
    expect_number(t, "the size of CL_PROGRAM_BINARIES", (int64_t)answer->size, sizeof(void *));
}

/* CL_PROGRAM_BINARIES is given the place for its answer. */
static cl_int make_clGetProgramInfo(struct test *t, struct arguments *a)
{
    if (a->name == CL_PROGRAM_BINARIES && a->answer && a->size >= sizeof(void *)) {
        const size_t size = (size_t)NUMBER_OF(t, clGetProgramInfo, a->object, CL_PROGRAM_BINARY_SIZES);
        *(void **)a->answer = test_alloc(t, size);
    }
    return clGetProgramInfo(a->object, a->name, a->size, a->answer, a->answer_size);
}

ASKS(clGetProgramBuildInfo, a->object, a->device)

/* clang-format off */
#define CREATING "Creating Program Objects"
#define SEPARATE "Separate Compilation and Linking of Programs"
#define UNLOADING "Unloading the OpenCL Compiler"
#define COMPILES .needs = "compiler", .compiles = true
#define NULL_PROGRAM(field) { "null_program", CL_INVALID_PROGRAM, SET(field, NULL) }

static const struct row device_rows[] = {
    { "no_devices",      CL_INVALID_VALUE,  SET(devices, NULL) },
    { "no_device_count", CL_INVALID_VALUE,  SET(device_count, 0) },
    { "null_device",     CL_INVALID_DEVICE, SET(devices, LIST(cl_device_id, NULL)) },
    { 0 },
};

#define LONE_USER_DATA { "lone_user_data", CL_INVALID_VALUE, SET(user_data, true) }
/* An option that the compiler does not know also makes it fail. */
#define UNKNOWN_OPTION(error, failure) { "unknown_option", error, SET(text, "-cl-no-such-option"), .other = failure }

API_CALLS(program,
    { API(clCreateProgramWithSource, CREATING), .prepare = prepare_source, .check = program_has_source,
      .rows = { api_null_context, ROWS(
        { "no_list",     CL_INVALID_VALUE, SET(list, NULL) },
        { "no_count",    CL_INVALID_VALUE, SET(count, 0) },
        { "null_string", CL_INVALID_VALUE, SET(list, LIST(const char *, NULL)) }) } },
    { API(clCreateProgramWithBinary, CREATING), COMPILES, .prepare = prepare_binary, .check = new_program_builds_and_runs,
      .costly = true, .rows = { api_null_context, device_rows, ROWS(
        { "no_sizes",    CL_INVALID_VALUE, SET(other_list, NULL) },
        { "no_binaries", CL_INVALID_VALUE, SET(list, NULL) },
        { "empty",       CL_INVALID_VALUE, SET(other_list, LIST(size_t, 0)) },
        { "null_binary", CL_INVALID_VALUE, SET(list, LIST(void *, NULL)) }) } },
    { API(clCreateProgramWithBuiltInKernels, CREATING), .feature = "built-in kernels", .absent = { CL_INVALID_VALUE },
      .prepare = prepare_built_in, .check = program_has_its_kernel, .rows = { api_null_context, device_rows, ROWS(
        { "null_names",   CL_INVALID_VALUE, SET(text, NULL) },
        { "unknown_name", CL_INVALID_VALUE, SET(text, "no_such_kernel") }) } },
    { API(clCreateProgramWithIL, CREATING), .needs = "OpenCL 2.1", .feature = "SPIR-V",
      .absent = { CL_INVALID_OPERATION, CL_INVALID_VALUE }, .prepare = prepare_il, .check = new_program_builds_and_runs,
      .costly = true, .rows = { api_null_context, ROWS(
        { "null_module", CL_INVALID_VALUE, SET(value, NULL) },
        { "empty",       CL_INVALID_VALUE, SET(size, 0) },
        { "not_il",      CL_INVALID_VALUE, GIVE(value, not_il) }) } },
    { API(clSetProgramSpecializationConstant, "Setting SPIR-V Specialization Constants"), .needs = "OpenCL 2.2",
      .feature = "SPIR-V", .absent = { CL_INVALID_OPERATION, CL_INVALID_PROGRAM }, .prepare = prepare_specialization,
      .check = constant_is_specialized, .rows = { ROWS(NULL_PROGRAM(program),
        { "from_source", CL_INVALID_PROGRAM, GIVE(program, api_unbuilt_program) },
        { "unknown_id",  CL_INVALID_SPEC_ID, SET(index, SPEC_ID + 1) },
        { "wrong_size",  CL_INVALID_VALUE,   SET(size, sizeof(cl_ulong)) },
        { "null_value",  CL_INVALID_VALUE,   SET(value, NULL) }) } },

    { API(clBuildProgram, "Building Program Executables"), COMPILES, .prepare = prepare_build, .check = program_runs,
      .rows = { device_rows, ROWS(NULL_PROGRAM(program), LONE_USER_DATA,
        UNKNOWN_OPTION(CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE)) } },
    { API(clCompileProgram, SEPARATE), COMPILES, .prepare = prepare_build, .check = program_is_object,
      .rows = { device_rows, ROWS(NULL_PROGRAM(program), LONE_USER_DATA,
        UNKNOWN_OPTION(CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE),
        { "no_headers",      CL_INVALID_VALUE,     SET(count, 1) },
        { "no_header_names", CL_INVALID_VALUE,     .spoil = header_without_name },
        { "no_header_count", CL_INVALID_VALUE,     .spoil = header_without_count },
        { "foreign_header",  CL_INVALID_CONTEXT,   .spoil = foreign_header, SINCE_3_1 },
        { "from_binary",     CL_INVALID_OPERATION, GIVE(program, program_from_binary) }) } },
    { API(clLinkProgram, SEPARATE), COMPILES, .prepare = prepare_link, .check = linked_program_runs, .costly = true,
      .rows = { api_null_context, device_rows, ROWS(LONE_USER_DATA,
        UNKNOWN_OPTION(CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE),
        { "foreign_context", CL_INVALID_CONTEXT,   GIVE(context, foreign_context), SINCE_3_1 },
        { "no_programs",     CL_INVALID_VALUE,     SET(list, NULL) },
        { "no_count",        CL_INVALID_VALUE,     SET(count, 0) },
        { "null_program",    CL_INVALID_PROGRAM,   SET(list, LIST(cl_program, NULL)) },
        { "uncompiled",      CL_INVALID_OPERATION, GIVE(list, with_uncompiled), AND(count, 2) }) } },
    { API(clUnloadPlatformCompiler, UNLOADING), COMPILES, .prepare = prepare_unload, .check = kernel_runs },
    { API(clUnloadCompiler, UNLOADING), COMPILES, .prepare = prepare_unload, .check = kernel_runs },

    { API(clGetProgramInfo, "Program Object Queries"), COMPILES, .prepare = built_program,
      .rows = { api_query_rows, ROWS(NULL_PROGRAM(object),
        { "unbuilt/num_kernels",  CL_INVALID_PROGRAM_EXECUTABLE, GIVE(object, api_unbuilt_program), AND(name, CL_PROGRAM_NUM_KERNELS) },
        { "unbuilt/kernel_names", CL_INVALID_PROGRAM_EXECUTABLE, GIVE(object, api_unbuilt_program), AND(name, CL_PROGRAM_KERNEL_NAMES) }) },
      .subjects = SUBJECTS({ "unbuilt", .prepare = unbuilt_program }, { "of_il", program_of_il, "SPIR-V" }),
      .queries = QUERIES(
        { ONE(CL_PROGRAM_NUM_DEVICES, cl_uint) },
        { ONE(CL_PROGRAM_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_PROGRAM_CONTEXT, cl_context) },
        { ARRAY(CL_PROGRAM_DEVICES, cl_device_id) },
        { TEXT(CL_PROGRAM_SOURCE) },
        { ARRAY(CL_PROGRAM_IL, char), .needs = "OpenCL 2.1" },
        { ARRAY(CL_PROGRAM_BINARY_SIZES, size_t), .rule = one_size_of_binary },
        { ARRAY(CL_PROGRAM_BINARIES, void *), .rule = one_place_for_binary },
        { ONE(CL_PROGRAM_NUM_KERNELS, size_t) },
        { TEXT(CL_PROGRAM_KERNEL_NAMES) },
        { ONE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool), .needs = "OpenCL 2.2" },
        { ONE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool), .needs = "OpenCL 2.2" }) },
    { API(clGetProgramBuildInfo, "Program Object Queries"), COMPILES, .prepare = built_program,
      .rows = { api_query_rows, ROWS(NULL_PROGRAM(object), { "null_device", CL_INVALID_DEVICE, SET(device, NULL) }) },
      .subjects = SUBJECTS({ "unbuilt", .prepare = unbuilt_program }),
      .queries = QUERIES(
        { ONE(CL_PROGRAM_BUILD_STATUS, cl_build_status) },
        { TEXT(CL_PROGRAM_BUILD_OPTIONS) },
        { TEXT(CL_PROGRAM_BUILD_LOG), .unconstrained = true },
        { ONE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type) },
        { ONE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t), .zero_without = "program-scope variables",
          .needs = "OpenCL 2.0" }) })
/* clang-format on */
