/* How a worker runs tests. Suites do not include this. */
#pragma once

#include "harness/device/build.h"
#include "harness/results/filter.h"
#include "harness/results/record.h"
#include "harness/test/test.h"

/* What decides how a test behaves. */
struct settings {
    bool benchmark;
    enum level level;
    uint32_t seed;
    struct route route;
    const char *build_options;
    unsigned repeat;          /* of a test in one worker, or of a benchmark in one worker each */
    const char *repro_folder; /* where a failure's reproducer goes, or NULL */
};

/* A benchmark has this metric while it waits for another process, which gets the metrics as its request. */
#define NEXT_PROCESS "next_process"

/* What a test tells as it goes, so that a crash loses nothing that came before it. */
struct listener {
    /* Any thread. A negative fraction only says that the test is alive. */
    void (*progress)(double fraction);
    void (*doing)(const char *text);
    void (*case_begins)(const char *name);
    /* As soon as a case, or the code around the cases, fails or skips. */
    void (*case_result)(const struct case_result *result);
    void (*case_ends)(uint64_t checked, uint64_t cases_passed);
    /* Around the build of a group's program, for which no single test is to blame. `refusal` may be NULL. */
    void (*shared_build_begins)(void);
    void (*shared_build_ends)(const struct outcome *refusal);
    /* Only for SHOW_SOURCES. */
    void (*builds)(const char *source, const char *options);
    void (*reply)(const cJSON *value);
    void (*ends_soon)(double seconds);
};

/* What outlives a test. */
struct session {
    const struct settings *settings;
    const struct listener *listener;
    const char *library; /* the driver, or NULL where the loader chooses */
    struct device device;

    struct cached_program *programs;
    struct worker_cache *caches;
};

enum purpose { JUDGE, LIST_CASES /* it runs only the steps */, SHOW_SOURCES };

struct assignment {
    enum purpose purpose;
    const struct test_definition *test;
    unsigned threads;
    bool shared_program;
    const char *only_cases; /* patterns, or NULL */
    struct filter skips;
    /* After a crash, the cases that earlier workers dealt with: { NAME: whether it passed } */
    const cJSON *earlier_cases;
    const cJSON *request; /* see test_request() */
};

/* Sets *cut_short if a case has left the context dead, so that a new worker must run the later ones. */
struct record *session_run(struct session *session, const struct assignment *assignment, bool *cut_short);
/* Returns the first error of releasing the context and what it holds. */
cl_int session_close(struct session *session);
