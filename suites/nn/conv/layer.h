/* One convolution layer: its description, its operands on the device, and judging its output. */
#pragma once

#include "reference/nn/convolution.h"
#include "reference/nn/quantize.h"
#include "suites/engines/tensor.h"

enum layer_kind { DENSE, DEPTHWISE, TRANSPOSED, FULLY_CONNECTED, KIND_COUNT };
/* How the names of a kind's tests start: "nn/depthwise". */
extern const char *const kind_prefixes[KIND_COUNT];

enum { LAYER_TYPE_COUNT = 4 };
extern const enum scalar layer_types[LAYER_TYPE_COUNT];
/* For a definition. */
const char *layer_why(enum scalar type);
const char *layer_spec(enum scalar type);

struct layer {
    enum layer_kind kind;
    struct convolution shape;
    enum scalar type;
    enum layout layout;
    enum activation activation;
    bool biased;
    bool halves_as_floats; /* F16 is only stored: image builtins widen it, and narrow it by either rounding */
    bool on_matrix_unit;   /* which takes F32 as tf32, and may truncate its sums */
};

/* Square images and kernels with SAME padding, in F32 and NHWC, with no bias or activation. */
struct layer square_layer(enum layer_kind kind, int size, int inputs, int outputs, int kernel, int stride);
/* As PyTorch models usually do, where SAME would put an odd pixel of padding at the end alone. */
void pad_by_half_kernel(struct layer *layer);
/* For reports: "f32 nhwc 1x56x56x64 to 1x28x28x128, kernel 3x3, stride 2x2, ...". */
const char *describe_layer(struct test *t, const struct layer *layer);
/* As a direct convolution counts them. */
double layer_products(const struct layer *layer);
double input_bytes(const struct layer *layer);
double output_bytes(const struct layer *layer);
/* Input, weights and output, once each. */
double layer_bytes(const struct layer *layer);
/* I32 for the quantized types; F16 for a small depthwise layer of F16; otherwise F32. */
enum scalar sum_type(const struct layer *layer);

enum data {
    DATA_SMALL,  /* multiples of a power of two: float sums are exact, and quantized ones often tie */
    DATA_VARIED, /* every bit of the type in use */
    DATA_COUNT,
};

struct operands {
    struct layer layer;
    enum data data;
    struct tensor input, weights, biases, rescales, output;
    struct quantization input_scale, output_scale; /* for floats, zero points of 0 */
    int32_t weight_zero;
    double grid; /* with DATA_SMALL, every float product and bias is a multiple of this */
};

/* NULL, or why the device's memory cannot hold the layer and `scratch_bytes` more. */
const char *memory_excess(struct test *t, const struct layer *layer, double scratch_bytes);
/* Allocates, fills and uploads. With `previous`, the input is that layer's output and is left alone. */
struct operands make_operands(struct test *t, const struct layer *layer, enum data data,
                              const struct operands *previous);
/* Other seeded data in the same buffers, with the same zero points and output scale. */
void refill_operands(struct test *t, struct operands *operands, enum data data);
struct limits output_limits(const struct operands *operands);

/* Judges the output by `input.data`. `winograd_tile` is 0 unless that algorithm's error bound applies. The
 * last two are as for compare_tensor(). */
void compare_layer_output(struct test *t, const struct operands *operands, int winograd_tile,
                          const char *doing, struct mismatches *mismatches);
/* The same, failing at once. */
void expect_layer_output(struct test *t, const struct operands *operands, int winograd_tile);
