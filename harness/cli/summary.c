/* The end of a run on the terminal. */
#include "harness/cli/terminal.h"
#include "harness/results/causes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum column { PASSED, FAILED, KNOWN, SKIPPED, MEASURED, COLUMN_COUNT };

static enum column column_of(const struct record *record)
{
    if (record_is_unexpected(record))
        return FAILED;
    if (record->outcome.status == STATUS_PASS)
        return record->measurement ? MEASURED : PASSED;
    return record->outcome.status == STATUS_SKIP ? SKIPPED : KNOWN;
}

static void show_cause(const struct results *results, const struct cause *cause)
{
    const struct record *record = cause->tests->record;
    const struct case_result *example = cause->tests->first;
    const cJSON *device = results_device(results, record);
    putchar('\n');
    print_in(RED, "%s %s",
             record->verdict == VERDICT_NEW_FAILURE
                 ? status_names[example ? example->outcome.status : record->outcome.status]
                 : verdict_names[record->verdict],
             record->test);
    print_in(PLAIN, " on %s (%s)\n", json_text(device, "name"), json_text(device, "platform"));
    char *report = case_report(record, example), *extent = cause_extent(cause);
    print_in(PLAIN, "%s", report);
    if (cause->test_count > 1)
        print_in(BOLD, "  %-9s %s\n", "alike:", extent);
    free(extent);
    free(report);
}

/* Returns how many there are. */
static size_t show_causes(const struct results *results)
{
    struct causes causes = causes_gather(&results->records, false);
    for (size_t i = 0; i < causes.count; i++)
        show_cause(results, &causes.items[i]);
    const size_t count = causes.count;
    causes_free(&causes);
    return count;
}

static int suite_length(const struct record *record)
{
    return (int)strcspn(record->test, "/");
}

static bool same_row(const struct record *a, const struct record *b)
{
    return a->device == b->device && strncmp(a->test, b->test, (size_t)suite_length(a) + 1) == 0;
}

/* Shows the records from `first` on that share its device and suite, and returns the index after them. */
static size_t show_row(const struct records *records, size_t first, size_t *totals)
{
    static const enum colour colours[COLUMN_COUNT] = { GREEN, RED, YELLOW, PLAIN, PLAIN };
    const struct record *head = records->items[first];
    size_t counts[COLUMN_COUNT] = { 0 }, end = first;
    double seconds = 0;
    for (; end < records->count && same_row(head, records->items[end]); end++) {
        counts[column_of(records->items[end])]++;
        seconds += records->items[end]->seconds;
    }
    print_in(PLAIN, "  %-10.*s", suite_length(head), head->test);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        print_in(counts[column] ? colours[column] : PLAIN, " %8zu", counts[column]);
        totals[column] += counts[column];
    }
    printf(" %8.1f\n", seconds);
    return end;
}

static void show_tables(const struct results *results, size_t *totals)
{
    const struct records *records = &results->records;
    for (size_t i = 0; i < records->count; i = show_row(records, i, totals)) {
        const struct record *record = records->items[i];
        if (i && records->items[i - 1]->device == record->device)
            continue;
        putchar('\n');
        show_device(record->device, results_device(results, record));
        printf("  %-10s %8s %8s %8s %8s %8s %8s\n", "suite", "passed", "failed", "known", "skipped",
               "measured", "seconds");
    }
}

static void show_totals(const struct results *results, const size_t *totals, size_t causes)
{
    putchar('\n');
    const enum exit_code code = results_exit_code(results);
    const bool complete = json_flag(results->run, "complete");
    print_in(code == EXIT_OK ? GREEN : RED, "%zu passed, %zu failed, %zu skipped", totals[PASSED],
             totals[FAILED], totals[SKIPPED]);
    if (totals[KNOWN])
        printf(", %zu known to fail", totals[KNOWN]);
    if (totals[MEASURED])
        printf(", %zu only measured", totals[MEASURED]);
    printf(" in %.1f s%s\n", json_number(results->run, "seconds"),
           complete ? "" : "; the run is not complete");
    if (totals[FAILED] > 1)
        printf("The failures have %zu likely cause%s, with an example above for each.\n", causes,
               causes == 1 ? "" : "s");
    if (code == EXIT_FAILED && !totals[FAILED])
        print_in(RED, "A driver failed to load.\n");
    if (code == EXIT_INCOMPLETE && complete)
        print_in(RED, "Those that failed are errors: clvet could not run them.\n");
    if (code == EXIT_NO_DEVICE)
        print_in(RED, "No test ran.\n");
}

void show_summary(const struct results *results)
{
    if (!results->devices->child) /* "0 failed" would read as a success */
        return;
    size_t totals[COLUMN_COUNT] = { 0 };
    const size_t causes = show_causes(results);
    show_tables(results, totals);
    show_totals(results, totals, causes);
}
