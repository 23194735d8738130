#include "harness/repro/slice.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ending {
    bool in_gap, blames_call, other_thread;
    size_t last_failed; /* the number of steps up to and with it */
};

/* What it did to its objects may be the failure, so it is replayed like a call that succeeded. */
static void keep_refused(struct step *step)
{
    char *code = format_text("any_error = true;\n%s\nany_error = false;", json_text(step->json, "code"));
    json_set(step->json, "code", cJSON_CreateString(code));
    step->failed = false;
    free(code);
}

static struct ending read_steps(struct slice *slice, FILE *file)
{
    struct ending ending = { 0 };
    char *line = NULL;
    for (size_t capacity = 0, room = 0; getline(&line, &capacity, file) > 0;) {
        cJSON *json = cJSON_Parse(line);
        if (json_member(json, "code")) {
            if (slice->count == room)
                slice->steps = reallocate(slice->steps, room = 2 * room + 256, sizeof *slice->steps);
            slice->steps[slice->count++] = (struct step){ .json = json };
            if (json_member(json, "check"))
                slice->check = json;
            continue;
        }
        if (json_member(json, "returned") && slice->count) {
            struct step *step = &slice->steps[slice->count - 1];
            step->settled = json_flag(json, "settled");
            step->failed = json_number(json, "returned") != 0;
            if (step->failed && !ending.blames_call)
                ending.last_failed = slice->count;
        }
        if (json_flag(json, "rightly_refused") && slice->count)
            keep_refused(&slice->steps[slice->count - 1]);
        if (json_member(json, "gap"))
            ending.in_gap = json_flag(json, "gap");
        if (json_flag(json, "forget")) {
            slice->check = NULL;
            slice->must_refuse = ending.blames_call = ending.other_thread = false;
        }
        ending.other_thread |= json_member(json, "other_thread") != NULL;
        ending.blames_call |= json_flag(json, "blame_call");
        slice->must_refuse |= json_flag(json, "not_refused");
        cJSON_Delete(json);
    }
    free(line);
    return ending;
}

/* A set of variables' names, which stay owned by the steps. */
static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void forget(void *name)
{
    (void)name;
}

static void add_all(void **set, const cJSON *step, const char *list)
{
    const cJSON *name;
    cJSON_ArrayForEach(name, json_member(step, list))
        tsearch(name->valuestring, set, compare_names);
}

static size_t count_among(void *const *set, const cJSON *step, const char *list)
{
    size_t found = 0;
    const cJSON *name;
    cJSON_ArrayForEach(name, json_member(step, list))
        found += tfind(name->valuestring, set, compare_names) != NULL;
    return found;
}

/* From the end backwards: a step is needed if it changes what a needed step mentions. */
static void keep_needed(struct slice *slice, size_t end)
{
    void *needed = NULL;
    add_all(&needed, slice->check, "uses");
    for (size_t i = end; i-- > 0;) {
        struct step *step = &slice->steps[i];
        step->kept |= !step->failed && count_among(&needed, step->json, "changes");
        if (step->kept) {
            add_all(&needed, step->json, "changes");
            add_all(&needed, step->json, "uses");
            tdelete("last_launch", &needed, compare_names);
        }
    }
    tdestroy(needed, forget);
}

/* Adds the waits and barriers on what is left. False if a step uses an object that no traced call made. */
static bool keep_order(struct slice *slice, size_t end)
{
    void *declared = NULL;
    tsearch("context", &declared, compare_names);
    tsearch("platform", &declared, compare_names);
    tsearch("device", &declared, compare_names);
    bool whole = true;
    for (struct step *step = slice->steps; step < slice->steps + end; step++) {
        size_t uses = (size_t)cJSON_GetArraySize(json_member(step->json, "uses"));
        bool can_run = count_among(&declared, step->json, "uses") == uses;
        step->kept |= !step->failed && json_flag(step->json, "orders") && can_run;
        if (step->kept) {
            add_all(&declared, step->json, "changes");
            whole &= !strstr(json_text(step->json, "code"), "untraced");
        }
    }
    tdestroy(declared, forget);
    return whole;
}

const char *slice_read(struct slice *slice, const char *path, bool died, bool all_calls)
{
    *slice = (struct slice){ 0 };
    FILE *file = fopen(path, "re");
    if (!file)
        return "the test left no trace";
    struct ending ending = read_steps(slice, file);
    fclose(file);
    if (json_member(slice->check, "support"))
        return NULL;

    size_t end = slice->check                 ? (size_t)json_number(slice->check, "check")
                 : died || slice->must_refuse ? slice->count
                 : ending.blames_call         ? ending.last_failed
                                              : 0;
    if (!slice->check && died && ending.in_gap)
        return "it comes too late in a search through many inputs; narrow that with --range or --level smoke";
    if (ending.other_thread)
        return "another thread makes OpenCL calls in it, which clvet cannot write down";
    if (!end)
        return "it is not one wrong value, failed call, crash or hang";
    /* A call may only be where an earlier command's fault shows, so all since the last wait stay. */
    for (size_t i = end; !slice->check && i-- > 0 && (i == end - 1 || !slice->steps[i].settled);)
        slice->steps[i].kept = i == end - 1 || !slice->steps[i].failed;
    /* A refusal may rest on any object, such as a kernel that keeps its program from being built. */
    for (size_t i = 0; (all_calls || slice->must_refuse) && i < end; i++)
        slice->steps[i].kept |= !slice->steps[i].failed;
    keep_needed(slice, end);
    return keep_order(slice, end) ? NULL : "it involves a call that clvet cannot write down";
}

void slice_free(struct slice *slice)
{
    for (size_t i = 0; i < slice->count; i++)
        cJSON_Delete(slice->steps[i].json);
    free(slice->steps);
}
