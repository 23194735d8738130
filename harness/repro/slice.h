/* Reads a trace, and finds the steps that its failure depends on. */
#pragma once

#include "harness/base/json.h"

struct step {
    cJSON *json;
    bool failed, settled, kept;
};

struct slice {
    struct step *steps;
    size_t count;
    const cJSON *check; /* the step that judges; NULL where a call must fail, crash or hang */
    bool must_refuse;   /* the last call, which did not fail as it should */
};

/* `died` says that the worker crashed or hung. Returns NULL, or why the trace shows no failure. */
const char *slice_read(struct slice *slice, const char *path, bool died, bool all_calls);
void slice_free(struct slice *slice);
