/*
 * Seeded operands, scaled so that outputs spread over the range of ReLU6 and of the 8-bit types. An output
 * that sits on a clamp would hide a wrong sum.
 */
#include "suites/nn/conv/layer.h"

#include <math.h>

/* Kernels read whole vectors of per-channel values, even at the last channel. */
enum { CHANNEL_PADDING = 3 };

/* Real inputs lie within this of zero, and a quantized tensor's 255 steps span about twice as much. */
static const double input_reach = 4;
/* The root mean square of the small integers, and of uniform values from -1 to 1. */
static const double small_rms = 2.16, uniform_rms = 0.577;

static bool quantized(const struct operands *o)
{
    return !scalars[o->layer.type].is_float;
}

static double uniform(struct test *t, double low, double high)
{
    return low + random_unit(test_random(t)) * (high - low);
}

static double power_of_two_near(double value)
{
    int exponent;
    frexp(value * M_SQRT1_2, &exponent);
    return ldexp(1, exponent);
}

static struct limits type_range(enum scalar type)
{
    return quantized_limits(ACTIVATION_NONE, type, (struct quantization){ .scale = 1 });
}

/* A zero point near the middle of the range or, for values that are never negative, near its start. */
static struct quantization draw_quantization(struct test *t, enum scalar type, bool signed_values)
{
    double step = 2 * input_reach / 255, zero = signed_values ? uniform(t, 100, 156) : uniform(t, 5, 35);
    return (struct quantization){ (float)(step * uniform(t, 0.9, 1.1)),
                                  type_range(type).low + (int32_t)zero };
}

/* The typical size of an output before its bias, in real units. */
static double output_spread(const struct operands *o)
{
    return o->layer.activation == ACTIVATION_RELU1 ? 0.5 : 1.5;
}

static double root_of_taps(const struct operands *o)
{
    return sqrt((double)convolution_taps(&o->layer.shape));
}

/* In real units. A bias lifts the outputs off a ReLU's lower clamp. */
static double draw_bias(struct test *t, const struct operands *o)
{
    bool lifted = activation_limits(o->layer.activation).low == 0;
    return o->layer.biased ? output_spread(o) * (lifted ? uniform(t, 0.25, 2) : uniform(t, -0.5, 0.5)) : 0;
}

static void fill_input(struct test *t, struct operands *o)
{
    if (o->data == DATA_SMALL)
        tensor_fill_small(t, &o->input, o->input_scale.zero, 1);
    else if (quantized(o))
        tensor_fill_uniform(t, &o->input, type_range(o->layer.type).low, type_range(o->layer.type).high);
    else
        tensor_fill_uniform(t, &o->input, -input_reach, input_reach);
    tensor_upload(t, &o->input);
}

static void fill_float_parameters(struct test *t, struct operands *o)
{
    double gain = output_spread(o) / root_of_taps(o);
    o->grid = fmax(power_of_two_near(gain / (small_rms * small_rms)), 0x1p-14);
    double reach = gain / (input_reach * uniform_rms * uniform_rms);
    if (o->data == DATA_SMALL)
        tensor_fill_small(t, &o->weights, 0, o->grid);
    else
        tensor_fill_uniform(t, &o->weights, -reach, reach);

    for (int channel = 0; channel < o->layer.shape.out_channels; channel++) {
        double bias = draw_bias(t, o);
        tensor_set(&o->biases, channel, o->data == DATA_SMALL ? round(bias / o->grid) * o->grid : bias);
    }
}

static struct rescale channel_rescale(struct test *t, const struct operands *o, float weight_scale)
{
    if (o->data == DATA_SMALL) { /* a smaller power of two, so that each rounding meets ties */
        double factor = power_of_two_near(o->input_scale.scale * weight_scale / o->output_scale.scale);
        return rescale_from_real(factor / (o->layer.type == I8 ? 1 << random_below(test_random(t), 5) : 8));
    }
    if (o->layer.kind == FULLY_CONNECTED) /* its other two scales are equal */
        return rescale_from_real(weight_scale);
    return rescale_for_products(o->layer.type, o->input_scale.scale, weight_scale, o->output_scale.scale);
}

static void fill_quantized_parameters(struct test *t, struct operands *o)
{
    enum scalar type = o->layer.type;
    int channels = o->layer.shape.out_channels;
    double weight_reach = MIN(o->weight_zero - type_range(type).low, type_range(type).high - o->weight_zero);
    double product_rms = small_rms * small_rms;
    if (o->data == DATA_SMALL) {
        tensor_fill_small(t, &o->weights, o->weight_zero, 1);
    } else {
        tensor_fill_uniform(t, &o->weights, o->weight_zero - weight_reach, o->weight_zero + weight_reach);
        product_rms = input_reach / o->input_scale.scale * weight_reach * uniform_rms * uniform_rms;
    }

    double sum_unit = output_spread(o) / (root_of_taps(o) * product_rms); /* the real value of a sum of 1 */
    for (int channel = 0; channel < channels; channel++) {
        float weight_scale =
            (float)(sum_unit / o->input_scale.scale * (type == I8 ? uniform(t, 0.5, 1.25) : 1));
        struct rescale rescale = channel_rescale(t, o, weight_scale);
        tensor_set(&o->rescales, channel, rescale.multiplier);
        tensor_set(&o->rescales, channels + channel, rescale.shift);
        tensor_set(&o->biases, channel, round(draw_bias(t, o) / sum_unit));
    }
}

static void fill_parameters(struct test *t, struct operands *o)
{
    (quantized(o) ? fill_quantized_parameters : fill_float_parameters)(t, o);
    tensor_upload(t, &o->weights);
    tensor_upload(t, &o->biases);
    tensor_upload(t, &o->rescales);
}

const char *memory_excess(struct test *t, const struct layer *layer, double scratch_bytes)
{
    double needed = layer_bytes(layer) + scratch_bytes, memory = (double)test_device(t)->global_memory;
    return needed > memory
               ? test_format(t, "too large for the device: needs %.0f bytes of its %.0f", needed, memory)
               : NULL;
}

struct operands make_operands(struct test *t, const struct layer *layer, enum data data,
                              const struct operands *previous)
{
    const struct convolution *c = &layer->shape;
    enum scalar type = layer->type;
    struct dims in = { c->batch, c->y.in, c->x.in, c->in_channels };
    struct dims out = { c->batch, c->y.out, c->x.out, c->out_channels };
    struct dims weights = { c->y.kernel, c->x.kernel, c->in_channels / c->groups, c->out_channels };
    const char *excess = memory_excess(t, layer, 0);
    if (excess)
        test_skip(t, "%s", excess);

    struct operands o = { .layer = *layer, .data = data };
    o.output = tensor_output(t, type, out, layer->layout);
    o.input = previous ? previous->output : tensor_input(t, type, in, layer->layout);
    o.weights = tensor_input(t, type, weights, NHWC);
    o.biases = tensor_input(t, sum_type(layer), (struct dims){ 1, 1, 1, out.c + CHANNEL_PADDING }, NHWC);
    o.rescales = tensor_input(t, I32, (struct dims){ 1, 1, 1, 2 * out.c + CHANNEL_PADDING }, NHWC);
    if (quantized(&o)) {
        o.input_scale = previous ? previous->output_scale : draw_quantization(t, type, true);
        o.output_scale = draw_quantization(t, type, activation_limits(layer->activation).low < 0);
        if (layer->kind == FULLY_CONNECTED) /* see requantize_once() */
            o.output_scale.scale = o.input_scale.scale;
        o.weight_zero = type == U8 ? (int32_t)uniform(t, 110, 146) : 0;
    }
    if (!previous)
        fill_input(t, &o);
    fill_parameters(t, &o);
    return o;
}

void refill_operands(struct test *t, struct operands *operands, enum data data)
{
    operands->data = data;
    fill_input(t, operands);
    fill_parameters(t, operands);
}

struct limits output_limits(const struct operands *o)
{
    return quantized(o) ? quantized_limits(o->layer.activation, o->layer.type, o->output_scale)
                        : activation_limits(o->layer.activation);
}
