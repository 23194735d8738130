/* The devices of this machine, from one probe of each driver in a process of its own. */
#pragma once

#include "harness/runner/process.h"

struct target {
    cJSON *identity; /* its object in the results file */
    char *driver_id; /* its id before equal cards were numbered, which is how a worker knows it */
    size_t driver, index_in_driver;
};

struct inventory {
    struct drivers drivers;
    struct process **probes; /* for each driver, its idle probe, which may become a worker; or NULL */
    struct target *targets;
    size_t count;
    cJSON *problems; /* the results file's "driver_problems" */
};

void inventory_take(struct inventory *inventory, char *const *worker_arguments, double timeout);
void inventory_free(struct inventory *inventory);

/*
 * Keeps the devices that a selector matches: a number, or part of a name, platform, id or ICD file. Marks
 * the problems of other drivers as "ruled_out". Returns a selector that matches no device, or NULL.
 */
const char *inventory_select(struct inventory *inventory, char *const *selectors, size_t count);
