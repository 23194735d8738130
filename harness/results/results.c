#include "harness/results/results.h"

#include "harness/base/output.h"
#include "harness/results/binades.h"
#include "harness/results/host.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *const run_condition_fields[] = { "version", "kind",          "level",   "via",         "seed",
                                             "repeat",  "build_options", "options", "file_hashes", NULL };
const char *const run_selection_fields[] = { "patterns", "exact", "every_test", NULL };
const char *const driver_identity_fields[] = { "id", "driver", "build_id", NULL };

cJSON *results_new(const char *kind, const char *level, const char *via, uint32_t seed)
{
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){ time(NULL) }, &(struct tm){ 0 }));

    cJSON *results = cJSON_CreateObject();
    json_set_number(results, "schema", RESULTS_SCHEMA);
    cJSON *run = cJSON_AddObjectToObject(results, "run");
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
    cJSON_AddArrayToObject(results, "devices");
    cJSON_AddArrayToObject(results, "driver_problems");
    cJSON_AddArrayToObject(results, "results");
    return results;
}

cJSON *results_load(const char *path)
{
    cJSON *results = json_load_prepared(path, MAX_RESULTS_MIB, binades_pack);
    const cJSON *devices = json_member(results, "devices"), *records = json_member(results, "results");
    cJSON *item;
    double schema = json_number(results, "schema");
    if (schema > RESULTS_SCHEMA)
        die(EXIT_USAGE, "%s: format %g comes from a newer clvet; this one reads up to %d", path, schema,
            RESULTS_SCHEMA);
    if (schema < 1 || !*json_text(json_member(results, "run"), "kind") || !cJSON_IsArray(devices) ||
        !cJSON_IsArray(records))
        die(EXIT_USAGE, "%s: not a results file of clvet: it needs schema, run, devices and results", path);

    size_t device_count = 0, index = 0;
    cJSON_ArrayForEach(item, devices) {
        if (!*json_text(item, "id"))
            die(EXIT_USAGE, "%s: devices[%zu] has no id", path, device_count);
        if (++device_count > MAX_RESULTS_DEVICES)
            die(EXIT_USAGE, "%s: more than the limit of %d devices", path, MAX_RESULTS_DEVICES);
    }
    cJSON_ArrayForEach(item, records) {
        if (!record_is_valid(item, device_count))
            die(EXIT_USAGE, "%s: results[%zu] needs a test, a known status and a listed device", path, index);
        record_set_status(item, record_status(item)); /* in the letter case of the schema */
        binades_unpack(item);
        index++;
    }
    return results;
}

static void print_value(FILE *out, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    if (!text)
        die(EXIT_INCOMPLETE, "out of memory");
    fputs(text, out);
    free(text);
}

/* One device or record a line, so that grep and diff work on the file. Its top-level names are our own. */
static void print_results(FILE *out, const void *content)
{
    const cJSON *results = content, *member, *item;
    cJSON_ArrayForEach(member, results) {
        fprintf(out, "%s\n\"%s\": ", member == results->child ? "{" : ",", member->string);
        if (!cJSON_IsArray(member) || !member->child) {
            print_value(out, member);
            continue;
        }
        cJSON_ArrayForEach(item, member) {
            fputs(item == member->child ? "[\n" : ",\n", out);
            print_value(out, item);
        }
        fputs("\n]", out);
    }
    fputs("\n}\n", out);
}

bool results_save(const cJSON *results, const char *path)
{
    return output_replace(path, print_results, results);
}

struct sort_entry {
    double device;
    const char *test;
    cJSON *record;
};

static int compare_entries(const void *left, const void *right)
{
    const struct sort_entry *a = left, *b = right;
    return a->device != b->device ? (a->device < b->device ? -1 : 1) : strcmp(a->test, b->test);
}

void results_sort(cJSON *results)
{
    cJSON *records = json_member(results, "results");
    size_t count = (size_t)cJSON_GetArraySize(records);
    struct sort_entry *entries = allocate(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        cJSON *record = cJSON_DetachItemFromArray(records, 0);
        entries[i] = (struct sort_entry){ json_number(record, "device"), json_text(record, "test"), record };
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(records, entries[i].record);
    free(entries);
}

const cJSON *results_device(const cJSON *results, const cJSON *record)
{
    return cJSON_GetArrayItem(json_member(results, "devices"), (int)json_number(record, "device"));
}

bool results_driver_failed(const cJSON *results)
{
    const cJSON *problem;
    cJSON_ArrayForEach(problem, json_member(results, "driver_problems"))
        if (json_flag(problem, "failed") && !json_flag(problem, "ruled_out"))
            return true;
    return false;
}

enum exit_code results_exit_code(const cJSON *results)
{
    if (!json_flag(json_member(results, "run"), "complete"))
        return EXIT_INCOMPLETE;
    if (!cJSON_GetArraySize(json_member(results, "devices")))
        return EXIT_NO_DEVICE;

    bool failed = results_driver_failed(results), errors = false, any = false, judged = false;
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(results, "results")) {
        enum status status = record_status(item);
        any = true;
        judged |= status != STATUS_SKIP && !json_flag(item, "device_lost");
        errors |= status == STATUS_ERROR;
        failed |= status != STATUS_ERROR && record_is_unexpected(item);
    }
    if (failed)
        return EXIT_FAILED;
    if (any && !judged)
        return EXIT_NO_DEVICE;
    return errors ? EXIT_INCOMPLETE : EXIT_OK;
}
