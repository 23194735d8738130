#include "harness/results/record.h"

#include <string.h>

const char *const status_names[STATUS_COUNT] = { "pass", "skip", "fail", "crash", "timeout", "error" };
const char *const verdict_names[VERDICT_COUNT] = {
    "ok",    "expected_failure", "known_flake",     "new_failure", "changed_failure",
    "flaky", "unexpected_pass",  "unexpected_skip",
};

cJSON *record_new(const char *test, enum status status, const char *message)
{
    cJSON *record = cJSON_CreateObject();
    json_set_number(record, "device", 0);
    json_set_text(record, "test", "%s", test);
    record_set_status(record, status);
    json_set_number(record, "seconds", 0);
    json_set_number(record, "checked", 0);
    if (message)
        json_set_text(record, "message", "%s", message);
    return record;
}

void record_set_status(cJSON *record, enum status status)
{
    json_set(record, "status", cJSON_CreateString(status_names[status]));
}

enum status record_status(const cJSON *record)
{
    return name_index(json_text(record, "status"), status_names, STATUS_COUNT);
}

enum verdict record_verdict(const cJSON *record)
{
    enum verdict verdict = name_index(json_text(record, "verdict"), verdict_names, VERDICT_COUNT);
    if (verdict != VERDICT_COUNT)
        return verdict;
    return record_status(record) <= STATUS_SKIP ? VERDICT_OK : VERDICT_NEW_FAILURE;
}

bool record_is_unexpected(const cJSON *record)
{
    return record_verdict(record) >= VERDICT_NEW_FAILURE;
}

bool record_is_valid(const cJSON *record, size_t device_count)
{
    double device = json_number(record, "device");
    return *json_text(record, "test") && record_status(record) != STATUS_COUNT &&
           cJSON_IsNumber(json_member(record, "device")) && device >= 0 && device < (double)device_count;
}

bool status_blames_driver(enum status status)
{
    return status == STATUS_FAIL || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}

static void add_field(char **report, const char *label, const char *text)
{
    enum { MAX_LINES = 12 };
    for (int line = 0; *text; line++, label = "") {
        if (line == MAX_LINES) {
            append_text(report, "  %-9s (the rest is in the results file)\n", "");
            return;
        }
        int length = (int)strcspn(text, "\n");
        append_text(report, "  %-9s %.*s\n", label, length, text);
        text += length + (text[length] == '\n');
    }
}

char *record_report(const cJSON *record)
{
    const cJSON *failure = json_member(record, "failure");
    char *report = format_text("%s", "");
    add_field(&report, "case:", json_text(failure, "case"));
    if (json_member(failure, "got")) {
        add_field(&report, "input:", json_text(failure, "input"));
        add_field(&report, "got:", json_text(failure, "got"));
        add_field(&report, "allowed:", json_text(failure, "allowed"));
        if (json_member(failure, "wrong"))
            append_text(&report, "  %-9s %.0f\n", "wrong:", json_number(failure, "wrong"));
    } else {
        add_field(&report, "problem:", json_text(record, "message"));
    }
    add_field(&report, "baseline:", json_text(record, "baseline"));
    add_field(&report, "flaky:", json_flag(record, "flaky") ? "it passed on another try" : "");
    add_field(&report, "rule:", json_text(record, "why"));
    add_field(&report, "clause:", json_text(record, "spec"));
    add_field(&report, "log:", json_text(record, "log"));
    add_field(&report, "rerun:", json_text(record, "rerun"));
    return report;
}
