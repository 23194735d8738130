#include "suites/api/themes/excerpt.h"

#include "harness/base/embedded.h"
#include "harness/base/text.h"
#include "harness/repro/bundle.h"

#include <stdlib.h>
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

const char *source_needed_by(struct test *t, const char *file, const char *user)
{
    struct text text = { 0 }, included = { 0 };
    test_append(t, &included, "<theme.h>");
    append_file(t, &text, &included, file);
    char *needed = needed_definitions(text.data, user);
    test_defer(t, free, needed);
    return test_format(t, "%s\n%s", needed, user);
}
