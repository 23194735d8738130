/* Bilinear scaling and affine warps of RGBA images, computed in float and rounded to bytes. */
#include "suites/vision/vision.h"

#include <math.h>

enum { CHANNELS = 4, COORDINATE_ROUNDINGS = 3, BLEND_ROUNDINGS = 8 };

struct resample_parameters {
    bool warp;
    enum border border;
};

struct resampling {
    struct pictures input;
    struct dims output;
    bool warp;
    cl_float8 matrix; /* see vision_warp */
    struct precision precision;
};

struct coordinate {
    double value, magnitude; /* the second is of its terms */
};

static struct coordinate source_coordinate(const struct resampling *r, int axis, int32_t y, int32_t x)
{
    if (!r->warp) {
        struct dims in = r->input.tensor.dims;
        double value = axis == 0 ? scaled_from(x, in.w, r->output.w) : scaled_from(y, in.h, r->output.h);
        return (struct coordinate){ value, value + 1 };
    }
    const float *m = r->matrix.s + axis;
    double across = (double)x * m[0], down = (double)y * m[2];
    return (struct coordinate){ across + down + m[4], fabs(across) + fabs(down) + fabsf(m[4]) };
}

/*
 * The interpolant is continuous and changes by at most 255 a pixel, which bounds what a rounded
 * coordinate does.
 */
static void expect_resampled(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct resampling *r = context;
    struct picture picture = picture_of(&r->input, row / r->output.h);
    int32_t y = (int32_t)(row % r->output.h);
    for (int32_t x = 0; x < r->output.w; x++) {
        struct coordinate across = source_coordinate(r, 0, y, x), down = source_coordinate(r, 1, y, x);
        double radius =
            0.5 +
            255 * sum_error_bound(r->precision, COORDINATE_ROUNDINGS, across.magnitude + down.magnitude) +
            sum_error_bound(r->precision, BLEND_ROUNDINGS, 3 * 255);
        for (int32_t channel = 0; channel < CHANNELS; channel++) {
            values[x * CHANNELS + channel] = interpolate(&picture, down.value, across.value, channel);
            radii[x * CHANNELS + channel] = radius;
        }
    }
}

/* A turn and a zoom that take the centre of the output to the centre of the input. */
static cl_float8 draw_matrix(struct test *t, enum trial trial, struct dims in, struct dims out)
{
    double angle = trial == TRIAL_AWKWARD ? random_unit(test_random(t)) * 2 * M_PI : 0.3;
    double zoom = trial == TRIAL_AWKWARD ? 0.3 + 2 * random_unit(test_random(t)) : 0.9;
    /* In 4096ths, so that the host's own sine does not change the input. */
    double a = round(4096 * zoom * cos(angle)) / 4096, b = round(4096 * zoom * sin(angle)) / 4096;
    double x = (in.w - a * out.w + 1.25 * b * out.h) / 2, y = (in.h - b * out.w - a * out.h) / 2;
    return (cl_float8){ { (float)a, (float)b, (float)(-1.25 * b), (float)a, (float)x, (float)y } };
}

static struct workload prepare_resample(struct test *t, enum trial trial)
{
    struct resampling *r = test_alloc(t, sizeof *r);
    struct dims in = draw_frames(t, trial, CHANNELS), out = draw_frames(t, trial, CHANNELS);
    out.n = in.n;
    const struct resample_parameters *parameters = TEST_PARAMETERS(t, struct resample_parameters);
    r->warp = parameters->warp;
    if (trial != TRIAL_AWKWARD && !r->warp)
        in = (struct dims){ in.n, 1080, 1920, CHANNELS };
    r->input = draw_pictures(t, in, parameters->border);
    r->output = out;
    r->precision = float_precision(test_device(t), F32);
    struct tensor output = tensor_output(t, U8, out, NHWC);

    cl_float2 ratio = { { (float)in.w / (float)out.w, (float)in.h / (float)out.h } };
    const char *matrix = "";
    if (r->warp) {
        r->matrix = draw_matrix(t, trial, in, out);
        const float *m = r->matrix.s;
        matrix = test_format(t, ", from (%.9g x + %.9g y + %.9g, %.9g x + %.9g y + %.9g)", m[0], m[2], m[4],
                             m[1], m[3], m[5]);
    }
    cl_kernel kernel = vision_kernel(t, NULL, "vision/resample.cl", r->warp ? "vision_warp" : "vision_scale");
    cl_int2 out_size = size_argument(out), in_size = size_argument(in), border = border_argument(&r->input);
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(r->input.tensor.buffer), ARG(in.n), ARG(out_size),
              ARG(in_size), ARG(border), r->warp ? ARG(r->matrix) : ARG(ratio));
    return (struct workload){ .description =
                                  test_format(t, "%s to %s%s", dims_text(t, in), dims_text(t, out), matrix),
                              .passes = { pass_of_items(t, kernel, tensor_count(&output) / CHANNELS) },
                              .output = output,
                              .expect = expect_resampled,
                              .context = r,
                              .bytes = tensor_traffic(&r->input.tensor) + tensor_traffic(&output) };
}

TESTS(vision_resampling)
{
    struct test_definition about = {
        .why = "Each pixel is the byte nearest to the bilinear blend at its source.",
        .spec = "OpenCL C, Relative Error as ULPs; Explicit Conversions",
        .parameters = PARAMETERS(struct resample_parameters, .border = BORDER_REPLICATE),
        .group = "vision/resample"
    };
    workload_add(about, prepare_resample, FIGURE_BYTES, "vision/scale/bilinear");
    for (int border = 0; border < BORDER_COUNT; border++) {
        about.parameters = PARAMETERS(struct resample_parameters, .warp = true, .border = border);
        workload_add(about, prepare_resample, FIGURE_BYTES, "vision/warp/%s", border_names[border]);
    }
}
