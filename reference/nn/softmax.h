/* Softmax over a run of values. */
#pragma once

#include "reference/nn/quantize.h"

void softmax(double *values, size_t count);

/* exp(-scale * d) for each distance d below the largest input, with 31 bits after the point. */
enum { SOFTMAX_DISTANCES = 256 };
void softmax_exponentials(float scale, int32_t exponentials[SOFTMAX_DISTANCES]);

/*
 * TensorFlow Lite's fixed-point form, from stored values of U8 or I8 to steps of 1/256 above the type's least
 * value. The exponentials must add up to less than 512.
 */
void softmax_quantized(enum scalar type, const int32_t exponentials[SOFTMAX_DISTANCES], double *values,
                       size_t count);
