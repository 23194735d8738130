/* The three floating-point formats. Their values, and ints, travel through this folder as doubles. */
#pragma once

#include "reference/scalar.h"

#include <math.h>

struct float_format {
    int precision;                  /* bits, with the implicit one */
    int min_exponent, max_exponent; /* of normal numbers, as ilogb() gives them */
    double least, min_normal, max;
};

const struct float_format *float_format(enum scalar type);

static inline bool float_is_subnormal(const struct float_format *format, double x)
{
    return x != 0 && fabs(x) < format->min_normal;
}

/* Both round to nearest. value_bits() also takes I32. */
uint64_t value_bits(enum scalar type, double x);
double float_round(enum scalar type, double x);

/* A value's place in order: +0 is 0, -0 is -1, and neighbours differ by 1. NaNs lie beyond the infinities. */
int64_t float_rank(enum scalar type, double x);
uint64_t float_bits_of_rank(enum scalar type, int64_t rank);
double float_of_rank(enum scalar type, int64_t rank);

/* The last rank from `holds` towards `fails` at which test(context, value) is true, by bisection. */
int64_t float_last_rank(enum scalar type, int64_t holds, int64_t fails,
                        bool (*test)(const void *context, double value), const void *context);
