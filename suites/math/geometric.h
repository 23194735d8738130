/* The geometric functions, and the two common functions with a tolerance: mix and smoothstep. */
#pragma once

#include "reference/math/formula.h"
#include "suites/engines/sweep.h"

/* A running test. */
struct formula_test {
    struct formula_rule rule;
    enum sweep_shape shape;
    bool in_ulp;                 /* the unit of its errors */
    struct formula_worst *worst; /* for each thread */
};

/* Seeded inputs for the rule's region (geometric_inputs.c). */
struct sweep_part formula_inputs(struct test *t, const struct formula_rule *rule, uint64_t count);

/* Makes the test the sweep's judge (geometric_checker.c). */
void formula_take_sweep(struct test *t, struct formula_test *test, struct sweep *sweep);
void formula_record_metrics(struct test *t, const struct formula_test *test);
