#include "harness/results/results.h"

#include "harness/base/json_cursor.h"
#include "harness/base/output.h"
#include "harness/results/host.h"
#include "harness/results/record_json.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *const *run_condition_fields(const cJSON *run)
{
    static const char *const fields[] = { "repeat",        "kind",    "level",       "via", "seed",
                                          "build_options", "options", "file_hashes", NULL };
    /* A figure of fewer processes means the same, and its record says how many. */
    return fields + (strcmp(json_text(run, "kind"), "bench") == 0);
}

const char *const run_selection_fields[] = { "patterns", "exact", "every_test", "fraction", NULL };
const char *const driver_identity_fields[] = { "id", "driver", "build_id", NULL };

struct results results_new(const char *kind, const char *level, const char *via, uint32_t seed)
{
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){ time(NULL) }, &(struct tm){ 0 }));

    cJSON *run = cJSON_CreateObject();
    cJSON_AddStringToObject(run, "version", CLVET_VERSION);
    cJSON_AddStringToObject(run, "kind", kind);
    cJSON_AddStringToObject(run, "level", level);
    cJSON_AddStringToObject(run, "via", via);
    json_set_number(run, "seed", seed);
    json_set_number(run, "seconds", 0);
    cJSON_AddFalseToObject(run, "complete");
    cJSON_AddStringToObject(run, "started", started);
    json_set(run, "host", host_description());
    json_set(run, "environment", host_driver_environment());
    return (
        struct results){ .run = run, .devices = cJSON_CreateArray(), .driver_problems = cJSON_CreateArray() };
}

void results_free(struct results *results)
{
    cJSON_Delete(results->run);
    cJSON_Delete(results->devices);
    cJSON_Delete(results->driver_problems);
    records_free(&results->records);
    *results = (struct results){ 0 };
}

/* ---- Reading ---- */

/* Returns every member but the records, for which an empty array stands. A bad record is added as NULL. */
static cJSON *read_members(struct json_cursor *cursor, struct records *records)
{
    if (!json_enter(cursor, '{'))
        return json_take(cursor);
    cJSON *head = cJSON_CreateObject();
    for (cJSON *name; json_next(cursor, '}') && (name = json_take_name(cursor)); cJSON_Delete(name)) {
        bool are_records = strcmp(name->valuestring, "results") == 0 && json_enter(cursor, '[');
        cJSON_AddItemToObject(head, name->valuestring, are_records ? cJSON_CreateArray() : json_take(cursor));
        while (are_records && json_next(cursor, ']')) {
            cJSON *json = json_take_keeping_text(cursor, RECORD_METRICS);
            records_add(records, record_from_json(json, MAX_RESULTS_DEVICES));
            cJSON_Delete(json);
        }
    }
    return head;
}

static char *check_members(const char *path, const cJSON *head, const struct records *records)
{
    const cJSON *devices = json_member(head, "devices"), *device;
    double schema = json_number(head, "schema");
    if (schema > RESULTS_SCHEMA)
        return format_text("%s: format %g comes from a newer clvet; this one reads up to %d", path, schema,
                           RESULTS_SCHEMA);
    if (schema < 1 || !*json_text(json_member(head, "run"), "kind") || !cJSON_IsArray(devices) ||
        !cJSON_IsArray(json_member(head, "results")))
        return format_text("%s: not a results file of clvet: it needs schema, run, devices and results",
                           path);

    size_t device_count = 0;
    cJSON_ArrayForEach(device, devices) {
        if (!*json_text(device, "id"))
            return format_text("%s: devices[%zu] has no id", path, device_count);
        if (++device_count > MAX_RESULTS_DEVICES)
            return format_text("%s: more than the limit of %d devices", path, MAX_RESULTS_DEVICES);
    }
    for (size_t i = 0; i < records->count; i++)
        if (!records->items[i] || records->items[i]->device >= device_count)
            return format_text("%s: results[%zu] needs a test, a known status and a listed device", path, i);
    return NULL;
}

char *results_read(struct results *results, const char *path)
{
    *results = (struct results){ 0 };
    size_t size;
    char *text, *error = json_read_text(path, MAX_RESULTS_MIB, &text, &size);
    if (error)
        return error;
    struct json_cursor cursor = { .at = after_bom(text), .end = text + size };
    cJSON *head = read_members(&cursor, &results->records);
    cursor.at += strspn(cursor.at, " \t\r\n");
    error = cursor.failed || cursor.at < cursor.end ? json_syntax_error(path, text, cursor.at)
                                                    : check_members(path, head, &results->records);
    if (error) {
        results_free(results);
    } else {
        if (!cJSON_IsArray(json_member(head, "driver_problems")))
            json_set(head, "driver_problems", cJSON_CreateArray());
        results->run = cJSON_DetachItemFromObjectCaseSensitive(head, "run");
        results->devices = cJSON_DetachItemFromObjectCaseSensitive(head, "devices");
        results->driver_problems = cJSON_DetachItemFromObjectCaseSensitive(head, "driver_problems");
    }
    cJSON_Delete(head);
    free(text);
    return error;
}

struct results results_load(const char *path)
{
    struct results results;
    const char *error = results_read(&results, path);
    if (error)
        die(EXIT_USAGE, "%s", error);
    return results;
}

/* ---- Writing ---- */

static void print_value(FILE *out, const char *before, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    if (!text)
        die(EXIT_INCOMPLETE, "out of memory");
    fprintf(out, "%s%s", before, text);
    free(text);
}

static void print_list(FILE *out, const char *name, const cJSON *list)
{
    fprintf(out, ",\n\"%s\": [", name);
    const cJSON *item;
    cJSON_ArrayForEach(item, list)
        print_value(out, item == list->child ? "\n" : ",\n", item);
    fputs(list->child ? "\n]" : "]", out);
}

/* One device or record a line, so that grep and diff work on the file. */
static void print_results(FILE *out, const void *content)
{
    const struct results *results = content;
    fprintf(out, "{\n\"schema\": %d", RESULTS_SCHEMA);
    print_value(out, ",\n\"run\": ", results->run);
    print_list(out, "devices", results->devices);
    print_list(out, "driver_problems", results->driver_problems);
    fputs(",\n\"results\": [", out);
    for (size_t i = 0; i < results->records.count; i++) {
        cJSON *json = record_to_json(results->records.items[i]);
        print_value(out, i ? ",\n" : "\n", json);
        cJSON_Delete(json);
    }
    fputs(results->records.count ? "\n]\n}\n" : "]\n}\n", out);
}

bool results_save(const struct results *results, const char *path)
{
    return output_replace(path, print_results, results);
}

/* ---- What they add up to ---- */

const cJSON *results_device(const struct results *results, const struct record *record)
{
    return cJSON_GetArrayItem(results->devices, (int)record->device);
}

bool results_device_is_cpu(const cJSON *device)
{
    return strcmp(json_text(device, "type"), "cpu") == 0;
}

bool any_driver_failed(const cJSON *driver_problems)
{
    const cJSON *problem;
    cJSON_ArrayForEach(problem, driver_problems)
        if (json_flag(problem, "failed") && !json_flag(problem, "ruled_out"))
            return true;
    return false;
}

bool results_are_of_every_test(const struct results *results)
{
    const cJSON *run = results->run;
    bool whole = !cJSON_GetArraySize(json_member(run, "patterns")) && !json_member(run, "shard") &&
                 !json_member(run, "fraction");
    FOR_EACH_RECORD(record, &results->records)
        whole &= !record->excluded && record->outcome.status != STATUS_ERROR;
    return whole;
}

bool results_judged_any(const struct results *results)
{
    FOR_EACH_RECORD(record, &results->records)
        if (record->outcome.status != STATUS_SKIP && !record->device_lost)
            return true;
    return false;
}

/* An error is clvet's own, but another case of the same test may still have shown the driver wrong. */
static bool fails_the_run(const struct record *record)
{
    const struct case_result *failure = record_first_failure(record);
    return record->outcome.status == STATUS_ERROR ? failure && !failure->known : record_is_unexpected(record);
}

enum exit_code results_exit_code(const struct results *results)
{
    if (!json_flag(results->run, "complete") && !json_flag(results->run, "reached_max_fails"))
        return EXIT_INCOMPLETE;
    if (!results->devices->child)
        return EXIT_NO_DEVICE;

    bool failed = any_driver_failed(results->driver_problems), errors = false;
    FOR_EACH_RECORD(record, &results->records) {
        errors |= record->outcome.status == STATUS_ERROR;
        failed |= fails_the_run(record);
    }
    if (failed)
        return EXIT_FAILED;
    if (results->records.count && !results_judged_any(results))
        return EXIT_NO_DEVICE;
    return errors ? EXIT_INCOMPLETE : EXIT_OK;
}
