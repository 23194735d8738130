/* JUnit XML in the form that both GitLab and Jenkins read: a test suite for each device. */
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/results/causes.h"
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

enum element { PASSED, SKIPPED, FAILURE, ERROR, ELEMENT_COUNT };

/* JUnit has no expected failure or measurement. A skip keeps the job green without claiming a pass. */
static enum element element_of(const struct record *record)
{
    if (record_is_unexpected(record))
        return record->outcome.status == STATUS_ERROR ? ERROR : FAILURE;
    return record->outcome.status == STATUS_PASS && !record->measurement ? PASSED : SKIPPED;
}

static char *message_of(const struct record *record)
{
    if (record->outcome.status == STATUS_PASS && record->verdict == VERDICT_OK)
        return format_text("measurement: no result could be wrong");
    const struct case_result *failure = record_first_failure(record);
    return format_text("%s: %s", record->verdict ? verdict_names[record->verdict] : "skip",
                       or_empty((failure ? failure->outcome : record->outcome).message));
}

static void print_test(FILE *out, const struct record *record, const char *class)
{
    static const char *const tags[ELEMENT_COUNT] = { NULL, "skipped", "failure", "error" };
    fputs("    <testcase", out);
    print_attribute(out, "classname", class);
    print_attribute(out, "name", record->test);
    fprintf(out, " time=\"%.3f\">", record->seconds);

    enum element element = element_of(record);
    if (element != PASSED) {
        char *message = message_of(record), *report = record_report(record);
        fprintf(out, "<%s", tags[element]);
        print_attribute(out, "message", message);
        if (element != SKIPPED)
            print_attribute(out, "type", status_names[record->outcome.status]);
        fputc('>', out);
        print_escaped(out, element == SKIPPED ? "" : report);
        fprintf(out, "</%s>", tags[element]);
        free(report);
        free(message);
    }
    fputs("</testcase>\n", out);
}

static void print_causes(FILE *out, const struct records *records)
{
    struct causes causes = causes_gather(records, false);
    fputs("    <system-out>", out);
    for (const struct cause *cause = causes.items; cause < causes.items + causes.count; cause++) {
        char *extent = cause_extent(cause),
             *line = format_text("%s: %s\n  %s%s%s\n",
                                 cause->kind == KIND_NONE ? "other" : failure_kind_names[cause->kind],
                                 cause->text, extent, cause->test_count == 1 ? ": " : "",
                                 cause->test_count == 1 ? cause->tests->record->test : "");
        print_escaped(out, line);
        free(line);
        free(extent);
    }
    fputs("</system-out>\n", out);
    causes_free(&causes);
}

/* Prints the records from `first` on that share its device, and returns the index after them. */
static size_t print_suite(FILE *out, const struct records *records, size_t first, const char *name)
{
    size_t end = first, counts[ELEMENT_COUNT] = { 0 };
    double seconds = 0;
    for (; end < records->count && records->items[end]->device == records->items[first]->device; end++) {
        counts[element_of(records->items[end])]++;
        seconds += records->items[end]->seconds;
    }
    fputs("  <testsuite", out);
    print_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            end - first, counts[FAILURE], counts[ERROR], counts[SKIPPED], seconds);
    for (size_t i = first; i < end; i++)
        print_test(out, records->items[i], name);
    if (counts[FAILURE] > 1)
        print_causes(out, &(struct records){ .items = records->items + first, .count = end - first });
    fputs("  </testsuite>\n", out);
    return end;
}

/* What fails a run without being a test's result, so that a page made from the XML alone is not green. */
static void print_run_problems(FILE *out, const struct results *results)
{
    struct records records = { 0 };
    const cJSON *problem;
    cJSON_ArrayForEach(problem, results->driver_problems)
        if (json_flag(problem, "failed") && !json_flag(problem, "ruled_out"))
            records_add(&records,
                        record_new(json_text(problem, "icd"), STATUS_ERROR, json_text(problem, "message")));
    if (!json_flag(results->run, "complete"))
        records_add(&records, record_new("run", STATUS_ERROR, "the run did not finish"));
    else if (results_exit_code(results) == EXIT_NO_DEVICE)
        records_add(&records, record_new("run", STATUS_ERROR, "no device ran a test"));
    if (records.count)
        print_suite(out, &records, 0, "clvet");
    records_free(&records);
}

static const char opening[] = "<testsuites name=\"clvet\">";

static void print_junit(FILE *out, const void *content)
{
    const struct results *results = content;
    const struct records *records = &results->records;
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n%s\n", opening);
    for (size_t i = 0; i < records->count;)
        i = print_suite(out, records, i, json_text(results_device(results, records->items[i]), "id"));
    print_run_problems(out, results);
    fputs("</testsuites>\n", out);
}

bool results_save_junit(const struct results *results, const char *path)
{
    return output_replace(path, print_junit, results);
}

bool is_junit_file(const char *path)
{
    char head[256] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        head[fread(head, 1, sizeof head - 1, file)] = '\0';
        fclose(file);
    }
    return starts_with(after_bom(head), "<?xml") && strstr(head, opening);
}
