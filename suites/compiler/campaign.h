/* The work of `clvet fuzz`, which several processes share. Each has a worker of its own. */
#pragma once

#include "harness/runner/attempt.h"

#include <stdatomic.h>

enum { MAX_FUZZED_TESTS = 256, MAX_FINDS = 1024, FIND_NAME_SIZE = 200 };

/* It lies in shared memory. */
struct campaign {
    struct worker_recipe recipe;
    const char *folder;
    struct fuzzed_test {
        const char *name;
        atomic_uint programs;
        _Atomic uint64_t microseconds; /* spent on them and on their reductions */
    } tests[MAX_FUZZED_TESTS];
    size_t test_count;
    uint64_t seed;
    double end, last_reduction_end;

    atomic_uint judged, skipped, failed, unconfirmed, reducing;
    atomic_uint reductions;
    _Atomic uint64_t reduction_milliseconds; /* of those together */
    atomic_bool broken; /* the device or the folder has stopped working, and a message has said so */

    /* Finds that look alike share an entry, and a file of that name. */
    struct find {
        _Atomic uint64_t key; /* a hash of the name; 0 while the entry is free */
        atomic_uint count, lines;
        atomic_bool written;
        char name[FIND_NAME_SIZE];
    } finds[MAX_FINDS];
};

/* Runs programs until the end or an interrupt. A find is on disk from the moment that it is seen. */
void campaign_work(struct campaign *campaign);
