#include "reference/integer_inputs.h"

uint64_t integer_edge(unsigned bits, unsigned index)
{
    const uint64_t sign = UINT64_C(1) << (bits - 1), half = UINT64_C(1) << bits / 2;
    const uint64_t three_quarters = UINT64_C(1) << (bits * 3 / 4 - 1); /* 2^23 in an int: mul24's limit */
    /* clang-format off */
    const uint64_t edges[INTEGER_EDGE_COUNT] = {
        0, 1, 2, 3, UINT64_MAX, UINT64_MAX - 1,
        sign, sign + 1, sign - 1, sign - 2, sign / 2, -(sign / 2),
        half, half - 1, half + 1, -half, half / 2, three_quarters, three_quarters - 1,
        bits - 1, bits, bits + 1, UINT64_MAX / 3, ~(UINT64_MAX / 3),
    };
    /* clang-format on */
    return edges[index];
}

uint64_t with_awkward_tail(uint64_t value, unsigned bits, struct random *random)
{
    const uint64_t choice = random_next(random);
    if (choice & 1)
        return value;
    const uint64_t one = UINT64_C(1) << (uint32_t)(choice >> 32) % bits;
    const uint64_t tails[] = { 0, 0, 1, one - 1, one / 2, one / 2, one / 2 + 1, one / 2 - 1 };
    return (value & -one) | (tails[choice >> 1 & 7] & (one - 1));
}

/* Masks stand for the even chances, since a branch would go wrong every other time. */
uint64_t integer_sample(unsigned bits, struct random *random)
{
    const uint64_t choice = random_next(random);
    const uint32_t pick = choice >> 32;
    if ((choice & 15) == 0)
        return integer_edge(bits, pick % INTEGER_EDGE_COUNT);
    const unsigned length = 1 + ((pick | -(uint32_t)(choice >> 4 & 1)) & (bits - 1));
    const uint64_t digits = (choice & 0xE0) == 0 ? UINT64_MAX : random_next(random);
    const uint64_t magnitude = with_awkward_tail(digits >> (64 - length), length, random);
    const uint64_t negates = choice >> 8 & 1;
    return (magnitude ^ -negates) + negates;
}
