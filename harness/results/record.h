/* A record is what became of one test on one device. It owns its texts, each of which may be NULL. */
#pragma once

#include "harness/base/case_name.h"
#include "harness/base/json.h"
#include "harness/base/kind.h"
#include "harness/base/text.h"

/* What happened. */
enum status {
    STATUS_PASS,
    STATUS_SKIP,
    STATUS_FAIL,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_ERROR,
    STATUS_COUNT
};
extern const char *const status_names[STATUS_COUNT];
/* A failure, crash or timeout. */
bool status_blames_driver(enum status status);

/* What the baseline and the flakes file make of it. Those from VERDICT_NEW_FAILURE on fail the run. */
enum verdict {
    VERDICT_OK,
    VERDICT_EXPECTED_FAILURE,
    VERDICT_KNOWN_FLAKE,
    VERDICT_NEW_FAILURE,
    VERDICT_CHANGED_FAILURE,
    VERDICT_FLAKY,
    VERDICT_UNEXPECTED_PASS,
    VERDICT_UNEXPECTED_SKIP,
    VERDICT_COUNT,
};
extern const char *const verdict_names[VERDICT_COUNT];

struct failure {
    char *doing; /* "case" in JSON */
    char *input, *got, *allowed;
    uint64_t wrong; /* 0 if they were not counted */
    enum steadiness count;
    char *call, *backtrace; /* of a crash or hang */
};

/* How a test or a case ended. */
struct outcome {
    enum status status;
    enum failure_kind kind;
    char *message;
    char *cause; /* equal for failures that probably share a bug */
    char *spec;
    struct failure failure;
};
/* `message` and `cause` are copied. */
struct outcome outcome_new(enum status status, enum failure_kind kind, const char *message,
                           const char *cause);
void outcome_free(struct outcome *outcome);

struct case_result {
    char *name;
    struct outcome outcome;
    bool flaky;    /* it passed on another try */
    bool known;    /* the baseline lists this failure */
    bool excluded; /* by the skips file */
};

struct record {
    size_t device;
    char *test;
    /* The status of its worst case, the weightiest kind, and the rest from its first failure. */
    struct outcome outcome;
    struct case_result *cases; /* those that did not pass; a failure from clvet 0.1 has none */
    size_t case_count;
    uint64_t cases_passed;
    char *passed;     /* their names and the steps', with spaces between; kept only beside `cases` */
    char *only_cases; /* the patterns, if they left cases out */

    enum verdict verdict;
    enum status baseline; /* what that lists; STATUS_COUNT for nothing */
    char *difference;     /* from what it lists */

    double seconds;
    uint64_t checked, runs;
    bool flaky;          /* it passed on another try */
    bool races;          /* which cases fail depends on scheduling */
    bool measurement;    /* no result could have been wrong */
    bool shared_program; /* it ran on its group's program */
    bool excluded;       /* by the skips file, or because it has no case that was asked for */
    bool device_lost;
    char *why, *rerun, *log, *note, *summary;
    char *capabilities; /* see test_capability() */
    char *metrics;      /* a JSON object, as text */
    cJSON *unknown;     /* the members that only a later release knows */
};

/* For device 0, with no time spent and nothing checked. `message` may be NULL. */
struct record *record_new(const char *test, enum status status, const char *message);
void record_free(struct record *record);

/* Takes `outcome` over. A case that fails in two ways, as by a crash after a wrong result, is there twice. */
struct case_result *record_add_case(struct record *record, const char *name, struct outcome outcome);
/* Makes it the record of a test that was skipped as a whole. */
void record_skip(struct record *record, const char *message, bool excluded);
void record_add_pass(struct record *record, const char *name);
enum case_fate { CASE_FAILED, CASE_PASSED, CASE_SKIPPED, CASE_UNTRIED };
enum case_fate record_case_fate(const struct record *record, const char *name);
struct case_result *record_find_case(const struct record *record, const char *name);
/* For a run that follows one that passed: its failures are flakes. */
void record_mark_flaky(struct record *record);

/* Each takes `later` over. It holds the cases after a crash; or a second try; or the same driver/ record. */
void record_join_rest(struct record *record, struct record *later);
void record_join_retry(struct record *record, struct record *later);
void record_join_equal(struct record *record, struct record *later);

#define FOR_EACH_CASE(c, record)                                                                             \
    for (struct case_result *c = (record)->cases; c && c < (record)->cases + (record)->case_count; c++)

/* Whether each failure of `other` is one of `record` too. */
bool record_has_failures_of(const struct record *record, const struct record *other);
bool record_is_unexpected(const struct record *record);
/* The first failed case that the baseline does not list, or else the first failed case, or NULL. */
const struct case_result *record_first_failure(const struct record *record);

/* What a driver does wrong outside any test has a record under this prefix, but only when it happens. */
#define DRIVER_RECORD "driver/"
bool is_driver_record(const char *test);

/* The test that shows the failure again: for a record under driver/, that of its rerun line, or NULL. Free
 * it. */
char *record_rerun_test(const struct record *record);

/* The short bug report, as lines of "label: text". The caller frees it. */
char *record_report(const struct record *record);
/* The same, of that case and the others with its cause. */
char *case_report(const struct record *record, const struct case_result *shown);

/* A list that owns its records. Start from { 0 }. */
struct records {
    struct record **items;
    size_t count, capacity;
};
struct record *records_add(struct records *records, struct record *record);
/* By device, then by name. Equal driver/ records become one. */
void records_sort(struct records *records);
void records_free(struct records *records);

#define FOR_EACH_RECORD(r, records)                                                                          \
    for (struct record **r##_at = (records)->items, *r;                                                      \
         r##_at && r##_at < (records)->items + (records)->count && (r = *r##_at); r##_at++)
