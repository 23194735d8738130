/* Exact comparisons that add up to one finding, for a case that judges scattered values or several arrays. */
#pragma once

#include "harness/test/expect.h"

/*
 * Counts the value at `got` as checked, and in `finding` if it is wrong. True for the first wrong one, whose
 * finding.input the caller then gives.
 */
bool tally_value(struct test *t, struct finding *finding, enum scalar type, const void *got,
                 uint64_t expected);

/* Fails if any value was wrong. */
void report_tally(struct test *t, const struct finding *finding);

struct compared_array {
    const char *what;
    enum scalar type;
    const void *got, *expected;
    size_t length;
    enum steadiness count;
};

void tally_array(struct test *t, struct finding *finding, const struct compared_array *array);

/* A whole case, whose context is a struct compared_array. */
void compare_array(struct test *t, const void *context);
