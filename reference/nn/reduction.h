/* Pooling and reductions, which fold many inputs into one. 8-bit forms are TensorFlow Lite's. */
#pragma once

#include "reference/nn/convolution.h"
#include "reference/nn/pointwise.h"

enum reduction { REDUCE_SUM, REDUCE_MEAN, REDUCE_MAX, REDUCTION_COUNT };

/* Of the stored values that one output covers. */
struct fold {
    double sum, magnitude, largest;
    int32_t count;
};

/* `count` elements, from `first` on and `step` apart. */
struct fold fold_run(enum scalar type, const void *input, size_t first, size_t step, int32_t count);
/*
 * The window of one output of a pooling layer over NHWC images, where row = image * y.out + y. Padding
 * is left out.
 */
struct fold fold_window(enum scalar type, const void *input, const struct convolution *window, size_t row,
                        int32_t x, int32_t channel);

double reduce_fold(enum reduction reduction, struct fold fold);
/* Pooling keeps its input's scale, so an 8-bit mean is only rounded. */
double pool_fold(enum reduction reduction, enum scalar type, struct fold fold);

/* What turns a sum of `count` inputs, less their zero points, into output steps. */
struct rescale reduction_rescale(enum reduction reduction, const struct requantization *scales,
                                 int32_t count);
int32_t reduce_quantized(enum reduction reduction, const struct requantization *scales, struct fold fold);
