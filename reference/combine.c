#include "reference/combine.h"

#include <math.h>

static uint64_t combine_floats(enum combiner combiner, enum scalar type, uint64_t left, uint64_t right)
{
    double a = scalar_to_double(type, left), b = scalar_to_double(type, right);
    switch (combiner) {
    case COMBINE_ADD: return float_from_double(type, a + b, ROUND_NEAREST_EVEN);
    case COMBINE_SUB: return float_from_double(type, a - b, ROUND_NEAREST_EVEN);
    case COMBINE_MUL: return float_from_double(type, a * b, ROUND_NEAREST_EVEN);
    case COMBINE_MIN: return b < a || isnan(a) ? right : left;
    case COMBINE_MAX: return b > a || isnan(a) ? right : left;
    case COMBINE_REPLACE: return right;
    default: return left;
    }
}

static bool is_less(enum scalar type, uint64_t a, uint64_t b)
{
    return scalars[type].is_signed ? scalar_sign_extend(type, a) < scalar_sign_extend(type, b) : a < b;
}

uint64_t combine(enum combiner combiner, enum scalar type, uint64_t left, uint64_t right)
{
    if (scalars[type].is_float)
        return combine_floats(combiner, type, left, right);
    switch (combiner) {
    case COMBINE_ADD: return (left + right) & all_ones(type);
    case COMBINE_SUB: return (left - right) & all_ones(type);
    case COMBINE_MUL: return (left * right) & all_ones(type);
    case COMBINE_MIN: return is_less(type, right, left) ? right : left;
    case COMBINE_MAX: return is_less(type, left, right) ? right : left;
    case COMBINE_AND: return left & right;
    case COMBINE_OR: return left | right;
    case COMBINE_XOR: return left ^ right;
    case COMBINE_REPLACE: return right;
    default: return left;
    }
}

uint64_t combine_identity(enum combiner combiner, enum scalar type)
{
    const bool is_float = scalars[type].is_float;
    const uint64_t largest = all_ones(type) >> scalars[type].is_signed;
    switch (combiner) {
    case COMBINE_MUL: return is_float ? float_from_double(type, 1, ROUND_NEAREST_EVEN) : 1;
    case COMBINE_MIN: return is_float ? float_from_double(type, INFINITY, ROUND_NEAREST_EVEN) : largest;
    case COMBINE_MAX:
        return is_float ? float_from_double(type, -INFINITY, ROUND_NEAREST_EVEN) : all_ones(type) - largest;
    case COMBINE_AND: return all_ones(type);
    default: return 0;
    }
}
