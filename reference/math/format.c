#include "reference/math/format.h"

#include <float.h>

const struct float_format *float_format(enum scalar type)
{
    static const struct float_format half = { 11, -14, 15, 0x1p-24, 0x1p-14, 65504 };
    static const struct float_format single = { 24, -126, 127, 0x1p-149, FLT_MIN, FLT_MAX };
    static const struct float_format wide = { 53, -1022, 1023, 0x1p-1074, DBL_MIN, DBL_MAX };
    return type == F16 ? &half : type == F32 ? &single : &wide;
}

static uint64_t sign_bit(enum scalar type)
{
    return UINT64_C(1) << (8 * scalars[type].size - 1);
}

uint64_t value_bits(enum scalar type, double x)
{
    return type == I32 ? (uint32_t)(int32_t)x : float_from_double(type, x, ROUND_NEAREST_EVEN);
}

double float_round(enum scalar type, double x)
{
    return scalar_to_double(type, float_from_double(type, x, ROUND_NEAREST_EVEN));
}

int64_t float_rank(enum scalar type, double x)
{
    uint64_t bits = float_from_double(type, x, ROUND_NEAREST_EVEN);
    int64_t magnitude = (int64_t)(bits & ~sign_bit(type));
    return bits & sign_bit(type) ? -1 - magnitude : magnitude;
}

uint64_t float_bits_of_rank(enum scalar type, int64_t rank)
{
    return rank < 0 ? sign_bit(type) | (uint64_t)(-1 - rank) : (uint64_t)rank;
}

double float_of_rank(enum scalar type, int64_t rank)
{
    return scalar_to_double(type, float_bits_of_rank(type, rank));
}

int64_t float_last_rank(enum scalar type, int64_t holds, int64_t fails,
                        bool (*test)(const void *context, double value), const void *context)
{
    for (;;) {
        int64_t middle = (holds >> 1) + (fails >> 1) + (holds & fails & 1); /* cannot overflow */
        if (middle == holds || middle == fails)
            return holds;
        if (test(context, float_of_rank(type, middle)))
            holds = middle;
        else
            fails = middle;
    }
}
