#include "harness/results/baseline_update.h"

#include "harness/base/output.h"
#include "harness/results/baseline_match.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_WIDTH = 400 }; /* more names than this go on to another line */

/* What becomes of each line of the old file, and what follows them. */
struct edits {
    bool *dropped;
    char **inserted; /* whole lines */
    char *appended;
    const char *line_end;
};

/* One record's new lines while they are made. */
struct listing {
    const struct record *record;
    const struct match *match;
    struct edits *edits;
    bool *pending; /* for each case: it failed, and has no line yet */
};

static bool same_line(const struct record *record, const struct outcome *a, const struct outcome *b)
{
    return a->status == b->status && a->kind == b->kind &&
           (record->races || a->failure.count == b->failure.count);
}

/* The dropped entry that named the case. Its successor takes its place, under the same reason. */
static const struct baseline_entry *predecessor(const struct listing *listing, const char *name)
{
    const struct match *match = listing->match;
    for (const struct baseline_entry *entry = match->entries; entry && entry < match->entries + match->count;
         entry++)
        if (listing->edits->dropped[entry->line] && entry_names_case(entry, name))
            return entry;
    return NULL;
}

static void append_count(char **line, enum steadiness steadiness, uint64_t wrong, uint64_t checked,
                         const struct baseline_entry *old)
{
    const uint64_t margin = rough_margin(wrong);
    if (old && old->wrong == WRONG_ANY)
        append_text(line, " wrong=any");
    else if (wrong && steadiness == COUNT_EXACT)
        append_text(line, " wrong=%" PRIu64 " of=%" PRIu64, wrong, checked);
    else if (wrong && steadiness == COUNT_ROUGH)
        append_text(line, " wrong=%" PRIu64 "..%" PRIu64 " of=%" PRIu64, wrong > margin ? wrong - margin : 1,
                    wrong + margin, checked);
}

static const char *kind_word(enum failure_kind kind)
{
    return kind == KIND_NONE ? "any" : failure_kind_names[kind];
}

/* Makes the line for the case `first`, and for the later ones that failed alike. */
static void list_alike(struct listing *listing, size_t first)
{
    const struct record *record = listing->record;
    const struct outcome *outcome = &record->cases[first].outcome;
    const struct baseline_entry *old = predecessor(listing, record->cases[first].name);
    size_t alike = 0, taken = 0;
    for (size_t i = first; i < record->case_count; i++)
        alike += listing->pending[i] && same_line(record, outcome, &record->cases[i].outcome) &&
                 strcmp(record->cases[i].name, MAIN_CASE) != 0;
    size_t failed = 0;
    FOR_EACH_CASE(c, record)
        failed += c->outcome.status > STATUS_SKIP || c->excluded;
    const bool all = alike > 1 && alike == failed && !record->cases_passed && !record->only_cases &&
                     !is_driver_record(record->test) && !record_find_case(record, MAIN_CASE);

    char *names = NULL;
    uint64_t wrong = 0;
    for (size_t i = first; i < record->case_count; i++) {
        const struct case_result *result = &record->cases[i];
        const bool fits =
            all || record->races ||
            (strlen(or_empty(names)) < NAMES_WIDTH && predecessor(listing, result->name) == old);
        if (!listing->pending[i] || !same_line(record, outcome, &result->outcome) || !fits)
            continue;
        append_text(&names, "%s%s", taken++ ? "|" : ":", result->name);
        wrong += result->outcome.failure.wrong;
        listing->pending[i] = false;
    }
    const bool is_loose = old && old->pinned && old->kind == KIND_NONE;
    char **line = old ? &listing->edits->inserted[old->line] : &listing->edits->appended;
    append_text(line, "%s%s,%s,kind=%s", record->test,
                record->races ? ""
                : all         ? ":*"
                              : names,
                baseline_word(outcome->status), kind_word(is_loose ? KIND_NONE : outcome->kind));
    append_count(line, record->races || is_loose ? COUNT_VARIES : outcome->failure.count, wrong,
                 record->checked, old);
    append_text(line, "%s%s%s", old && old->remark ? "," : "", old ? or_empty(old->remark) : "",
                listing->edits->line_end);
    free(names);
}

/* A line without names cannot be split into what ran and what did not. */
static bool rests_on_unseen_cases(const struct baseline_entry *entry, const struct record *record)
{
    if (entry->cases && !strpbrk(entry->cases, "*?["))
        return false;
    FOR_EACH_CASE(c, record)
        if (c->flaky && entry_names_case(entry, c->name))
            return true;
    return record->only_cases != NULL;
}

static bool is_flaky(const struct match *match, const struct record *record, const char *name)
{
    const struct case_result *result = record_find_case(record, name);
    return (result && result->flaky) || filter_matches_case(match->flakes, record->test, name);
}

/* Of a dropped entry, the cases on which this run gave no steady verdict stay, without their count. */
static void keep_unseen_cases(struct edits *edits, const struct match *match,
                              const struct baseline_entry *entry, const struct record *record)
{
    char *copy = format_text("%s", or_empty(entry->cases)), *rest = copy, *names = NULL;
    for (const char *name; (name = strsep(&rest, "|"));)
        if (*name && !strpbrk(name, "*?[") &&
            (record_case_fate(record, name) == CASE_UNTRIED || is_flaky(match, record, name)))
            append_text(&names, "%s%s", names ? "|" : ":", name);
    if (names)
        append_text(&edits->inserted[entry->line], "%s%s,%s,kind=%s%s", entry->test, names,
                    baseline_word(entry->status), kind_word(entry->kind), edits->line_end);
    free(names);
    free(copy);
}

static bool covers_any(const struct match *match, const struct baseline_entry *entry,
                       const struct record *record)
{
    for (size_t i = 0; i < record->case_count; i++)
        if (match->covers[i] == entry)
            return true;
    return false;
}

/* Whether it names a case that now fails in another way. */
static bool is_contradicted(const struct match *match, const struct baseline_entry *entry,
                            const struct record *record)
{
    for (size_t i = 0; (entry->cases || !entry->pinned) && i < record->case_count; i++)
        if (status_blames_driver(record->cases[i].outcome.status) && !match->covers[i] &&
            entry_names_case(entry, record->cases[i].name))
            return true;
    return false;
}

static bool should_drop(const struct match *match, size_t index, const struct record *record)
{
    const struct baseline_entry *entry = &match->entries[index];
    if (is_driver_record(record->test) || rests_on_unseen_cases(entry, record))
        return false;
    if (!status_blames_driver(entry->status))
        return entry->cases == NULL && record->outcome.status != entry->status;
    if (!record->case_count && status_blames_driver(record->outcome.status))
        return !match->covers_record;
    return match->agreements[index] != ENTRY_HOLDS || is_contradicted(match, entry, record) ||
           (!entry->pinned && covers_any(match, entry, record));
}

static void list_whole_test(struct listing *listing)
{
    const struct baseline_entry *old = predecessor(listing, MAIN_CASE);
    append_text(old ? &listing->edits->inserted[old->line] : &listing->edits->appended, "%s,%s%s%s%s",
                listing->record->test, baseline_word(listing->record->outcome.status),
                old && old->remark ? "," : "", old ? or_empty(old->remark) : "", listing->edits->line_end);
}

static void edit_for(struct edits *edits, const struct update *update, const struct record *record)
{
    const enum status status = record->outcome.status;
    const bool of_driver = is_driver_record(record->test); /* these come and go by nature */
    if (status == STATUS_ERROR || record->excluded || filter_matches(update->flakes, record->test) ||
        (record->flaky && !of_driver))
        return;
    struct match match = baseline_match(update->baseline, SAME_INPUTS, update->flakes, record);
    bool skip_is_listed = false;
    for (size_t e = 0; e < match.count; e++) {
        edits->dropped[match.entries[e].line] = should_drop(&match, e, record);
        if (edits->dropped[match.entries[e].line])
            keep_unseen_cases(edits, &match, &match.entries[e], record);
        skip_is_listed |= match.entries[e].status == STATUS_SKIP && !match.entries[e].cases;
    }
    struct listing listing = { record, &match, edits, .pending = allocate(record->case_count, sizeof(bool)) };
    for (size_t i = 0; i < record->case_count; i++) {
        const struct case_result *result = &record->cases[i];
        listing.pending[i] = status_blames_driver(result->outcome.status) &&
                             (!is_flaky(&match, record, result->name) || of_driver) &&
                             (!match.covers[i] || edits->dropped[match.covers[i]->line]);
    }
    for (size_t i = 0; i < record->case_count; i++)
        if (listing.pending[i])
            list_alike(&listing, i);
    if (status == STATUS_SKIP ? update->with_skips && !skip_is_listed && !record->only_cases
                              : status != STATUS_PASS && !record->case_count && !match.covers_record)
        list_whole_test(&listing);
    free(listing.pending);
    match_free(&match);
}

/* Only a run of everything shows that a failure under driver/ has gone. */
static void drop_absent_driver_entries(struct edits *edits, const struct update *update)
{
    const bool whole = results_are_of_every_test(update->results);
    for (size_t e = 0; whole && e < update->baseline->count; e++) {
        const struct baseline_entry *entry = &update->baseline->entries[e];
        if (!is_driver_record(entry->test))
            continue;
        bool present = false;
        FOR_EACH_RECORD(record, &update->results->records)
            present |= strcmp(record->test, entry->test) == 0;
        edits->dropped[entry->line] = !present;
    }
}

static void print_updated(FILE *out, const void *content)
{
    const struct update *update = content;
    const struct lines *lines = &update->baseline->lines;
    const char *end = lines->line_end ? lines->line_end : "\n";
    struct edits edits = { .dropped = allocate(lines->count, sizeof *edits.dropped),
                           .inserted = allocate(lines->count, sizeof *edits.inserted),
                           .line_end = end };
    FOR_EACH_RECORD(record, &update->results->records)
        edit_for(&edits, update, record);
    drop_absent_driver_entries(&edits, update);

    header_print_conditions(out, update->conditions, end);
    header_print_device(out, &update->baseline->header, update->conditions, update->results, end);
    /* An empty line keeps new entries from under the reason that was written for an old one. */
    bool apart = true;
    for (size_t i = 0; i < lines->count; i++) {
        if (is_header_line(&lines->items[i]))
            continue;
        if (!edits.dropped[i])
            fprintf(out, "%s%s", lines->items[i].raw, end);
        fputs(or_empty(edits.inserted[i]), out);
        free(edits.inserted[i]);
        apart = !*lines->items[i].text;
    }
    if (edits.appended)
        fprintf(out, "%s%s", apart ? "" : end, edits.appended);
    free(edits.appended);
    free(edits.inserted);
    free(edits.dropped);
}

bool baseline_update(const struct update *update, const char *path)
{
    return output_replace(path, print_updated, update);
}
