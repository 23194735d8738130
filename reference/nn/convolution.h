/*
 * Convolution in its general form. Depthwise has one group for each input channel, and fully
 * connected that of a 1x1 image. Images are [batch][y][x][channel]; weights are
 * [y][x][input channel of the group][output channel].
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct axis {
    int32_t in, kernel, stride, dilation;
    int32_t before, after; /* padding; a transposed convolution crops its output by as much */
    int32_t out;
};

struct convolution {
    int32_t batch, in_channels, out_channels, groups;
    struct axis y, x;
    bool transposed;
};

enum padding { PADDING_SAME, PADDING_VALID, PADDING_EXPLICIT };

/* Sets each axis's `out`, which is below 1 if the kernel does not fit, and its padding unless explicit. */
void convolution_pad(struct convolution *convolution, enum padding padding);

/* How many products one output sums, padding included. */
int64_t convolution_taps(const struct convolution *convolution);

/*
 * One row of the output, where row = image * y.out + y: the sum of the products for each pixel and channel,
 * and the sum of their absolute values. Quantized operands come with their zero points subtracted.
 */
void convolve_row(const struct convolution *convolution, const float *input, const float *weights, size_t row,
                  double *sums, double *magnitudes);
