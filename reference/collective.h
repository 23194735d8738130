/* What the functions that a work-group or sub-group calls together return to each of its work-items. */
#pragma once

#include "reference/combine.h"

enum collective_kind {
    /* These combine values. */
    REDUCE,
    SCAN_INCLUSIVE,
    SCAN_EXCLUSIVE,
    CLUSTERED_REDUCE,
    /* These move them. */
    BROADCAST,
    BROADCAST_FIRST,
    SHUFFLE,
    SHUFFLE_XOR,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_UP_TWO, /* Intel's, with a second operand beyond the end of the first */
    SHUFFLE_DOWN_TWO,
    ROTATE,
    CLUSTERED_ROTATE,
    /* These vote. */
    ELECT,
    ALL_EQUAL,
    /* These work on ballots: four 32-bit components. A scalar result stands in all four. */
    BALLOT,
    BALLOT_INVERSE,
    BALLOT_EXTRACT,
    BALLOT_COUNT,
    BALLOT_COUNT_INCLUSIVE,
    BALLOT_COUNT_EXCLUSIVE,
    BALLOT_LOWEST,
    BALLOT_HIGHEST,
    MASK_EQUAL,
    MASK_FROM,
    MASK_ABOVE,
    MASK_UP_TO,
    MASK_BELOW,
};

enum { BALLOT_BITS = 128 };

struct collective_rule {
    enum collective_kind kind;
    enum combiner combiner;
    bool logical; /* the result is a truth, 0 or 1 of the type here; so are the operands that it combines */
};

/* The work-items that call together. `a`, `b` and results have `width` components for each lane. */
struct team {
    enum scalar type;
    unsigned width;
    unsigned size, max_size; /* the last sub-group of a work-group may be smaller than the others */
    unsigned cluster;
    uint64_t *a, *b;
    uint32_t *index; /* a lane, mask or distance */
    bool *active;
};

/* A lane's result is not `defined` if the lane is inactive, or if the specification leaves it open. */
void collective_expect(const struct collective_rule *rule, const struct team *team, uint64_t *results,
                       bool *defined);
