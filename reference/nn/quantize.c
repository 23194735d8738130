#include "reference/nn/quantize.h"

#include <math.h>

const char *const activation_names[ACTIVATION_COUNT] = { "none", "relu", "relu6", "relu_n1_to_1" };

struct rescale rescale_from_real(double factor)
{
    int shift;
    int64_t multiplier = llround(frexp(factor, &shift) * 0x1p31);
    if (multiplier > INT32_MAX) {
        multiplier /= 2;
        shift++;
    }
    return shift < -31 ? (struct rescale){ 0, 0 } : (struct rescale){ (int32_t)multiplier, shift };
}

struct rescale rescale_for_products(enum scalar type, float input_scale, float weight_scale,
                                    float output_scale)
{
    double product = (double)input_scale * weight_scale;
    return rescale_from_real((type == U8 ? (float)product : product) / output_scale);
}

static int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

int32_t requantize(int32_t value, struct rescale rescale)
{
    int64_t widened = value * (INT64_C(1) << (rescale.shift > 0 ? rescale.shift : 0));
    int64_t ties_up = divide_down(widened * rescale.multiplier + (INT64_C(1) << 30), INT64_C(1) << 31);
    return (int32_t)llround(ldexp((double)ties_up, rescale.shift < 0 ? rescale.shift : 0)); /* ties away */
}

int32_t requantize_once(int32_t value, struct rescale rescale)
{
    return (int32_t)llround(value * ldexp(rescale.multiplier, rescale.shift - 31));
}

struct limits activation_limits(enum activation activation)
{
    static const struct limits limits[ACTIVATION_COUNT] = {
        [ACTIVATION_NONE] = { INT32_MIN, INT32_MAX },
        [ACTIVATION_RELU] = { 0, INT32_MAX },
        [ACTIVATION_RELU6] = { 0, 6 },
        [ACTIVATION_RELU1] = { -1, 1 },
    };
    return limits[activation];
}

struct limits quantized_limits(enum activation activation, enum scalar type, struct quantization output)
{
    struct limits real = activation_limits(activation);
    struct limits range = type == U8 ? (struct limits){ 0, 255 } : (struct limits){ -128, 127 };
    double low = (double)output.zero + roundf((float)real.low / output.scale);
    double high = (double)output.zero + roundf((float)real.high / output.scale);
    return (struct limits){ (int32_t)apply_limits(low, range), (int32_t)apply_limits(high, range) };
}

double apply_limits(double value, struct limits limits)
{
    if (limits.low != INT32_MIN && value < limits.low)
        return limits.low;
    return limits.high != INT32_MAX && value > limits.high ? limits.high : value;
}
