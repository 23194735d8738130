/* Kernels that read and write pixels without a sampler, which tests the conversion of each format. */
#include "suites/image/probe.h"

#include <float.h>
#include <math.h>

/* Each has tests of its own, so that a known wrong NaN hides no wrong saturation or rounding. */
enum values { ORDINARY, EDGES, NANS, ORDINARY_HALVES, ORDINARY_IN_C_1_2 };

struct conversion_test {
    enum values values;
};

static enum values values_of(const struct test *t)
{
    return TEST_PARAMETERS(t, struct conversion_test)->values;
}

/* The device's highest OpenCL C has the builtins of every format that it lists. */
static cl_program program_of(struct test *t, const struct shape *shape, const char *file)
{
    return probe_program(t, shape, values_of(t) == ORDINARY_HALVES,
                         (struct source){ .files = { file }, .modern = values_of(t) != ORDINARY_IN_C_1_2 });
}

static cl_program read_program(struct test *t, const struct shape *shape)
{
    return program_of(t, shape, "image/read.cl");
}

static cl_program write_program(struct test *t, const struct shape *shape)
{
    return program_of(t, shape, "image/write.cl");
}

static cl_program replace_program(struct test *t, const struct shape *shape)
{
    return program_of(t, shape, "image/read_write.cl");
}

/* Every pixel but for a few, which a write must leave alone. At the size limits, only the far corner. */
static struct probe probe_pixels(struct test *t, const struct image *image, bool leave_gaps)
{
    enum { GAP_PERIOD = 131, FIRST_GAP = 7 };
    const struct box box = pick_box(t, image->shape.size, image->shape.at_limit ? BOX_FAR_CORNER : BOX_WHOLE);
    struct probe probe = { .image = image,
                           .places = test_alloc(t, volume(box.extent) * sizeof *probe.places),
                           .half = values_of(t) == ORDINARY_HALVES };
    for (size_t i = 0; i < volume(box.extent); i++) {
        if (leave_gaps && i % GAP_PERIOD == FIRST_GAP)
            continue;
        for (size_t axis = 0, rest = i; axis < 3; rest /= box.extent[axis++])
            probe.places[probe.count][axis] = (float)(box.origin[axis] + rest % box.extent[axis]);
        probe.count++;
    }
    return probe;
}

static void read_pixels(struct test *t, const struct shape *shape)
{
    uint8_t *pixels = test_alloc(t, shape_bytes(shape));
    (values_of(t) == EDGES ? edge_pixels : covering_pixels)(test_random(t), shape->format, pixels,
                                                            volume(shape->size));
    const struct image image = image_holding(t, shape, pixels);
    const struct probe probe = probe_pixels(t, &image, false);
    cl_kernel kernel = probe_kernel(t, &probe, read_program(t, shape), "read");
    cl_mem colors = probe_output(t, &probe, kernel, 3);
    probe_launch(t, &probe, kernel);
    expect_colors(t, &probe, test_read(t, colors));
}

static uint32_t float_bits(double value)
{
    return (uint32_t)float_from_double(F32, value, ROUND_NEAREST_EVEN);
}

/* A component that lies anywhere between the channel's value and its neighbours. */
static uint32_t component_near(struct test *t, struct pixel_format format, const uint8_t *pixel,
                               unsigned channel)
{
    double value = channel_number(format, pixel, channel), jitter = random_unit(test_random(t)) - 0.5;
    if (color_type(format) != F32)
        return (uint32_t)(int64_t)value;
    if (format_encoding(format) != ENCODING_FLOAT)
        value = code_to_component(format, channel, value + jitter);
    else if (format.type == CHANNEL_HALF && fabs(value) > 0x1p-14 && fabs(value) < 65504)
        value *= 1 + jitter * 0x1p-10;
    if (values_of(t) == ORDINARY_HALVES)
        value = fabs(value) < 0x1p-14
                    ? 0
                    : scalar_to_double(F16, float_from_double(F16, value, ROUND_TOWARD_ZERO));
    return float_bits(value);
}

static uint32_t edge_component(struct test *t, struct pixel_format format)
{
    /* clang-format off */
    static const double floats[] = {
        0, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, INFINITY,
        0.5, 1, 1 - 0x1p-24, 1 + 0x1p-23, 1.01, 2, 256, 0x1p31, 0x1p32, /* saturation */
        0x1p-26, 0x1p-25, 0x1p-24, 0x1.8p-20, 0x1.ffcp-15, 0x1p-14, 65504, 65519, 65520, 65536, /* half */
    };
    /* clang-format on */
    static const uint32_t integers[] = { 0, 1u << 7, 1u << 8, 1u << 15, 1u << 16, 1u << 24, 1u << 31 };
    struct random *random = test_random(t);
    const bool negative = random_below(random, 2);
    if (values_of(t) == NANS)
        return float_bits(NAN) | (uint32_t)random_below(random, 1u << 22) | (uint32_t)negative << 31;
    if (color_type(format) == F32)
        return float_bits(floats[random_below(random, COUNT_OF(floats))]) ^ (uint32_t)negative << 31;
    uint32_t near = integers[random_below(random, COUNT_OF(integers))];
    near += (uint32_t)random_below(random, 5) - 2;
    return negative ? -near : near;
}

static void *colors_to_write(struct test *t, struct pixel_format format, size_t count)
{
    uint32_t(*colors)[4] = test_alloc(t, count * sizeof *colors);
    uint8_t *pixels = test_alloc(t, count * pixel_size(format));
    covering_pixels(test_random(t), format, pixels, count);
    const bool at_edges = values_of(t) == EDGES || values_of(t) == NANS;
    for (size_t i = 0; i < count; i++) {
        /* What the format does not store must not matter. */
        colors[i][0] = colors[i][1] = colors[i][2] = colors[i][3] = float_bits(0.375);
        for (unsigned channel = 0; channel < channel_count(format); channel++)
            colors[i][channel_component(format, channel)] =
                at_edges ? edge_component(t, format)
                         : component_near(t, format, pixels + i * pixel_size(format), channel);
        for (unsigned copy = 1; copy <= channel_orders[format.order].copies; copy++)
            colors[i][copy] = colors[i][0];
    }
    return colors;
}

static const void *set_colors(struct test *t, const struct probe *probe, cl_kernel kernel)
{
    const void *colors = colors_to_write(t, probe->image->shape.format, probe->count);
    cl_mem buffer = test_input_buffer(t, colors, probe->count * sizeof(cl_uint4));
    CHECK_CL(t, clSetKernelArg(kernel, 3, sizeof buffer, &buffer));
    return colors;
}

static void write_pixels(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const struct probe probe = probe_pixels(t, &image, true);
    cl_kernel kernel = probe_kernel(t, &probe, write_program(t, shape), "write");
    const void *colors = set_colors(t, &probe, kernel);
    probe_launch(t, &probe, kernel);
    expect_written(t, &probe, colors);
}

static void replace_pixels(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const struct probe probe = probe_pixels(t, &image, true);
    cl_kernel kernel = probe_kernel(t, &probe, replace_program(t, shape), "replace");
    const void *colors = set_colors(t, &probe, kernel);
    cl_mem before = probe_output(t, &probe, kernel, 4), after = probe_output(t, &probe, kernel, 5);
    probe_launch(t, &probe, kernel);

    test_doing(t, "%s, before the write", shape_text(t, shape));
    expect_colors(t, &probe, test_read(t, before));
    test_doing(t, "%s, after the write", shape_text(t, shape));
    expect_written(t, &probe, colors);
    expect_colors(t, &probe, test_read(t, after));
}

static bool suits_values(struct test *t, struct pixel_format format)
{
    if (values_of(t) == NANS)
        return color_type(format) == F32;
    return values_of(t) != ORDINARY_HALVES || (color_type(format) == F32 && format.type != CHANNEL_FLOAT);
}

static bool suits_writing(struct test *t, struct pixel_format format)
{
    return suits_values(t, format) &&
           (!channel_orders[format.order].srgb || device_has(test_device(t), "cl_khr_srgb_image_writes"));
}

static const struct operation reading = {
    .run = read_pixels,
    .program = read_program,
    .accepts = suits_values,
    .access = CL_MEM_READ_ONLY,
    .why = "read_image converts each stored pixel to the color that it stands for.",
    .spec = "OpenCL C, Conversion Rules",
};
static const struct operation writing = {
    .run = write_pixels,
    .program = write_program,
    .accepts = suits_writing,
    .access = CL_MEM_WRITE_ONLY,
    .why = "write_image rounds and saturates a color into its pixel, and changes no other.",
    .spec = "OpenCL C, Conversion Rules",
};
static const struct operation replacing = {
    .run = replace_pixels,
    .program = replace_program,
    .access = CL_MEM_KERNEL_READ_AND_WRITE,
    .needs = "images, __opencl_c_read_write_images",
    .why = "After a fence, a work-item reads from a read_write image what it wrote there.",
    .spec = "OpenCL C, Reading and Writing to the Same Image in a Kernel",
};

static struct test_definition define_conversion(const struct operation *operation, enum image_kind kind,
                                                int family, enum sizing sizing, enum values values)
{
    return operation_test(operation, kind, family, sizing,
                          PARAMETERS(struct conversion_test, .values = values));
}

static void add_direction(const struct operation *operation, const char *verb, enum image_kind kind)
{
    const char *name = image_kinds[kind].name;
    for (int family = 0; next_family(&family, kind, kind == IMAGE_2D);) {
        struct test_definition ordinary = define_conversion(operation, kind, family, SIZES_MANY, ORDINARY);
        catalog_add(with_program(ordinary, verb, kind), "image/%s/%s/%s", verb, name,
                    family_name(family).text);
    }
    for (int family = 0; kind == IMAGE_2D && next_family(&family, kind, false);) {
        struct test_definition edges = define_conversion(operation, kind, family, SIZES_SMALL, EDGES);
        edges.never_smoke = true;
        catalog_add(with_program(edges, verb, kind), "image/%s/%s/%s/edge", verb, name,
                    family_name(family).text);
    }
    catalog_add(
        with_program(define_conversion(operation, kind, FAMILY_RGBA, SIZES_LIMITS, ORDINARY), verb, kind),
        "image/limits/%s/%s", name, verb);

    struct test_definition halves =
        define_conversion(operation, kind, FAMILY_RGBA, SIZES_MANY, ORDINARY_HALVES);
    halves.needs = "images, cl_khr_fp16";
    halves.cost = 0.5f;
    catalog_add(halves, "image/%s/%s/as_f16", verb, name);
    if (kind == IMAGE_2D)
        catalog_add(define_conversion(operation, kind, FAMILY_RGBA, SIZES_SMALL, ORDINARY_IN_C_1_2),
                    "image/%s/%s/opencl_c_1_2", verb, name);
}

TESTS(image_conversions)
{
    for (int family = 0; next_family(&family, IMAGE_2D, false);)
        if (!family_of_integers(family))
            catalog_add(with_program(define_conversion(&writing, IMAGE_2D, family, SIZES_SMALL, NANS),
                                     "write", IMAGE_2D),
                        "image/write/2d/%s/nan", family_name(family).text);
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++) {
        add_direction(&reading, "read", kind);
        add_direction(&writing, "write", kind);
        struct test_definition both = define_conversion(&replacing, kind, FAMILY_RGBA, SIZES_SMALL, ORDINARY);
        both.cost = 1;
        catalog_add(both, "image/read_write/%s", image_kinds[kind].name);
    }
}
