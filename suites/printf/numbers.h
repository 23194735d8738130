/* The table of numeric conversions, and the values that they are tried on. */
#pragma once

#include "harness/test/test.h"
#include "reference/scalar.h"

enum values {
    ORDINARY,       /* any integer; floats from 2^-14 to 10^6 */
    WHOLE_RANGE,    /* every normal exponent */
    LARGE,          /* powers of ten that the type holds exactly */
    SMALL_NEGATIVE, /* -0, and what rounds to it */
    CARRYING,       /* what rounds up to a power of ten */
    NOT_FINITE,
};

/* Wide vectors have tests of their own, since many ABIs pass them differently. */
enum shape { SCALAR, NARROW_VECTORS, WIDE_VECTORS };

enum { FORMAT_LIMIT = 12 };

struct number_row {
    const char *name;
    unsigned types; /* a bit for each enum scalar; each is a test */
    const char *why;
    /* Without a vector specifier or length modifier: the type and the width supply those. */
    const char *formats[FORMAT_LIMIT];
    enum values values;
    enum shape shape;
    const char *modifier; /* with `argument`, for a type that is not one of the scalars */
    const char *argument;
    const char *needs;
};

extern const struct number_row number_rows[];
extern const size_t number_row_count;

/* An array of `count` values of the type: the edge cases first, and then random ones. */
void *number_values(struct test *t, enum values values, enum scalar type, size_t count);
