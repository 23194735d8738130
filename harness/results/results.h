/* The results file (docs/results.schema.json), kept as its JSON object. */
#pragma once

#include "harness/results/record.h"

enum { RESULTS_SCHEMA = 1, MAX_RESULTS_MIB = 1024, MAX_SHARDS = 10000, MAX_RESULTS_DEVICES = 1000 };

/* An incomplete run that starts now, on this host, with no device and no record. */
cJSON *results_new(const char *kind, const char *level, const char *via, uint32_t seed);

/* Ends the program with EXIT_USAGE unless the file holds results that this version can read. */
cJSON *results_load(const char *path);
bool results_save(const cJSON *results, const char *path);
bool results_save_junit(const cJSON *results, const char *path);

/* By device, then by name: the order in which they are saved. */
void results_sort(cJSON *results);
const cJSON *results_device(const cJSON *results, const cJSON *record);
/* Whether a driver that -d did not rule out failed to load. */
bool results_driver_failed(const cJSON *results);
enum exit_code results_exit_code(const cJSON *results);

/* The fields of "run", and of a device, on which the parts of one run agree. NULL ends each list. */
extern const char *const run_condition_fields[];
extern const char *const run_selection_fields[];
extern const char *const driver_identity_fields[];
