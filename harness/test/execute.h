/* How a worker runs tests. Suites do not include this. */
#pragma once

#include "harness/device/build.h"
#include "harness/test/test.h"

/* What decides how a test behaves. */
struct settings {
    bool benchmark;
    enum level level;
    uint32_t seed;
    struct route route;
    const char *build_options;
    unsigned repeat;
    const char *repro_folder; /* where a failure's reproducer goes, or NULL */
};

/* What outlives a test. */
struct session {
    const struct settings *settings;
    struct device device;
    /* Both may be called from any thread. A negative fraction only says that the test is alive. */
    void (*on_progress)(double fraction);
    void (*on_doing)(const char *text);
    /* Around the build of a group's program, for which no single test is to blame. */
    void (*on_group_build)(bool begins);
    bool with_group; /* whether the next test should use its group's program */

    struct cached_program *programs;
    struct worker_slot *slots;
};

/* Returns the test's record. */
cJSON *session_run(struct session *session, const struct test_definition *definition, unsigned threads);
void session_close(struct session *session);
