#include "harness/results/baseline_match.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool status_fits(const struct baseline_entry *entry, enum likeness likeness, enum status status)
{
    /* Other inputs may miss the crash and still find the wrong result. A pinned kind excuses no other. */
    bool milder = status == STATUS_FAIL && entry->status > STATUS_FAIL && likeness > OTHER_PROCESSOR &&
                  entry->kind == KIND_NONE;
    return status_blames_driver(status) && (status == entry->status || milder);
}

static bool is_whole_test(const struct baseline_entry *entry)
{
    return !entry->cases && entry->kind == KIND_NONE;
}

static bool covers(const struct baseline_entry *entry, enum likeness likeness, const struct record *record,
                   const struct case_result *result)
{
    const struct outcome *outcome = &result->outcome;
    if (is_whole_test(entry)) { /* a line of deqp-runner's, which knows the status of the first failure */
        const struct case_result *first = record->cases;
        while (!status_blames_driver(first->outcome.status))
            first++;
        return status_fits(entry, likeness, record->outcome.status) ||
               status_fits(entry, likeness, first->outcome.status);
    }
    return entry_names_case(entry, result->name) && status_fits(entry, likeness, outcome->status) &&
           (entry->kind == KIND_NONE || entry->kind == outcome->kind);
}

static void add_difference(struct match *match, const struct baseline_entry *entry, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    append_text(&match->difference, "%sline %zu: %s", match->difference ? "\n" : "", entry->line + 1, text);
    free(text);
}

static void explain_uncovered(struct match *match, const struct case_result *result)
{
    for (const struct baseline_entry *entry = match->entries; entry < match->entries + match->count;
         entry++) {
        if (entry_names_case(entry, result->name)) {
            add_difference(match, entry, "%s is listed as %s", result->name,
                           entry->kind == KIND_NONE ? status_names[entry->status]
                                                    : failure_kind_names[entry->kind]);
            return;
        }
    }
    add_difference(match, match->entries, "the case %s is not listed", result->name);
}

/* What became of the cases that an entry names. */
struct tally {
    size_t failed, absent; /* absent: this run gave no verdict on them */
    uint64_t wrong;
    enum agreement missing; /* of the first that should have failed and did not */
    char *missing_name;
};

static void tally_name(struct tally *tally, const struct match *match, const struct baseline_entry *entry,
                       const struct record *record, const char *name)
{
    const enum case_fate fate = record_case_fate(record, name);
    bool covered = false;
    for (size_t i = 0; i < record->case_count; i++)
        covered |= match->covers[i] == entry && strcmp(record->cases[i].name, name) == 0;
    if (covered)
        return;
    /* A case that fails in another way needs a line for that, but may fail in this one next time. */
    if (fate == CASE_FAILED || fate == CASE_UNTRIED ||
        filter_matches_case(match->flakes, record->test, name)) {
        tally->absent++;
    } else if (!tally->missing) {
        tally->missing = fate == CASE_SKIPPED ? ENTRY_SKIPS : ENTRY_PASSES;
        tally->missing_name = copy_text(name);
    }
}

/* How many of the cases that passed are listed as flakes. */
static size_t flaky_passes(const struct match *match, const struct record *record)
{
    char *copy = format_text("%s", or_empty(record->passed)), *rest = copy;
    size_t count = 0;
    for (const char *name; (name = strsep(&rest, " "));)
        count += *name && filter_matches_case(match->flakes, record->test, name);
    free(copy);
    return count;
}

static bool is_narrowed(const struct record *record)
{
    FOR_EACH_CASE(c, record)
        if (c->excluded || c->outcome.status == STATUS_ERROR ||
            (c->outcome.status > STATUS_SKIP && strcmp(c->name, MAIN_CASE) == 0))
            return true;
    return record->only_cases != NULL;
}

static struct tally take_tally(const struct match *match, const struct baseline_entry *entry,
                               const struct record *record)
{
    struct tally tally = { 0 };
    for (size_t i = 0; i < record->case_count; i++) {
        tally.failed += match->covers[i] == entry;
        tally.wrong += match->covers[i] == entry ? record->cases[i].outcome.failure.wrong : 0;
    }
    char *copy = format_text("%s", entry->cases ? entry->cases : "*"), *rest = copy;
    bool has_glob = false;
    for (const char *name; (name = strsep(&rest, "|"));) {
        if (strpbrk(name, "*?["))
            has_glob = true;
        else
            tally_name(&tally, match, entry, record, name);
    }
    free(copy);
    const size_t excused = has_glob ? flaky_passes(match, record) : 0;
    tally.absent += excused + (has_glob && is_narrowed(record));
    /* Which cases of a race fail is chance, so its lines hold for as long as any does. */
    const bool none_failed = entry->cases || !record->races ? !tally.failed : !record_first_failure(record);
    const bool some_passed = entry->cases && strcmp(entry->cases, "*") == 0 && record->cases_passed > excused;
    if (!tally.missing && (some_passed || (none_failed && !tally.absent)))
        tally.missing = record->outcome.status == STATUS_SKIP ? ENTRY_SKIPS : ENTRY_PASSES;
    return tally;
}

/*
 * Other inputs have another share of hard ones, so there the bounds are wide. They still stop a test that was
 * wrong in places from being wrong everywhere.
 */
static bool count_fits(const struct baseline_entry *entry, enum likeness likeness, const struct tally *tally,
                       const struct record *record)
{
    if (entry->wrong != WRONG_COUNTED || !tally->failed)
        return true;
    if (likeness == SAME_INPUTS)
        return tally->wrong <= entry->most &&
               (tally->wrong >= entry->least || tally->absent || tally->missing);
    if (likeness == OTHER_PROCESSOR)
        return tally->wrong <= entry->most + DIVIDE_UP(entry->most, 3);
    const double share =
        entry->checked ? MAX(4.0 * (double)entry->most / (double)entry->checked, 0.9) : INFINITY;
    return (likeness == MORE_INPUTS || tally->wrong / 2 <= entry->most + 50) &&
           !((double)tally->wrong > share * (double)record->checked);
}

static enum agreement agreement_of(struct match *match, const struct baseline_entry *entry,
                                   enum likeness likeness, const struct record *record)
{
    struct tally tally = take_tally(match, entry, record);
    enum agreement agreement = ENTRY_HOLDS;
    if (!count_fits(entry, likeness, &tally, record)) {
        agreement = ENTRY_DIFFERS;
        add_difference(match, entry, "%" PRIu64 " results are wrong, where it lists %" PRIu64 "%s",
                       tally.wrong, tally.wrong < entry->least ? entry->least : entry->most,
                       likeness > OTHER_PROCESSOR ? " on other inputs" : "");
    } else if (tally.missing && !is_driver_record(record->test) &&
               likeness <= (tally.missing == ENTRY_SKIPS ? OTHER_PROCESSOR : SAME_INPUTS)) {
        agreement = tally.missing;
        if (record->outcome.status > STATUS_SKIP && tally.missing_name)
            add_difference(match, entry, "%s no longer fails", tally.missing_name);
        else if (record->outcome.status > STATUS_SKIP && tally.failed)
            add_difference(match, entry, "%" PRIu64 " of its cases now pass", record->cases_passed);
    }
    free(tally.missing_name);
    return agreement;
}

struct match baseline_match(const struct baseline *baseline, enum likeness likeness,
                            const struct filter *flakes, const struct record *record)
{
    struct match match = { .flakes = flakes, .covers = allocate(record->case_count, sizeof *match.covers) };
    match.entries = baseline_find(baseline, record->test, &match.count);
    match.agreements = allocate(match.count, sizeof *match.agreements);
    for (size_t i = 0; i < record->case_count && match.count; i++) {
        const struct case_result *result = &record->cases[i];
        if (!status_blames_driver(result->outcome.status))
            continue;
        for (size_t e = 0; e < match.count && !match.covers[i]; e++)
            match.covers[i] = covers(&match.entries[e], likeness, record, result) ? &match.entries[e] : NULL;
        if (!match.covers[i])
            explain_uncovered(&match, result);
    }
    const bool has_no_cases = status_blames_driver(record->outcome.status) && !record->case_count;
    for (size_t e = 0; e < match.count; e++) {
        const struct baseline_entry *entry = &match.entries[e];
        if (has_no_cases)
            match.covers_record |= status_fits(entry, likeness, record->outcome.status);
        else if (status_blames_driver(entry->status) && !record->excluded)
            match.agreements[e] = agreement_of(&match, entry, likeness, record);
    }
    return match;
}

void match_free(struct match *match)
{
    free(match->agreements);
    free(match->covers);
    free(match->difference);
}
