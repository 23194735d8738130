/* Square filters with whole weights, and Sobel's gradients. Both are exact. */
#include "suites/vision/vision.h"

#include <stdlib.h>

enum { LARGEST_FILTER = 9, PIXELS_PER_ITEM = 8, SHIFT = 8 };

struct filter_parameters {
    int32_t size;
    enum border border;
};

struct filtering {
    struct pictures input;
    int32_t size;
    int16_t weights[LARGEST_FILTER * LARGEST_FILTER];
};

static void expect_filtered(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    const struct filtering *f = context;
    struct picture picture = picture_of(&f->input, row / f->input.tensor.dims.h);
    for (int32_t x = 0; x < picture.width; x++)
        values[x] = filter_pixel(&picture, f->weights, f->size, SHIFT, (int32_t)(row % picture.height), x);
}

static void expect_gradients(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    const struct filtering *f = context;
    struct picture picture = picture_of(&f->input, row / f->input.tensor.dims.h);
    for (int32_t i = 0; i < 2 * picture.width; i++)
        values[i] = sobel(&picture, i % 2, (int32_t)(row % picture.height), i / 2);
}

/* None is zero, so every tap shows. They add up to one, or near it, so that few results are clamped. */
static void draw_weights(struct test *t, struct filtering *f)
{
    int32_t taps = f->size * f->size, rest = 1 << SHIFT;
    for (int32_t i = 0; i < taps; i++) {
        int32_t size = draw_between(t, 1, (1 << SHIFT) / f->size);
        int32_t weight = rest > 0 ? size : -size;
        f->weights[i] = (int16_t)weight;
        rest -= weight;
    }
}

/* The kernel's arguments up to `border` are set here. */
static struct workload filtering_workload(struct test *t, enum trial trial, struct filtering *f,
                                          const char *name, enum scalar type, int32_t channels)
{
    struct dims dims = draw_frames(t, trial, 1);
    const struct filter_parameters *parameters = TEST_PARAMETERS(t, struct filter_parameters);
    f->size = parameters->size;
    f->input = draw_pictures(t, dims, parameters->border);
    struct tensor output = tensor_output(t, type, (struct dims){ dims.n, dims.h, dims.w, channels }, NHWC);

    cl_kernel kernel = vision_kernel(t, test_format(t, "#define SIZE %d", f->size), "vision/filter.cl", name);
    cl_int2 size = size_argument(dims), border = border_argument(&f->input);
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(f->input.tensor.buffer), ARG(dims.n), ARG(size),
              ARG(border));
    return (struct workload){ .description = dims_text(t, dims),
                              .passes = { pass_of_items(
                                  t, kernel, (size_t)dims.n * dims.h * DIVIDE_UP(dims.w, PIXELS_PER_ITEM)) },
                              .output = output,
                              .context = f,
                              .bytes = tensor_traffic(&f->input.tensor) + tensor_traffic(&output) };
}

static struct workload prepare_filter(struct test *t, enum trial trial)
{
    struct filtering *f = test_alloc(t, sizeof *f);
    struct workload workload = filtering_workload(t, trial, f, "vision_filter", U8, 1);
    draw_weights(t, f);
    cl_mem weights = test_input_buffer(t, f->weights, sizeof f->weights);
    CHECK_CL(t, clSetKernelArg(workload.passes[0].kernel, 6, sizeof weights, &weights));
    CHECK_CL(t, clSetKernelArg(workload.passes[0].kernel, 7, sizeof(cl_int), &(cl_int){ SHIFT }));
    workload.expect = expect_filtered;
    workload.operations = 2.0 * f->size * f->size * (double)tensor_count(&workload.output);
    return workload;
}

static struct workload prepare_sobel(struct test *t, enum trial trial)
{
    struct workload workload =
        filtering_workload(t, trial, test_alloc(t, sizeof(struct filtering)), "vision_sobel", I16, 2);
    workload.expect = expect_gradients;
    return workload;
}

TESTS(vision_filters)
{
    for (int size = 3; size <= LARGEST_FILTER; size += 2) {
        char *group = format_text("vision/filter/%dx%d", size, size);
        for (int border = 0; border < BORDER_COUNT; border++) {
            struct test_definition about = {
                .why = "Each pixel is the weighted sum of its neighbours, rounded and saturated.",
                .spec = "OpenCL C, Operators; Explicit Conversions",
                .parameters = PARAMETERS(struct filter_parameters, .size = size, .border = border),
                .group = group,
            };
            workload_add(about, prepare_filter, FIGURE_OPERATIONS, "vision/filter/%dx%d/%s", size, size,
                         border_names[border]);
            about.why = "Each pixel gives its exact gradients across and down.";
            if (size == 3)
                workload_add(about, prepare_sobel, FIGURE_BYTES, "vision/sobel/%s", border_names[border]);
        }
        free(group);
    }
}
