/* From floats to 8 bits, and back. */
#include "suites/nn/operators/operator.h"

#include <math.h>

struct converting {
    struct tensor input;
    enum scalar stored;
    struct quantization quantization;
};

static void expect_converted(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    (void)radii;
    const struct converting *c = context;
    size_t length = (size_t)c->input.dims.w * c->input.dims.c;
    for (size_t i = 0; i < length; i++) {
        double x = tensor_get(&c->input, row * length + i);
        values[i] = c->input.type == F32 ? (double)quantize_value(c->stored, c->quantization, (float)x)
                                         : (double)dequantize_value(c->quantization, (int32_t)x);
    }
}

static struct converting *start_converting(struct test *t)
{
    if (!(test_device(t)->fp32 & CL_FP_ROUND_TO_NEAREST))
        test_skip(t, "needs CL_FP_ROUND_TO_NEAREST");
    require_safe_math(t);
    struct converting *c = test_alloc(t, sizeof *c);
    c->stored = operator_type(t);
    c->quantization = draw_quantization(t, 0x1p-4f);
    return c;
}

static struct workload conversion(struct test *t, const struct converting *c, cl_kernel kernel,
                                  struct tensor output)
{
    return (struct workload){ .description = test_format(t, "%s %s", dims_text(t, output.dims),
                                                         quantization_text(t, c->quantization)),
                              .passes = { pass_of_quads(t, kernel, 1, tensor_count(&output)) },
                              .output = output,
                              .expect = expect_converted,
                              .context = c,
                              .bytes = tensor_traffic(&c->input) + tensor_traffic(&output) };
}

/* Every third input lies half-way between two steps, or one float to either side. */
static void plant_ties(struct test *t, const struct converting *c)
{
    float *data = c->input.data;
    for (size_t i = 0; i < MIN(tensor_count(&c->input), (size_t)1 << 16); i += 3) {
        float tie = ((float)draw_between(t, -128, 127) + 0.5f) * c->quantization.scale;
        data[i] = nextafterf(tie, tie + (float)draw_between(t, -1, 1));
    }
}

static struct workload prepare_quantize(struct test *t, enum trial trial)
{
    struct converting *c = start_converting(t);
    c->input = tensor_input(t, F32, draw_feature_map(t, trial), NHWC);
    tensor_fill_uniform(t, &c->input, -9, 9);
    plant_ties(t, c);
    tensor_upload(t, &c->input);
    struct tensor output = tensor_output(t, c->stored, c->input.dims, NHWC);

    cl_kernel kernel = operator_kernel(t, POINTWISE, "nn_quantize");
    struct limits limits = quantized_limits(ACTIVATION_NONE, c->stored, c->quantization);
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(c->input.buffer), ARG_VALUE(cl_int, tensor_count(&output)),
              ARG(c->quantization.scale), ARG_VALUE(cl_float, 1 / c->quantization.scale),
              ARG(c->quantization.zero), ARG(limits));
    return conversion(t, c, kernel, output);
}

static struct workload prepare_dequantize(struct test *t, enum trial trial)
{
    struct converting *c = start_converting(t);
    c->input = draw_input(t, c->stored, draw_feature_map(t, trial), NHWC);
    struct tensor output = tensor_output(t, F32, c->input.dims, NHWC);

    cl_kernel kernel = operator_kernel(t, POINTWISE, "nn_dequantize");
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(c->input.buffer), ARG_VALUE(cl_int, tensor_count(&output)),
              ARG(c->quantization.scale), ARG(c->quantization.zero));
    return conversion(t, c, kernel, output);
}

TESTS(nn_quantize)
{
    operator_add("quantize", POINTWISE, QUANTIZED_TYPES, prepare_quantize, (struct operator_parameters){ 0 },
                 "A float goes to the nearest step, ties away from zero; this needs a true fma.");
    operator_add("dequantize", POINTWISE, QUANTIZED_TYPES, prepare_dequantize,
                 (struct operator_parameters){ 0 },
                 "A stored value gives the float nearest to what it stands for.");
}
