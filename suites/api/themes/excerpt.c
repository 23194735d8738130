#include "suites/api/themes/excerpt.h"

#include "harness/base/embedded.h"
#include "harness/base/text.h"

#include <ctype.h>
#include <string.h>

#define OWN_INCLUDE "#include \"suites/api/themes/"

static void append_file(struct test *t, struct text *text, struct text *included, const char *file)
{
    const char *mark = test_format(t, "<%s>", file);
    if (included->data && strstr(included->data, mark))
        return;
    test_append(t, included, "%s", mark);
    const struct embedded_file *embedded = embedded_scenarios;
    while (embedded->name && strcmp(embedded->name, file) != 0)
        embedded++;
    if (!embedded->name)
        test_error(t, "this build of clvet lacks the text of %s", file);
    char *rest = test_format(t, "%s", embedded->text);
    for (char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (starts_with(line, OWN_INCLUDE))
            append_file(
                t, text, included,
                test_format(t, "%.*s", (int)(strlen(line) - sizeof OWN_INCLUDE), line + strlen(OWN_INCLUDE)));
        else if (!starts_with(line, "#include \"") && strcmp(line, "#pragma once") != 0)
            test_append(t, text, "%s\n", line);
    }
    test_append(t, text, "\n");
}

const char *source_with_includes(struct test *t, const char *file)
{
    struct text text = { 0 }, included = { 0 };
    append_file(t, &text, &included, file);
    return text.data;
}

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t name_length(const char *name)
{
    size_t length = 0;
    while (in_name(name[length]))
        length++;
    return length;
}

static bool mentions(const char *text, const char *name)
{
    const size_t length = name_length(name);
    for (const char *c = text; length && *c; c += MAX(name_length(c), 1))
        if (name_length(c) == length && strncmp(c, name, length) == 0)
            return true;
    return false;
}

/* Whether `user` mentions a name of the definition that begins at `line`. */
static bool defines_for(const char *line, const char *user)
{
    if (starts_with(line, "#include"))
        return true;
    if (starts_with(line, "#define "))
        return mentions(user, line + strlen("#define "));
    if (!isalpha((unsigned char)*line))
        return false;
    const char *stop = line + strcspn(line, "([={;"), *name = stop;
    while (name > line && name[-1] == ' ')
        name--;
    while (name > line && in_name(name[-1]))
        name--;
    if (!starts_with(line, "enum ") || *stop != '{')
        return mentions(user, name);
    for (const char *c = stop; *c == '{' || *c == ','; c += 1 + strcspn(c + 1, ",}"))
        if (mentions(user, c + 1 + strspn(c + 1, " \n")))
            return true;
    return name != line && mentions(user, name);
}

/* A paragraph is text between blank lines, other than those within a function. */
static const char *last_paragraph(const char *begin, const char *end)
{
    for (const char *c = end - 1; c > begin + 1; c--)
        if (c[-1] == '\n' && c[-2] == '\n' && !isspace((unsigned char)*c))
            return c;
    return begin;
}

const char *source_needed_by(struct test *t, const char *file, const char *user)
{
    struct text text = { 0 }, included = { 0 };
    test_append(t, &included, "<theme.h>");
    append_file(t, &text, &included, file);
    for (const char *end = text.data + text.length, *begin; end > text.data; end = begin) {
        begin = last_paragraph(text.data, end);
        bool needed = false;
        for (const char *line = begin; line < end && !needed; line = strchr(line, '\n') + 1)
            needed = defines_for(line, user);
        if (needed)
            user = test_format(t, "%.*s%s", (int)(end - begin), begin, user);
    }
    return user;
}
