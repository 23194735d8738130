/* What the convert suite's files share: the rule for a conversion on a device, and its sweep. */
#pragma once

#include "reference/convert.h"
#include "suites/engines/sweep.h"

/* A builtin's rounding suffix. The last of them is none. */
enum { DEFAULT_ROUNDING = ROUNDING_COUNT, SUFFIX_COUNT };
extern const char *const rounding_suffixes[SUFFIX_COUNT];

/* Drivers often saturate NaNs wrongly, so those are a test of their own. */
enum convert_inputs { ALL_INPUTS, ALL_BUT_NANS, ONLY_NANS };

struct convert_rule {
    struct conversion conversion;
    struct convert_flushing flushing;
    enum convert_inputs inputs;
    bool finite_only, any_zero; /* what the user's --build-options give away */
    bool same_bits;             /* as_type: nothing is converted */
};

/* For convert_T and its suffixes. */
struct convert_rule convert_rule(struct test *t, enum scalar from, enum scalar to, unsigned suffix,
                                 bool saturate);
/* For vload_half and vstore_half, where halves are only stored: the device need not have them. */
struct convert_rule convert_storage_rule(struct test *t, enum scalar from, enum scalar to, unsigned suffix);

enum convert_outcome { CONVERT_RIGHT, CONVERT_WRONG, CONVERT_UNDEFINED };
/* Also gives the ordinary result. */
enum convert_outcome convert_judge(const struct convert_rule *rule, uint64_t input, uint64_t got,
                                   uint64_t *expected);

/* Sweeps the program's form `form` over the inputs of the test's level. */
void convert_check(struct test *t, struct sweep_program program, size_t form, struct convert_rule rule);
/* For definition.exhaustive_cost. */
float convert_exhaustive_cost(enum scalar from);
