/* Pooling over NHWC images. */
#include "suites/nn/operators/operator.h"

struct pooling {
    enum reduction reduction;
    struct convolution window;
    struct tensor input;
    struct limits limits;
    struct precision sums, output;
};

static void expect_pooled(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct pooling *p = context;
    enum scalar type = p->input.type;
    for (int32_t x = 0, i = 0; x < p->window.x.out; x++)
        for (int32_t channel = 0; channel < p->window.in_channels; channel++, i++) {
            struct fold fold = fold_window(type, p->input.data, &p->window, row, x, channel);
            values[i] = apply_limits(pool_fold(p->reduction, type, fold), p->limits);
            if (scalars[type].is_float && p->reduction == REDUCE_MEAN)
                radii[i] = stored_error_bound(
                    p->output, values[i],
                    sum_error_bound(p->sums, fold.count + DIVIDE_ROUNDINGS, fold.magnitude / fold.count));
        }
}

static struct axis draw_axis(struct test *t, enum trial trial, int32_t in, enum padding padding)
{
    struct axis axis = { .in = in, .kernel = 3, .stride = 2, .dilation = 1 };
    if (trial == TRIAL_AWKWARD) {
        int32_t most = (int32_t)test_size(t, 3, 7, 7);
        axis.kernel = draw_between(t, 1, padding == PADDING_VALID ? MIN(in, most) : most);
        axis.stride = draw_between(t, 1, 3);
    }
    return axis;
}

static struct convolution draw_window(struct test *t, enum trial trial, struct dims dims)
{
    enum padding padding = trial == TRIAL_AWKWARD && draw_between(t, 0, 1) ? PADDING_VALID : PADDING_SAME;
    struct convolution window = {
        .batch = dims.n, .in_channels = dims.c, .out_channels = dims.c, .groups = dims.c
    };
    window.y = draw_axis(t, trial, dims.h, padding);
    window.x = draw_axis(t, trial, dims.w, padding);
    convolution_pad(&window, padding);
    return window;
}

static struct workload prepare_pool(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    struct dims dims = draw_dims(t, trial, (struct dims){ 64, 112, 112, 64 }, (struct dims){ 2, 19, 23, 21 });
    enum activation activation =
        trial == TRIAL_AWKWARD && draw_between(t, 0, 3) == 0 ? ACTIVATION_RELU6 : ACTIVATION_NONE;
    struct pooling *p = test_alloc(t, sizeof *p);
    p->reduction = operator_parameters(t)->reduction;
    p->window = draw_window(t, trial, dims);
    p->input = draw_input(t, type, dims, NHWC);
    p->limits = scalars[type].is_float ? activation_limits(activation)
                                       : quantized_limits(activation, type, draw_quantization(t, 0x1p-4f));
    p->sums = float_precision(test_device(t), F32);
    p->output = float_precision(test_device(t), type);

    const struct axis *y = &p->window.y, *x = &p->window.x;
    struct tensor output = tensor_output(t, type, (struct dims){ dims.n, y->out, x->out, dims.c }, NHWC);
    cl_kernel kernel = operator_kernel(t, REDUCTION, "nn_pool");
    cl_int4 down = { { y->in, y->kernel, y->stride, y->before } },
            across = { { x->in, x->kernel, x->stride, x->before } };
    cl_int2 out_size = { { x->out, y->out } };
    cl_int pixels = dims.n * y->out * x->out;
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(p->input.buffer), ARG(pixels), ARG(dims.c), ARG(down),
              ARG(across), ARG(out_size), ARG_VALUE(cl_int, p->reduction == REDUCE_MAX), ARG(p->limits));
    return (struct workload){ .description =
                                  test_format(t, "%s to %s, window %dx%d, stride %dx%d, activation %s",
                                              dims_text(t, dims), dims_text(t, output.dims), y->kernel,
                                              x->kernel, y->stride, x->stride, activation_names[activation]),
                              .passes = { pass_of_quads(t, kernel, pixels, dims.c) },
                              .output = output,
                              .expect = expect_pooled,
                              .context = p,
                              .bytes = tensor_traffic(&p->input) + tensor_traffic(&output) };
}

TESTS(nn_pooling)
{
    operator_add("pool/max", REDUCTION, ALL_TYPES, prepare_pool,
                 (struct operator_parameters){ .reduction = REDUCE_MAX },
                 "Each output is the largest input in its window.");
    operator_add("pool/average", REDUCTION, ALL_TYPES, prepare_pool,
                 (struct operator_parameters){ .reduction = REDUCE_MEAN },
                 "Each output is the mean of its window, padding left out.");
}
