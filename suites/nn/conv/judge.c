/* Judging a layer's output: bit for bit if quantized, and within a derived bound if float. */
#include "reference/nn/winograd.h"
#include "suites/nn/conv/layer.h"

#include <math.h>

struct judge {
    const struct operands *operands;
    const float *input, *weights; /* less their zero points */
    struct limits limits;
    struct precision sums, outputs;
    double roundings;
    double operand_error; /* of a product, as a share of it, where the operands lose bits */

    struct winograd winograd; /* tile is 0 for any other algorithm */
    double *scratch;          /* `scratch_length` for each thread */
    size_t scratch_length;
};

static const float *centred(struct test *t, const struct tensor *tensor, int32_t zero)
{
    if (tensor->type == F32)
        return tensor->data;
    size_t count = tensor_count(tensor);
    float *values = test_alloc(t, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(tensor_get(tensor, i) - zero);
    return values;
}

static void quantized_row(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    (void)thread;
    const struct judge *judge = context;
    const struct operands *o = judge->operands;
    const int32_t *biases = o->biases.data, *rescales = o->rescales.data;
    convolve_row(&o->layer.shape, judge->input, judge->weights, row, values, radii);

    struct dims out = o->output.dims;
    for (size_t i = 0; i < (size_t)out.w * out.c; i++) {
        size_t channel = i % out.c;
        struct rescale rescale = { rescales[channel], rescales[out.c + channel] };
        int32_t sum = (int32_t)values[i] + biases[channel];
        double steps =
            o->layer.kind == FULLY_CONNECTED ? requantize_once(sum, rescale) : requantize(sum, rescale);
        values[i] = apply_limits(steps + o->output_scale.zero, judge->limits);
        radii[i] = 0;
    }
}

static double float_radius(const struct judge *judge, double value, double magnitude)
{
    const struct operands *o = judge->operands;
    bool exact =
        o->data == DATA_SMALL && !judge->winograd.tile && magnitude <= judge->sums.exact_below * o->grid;
    const double lost = judge->operand_error * magnitude;
    double radius = exact ? 0 : lost + sum_error_bound(judge->sums, judge->roundings, magnitude + lost);
    bool narrowed = judge->outputs.unit > judge->sums.unit;
    if (narrowed && !(exact && fabs(value) <= judge->outputs.exact_below * o->grid))
        radius += (fabs(value) + radius) * judge->outputs.unit + judge->outputs.least_normal;
    return radius;
}

static void float_row(const void *context, size_t row, unsigned thread, double *values, double *radii)
{
    const struct judge *judge = context;
    const struct operands *o = judge->operands;
    double *magnitudes = radii;
    convolve_row(&o->layer.shape, judge->input, judge->weights, row, values, magnitudes);
    if (judge->winograd.tile)
        winograd_row(&judge->winograd, judge->input, row, judge->scratch + thread * judge->scratch_length,
                     magnitudes);

    struct dims out = o->output.dims;
    for (int channel = 0; channel < out.c; channel++) {
        double bias = tensor_get(&o->biases, channel);
        for (size_t i = channel; i < (size_t)out.w * out.c; i += out.c) {
            values[i] = apply_limits(values[i] + bias, judge->limits);
            radii[i] = float_radius(judge, values[i], magnitudes[i] + fabs(bias));
        }
    }
}

static void prepare_winograd(struct test *t, struct judge *judge, int tile)
{
    const struct convolution *c = &judge->operands->layer.shape;
    double largest_sum = (double)WINOGRAD_MAX_GAIN * SMALL_INTEGER_MAX * SMALL_INTEGER_MAX * c->in_channels;
    bool exact_sums = judge->operands->data == DATA_SMALL && largest_sum <= judge->sums.exact_below;

    judge->roundings =
        WINOGRAD_OUTPUT_ROUNDINGS + (exact_sums ? 0 : WINOGRAD_INPUT_ROUNDINGS + c->in_channels);
    judge->scratch_length = (size_t)(tile + 2) * (tile + 2) * c->out_channels;
    judge->scratch = test_alloc(t, test_threads(t) * judge->scratch_length * sizeof(double));
    judge->winograd =
        (struct winograd){ c, tile, exact_sums ? WINOGRAD_ABSOLUTE_OUTPUT : WINOGRAD_ABSOLUTE,
                           test_alloc(t, judge->scratch_length * c->in_channels * sizeof(double)) };
    winograd_transform_filters(&judge->winograd, judge->weights);
}

/*
 * A matrix unit adds several products at once. It may cut each off at the largest one's last place, and cut
 * the result off too. A tf32 has ten bits of fraction, by either rounding. Halves are stored to the nearest.
 */
static void allow_for_matrix_unit(struct judge *judge, enum scalar type)
{
    judge->sums.unit = 0x1p-23;
    judge->roundings *= 2;
    judge->outputs.unit = type == F16 ? 0x1p-11 : judge->sums.unit;
    judge->operand_error = type == F32 ? 0x1p-9 + 0x1p-20 : 0;
}

void compare_layer_output(struct test *t, const struct operands *o, int winograd_tile, const char *doing,
                          struct mismatches *mismatches)
{
    size_t mark = test_mark(t);
    struct judge judge = {
        .operands = o,
        .input = centred(t, &o->input, o->input_scale.zero),
        .weights = centred(t, &o->weights, o->weight_zero),
        .limits = output_limits(o),
        .sums = float_precision(test_device(t), sum_type(&o->layer)),
        .outputs = float_precision(test_device(t), o->layer.type),
        .roundings = (double)convolution_taps(&o->layer.shape) + 1,
    };
    if (o->layer.halves_as_floats) /* write_imagef may round toward zero */
        judge.outputs.unit = 0x1p-10;
    if (o->layer.on_matrix_unit)
        allow_for_matrix_unit(&judge, o->layer.type);
    if (winograd_tile)
        prepare_winograd(t, &judge, winograd_tile);
    compare_tensor(t, &o->output, scalars[o->layer.type].is_float ? float_row : quantized_row, &judge, doing,
                   mismatches);
    test_release_to(t, mark);
}

void expect_layer_output(struct test *t, const struct operands *o, int winograd_tile)
{
    compare_layer_output(t, o, winograd_tile, NULL, NULL);
}
