#include "suites/engines/matrix.h"

#include <stdlib.h>
#include <string.h>

const struct matrix_traits matrix_types[MATRIX_TYPE_COUNT] = {
    [MATRIX_TF32] = { "tf32", "MATRIX_TF32", U32, F32, 2048 },
    [MATRIX_F16] = { "f16", "MATRIX_F16", U16, F32, 2048 },
    [MATRIX_BF16] = { "bf16", "MATRIX_BF16", U16, F32, 256 },
    [MATRIX_I8] = { "i8", "MATRIX_I8", U8, I32, 127 },
};

uint64_t matrix_operand(enum matrix_type type, int32_t value)
{
    if (type == MATRIX_I8)
        return (uint8_t)value;
    const uint64_t bits = float_from_double(type == MATRIX_F16 ? F16 : F32, value, ROUND_NEAREST_EVEN);
    return type == MATRIX_BF16 ? bits >> 16 : bits;
}

const char *matrix_header(struct test *t, enum matrix_type type)
{
    return test_format(t, "#define %s\n#define MATRIX_TEAM %d\n#define MATRIX_SUM %s\n%s\n",
                       matrix_types[type].macro, MATRIX_TEAM, scalars[matrix_types[type].sum].opencl,
                       test_kernel_text(t, "engines/matrix.cl"));
}

/* Why the device has no such unit, or "". */
static const char *probe(struct test *t, enum matrix_type type)
{
    const struct matrix_traits *traits = &matrix_types[type];
    cl_program program = test_optional_program(
        t, (struct source){ matrix_header(t, type), .files = { "engines/matrix_probe.cl" } });
    if (!program)
        return "the compiler takes none of the instructions that clvet knows";
    cl_kernel kernel = test_kernel(t, program, "matrix_probe");
    if (test_group_size(t, kernel, MATRIX_TEAM) < MATRIX_TEAM)
        return "its work-groups are too small";

    const size_t size = scalars[traits->bits].size;
    const cl_uint ones = (cl_uint)matrix_operand(type, 1) * (size == 1   ? 0x01010101
                                                             : size == 2 ? 0x10001
                                                                         : 1);
    cl_mem out = test_buffer(t, MATRIX_TEAM * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(out), ARG(ones));
    test_launch(t, kernel, GRID_1D(MATRIX_TEAM, MATRIX_TEAM));
    const double sum = scalar_to_double(traits->sum, scalar_load(traits->sum, test_read(t, out), 0));
    return sum * (double)size == MATRIX_ROW_SIZE / 2.0 ? "" : "a product of ones comes out wrong";
}

void require_matrix_unit(struct test *t, enum matrix_type type)
{
    static const char key;
    const char ***lacks = (const char ***)test_worker_cache(t, &key, free);
    if (!*lacks)
        *lacks = allocate(MATRIX_TYPE_COUNT, sizeof **lacks);
    const char **lack = &(*lacks)[type];
    if (!*lack)
        *lack = probe(t, type);
    if (**lack)
        test_skip(t, "needs a matrix unit for %s: %s", matrix_types[type].name, *lack);
}
