/* Activation functions as layers of their own. */
#include "suites/nn/operators/operator.h"

#include <math.h>

static const struct {
    const char *name;
    enum types types;
    unsigned roundings; /* of the float kernel, each relative to the result */
    const char *builtin;
} functions[FUNCTION_COUNT] = {
    [RELU] = { "activation/relu", ALL_TYPES, 0 },
    [RELU6] = { "activation/relu6", ALL_TYPES, 0 },
    [LEAKY_RELU] = { "activation/leaky_relu", ALL_TYPES, 1 },
    [SIGMOID] = { "activation/sigmoid", ALL_TYPES, EXP_ROUNDINGS + 1 + DIVIDE_ROUNDINGS, "exp" },
    [TANH] = { "activation/tanh", ALL_TYPES, TANH_ROUNDINGS, "tanh" },
    [HARD_SWISH] = { "activation/hard_swish", FLOAT_TYPES, 2 + DIVIDE_ROUNDINGS },
};

struct activating {
    enum function function;
    struct tensor input;
    struct precision precision;
    uint8_t table[256]; /* for 8 bits: each result, by its input's bits */
};

static void expect_activated(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct activating *a = context;
    enum scalar type = a->input.type;
    size_t length = (size_t)a->input.dims.w * a->input.dims.c;
    for (size_t i = 0; i < length; i++) {
        if (!scalars[type].is_float) {
            values[i] = scalar_to_double(type, a->table[scalar_load(type, a->input.data, row * length + i)]);
            continue;
        }
        values[i] = activate(a->function, tensor_get(&a->input, row * length + i));
        radii[i] = sum_error_bound(a->precision, functions[a->function].roundings, fabs(values[i]));
    }
}

/* TensorFlow Lite fixes the output's range for the functions that it looks up. */
static struct requantization draw_scales(struct test *t, enum function function, enum scalar type)
{
    struct requantization scales = { .type = type, .in = draw_quantization(t, 0x1p-4f) };
    int32_t least = type == U8 ? 0 : -128;
    scales.out = function == SIGMOID ? (struct quantization){ 0x1p-8f, least }
                 : function == TANH  ? (struct quantization){ 0x1p-7f, least + 128 }
                                     : draw_quantization(t, draw_between(t, 0, 3) ? 0x1p-2f : 0x1p-5f);
    return scales;
}

static cl_kernel quantized_kernel(struct test *t, struct activating *a, const struct requantization *scales,
                                  cl_mem out)
{
    cl_int count = (cl_int)tensor_count(&a->input);
    for (unsigned bits = 0; bits < COUNT_OF(a->table); bits++)
        a->table[bits] =
            activate_quantized(a->function, scales, (int32_t)scalar_to_double(scales->type, bits));

    if (a->function == SIGMOID || a->function == TANH) {
        cl_kernel kernel = operator_kernel(t, POINTWISE, "nn_look_up");
        cl_mem table = test_input_buffer(t, a->table, sizeof a->table);
        PASS_ARGS(t, kernel, ARG(out), ARG(a->input.buffer), ARG(count), ARG(table));
        return kernel;
    }
    cl_kernel kernel = operator_kernel(t, POINTWISE, "nn_rectify");
    struct rescale negative = rectifier_rescale(a->function, scales, true),
                   positive = rectifier_rescale(a->function, scales, false);
    struct limits limits = rectifier_limits(a->function, scales);
    PASS_ARGS(t, kernel, ARG(out), ARG(a->input.buffer), ARG(count), ARG(scales->in.zero), ARG(negative),
              ARG(positive), ARG(scales->out.zero), ARG(limits));
    return kernel;
}

static struct workload prepare_activation(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    struct dims dims = draw_feature_map(t, trial);
    struct activating *a = test_alloc(t, sizeof *a);
    a->function = operator_parameters(t)->function;
    a->input = draw_input(t, type, dims, NHWC);
    struct workload workload = { .description = dims_text(t, dims),
                                 .output = tensor_output(t, type, dims, NHWC),
                                 .expect = expect_activated,
                                 .context = a,
                                 .bytes = 2 * tensor_traffic(&a->input) };

    cl_kernel kernel;
    if (scalars[type].is_float) {
        if (a->function == SIGMOID || a->function == TANH || a->function == HARD_SWISH)
            require_safe_math(t);
        a->precision = float_precision(test_device(t), type);
        kernel = operator_kernel_calling(t, POINTWISE, "nn_activate", functions[a->function].builtin);
        PASS_ARGS(t, kernel, ARG(workload.output.buffer), ARG(a->input.buffer),
                  ARG_VALUE(cl_int, tensor_count(&a->input)), ARG_VALUE(cl_int, a->function));
    } else {
        struct requantization scales = draw_scales(t, a->function, type);
        kernel = quantized_kernel(t, a, &scales, workload.output.buffer);
        workload.description = test_format(t, "%s, from %s to %s", workload.description,
                                           quantization_text(t, scales.in), quantization_text(t, scales.out));
    }
    workload.passes[0] = pass_of_quads(t, kernel, 1, tensor_count(&a->input));
    return workload;
}

TESTS(nn_activations)
{
    for (int function = 0; function < FUNCTION_COUNT; function++)
        operator_add(functions[function].name, POINTWISE, functions[function].types, prepare_activation,
                     (struct operator_parameters){ .function = function },
                     "An activation layer gives its function of each element.");
}
