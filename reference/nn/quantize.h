/* TensorFlow Lite's 8-bit arithmetic, as its reference kernels do it by default: with double rounding. */
#pragma once

#include "reference/scalar.h"

/* A stored value q stands for scale * (q - zero). */
struct quantization {
    float scale;
    int32_t zero;
};

/* A real factor of multiplier * 2^(shift - 31). */
struct rescale {
    int32_t multiplier, shift;
};

struct rescale rescale_from_real(double factor);
/* From a sum of products to output steps. U8 rounds the product of the scales to float, and I8 does not. */
struct rescale rescale_for_products(enum scalar type, float input_scale, float weight_scale,
                                    float output_scale);
/* The caller keeps value * 2^shift inside 32 bits. */
int32_t requantize(int32_t value, struct rescale rescale);
/*
 * The exception: a fully connected layer multiplies in double and rounds once, with ties away from zero.
 * `rescale` holds its factor exactly where the input and output have the same scale.
 */
int32_t requantize_once(int32_t value, struct rescale rescale);

enum activation { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_RELU6, ACTIVATION_RELU1, ACTIVATION_COUNT };
extern const char *const activation_names[ACTIVATION_COUNT];

/* Both ends are included. INT32_MIN and INT32_MAX stand for no limit. */
struct limits {
    int32_t low, high;
};

struct limits activation_limits(enum activation activation);
/* The same in stored values of U8 or I8. With ACTIVATION_NONE it is the type's range. */
struct limits quantized_limits(enum activation activation, enum scalar type, struct quantization output);
double apply_limits(double value, struct limits limits);
