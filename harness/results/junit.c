/* JUnit XML in the form that both GitLab and Jenkins read: a test suite for each device. */
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/results/results.h"

#include <stdlib.h>
#include <string.h>

static void print_escaped(FILE *out, const char *text)
{
    char *clean = make_printable(format_text("%s", text)); /* a merged file may hold anything */
    for (const char *c = clean; *c; c++) {
        if (strchr("<>&\"\n", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
    }
    free(clean);
}

static void print_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    print_escaped(out, value);
    fputc('"', out);
}

enum outcome { PASSED, SKIPPED, FAILURE, ERROR, OUTCOME_COUNT };

/* JUnit has no expected failure. A skip keeps the job green without claiming a pass. */
static enum outcome outcome_of(const cJSON *record)
{
    if (record_is_unexpected(record))
        return record_status(record) == STATUS_ERROR ? ERROR : FAILURE;
    return record_status(record) == STATUS_PASS ? PASSED : SKIPPED;
}

static void print_case(FILE *out, const cJSON *record, const char *class)
{
    static const char *const elements[OUTCOME_COUNT] = { NULL, "skipped", "failure", "error" };
    fputs("    <testcase", out);
    print_attribute(out, "classname", class);
    print_attribute(out, "name", json_text(record, "test"));
    fprintf(out, " time=\"%.3f\">", json_number(record, "seconds"));

    enum outcome outcome = outcome_of(record);
    if (outcome != PASSED) {
        enum verdict verdict = record_verdict(record);
        char *message =
            format_text("%s: %s", verdict ? verdict_names[verdict] : "skip", json_text(record, "message"));
        fprintf(out, "<%s", elements[outcome]);
        print_attribute(out, "message", message);
        if (outcome != SKIPPED)
            print_attribute(out, "type", json_text(record, "status"));
        char *report = record_report(record);
        fputc('>', out);
        print_escaped(out, outcome == SKIPPED ? "" : report);
        fprintf(out, "</%s>", elements[outcome]);
        free(report);
        free(message);
    }
    fputs("</testcase>\n", out);
}

/* Prints the records from `first` on that share its device, and returns the one after them. */
static const cJSON *print_suite(FILE *out, const cJSON *first, const char *name)
{
    size_t total = 0, counts[OUTCOME_COUNT] = { 0 };
    double seconds = 0;
    const cJSON *end = first;
    for (; end && json_number(end, "device") == json_number(first, "device"); end = end->next, total++) {
        counts[outcome_of(end)]++;
        seconds += json_number(end, "seconds");
    }
    fputs("  <testsuite", out);
    print_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n", total,
            counts[FAILURE], counts[ERROR], counts[SKIPPED], seconds);
    for (const cJSON *record = first; record != end; record = record->next)
        print_case(out, record, name);
    fputs("  </testsuite>\n", out);
    return end;
}

/* What fails a run without being a test's result, so that a page made from the XML alone is not green. */
static void print_run_problems(FILE *out, const cJSON *results)
{
    cJSON *records = cJSON_CreateArray();
    const cJSON *problem;
    cJSON_ArrayForEach(problem, json_member(results, "driver_problems"))
        if (json_flag(problem, "failed") && !json_flag(problem, "ruled_out"))
            cJSON_AddItemToArray(
                records, record_new(json_text(problem, "icd"), STATUS_ERROR, json_text(problem, "message")));
    if (!json_flag(json_member(results, "run"), "complete"))
        cJSON_AddItemToArray(records, record_new("run", STATUS_ERROR, "the run did not finish"));
    else if (results_exit_code(results) == EXIT_NO_DEVICE)
        cJSON_AddItemToArray(records, record_new("run", STATUS_ERROR, "no device ran a test"));
    if (records->child)
        print_suite(out, records->child, "clvet");
    cJSON_Delete(records);
}

static void print_junit(FILE *out, const void *results)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clvet\">\n", out);
    for (const cJSON *record = json_member(results, "results")->child; record;)
        record = print_suite(out, record, json_text(results_device(results, record), "id"));
    print_run_problems(out, results);
    fputs("</testsuites>\n", out);
}

bool results_save_junit(const cJSON *results, const char *path)
{
    return output_replace(path, print_junit, results);
}
