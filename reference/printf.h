/* What one conversion of OpenCL C's printf may write for one number. */
#pragma once

#include "reference/scalar.h"

struct conversion {
    char flags[6];
    int width;      /* 0 without one */
    int precision;  /* -1 without one */
    char specifier; /* d i o u x X, or f F e E g G a A */
};

/* Reads a conversion with no vector specifier or length modifier, like "%+08.3f". */
struct conversion conversion_parse(const char *text);

/* Enough for a width and precision below 100 and, with %f, a value below 1e24. */
struct printed {
    char text[128];
};

/* One text that is right. An integer has the size of `type` and the signedness of the specifier. */
struct printed printf_reference(struct conversion conversion, enum scalar type, uint64_t bits);

/*
 * Whether `text` is right. The specification leaves open the direction of a tie, the spelling of infinity
 * and NaN, a NaN's sign, and the first digit and trailing zeros of %a.
 */
bool printf_accepts(struct conversion conversion, enum scalar type, uint64_t bits, const char *text);
