#include "harness/test/expect.h"
#include "suites/engines/each_type.h"

static void test_sizes(struct test *t)
{
    enum { ANSWERS = 4 };
    cl_program program =
        test_program(t, (struct source){ each_type_macro(t), .files = { "vector/sizes.cl" } });
    cl_kernel kernel = test_kernel(t, program, "measure_types");
    cl_mem out = test_buffer(t, SCALAR_COUNT * WIDTH_COUNT * ANSWERS * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));

    const cl_uint *got = test_read(t, out);
    for (const struct scalar_type *type = scalars; type < scalars + SCALAR_COUNT; type++) {
        if (type->needs && !device_has(test_device(t), type->needs))
            continue;
        for (unsigned i = 0; i < WIDTH_COUNT; i++, got += ANSWERS) {
            const cl_uint step = vector_widths[i] == 3 ? 4 : vector_widths[i], size = step * type->size;
            test_doing(t, "%s with %u components", type->opencl, vector_widths[i]);
            expect_values(t, "vec_step of the type, vec_step of a value, size and alignment", U32, got,
                          (cl_uint[ANSWERS]){ step, step, size, size }, ANSWERS);
        }
    }
}

SUITE(vector,
      { "vec_step", test_sizes, "A type is aligned to its size, and three components take the room of four.",
        .spec = "OpenCL C, Miscellaneous Vector Functions; Alignment of Types" })
