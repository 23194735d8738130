#include "harness/results/filter.h"

#include "harness/base/lines.h"
#include "harness/results/baseline.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPRESSIONS = 50000 };

/* Most lines are plain names, which need no regex engine. */
struct expression {
    char *literal;
    regex_t compiled;
};

static char *compile_line(const struct lines *lines, size_t index, struct expression *expression)
{
    char *text = lines->items[index].text, *comma = strrchr(text, ',');
    if (comma && baseline_status(comma + 1 + strspn(comma + 1, " \t")) != STATUS_COUNT)
        return lines_error(lines, index,
                           "this is a line of a baseline; write the expression alone, without \"%s\"", comma);
    if (strpbrk(text, " \t"))
        return lines_error(lines, index, "no test's name holds a space; a comment needs a line of its own");
    *expression = (struct expression){ 0 };
    if (!strpbrk(text, "\\.+*?()|[{^$")) {
        expression->literal = format_text("%s", text);
        return NULL;
    }
    char *posix, cause[128];
    const char *problem = regex_to_posix(text, &posix);
    int error = problem ? 0 : regcomp(&expression->compiled, posix, REG_EXTENDED | REG_NOSUB | REG_ICASE);
    free(posix);
    if (error) {
        regerror(error, &expression->compiled, cause, sizeof cause);
        problem = cause;
    }
    return problem ? lines_error(lines, index, "cannot use the regular expression: %s", problem) : NULL;
}

char *filter_read(struct filter *filter, const char *path)
{
    struct lines lines;
    char *error = lines_read(&lines, path);
    size_t room = MIN(filter->count + lines.count, (size_t)MAX_EXPRESSIONS);
    filter->expressions = reallocate(filter->expressions, room, sizeof *filter->expressions);
    for (size_t i = 0; i < lines.count && !error; i++) {
        if (!line_has_content(&lines.items[i]))
            continue;
        if (filter->count == MAX_EXPRESSIONS)
            error = lines_error(&lines, i, "more than the limit of %d expressions", MAX_EXPRESSIONS);
        else if (!(error = compile_line(&lines, i, &filter->expressions[filter->count])))
            filter->count++;
    }
    lines_free(&lines);
    return error;
}

bool filter_matches(const struct filter *filter, const char *name)
{
    for (size_t i = 0; i < filter->count; i++) {
        const struct expression *e = &filter->expressions[i];
        if (e->literal ? strcasestr(name, e->literal) != NULL : regexec(&e->compiled, name, 0, NULL, 0) == 0)
            return true;
    }
    return false;
}

void filter_free(struct filter *filter)
{
    for (size_t i = 0; i < filter->count; i++) {
        if (filter->expressions[i].literal)
            free(filter->expressions[i].literal);
        else
            regfree(&filter->expressions[i].compiled);
    }
    free(filter->expressions);
    *filter = (struct filter){ 0 };
}
