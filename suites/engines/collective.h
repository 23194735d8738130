/* Tests of the functions that a work-group or a sub-group calls together. A suite lists them in families. */
#pragma once

#include "harness/test/test.h"
#include "reference/collective.h"

struct collective {
    const char *name;      /* after the family's prefix; NULL ends a list */
    const char *arguments; /* over a, b, index and its coordinates INDEX_X...; a cluster size is added */
    struct collective_rule rule;
    const char *callee;  /* where the function is not the prefix and the name */
    unsigned dimensions; /* that the work-group must have, where that matters */
};

/* Reductions and scans: add, min and max; and mul, and, or, xor and the logical ones. Then all and any. */
extern const struct collective collective_sums[], collective_products[], collective_votes[];

/* Sets of types, and of vector widths. */
enum {
    TYPES_8 = 1 << I8 | 1 << U8,
    TYPES_16 = 1 << I16 | 1 << U16,
    TYPES_32 = 1 << I32 | 1 << U32 | 1 << F32,
    TYPES_EVERY = (1 << SCALAR_COUNT) - 1,
    TYPES_CORE = TYPES_EVERY & ~TYPES_8 & ~TYPES_16,
    WIDTHS_EVEN = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16,
    WIDTHS_VECTOR = WIDTHS_EVEN | 1 << 3,
};

/* Functions that a device has all or none of. For each type they share a kernel. */
struct collective_family {
    const char *test_prefix; /* tests are named TEST_PREFIX NAME/TYPE, and with `widths` NAME/TYPE/vector */
    const char *prefix;
    const struct collective *lists[3];
    unsigned types, widths;
    const char *needs, *spec;
    bool sub_groups;
    bool divergent; /* need not be reached by all work-items */
};

/* From a TESTS function. */
void collective_add_tests(const struct collective_family *family);
/* SUITE/every_collective, for all of a suite's families. The others need what the first one needs. */
void collective_add_smoke_test(const struct collective_family *families, size_t count);
