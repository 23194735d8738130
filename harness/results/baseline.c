#include "harness/results/baseline.h"

#include "harness/base/conditions.h"
#include "harness/base/output.h"
#include "harness/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The first word for a status is the one that is written. */
static const struct {
    const char *word;
    enum status status;
} words[] = {
    { "Pass", STATUS_PASS },
    { "Skip", STATUS_SKIP },
    { "Fail", STATUS_FAIL },
    { "Crash", STATUS_CRASH },
    { "Timeout", STATUS_TIMEOUT },
    { "Warn", STATUS_PASS },
    { "Flake", STATUS_PASS },
    { "KnownFlake", STATUS_PASS },
    { "ExpectedFail", STATUS_FAIL },
    { "Missing", STATUS_CRASH },
    { "UnexpectedPass", STATUS_PASS },
    { "UnexpectedImprovement(Pass)", STATUS_PASS },
    { "UnexpectedImprovement(Skip)", STATUS_SKIP },
    { "UnexpectedImprovement(Fail)", STATUS_FAIL },
};

enum status baseline_status(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(word, words[i].word) == 0)
            return words[i].status;
    return STATUS_COUNT;
}

static const char *word_for(enum status status)
{
    size_t i = 0;
    while (words[i].status != status)
        i++;
    return words[i].word;
}

static bool read_choice(struct baseline *baseline, const char *value, const char *current,
                        const char *const *names, unsigned count)
{
    baseline->other_conditions |= strcasecmp(value, current) != 0;
    return name_index(value, names, count) < count;
}

/* False unless the key and its value are ones that a note can have. */
static bool read_condition(struct baseline *baseline, const char *key, const char *value, const cJSON *run)
{
    if (!value)
        return false;
    if (strcasecmp(key, "level") == 0)
        return read_choice(baseline, value, json_text(run, "level"), level_names, LEVEL_COUNT);
    if (strcasecmp(key, "via") == 0)
        return read_choice(baseline, value, json_text(run, "via"), via_names, VIA_COUNT);
    char *end;
    baseline->other_conditions |= strtod(value, &end) != json_number(run, "seed");
    return strcasecmp(key, "seed") == 0 && !*end;
}

/* A comment that only starts like a note is a comment. */
static char *read_note(struct baseline *baseline, size_t index, const cJSON *run)
{
    static const char separators[] = " \t,=";
    char *text = trim(baseline->lines.items[index].text + 1), *rest;
    if (strncasecmp(text, "clvet:", 6) != 0 || !strchr(text, '='))
        return NULL;
    baseline->has_note = true;
    for (const char *key = strtok_r(text + 6, separators, &rest); key;
         key = strtok_r(NULL, separators, &rest))
        if (!read_condition(baseline, key, strtok_r(NULL, separators, &rest), run))
            return lines_error(&baseline->lines, index,
                               "a note reads like \"# clvet: level=standard seed=1 via=source\"");
    return NULL;
}

static char *read_entry(struct baseline *baseline, size_t index)
{
    char *rest = baseline->lines.items[index].text;
    char *name = trim(strsep(&rest, ","));
    if (!rest || !*name || strpbrk(name, " \t\""))
        return lines_error(
            &baseline->lines, index,
            "expected a test's name, a comma and a status, with no quotes, like math/sin/f32,Fail");
    const char *word = trim(strsep(&rest, ","));
    enum status status = baseline_status(word);
    if (status == STATUS_COUNT)
        return lines_error(&baseline->lines, index, "unknown status \"%s\"; use Fail, Crash, Timeout or Skip",
                           word);
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    baseline->entries[baseline->count++] = (struct baseline_entry){ name, status, index };
    return NULL;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct baseline_entry *)left)->name, ((const struct baseline_entry *)right)->name);
}

char *baseline_read(struct baseline *baseline, const char *path, const cJSON *run)
{
    *baseline = (struct baseline){ 0 };
    const struct lines *lines = &baseline->lines;
    char *error = lines_read(&baseline->lines, path);
    baseline->entries = allocate(lines->count, sizeof *baseline->entries);
    for (size_t i = 0; i < lines->count && !error; i++) {
        if (line_has_content(&lines->items[i]))
            error = read_entry(baseline, i);
        else if (*lines->items[i].text)
            error = read_note(baseline, i, run);
    }
    qsort(baseline->entries, baseline->count, sizeof *baseline->entries, compare_names);
    for (size_t i = 1; i < baseline->count && !error; i++) {
        const struct baseline_entry *a = &baseline->entries[i - 1], *b = a + 1;
        if (compare_names(a, b) == 0)
            error = lines_error(lines, MAX(a->line, b->line), "%s is already listed on line %zu", a->name,
                                MIN(a->line, b->line) + 1);
    }
    return error;
}

void baseline_free(struct baseline *baseline)
{
    lines_free(&baseline->lines);
    free(baseline->entries);
    *baseline = (struct baseline){ 0 };
}

const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *name)
{
    const struct baseline_entry key = { .name = name };
    return baseline->count ? bsearch(&key, baseline->entries, baseline->count, sizeof key, compare_names)
                           : NULL;
}

struct update {
    const struct baseline *baseline;
    const cJSON *results;
    bool with_skips;
};

/* What the baseline should expect after this record. STATUS_PASS means no entry. */
static enum status next_expectation(const struct update *update, const cJSON *record, enum status old)
{
    enum status status = record_status(record);
    if (status == STATUS_ERROR || json_flag(record, "excluded") || json_flag(record, "flaky") ||
        record_verdict(record) == VERDICT_KNOWN_FLAKE)
        return old;
    if (status_blames_driver(status))
        return status;
    return status == STATUS_SKIP && (update->with_skips || old == STATUS_SKIP) ? STATUS_SKIP : STATUS_PASS;
}

static void print_old_lines(FILE *out, const struct update *update, const char *end)
{
    const struct baseline *baseline = update->baseline;
    struct baseline_entry *changes = allocate(baseline->lines.count, sizeof *changes);
    const cJSON *record;
    cJSON_ArrayForEach(record, json_member(update->results, "results")) {
        const struct baseline_entry *entry = baseline_find(baseline, json_text(record, "test"));
        enum status next = entry ? next_expectation(update, record, entry->status) : STATUS_PASS;
        if (entry && next != entry->status)
            changes[entry->line] = (struct baseline_entry){ .name = entry->name, .status = next };
    }
    for (size_t i = 0; i < baseline->lines.count; i++) {
        const char *raw = baseline->lines.items[i].raw;
        if (!changes[i].name) {
            fprintf(out, "%s%s", raw, end);
        } else if (changes[i].status != STATUS_PASS) {
            const char *remark = strchr(strchr(raw, ',') + 1, ',');
            fprintf(out, "%s,%s%s%s", changes[i].name, word_for(changes[i].status), remark ? remark : "",
                    end);
        }
    }
    free(changes);
}

/* Otherwise nothing says that the old entries are of this run's conditions. */
static bool every_entry_ran(const struct update *update)
{
    size_t ran = 0;
    const cJSON *record;
    cJSON_ArrayForEach(record, json_member(update->results, "results"))
        ran += baseline_find(update->baseline, json_text(record, "test")) != NULL;
    return ran == update->baseline->count;
}

static void print_updated(FILE *out, const void *content)
{
    const struct update *update = content;
    const struct lines *lines = &update->baseline->lines;
    const char *end = lines->line_end ? lines->line_end : "\n";
    const cJSON *run = json_member(update->results, "run");
    if (!update->baseline->has_note && every_entry_ran(update))
        fprintf(out, "# clvet: level=%s seed=%.0f via=%s%s", json_text(run, "level"),
                json_number(run, "seed"), json_text(run, "via"), end);
    print_old_lines(out, update, end);

    /* An empty line keeps new entries from under the reason that was written for an old one. */
    bool apart = !lines->count || !*lines->items[lines->count - 1].text;
    const cJSON *record;
    cJSON_ArrayForEach(record, json_member(update->results, "results")) {
        const char *name = json_text(record, "test");
        enum status next = next_expectation(update, record, STATUS_PASS);
        if (next == STATUS_PASS || baseline_find(update->baseline, name))
            continue;
        fprintf(out, "%s%s,%s%s", apart ? "" : end, name, word_for(next), end);
        apart = true;
    }
}

bool baseline_update(const struct baseline *baseline, const char *path, const cJSON *results, bool with_skips)
{
    return output_replace(path, print_updated, &(struct update){ baseline, results, with_skips });
}
