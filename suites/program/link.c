/* Separate compilation, libraries, and binaries that are saved and loaded again. */
#include "suites/program/compile.h"

#define LINKING "API, Separate Compilation and Linking of Programs"
#define BINARIES "API, Creating Program Objects"

enum { CALLER_RESULT = 415 }; /* see caller.cl */

static cl_program unit(struct test *t, const char *file)
{
    return compiled_program(t, test_kernel_text(t, file), "");
}

static void expect_caller_works_with(struct test *t, cl_program library, const char *options)
{
    const cl_program inputs[] = { unit(t, "program/caller.cl"), library };
    expect_value(t, linked_program(t, options, inputs, 2), "the linked kernel's result", CALLER_RESULT);
}

static cl_program library_of(struct test *t, const char *options)
{
    cl_program object = unit(t, "program/library.cl");
    return linked_program(t, options, &object, 1);
}

static void objects_link(struct test *t)
{
    expect_caller_works_with(t, unit(t, "program/library.cl"), NULL);
}

static void library_links(struct test *t)
{
    expect_caller_works_with(t, library_of(t, "-create-library"), "");
}

static void link_options_are_taken(struct test *t)
{
    expect_caller_works_with(t, library_of(t, "-create-library -enable-link-options"),
                             "-cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations "
                             "-cl-finite-math-only -cl-fast-relaxed-math");
}

static void binary_type_case(struct test *t, const char *name, cl_program program, cl_int type)
{
    build_query_case(t, name, program, CL_PROGRAM_BINARY_TYPE, type);
}

struct linked_type {
    cl_program object;
    const char *options;
    cl_int type;
};

static void link_gives_type(struct test *t, const void *context)
{
    const struct linked_type *link = context;
    binary_type_case(t, "type", linked_program(t, link->options, &link->object, 1), link->type);
}

static void binary_types_are_reported(struct test *t)
{
    const char *source = value_source(t, "", "1");
    binary_type_case(t, "source", program_from_text(t, source), CL_PROGRAM_BINARY_TYPE_NONE);
    cl_program object = compiled_program(t, source, "");
    binary_type_case(t, "object", object, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    test_case(t, link_gives_type,
              &(struct linked_type){ object, "-create-library", CL_PROGRAM_BINARY_TYPE_LIBRARY }, "library");
    test_case(t, link_gives_type, &(struct linked_type){ object, "", CL_PROGRAM_BINARY_TYPE_EXECUTABLE },
              "executable");
}

static void compile_with_headers(struct test *t, cl_uint count)
{
    /* Of two headers with one name, the first counts. */
    const char *names[] = { "outer.h", "folder/inner.h", "outer.h" };
    const cl_program headers[] = {
        program_from_text(t, "#include <folder/inner.h>\n#define OUTER (INNER + 2)\n"),
        program_from_text(t, "#define INNER 30\n"), program_from_text(t, "#define OUTER 0\n")
    };
    cl_program program = program_from_text(t, value_source(t, "#include \"outer.h\"", "OUTER"));
    expect_built(t, program, "clCompileProgram",
                 clCompileProgram(program, 1, &test_device(t)->id, "", count, headers, names, NULL, NULL));
    expect_value(t, linked_program(t, "", &program, 1), "a macro from the headers", 32);
}

static void headers_are_found(struct test *t)
{
    compile_with_headers(t, 2);
}

static void first_header_counts(struct test *t)
{
    compile_with_headers(t, 3);
}

static void compile_error_is_reported(struct test *t)
{
    cl_program program = program_from_text(t, value_source(t, "", "1 + ;"));
    EXPECT_REFUSAL(t, "clCompileProgram of bad source",
                   clCompileProgram(program, 1, &test_device(t)->id, "", 0, NULL, NULL, NULL, NULL),
                   CL_COMPILE_PROGRAM_FAILURE);
}

/* C99 wants a declaration in each file, so the compiler may take it or not. It is a source all the same. */
static void empty_source_reaches_the_compiler(struct test *t)
{
    cl_program program = program_from_text(t, "");
    trace_refusal(CL_COMPILE_PROGRAM_FAILURE, 0);
    const cl_int error = clCompileProgram(program, 1, &test_device(t)->id, "", 0, NULL, NULL, NULL, NULL);
    test_metric(t, "compiles", error == CL_SUCCESS);
    expect_refusal(t, "clCompileProgram of an empty source", error ? error : CL_COMPILE_PROGRAM_FAILURE,
                   CL_COMPILE_PROGRAM_FAILURE);
}

static void missing_function_fails_the_link(struct test *t)
{
    const struct device *device = test_device(t);
    cl_program caller = unit(t, "program/caller.cl");
    cl_int error;
    trace_refusal(CL_LINK_PROGRAM_FAILURE, 0);
    cl_program program = clLinkProgram(device->context, 1, &device->id, "", 1, &caller, NULL, NULL, &error);
    if (program)
        test_own_program(t, program);
    expect_refusal(t, "clLinkProgram without a function that the kernel calls", error,
                   CL_LINK_PROGRAM_FAILURE);
}

static void recompile_takes_new_options(struct test *t)
{
    cl_program program = program_from_text(t, value_source(t, "", "NUMBER"));
    for (cl_int number = 1; number <= 2; number++) {
        test_doing(t, "compilation %d of one program", number);
        expect_built(t, program, "clCompileProgram",
                     clCompileProgram(program, 1, &test_device(t)->id, test_format(t, "-D NUMBER=%d", number),
                                      0, NULL, NULL, NULL, NULL));
        value_case(t, test_format(t, "compile%d", number), linked_program(t, "", &program, 1), "NUMBER",
                   number);
    }
}

/* ---- Binaries ---- */

static cl_program reloaded(struct test *t, cl_program program)
{
    size_t size = 0;
    CHECK_CL(t, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    if (size == 0)
        test_fail(t, "CL_PROGRAM_BINARY_SIZES is 0");
    unsigned char *binary = test_alloc(t, size + GUARD_SIZE);
    memset(binary, POISON_BYTE, size + GUARD_SIZE);
    CHECK_CL(t, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    expect_poison(t, "the bytes after the binary", binary + size, GUARD_SIZE);

    const struct device *device = test_device(t);
    cl_int status = CL_INVALID_VALUE, error;
    cl_program copy = clCreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                (const unsigned char **)&binary, &status, &error);
    CHECK_CREATED(t, "clCreateProgramWithBinary", error);
    test_own_program(t, copy);
    expect_number(t, "the binary's status", status, CL_SUCCESS);
    memset(binary, 0, size); /* The driver must have taken its own copy. */
    return copy;
}

static void executable_reloads(struct test *t)
{
    cl_program program = built_program(t, value_source(t, "", "geometric_sum(three) + EXTRA"), "-D EXTRA=1");
    for (int generation = 1; generation <= 2; generation++) {
        test_doing(t, "binary of generation %d", generation);
        program = reloaded(t, program);
        expect_built(t, program, "clBuildProgram", try_build(t, program, ""));
        value_case(t, test_format(t, "generation%d", generation), program, "the reloaded kernel's result",
                   365);
    }
}

static void binaries_stay_apart(struct test *t)
{
    cl_program programs[2];
    for (cl_int i = 0; i < 2; i++) {
        programs[i] = reloaded(t, built_program(t, value_source(t, "", i ? "2" : "1"), ""));
        expect_built(t, programs[i], "clBuildProgram", try_build(t, programs[i], ""));
    }
    value_case(t, "first", programs[0], "the first binary's result", 1);
    value_case(t, "second", programs[1], "the second binary's result", 2);
}

static void caller_links(struct test *t, const void *library)
{
    expect_caller_works_with(t, *(const cl_program *)library, "");
}

static void check_reloaded(struct test *t, cl_program saved, cl_int type)
{
    cl_program program = reloaded(t, saved);
    binary_type_case(t, "type", program, type);
    test_case(t, caller_links, &program, "link");
}

static void object_reloads(struct test *t)
{
    check_reloaded(t, unit(t, "program/library.cl"), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static void library_reloads(struct test *t)
{
    check_reloaded(t, library_of(t, "-create-library"), CL_PROGRAM_BINARY_TYPE_LIBRARY);
}

/* The specification lets either the creation or the build notice. */
static void garbage_is_refused(struct test *t)
{
    const struct device *device = test_device(t);
    size_t size = 4096;
    const unsigned char *garbage = memset(test_alloc(t, size + 1), POISON_BYTE, size);
    cl_int error;
    trace_refusal(CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE);
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &garbage, NULL, &error);
    if (error == CL_SUCCESS)
        error = try_build(t, test_own_program(t, program), "");
    if (error != CL_BUILD_PROGRAM_FAILURE)
        expect_refusal(t, "loading and building 4096 bytes that are no binary", error, CL_INVALID_BINARY);
    test_checked(t, 1);
}

/* clang-format off */
SUITE(program,
    COMPILING("link/objects", objects_link, LINKING,
              "Two objects share functions and constants, and keep their static functions apart.", .cost = 1),
    COMPILING("link/library", library_links, LINKING, "A library links like the object in it.", .cost = 1),
    COMPILING("link/options", link_options_are_taken, "API, Linker Options",
              "The linker takes every option that is defined for it.", .cost = 1),
    COMPILING("link/binary_types", binary_types_are_reported, "API, Program Object Queries",
              "A program says whether it is an object, a library or an executable."),
    COMPILING("link/headers", headers_are_found, LINKING,
              "Embedded headers are found by name, from the source and from each other."),
    COMPILING("link/header_order", first_header_counts, LINKING,
              "Of two embedded headers with one name, the first is used."),
    COMPILING("link/compile_again", recompile_takes_new_options, LINKING,
              "A program can be compiled again, with other options.", .cost = 1),
    COMPILING("error/compile", compile_error_is_reported, LINKING,
              "Bad source gives CL_COMPILE_PROGRAM_FAILURE.", .cost = 0.2f),
    COMPILING("error/empty_source", empty_source_reaches_the_compiler, LINKING,
              "An empty source compiles, or gives CL_COMPILE_PROGRAM_FAILURE.", .cost = 0.2f),
    COMPILING("error/link", missing_function_fails_the_link, LINKING,
              "A missing function gives CL_LINK_PROGRAM_FAILURE."),
    COMPILING("binary/executable", executable_reloads, BINARIES,
              "A saved executable runs, and so does one saved from that.", .cost = 1),
    COMPILING("binary/same_names", binaries_stay_apart, BINARIES,
              "Two binaries whose kernels have one name each run their own.", .cost = 1),
    COMPILING("binary/object", object_reloads, BINARIES, "A saved object links.", .cost = 1),
    COMPILING("binary/library", library_reloads, BINARIES, "A saved library links.", .cost = 1),
    { .name = "binary/invalid", .run = garbage_is_refused, .spec = BINARIES, .cost = 0.1f,
      .why = "Bytes that are no binary give an error." })
/* clang-format on */
