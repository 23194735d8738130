#include "harness/results/record_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum field_type { TEXT, FLAG, WHOLE_NUMBER };

/* A member that is left out of the JSON where it is NULL, false or 0. A NULL name ends each table. */
struct field {
    const char *name;
    enum field_type type;
    size_t offset;
};

#define NAMED_FIELD(name, owner, member)                                                                     \
    { name, _Generic((struct owner){ 0 }.member, char *: TEXT, bool: FLAG, uint64_t: WHOLE_NUMBER),          \
      offsetof(struct owner, member) }
#define FIELD(owner, member) NAMED_FIELD(#member, owner, member)

static const struct field failure_fields[] = {
    NAMED_FIELD("case", failure, doing),
    FIELD(failure, input),
    FIELD(failure, got),
    FIELD(failure, allowed),
    FIELD(failure, wrong),
    FIELD(failure, call),
    FIELD(failure, backtrace),
    { 0 },
};
static const struct field outcome_fields[] = {
    FIELD(outcome, message),
    FIELD(outcome, cause),
    FIELD(outcome, spec),
    { 0 },
};
static const struct field case_fields[] = {
    FIELD(case_result, flaky),
    FIELD(case_result, known),
    FIELD(case_result, excluded),
    { 0 },
};
static const struct field record_fields[] = {
    FIELD(record, cases_passed),   NAMED_FIELD("passed_cases", record, passed),
    FIELD(record, only_cases),     FIELD(record, difference),
    FIELD(record, runs),           FIELD(record, flaky),
    FIELD(record, races),          FIELD(record, measurement),
    FIELD(record, shared_program), FIELD(record, excluded),
    FIELD(record, device_lost),    FIELD(record, why),
    FIELD(record, rerun),          FIELD(record, log),
    FIELD(record, note),           FIELD(record, summary),
    FIELD(record, capabilities),   { 0 },
};
static const char *const other_record_members[] = { "device",   "test",    "status",      "verdict",
                                                    "seconds",  "checked", "kind",        "failure",
                                                    "baseline", "cases",   RECORD_METRICS };

/* ---- Writing ---- */

static void write_fields(cJSON *json, const void *owner, const struct field *field)
{
    for (; field->name; field++) {
        const void *member = (const char *)owner + field->offset;
        if (field->type == TEXT && *(char *const *)member)
            cJSON_AddItemToObject(json, field->name, json_clean_string(*(char *const *)member));
        if (field->type == FLAG && *(const bool *)member)
            cJSON_AddTrueToObject(json, field->name);
        if (field->type == WHOLE_NUMBER && *(const uint64_t *)member)
            cJSON_AddNumberToObject(json, field->name, (double)*(const uint64_t *)member);
    }
}

static void write_outcome(cJSON *json, const struct outcome *outcome)
{
    cJSON_AddStringToObject(json, "status", status_names[outcome->status]);
    if (outcome->kind != KIND_NONE)
        cJSON_AddStringToObject(json, "kind", failure_kind_names[outcome->kind]);
    write_fields(json, outcome, outcome_fields);
    cJSON *failure = cJSON_CreateObject();
    write_fields(failure, &outcome->failure, failure_fields);
    if (outcome->failure.count != COUNT_EXACT)
        cJSON_AddStringToObject(failure, "count", steadiness_names[outcome->failure.count]);
    if (failure->child)
        cJSON_AddItemToObject(json, "failure", failure);
    else
        cJSON_Delete(failure);
}

cJSON *case_to_json(const struct case_result *result)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", result->name);
    write_outcome(json, &result->outcome);
    write_fields(json, result, case_fields);
    return json;
}

cJSON *record_to_json(const struct record *record)
{
    cJSON *json = cJSON_CreateObject();
    json_set_number(json, "device", (double)record->device);
    cJSON_AddStringToObject(json, "test", record->test);
    write_outcome(json, &record->outcome);
    cJSON_AddStringToObject(json, "verdict", verdict_names[record->verdict]);
    if (record->baseline != STATUS_COUNT)
        cJSON_AddStringToObject(json, "baseline", status_names[record->baseline]);
    json_set_seconds(json, record->seconds);
    json_set_number(json, "checked", (double)record->checked);
    write_fields(json, record, record_fields);
    cJSON *cases = record->case_count ? cJSON_AddArrayToObject(json, "cases") : NULL;
    FOR_EACH_CASE(c, record)
        cJSON_AddItemToArray(cases, case_to_json(c));
    if (record->metrics)
        cJSON_AddRawToObject(json, RECORD_METRICS, record->metrics);
    const cJSON *member;
    cJSON_ArrayForEach(member, record->unknown)
        cJSON_AddItemToObject(json, member->string, cJSON_Duplicate(member, true));
    return json;
}

/* ---- Reading ---- */

static uint64_t whole_number(const cJSON *json, const char *name)
{
    return (uint64_t)fmin(fmax(json_number(json, name), 0), 0x1p63);
}

static void read_fields(const cJSON *json, void *owner, const struct field *field)
{
    for (; field->name; field++) {
        void *member = (char *)owner + field->offset;
        if (field->type == TEXT)
            *(char **)member = copy_text(cJSON_GetStringValue(json_member(json, field->name)));
        else if (field->type == FLAG)
            *(bool *)member = json_flag(json, field->name);
        else
            *(uint64_t *)member = whole_number(json, field->name);
    }
}

static enum status status_in(const cJSON *json, const char *name)
{
    return name_index(json_text(json, name), status_names, STATUS_COUNT);
}

static void read_outcome(const cJSON *json, struct outcome *outcome)
{
    const cJSON *failure = json_member(json, "failure");
    outcome->status = status_in(json, "status");
    outcome->kind = name_index(json_text(json, "kind"), failure_kind_names, KIND_NONE);
    read_fields(json, outcome, outcome_fields);
    read_fields(failure, &outcome->failure, failure_fields);
    outcome->failure.count =
        name_index(json_text(failure, "count"), steadiness_names, STEADINESS_COUNT) % STEADINESS_COUNT;
}

bool case_from_json(struct case_result *result, const cJSON *json)
{
    if (!*json_text(json, "name") || status_in(json, "status") == STATUS_COUNT)
        return false;
    result->name = copy_text(json_text(json, "name"));
    read_outcome(json, &result->outcome);
    read_fields(json, result, case_fields);
    return true;
}

static bool is_among(const char *name, const struct field *field)
{
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    return field->name != NULL;
}

static void keep_unknown_members(struct record *record, const cJSON *json)
{
    const unsigned others = COUNT_OF(other_record_members);
    const cJSON *member;
    cJSON_ArrayForEach(member, json) {
        if (name_index(member->string, other_record_members, others) < others ||
            is_among(member->string, record_fields) || is_among(member->string, outcome_fields))
            continue;
        if (!record->unknown)
            record->unknown = cJSON_CreateObject();
        cJSON_AddItemToObject(record->unknown, member->string, cJSON_Duplicate(member, true));
    }
}

struct record *record_from_json(const cJSON *json, size_t device_count)
{
    const double device = json_number(json, "device");
    if (!*json_text(json, "test") || status_in(json, "status") == STATUS_COUNT ||
        !cJSON_IsNumber(json_member(json, "device")) || !(device >= 0 && device < (double)device_count))
        return NULL;
    struct record *record = record_new(json_text(json, "test"), status_in(json, "status"), NULL);
    record->device = (size_t)device;
    read_outcome(json, &record->outcome);
    enum verdict verdict = name_index(json_text(json, "verdict"), verdict_names, VERDICT_COUNT);
    if (verdict != VERDICT_COUNT)
        record->verdict = verdict;
    record->baseline = status_in(json, "baseline");
    record->seconds = json_number(json, "seconds");
    record->checked = whole_number(json, "checked");
    read_fields(json, record, record_fields);
    record->metrics = cJSON_PrintUnformatted(json_member(json, RECORD_METRICS));
    keep_unknown_members(record, json);

    const cJSON *cases = json_member(json, "cases"), *item;
    if (cJSON_GetArraySize(cases))
        record->cases = allocate((size_t)cJSON_GetArraySize(cases), sizeof *record->cases);
    cJSON_ArrayForEach(item, cases) {
        if (!case_from_json(&record->cases[record->case_count], item)) {
            record_free(record);
            return NULL;
        }
        record->case_count++;
    }
    return record;
}
