/* Which tests a run takes, and in what order. The plan never depends on a device or a host. */
#pragma once

#include "harness/base/words.h"
#include "harness/test/test.h"

struct selection {
    char *const *patterns; /* TEST or TEST:CASE; none selects all */
    size_t pattern_count;
    bool exact, benchmark;
    enum level level;
    bool every_test;                   /* at the smoke level too */
    const struct words *among;         /* sorted names, or NULL for any */
    unsigned fraction;                 /* 1/N of each suite; 0 means all */
    unsigned shard_index, shard_count; /* from 1; a count of 0 means no sharding */
};

/* The costliest first, with the tests of a group side by side. */
struct plan {
    const struct test_definition **tests;
    size_t count;
};

/* Returns a pattern that selects nothing, or NULL. The caller frees plan->tests either way. */
const char *plan_make(struct plan *plan, const struct selection *selection,
                      const struct test_definition *catalog, size_t count);

bool pattern_selects(const char *pattern, const char *name, bool exact);
/* The patterns for that test's cases, which the caller frees; NULL for all of them. */
char *selected_cases(const struct selection *selection, const char *test);
double expected_cost(const struct test_definition *test, enum level level);
bool same_group(const struct test_definition *a, const struct test_definition *b);
