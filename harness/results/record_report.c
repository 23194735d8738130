/* A record as a short bug report. */
#include "harness/results/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_field(char **report, const char *label, const char *text)
{
    enum { MAX_LINES = 12 };
    text = or_empty(text);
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

static void add_outcome(char **report, const char *name, const struct outcome *outcome)
{
    const struct failure *failure = &outcome->failure;
    if (strcmp(name, MAIN_CASE) != 0)
        add_field(report, "case:", name);
    if (failure->doing && strcmp(failure->doing, name) != 0)
        add_field(report, "at:", failure->doing);
    if (outcome->kind != KIND_NONE)
        add_field(report, "kind:", failure_kind_names[outcome->kind]);
    add_field(report, "cause:", outcome->cause);
    if (!failure->got) {
        add_field(report, "problem:", outcome->message);
        add_field(report, "stack:", failure->backtrace);
        return;
    }
    add_field(report, "input:", failure->input);
    add_field(report, "got:", failure->got);
    add_field(report, "allowed:", failure->allowed);
    if (failure->wrong)
        append_text(report, "  %-9s %" PRIu64 "\n", "wrong:", failure->wrong);
}

static void add_cases_alike(char **report, const struct record *record, const struct case_result *shown)
{
    enum { WIDTH = 200 };
    char *names = NULL;
    FOR_EACH_CASE(c, record) {
        if (c == shown || c->known != shown->known || c->outcome.kind != shown->outcome.kind ||
            c->outcome.status == STATUS_SKIP ||
            strcmp(or_empty(c->outcome.cause), or_empty(shown->outcome.cause)) != 0)
            continue;
        const bool is_full = strlen(or_empty(names)) > WIDTH;
        append_text(&names, "%s%s", names ? " " : "", is_full ? "..." : c->name);
        if (is_full)
            break;
    }
    add_field(report, "also:", names);
    free(names);
}

char *record_report(const struct record *record)
{
    const struct case_result *first = record_first_failure(record);
    char *report = case_report(record, first), *others = NULL;
    FOR_EACH_CASE(c, record) {
        const char *message = or_empty(c->outcome.message);
        if (c->outcome.status > STATUS_SKIP && !c->known &&
            (!first || strcmp(or_empty(c->outcome.cause), or_empty(first->outcome.cause)) != 0))
            append_text(&others, "%s: %.*s\n", c->name, (int)strcspn(message, "\n"), message);
    }
    add_field(&report, "others:", others);
    free(others);
    return report;
}

char *case_report(const struct record *record, const struct case_result *shown)
{
    const struct outcome *outcome = shown ? &shown->outcome : &record->outcome;
    char *report = format_text("%s", "");
    if (shown || !record->case_count)
        add_outcome(&report, shown ? shown->name : MAIN_CASE, outcome);
    if (shown)
        add_cases_alike(&report, record, shown);
    if (record->baseline != STATUS_COUNT)
        add_field(&report,
                  "baseline:", record->difference ? record->difference : status_names[record->baseline]);
    if (record->flaky || (shown && shown->flaky))
        add_field(&report, "flaky:", "it passed on another try");
    add_field(&report, "rule:", record->why);
    add_field(&report, "clause:", outcome->spec ? outcome->spec : record->outcome.spec);
    add_field(&report, "log:", record->log);
    add_field(&report, "rerun:", record->rerun);
    return report;
}
