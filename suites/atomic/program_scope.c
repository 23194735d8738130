#include "suites/engines/tally.h"

static void test_initial_values(struct test *t)
{
    static const cl_int expected[] = { 42, 47, 0, false, true };
    cl_program program =
        test_program(t, (struct source){ .files = { "atomic/program_scope.cl" }, .modern = true });
    cl_kernel kernel = test_kernel(t, program, "use_initial_values");
    cl_mem out = test_buffer(t, sizeof expected);
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    const cl_int *got = test_read(t, out);
    const struct compared_array
        initializer = { "the int before and after adding 5", I32, got, expected, 2, COUNT_EXACT },
        zero = { "the int without an initializer", I32, got + 2, expected + 2, 1, COUNT_EXACT },
        flag = { "the flag before and after it is set", I32, got + 3, expected + 3, 2, COUNT_ROUGH };
    test_case(t, compare_array, &initializer, "initializer");
    test_case(t, compare_array, &zero, "zero");
    test_case(t, compare_array, &flag, "flag");
}

SUITE(atomic, { .name = "program_scope",
                .run = test_initial_values,
                .why = "Atomic variables at program scope start with their initializer, or with zero.",
                .spec = "OpenCL C, The ATOMIC_VAR_INIT Macro",
                .needs = "__opencl_c_program_scope_global_variables" })
