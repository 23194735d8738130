/* Reads through samplers, in each addressing and filter mode. */
#include "suites/image/probe.h"

#include <math.h>
#include <string.h>

/* Where samples are taken. Only the first two have no defined precision, and keep clear of decisions. */
enum aim {
    AIM_NORMALIZED,
    AIM_UNNORMALIZED,
    AIM_INTEGER,    /* integer coordinates */
    AIM_BOUNDARIES, /* on and beside the lines between pixels */
    AIM_LAYERS,     /* half-way between an array's layers, and beyond them */
    AIM_COUNT
};

struct mode {
    enum addressing addressing;
    bool linear;
    enum aim aim;
    bool declared; /* in the program, rather than passed as an argument */
};

static const struct {
    const char *name, *declared;
    cl_addressing_mode opencl;
} addressings[ADDRESSING_COUNT] = {
    [ADDRESS_NONE] = { "none", "CLK_ADDRESS_NONE", CL_ADDRESS_NONE },
    [ADDRESS_CLAMP_TO_EDGE] = { "clamp_to_edge", "CLK_ADDRESS_CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE },
    [ADDRESS_CLAMP] = { "clamp", "CLK_ADDRESS_CLAMP", CL_ADDRESS_CLAMP },
    [ADDRESS_REPEAT] = { "repeat", "CLK_ADDRESS_REPEAT", CL_ADDRESS_REPEAT },
    [ADDRESS_MIRRORED_REPEAT] = { "mirrored_repeat", "CLK_ADDRESS_MIRRORED_REPEAT",
                                  CL_ADDRESS_MIRRORED_REPEAT },
};

/* The pixel that a sample falls in, or the first of the two that it falls between. */
static int64_t pick_cell(struct random *random, struct mode mode, int64_t size)
{
    if (mode.addressing == ADDRESS_NONE)
        return (int64_t)random_below(random, size - mode.linear);
    const int64_t lap = (int64_t)random_below(random, 6) - 2;
    switch (random_below(random, 4)) {
    case 0: return lap * size + (int64_t)random_below(random, size);
    case 1:
        return (mode.addressing >= ADDRESS_REPEAT ? lap : lap & 1) * size + (int64_t)random_below(random, 4) -
               2;
    default: return (int64_t)random_below(random, size);
    }
}

static float pick_coordinate(struct random *random, struct mode mode, size_t size)
{
    const float cell = (float)pick_cell(random, mode, (int64_t)size);
    if (mode.aim == AIM_INTEGER)
        return cell;
    if (mode.aim == AIM_BOUNDARIES) /* nothing subnormal, which may be flushed */
        return random_below(random, 2) ? cell : cell == 0 ? -0x1p-30f : nextafterf(cell, -INFINITY);
    const double margin = 1.0 / 8; /* of a pixel, so that rounding the coordinate selects no other */
    const double position = cell + 0.5 * mode.linear + margin + random_unit(random) * (1 - 2 * margin);
    return (float)(mode.aim == AIM_NORMALIZED ? position / (double)size : position);
}

static float pick_layer(struct random *random, struct mode mode, size_t layers)
{
    if (mode.aim == AIM_LAYERS)
        return (float)random_below(random, 2 * layers + 12) / 2 - 3;
    const float layer = (float)random_below(random, layers);
    return mode.aim == AIM_INTEGER ? layer : layer + (float)(random_unit(random) - 0.5) * 0.75f;
}

static struct probe probe_samples(struct test *t, const struct image *image, struct mode mode)
{
    const struct texture texture = image_texture(image);
    struct probe probe = { .image = image,
                           .count = test_size(t, 32, 2048, 1 << 16),
                           .float_places = mode.aim != AIM_INTEGER,
                           .sampler = { mode.addressing, mode.aim == AIM_NORMALIZED, mode.linear } };
    probe.places = test_alloc(t, probe.count * sizeof *probe.places);
    for (size_t i = 0; i < probe.count; i++) {
        unsigned axis = 0;
        for (; axis < texture.dimensions; axis++)
            probe.places[i][axis] = pick_coordinate(test_random(t), mode, texture.size[axis]);
        if (texture.layered)
            probe.places[i][axis] = pick_layer(test_random(t), mode, texture.size[axis]);
    }
    return probe;
}

/* Floats are of one magnitude, so that each of the pixels in a blend counts. */
static struct image image_to_sample(struct test *t, const struct shape *shape)
{
    uint8_t *pixels = ordinary_pixels(t, shape->format, volume(shape->size));
    const enum scalar storage = channel_types[shape->format.type].storage;
    if (scalars[storage].is_float)
        for (size_t i = 0; i < shape_bytes(shape) / scalars[storage].size; i++) {
            double value = (1 + (double)random_below(test_random(t), 1023)) / 1024;
            scalar_store(storage, pixels, i, float_from_double(storage, value, ROUND_NEAREST_EVEN));
        }
    return image_holding(t, shape, pixels);
}

static cl_sampler create_sampler(struct test *t, struct sampler sampler)
{
    cl_int error;
    cl_sampler created =
        clCreateSampler(test_device(t)->context, sampler.normalized, addressings[sampler.addressing].opencl,
                        sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &error);
    CHECK_CREATED(t, "clCreateSampler", error);
    return test_own_sampler(t, created);
}

static cl_program sampling_program(struct test *t, const struct shape *shape)
{
    const struct mode *mode = TEST_PARAMETERS(t, struct mode);
    struct source source = { .files = { mode->declared ? "image/declared.cl" : "image/sample.cl" },
                             .modern = true };
    if (mode->declared)
        source.prelude =
            test_format(t, "#define SAMPLER (CLK_NORMALIZED_COORDS_%s | %s | CLK_FILTER_%s)\n",
                        mode->aim == AIM_NORMALIZED ? "TRUE" : "FALSE",
                        addressings[mode->addressing].declared, mode->linear ? "LINEAR" : "NEAREST");
    return probe_program(t, shape, false, source);
}

static cl_kernel sampling_kernel(struct test *t, const struct probe *probe, struct mode mode)
{
    cl_kernel kernel = probe_kernel(t, probe, sampling_program(t, &probe->image->shape),
                                    probe->float_places ? "sample" : "sample_integer");
    if (mode.declared)
        return kernel;
    cl_sampler sampler = create_sampler(t, probe->sampler);
    CHECK_CL(t, clSetKernelArg(kernel, 4, sizeof sampler, &sampler));
    return kernel;
}

static void measure_filter(struct test *t, const struct probe *probe, const float (*colors)[4])
{
    const struct texture texture = image_texture(probe->image);
    double worst = 0;
    for (size_t i = 0; i < probe->count; i++) {
        double exact[4];
        sample_color(&texture, probe->sampler, probe->places[i], exact);
        for (unsigned component = 0; component < 4; component++)
            worst = fmax(worst, fabs(colors[i][component] - exact[component]));
    }
    test_metric(t, texture.format.type == CHANNEL_FLOAT ? "filter_error_float" : "filter_error_unorm8",
                worst);
}

static void sample_image(struct test *t, const struct shape *shape)
{
    const struct mode mode = *TEST_PARAMETERS(t, struct mode);
    const struct image image = image_to_sample(t, shape);
    const struct probe probe = probe_samples(t, &image, mode);
    cl_kernel kernel = sampling_kernel(t, &probe, mode);
    cl_mem output = probe_output(t, &probe, kernel, 3);
    probe_launch(t, &probe, kernel);

    const void *colors = test_read(t, output);
    if (mode.linear && shape->format.order == ORDER_RGBA &&
        (shape->format.type == CHANNEL_FLOAT || shape->format.type == CHANNEL_UNORM8))
        measure_filter(t, &probe, colors);
    expect_colors(t, &probe, colors);
    for (unsigned axis = 0; mode.linear && axis < image_texture(&image).dimensions; axis++)
        expect_weights(t, &probe, colors, axis);
}

/* Linear filtering of integers is undefined, and in the embedded profile before 2.0 that of floats too. */
static bool suits_mode(struct test *t, struct pixel_format format)
{
    const struct mode mode = *TEST_PARAMETERS(t, struct mode);
    if (color_type(format) != F32)
        return !mode.linear && !mode.declared;
    const struct device *device = test_device(t);
    return !(mode.linear && device->embedded && device->version < 200 &&
             format_encoding(format) == ENCODING_FLOAT);
}

static const struct operation sampling = {
    .run = sample_image,
    .program = sampling_program,
    .accepts = suits_mode,
    .access = CL_MEM_READ_ONLY,
    .why = "A sampler selects, or blends, the pixels that its addressing and filter modes prescribe.",
    .spec = "OpenCL C, Addressing and Filter Modes",
};

static struct test_definition define_sampling(enum image_kind kind, int family, struct mode mode)
{
    struct test_definition definition =
        operation_test(&sampling, kind, family, SIZES_SMALL,
                       PARAMETERS(struct mode, mode.addressing, mode.linear, mode.aim, mode.declared));
    if (!mode.declared)
        return with_program(definition, "sample", kind);
    definition.cost = 0.5f;
    return definition;
}

static bool mode_defined(struct mode mode, enum image_kind kind)
{
    if (mode.addressing >= ADDRESS_REPEAT)
        return mode.aim == AIM_NORMALIZED;
    if (mode.aim <= AIM_UNNORMALIZED)
        return true;
    if (mode.linear || mode.declared)
        return false;
    if (mode.aim == AIM_LAYERS)
        return image_kinds[kind].layered && mode.addressing != ADDRESS_NONE;
    return mode.aim == AIM_INTEGER || mode.addressing != ADDRESS_NONE;
}

static void add_modes(enum image_kind kind, bool declared)
{
    static const char *const aims[AIM_COUNT] = { "normalized", "unnormalized", "integer", "edge", "layer" };
    for (unsigned i = 0; i < 2 * ADDRESSING_COUNT * AIM_COUNT; i++) {
        const struct mode mode = { i / 2 % ADDRESSING_COUNT, i % 2, i / 2 / ADDRESSING_COUNT, declared };
        if (!mode_defined(mode, kind))
            continue;
        struct test_definition test = define_sampling(kind, FAMILY_RGBA, mode);
        test.never_smoke = strcmp(aims[mode.aim], "edge") == 0;
        catalog_add(test, "image/sample/%s/%s/%s/%s", declared ? "declared" : image_kinds[kind].name,
                    mode.linear ? "linear" : "nearest", addressings[mode.addressing].name, aims[mode.aim]);
    }
}

static const struct sampler_query {
    cl_sampler_info query;
    const char *name;
} sampler_queries[] = {
    { CL_SAMPLER_NORMALIZED_COORDS, "CL_SAMPLER_NORMALIZED_COORDS" },
    { CL_SAMPLER_ADDRESSING_MODE, "CL_SAMPLER_ADDRESSING_MODE" },
    { CL_SAMPLER_FILTER_MODE, "CL_SAMPLER_FILTER_MODE" },
};

static void query_setting(struct test *t, const void *context)
{
    const struct sampler_query *query = context;
    for (unsigned i = 0; i < 4 * ADDRESSING_COUNT; i++) {
        const struct sampler wanted = { i / 4, i >> 1 & 1, i & 1 };
        if (wanted.addressing >= ADDRESS_REPEAT && !wanted.normalized)
            continue;
        const cl_uint settings[] = { wanted.normalized, addressings[wanted.addressing].opencl,
                                     wanted.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST };
        test_doing(t, "a %s, %s sampler with %s", wanted.normalized ? "normalized" : "unnormalized",
                   wanted.linear ? "linear" : "nearest", addressings[wanted.addressing].declared);
        cl_uint got = CL_UINT_MAX;
        CHECK_CL(t, clGetSamplerInfo(create_sampler(t, wanted), query->query, sizeof got, &got, NULL));
        expect_values(t, query->name, U32, &got, &settings[query - sampler_queries], 1);
    }
}

static void query_samplers(struct test *t)
{
    for (size_t i = 0; i < COUNT_OF(sampler_queries); i++)
        test_case(t, query_setting, &sampler_queries[i], "%s",
                  sampler_queries[i].name + strlen("CL_SAMPLER_"));
}

TESTS(image_samplers)
{
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind != IMAGE_1D_BUFFER)
            add_modes(kind, false);
    add_modes(IMAGE_2D, true);

    /* The modes above use RGBA alone. Other formats differ in their border and their conversion. */
    for (int family = 0; next_family(&family, IMAGE_2D, false);) {
        struct mode mode = { .addressing = ADDRESS_CLAMP, .aim = AIM_UNNORMALIZED };
        catalog_add(define_sampling(IMAGE_2D, family, mode), "image/sample/border/%s",
                    family_name(family).text);
        mode = (struct mode){ .addressing = ADDRESS_CLAMP_TO_EDGE, .linear = true, .aim = AIM_UNNORMALIZED };
        if (!family_of_integers(family))
            catalog_add(define_sampling(IMAGE_2D, family, mode), "image/sample/blend/%s",
                        family_name(family).text);
    }
    catalog_add((struct test_definition){ .run = query_samplers,
                                          .why = "A sampler reports the settings that it was made with.",
                                          .spec = "API, Sampler Object Queries",
                                          .needs = "images",
                                          .cost = 0.01f },
                "image/query/sampler");
}
