/* The one place where a record becomes JSON, and back: for results files, journals and workers' messages. */
#pragma once

#include "harness/results/record.h"

#define RECORD_METRICS "metrics"

cJSON *record_to_json(const struct record *record);
/* NULL unless it has a test, a known status, and a device below `device_count`. */
struct record *record_from_json(const cJSON *json, size_t device_count);

cJSON *case_to_json(const struct case_result *result);
/* False unless it has a name and a known status. */
bool case_from_json(struct case_result *result, const cJSON *json);
