/*
 * What a running test sees. `t` owns all that it hands out and releases it when the case ends. A call that
 * fails ends the case, so nothing here returns an error. Only functions marked "any thread" may be called
 * from a task of test_parallel().
 */
#pragma once

#include "harness/base/conditions.h"
#include "harness/base/kind.h"
#include "harness/device/device.h"
#include "harness/test/catalog.h"
#include "reference/random.h"

#include <cJSON.h>

/* ---- The test itself (any thread) ---- */

const struct test_definition *test_definition(const struct test *t);
/* Its parameters, which must have been given with this type: TEST_PARAMETERS(t, struct fill)->size */
#define TEST_PARAMETERS(t, type) ((const type *)test_parameters(t, #type))
const void *test_parameters(const struct test *t, const char *type) __attribute__((returns_nonnull));
const struct device *test_device(const struct test *t);
enum level test_level(const struct test *t);
/* The one of three sizes that goes with the level. */
uint64_t test_size(const struct test *t, uint64_t smoke, uint64_t standard, uint64_t exhaustive);
/* Made from --seed, the test's name and the case's. */
uint64_t test_seed(const struct test *t);
/* The user's --build-options, or "". test_program() adds them itself. */
const char *test_build_options(const struct test *t);
/* True under `clvet repro`: a test with large inputs should then fail on as few of them as it can. */
bool test_reproducing(const struct test *t);
/* What a command of the test's own suite asks of it, through struct attempt; NULL in an ordinary run. */
const cJSON *test_request(const struct test *t);
/* Tells that command at once, so that a crash does not lose it. Takes `value` over. */
void test_reply(struct test *t, cJSON *value);

/* Counts inputs that were really judged. A test that ends with none is an error, not a pass. */
void test_checked(struct test *t, uint64_t count);
/* Tells the supervisor that the test is alive, and how far it is (0 to 1). Builds and reads do so too. */
void test_progress(struct test *t, double fraction);

/*
 * For a case with little left to do: until it ends, this many seconds without progress are
 * a hang, or a twenty-fourth of --timeout if that is more.
 */
void test_ends_soon(struct test *t, double seconds);

/* ---- Cases ---- */

/*
 * Runs run(t, context) as the case TEST:NAME, with its own seed, objects and result. A failure or a skip ends
 * only the case. What runs outside any case is the case "main", whose failure ends the test.
 *
 * A case may be passed over: when the user names another, or when a new worker goes on after a crash. So a
 * case uses nothing that another case made or changed, and the code around the cases does not depend on
 * whether they ran. Users keep names in baselines: a name is unique in its test, and the same on every host.
 * It is put in lower case, with '_' for any run of characters other than letters, digits and ".+-/".
 *
 * Inside a case or a benchmark, this is a plain call of `run`.
 */
typedef void case_function(struct test *t, const void *context);
void test_case(struct test *t, case_function *run, const void *context, const char *name_format, ...)
    PRINTF_LIKE(4);
/*
 * A case whose work later cases use. It always runs, unless it has already killed a worker, and what it
 * allocates lasts for the rest of the test. Returns whether it ran to its end. A pattern that names it also
 * selects the cases up to the next step.
 */
bool test_step(struct test *t, void (*run)(struct test *t, void *context), void *context,
               const char *name_format, ...) PRINTF_LIKE(4);
/* Whether the user's patterns select the case of that name, for work that several cases share. */
bool test_case_selected(struct test *t, const char *name);

/* Whether the skips file names it, so that shared work must leave its part out too. */
bool test_case_excluded(struct test *t, const char *name);

/* Says what the case is doing, such as the offset that it has reached, for the report of a failure. */
void test_doing(struct test *t, const char *format, ...) PRINTF_LIKE(2);

/* ---- Ending a case ---- */

_Noreturn void test_fail(struct test *t, const char *format, ...) PRINTF_LIKE(2); /* with a wrong result */
_Noreturn void test_fail_as(struct test *t, enum failure_kind kind, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void test_skip(struct test *t, const char *format, ...) PRINTF_LIKE(2);  /* "needs ..." */
_Noreturn void test_error(struct test *t, const char *format, ...) PRINTF_LIKE(2); /* clvet cannot go on */
/* Skips unless the device has the capabilities, written as for test_definition.needs. */
void test_require(struct test *t, const char *needs);

/* Fails the case with the call's name, place and error unless it returns CL_SUCCESS. */
#define CHECK_CL(t, call) test_check_call(t, call, #call, __FILE__, __LINE__)
/* For a call that gives its error through a pointer. */
#define CHECK_CREATED(t, call_name, error) test_check_call(t, error, call_name, __FILE__, __LINE__)
void test_check_call(struct test *t, cl_int error, const char *call, const char *file, int line);

/* ---- What the record holds besides the verdict. All of it is kept when the test fails. ---- */

void test_metric(struct test *t, const char *name, double value);
void test_metric_text(struct test *t, const char *name, const char *format, ...) PRINTF_LIKE(3);
void test_metric_json(struct test *t, const char *name, cJSON *value); /* takes `value` over */
/* A few words for the test's line on the terminal, like "worst 1.5 ULP". */
void test_summary(struct test *t, const char *format, ...) PRINTF_LIKE(2);
/* Says that no result could be wrong here. Unless it fails, the test then counts as a measurement. */
void test_only_measures(struct test *t);
/* How many of something the device offers, such as image formats. A baseline holds later runs to it. */
void test_capability(struct test *t, const char *name, uint64_t count);

/* ---- Host memory ---- */

/* Zeroed, and page-aligned if it is large. */
void *test_alloc(struct test *t, size_t size) __attribute__((returns_nonnull));
void *test_random_bytes(struct test *t, size_t size);
struct random *test_random(struct test *t); /* seeded with test_seed() */
char *test_format(struct test *t, const char *format, ...) PRINTF_LIKE(2) __attribute__((returns_nonnull));

struct text {
    char *data; /* start from { 0 } */
    size_t length, capacity;
};
void test_append(struct test *t, struct text *text, const char *format, ...) PRINTF_LIKE(3);

/* ---- Ownership ---- */

/* Runs release(object) when the test ends, after its queues have finished, newest first. */
void test_defer(struct test *t, void (*release)(void *object), void *object);
/* For such a function, which cannot end the case: RELEASE(clReleaseEvent, event) fails it afterwards. */
#define RELEASE(call, object) test_note_release(#call, call(object))
void test_note_release(const char *call, cl_int error);
/* For OpenCL objects that a test creates with a call of its own. Each returns its argument. */
cl_mem test_own_memory(struct test *t, cl_mem object);
cl_event test_own_event(struct test *t, cl_event object);
cl_sampler test_own_sampler(struct test *t, cl_sampler object);
cl_program test_own_program(struct test *t, cl_program object);
cl_kernel test_own_kernel(struct test *t, cl_kernel object);
/* In a loop: test_release_to(t, mark) frees all that `t` came to own since test_mark(). */
size_t test_mark(struct test *t);
void test_release_to(struct test *t, size_t mark);
/*
 * A pointer, at first NULL, that outlives the test, for what is costly to make (pinned memory). `key` is
 * the address of a static. release(pointer) runs when the context goes.
 */
void **test_worker_cache(struct test *t, const void *key, void (*release)(void *object));

/* ---- Queues and queries ---- */

cl_command_queue test_queue(struct test *t); /* in order; the one that the helpers below use */
cl_command_queue test_new_queue(struct test *t, cl_command_queue_properties properties);
void test_finish(struct test *t);

/* TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_SAMPLERS) is that query's value. */
#define TEST_QUERY(t, type, query) (*(type *)test_query(t, query, #query, &(type){ 0 }, sizeof(type)))
void *test_query(struct test *t, cl_device_info query, const char *name, void *value, size_t size);

/* ---- Buffers ---- */

/* As a half, float or double, poison is huge and finite: no tolerance takes it for a zero or a NaN. */
enum { POISON_BYTE = 0x7B, GUARD_SIZE = 256 };
bool is_poison(const void *bytes, size_t size);

/*
 * Each has GUARD_SIZE poisoned bytes after `size`, which test_read() checks. A size past the device's
 * limit is a skip that says so.
 */
cl_mem test_buffer(struct test *t, size_t size); /* poisoned throughout */
cl_mem test_input_buffer(struct test *t, const void *data, size_t size);
/* That skip alone, for a test that creates a buffer itself. */
void test_require_buffer(struct test *t, size_t size);
void test_poison(struct test *t, cl_mem buffer);
void test_write(struct test *t, cl_mem buffer, size_t offset, const void *data, size_t size);
/* A host copy of all of a buffer from test_buffer() or test_input_buffer(). Fails if the guard changed. */
void *test_read(struct test *t, cl_mem buffer);

/* ---- Programs and kernels ---- */

struct source {
    const char *prelude;  /* generated text that goes first: #defines, or whole kernels */
    const char *files[4]; /* under kernels/, like "image/read.cl", joined in order */
    const char *options;
    bool modern; /* the device's highest OpenCL C, where 1.2 is not enough */
    bool bare;   /* fp16 and fp64 are not enabled: the text is a user's, and keeps its line numbers */
};

/*
 * Builds by the route of --via, with fp16 and fp64 enabled where the device has them. The worker keeps its
 * latest programs, and refusals, so tests that ask for the same source compile it once.
 */
cl_program test_program(struct test *t, struct source source);
/*
 * For the program of a whole group. NULL means that the test is to build its own part alone: because no other
 * test of the group runs, or because the compiler refused this program, crashed on it or hung. That is a
 * failure of driver/shared_program/GROUP, so the source must be valid on this device.
 */
cl_program test_shared_program(struct test *t, struct source source);
/* For a probe of something that no specification promises: NULL if it does not build. */
cl_program test_optional_program(struct test *t, struct source source);
/* The text of a file under kernels/, for a test that calls the compiler itself. */
const char *test_kernel_text(struct test *t, const char *file);
cl_kernel test_kernel(struct test *t, cl_program program, const char *name);
/* The largest work-group that this kernel can have along dimension 0, up to `wanted`. */
size_t test_group_size(struct test *t, cl_kernel kernel, size_t wanted);

struct argument {
    size_t size;
    const void *value;
};
#define ARG(variable) ((struct argument){ sizeof(variable), &(variable) })
#define ARG_VALUE(type, value) ((struct argument){ sizeof(type), &(type){ value } })
#define ARG_LOCAL(size) ((struct argument){ size, NULL })
/* Sets arguments 0, 1, ...: TEST_ARGS(t, kernel, ARG(in), ARG(out), ARG_VALUE(cl_uint, 7)) */
#define TEST_ARGS(t, kernel, ...)                                                                            \
    test_set_arguments(t, kernel, (struct argument[]){ __VA_ARGS__ },                                        \
                       sizeof((struct argument[]){ __VA_ARGS__ }) / sizeof(struct argument))
void test_set_arguments(struct test *t, cl_kernel kernel, const struct argument *arguments, size_t count);

/* The number of dimensions is that of the sizes in `global`. Without `local` the driver chooses. */
struct grid {
    size_t global[3], local[3], offset[3];
};
#define GRID_1D(items, group) ((struct grid){ .global = { items }, .local = { group } })
/* Enqueues on test_queue() and does not wait. */
void test_launch(struct test *t, cl_kernel kernel, struct grid grid);
/*
 * A launch that counts as part of building the group's program, for a kernel that holds other tests' code
 * too. It waits, and false means the same as NULL from test_shared_program().
 */
bool test_shared_launch(struct test *t, cl_kernel kernel, struct grid grid);
/* Like test_launch() on any queue, returning the error (any thread). `event` may be NULL. */
cl_int enqueue_grid(cl_command_queue queue, cl_kernel kernel, const struct grid *grid, cl_event *event);

/* ---- Threads ---- */

/* How many threads this test may use (any thread). Results must not depend on it. */
unsigned test_threads(const struct test *t);
/*
 * Runs task(context, index, thread) for every index below `count`, handed out in rising order, with
 * `thread` below test_threads(). A task that returns non-zero stops the handing out; the value of the
 * lowest such index is returned. A finished task counts as progress.
 */
int test_parallel(struct test *t, size_t count, int (*task)(void *context, size_t index, unsigned thread),
                  void *context);

/*
 * The arguments of /proc/self/exe, up to a NULL, for a new process that sees this driver alone and runs the
 * definition's `fresh` function. The caller adds one more, which that function gets.
 */
const char *const *test_fresh_command(struct test *t);
