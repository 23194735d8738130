/*
 * References and errors for half and float, a block at a time, in vectors of doubles. They are good to about
 * 2^-12 ULP, and ignore the signs of zeros: enough to clear a result, never to condemn one.
 */
#pragma once

#include "reference/math/rule.h"

enum { BULK_BLOCK = 512 };

/* Arrays hold `count` values, and copies of the last up to a whole vector. */
struct bulk_block {
    _Alignas(64) double x[MATH_MAX_ARGUMENTS][BULK_BLOCK];
    double got[BULK_BLOCK], reference[BULK_BLOCK], errors[BULK_BLOCK];
    size_t count;
    /* Where the next block's operands lie. They are cold, and computing this block hides their fetching. */
    uintptr_t ahead[MATH_MAX_ARGUMENTS];
};

/* sin and cos of 0, step, 2 * step, ... */
struct bulk_angles {
    _Alignas(64) double sines[BULK_BLOCK];
    double cosines[BULK_BLOCK];
    double step;
};

enum bulk_circular { BULK_NOT_CIRCULAR, BULK_SINE, BULK_COSINE, BULK_TANGENT };

/* What an error must exceed to matter. */
struct bulk_bars {
    const double *binades;  /* for the first operand's sign and exponent */
    double any;             /* for every operand */
    double small, of_small; /* for a first operand of at most that magnitude */
};

/* A group of variants is rows of floats that differ only in bits 4 to 7 of the first operand. */
enum { BULK_ROW = 48, BULK_VARIANTS = 16, BULK_GROUP = BULK_ROW * BULK_VARIANTS };

struct bulk_group {
    const float *x, *got;
    const double *y, *z; /* of one row, aligned as a block's */
};

struct bulk_function {
    const char *name; /* as in struct math_function */
    void (*evaluate)(struct bulk_block *block, const struct math_rule *rule);
    /* Where no feature of the function is narrower than a run of BULK_BLOCK floats. */
    struct math_interval smooth;
    enum bulk_circular circular;
    /* Optional. True only if no error passes a bar and no first operand is zero. */
    bool (*is_uneventful)(const struct math_rule *rule, const struct bulk_group *group,
                          struct bulk_bars bars);
};

/* A run is BULK_BLOCK consecutive floats of one binade: first, first + step, ... */
struct bulk_run {
    double first, step;
    const float *got;
};

/* The same code, built for each instruction set. */
struct bulk_isa {
    const char *name;
    const struct bulk_function *functions; /* up to one with no name */

    /* For an array of F16, F32 or I32: widens it; tells whether it holds a zero, an infinity or a NaN. */
    void (*load)(double *out, enum scalar type, const void *in, size_t count);
    bool (*has_special)(enum scalar type, const void *in, size_t count);
    /*
     * Fills `errors` from `reference` and `got`, and returns the largest. Under MATH_ROUNDED an error is at
     * most bulk_rounding_error() if, and only if, the result is the rounded reference.
     */
    double (*measure)(struct bulk_block *block, const struct math_rule *rule);
    /*
     * The same for a run, from the reference at eight of its inputs. Returns a negative number where those do
     * not settle the others. Sets `reference` for the first and last input only.
     */
    double (*measure_run)(struct bulk_block *block, const struct math_rule *rule,
                          const struct bulk_function *function, struct bulk_run run);
    /* Fills `reference` for a run by the sum of angles. Returns false where that would cancel. */
    bool (*turn)(struct bulk_block *block, struct bulk_angles *angles, enum bulk_circular which,
                 struct bulk_run run);

    /* Sets the error of each result that the rule does not judge to BULK_PASSED_OVER, and counts them. */
    size_t (*pass_over)(struct bulk_block *block, const struct math_rule *rule);
    /* These two list places in the block, and return how many. First, errors over 0.5 with an operand that
     * small. */
    size_t (*list_inexact)(const struct bulk_block *block, unsigned arity, double below, uint16_t *list);
    /* Then those that pass one of the bars. */
    size_t (*list_notable)(const struct bulk_block *block, struct bulk_bars bars, uint16_t *list);
};

#define BULK_PASSED_OVER (-1.0)

/* References within this fraction of a power of two are measured in the smaller ULP, the one below it. */
#define BULK_DOUBT 0x1p-42

static inline double bulk_rounding_error(const struct math_rule *rule)
{
    return rule->toward_zero ? 1 : 0.5;
}

/* Those that this processor can run, the widest first; NULL past the last. */
const struct bulk_isa *bulk_isa(unsigned index);
const struct bulk_function *bulk_function(const struct bulk_isa *isa, const struct math_function *function);
