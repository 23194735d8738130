/* The end of a run on the terminal. */
#include "harness/cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum column { PASSED, FAILED, KNOWN, SKIPPED, COLUMN_COUNT };

static enum column column_of(const cJSON *record)
{
    if (record_is_unexpected(record))
        return FAILED;
    enum status status = record_status(record);
    return status == STATUS_PASS ? PASSED : status == STATUS_SKIP ? SKIPPED : KNOWN;
}

static void show_report(const cJSON *results, const cJSON *record)
{
    enum verdict verdict = record_verdict(record);
    const cJSON *device = results_device(results, record);
    putchar('\n');
    print_in(RED, "%s %s",
             verdict == VERDICT_NEW_FAILURE ? json_text(record, "status") : verdict_names[verdict],
             json_text(record, "test"));
    print_in(PLAIN, " on %s (%s)\n", json_text(device, "name"), json_text(device, "platform"));
    char *report = record_report(record);
    print_in(PLAIN, "%s", report);
    free(report);
}

static void show_reports(const cJSON *results)
{
    const cJSON *record, *last_lost = NULL;
    cJSON_ArrayForEach(record, json_member(results, "results")) {
        if (json_flag(record, "device_lost")) { /* one report stands for all of that device's */
            if (last_lost && json_number(last_lost, "device") == json_number(record, "device"))
                continue;
            last_lost = record;
        }
        if (record_is_unexpected(record))
            show_report(results, record);
    }
}

static int suite_length(const cJSON *record)
{
    return (int)strcspn(json_text(record, "test"), "/");
}

static bool same_row(const cJSON *a, const cJSON *b)
{
    return json_number(a, "device") == json_number(b, "device") &&
           strncmp(json_text(a, "test"), json_text(b, "test"), (size_t)suite_length(a) + 1) == 0;
}

/* Shows the records from `first` on that share its device and suite, and returns the one after them. */
static const cJSON *show_row(const cJSON *first, size_t *totals)
{
    static const enum colour colours[COLUMN_COUNT] = { GREEN, RED, YELLOW, PLAIN };
    size_t counts[COLUMN_COUNT] = { 0 };
    double seconds = 0;
    const cJSON *end = first;
    for (; end && same_row(first, end); end = end->next) {
        counts[column_of(end)]++;
        seconds += json_number(end, "seconds");
    }
    print_in(PLAIN, "  %-10.*s", suite_length(first), json_text(first, "test"));
    for (int column = 0; column < COLUMN_COUNT; column++) {
        print_in(counts[column] ? colours[column] : PLAIN, " %7zu", counts[column]);
        totals[column] += counts[column];
    }
    printf(" %8.1f\n", seconds);
    return end;
}

static void show_tables(const cJSON *results, size_t *totals)
{
    double device = -1;
    for (const cJSON *record = json_member(results, "results")->child; record;
         record = show_row(record, totals)) {
        if (json_number(record, "device") == device)
            continue;
        device = json_number(record, "device");
        putchar('\n');
        show_device((size_t)device, results_device(results, record));
        printf("  %-10s %7s %7s %7s %7s %8s\n", "suite", "passed", "failed", "known", "skipped", "seconds");
    }
}

static void show_totals(const cJSON *results, const size_t *totals)
{
    putchar('\n');
    enum exit_code code = results_exit_code(results);
    const cJSON *run = json_member(results, "run");
    print_in(code == EXIT_OK ? GREEN : RED, "%zu passed, %zu failed, %zu skipped", totals[PASSED],
             totals[FAILED], totals[SKIPPED]);
    if (totals[KNOWN])
        printf(", %zu known to fail", totals[KNOWN]);
    printf(" in %.1f s%s\n", json_number(run, "seconds"),
           json_flag(run, "complete") ? "" : "; the run is not complete");
    if (code == EXIT_FAILED && !totals[FAILED])
        print_in(RED, "A driver failed to load.\n");
    if (code == EXIT_INCOMPLETE && json_flag(run, "complete"))
        print_in(RED, "Those that failed are errors: clvet could not run them.\n");
    if (code == EXIT_NO_DEVICE)
        print_in(RED, "No test ran.\n");
}

void show_summary(const cJSON *results)
{
    if (!json_member(results, "devices")->child) /* "0 failed" would read as a success */
        return;
    size_t totals[COLUMN_COUNT] = { 0 };
    show_reports(results);
    show_tables(results, totals);
    show_totals(results, totals);
}
