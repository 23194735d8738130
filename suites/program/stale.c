/* Programs that a driver may confuse with an earlier one, or with an earlier state of their own. */
#include "suites/program/compile.h"

static void recompile_takes_new_options(struct test *t)
{
    cl_program program = program_from_text(t, value_source(t, "", "NUMBER"));
    for (cl_int number = 1; number <= 2; number++) {
        test_doing(t, "compilation %d of one program", number);
        expect_built(t, program, "clCompileProgram",
                     clCompileProgram(program, 1, &test_device(t)->id, test_format(t, "-D NUMBER=%d", number),
                                      0, NULL, NULL, NULL, NULL));
        expect_value(t, linked_program(t, "", &program, 1), "NUMBER", number);
    }
}

static cl_program by_way_of_binary(struct test *t, cl_program program)
{
    const struct device *device = test_device(t);
    size_t size = 0;
    CHECK_CL(t, clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = test_alloc(t, size);
    CHECK_CL(t, clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_int error;
    cl_program loaded =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, &error);
    CHECK_CREATED(t, "clCreateProgramWithBinary", error);
    expect_built(t, loaded, "clBuildProgram", try_build(t, test_own_program(t, loaded), ""));
    return loaded;
}

static void binaries_stay_apart(struct test *t)
{
    cl_program first = by_way_of_binary(t, built_program(t, value_source(t, "", "1"), ""));
    cl_program second = by_way_of_binary(t, built_program(t, value_source(t, "", "2"), ""));
    expect_value(t, first, "the first binary's result", 1);
    expect_value(t, second, "the second binary's result", 2);
}

/* clang-format off */
TESTS(program_stale)
{
    catalog_add((struct test_case)COMPILING(NULL, recompile_takes_new_options,
                    "API, Separate Compilation and Linking of Programs",
                    "A program can be compiled again, with other options.", .cost = 1),
                "program/link/compile_again");
    catalog_add((struct test_case)COMPILING(NULL, binaries_stay_apart, "API, Creating Program Objects",
                    "Two binaries whose kernels have one name each run their own.", .cost = 1),
                "program/binary/same_names");
}
/* clang-format on */
