/* What the convolution kernels are told: their shape, their prelude and their arguments. */
#pragma once

#include "suites/nn/conv/layer.h"

/* These two mirror kernels/nn/conv_common.cl. */
struct steps {
    int32_t image, y, x, group, channel;
};

struct kernel_shape {
    struct axis y, x;
    struct steps in, out;
    int32_t batch, groups, inputs, outputs;
    int32_t transposed, biased, low, high, in_zero, weight_zero, out_zero, rounds_once;
};

/* One use of a kernel: a whole layer, or a matrix product inside one. */
struct call {
    struct kernel_shape shape;
    bool fixed_shape;
    bool modern; /* as in struct source */
    enum scalar element, sum;
    cl_mem input, weights, biases, rescales, output;
};

struct call layer_call(const struct operands *operands, bool fixed_shape);
/* Builds `file` with vectors of `lanes` channels, after the #define lines in `defines`. */
cl_program call_program(struct test *t, const struct call *call, const char *file, int lanes,
                        const char *defines);
cl_mem shape_buffer(struct test *t, const struct call *call);
/* A kernel that takes LAYER_PARAMETERS, with those set. */
cl_kernel call_kernel(struct test *t, const struct call *call, cl_program program, const char *name);
