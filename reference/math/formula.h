/*
 * The builtins that are defined by a short formula and a tolerance: the geometric ones, mix and
 * smoothstep.
 */
#pragma once

#include "reference/math/exact.h"

enum { FORMULA_MAX_WIDTH = 4 };

/* What one result is computed from. mix and smoothstep have a width of 1, whatever the vector's. */
struct formula_call {
    unsigned width, lane;
    double x[MATH_MAX_ARGUMENTS][FORMULA_MAX_WIDTH];
};

enum formula_region {
    FORMULA_ORDINARY,
    FORMULA_EXTREME, /* a square would overflow or underflow */
    FORMULA_EDGE,    /* an operand has a special rule */
    FORMULA_UNDEFINED,
};

/* What a formula's definition says about one call, apart from its value. */
struct formula_terms {
    enum formula_region region;
    double unit;     /* in which the error is counted; 0 for the ULP of the exact value */
    double flushing; /* how far flushing subnormals can move the value */
    bool prescribed; /* the value is a zero or NaN, and nothing else will do; a zero's sign counts at an edge
                      */
};

struct formula_rule;

/* `count` results of a formula in float. Each call has `width` values of each argument. */
struct formula_floats {
    size_t count;
    unsigned width;
    const float *x[MATH_MAX_ARGUMENTS], *got;
};

struct formula {
    unsigned arity;
    struct formula_terms (*terms)(const struct formula_call *call, const struct float_format *format);
    /* Good to about 2^-26 units for ordinary calls in half and float: enough away from the limit. */
    double (*estimate)(const struct formula_call *call);
    void (*exact)(mpfr_ptr out, const struct formula_call *call);
    bool gives_vector; /* a call has a result for each lane */
    /* Tells, many times as fast, which results formula_judge() would call right with an error of 0. It may
     * miss some. */
    void (*sift)(const struct formula_rule *rule, const struct formula_floats *floats, double of_interest,
                 bool cleared[]);
};

enum { FORMULA_PRECISION = 192 }; /* of `out` */

extern const struct formula formula_cross, formula_distance, formula_dot, formula_length, formula_normalize,
    formula_fast_normalize, formula_mix, formula_smoothstep;

struct formula_rule {
    const struct formula *formula;
    enum scalar type;
    double limit, limit_per_lane; /* in units; an infinite limit measures and never fails */
    enum formula_region region;   /* the one to judge */
    bool flushes, finite_only, unsigned_zeros;
};

static inline double formula_limit(const struct formula_rule *rule, unsigned width)
{
    return rule->limit + rule->limit_per_lane * width;
}

/*
 * MPFR judges, and gives the error, unless the estimate shows that the error is below `of_interest` and
 * either below the limit or far above it. The error is then given as 0.
 */
struct math_judgement formula_judge(const struct formula_rule *rule, const struct formula_call *call,
                                    double got, double of_interest);

struct math_allowed formula_allowed(const struct formula_rule *rule, const struct formula_call *call);
