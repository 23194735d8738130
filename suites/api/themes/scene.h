/*
 * What a scenario sees. Threads and callbacks cannot be traced, so a scenario is its own reproducer: it needs
 * only this file, the C library and OpenCL. A check or call that fails ends the scenario, on any of its
 * threads, and the scene releases what it owns.
 */
#pragma once

#include <CL/cl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define FORMATS(index) __attribute__((format(printf, index, index + 1)))

enum outcome_kind {
    ENDS_WELL,
    ENDS_SKIPPED,
    ENDS_UNABLE,      /* the host lacks memory, threads or processes */
    ENDS_CALL_FAILED, /* `what` gave `error` */
    ENDS_WRONG_CODE,  /* it gave `error`, not `expected` */
    ENDS_WRONG,
    ENDS_CRASHED,
    ENDS_HUNG,
};

struct scene_outcome {
    enum outcome_kind kind;
    cl_int error, expected;
    char what[200], got[200], allowed[200];
    char doing[100];
    uint64_t checked;
    char metric[40]; /* the name of `value`, if there is one */
    double value;
};

struct scene {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* see scene_queue() */
    unsigned version;       /* 120, 200, 300 */
    unsigned effort;        /* what rounds are multiplied by */
    uint64_t random;
    void *subject; /* what a scenario leaves for its checks */
    /* Commands were terminated on purpose, after which calls on the context are implementation-defined. */
    bool terminated;
    bool abandoned; /* a thread is stuck in the driver, so nothing is released */

    void (*alive)(void *listener); /* if set, it is called as calls return, on any thread */
    void *listener;
    unsigned returns;

    cl_int error; /* for CREATE() */
    struct scene_outcome outcome;
    jmp_buf *end;
    struct possession *owned;
    size_t owned_count, owned_room;
    struct crew *crew;
    unsigned meetings;
};

/* `variant` is a row of the scenario's table. */
typedef void scenario_function(struct scene *s, int variant);

/* Each returns whether it ended well. */
bool scene_run(struct scene *s, scenario_function *run, int variant);
bool scene_close(struct scene *s);
/*
 * Runs a scenario in new processes, where it makes the first OpenCL calls. `command` and one more argument
 * must lead /proc/self/exe to scene_serve(). There scene_find_device() fills the scene in.
 */
bool scene_run_fresh(struct scene *s, const char *const *command, int variant);
int scene_serve(scenario_function *run, const char *argument);
void scene_find_device(struct scene *s);

/* ---- Judging ---- */

void scene_doing(struct scene *s, const char *format, ...) FORMATS(2);
void scene_metric(struct scene *s, const char *name, double value);
void scene_needs(struct scene *s, bool is_there, const char *capability);
_Noreturn void scene_fail(struct scene *s, enum outcome_kind kind, const char *what, const char *allowed,
                          const char *got, ...) FORMATS(5);

#define OK(s, call) must_succeed(s, #call, call)
void must_succeed(struct scene *s, const char *call, cl_int error);
void must_give(struct scene *s, const char *what, cl_int error, cl_int expected);
void must_equal(struct scene *s, const char *what, int64_t got, int64_t expected);
void must_lie_in(struct scene *s, const char *what, int64_t got, int64_t least, int64_t most);
void must_be(struct scene *s, const char *what, const void *got, const void *expected, const char *its_name);
void must_say(struct scene *s, const char *what, const char *got, const char *expected);
void must_match(struct scene *s, const char *what, const cl_uint *got, const cl_uint *expected, size_t count);

/* The answer to a query: ASK(s, cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) */
#define ASK(s, type, call, ...)                                                                              \
    __extension__({                                                                                          \
        type answer_;                                                                                        \
        memset(&answer_, 0x7B, sizeof answer_);                                                              \
        must_succeed(s, #call, call(__VA_ARGS__, sizeof answer_, &answer_, NULL));                           \
        answer_;                                                                                             \
    })
/* An array, with a NUL after it. Its size in bytes goes to *size. */
#define ASK_ARRAY(s, size, call, ...)                                                                        \
    __extension__({                                                                                          \
        size_t *size_ = size;                                                                                \
        must_succeed(s, #call, call(__VA_ARGS__, 0, NULL, size_));                                           \
        void *array_ = scene_memory(s, *size_ + 1);                                                          \
        must_succeed(s, #call, *size_ ? call(__VA_ARGS__, *size_, array_, NULL) : CL_SUCCESS);               \
        array_;                                                                                              \
    })
#define ASK_TEXT(s, ...) ((char *)ASK_ARRAY(s, &(size_t){ 0 }, __VA_ARGS__))
#define ASK_DEVICE(s, type, query) ASK(s, type, clGetDeviceInfo, (s)->device, query)

/* ---- Ownership ---- */

enum object_kind {
    A_DEVICE,
    A_CONTEXT,
    A_QUEUE,
    A_MEMORY,
    A_SAMPLER,
    A_PROGRAM,
    A_KERNEL,
    AN_EVENT,
    A_GATE,
    HOST_BYTES
};

/* CREATE(s, AN_EVENT, clCreateUserEvent, s->context) is the new object, which the scene owns. */
#define CREATE(s, kind, call, ...) scene_created(s, kind, #call, call(__VA_ARGS__, &(s)->error))
void *scene_created(struct scene *s, enum object_kind kind, const char *call, void *object);
void *scene_own(struct scene *s, enum object_kind kind, void *object);
void *scene_disown(struct scene *s, void *object);
/* Gives the scene's reference up now. */
void scene_release(struct scene *s, void *object);
/* Of all that it came to own since owned_count had that value. Their commands must be complete. */
void scene_release_since(struct scene *s, size_t owned_count);

void *scene_memory(struct scene *s, size_t size); /* zeroed, and aligned to a page from that size on */
char *scene_text(struct scene *s, const char *format, ...) FORMATS(2);
uint32_t scene_random(struct scene *s, uint32_t bound);

/* ---- Objects. Buffers hold WORDS words, which follow from a seed. ---- */

enum { WORDS = 256, WORDS_SIZE = WORDS * sizeof(cl_uint) };

/* The scene goes on in a context of its own. */
void scene_new_context(struct scene *s, cl_uint count, const cl_device_id *devices);
cl_command_queue scene_queue(struct scene *s); /* in order, and the same each time */
cl_command_queue scene_new_queue(struct scene *s, cl_command_queue_properties properties);
cl_uint *scene_words(struct scene *s, cl_uint seed);
cl_mem scene_buffer(struct scene *s, cl_uint seed);
cl_mem scene_image(struct scene *s, cl_uint seed); /* one row of WORDS pixels, in two dimensions */
void must_hold(struct scene *s, const char *what, cl_command_queue queue, cl_mem buffer,
               const cl_uint *expected);
/* The device's first `count` parts of one compute unit each. */
cl_device_id *scene_sub_devices(struct scene *s, cl_uint count);

cl_program scene_source(struct scene *s, const char *source);
cl_program scene_program(struct scene *s, const char *source, const char *options);
cl_kernel scene_kernel(struct scene *s, cl_program program, const char *name);
#define SET_ARGUMENT(s, kernel, index, value) OK(s, clSetKernelArg(kernel, index, sizeof(value), &(value)))

/* The kernel advance(words, add) makes each word 3 * word + add, so that the order of launches shows. */
extern const char advance_source[];
cl_kernel advance_kernel(struct scene *s, cl_program program, cl_mem buffer,
                         cl_uint add); /* or NULL to build it */
cl_event advance_launch(struct scene *s, cl_command_queue queue, cl_kernel kernel, cl_event after);
cl_uint *advance_words(cl_uint *words, cl_uint add);

/* ---- Events and callbacks ---- */

/*
 * A user event that gets `status` when the gate is opened. A driver may block in clFlush until then, so a
 * thread opens it after a second.
 */
struct gate {
    cl_event event;
    cl_int status, error;
    atomic_bool opened, hurried;
    bool joined;
    pthread_t opener;
};
struct gate *scene_gate(struct scene *s, cl_int status);
void scene_open_gate(struct scene *s, struct gate *gate);
/* That the command has not started. Nothing is judged once the gate is open. */
void must_be_held(struct scene *s, const char *what, const struct gate *gate, cl_event event);
cl_int event_status(struct scene *s, cl_event event);
/* Polls, without flushing, until the status is `status` or a later one. Returns it. */
cl_int await_status(struct scene *s, const char *what, cl_event event, cl_int status);

/* What a callback was told. It lasts as long as the process, since a wrong driver may call at any time. */
struct calls {
    atomic_int count, status;
    atomic_uint turn; /* rises from each call to the next, of any callback */
    void *_Atomic object;
    void *data[4]; /* for a scenario's own callback */
    struct calls *older;
};
struct calls *scene_calls(struct scene *s);
void note_call(struct calls *calls, void *object, cl_int status);
void CL_CALLBACK note_event(cl_event event, cl_int status, void *calls);
void CL_CALLBACK note_memory(cl_mem memory, void *calls);
void CL_CALLBACK note_program(cl_program program, void *calls);
/*
 * Waits for exactly `count` calls. Patience is counted in this thread's own sleeps of a millisecond, so load
 * on the host lengthens it, and it begins again with each call.
 */
enum { PATIENCE = 3000, HEAD_START = 5 /* for a driver to do what it should hold back */ };
void await_calls(struct scene *s, const char *what, const struct calls *calls, int count);
void scene_sleep(unsigned milliseconds);

/* ---- Threads ---- */

enum { CREW = 6 };

/* Runs `work` on CREW threads at once. Each has a copy of the scene, with a queue and objects of its own. */
void scene_together(struct scene *s, void (*work)(struct scene *s, unsigned thread, void *shared),
                    void *shared);
/* Returns when all of them have come this far. */
void scene_meet(struct scene *s);
