/*
 * A baseline lists what is known not to pass, in lines that extend deqp-runner's "name,Status":
 *
 *   math/tan/f32:v2|v4,Fail,kind=wrong_result wrong=310 of=65536,a remark
 */
#pragma once

#include "harness/base/lines.h"
#include "harness/results/baseline_header.h"
#include "harness/results/record.h"

struct baseline_entry {
    const char *test;  /* in lower case, as every test's is */
    const char *cases; /* names or globs with '|' between; NULL for the whole test */
    enum status status;
    bool pinned;            /* it has "kind=", if only "kind=any" */
    enum failure_kind kind; /* KIND_NONE for any */
    enum { WRONG_UNSAID, WRONG_ANY, WRONG_COUNTED } wrong;
    uint64_t least, most; /* wrong results, summed over its cases */
    uint64_t checked;     /* by its whole test, which scales those to other inputs; or 0 */
    const char *remark;   /* or NULL */
    size_t line;          /* an index into the file's lines */
};

struct baseline {
    struct lines lines;
    struct baseline_header header;
    struct baseline_entry *entries; /* by test, those that name cases first */
    size_t count;
};

/* Returns NULL, or a message with the file and line. */
char *baseline_read(struct baseline *baseline, const char *path);
void baseline_free(struct baseline *baseline);

/* STATUS_COUNT for a word that deqp-runner does not have. */
enum status baseline_status(const char *word);
const char *baseline_word(enum status status);

/* The first of the test's *count entries. */
const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *test, size_t *count);
bool entry_names_case(const struct baseline_entry *entry, const char *name);
