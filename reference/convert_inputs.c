#include "reference/convert.h"
#include "reference/integer_inputs.h"
#include "reference/math/format.h"

#include <math.h>

/*
 * An aimed value is a power of two plus one of these offsets, then moved by -1, 0 or 1 in its last place,
 * with either sign. The relative offsets are ties and limits of half, float and double on both sides of the
 * power, and between subnormals; the absolute ones are ties and limits of integers.
 */
static const struct offset {
    double relative, absolute;
} offsets[] = {
    { 0, 0 },        { 0x1p-11, 0 },  { 0x3p-11, 0 },  { -0x1p-12, 0 }, { 0x1p-24, 0 },
    { 0x3p-24, 0 },  { -0x1p-25, 0 }, { -0x1p-11, 0 }, { -0x1p-24, 0 }, { 0x1p-53, 0 },
    { -0x1p-54, 0 }, { 0.5, 0 },      { 0, 0.5 },      { 0, -0.5 },     { 0, -1 },
};
enum { OFFSET_COUNT = sizeof offsets / sizeof offsets[0], NUDGES = 3, VARIANTS = 2 * NUDGES * OFFSET_COUNT };

/* Beyond float's range on both sides, every conversion treats all binades alike. */
enum { LEAST_EXPONENT = -152, GREATEST_EXPONENT = 129 };
/* Then come these. The neighbour of infinity is a signalling NaN. */
static const double extremes[] = { 0, 0x1p-1022, INFINITY, NAN };
enum { EXTREME_COUNT = sizeof extremes / sizeof extremes[0] };

struct exponents {
    int least, count;
};

/* The binades of a type, and one or two beyond. */
static struct exponents exponents_of(enum scalar type)
{
    if (!scalars[type].is_float)
        return (struct exponents){ 0, 8 * (int)scalars[type].size + 1 };
    if (type == F16)
        return (struct exponents){ -27, 45 };
    return (struct exponents){ LEAST_EXPONENT, GREATEST_EXPONENT - LEAST_EXPONENT + 1 };
}

size_t convert_aimed_count(enum scalar type)
{
    return (size_t)exponents_of(type).count * VARIANTS +
           (scalars[type].is_float ? 2 * NUDGES * EXTREME_COUNT : 0);
}

uint64_t convert_aimed(enum scalar type, size_t index)
{
    const bool negative = index % 2;
    const uint64_t nudge = (uint64_t)(index / 2 % NUDGES) - 1;
    const size_t point = index / 2 / NUDGES, points = (size_t)exponents_of(type).count * OFFSET_COUNT;
    const int exponent = exponents_of(type).least + (int)(point / OFFSET_COUNT);
    const double power = ldexp(1, exponent);
    const double offset =
        power * offsets[point % OFFSET_COUNT].relative + offsets[point % OFFSET_COUNT].absolute;

    if (scalars[type].is_float) {
        double value = point < points ? power + offset : extremes[point - points];
        return float_from_double(type, negative ? -value : value, ROUND_NEAREST_EVEN) + nudge;
    }
    uint64_t magnitude = (exponent < 64 ? UINT64_C(1) << exponent : 0) +
                         (offset < 0 ? -(uint64_t)-offset : (uint64_t)offset) + nudge;
    return negative ? -magnitude : magnitude;
}

uint64_t convert_sample(const struct conversion *conversion, struct random *random)
{
    const enum scalar from = conversion->from;
    const unsigned bits = 8 * scalars[from].size, to_bits = 8 * scalars[conversion->to].size;
    const uint64_t choice = random_next(random);
    const bool anywhere = (choice & 3) == 0;
    if (!scalars[from].is_float) {
        const bool narrows = !anywhere && to_bits < bits;
        if (narrows && (!scalars[conversion->to].is_float || conversion->to == F16))
            return integer_sample(to_bits, random);
        return integer_sample(bits, random);
    }

    const int bias = float_format(from)->max_exponent;
    const unsigned fraction_bits = float_format(from)->precision - 1;
    const uint64_t value = with_awkward_tail(random_next(random), fraction_bits + 1, random);
    const struct exponents range = exponents_of(conversion->to);
    const int field = bias + range.least - 2 + (int)((uint32_t)(choice >> 32) % (range.count + 2u));
    if (anywhere || field < 0 || field > 2 * bias)
        return value;
    const uint64_t field_mask = (uint64_t)(2 * bias + 1) << fraction_bits;
    return (value & ~field_mask) | (uint64_t)field << fraction_bits;
}
