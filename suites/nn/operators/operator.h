/* What the layers around convolution share. */
#pragma once

#include "reference/nn/pointwise.h"
#include "reference/nn/reduction.h"
#include "suites/engines/workload.h"

/* The most that any profile or type allows these builtins, in units of one rounding: half an ULP. */
enum { DIVIDE_ROUNDINGS = 6, EXP_ROUNDINGS = 8, RSQRT_ROUNDINGS = 8, TANH_ROUNDINGS = 10 };

enum { PERMUTE_TILE = 32 };

enum types {
    FLOAT_TYPES = 1 << F32 | 1 << F16,
    QUANTIZED_TYPES = 1 << U8 | 1 << I8,
    ALL_TYPES = FLOAT_TYPES | QUANTIZED_TYPES
};

/* The file of kernels, kernels/nn/operator_FAMILY.cl, that a layer is in. */
enum family { POINTWISE, REDUCTION, PERMUTE };

enum over { OVER_PIXELS, OVER_CHANNELS, OVER_COUNT };

/* A test's parameters. Each layer sets the ones that it reads. */
struct operator_parameters {
    enum scalar type; /* set by operator_add() */
    enum function function;
    enum arithmetic arithmetic;
    enum layout layout;
    enum reduction reduction;
    enum over over;
};

/* Adds nn/NAME/TYPE for each type. */
void operator_add(const char *name, enum family family, enum types types, prepare_workload *prepare,
                  struct operator_parameters parameters, const char *why);

const struct operator_parameters *operator_parameters(const struct test *t);
enum scalar operator_type(const struct test *t);
cl_kernel operator_kernel(struct test *t, enum family family, const char *name);
/* From a program of its own, so that a compiler that lacks `builtin` for this type fails no other layer. */
cl_kernel operator_kernel_calling(struct test *t, enum family family, const char *name, const char *builtin);
/* For a float layer whose error bound rests on a builtin's usual limit, or on the order of its operations. */
void require_safe_math(struct test *t);
/* A work-item for each quad of each run. */
struct pass pass_of_quads(struct test *t, cl_kernel kernel, size_t runs, size_t length);

/* The output of MobileNet's first layer, or awkward extents. */
struct dims draw_feature_map(struct test *t, enum trial trial);
/* On the device: floats from -8 to 8, or all stored values. */
struct tensor draw_input(struct test *t, enum scalar type, struct dims dims, enum layout layout);
/* Near `scale`, a power of two, and half the time exactly that, which makes ties common. */
struct quantization draw_quantization(struct test *t, float scale);
const char *quantization_text(struct test *t, struct quantization quantization);

/* The error of `value` once stored in the output's type, if it was computed to within `error`. */
double stored_error_bound(struct precision output, double value, double error);
