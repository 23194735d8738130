/* Batch normalization with stored statistics. 8-bit networks fold it into their convolutions. */
#include "suites/nn/operators/operator.h"

#include <math.h>

enum { MEAN, VARIANCE, GAIN, OFFSET, STATISTIC_COUNT };

struct normalizing {
    struct tensor input, statistics;
    struct precision precision;
};

static void expect_normalized(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct normalizing *n = context;
    size_t channels = n->input.dims.c, length = n->input.dims.w * channels;
    for (size_t channel = 0; channel < channels; channel++) {
        double s[STATISTIC_COUNT];
        for (size_t which = 0; which < STATISTIC_COUNT; which++)
            s[which] = tensor_get(&n->statistics, which * channels + channel);
        /* What is flushed on the way is then multiplied by up to 2 and 8. */
        double flushed = 16 * n->precision.least_normal;
        for (size_t i = channel; i < length; i += channels) {
            values[i] = batch_normalize(tensor_get(&n->input, row * length + i), s[MEAN], s[VARIANCE],
                                        s[GAIN], s[OFFSET]);
            double magnitude = fabs(values[i] - s[OFFSET]) + fabs(s[OFFSET]);
            radii[i] = sum_error_bound(n->precision, RSQRT_ROUNDINGS + 5, magnitude) + flushed;
        }
    }
}

static struct tensor draw_statistics(struct test *t, enum scalar type, int32_t channels)
{
    struct tensor statistics = tensor_input(t, type, (struct dims){ 1, 1, STATISTIC_COUNT, channels }, NHWC);
    tensor_fill_uniform(t, &statistics, -8, 8);
    for (size_t i = (size_t)VARIANCE * channels; i < (size_t)(VARIANCE + 1) * channels; i++)
        tensor_set(&statistics, i, fabs(tensor_get(&statistics, i)) + 0.25);
    tensor_upload(t, &statistics);
    return statistics;
}

static struct workload prepare_batch_norm(struct test *t, enum trial trial)
{
    require_safe_math(t);
    enum scalar type = operator_type(t);
    enum layout layout = operator_parameters(t)->layout;
    struct dims dims = draw_feature_map(t, trial);
    struct normalizing *n = test_alloc(t, sizeof *n);
    n->input = draw_input(t, type, dims, layout);
    n->statistics = draw_statistics(t, type, dims.c);
    n->precision = float_precision(test_device(t), type);
    struct tensor output = tensor_output(t, type, dims, layout);

    cl_kernel kernel = operator_kernel_calling(t, POINTWISE, "nn_batch_norm", "rsqrt");
    cl_int length = layout == NCHW ? dims.h * dims.w : dims.c, runs = (cl_int)tensor_count(&output) / length;
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(n->input.buffer), ARG(n->statistics.buffer), ARG(runs),
              ARG(length), ARG(dims.c), ARG_VALUE(cl_int, layout == NCHW));
    return (struct workload){ .description = dims_text(t, dims),
                              .passes = { pass_of_quads(t, kernel, runs, length) },
                              .output = output,
                              .expect = expect_normalized,
                              .context = n,
                              .bytes = 2 * tensor_traffic(&output) };
}

TESTS(nn_batch_norm)
{
    static const char *const names[LAYOUT_COUNT] = { [NHWC] = "batch_norm/nhwc", [NCHW] = "batch_norm/nchw" };
    for (int layout = 0; layout < LAYOUT_COUNT; layout++)
        operator_add(names[layout], POINTWISE, FLOAT_TYPES, prepare_batch_norm,
                     (struct operator_parameters){ .layout = layout },
                     "Each channel is normalized by its own statistics.");
}
