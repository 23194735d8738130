/* Bit patterns on which integer arithmetic and rounding go wrong. Only the low `bits` bits count. */
#pragma once

#include "reference/random.h"

enum { INTEGER_EDGE_COUNT = 24 };

/* Limits of both signs, their neighbours, the joins of halves, and shift counts around the width. */
uint64_t integer_edge(unsigned bits, unsigned index);
/* Of any length and sign, and often ending in a run that makes a long carry, a tie or a near tie. `bits` is a
 * power of two. */
uint64_t integer_sample(unsigned bits, struct random *random);
/* Replaces a random number of low bits, fewer than `bits`, by such a run, or leaves them. */
uint64_t with_awkward_tail(uint64_t value, unsigned bits, struct random *random);

/* The generator for input number `index`, which owes nothing to those before it. */
static inline struct random random_for_input(uint64_t seed, uint64_t index)
{
    return (struct random){ random_mix(seed + index) };
}
