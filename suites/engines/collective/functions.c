/* The functions that work-groups and sub-groups have in common. */
#include "suites/engines/collective.h"

/* clang-format off */
#define REDUCE_AND_SCAN(name, combiner, logical) \
    { "reduce_" name,         "a", .rule = { REDUCE,         combiner, logical } }, \
    { "scan_inclusive_" name, "a", .rule = { SCAN_INCLUSIVE, combiner, logical } }, \
    { "scan_exclusive_" name, "a", .rule = { SCAN_EXCLUSIVE, combiner, logical } }

const struct collective collective_sums[] = {
    REDUCE_AND_SCAN("add", COMBINE_ADD, false),
    REDUCE_AND_SCAN("min", COMBINE_MIN, false),
    REDUCE_AND_SCAN("max", COMBINE_MAX, false),
    { 0 },
};

const struct collective collective_products[] = {
    REDUCE_AND_SCAN("mul",         COMBINE_MUL, false),
    REDUCE_AND_SCAN("and",         COMBINE_AND, false),
    REDUCE_AND_SCAN("or",          COMBINE_OR,  false),
    REDUCE_AND_SCAN("xor",         COMBINE_XOR, false),
    REDUCE_AND_SCAN("logical_and", COMBINE_AND, true),
    REDUCE_AND_SCAN("logical_or",  COMBINE_OR,  true),
    REDUCE_AND_SCAN("logical_xor", COMBINE_XOR, true),
    { 0 },
};

const struct collective collective_votes[] = {
    { "all", "a", .rule = { REDUCE, COMBINE_AND, true } },
    { "any", "a", .rule = { REDUCE, COMBINE_OR,  true } },
    { 0 },
};
/* clang-format on */
