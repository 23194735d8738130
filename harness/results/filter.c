#include "harness/results/filter.h"

#include "harness/base/lines.h"
#include "harness/results/baseline.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

/* The limits of one match are far above what a name of some dozens of characters needs. */
enum { MAX_EXPRESSIONS = 50000, MATCH_STEPS = 100000, MATCH_HEAP_KIB = 1024 };

char *filter_add(struct filter *filter, const char *text)
{
    if (filter->count == MAX_EXPRESSIONS)
        return format_text("more than the limit of %d expressions", MAX_EXPRESSIONS);
    pcre2_code *compiled = NULL;
    if (strpbrk(text, "\\.+*?()|[{^$")) {
        int error;
        PCRE2_SIZE offset;
        PCRE2_UCHAR cause[256];
        compiled =
            pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS, &error, &offset, NULL);
        if (!compiled) {
            pcre2_get_error_message(error, cause, sizeof cause);
            return format_text("cannot use the regular expression: %s, at column %zu", cause, offset + 1);
        }
    }
    if (filter->count % 1024 == 0)
        filter->expressions =
            reallocate(filter->expressions, filter->count + 1024, sizeof *filter->expressions);
    filter->expressions[filter->count++] = (struct expression){ format_text("%s", text), compiled };
    return NULL;
}

static char *read_line(struct filter *filter, const char *text)
{
    const char *comma = strrchr(text, ',');
    if (comma &&
        (baseline_status(comma + 1 + strspn(comma + 1, " \t")) != STATUS_COUNT || strstr(comma, "kind=")))
        return format_text("this is a line of a baseline; write the expression alone, without \"%s\"", comma);
    if (strstr(text, " # ") || strstr(text, "\t# ")) /* "name # why" would silently match nothing */
        return format_text("a comment needs a line of its own");
    return filter_add(filter, text);
}

char *filter_read(struct filter *filter, const char *path)
{
    struct lines lines;
    char *error = lines_read(&lines, path);
    for (size_t i = 0; i < lines.count && !error; i++) {
        char *problem = line_has_content(&lines.items[i]) ? read_line(filter, lines.items[i].text) : NULL;
        if (problem)
            error = lines_error(&lines, i, "%s", problem);
        free(problem);
    }
    lines_free(&lines);
    return error;
}

struct span {
    size_t start, end; /* both 0 without a match */
    bool found;
};

static struct span search(const struct expression *expression, const char *subject, char **problem)
{
    static _Thread_local pcre2_match_context *limits;
    static _Thread_local pcre2_match_data *match;
    if (!expression->compiled) {
        const char *at = strcasestr(subject, expression->text);
        size_t start = at ? (size_t)(at - subject) : 0;
        return (struct span){ start, at ? start + strlen(expression->text) : 0, at != NULL };
    }
    if (!limits) {
        limits = pcre2_match_context_create(NULL);
        match = pcre2_match_data_create(1, NULL);
        pcre2_set_match_limit(limits, MATCH_STEPS);
        pcre2_set_heap_limit(limits, MATCH_HEAP_KIB);
    }
    int result =
        pcre2_match(expression->compiled, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        set_text(problem, "the regular expression \"%s\" takes more than %d steps on %s", expression->text,
                 MATCH_STEPS, subject);
    if (result < 0)
        return (struct span){ 0 };
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
    return (struct span){ ends[0], ends[1], true };
}

static bool unless_refused(bool found, const char *problem)
{
    if (problem)
        die(EXIT_USAGE, "%s", problem);
    return found;
}

bool filter_matches(const struct filter *filter, const char *test)
{
    char *problem = NULL;
    bool found = false;
    for (size_t i = 0; i < filter->count && !found && !problem; i++)
        found = search(&filter->expressions[i], test, &problem).found;
    return unless_refused(found, problem);
}

bool filter_matches_case(const struct filter *filter, const char *test, const char *name)
{
    char *problem = NULL;
    const bool found = filter_search_case(filter, test, name, &problem);
    return unless_refused(found, problem);
}

bool filter_search_case(const struct filter *filter, const char *test, const char *name, char **problem)
{
    char *whole = format_text("%s:%s", test, name);
    const size_t colon = strlen(test);
    bool found = false;
    for (size_t i = 0; i < filter->count && !found; i++) {
        if (!strchr(filter->expressions[i].text, ':'))
            continue;
        struct span span = search(&filter->expressions[i], whole, problem);
        found = span.start <= colon && colon < span.end;
    }
    free(whole);
    return found;
}

void filter_free(struct filter *filter)
{
    for (size_t i = 0; i < filter->count; i++) {
        free(filter->expressions[i].text);
        pcre2_code_free(filter->expressions[i].compiled);
    }
    free(filter->expressions);
    *filter = (struct filter){ 0 };
}

bool filter_names_main(const struct filter *filter, const char *test)
{
    for (size_t i = 0; i < filter->count; i++)
        if (strcasestr(filter->expressions[i].text, ":" MAIN_CASE) &&
            filter_matches_case(&(struct filter){ &filter->expressions[i], 1 }, test, MAIN_CASE))
            return true;
    return false;
}
