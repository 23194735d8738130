#include "suites/image/probe.h"

#include <math.h>
#include <stdio.h>

static const char *const component_names[4] = { "red", "green", "blue", "alpha" };

const char *image_prelude(struct test *t, const struct shape *shape, bool half)
{
    static const char *const swizzles[] = { "x", "xy", "xyzw" };
    const bool depth = shape->format.order == ORDER_DEPTH;
    return test_format(t, "#define IMAGE image%s%s_t\n#define AT(c) (c).%s\n%s%s",
                       image_kinds[shape->kind].name, depth ? "_depth" : "",
                       swizzles[image_kinds[shape->kind].axes - 1], depth ? "#define DEPTH\n" : "",
                       half ? "#define HALF\n" : "");
}

struct test_definition with_program(struct test_definition definition, const char *file, enum image_kind kind)
{
    static char group[64]; /* catalog_add() copies it */
    snprintf(group, sizeof group, "image/%s/%s", file, image_kinds[kind].name);
    definition.group = group;
    definition.cost += 0.05f;
    return definition;
}

static const char *suffix(const struct probe *probe)
{
    const enum scalar type = color_type(probe->image->shape.format);
    return type == I32 ? "i" : type == U32 ? "ui" : probe->half ? "h" : "f";
}

static cl_mem upload_places(struct test *t, const struct probe *probe)
{
    if (probe->float_places)
        return test_input_buffer(t, probe->places, probe->count * sizeof(cl_float4));
    cl_int(*places)[4] = test_alloc(t, probe->count * sizeof *places);
    for (size_t i = 0; i < probe->count; i++) {
        for (unsigned axis = 0; axis < 4; axis++)
            places[i][axis] = (cl_int)probe->places[i][axis];
        places[i][0] += (cl_int)probe->image->shape.unseen;
    }
    return test_input_buffer(t, places, probe->count * sizeof *places);
}

cl_program probe_program(struct test *t, const struct shape *shape, bool half, struct source source)
{
    source.prelude =
        test_format(t, "%s%s", image_prelude(t, shape, half), source.prelude ? source.prelude : "");
    source.files[1] = source.files[0];
    source.files[0] = "image/common.cl";
    return test_program(t, source);
}

cl_kernel probe_kernel(struct test *t, const struct probe *probe, cl_program program, const char *stem)
{
    cl_kernel kernel = test_kernel(t, program, test_format(t, "%s_%s", stem, suffix(probe)));
    cl_mem places = upload_places(t, probe);
    TEST_ARGS(t, kernel, ARG(probe->image->memory), ARG(places), ARG_VALUE(cl_uint, probe->count));
    return kernel;
}

cl_mem probe_output(struct test *t, const struct probe *probe, cl_kernel kernel, cl_uint argument)
{
    cl_mem colors = test_buffer(t, probe->count * sizeof(cl_uint4));
    CHECK_CL(t, clSetKernelArg(kernel, argument, sizeof colors, &colors));
    return colors;
}

void probe_launch(struct test *t, const struct probe *probe, cl_kernel kernel)
{
    /* One group size throughout, as some drivers compile a kernel anew for each. */
    const size_t group = test_group_size(t, kernel, 16);
    test_launch(t, kernel, GRID_1D(ROUND_UP(probe->count, group), group));
}

struct texture image_texture(const struct image *image)
{
    const struct shape *shape = &image->shape;
    const struct kind_traits *kind = &image_kinds[shape->kind];
    return (struct texture){ .format = shape->format,
                             .pixels = image->model,
                             .size = { shape->size[0], shape->size[1], shape->size[2] },
                             .dimensions = kind->axes - kind->layered,
                             .layered = kind->layered };
}

/* The first wrong value, and how many there are. */
struct misses {
    uint64_t count;
    size_t place;
    unsigned component;
    double got;
    struct allowed allowed;
    const void *at; /* a value of `type`, or a packed pixel that holds it */
    enum scalar type;
};

static const char *place_text(struct test *t, const struct probe *probe, size_t place)
{
    const struct shape *shape = &probe->image->shape;
    struct text text = { 0 };
    for (unsigned axis = 0; axis < image_kinds[shape->kind].axes; axis++)
        test_append(t, &text, probe->float_places ? "%s%.9g" : "%s%.0f", axis ? ", " : "",
                    probe->places[place][axis] + (axis == 0 ? (double)shape->unseen : 0));
    return text.data;
}

static const char *number_text(struct test *t, enum scalar type, double value)
{
    return scalars[type].is_float ? test_format(t, "%a (%.9g)", value, value) : test_format(t, "%.0f", value);
}

static struct finding finding_for(struct test *t, const struct probe *probe, const struct misses *misses,
                                  const char *input)
{
    const struct allowed allowed = misses->allowed;
    struct text text = { 0 };
    test_append(t, &text, "%s", number_text(t, misses->type, allowed.low));
    if (allowed.high > allowed.low)
        test_append(t, &text, " to %s", number_text(t, misses->type, allowed.high));
    if (allowed.or_zero)
        test_append(t, &text, ", or zero");

    struct evidence evidence = { misses->at, .type = misses->type, .nan = isnan(allowed.low),
                                 .low = allowed.or_zero ? MIN(allowed.low, 0) : allowed.low,
                                 .high = allowed.or_zero ? MAX(allowed.high, 0) : allowed.high };
    if (allowed.exact && allowed.low == 0 && scalars[misses->type].is_float) { /* a range has no sign */
        void *zero = test_alloc(t, sizeof(uint64_t));
        scalar_store(misses->type, zero, 0, float_from_double(misses->type, allowed.low, ROUND_NEAREST_EVEN));
        evidence = (struct evidence){ misses->at, zero, .size = scalars[misses->type].size };
    }
    return (struct finding){ .input = input,
                             .got = number_text(t, misses->type, misses->got),
                             .allowed = text.data,
                             .wrong = misses->count,
                             .count = pixel_steadiness(&probe->image->shape),
                             .evidence = evidence };
}

void expect_colors(struct test *t, const struct probe *probe, const uint32_t (*colors)[4])
{
    const struct texture texture = image_texture(probe->image);
    const struct read_precision precision = { probe->half ? F16 : F32, test_device(t)->embedded ? 2 : 1.5 };
    const enum scalar type = color_type(texture.format);
    const unsigned components = texture.format.order == ORDER_DEPTH ? 1 : 4;
    struct misses misses = { 0 };
    for (size_t i = 0; i < probe->count; i++) {
        struct allowed allowed[4];
        allowed_sample(&texture, probe->sampler, probe->places[i], precision, allowed);
        for (unsigned component = 0; component < components; component++) {
            double got = scalar_to_double(type, colors[i][component]);
            if (!allows(allowed[component], got) && misses.count++ == 0)
                misses =
                    (struct misses){ 1, i, component, got, allowed[component], &colors[i][component], type };
        }
    }
    test_checked(t, probe->count);
    if (misses.count)
        test_report(
            t, finding_for(t, probe, &misses,
                           test_format(t, "%s of read_image%s at (%s)", component_names[misses.component],
                                       suffix(probe), place_text(t, probe, misses.place))));
}

void expect_weights(struct test *t, const struct probe *probe, const float (*colors)[4], unsigned axis)
{
    const struct texture texture = image_texture(probe->image);
    struct weight_fit all = { 0 }, worst_fit = { 0 };
    struct misses worst = { .type = F32 };
    for (size_t i = 0; i < probe->count; i++) {
        struct blend_term terms[4];
        blend_terms(&texture, probe->sampler, probe->places[i], axis, terms);
        for (unsigned component = 0; component < 4; component++) {
            const struct blend_term term = terms[component];
            const float *got = &colors[i][component];
            struct weight_fit own = { 0 };
            weight_fit_add(&own, term, *got);
            weight_fit_add(&all, term, *got);
            if (weight_fit_excess(own) <= weight_fit_excess(worst_fit))
                continue;
            const double reach = fabs(term.lever) / 2;
            const struct allowed near = { .low = term.exact - reach, .high = term.exact + reach };
            worst_fit = own;
            worst = (struct misses){ 0, i, component, *got, near, got, F32 };
        }
    }
    if (weight_fit_excess(all) <= 0)
        return;
    const char *input = test_format(
        t, "%s of read_imagef at (%s), the worst of %zu samples that do not follow the weights along %c",
        component_names[worst.component], place_text(t, probe, worst.place), probe->count, "xyz"[axis]);
    test_report(t, finding_for(t, probe, &worst, input));
}

static _Noreturn void report_write(struct test *t, const struct probe *probe, const struct misses *misses,
                                   const uint32_t color[4])
{
    const struct pixel_format format = probe->image->shape.format;
    const enum scalar type = color_type(format);
    struct finding finding = finding_for(
        t, probe, misses,
        test_format(t, "%s of pixel (%s), where write_image%s put %s", component_names[misses->component],
                    place_text(t, probe, misses->place), suffix(probe),
                    number_text(t, type, scalar_to_double(type, color[misses->component]))));
    if (format_packed(format)) { /* evidence cannot name a bit field: ask for the nearest right pixel */
        void *mended = memcpy(test_alloc(t, MAX_PIXEL_SIZE), misses->at, pixel_size(format));
        channel_store(
            format, mended, misses->component,
            (uint32_t)(misses->got < misses->allowed.low ? misses->allowed.low : misses->allowed.high));
        finding.evidence = (struct evidence){ misses->at, mended, .size = pixel_size(format) };
    }
    test_report(t, finding);
}

void expect_written(struct test *t, const struct probe *probe, const uint32_t (*colors)[4])
{
    const struct image *image = probe->image;
    const struct pixel_format format = image->shape.format;
    const enum scalar storage = channel_types[format.type].storage;
    const size_t channel_step = format_packed(format) ? 0 : scalars[storage].size;
    uint8_t *contents = image_contents(t, image);
    struct misses misses = { 0 };
    for (size_t i = 0; i < probe->count; i++) {
        const size_t at[3] = { probe->places[i][0], probe->places[i][1], probe->places[i][2] };
        const uint8_t *pixel = shape_view(&image->shape, contents, at).data;
        for (unsigned channel = 0; channel < channel_count(format); channel++) {
            const unsigned component = channel_component(format, channel);
            const struct allowed allowed =
                allowed_write(format, channel, scalar_to_double(color_type(format), colors[i][component]));
            const double got = channel_number(format, pixel, channel);
            if (!allows(allowed, got) && misses.count++ == 0)
                misses =
                    (struct misses){ 1, i, component, got, allowed, pixel + channel * channel_step, storage };
        }
        memcpy(image->model + (pixel - contents), pixel, pixel_size(format));
    }
    if (misses.count)
        report_write(t, probe, &misses, colors[misses.place]);

    expect_contents(t, "the image, which no work-item wrote", image, contents, NULL);
}
