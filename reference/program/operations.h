/* The operators and builtins that work lane by lane, and the other builtins' names. */
#pragma once

#include "reference/convert.h"
#include "reference/integer.h"
#include "reference/program/type.h"

struct operation {
    const char *name;
    unsigned arity;
    enum { SAME, UNSIGNED, TRUTH, WIDER, SELECTED, SHIFTED } result;
    integer_function *integer;
    integer_domain *domain;         /* NULL for all operands */
    double (*real)(const double *); /* NaN where the result is not exact, or not the same on all devices */
};

const struct operation *operation_find(const char *name, unsigned arity); /* or NULL */
/* One lane, with operands of `type`. False unless every device must give that result. */
bool operation_apply(const struct operation *operation, const struct type *type, const uint64_t operands[3],
                     uint64_t *result);

/* Likewise. Unless its rounding is named, a conversion to a float must be exact. */
bool conversion_apply(const struct conversion *conversion, bool rounding_named, uint64_t operand,
                      uint64_t *result);

/* In the value of a CONVERT node, above its rounding. */
enum { SATURATES = 4, ROUNDING_NAMED = 8 };

enum query {
    GLOBAL_ID,
    LOCAL_ID,
    GROUP_ID,
    GLOBAL_SIZE,
    LOCAL_SIZE,
    GROUP_COUNT,
    GLOBAL_OFFSET,
    WORK_DIMENSIONS,
    SUB_GROUP_LOCAL_ID,
    SUB_GROUP_ID,
    SUB_GROUP_SIZE,
    SUB_GROUP_COUNT,
    QUERY_COUNT
};
extern const char *const query_names[QUERY_COUNT];

enum collective { REDUCE, SCAN_INCLUSIVE, SCAN_EXCLUSIVE, BROADCAST, VOTE_ANY, VOTE_ALL };
enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };
