#include "reference/nn/pointwise.h"

#include <math.h>

double activate(enum function function, double x)
{
    switch (function) {
    case RELU: return fmax(x, 0);
    case RELU6: return fmin(fmax(x, 0), 6);
    case LEAKY_RELU: return x < 0 ? x * LEAKY_SLOPE : x;
    case SIGMOID: return 1 / (1 + exp(-x));
    case TANH: return tanh(x);
    default: return x * fmin(fmax(x + 3, 0), 6) / 6;
    }
}

struct rescale rectifier_rescale(enum function function, const struct requantization *scales, bool negative)
{
    float slope = function == LEAKY_RELU && negative ? LEAKY_SLOPE : 1;
    return rescale_from_real(scales->in.scale * slope / scales->out.scale);
}

struct limits rectifier_limits(enum function function, const struct requantization *scales)
{
    enum activation clamp = function == RELU    ? ACTIVATION_RELU
                            : function == RELU6 ? ACTIVATION_RELU6
                                                : ACTIVATION_NONE;
    return quantized_limits(clamp, scales->type, scales->out);
}

static int32_t saturate(enum scalar type, struct quantization quantization, double steps)
{
    return (int32_t)apply_limits(steps + quantization.zero,
                                 quantized_limits(ACTIVATION_NONE, type, quantization));
}

int32_t activate_quantized(enum function function, const struct requantization *scales, int32_t x)
{
    if (function == SIGMOID || function == TANH) {
        float real = (float)activate(function, dequantize_value(scales->in, x));
        return saturate(scales->type, scales->out, roundf(real * (1 / scales->out.scale)));
    }
    int32_t steps = requantize(x - scales->in.zero, rectifier_rescale(function, scales, x < scales->in.zero));
    return (int32_t)apply_limits(steps + scales->out.zero, rectifier_limits(function, scales));
}

double apply_arithmetic(enum arithmetic arithmetic, double a, double b)
{
    return arithmetic == ADD ? a + b : arithmetic == SUBTRACT ? a - b : a * b;
}

struct combination_rescales combination_rescales(const struct combination *c)
{
    if (c->arithmetic == MULTIPLY)
        return (struct combination_rescales){ .out =
                                                  rescale_from_real(c->a.scale * c->b.scale / c->out.scale) };
    double common = 2 * (double)fmaxf(c->a.scale, c->b.scale);
    return (struct combination_rescales){
        rescale_from_real(c->a.scale / common), rescale_from_real(c->b.scale / common),
        rescale_from_real(common / ldexp(c->out.scale, SUM_FRACTION_BITS))
    };
}

int32_t combine_quantized(const struct combination *c, int32_t a, int32_t b)
{
    struct combination_rescales rescales = combination_rescales(c);
    a -= c->a.zero;
    b -= c->b.zero;
    if (c->arithmetic != MULTIPLY) {
        a = requantize(a * (1 << SUM_FRACTION_BITS), rescales.a);
        b = requantize(b * (1 << SUM_FRACTION_BITS), rescales.b);
    }
    int32_t steps = requantize((int32_t)apply_arithmetic(c->arithmetic, a, b), rescales.out);
    return (int32_t)apply_limits(steps + c->out.zero, quantized_limits(c->activation, c->type, c->out));
}

int32_t quantize_value(enum scalar type, struct quantization quantization, float x)
{
    return saturate(type, quantization, roundf(x / quantization.scale));
}

float dequantize_value(struct quantization quantization, int32_t stored)
{
    return quantization.scale * (float)(stored - quantization.zero);
}

double batch_normalize(double x, double mean, double variance, double gain, double offset)
{
    return (x - mean) / sqrt(variance + BATCH_NORM_EPSILON) * gain + offset;
}
