/* A run's unexpected results, gathered by what probably caused them. */
#pragma once

#include "harness/results/record.h"

/* One test's share in a cause. */
struct finding_of_test {
    const struct record *record;
    const struct case_result *first; /* of its cases with that cause; NULL if the record has none */
    size_t cases;
};

struct cause {
    size_t device;
    enum failure_kind kind; /* KIND_NONE for what is no driver's failure, such as an unexpected pass */
    const char *text;
    const struct finding_of_test *tests;
    size_t test_count;
};

struct causes {
    struct cause *items; /* by device, the weightiest kind first, and then the one with most tests */
    size_t count;
    struct finding_of_test *storage;
};

/* With `known_too`, also the failures that a baseline or a flakes file excuses. */
struct causes causes_gather(const struct records *records, bool known_too);
void causes_free(struct causes *causes);
/* Like "3 tests, 12 cases: a/b, a/c, a/d". The caller frees it. */
char *cause_extent(const struct cause *cause);

/* A cause from the start of a driver's line: the words that `keeps` accepts. The caller frees it. */
char *cause_from_line(const char *line, bool (*keeps)(const char *word, size_t length));
