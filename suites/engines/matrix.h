/* A device's matrix unit, as kernels/engines/matrix.cl offers it to kernels. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"

enum {
    MATRIX_TEAM = 32,     /* work-items that multiply together */
    MATRIX_ROW_SIZE = 64, /* bytes in a row of a slice */
};

enum matrix_type { MATRIX_TF32, MATRIX_F16, MATRIX_BF16, MATRIX_I8, MATRIX_TYPE_COUNT };

extern const struct matrix_traits {
    const char *name, *macro;
    enum scalar bits, sum; /* the unsigned type of an operand's size; that in which products are added */
    int32_t exact_up_to;   /* an operand holds every integer of this size or less */
} matrix_types[MATRIX_TYPE_COUNT];

/* The operand that holds this integer. */
uint64_t matrix_operand(enum matrix_type type, int32_t value);
/* Skips unless a small probe builds and gives the right answer. */
void require_matrix_unit(struct test *t, enum matrix_type type);
/* The header for that type, as text for a prelude. */
const char *matrix_header(struct test *t, enum matrix_type type);
