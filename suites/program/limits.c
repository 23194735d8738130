/* The device's limits meet its profile's minimums, and a kernel can have what they promise. */
#include "suites/program/compile.h"

#include <ctype.h>
#include <stdio.h>

#define KIB 1024

struct limit {
    cl_device_info query;
    const char *name;
    cl_ulong full, embedded;
    cl_ulong full_before_2_0; /* where it was lower then */
    /* A device of the embedded profile that has this capability has the full profile's minimum. */
    const char *full_with;
    const char *needs;
};

/* clang-format off */
#define LIMIT(suffix, ...) { .query = CL_DEVICE_##suffix, "CL_DEVICE_" #suffix, __VA_ARGS__ }
/* clang-format on */
#define WITH_IMAGES .needs = "images"
#define WITH_3D_IMAGES .needs = "images", .full_with = "OpenCL 2.0"
#define SINCE_2_0(feature) .needs = "OpenCL 2.0, __opencl_c_" feature

/* clang-format off */
static const struct limit limits[] = {
    /*                                   full        embedded */
    LIMIT(MAX_COMPUTE_UNITS,             1,          1),
    LIMIT(MAX_WORK_ITEM_DIMENSIONS,      3,          3),
    LIMIT(MAX_WORK_GROUP_SIZE,           1,          1),
    LIMIT(MAX_PARAMETER_SIZE,            1024,       256),
    LIMIT(MEM_BASE_ADDR_ALIGN,           1024,       512,      .full_with = "int64"), /* long16, or int16 */
    LIMIT(MAX_CONSTANT_BUFFER_SIZE,      64 * KIB,   KIB),
    LIMIT(MAX_CONSTANT_ARGS,             8,          4),
    LIMIT(LOCAL_MEM_SIZE,                32 * KIB,   KIB),
    LIMIT(PRINTF_BUFFER_SIZE,            1024 * KIB, KIB),
    LIMIT(COMPILER_AVAILABLE,            1,          0),
    LIMIT(LINKER_AVAILABLE,              1,          0,        .full_with = "compiler"),
    LIMIT(MAX_READ_IMAGE_ARGS,           128,        8,        WITH_IMAGES),
    LIMIT(MAX_WRITE_IMAGE_ARGS,          64,         8,        WITH_IMAGES, .full_before_2_0 = 8),
    LIMIT(IMAGE2D_MAX_WIDTH,             16384,      2048,     WITH_IMAGES, .full_before_2_0 = 8192),
    LIMIT(IMAGE2D_MAX_HEIGHT,            16384,      2048,     WITH_IMAGES, .full_before_2_0 = 8192),
    LIMIT(IMAGE3D_MAX_WIDTH,             2048,       0,        WITH_3D_IMAGES),
    LIMIT(IMAGE3D_MAX_HEIGHT,            2048,       0,        WITH_3D_IMAGES),
    LIMIT(IMAGE3D_MAX_DEPTH,             2048,       0,        WITH_3D_IMAGES),
    LIMIT(IMAGE_MAX_BUFFER_SIZE,         65536,      2048,     WITH_IMAGES),
    LIMIT(IMAGE_MAX_ARRAY_SIZE,          2048,       256,      WITH_IMAGES),
    LIMIT(MAX_SAMPLERS,                  16,         8,        WITH_IMAGES),
    LIMIT(MAX_READ_WRITE_IMAGE_ARGS,     64,         8,        SINCE_2_0("read_write_images")),
    LIMIT(MAX_GLOBAL_VARIABLE_SIZE,      64 * KIB,   64 * KIB, SINCE_2_0("program_scope_global_variables")),
    LIMIT(MAX_PIPE_ARGS,                 16,         16,       SINCE_2_0("pipes")),
    LIMIT(PIPE_MAX_ACTIVE_RESERVATIONS,  1,          1,        SINCE_2_0("pipes")),
    LIMIT(PIPE_MAX_PACKET_SIZE,          1024,       1024,     SINCE_2_0("pipes")),
    LIMIT(QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 * KIB,  16 * KIB, SINCE_2_0("device_enqueue")),
    LIMIT(QUEUE_ON_DEVICE_MAX_SIZE,      256 * KIB,  64 * KIB, SINCE_2_0("device_enqueue")),
    LIMIT(MAX_ON_DEVICE_QUEUES,          1,          1,        SINCE_2_0("device_enqueue")),
    LIMIT(MAX_ON_DEVICE_EVENTS,          1024,       1024,     SINCE_2_0("device_enqueue")),
};
/* clang-format on */

static void expect_at_least(struct test *t, cl_device_info query, const char *name, cl_ulong least)
{
    if (test_device(t)->type & CL_DEVICE_TYPE_CUSTOM)
        test_skip(t, "needs a device that is not of the custom type, which has no minimums");
    const cl_ulong *answer = device_number(t, query, name), value = *answer;
    test_metric(t, "reported", (double)value);
    test_metric(t, "minimum", (double)least);
    if (value < least)
        test_report(t, (struct finding){
                           .input = name,
                           .got = test_format(t, "%llu", (unsigned long long)value),
                           .allowed = test_format(t, "at least %llu", (unsigned long long)least),
                           .evidence = { .at = answer, .type = U64, .low = (double)least, .high = 0x1p64 } });
    test_checked(t, 1);
}

static void limit_meets_minimum(struct test *t)
{
    const struct limit *limit = test_definition(t)->row;
    const struct device *device = test_device(t);
    cl_ulong least = device->version < 200 && limit->full_before_2_0 ? limit->full_before_2_0 : limit->full;
    if (device->embedded && !(limit->full_with && device_has(device, limit->full_with)))
        least = limit->embedded;
    if (least == 0)
        test_skip(t, "needs the full profile%s%s", limit->full_with ? " or " : "",
                  limit->full_with ? limit->full_with : "");
    expect_at_least(t, limit->query, limit->name, least);
}

static void allocation_meets_minimum(struct test *t)
{
    const struct device *device = test_device(t);
    cl_ulong share = MIN(device->global_memory / 4, (cl_ulong)1 << 30),
             floor = device->embedded ? 1 << 20 : 32 << 20;
    expect_at_least(t, CL_DEVICE_MAX_MEM_ALLOC_SIZE, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", MAX(share, floor));
}

/* ---- Using a limit in full ---- */

enum { MOST_WORDS = 1024, MOST_ARGUMENTS = 64, MOST_CONSTANT_BYTES = 16 << 20 };

static cl_kernel limit_kernel(struct test *t, const char *prelude, const char *name)
{
    const char *source = test_format(t, "%s\n%s", prelude, test_kernel_text(t, "program/limits.cl"));
    return test_kernel(t, built_program(t, source, ""), name);
}

/* Without the guard of test_input_buffer(), which would count against the limit. */
static cl_mem constant_buffer(struct test *t, void *data, size_t size)
{
    cl_int error;
    cl_mem buffer =
        clCreateBuffer(test_device(t)->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, data, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    return test_own_memory(t, buffer);
}

/* Sets argument 0, and expects the weighted sum of the last word of each `step`. */
static void expect_sum(struct test *t, cl_kernel kernel, const cl_uint *words, size_t count, size_t step)
{
    cl_uint expected = 0;
    for (size_t i = 0; i < count; i++)
        expected += words[i * step + step - 1] * (cl_uint)(i + 1);
    cl_mem out = test_buffer(t, sizeof expected);
    TEST_ARGS(t, kernel, ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    expect_values(t, "the weighted sum", U32, test_read(t, out), &expected, 1);
}

static void parameters_fit(struct test *t)
{
    size_t size = MIN(TEST_QUERY(t, size_t, CL_DEVICE_MAX_PARAMETER_SIZE), MOST_WORDS * sizeof(cl_uint));
    size_t count = (MAX(size, 16) - sizeof(cl_ulong)) / sizeof(cl_uint); /* less the pointer */
    const cl_uint *words = test_random_bytes(t, count * sizeof *words);
    cl_kernel kernel = limit_kernel(t, test_format(t, "#define WORDS %zu", count), "sum_parameter");
    CHECK_CL(t, clSetKernelArg(kernel, 1, count * sizeof *words, words));
    expect_sum(t, kernel, words, count, 1);
}

static void constant_arguments_fit(struct test *t)
{
    size_t pointers = TEST_QUERY(t, size_t, CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_ulong) - 1;
    size_t count = MIN(MIN(TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_CONSTANT_ARGS), pointers), MOST_ARGUMENTS);
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define PARAMETERS ");
    for (size_t i = 0; i < count; i++)
        test_append(t, &prelude, ", constant uint *c%zu", i);
    test_append(t, &prelude, "\n#define SUM 0");
    for (size_t i = 0; i < count; i++)
        test_append(t, &prelude, " + *c%zu * %zu", i, i + 1);

    cl_kernel kernel = limit_kernel(t, prelude.data, "sum_arguments");
    cl_uint *words = test_random_bytes(t, MOST_ARGUMENTS * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        cl_mem buffer = constant_buffer(t, &words[i], sizeof *words);
        CHECK_CL(t, clSetKernelArg(kernel, (cl_uint)i + 1, sizeof buffer, &buffer));
    }
    expect_sum(t, kernel, words, count, 1);
}

static void constant_buffer_fits(struct test *t)
{
    const cl_uint count = 256;
    size_t size = (size_t)MIN(test_device(t)->constant_memory, MOST_CONSTANT_BYTES);
    cl_uint step = (cl_uint)MAX(size / sizeof(cl_uint) / count, 1);
    size = (size_t)count * step * sizeof(cl_uint);
    cl_uint *words = test_random_bytes(t, size);
    cl_mem buffer = constant_buffer(t, words, size);
    cl_kernel kernel = limit_kernel(t, "", "sum_constant");
    TEST_ARGS(t, kernel, ARG(buffer), ARG(buffer), ARG(count), ARG(step));
    expect_sum(t, kernel, words, count, step);
}

TESTS(program_limits)
{
    for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        char name[64];
        snprintf(name, sizeof name, "%s", limit->name + strlen("CL_DEVICE_"));
        for (char *c = name; *c; c++)
            *c = (char)tolower(*c);
        catalog_add(
            (struct test_definition){ .run = limit_meets_minimum,
                                      .spec = DEVICE_QUERIES,
                                      .needs = limit->needs,
                                      .why = "The limit is at least the minimum of the device's profile.",
                                      .row = limit,
                                      .cost = 0.001f },
            "program/limit/%s", name);
    }
}

/* clang-format off */
SUITE(program,
    { .name = "limit/max_mem_alloc_size", .run = allocation_meets_minimum, .spec = DEVICE_QUERIES, .cost = 0.001f,
      .why = "The largest allocation is at least a quarter of the memory, up to 1 GiB." },
    COMPILING("claims/parameter_size", parameters_fit, DEVICE_QUERIES,
              "A kernel takes as many bytes of arguments as the device says."),
    COMPILING("claims/constant_args", constant_arguments_fit, DEVICE_QUERIES,
              "A kernel takes as many constant buffers as the device says."),
    COMPILING("claims/constant_buffer_size", constant_buffer_fits, DEVICE_QUERIES,
              "A kernel reads all of a constant buffer as large as the device says."))
/* clang-format on */
