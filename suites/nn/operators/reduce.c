/* Sums, means and maxima over an image's pixels, or over a pixel's channels. */
#include "suites/nn/operators/operator.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name, *kernel;
    struct dims typical, awkward;
} overs[OVER_COUNT] = {
    [OVER_PIXELS] = { "pixels", "nn_reduce_pixels", { 256, 7, 7, 2048 }, { 3, 33, 17, 37 } },
    [OVER_CHANNELS] = { "channels", "nn_reduce_channels", { 64, 14, 14, 2048 }, { 2, 3, 5, 1100 } },
};

struct reducing {
    enum reduction reduction;
    enum over over;
    int32_t count; /* inputs to an output */
    struct tensor input;
    bool small_integers; /* their sums are exact in any order */
    struct precision sums, output;
    struct requantization scales;
};

static double float_radius(const struct reducing *r, struct fold fold, double value)
{
    if (r->reduction == REDUCE_MAX)
        return 0;
    double roundings = r->small_integers ? 0 : fold.count,
           error = sum_error_bound(r->sums, roundings, fold.magnitude);
    if (r->reduction == REDUCE_MEAN) /* by a rounded reciprocal */
        error = error / fold.count + sum_error_bound(r->sums, 2, fabs(value) + error / fold.count);
    return error == 0 && fabs(value) <= r->output.exact_below ? 0
                                                              : stored_error_bound(r->output, value, error);
}

static void expect_reduced(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct reducing *r = context;
    struct dims dims = r->input.dims;
    for (int32_t i = 0; i < (r->over == OVER_PIXELS ? dims.c : dims.w); i++) {
        struct fold fold =
            r->over == OVER_PIXELS
                ? fold_run(r->input.type, r->input.data, row * r->count * dims.c + i, dims.c, r->count)
                : fold_run(r->input.type, r->input.data, (row * dims.w + i) * dims.c, 1, r->count);
        if (scalars[r->input.type].is_float) {
            values[i] = reduce_fold(r->reduction, fold);
            radii[i] = float_radius(r, fold, values[i]);
        } else {
            values[i] = reduce_quantized(r->reduction, &r->scales, fold);
        }
    }
}

/* Among many uniform bytes the largest is always the same, so each 8-bit trial has its own range. */
static struct tensor draw_terms(struct test *t, const struct reducing *r, enum scalar type, struct dims dims)
{
    struct tensor input = tensor_input(t, type, dims, NHWC);
    if (r->small_integers)
        tensor_fill_small(t, &input, 0, 1);
    else if (scalars[type].is_float)
        tensor_fill_uniform(t, &input, -8, 8);
    else
        tensor_fill_uniform(t, &input, r->scales.in.zero - 60, r->scales.in.zero + 60);

    size_t count = tensor_count(&input);
    for (size_t i = 0; !scalars[type].is_float && r->reduction == REDUCE_MAX && i < count / r->count; i++) {
        size_t place = random_below(test_random(t), count);
        tensor_set(&input, place, r->scales.in.zero + draw_between(t, 61, 87));
    }
    tensor_upload(t, &input);
    return input;
}

/* The output's scale follows the spread of the results, so that few are clamped and a lost term shows. */
static struct requantization draw_scales(struct test *t, const struct reducing *r, enum scalar type)
{
    int growth = (ilogb(r->count) + 1) / 2;
    struct requantization scales = { .type = type, .in = draw_quantization(t, 0x1p-4f) };
    scales.out = r->reduction == REDUCE_MAX
                     ? scales.in
                     : draw_quantization(t, ldexpf(0x1p-4f, r->reduction == REDUCE_SUM ? growth : -growth));
    return scales;
}

static void set_arguments(struct test *t, const struct reducing *r, cl_kernel kernel, cl_mem out)
{
    struct dims dims = r->input.dims;
    cl_int pixels = dims.h * dims.w, largest = r->reduction == REDUCE_MAX;
    if (scalars[r->input.type].is_float) {
        PASS_ARGS(t, kernel, ARG(out), ARG(r->input.buffer), ARG(dims.n), ARG(pixels), ARG(dims.c),
                  ARG(largest),
                  ARG_VALUE(cl_float, r->reduction == REDUCE_MEAN ? 1.0f / (float)r->count : 1));
        return;
    }
    struct rescale rescale = reduction_rescale(r->reduction, &r->scales, r->count);
    struct limits limits = quantized_limits(ACTIVATION_NONE, r->scales.type, r->scales.out);
    PASS_ARGS(t, kernel, ARG(out), ARG(r->input.buffer), ARG(dims.n), ARG(pixels), ARG(dims.c), ARG(largest),
              ARG_VALUE(cl_int, r->count * r->scales.in.zero), ARG(rescale), ARG(r->scales.out.zero),
              ARG(limits));
}

static struct workload prepare_reduce(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    struct reducing *r = test_alloc(t, sizeof *r);
    r->reduction = operator_parameters(t)->reduction;
    r->over = operator_parameters(t)->over;
    struct dims dims = draw_dims(t, trial, overs[r->over].typical, overs[r->over].awkward);
    r->count = r->over == OVER_PIXELS ? dims.h * dims.w : dims.c;
    const char *data;
    if (scalars[type].is_float) {
        r->small_integers = r->reduction != REDUCE_MAX && (trial != TRIAL_AWKWARD || draw_between(t, 0, 1));
        r->sums = float_precision(test_device(t), F32);
        r->output = float_precision(test_device(t), type);
        data = r->small_integers ? ", small integers" : "";
    } else {
        r->scales = draw_scales(t, r, type);
        data = test_format(t, ", from %s to %s", quantization_text(t, r->scales.in),
                           quantization_text(t, r->scales.out));
    }
    r->input = draw_terms(t, r, type, dims);

    struct dims folded = r->over == OVER_PIXELS ? (struct dims){ dims.n, 1, 1, dims.c }
                                                : (struct dims){ dims.n, dims.h, dims.w, 1 };
    struct tensor output = tensor_output(t, type, folded, NHWC);
    cl_kernel kernel = operator_kernel(t, REDUCTION, overs[r->over].kernel);
    set_arguments(t, r, kernel, output.buffer);
    return (struct workload){ .description = test_format(t, "%s%s", dims_text(t, dims), data),
                              .passes = { r->over == OVER_PIXELS
                                              ? pass_of_quads(t, kernel, dims.n, dims.c)
                                              : pass_of_groups(t, kernel, tensor_count(&output)) },
                              .output = output,
                              .expect = expect_reduced,
                              .context = r,
                              .bytes = tensor_traffic(&r->input) + tensor_traffic(&output) };
}

TESTS(nn_reductions)
{
    static const char *const names[REDUCTION_COUNT] = {
        [REDUCE_SUM] = "sum", [REDUCE_MEAN] = "mean", [REDUCE_MAX] = "max"
    };
    for (int reduction = 0; reduction < REDUCTION_COUNT; reduction++)
        for (int over = 0; over < OVER_COUNT; over++) {
            char *name = format_text("reduce/%s/%s", names[reduction], overs[over].name);
            operator_add(name, REDUCTION, ALL_TYPES, prepare_reduce,
                         (struct operator_parameters){ .reduction = reduction, .over = over },
                         "A reduction takes in every element of its axes once.");
            free(name);
        }
}
