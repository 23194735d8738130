/* The inside of a running test, shared by the files of this folder alone. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/test/execute.h"

#include <setjmp.h>
#include <stdatomic.h>

struct owned {
    void (*release)(void *object);
    void *object;
};

struct test {
    const struct test_definition *definition;
    const struct assignment *assignment;
    struct session *session;
    atomic_uint_least64_t checked;
    struct record *record;
    cJSON *metrics;
    unsigned searches; /* calls of bench_search() so far */

    /* Of the case that is running. */
    const char *case_name; /* NULL outside the named ones */
    jmp_buf *end;
    enum status status;
    uint64_t seed;
    struct random random;
    char *doing;

    cJSON *case_names; /* an object used as a set */
    uint64_t checked_in_steps;
    bool has_plain_cases, any_selected, step_selected, cut_short;

    cl_command_queue queue;
    struct owned *owned;
    size_t owned_count, owned_capacity;
};

/* Runs the test's function and its cases, and completes the record's outcome. */
void test_run_cases(struct test *t);
/* Each takes `outcome` over. The first lets the case go on. */
void test_note_outcome(struct test *t, struct outcome outcome);
_Noreturn void test_end(struct test *t, struct outcome outcome);
/* Of a valid call that gave an error. `file` may be NULL. */
struct outcome refused_call(cl_int error, const char *call, const char *file, int line);

void test_alive(struct test *t);
/*
 * Gives this thread the default rounding, with subnormals. The references need both, and merely loading a
 * library that was linked with -ffast-math can take them away.
 */
void restore_arithmetic(void);

struct call_error {
    const char *call; /* NULL if none failed */
    cl_int error;
};
/* What test_note_release() has noted. */
struct call_error take_release_error(void);
/* Waits for the test's queues, then releases what it came to own since `mark`. */
struct call_error test_unwind(struct test *t, size_t mark);
void session_release_caches(struct session *session);
void session_release_programs(struct session *session);

/* Puts the figure in front of the record's summary. */
void bench_summarize(struct record *record, const cJSON *metrics);
