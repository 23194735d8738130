/* What a test does on the host between its calls: requirements, pauses, threads and files. */
#include "harness/base/text.h"
#include "harness/repro/step.h"

#include <stdlib.h>
#include <string.h>

static struct traced *folder; /* its handle is a copy of its path */

static cJSON *ordering_step(const struct traced *needed)
{
    cJSON *step = step_new();
    step_mention(step, needed, false);
    cJSON_AddTrueToObject(step, "orders");
    return step;
}

void trace_statement(const void *object, const char *format, ...)
{
    if (!tracing())
        return;
    FORMAT_ARGUMENTS(code, format);
    const struct traced *variable = traced_find(object);
    int before = (int)strcspn(code, "$");
    step_write(ordering_step(variable), "%.*s%s%s", before, code, variable ? variable->name : "",
               code[before] ? code + before + 1 : "");
    free(code);
}

void trace_need(const char *need)
{
    if (!tracing())
        return;
    char *words = format_text("%s", need), *rest = words, *condition = NULL;
    bool listable = true; /* versions and the like are left for a call to refuse */
    for (const char *word; (word = strsep(&rest, " "));)
        if (strcmp(word, "or") != 0) {
            listable &= starts_with(word, "cl_") || starts_with(word, "__opencl_c_");
            append_text(&condition, "%s!device_lists(\"%s\")", condition ? " && " : "", word);
        }
    if (listable)
        trace_statement(NULL, "if (%s)\n    give_up(\"the device lacks\", \"%s\");", condition, need);
    free(condition);
    free(words);
}

void trace_refusal(cl_int error, cl_int other)
{
    trace_statement(NULL, "refusal = %d; /* %s */", error, opencl_error_name(error));
    if (other)
        trace_statement(NULL, "other_refusal = %d; /* %s */", other, opencl_error_name(other));
}

void trace_folder(const char *path)
{
    if (!tracing())
        return;
    folder = traced_new("folder", format_text("%s", path));
    char *pattern = format_text("%s", strrchr(path, '/') + 1);
    memset(pattern + strlen(pattern) - strlen("XXXXXX"), 'X', strlen("XXXXXX"));
    char *literal = c_string(pattern);
    cJSON *step = step_new();
    step_mention(step, folder, true);
    step_write(step, "make_folder(%s);", literal);
    free(literal);
    free(pattern);
}

void trace_file(const char *name, const char *text)
{
    if (!tracing())
        return;
    char *name_literal = c_string(name), *text_literal = c_string(text);
    step_write(ordering_step(folder), "write_in_folder(%s, %s);", name_literal, text_literal);
    free(name_literal);
    free(text_literal);
}

char *host_text(cJSON *step, const char *text)
{
    const char *place = folder ? strstr(text, folder->handle) : NULL;
    if (!place)
        return c_string(text);
    step_mention(step, folder, false);
    char *head = format_text("%.*s", (int)(place - text), text);
    char *before = c_string(head), *after = c_string(place + strlen(folder->handle));
    char *code = format_text("around_folder(%s, %s)", before, after);
    free(head);
    free(before);
    free(after);
    return code;
}
