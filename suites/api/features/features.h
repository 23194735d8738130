/* What the tests of optional features and extensions share. */
#pragma once

#include "harness/test/expect.h"
#include "suites/engines/timed_event.h"

/* Of an extension that the device lists. Skips where the device cannot tell. */
cl_version extension_revision(struct test *t, const char *extension);
/* Skips unless the device's answer to a query of a bit field has all of these bits. */
#define REQUIRE_BITS(t, query, bits) require_bits(t, query, #query, bits, #bits)
void require_bits(struct test *t, cl_device_info query, const char *query_name, cl_bitfield bits,
                  const char *name);

/* A kernel of api/features/words.cl. */
cl_kernel words_kernel(struct test *t, const char *name);

/* It is released with the case but never finished, which the host may not do to a queue on the device. */
void own_unfinished_queue(struct test *t, cl_command_queue queue);

/* Skips unless the device has SVM with these flags. It is freed with the case. */
void *svm_allocation(struct test *t, cl_svm_mem_flags flags, size_t size, cl_uint alignment);
void require_svm_flags(struct test *t, cl_svm_mem_flags flags);
/* The size of the device's largest type, which is the default alignment of an allocation. */
cl_uint largest_type_size(struct test *t);

/* ---- Queries ---- */

typedef cl_int info_function(const void *subject, cl_uint name, size_t room, void *value, size_t *size);
struct question {
    info_function *ask;
    const void *subject;
    cl_uint name;
};
struct question device_question(struct test *t, cl_device_info name);
struct question platform_question(struct test *t, cl_platform_info name);
struct question queue_question(cl_command_queue queue, cl_command_queue_info name);

/* The whole answer. Fails unless it has the size that was announced, and nothing is written after it. */
const void *whole_answer(struct test *t, struct question question, size_t *size);
/* These also judge its size, and its value where `expected` is not NULL. */
const void *expect_answer(struct test *t, struct question question, const void *expected, size_t size);
#define EXPECT_ANSWER(t, question, type, value) expect_answer(t, question, &(type){ value }, sizeof(type))
/* For a handle or an address, which a reproducer has its own of. */
void expect_handle(struct test *t, struct question question, const void *expected);

/* ---- Events ---- */

/* Waits for the event, and judges its command type and its queue. `t` takes it over. */
void expect_event(struct test *t, cl_event event, cl_command_type type, cl_command_queue queue);
/* That the event's profiling times do not fall, from CL_PROFILING_COMMAND_QUEUED to `last`. */
void expect_rising_times(struct test *t, cl_event event, cl_profiling_info last);

/* A user event to hold commands back. Open it before anything may fail, or the case waits for its watchdog.
 */
struct timed_event *close_gate(struct test *t);
void open_gate(struct test *t, struct timed_event *gate);
/* Gives the command time to run, opens the gate, and fails if its event was complete before that. */
void expect_held_back(struct test *t, struct timed_event *gate, cl_command_queue queue, cl_event event);

/* ---- Calls that must be refused ---- */

/* Each file has its own: valid objects, with which the rows of a table make their calls. */
struct fixture;
struct refusal {
    const char *name;
    cl_int (*attempt)(struct fixture *f);
    cl_int error;
};

/*
 * `rows(as)` lists as(name, error, an expression that makes the call and may use `f`). This defines the array
 * `table`.
 */
#define REFUSALS(table, rows)                                                                                \
    rows(REFUSAL_FUNCTION) static const struct refusal table[] = { rows(REFUSAL_ROW) }
#define REFUSAL_FUNCTION(name, error, ...)                                                                   \
    static cl_int attempt_##name(__attribute__((unused)) struct fixture *f)                                  \
    {                                                                                                        \
        return __VA_ARGS__;                                                                                  \
    }
#define REFUSAL_ROW(name, error, ...) { #name, attempt_##name, error },

/*
 * Makes the call. Unless it was accepted, still_works(f) then shows that it changed nothing, before its code
 * is judged.
 */
void expect_refused(struct test *t, const struct refusal *refusal, struct fixture *f,
                    void (*still_works)(struct fixture *f));
/* A case for each row, with the row as its context. */
#define REFUSAL_CASES(t, run, table)                                                                         \
    for (size_t row = 0; row < COUNT_OF(table); row++)                                                       \
    test_case(t, run, &(table)[row], "%s", (table)[row].name)
