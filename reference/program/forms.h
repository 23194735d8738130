/*
 * What programs are made of. A form is OpenCL C with holes: `$word` is filled by the row of that name in
 * holes.c, and `@word` is a name that is new each time the form is used. A form has a current type, T.
 */
#pragma once

#include <stdint.h>

/* A form applies where all that it needs holds. */
enum {
    /* The program's topics. */
    BUILTINS = 1 << 0,
    FOLDING = 1 << 1, /* most operands are constants */
    VECTORS = 1 << 2,
    FLOATS = 1 << 3,
    RECORDS = 1 << 4,
    ARRAYS = 1 << 5,
    POINTERS = 1 << 6,
    CALLS = 1 << 7,
    FLOW = 1 << 8,
    BARRIERS = 1 << 9,
    SHARING = 1 << 10, /* `cells` is a local array with an element for each work-item */
    ATOMICS = 1 << 11,
    SUB_GROUPS = 1 << 12,
    ALGORITHMS = 1 << 13,
    LARGE = 1 << 14,
    /* The place. Wherever there are barriers, `lid` and `size` are a work-item's place in its group. */
    KERNEL = 1 << 15, /* it has those, and `gid`, `count` and `out` for the whole launch */
    CONVERGENT = 1 << 16,
    IN_LOOP = 1 << 17,
    NESTS = 1 << 18,   /* there is room for another block */
    VARYING = 1 << 19, /* the value may differ between work-items */
    VERSION_12 = 1 << 20,
    /* T. */
    INTEGER = 1 << 21,
    REAL = 1 << 22,
    ONE_LANE = 1 << 23,
    LANES = 1 << 24,
    BITS_32 = 1 << 25,
    NOT_BYTES = 1 << 26,

    GROUP_WIDE = BARRIERS | CONVERGENT,
};

/* Each table ends with a weight of 0, and its first row applies everywhere. */
struct form {
    unsigned weight;
    uint32_t needs;
    const char *text;
};

extern const struct form expression_forms[], condition_forms[], index_forms[], peer_forms[], bound_forms[],
    statement_forms[], algorithm_forms[];
