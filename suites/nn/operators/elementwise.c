/* Arithmetic between two tensors, the second either whole or one value for each channel. */
#include "suites/nn/operators/operator.h"

#include <math.h>

struct combining {
    struct combination combination;
    struct tensor a, b;
    struct limits limits;
    struct precision precision;
};

static void expect_combined(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct combining *c = context;
    size_t length = (size_t)c->a.dims.w * c->a.dims.c, period = tensor_count(&c->b);
    for (size_t i = 0, index = row * length; i < length; i++, index++) {
        double a = tensor_get(&c->a, index), b = tensor_get(&c->b, index % period);
        if (!scalars[c->a.type].is_float) {
            values[i] = combine_quantized(&c->combination, (int32_t)a, (int32_t)b);
            continue;
        }
        values[i] = apply_limits(apply_arithmetic(c->combination.arithmetic, a, b), c->limits);
        radii[i] = sum_error_bound(c->precision, 1, fabs(values[i]));
    }
}

/* Sets the arguments that only 8-bit kernels have, and describes them. */
static const char *quantize_combination(struct test *t, struct combining *c, cl_kernel kernel)
{
    enum { FIRST_ARGUMENT = 8 };
    struct combination *combination = &c->combination;
    combination->a = draw_quantization(t, 0x1p-4f);
    combination->b = draw_quantization(t, 0x1p-5f);
    combination->out = draw_quantization(t, combination->arithmetic == MULTIPLY ? 0x1p-2f : 0x1p-3f);
    c->limits = quantized_limits(combination->activation, combination->type, combination->out);

    cl_int4 zeros = { { combination->a.zero, combination->b.zero, combination->out.zero } };
    struct combination_rescales rescales = combination_rescales(combination);
    struct argument arguments[] = { ARG(zeros), ARG(rescales.a), ARG(rescales.b), ARG(rescales.out) };
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        CHECK_CL(t, clSetKernelArg(kernel, FIRST_ARGUMENT + i, arguments[i].size, arguments[i].value));
    return test_format(t, ", from %s and %s to %s", quantization_text(t, combination->a),
                       quantization_text(t, combination->b), quantization_text(t, combination->out));
}

static struct workload prepare_elementwise(struct test *t, enum trial trial)
{
    enum scalar type = operator_type(t);
    struct dims dims = draw_feature_map(t, trial);
    bool per_channel = trial == TRIAL_AWKWARD && draw_between(t, 0, 1);
    enum activation activation = trial == TRIAL_AWKWARD && draw_between(t, 0, 1)
                                     ? draw_between(t, 1, ACTIVATION_COUNT - 1)
                                     : ACTIVATION_NONE;

    struct combining *c = test_alloc(t, sizeof *c);
    c->combination = (struct combination){ .arithmetic = operator_parameters(t)->arithmetic,
                                           .activation = activation,
                                           .type = type };
    c->a = draw_input(t, type, dims, NHWC);
    c->b = draw_input(t, type, per_channel ? (struct dims){ 1, 1, 1, dims.c } : dims, NHWC);
    c->limits = activation_limits(activation);
    c->precision = float_precision(test_device(t), type);
    struct tensor output = tensor_output(t, type, dims, NHWC);

    cl_kernel kernel = operator_kernel(t, POINTWISE, "nn_combine");
    const char *scales = scalars[type].is_float ? "" : quantize_combination(t, c, kernel);
    cl_int length = (cl_int)tensor_count(&c->b), runs = (cl_int)tensor_count(&c->a) / length;
    PASS_ARGS(t, kernel, ARG(output.buffer), ARG(c->a.buffer), ARG(c->b.buffer), ARG(runs), ARG(length),
              ARG_VALUE(cl_int, c->combination.arithmetic), ARG(c->limits));
    return (struct workload){ .description =
                                  test_format(t, "%s and %s, activation %s%s", dims_text(t, dims),
                                              dims_text(t, c->b.dims), activation_names[activation], scales),
                              .passes = { pass_of_quads(t, kernel, runs, length) },
                              .output = output,
                              .expect = expect_combined,
                              .context = c,
                              .bytes = 2 * tensor_traffic(&c->a) + tensor_traffic(&c->b) };
}

TESTS(nn_elementwise)
{
    static const char *const names[ARITHMETIC_COUNT] = { "elementwise/add", "elementwise/subtract",
                                                         "elementwise/multiply" };
    for (int arithmetic = 0; arithmetic < ARITHMETIC_COUNT; arithmetic++)
        operator_add(names[arithmetic], POINTWISE, ALL_TYPES, prepare_elementwise,
                     (struct operator_parameters){ .arithmetic = arithmetic },
                     "Two tensors are combined element by element, then clamped.");
}
