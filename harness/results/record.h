/* A record is one test's entry in the results file, kept as its JSON object. */
#pragma once

#include "harness/base/json.h"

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

/* For device 0, with no time spent and nothing checked. `message` may be NULL. */
cJSON *record_new(const char *test, enum status status, const char *message);
void record_set_status(cJSON *record, enum status status);

enum status record_status(const cJSON *record); /* STATUS_COUNT if it has no known one */
enum verdict record_verdict(const cJSON *record);
bool record_is_unexpected(const cJSON *record);
/* Whether it has a test, a known status, and a device below `device_count`. */
bool record_is_valid(const cJSON *record, size_t device_count);

/* A failure, crash or timeout. */
bool status_blames_driver(enum status status);

/* The short bug report, as lines of "label: text". The caller frees it. */
char *record_report(const cJSON *record);
