#include "harness/test/expect.h"
#include "suites/engines/each_type.h"

enum { ANSWERS = 4 };

struct measured_type {
    cl_uint element_size, width;
    const cl_uint *answers;
};

static void check_type(struct test *t, const void *context)
{
    const struct measured_type *type = context;
    const cl_uint step = type->width == 3 ? 4 : type->width, size = step * type->element_size;
    expect_values(t, "vec_step of the type, vec_step of a value, size and alignment", U32, type->answers,
                  (cl_uint[ANSWERS]){ step, step, size, size }, ANSWERS);
}

static void test_sizes(struct test *t)
{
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
        for (unsigned i = 0; i < WIDTH_COUNT; i++, got += ANSWERS)
            test_case(t, check_type, &(struct measured_type){ type->size, vector_widths[i], got }, "%s/v%u",
                      type->name, vector_widths[i]);
    }
}

SUITE(vector,
      { "vec_step", test_sizes, "A type is aligned to its size, and three components take the room of four.",
        .spec = "OpenCL C, Miscellaneous Vector Functions; Alignment of Types" })
