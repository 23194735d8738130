#include "reference/ordinary.h"

#include "reference/combine.h"
#include "reference/math/format.h"

static uint64_t normal_float(enum scalar type, struct random *random)
{
    const uint64_t exponent = value_bits(type, INFINITY); /* which has just those bits */
    for (;;) {
        uint64_t bits = random_next(random) & all_ones(type);
        if ((bits & exponent) != 0 && (bits & exponent) != exponent)
            return bits;
    }
}

uint64_t ordinary_value(enum scalar type, struct random *random)
{
    if (scalars[type].is_float)
        return normal_float(type, random);

    const uint64_t ones = all_ones(type), bits = random_next(random) & ones;
    const uint64_t low_half = ones >> 4 * scalars[type].size;
    switch (random_next(random) % 16) {
    case 0: return ((bits & 3) - 2) & ones;   /* around zero */
    case 1: return ones / 2 - 1 + (bits & 3); /* around the sign bit */
    case 2: return bits & low_half;           /* these two tie in the high half */
    case 3: return bits | (ones - low_half);
    default: return bits;
    }
}

void ordinary_fill(enum scalar type, struct random *random, void *array, size_t count)
{
    for (size_t i = 0; i < count; i++)
        scalar_store(type, array, i, ordinary_value(type, random));
}
