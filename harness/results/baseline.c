#include "harness/results/baseline.h"

#include <ctype.h>
#include <fnmatch.h>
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

const char *baseline_word(enum status status)
{
    size_t i = 0;
    while (words[i].status != status)
        i++;
    return words[i].word;
}

/* "12", "10..14" or "any". */
static bool read_count(struct baseline_entry *entry, const char *text)
{
    entry->wrong = strcasecmp(text, "any") == 0 ? WRONG_ANY : WRONG_COUNTED;
    if (entry->wrong == WRONG_ANY)
        return true;
    char *end;
    entry->least = entry->most = strtoull(text, &end, 10);
    if (starts_with(end, "..") && isdigit((unsigned char)end[2]))
        entry->most = strtoull(end + 2, &end, 10);
    return isdigit((unsigned char)*text) && !*end && entry->least <= entry->most;
}

static const char pin_separators[] = " \t=";

static bool is_pin(const char *field)
{
    field += strspn(field, " \t");
    const size_t length = strcspn(field, pin_separators);
    return field[length + strspn(field + length, " \t")] == '=' &&
           ((length == 4 && strncasecmp(field, "kind", 4) == 0) ||
            (length == 5 && strncasecmp(field, "wrong", 5) == 0));
}

static bool read_pin(struct baseline_entry *entry, char *field)
{
    char *rest;
    entry->pinned = true;
    for (const char *key = strtok_r(field, pin_separators, &rest); key;
         key = strtok_r(NULL, pin_separators, &rest)) {
        const char *value = strtok_r(NULL, pin_separators, &rest);
        if (value && strcasecmp(key, "kind") == 0) {
            entry->kind = name_index(value, failure_kind_names, KIND_NONE);
            if (entry->kind == KIND_NONE && strcasecmp(value, "any") != 0)
                return false;
        } else if (value && strcasecmp(key, "of") == 0 && !value[strspn(value, "0123456789")]) {
            entry->checked = strtoull(value, NULL, 10);
        } else if (!value || strcasecmp(key, "wrong") != 0 || !read_count(entry, value)) {
            return false;
        }
    }
    return true;
}

static char *without_spaces(char *text)
{
    char *end = text;
    for (const char *c = text; *c; c++)
        if (!isspace((unsigned char)*c))
            *end++ = *c;
    *end = '\0';
    return text;
}

static char *read_entry(struct baseline *baseline, size_t index)
{
    const struct lines *lines = &baseline->lines;
    char *rest = lines->items[index].text, *cases = make_lower_case(strsep(&rest, ","));
    const char *test = trim(strsep(&cases, ":"));
    if (!rest || !*test || *test == '"' || (cases && !*without_spaces(cases)))
        return lines_error(
            lines, index,
            "expected a test's name, a comma and a status, with no quotes, like math/sin/f32,Fail");
    const char *word = trim(strsep(&rest, ","));
    struct baseline_entry entry = { test, cases, baseline_status(word), .kind = KIND_NONE, .line = index };
    if (entry.status == STATUS_COUNT)
        return lines_error(lines, index, "unknown status \"%s\"; use Fail, Crash, Timeout or Skip", word);
    if (rest && is_pin(rest) && !read_pin(&entry, strsep(&rest, ",")))
        return lines_error(
            lines, index,
            "expected kind=KIND and perhaps wrong=N[..M] and of=N, where KIND is wrong_result, "
            "crash, hang, refused, accepted, wrong_code or any");
    entry.remark = rest;
    baseline->entries[baseline->count++] = entry;
    return NULL;
}

static int compare_names(const struct baseline_entry *a, const struct baseline_entry *b)
{
    int order = strcmp(a->test, b->test);
    return order ? order : a->cases && b->cases ? strcmp(a->cases, b->cases) : !a->cases - !b->cases;
}

static int compare_entries(const void *left, const void *right)
{
    const struct baseline_entry *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (int)a->kind - (int)b->kind;
}

char *baseline_read(struct baseline *baseline, const char *path)
{
    *baseline = (struct baseline){ 0 };
    const struct lines *lines = &baseline->lines;
    char *error = lines_read(&baseline->lines, path);
    baseline->entries = allocate(lines->count, sizeof *baseline->entries);
    for (size_t i = 0; i < lines->count && !error; i++)
        error = line_has_content(&lines->items[i]) ? read_entry(baseline, i)
                                                   : header_read_line(&baseline->header, lines, i);
    qsort(baseline->entries, baseline->count, sizeof *baseline->entries, compare_entries);
    for (size_t i = 1; i < baseline->count && !error; i++) {
        const struct baseline_entry *a = &baseline->entries[i - 1], *b = a + 1;
        if (compare_names(a, b) == 0 && a->kind == b->kind &&
            (a->status == b->status || !(a->cases || a->pinned || b->pinned)))
            error = lines_error(lines, MAX(a->line, b->line), "%s is already listed on line %zu", a->test,
                                MIN(a->line, b->line) + 1);
    }
    return error;
}

void baseline_free(struct baseline *baseline)
{
    lines_free(&baseline->lines);
    header_free(&baseline->header);
    free(baseline->entries);
    *baseline = (struct baseline){ 0 };
}

const struct baseline_entry *baseline_find(const struct baseline *baseline, const char *test, size_t *count)
{
    size_t first = 0;
    for (size_t end = baseline->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(baseline->entries[middle].test, test) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (*count = 0;
         first + *count < baseline->count && strcmp(baseline->entries[first + *count].test, test) == 0;)
        ++*count;
    return *count ? &baseline->entries[first] : NULL;
}

bool entry_names_case(const struct baseline_entry *entry, const char *name)
{
    if (!entry->cases)
        return true;
    const bool is_main = strcmp(name, MAIN_CASE) == 0; /* no glob stands for it */
    char *copy = format_text("%s", entry->cases), *rest = copy;
    bool named = false;
    for (const char *glob; !named && (glob = strsep(&rest, "|"));)
        named = is_main ? strcmp(glob, name) == 0 : fnmatch(glob, name, 0) == 0;
    free(copy);
    return named;
}
