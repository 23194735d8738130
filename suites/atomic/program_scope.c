#include "harness/test/expect.h"

static void test_initial_values(struct test *t)
{
    static const cl_int expected[] = { 42, 47, 0, false, true };
    cl_program program =
        test_program(t, (struct source){ .files = { "atomic/program_scope.cl" }, .modern = true });
    cl_kernel kernel = test_kernel(t, program, "use_initial_values");
    cl_mem out = test_buffer(t, sizeof expected);
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    expect_values(t, "out", I32, test_read(t, out), expected, COUNT_OF(expected));
}

SUITE(atomic, { .name = "program_scope",
                .run = test_initial_values,
                .why = "Atomic variables at program scope start with their initializer, or with zero.",
                .spec = "OpenCL C, The ATOMIC_VAR_INIT Macro",
                .needs = "__opencl_c_program_scope_global_variables" })
