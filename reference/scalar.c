#include "reference/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

const struct scalar_type scalars[SCALAR_COUNT] = {
    [I8] = { "i8", "char", 1, true, false, NULL },
    [U8] = { "u8", "uchar", 1, false, false, NULL },
    [I16] = { "i16", "short", 2, true, false, NULL },
    [U16] = { "u16", "ushort", 2, false, false, NULL },
    [I32] = { "i32", "int", 4, true, false, NULL },
    [U32] = { "u32", "uint", 4, false, false, NULL },
    [I64] = { "i64", "long", 8, true, false, "int64" },
    [U64] = { "u64", "ulong", 8, false, false, "int64" },
    [F16] = { "f16", "half", 2, true, true, "cl_khr_fp16" },
    [F32] = { "f32", "float", 4, true, true, NULL },
    [F64] = { "f64", "double", 8, true, true, "cl_khr_fp64" },
};

const unsigned vector_widths[WIDTH_COUNT] = { 1, 2, 3, 4, 8, 16 };

double half_to_double(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? fraction * 0x1p-24
                                       : (fraction + 1024) * 0x1p-25 * (1u << exponent);
    return bits & 0x8000 ? -magnitude : magnitude;
}

uint64_t float_from_double(enum scalar type, double value, enum rounding rounding)
{
    uint64_t bits = (union f64_bits){ .value = value }.bits;
    if (type == F64)
        return bits;

    const int fraction_bits = type == F16 ? 10 : 23, bias = type == F16 ? 15 : 127;
    const bool negative = bits >> 63;
    const uint64_t sign = (uint64_t)negative << (8 * scalars[type].size - 1);
    const uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    if (!isfinite(value))
        return sign | infinity | (uint64_t)(value != value) << (fraction_bits - 1);

    int field = (int)(bits >> 52 & 2047), exponent = field - 1023 + bias;
    uint64_t significand = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(field != 0) << 52;
    int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 63)
        dropped = 63;
    uint64_t kept = significand >> dropped, rest = significand - (kept << dropped);
    uint64_t tie = UINT64_C(1) << (dropped - 1);

    bool outward = rounding == (negative ? ROUND_DOWNWARD : ROUND_UPWARD);
    bool nearest = rounding == ROUND_NEAREST_EVEN;
    kept += nearest ? rest > tie || (rest == tie && (kept & 1)) : outward && rest;
    /* The implicit bit, and a carry out of the fraction, both add to the exponent field. */
    uint64_t magnitude = ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) + kept;
    if (magnitude >= infinity)
        magnitude = nearest || outward ? infinity : infinity - 1;
    return sign | magnitude;
}

struct scalar_text scalar_format(enum scalar type, uint64_t bits)
{
    struct scalar_text out;
    double value = scalar_to_double(type, bits);
    if (scalars[type].is_float)
        snprintf(out.text, sizeof out.text, "%a", isnan(value) ? fabs(value) : value);
    else if (scalars[type].is_signed)
        snprintf(out.text, sizeof out.text, "%" PRId64, scalar_sign_extend(type, bits));
    else
        snprintf(out.text, sizeof out.text, "%" PRIu64, bits);
    return out;
}
