/* Writes the steps, and names the objects. */
#include "harness/repro/call.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCH_BYTES = 64 << 20, SEARCH_STEPS = 5000 };

static _Thread_local bool is_traced_thread, started, by_hand;
static atomic_bool traced_elsewhere;

static struct {
    bool searching, in_gap;
    const char *folder;
    int steps;
    FILE *data;
    size_t step_count, data_size, search_steps, search_bytes;
    unsigned variable_count;
    struct traced *objects;
} trace;

static void write_line(cJSON *line)
{
    if (!json_write_line(trace.steps, line) || fflush(trace.data) != 0)
        die(EXIT_INCOMPLETE, "cannot write the trace: %s", strerror(errno));
    cJSON_Delete(line);
}

static void write_flag(const char *name, bool value)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddBoolToObject(line, name, value);
    write_line(line);
}

void trace_start(const char *folder, const struct device *device)
{
    char *steps = format_text("%s/" TRACE_STEPS, folder), *data = format_text("%s/" TRACE_DATA, folder);
    trace.steps = open(steps, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    trace.data = fopen(data, "wbe");
    if (trace.steps < 0 || !trace.data)
        die(EXIT_INCOMPLETE, "cannot write in %s: %s", folder, strerror(errno));
    trace.folder = folder;
    free(steps);
    free(data);
    traced_elsewhere = is_traced_thread = started = true;
    strcpy(traced_new("", device->platform)->name, "platform");
    strcpy(traced_new("", device->context)->name, "context");
    strcpy(traced_new("", device->id)->name, "device");
}

bool tracing(void)
{
    if (!started)
        return false;
    if (trace.searching && !trace.in_gap &&
        (trace.step_count - trace.search_steps > SEARCH_STEPS ||
         trace.data_size - trace.search_bytes > SEARCH_BYTES)) {
        trace.in_gap = true;
        write_flag("gap", true);
    }
    return !trace.in_gap;
}

void trace_by_hand(bool begins)
{
    by_hand = begins;
}

bool tracing_call(const char *name)
{
    if (by_hand)
        return false;
    if (traced_elsewhere && !is_traced_thread) {
        cJSON *line = cJSON_CreateObject();
        cJSON_AddStringToObject(line, "other_thread", name);
        json_write_line(trace.steps, line);
        cJSON_Delete(line);
    }
    return tracing();
}

void trace_search(bool begins)
{
    if (!started)
        return;
    if (trace.in_gap)
        write_flag("gap", false);
    trace.in_gap = false;
    trace.searching = begins;
    trace.search_steps = trace.step_count;
    trace.search_bytes = trace.data_size;
}

void trace_blame_call(void)
{
    if (started)
        write_flag("blame_call", true);
}

void trace_rightly_refused(void)
{
    if (tracing())
        write_flag("rightly_refused", true);
    trace_statement(NULL, "refusal = other_refusal = 0;");
}

void trace_not_refused(void)
{
    if (started)
        write_flag("not_refused", true);
    started = false; /* that call stays the last step */
}

void trace_test_file(const char *text)
{
    char *path = is_traced_thread ? format_text("%s/" TRACE_KERNEL, trace.folder) : NULL;
    FILE *file = path && text ? fopen(path, "we") : NULL;
    if (path && !text)
        remove(path);
    else if (path && (!file || fputs(text, file) < 0 || fclose(file) != 0))
        die(EXIT_INCOMPLETE, "cannot write %s: %s", path, strerror(errno));
    free(path);
}

void trace_program(const char *support, const char *program)
{
    if (!is_traced_thread)
        return;
    cJSON *step = step_new();
    cJSON_AddStringToObject(step, "support", support);
    json_set_number(step, "check", 0);
    step_write(step, "%s", program);
    traced_elsewhere = started = false;
}

void trace_forget_failure(void)
{
    trace_test_file(NULL);
    started = is_traced_thread;
    if (started)
        write_flag("forget", true);
}

struct traced *traced_new(const char *prefix, const void *handle)
{
    struct traced *variable = allocate(1, sizeof *variable);
    snprintf(variable->name, sizeof variable->name, "%s%u", prefix, trace.variable_count++);
    variable->handle = handle;
    variable->older = trace.objects;
    return trace.objects = variable;
}

/* The newest wins, since a driver may use a released object's address again. */
struct traced *traced_find(const void *handle)
{
    struct traced *variable = handle ? trace.objects : NULL;
    while (variable && (variable->handle != handle || variable->size))
        variable = variable->older;
    return variable;
}

cJSON *step_new(void)
{
    cJSON *step = cJSON_CreateObject();
    cJSON_AddArrayToObject(step, "changes");
    cJSON_AddArrayToObject(step, "uses");
    return step;
}

void step_mention(cJSON *step, const struct traced *variable, bool changes)
{
    for (; variable; variable = variable->backing)
        cJSON_AddItemToArray(json_member(step, changes ? "changes" : "uses"),
                             cJSON_CreateString(variable->name));
}

void step_attach(cJSON *step, const void *data, size_t size)
{
    json_set(step, "data", cJSON_CreateDoubleArray((double[]){ (double)trace.data_size, (double)size }, 2));
    trace.data_size += fwrite(data, 1, size, trace.data);
}

void step_write(cJSON *step, const char *format, ...)
{
    FORMAT_ARGUMENTS(code, format);
    cJSON_AddStringToObject(step, "code", code);
    free(code);
    write_line(step);
    trace.step_count++;
}

size_t steps_written(void)
{
    return trace.step_count;
}

void step_returned(cl_int error, bool settles)
{
    cJSON *line = cJSON_CreateObject();
    json_set_number(line, "returned", error);
    cJSON_AddBoolToObject(line, "settled", settles && !error);
    write_line(line);
    if (settles && !error)
        host_settle();
}

char *c_string(const char *text)
{
    char *literal = allocate(4 * strlen(text) + 3, 1), *end = literal;
    *end++ = '"';
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n')
            end = stpcpy(end, "\\n");
        else if (*c == '"' || *c == '\\')
            end += sprintf(end, "\\%c", *c);
        else if (*c < ' ' || *c > '~' || strchr("?@", *c)) /* ? for trigraphs, @ for the steps' data */
            end += sprintf(end, "\\%03o", *c);
        else
            *end++ = (char)*c;
    }
    *end = '"';
    return literal;
}

char *c_bytes(const void *bytes, size_t size)
{
    char *literal = allocate(4 * size + 3, 1), *end = literal;
    *end++ = '"';
    for (size_t i = 0; i < size; i++)
        end += sprintf(end, "\\x%02x", ((const unsigned char *)bytes)[i]);
    *end = '"';
    return literal;
}
