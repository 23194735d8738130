/* Statements that only move components about, and the check that each component lands where it should. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"
#include "reference/swizzle.h"

enum { FROM_B = 16, MOST_MOVES = 128 };

struct move {
    const char *statements; /* for vector/rearrange.cl */
    const char *case_name;  /* moves with the same name are judged together */
    unsigned width;         /* of the result */
    /* For each component of the result: one of A, FROM_B plus one of B, or SWIZZLE_UNDEFINED. */
    int sources[SWIZZLE_MOST];
    /* Where MASK() gives the sources instead: the width of A and B, and how many of the two it picks from. */
    unsigned masked_width, masked_operands;
};

struct moves {
    struct move list[MOST_MOVES];
    size_t count;
};

struct move *add_move(struct moves *moves, const char *case_name, unsigned width, const char *statements);

/* The source that a component of a shuffle's mask picks. */
int masked_source(uint64_t mask, unsigned width, unsigned operands);

/* Runs all the moves in one program, and judges them in cases whose names start with `prefix`. */
void check_moves(struct test *t, enum scalar type, const struct moves *moves, bool modern,
                 const char *prefix);

/* The unsigned integer of the type's size. The signed one comes just before it. */
static inline enum scalar unsigned_like(enum scalar type)
{
    const unsigned size = scalars[type].size;
    return size == 1 ? U8 : size == 2 ? U16 : size == 4 ? U32 : U64;
}
