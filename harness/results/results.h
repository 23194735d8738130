/* The results file (docs/results.schema.json). */
#pragma once

#include "harness/results/record.h"

enum { RESULTS_SCHEMA = 1, MAX_RESULTS_MIB = 1024, MAX_SHARDS = 10000, MAX_RESULTS_DEVICES = 1000 };

struct results {
    cJSON *run, *devices, *driver_problems;
    struct records records;
};

/* An incomplete run that starts now, on this host, with no device and no record. */
struct results results_new(const char *kind, const char *level, const char *via, uint32_t seed);
void results_free(struct results *results);

/* Returns NULL, or why the file holds no results that this version can read. */
char *results_read(struct results *results, const char *path);
/* The same, but it ends the program with EXIT_USAGE. */
struct results results_load(const char *path);
bool results_save(const struct results *results, const char *path);
bool results_save_junit(const struct results *results, const char *path);
/* Whether the file starts as results_save_junit() would have started it. */
bool is_junit_file(const char *path);

const cJSON *results_device(const struct results *results, const struct record *record);
bool results_device_is_cpu(const cJSON *device);
/* Whether a driver that -d did not rule out failed to load. */
bool any_driver_failed(const cJSON *driver_problems);
/* No pattern, shard, fraction, skips file or error kept a test from its verdict. */
bool results_are_of_every_test(const struct results *results);
/* False where every record, if there is one, is of a test that did not run. */
bool results_judged_any(const struct results *results);
enum exit_code results_exit_code(const struct results *results);

/* The fields of "run", and of a device, on which the parts of one run agree. NULL ends each list. */
const char *const *run_condition_fields(const cJSON *run);
extern const char *const run_selection_fields[];
extern const char *const driver_identity_fields[];
