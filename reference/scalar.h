/* OpenCL C's scalar types, and their values as bit patterns. Hosts are little-endian. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum scalar { I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, SCALAR_COUNT };

struct scalar_type {
    const char *name;   /* in test names: "u8" */
    const char *opencl; /* in kernels: "uchar" */
    unsigned size;      /* bytes */
    bool is_signed, is_float;
    const char *needs; /* the capability that a device must have for it, or NULL */
};
extern const struct scalar_type scalars[SCALAR_COUNT];

enum { WIDTH_COUNT = 6 };
extern const unsigned vector_widths[WIDTH_COUNT]; /* 1, 2, 3, 4, 8, 16 */

/* Element `index` of an array, zero-extended. */
static inline uint64_t scalar_load(enum scalar type, const void *array, size_t index)
{
    uint64_t bits = 0;
    const char *bytes = array;
    switch (scalars[type].size) { /* constant sizes, so that each copy is one instruction */
    case 1: memcpy(&bits, bytes + index, 1); break;
    case 2: memcpy(&bits, bytes + index * 2, 2); break;
    case 4: memcpy(&bits, bytes + index * 4, 4); break;
    default: memcpy(&bits, bytes + index * 8, 8); break;
    }
    return bits;
}

static inline void scalar_store(enum scalar type, void *array, size_t index, uint64_t bits)
{
    char *bytes = array;
    switch (scalars[type].size) {
    case 1: memcpy(bytes + index, &bits, 1); break;
    case 2: memcpy(bytes + index * 2, &bits, 2); break;
    case 4: memcpy(bytes + index * 4, &bits, 4); break;
    default: memcpy(bytes + index * 8, &bits, 8); break;
    }
}

/* The low bits of `bits`, read as a signed integer of the type's size. */
static inline int64_t scalar_sign_extend(enum scalar type, uint64_t bits)
{
    unsigned unused = 64 - 8 * scalars[type].size;
    return (int64_t)(bits << unused) >> unused;
}

union f32_bits {
    uint32_t bits;
    float value;
};

union f64_bits {
    uint64_t bits;
    double value;
};

double half_to_double(uint64_t bits);

/* Exact, but for 64-bit integers beyond 2^53. */
static inline double scalar_to_double(enum scalar type, uint64_t bits)
{
    switch (type) {
    case F16: return half_to_double(bits);
    case F32: return (union f32_bits){ (uint32_t)bits }.value;
    case F64: return (union f64_bits){ bits }.value;
    default: return scalars[type].is_signed ? (double)scalar_sign_extend(type, bits) : (double)bits;
    }
}

enum rounding { ROUND_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_UPWARD, ROUND_DOWNWARD, ROUNDING_COUNT };

/* The bits of `value` in F16, F32 or F64, rounded once. */
uint64_t float_from_double(enum scalar type, double value, enum rounding rounding);

/* Integers in decimal; floats in hexadecimal, or "inf", "-inf", "nan". */
struct scalar_text {
    char text[32];
};
struct scalar_text scalar_format(enum scalar type, uint64_t bits);
