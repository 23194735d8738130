/* Softmax over each pixel's channels. */
#include "reference/nn/softmax.h"
#include "suites/nn/operators/operator.h"

/* Of an exponential: its argument is a rounded difference of at most 16, and then the builtin's own. */
enum { EXPONENTIAL_ROUNDINGS = 16 + EXP_ROUNDINGS };

struct weighing {
    struct tensor input;
    struct precision sums, output;
    int32_t exponentials[SOFTMAX_DISTANCES];
};

static void expect_softmax(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct weighing *w = context;
    bool is_float = scalars[w->input.type].is_float;
    size_t channels = w->input.dims.c, length = w->input.dims.w * channels;
    for (size_t i = 0; i < length; i++)
        values[i] = tensor_get(&w->input, row * length + i);
    for (double *pixel = values; pixel < values + length; pixel += channels) {
        if (is_float)
            softmax(pixel, channels);
        else
            softmax_quantized(w->input.type, w->exponentials, pixel, channels);
    }

    double roundings = 2 * EXPONENTIAL_ROUNDINGS + (double)channels + DIVIDE_ROUNDINGS;
    for (size_t i = 0; is_float && i < length; i++)
        radii[i] = stored_error_bound(w->output, values[i], sum_error_bound(w->sums, roundings, values[i]));
}

static struct workload prepare_softmax(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    struct dims dims = draw_dims(t, trial, (struct dims){ 256, 8, 8, 1001 }, (struct dims){ 2, 3, 5, 300 });
    struct weighing *w = test_alloc(t, sizeof *w);
    w->input = draw_input(t, type, dims, NHWC);
    struct workload workload = { .description = dims_text(t, dims),
                                 .output = tensor_output(t, type, dims, NHWC),
                                 .expect = expect_softmax,
                                 .context = w,
                                 .bytes = 2 * tensor_traffic(&w->input) };

    cl_kernel kernel = operator_kernel(t, REDUCTION, "nn_softmax");
    if (scalars[type].is_float) {
        require_safe_math(t);
        w->sums = float_precision(test_device(t), F32);
        w->output = float_precision(test_device(t), type);
        PASS_ARGS(t, kernel, ARG(workload.output.buffer), ARG(w->input.buffer), ARG(dims.c));
    } else {
        float scale = draw_quantization(t, 0x1p-3f).scale;
        softmax_exponentials(scale, w->exponentials);
        cl_mem exponentials = test_input_buffer(t, w->exponentials, sizeof w->exponentials);
        PASS_ARGS(t, kernel, ARG(workload.output.buffer), ARG(w->input.buffer), ARG(dims.c),
                  ARG(exponentials), ARG_VALUE(cl_int, type == I8 ? -128 : 0));
        workload.description = test_format(t, "%s, scale %a", workload.description, scale);
    }
    workload.passes[0] = pass_of_groups(t, kernel, tensor_count(&w->input) / dims.c);
    return workload;
}

TESTS(nn_softmax)
{
    operator_add("softmax", REDUCTION, ALL_TYPES, prepare_softmax, (struct operator_parameters){ 0 },
                 "Each output is its exponential's share of the pixel's total.");
}
