/* Layers in which each output depends on one place of the input. 8-bit forms are TensorFlow Lite's. */
#pragma once

#include "reference/nn/quantize.h"

enum function { RELU, RELU6, LEAKY_RELU, SIGMOID, TANH, HARD_SWISH, FUNCTION_COUNT };
#define LEAKY_SLOPE 0.1875f /* exact in half too */

double activate(enum function function, double x);

/* From stored values of U8 or I8 to others of the same type. */
struct requantization {
    enum scalar type;
    struct quantization in, out;
};

/* For the three rectifiers: how they scale a value below zero or above it, and where they clamp. */
struct rescale rectifier_rescale(enum function function, const struct requantization *scales, bool negative);
struct limits rectifier_limits(enum function function, const struct requantization *scales);
/* For all but HARD_SWISH. */
int32_t activate_quantized(enum function function, const struct requantization *scales, int32_t x);

enum arithmetic { ADD, SUBTRACT, MULTIPLY, ARITHMETIC_COUNT };

double apply_arithmetic(enum arithmetic arithmetic, double a, double b);

/* Sums are formed with this many bits below the point. */
enum { SUM_FRACTION_BITS = 20 };

struct combination {
    enum arithmetic arithmetic;
    enum activation activation;
    enum scalar type;
    struct quantization a, b, out;
};

struct combination_rescales {
    struct rescale a, b, out; /* a product has only the last */
};
struct combination_rescales combination_rescales(const struct combination *combination);
int32_t combine_quantized(const struct combination *combination, int32_t a, int32_t b);

int32_t quantize_value(enum scalar type, struct quantization quantization, float x);
float dequantize_value(struct quantization quantization, int32_t stored);

#define BATCH_NORM_EPSILON 0x1p-10f
double batch_normalize(double x, double mean, double variance, double gain, double offset);
