/* A baseline: lines of "name,Status" as deqp-runner has them, for the tests that are known not to pass. */
#pragma once

#include "harness/base/lines.h"
#include "harness/results/record.h"

struct baseline_entry {
    const char *name; /* in lower case, as every test's is */
    enum status status;
    size_t line; /* an index into the file's lines */
};

struct baseline {
    struct lines lines;
    struct baseline_entry *entries; /* by name */
    size_t count;
    bool has_note;         /* "# clvet: level=standard seed=1 via=source" */
    bool other_conditions; /* whether the note differs from this run */
};

/* Returns NULL, or a message with the file and line. `run` is that member of the results. */
char *baseline_read(struct baseline *baseline, const char *path, const cJSON *run);
void baseline_free(struct baseline *baseline);

/* STATUS_COUNT for a word that deqp-runner does not have. */
enum status baseline_status(const char *word);
const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *name);

/*
 * Rewrites the file so that it expects these results, of one device. Comments stay, and so do the entries
 * of tests that gave no steady verdict. Skips are listed only `with_skips`.
 */
bool baseline_update(const struct baseline *baseline, const char *path, const cJSON *results,
                     bool with_skips);
