/* A command buffer beside a host model of it. Each kind of memory has the same size, in rows of pixels. */
#pragma once

#include "suites/api/features/features.h"

#define COMMAND_BUFFERS "cl_khr_command_buffer"
#define REVISION(patch) CL_MAKE_VERSION(0, 9, patch)

enum {
    DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES = 0x129A,
    DEVICE_COMMAND_BUFFER_CAPABILITIES = 0x12A9,
    DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES = 0x12AA,
    CAPABILITY_SIMULTANEOUS_USE = 1 << 2,
    CAPABILITY_OUT_OF_ORDER = 1 << 3, /* before 0.9.6 */
    CAPABILITY_MULTIPLE_QUEUE = 1 << 4,
    COMMAND_BUFFER_FLAGS = 0x1293,
    FLAG_SIMULTANEOUS_USE = 1 << 0,
    FLAG_MUTABLE = 1 << 1,
};

enum {
    SIDE = 16,
    PIXEL = 4,
    ROW = SIDE * PIXEL,
    WORDS = SIDE * SIDE,
    SIZE = WORDS * PIXEL,
    MOST_COMMANDS = 48
};

enum place { BUFFER_A, BUFFER_B, BUFFER_C, IMAGE_A, IMAGE_B, SVM_A, SVM_B, PLACE_COUNT };

/* The first three need only buffers, and move the same bytes on every driver. */
enum command_kind {
    KERNEL,
    COPY,
    FILL,
    COPY_RECT,
    TO_IMAGE,
    COPY_IMAGE,
    FROM_IMAGE,
    FILL_IMAGE,
    SVM_COPY,
    SVM_FILL,
    COMMAND_KINDS
};

struct command {
    enum command_kind kind;
    enum place from, to;
    size_t from_origin[3], to_origin[3], region[3]; /* in an image's pixels, and else in bytes */
    size_t period;
    uint8_t pattern[128];
    cl_uint colour[4];

    /* Of the kernel `mix_words`. */
    cl_uint factor;
    size_t offset, items, group;
    const cl_ulong *properties;
    void **handle; /* where it is to be left, or NULL */
};

enum ordering { BY_SYNC_POINTS, BY_BARRIERS, BY_THE_QUEUE };

struct recording {
    /* The caller may set these. */
    enum ordering ordering;
    cl_command_queue_properties queue_properties;
    cl_bitfield flags;
    bool two_queues; /* which take the commands in turn */
    bool reruns; /* with simultaneous use if offered, so that only one case needs a run to be over in time */
    bool one_kernel; /* serves all launches, each with other arguments */

    struct test *t;
    cl_version revision;
    cl_command_queue queues[2];
    void *commands;            /* released with the case, unless the test has set it to NULL */
    cl_kernel kernel;          /* of the latest launch */
    void *memory[PLACE_COUNT]; /* a cl_mem or an SVM pointer */
    uint8_t *model[PLACE_COUNT];
    struct command list[MOST_COMMANDS];
    size_t count;
    cl_uint *points; /* one for each command */
};

/* Calls clCommandNAMEKHR as the device's revision has it. */
#define RECORD_IN(r, commands, queue, name, ...)                                                             \
    ((r)->revision >= REVISION(5) ? clCommand##name##KHR_0_9_5(commands, queue, NULL, __VA_ARGS__)           \
                                  : clCommand##name##KHR_0_9_0(commands, queue, __VA_ARGS__))

/* Skips where the device cannot have such a queue or flags. */
struct recording *start_recording(struct test *t, struct recording wanted);
/* Makes it at its first use. Skips where the device lacks the kind. */
void *memory_at(struct recording *r, enum place place);
struct command random_command(struct recording *r, enum command_kind kind);
/* After the one before it. Returns the model's copy. */
struct command *record(struct recording *r, struct command command);
void finalize(struct recording *r);
/* Both for a recording of a kernel, a copy and a fill. */
struct recording *finalized_sample(struct test *t, struct recording wanted);

/* Gives all memory new random bytes. */
void renew_memory(struct recording *r);
void run_model(struct recording *r);
void expect_model(struct recording *r);
/* Runs the command buffer and the model, waits, and compares them. */
void run_and_compare(struct recording *r);
