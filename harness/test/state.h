/* The inside of a running test, shared by the files of this folder alone. */
#pragma once

#include "harness/repro/trace.h"
#include "harness/results/record.h"
#include "harness/test/execute.h"

#include <setjmp.h>
#include <stdatomic.h>

struct owned {
    void (*release)(void *object);
    void *object;
};

struct test {
    const struct test_definition *definition;
    struct session *session;
    unsigned threads;
    uint64_t seed;
    struct random random;
    atomic_uint_least64_t checked;

    jmp_buf end;
    bool in_case, stopped;
    char *skipped;
    cJSON *record;
    char *doing;

    cl_command_queue queue;
    struct owned *owned;
    size_t owned_count, owned_capacity;
};

/* Takes `message` over. */
_Noreturn void test_end(struct test *t, enum status status, char *message);
/* The record's member of that name, an object made on first use. */
cJSON *test_section(struct test *t, const char *name);
void test_alive(struct test *t);
/*
 * Gives this thread the default rounding, with subnormals. The references need both, and merely loading a
 * library that was linked with -ffast-math can take them away.
 */
void restore_arithmetic(void);

/* Waits for the test's queues, then releases what it came to own since `mark`. */
cl_int test_unwind(struct test *t, size_t mark);
void session_release_slots(struct session *session);
void session_release_programs(struct session *session);

/*
 * For --repeat: keeps the faster of a benchmark's two records in `record`, with an interval that spans
 * both.
 */
void bench_join_run(cJSON *record, const cJSON *earlier);
