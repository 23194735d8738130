/*
 * The size of the terms that Winograd's F(m x m, 3 x 3) adds up, which bounds its rounding error. The values
 * themselves always come from convolve_row().
 *
 * The filter matrix is scaled to whole numbers and the output matrix takes the fractions, so that on small
 * integers nothing is rounded before the output transform.
 */
#pragma once

#include "reference/nn/convolution.h"

enum {
    WINOGRAD_INPUT_ROUNDINGS = 12,  /* on the way to one product: both passes over data and filter */
    WINOGRAD_OUTPUT_ROUNDINGS = 16, /* after the sum over channels: scale, both passes, bias */
    WINOGRAD_MAX_GAIN = 1764,       /* a transformed product is at most this times the largest plain one */
};

/* Where a stage drops signs. */
enum winograd_signs {
    WINOGRAD_SIGNED,          /* nowhere: the convolution itself */
    WINOGRAD_ABSOLUTE_OUTPUT, /* in the output transform, for data on which the earlier stages are exact */
    WINOGRAD_ABSOLUTE,        /* everywhere */
};

struct winograd {
    const struct convolution *convolution; /* 3x3 with stride, dilation and groups of 1 */
    int tile;                              /* m: 2 or 4 */
    enum winograd_signs signs;
    double *filters; /* room for (m + 2)^2 * in_channels * out_channels */
};

void winograd_transform_filters(const struct winograd *winograd, const float *weights);
/* One output row, as for convolve_row(). `scratch` has room for (m + 2)^2 * out_channels. */
void winograd_row(const struct winograd *winograd, const float *input, size_t row, double *scratch,
                  double *out);
