/* The binary operations of atomics and of collectives, on bit patterns. */
#pragma once

#include "reference/scalar.h"

enum combiner {
    COMBINE_ADD,
    COMBINE_SUB,
    COMBINE_MUL,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_KEEP,    /* gives the left operand, as a load does */
    COMBINE_REPLACE, /* gives the right one, as an exchange does */
};

/* Integers wrap. Floats round to nearest, and their minimum and maximum pass over a NaN. */
uint64_t combine(enum combiner combiner, enum scalar type, uint64_t left, uint64_t right);

/* What an exclusive scan gives its first work-item. */
uint64_t combine_identity(enum combiner combiner, enum scalar type);

/* The value with every bit of the type set. */
static inline uint64_t all_ones(enum scalar type)
{
    return UINT64_MAX >> (64 - 8 * scalars[type].size);
}
