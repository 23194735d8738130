/* The inputs of the math tests, as parts of a sweep. */
#pragma once

#include "suites/engines/sweep.h"
#include "suites/math/builtins.h"

/* Special values and their crossings, thresholds, ties and the ends of binades (aimed.c). */
struct sweep_part aimed_inputs(struct test *t, const struct builtin *builtin, const struct math_rule *rule);

/*
 * Seeded finite inputs in the rule's domain, none of them zero (samples.c). For a function of one argument,
 * `count` is a power of two, and at least 8.
 */
struct sweep_part sampled_inputs(struct test *t, const struct builtin *builtin, const struct math_rule *rule,
                                 uint64_t count);

/* Inputs of that kind whose first arguments have the bits `start`, `start + 1`, ... */
struct sweep_part consecutive_inputs(struct test *t, const struct builtin *builtin,
                                     const struct math_rule *rule, uint64_t start, uint64_t count);

/* The interval of --range, or NULL (range.c). */
const struct math_interval *math_range(void);

/* The bit patterns of the type's positive or negative values in an interval. */
struct bit_span {
    uint64_t start, count;
};
struct bit_span bits_within(enum scalar type, struct math_interval interval, bool negative);
