#include "harness/results/causes.h"

#include <stdlib.h>
#include <string.h>

static enum failure_kind kind_of(const struct finding_of_test *item)
{
    return item->first ? item->first->outcome.kind : KIND_NONE;
}

static const char *text_of(const struct finding_of_test *item)
{
    const struct record *record = item->record;
    const struct outcome *outcome = item->first ? &item->first->outcome : &record->outcome;
    if (!item->first && record->verdict >= VERDICT_UNEXPECTED_PASS)
        return record->verdict == VERDICT_UNEXPECTED_SKIP && outcome->message &&
                       outcome->status == STATUS_SKIP
                   ? outcome->message
                   : verdict_names[record->verdict];
    return outcome->cause                    ? outcome->cause
           : outcome->status == STATUS_ERROR ? or_empty(outcome->message)
                                             : record->test;
}

static int compare_causes_of(const struct finding_of_test *a, const struct finding_of_test *b)
{
    if (a->record->device != b->record->device)
        return a->record->device < b->record->device ? -1 : 1;
    return kind_of(a) != kind_of(b) ? (int)kind_of(a) - (int)kind_of(b) : strcmp(text_of(a), text_of(b));
}

static int compare_items(const void *left, const void *right)
{
    const struct finding_of_test *a = left, *b = right;
    int order = compare_causes_of(a, b);
    order = order ? order : strcmp(a->record->test, b->record->test);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

static int compare_causes(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    if (a->device != b->device || a->kind != b->kind || a->test_count == b->test_count)
        return compare_causes_of(a->tests, b->tests);
    return a->test_count > b->test_count ? -1 : 1;
}

static size_t list_cases(struct finding_of_test *items, const struct records *records, bool known_too)
{
    size_t count = 0;
    FOR_EACH_RECORD(record, records) {
        const size_t before = count;
        if (!record_is_unexpected(record) && !(known_too && record->outcome.status > STATUS_SKIP))
            continue;
        FOR_EACH_CASE(c, record)
            if (c->outcome.status > STATUS_SKIP && (known_too || !c->known))
                items[count++] = (struct finding_of_test){ record, c, 1 };
        if (count == before)
            items[count++] = (struct finding_of_test){ record, NULL, 1 };
    }
    return count;
}

struct causes causes_gather(const struct records *records, bool known_too)
{
    size_t room = 0, kept = 0;
    FOR_EACH_RECORD(record, records)
        room +=
            record->outcome.status > STATUS_SKIP || record_is_unexpected(record) ? record->case_count + 1 : 0;
    struct causes causes = { .items = allocate(room, sizeof *causes.items),
                             .storage = allocate(room, sizeof *causes.storage) };
    struct finding_of_test *items = causes.storage;
    const size_t count = list_cases(items, records, known_too);
    qsort(items, count, sizeof *items, compare_items);
    for (size_t i = 0; i < count; i++) {
        const bool same_cause = kept && compare_causes_of(&items[kept - 1], &items[i]) == 0;
        if (same_cause && items[kept - 1].record == items[i].record) {
            items[kept - 1].cases++;
            continue;
        }
        struct finding_of_test *item = &items[kept++];
        *item = items[i];
        if (!same_cause)
            causes.items[causes.count++] =
                (struct cause){ item->record->device, kind_of(item), text_of(item), item, 0 };
        causes.items[causes.count - 1].test_count++;
    }
    qsort(causes.items, causes.count, sizeof *causes.items, compare_causes);
    return causes;
}

void causes_free(struct causes *causes)
{
    free(causes->items);
    free(causes->storage);
}

char *cause_extent(const struct cause *cause)
{
    enum { MOST_NAMES = 8 };
    size_t cases = 0;
    for (size_t i = 0; i < cause->test_count; i++)
        cases += cause->tests[i].cases;
    char *text = format_text("%zu test%s", cause->test_count, cause->test_count == 1 ? "" : "s");
    if (cases > cause->test_count)
        append_text(&text, ", %zu cases", cases);
    for (size_t i = 0; cause->test_count > 1 && i < MIN(cause->test_count, (size_t)MOST_NAMES); i++)
        append_text(&text, "%s%s", i ? ", " : ": ", cause->tests[i].record->test);
    if (cause->test_count > MOST_NAMES)
        append_text(&text, ", ...");
    return text;
}

char *cause_from_line(const char *line, bool (*keeps)(const char *word, size_t length))
{
    const size_t enough = 160;
    char *cause = format_text("%s", "");
    for (size_t length; *line && *line != '\n' && strlen(cause) < enough;
         line += length + (line[length] == ' ')) {
        length = strcspn(line, " \n");
        if (keeps(line, length))
            append_text(&cause, "%s%.*s", *cause ? " " : "", (int)MIN(length, enough), line);
    }
    return cause;
}
