#include "suites/nn/conv/layer.h"

const char *const kind_prefixes[KIND_COUNT] = { "nn/conv", "nn/depthwise", "nn/conv/transposed",
                                                "nn/fully_connected" };
const enum scalar layer_types[LAYER_TYPE_COUNT] = { F32, F16, U8, I8 };

const char *layer_why(enum scalar type)
{
    return scalars[type].is_float
               ? "A layer is exact on small integers, and within the rounding error of its sums on other "
                 "data."
               : "A quantized layer gives the same bits as TensorFlow Lite's reference kernels.";
}

const char *layer_spec(enum scalar type)
{
    return scalars[type].is_float ? "OpenCL C, Relative Error as ULPs: x + y and x * y are correctly rounded"
                                  : "OpenCL C, Operators and Integer Functions";
}

struct layer square_layer(enum layer_kind kind, int size, int inputs, int outputs, int kernel, int stride)
{
    struct axis axis = { .in = size, .kernel = kernel, .stride = stride, .dilation = 1 };
    struct layer layer = {
        .kind = kind,
        .shape = { .batch = 1,
                   .in_channels = inputs,
                   .out_channels = outputs,
                   .groups = kind == DEPTHWISE ? inputs : 1,
                   .y = axis,
                   .x = axis,
                   .transposed = kind == TRANSPOSED },
        .type = F32,
    };
    convolution_pad(&layer.shape, PADDING_SAME);
    return layer;
}

void pad_by_half_kernel(struct layer *layer)
{
    struct convolution *c = &layer->shape;
    c->y.before = c->y.after = c->y.kernel / 2;
    c->x.before = c->x.after = c->x.kernel / 2;
    convolution_pad(c, PADDING_EXPLICIT);
}

const char *describe_layer(struct test *t, const struct layer *layer)
{
    const struct convolution *c = &layer->shape;
    return test_format(t,
                       "%s %s, %dx%dx%dx%d to %dx%dx%dx%d, %skernel %dx%d, stride %dx%d, dilation %dx%d, "
                       "padding %d+%d by %d+%d, groups %d, %s, activation %s",
                       scalars[layer->type].name, layout_names[layer->layout], c->batch, c->y.in, c->x.in,
                       c->in_channels, c->batch, c->y.out, c->x.out, c->out_channels,
                       c->transposed ? "transposed " : "", c->y.kernel, c->x.kernel, c->y.stride, c->x.stride,
                       c->y.dilation, c->x.dilation, c->y.before, c->y.after, c->x.before, c->x.after,
                       c->groups, layer->biased ? "bias" : "no bias", activation_names[layer->activation]);
}

double layer_products(const struct layer *layer)
{
    const struct convolution *c = &layer->shape;
    double pixels = c->transposed ? (double)c->y.in * c->x.in : (double)c->y.out * c->x.out;
    return pixels * c->batch * c->out_channels * (double)convolution_taps(c);
}

double input_bytes(const struct layer *layer)
{
    const struct convolution *c = &layer->shape;
    return (double)c->batch * c->y.in * c->x.in * c->in_channels * scalars[layer->type].size;
}

double output_bytes(const struct layer *layer)
{
    const struct convolution *c = &layer->shape;
    return (double)c->batch * c->y.out * c->x.out * c->out_channels * scalars[layer->type].size;
}

double layer_bytes(const struct layer *layer)
{
    double weights = (double)convolution_taps(&layer->shape) * layer->shape.out_channels;
    return input_bytes(layer) + weights * scalars[layer->type].size + output_bytes(layer);
}

enum scalar sum_type(const struct layer *layer)
{
    const int most_half_taps = 128; /* sums of small integers then stay exact */
    if (!scalars[layer->type].is_float)
        return I32;
    bool few_taps = layer->kind == DEPTHWISE && convolution_taps(&layer->shape) <= most_half_taps;
    return few_taps && !layer->halves_as_floats ? layer->type : F32;
}
