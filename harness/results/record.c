#include "harness/results/record.h"

#include "harness/base/words.h"

#include <stdlib.h>
#include <string.h>

const char *const status_names[STATUS_COUNT] = { "pass", "skip", "fail", "crash", "timeout", "error" };
const char *const verdict_names[VERDICT_COUNT] = {
    "ok",    "expected_failure", "known_flake",     "new_failure", "changed_failure",
    "flaky", "unexpected_pass",  "unexpected_skip",
};

bool status_blames_driver(enum status status)
{
    return status == STATUS_FAIL || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}

struct outcome outcome_new(enum status status, enum failure_kind kind, const char *message, const char *cause)
{
    return (struct outcome){ status, kind, .message = copy_text(message), .cause = copy_text(cause) };
}

static struct outcome outcome_copy(const struct outcome *outcome)
{
    struct outcome copy = outcome_new(outcome->status, outcome->kind, outcome->message, outcome->cause);
    const struct failure *f = &outcome->failure;
    copy.spec = copy_text(outcome->spec);
    copy.failure = (struct failure){ copy_text(f->doing),
                                     copy_text(f->input),
                                     copy_text(f->got),
                                     copy_text(f->allowed),
                                     f->wrong,
                                     f->count,
                                     copy_text(f->call),
                                     copy_text(f->backtrace) };
    return copy;
}

void outcome_free(struct outcome *outcome)
{
    const struct failure *f = &outcome->failure;
    char *texts[] = { outcome->message, outcome->cause, outcome->spec, f->doing,    f->input,
                      f->got,           f->allowed,     f->call,       f->backtrace };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

struct record *record_new(const char *test, enum status status, const char *message)
{
    struct record *record = allocate(1, sizeof *record);
    record->test = copy_text(test);
    record->outcome = outcome_new(status, KIND_NONE, message, NULL);
    record->verdict = status > STATUS_SKIP ? VERDICT_NEW_FAILURE : VERDICT_OK;
    record->baseline = STATUS_COUNT;
    return record;
}

static void drop_cases(struct record *record)
{
    FOR_EACH_CASE(c, record) {
        free(c->name);
        outcome_free(&c->outcome);
    }
    free(record->cases);
    record->cases = NULL;
    record->case_count = 0;
}

void record_skip(struct record *record, const char *message, bool excluded)
{
    record->outcome.status = STATUS_SKIP;
    set_text(&record->outcome.message, "%s", message);
    record->excluded = excluded;
    drop_cases(record);
}

void record_free(struct record *r)
{
    if (!r)
        return;
    drop_cases(r);
    outcome_free(&r->outcome);
    cJSON_Delete(r->unknown);
    void *parts[] = { r->test, r->only_cases, r->passed,  r->difference,   r->why,     r->rerun,
                      r->log,  r->note,       r->summary, r->capabilities, r->metrics, r };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

struct case_result *record_find_case(const struct record *record, const char *name)
{
    FOR_EACH_CASE(c, record)
        if (strcmp(c->name, name) == 0)
            return c;
    return NULL;
}

/* Brings the record's own outcome up to date with its cases. */
static void sum_up(struct record *record)
{
    const struct outcome *first = NULL;
    enum status worst = STATUS_PASS;
    enum failure_kind weightiest = KIND_NONE;
    FOR_EACH_CASE(c, record) {
        if (c->outcome.status == STATUS_SKIP)
            continue;
        first = first ? first : &c->outcome;
        worst = MAX(worst, c->outcome.status);
        weightiest = MIN(weightiest, c->outcome.kind);
    }
    if (!first)
        return;
    outcome_free(&record->outcome);
    record->outcome = outcome_copy(first);
    record->outcome.status = worst;
    record->outcome.kind = weightiest;
    record->verdict = VERDICT_NEW_FAILURE;
}

static struct case_result *append_case(struct record *record, const char *name, struct outcome outcome)
{
    record->cases = reallocate(record->cases, record->case_count + 1, sizeof *record->cases);
    record->cases[record->case_count++] = (struct case_result){ copy_text(name), .outcome = outcome };
    sum_up(record);
    return &record->cases[record->case_count - 1];
}

struct case_result *record_add_case(struct record *record, const char *name, struct outcome outcome)
{
    FOR_EACH_CASE(c, record) {
        if (strcmp(c->name, name) != 0)
            continue;
        if (c->outcome.status == STATUS_SKIP) {
            outcome_free(&c->outcome);
            c->outcome = outcome;
            sum_up(record);
            return c;
        }
        if (outcome.status == STATUS_SKIP ||
            (outcome.status == c->outcome.status && outcome.kind == c->outcome.kind)) {
            outcome_free(&outcome);
            return c;
        }
    }
    return append_case(record, name, outcome);
}

void record_add_pass(struct record *record, const char *name)
{
    append_text(&record->passed, "%s%s", record->passed ? " " : "", name);
}

static bool is_listed_as_passed(const struct record *record, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = or_empty(record->passed); length && (at = strstr(at, name)); at++)
        if ((at == record->passed || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

enum case_fate record_case_fate(const struct record *record, const char *name)
{
    const struct case_result *own = record_find_case(record, name),
                             *outer = record_find_case(record, MAIN_CASE);
    if (own)
        return own->outcome.status > STATUS_SKIP ? CASE_FAILED : own->excluded ? CASE_UNTRIED : CASE_SKIPPED;
    if (record->outcome.status == STATUS_SKIP)
        return record->excluded ? CASE_UNTRIED : CASE_SKIPPED;
    if (strcmp(name, MAIN_CASE) == 0 || is_listed_as_passed(record, name))
        return CASE_PASSED;
    if (record->case_count) /* it may lie behind a step that did not pass */
        return outer && outer->outcome.status == STATUS_SKIP ? CASE_SKIPPED : CASE_UNTRIED;
    return case_is_selected(record->only_cases, name) ? CASE_PASSED : CASE_UNTRIED;
}

static void take_text(char **text, char **other)
{
    if (*other) {
        free(*text);
        *text = *other;
        *other = NULL;
    }
}

void record_join_rest(struct record *record, struct record *later)
{
    enum { MOST_LOG = 16 << 10 };
    FOR_EACH_CASE(c, later)
        record_add_case(record, c->name, outcome_copy(&c->outcome))->excluded = c->excluded;
    record->seconds += later->seconds;
    record->checked += later->checked;
    record->cases_passed += later->cases_passed;
    if (later->passed)
        record_add_pass(record, later->passed);
    record->shared_program |= later->shared_program;
    if (later->log && strlen(or_empty(record->log)) + strlen(later->log) < MOST_LOG)
        append_text(&record->log, "%s", later->log);
    take_text(&record->metrics, &later->metrics);
    take_text(&record->summary, &later->summary);
    take_text(&record->capabilities, &later->capabilities);
    record_free(later);
}

static const struct case_result *same_failure(const struct record *record, const struct case_result *wanted)
{
    FOR_EACH_CASE(c, record)
        if (strcmp(c->name, wanted->name) == 0 && c->outcome.status == wanted->outcome.status &&
            c->outcome.kind == wanted->outcome.kind)
            return c;
    return NULL;
}

bool record_has_failures_of(const struct record *record, const struct record *other)
{
    FOR_EACH_CASE(c, other)
        if (!same_failure(record, c))
            return false;
    return true;
}

void record_join_retry(struct record *record, struct record *later)
{
    const bool failed_again = status_blames_driver(later->outcome.status);
    if (later->outcome.status != STATUS_PASS && !failed_again) { /* it has judged nothing */
        record_free(later);
        return;
    }
    const bool unsteady_is_flaky = !(record->races && failed_again);
    record->flaky = !failed_again;
    FOR_EACH_CASE(c, record) {
        const struct case_result *again = same_failure(later, c);
        struct failure *failure = &c->outcome.failure;
        c->flaky = status_blames_driver(c->outcome.status) && unsteady_is_flaky &&
                   record_case_fate(later, c->name) == CASE_PASSED;
        if (again && again->outcome.failure.wrong != failure->wrong) {
            uint64_t other = again->outcome.failure.wrong,
                     apart = MAX(other, failure->wrong) - MIN(other, failure->wrong);
            if (failure->count != COUNT_ROUGH || apart > rough_margin(failure->wrong) / 2)
                failure->count = COUNT_VARIES;
        }
    }
    FOR_EACH_CASE(c, later) {
        const bool passed_at_first = record_case_fate(record, c->name) == CASE_PASSED;
        if (status_blames_driver(c->outcome.status) && !same_failure(record, c))
            append_case(record, c->name, outcome_copy(&c->outcome))->flaky =
                unsteady_is_flaky && passed_at_first;
    }
    sum_up(record);
    record_free(later);
}

void record_join_equal(struct record *record, struct record *later)
{
    enum verdict worse = MAX(record->verdict, later->verdict);
    FOR_EACH_CASE(c, later) {
        if (same_failure(record, c))
            continue;
        struct case_result *added = append_case(record, c->name, outcome_copy(&c->outcome));
        added->flaky = c->flaky;
        added->known = c->known;
    }
    record->flaky &= later->flaky;
    record->verdict = worse;
    record_free(later);
}

void record_mark_flaky(struct record *record)
{
    record->flaky = status_blames_driver(record->outcome.status);
    FOR_EACH_CASE(c, record)
        c->flaky = status_blames_driver(c->outcome.status);
}

bool record_is_unexpected(const struct record *record)
{
    return record->verdict >= VERDICT_NEW_FAILURE;
}

const struct case_result *record_first_failure(const struct record *record)
{
    for (int known_too = 0; known_too <= 1; known_too++)
        FOR_EACH_CASE(c, record)
            if (status_blames_driver(c->outcome.status) && (known_too || !c->known))
                return c;
    return NULL;
}

bool is_driver_record(const char *test)
{
    return starts_with(test, DRIVER_RECORD);
}

/* The line starts "clvet run TEST". */
char *record_rerun_test(const struct record *record)
{
    struct words rerun = { 0 };
    words_split(&rerun, or_empty(record->rerun));
    char *test = copy_text(!is_driver_record(record->test) ? record->test
                           : rerun.count > 2               ? rerun.items[2]
                                                           : NULL);
    words_free(&rerun);
    return test;
}

struct record *records_add(struct records *records, struct record *record)
{
    if (records->count == records->capacity) {
        records->capacity = 2 * records->capacity + 64;
        records->items = reallocate(records->items, records->capacity, sizeof *records->items);
    }
    return records->items[records->count++] = record;
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = *(struct record *const *)left, *b = *(struct record *const *)right;
    return a->device != b->device ? (a->device < b->device ? -1 : 1) : strcmp(a->test, b->test);
}

void records_sort(struct records *records)
{
    if (!records->count)
        return;
    struct record **items = records->items;
    qsort(items, records->count, sizeof *items, compare_records);
    size_t kept = 1;
    for (size_t i = 1; i < records->count; i++) {
        if (is_driver_record(items[i]->test) && compare_records(&items[kept - 1], &items[i]) == 0)
            record_join_equal(items[kept - 1], items[i]);
        else
            items[kept++] = items[i];
    }
    records->count = kept;
}

void records_free(struct records *records)
{
    for (size_t i = 0; i < records->count; i++)
        record_free(records->items[i]);
    free(records->items);
    *records = (struct records){ 0 };
}
