/*
 * What the sweep engine's files share. A part is cut into blocks. A thread makes a block's inputs (inputs.c),
 * sends it through the device (stream.c) and checks what comes back (check.c) while its next block runs.
 */
#pragma once

#include "suites/engines/sweep.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    MAX_LANES = 16,
    MOST_KERNELS = 3, /* of a form */
    /* The device compares tiles of uint4s; a work-item takes one column. */
    TILE_ROWS = 16,
    TILE_COLUMNS = 32,
    TILE_SIZE = TILE_ROWS * TILE_COLUMNS * sizeof(cl_uint4),
};

struct call_error {
    cl_int code;
    const char *call;
};

/* ---- A form on a device (program.c) ---- */

struct compiled_form {
    const struct sweep_form *form;
    size_t number;      /* among the program's forms */
    cl_program helpers; /* has the kernels of engines/sweep_stream.cl, if they were asked for */
    /* Those that hold a width to run, or NULL. Threads share them, as a driver may compile for each object.
     */
    cl_kernel kernels[MOST_KERNELS];
    size_t group_size;
    bool on_cpu;
    unsigned widths[WIDTH_COUNT], width_count; /* those to run, narrowest first */
};

/* Where a launch's data is in its one buffer, in bytes: the report, each width's results, room, arguments. */
struct layout {
    size_t inputs;
    size_t first_width, stride;            /* width k's results are at first_width + k * stride ... */
    size_t results[SWEEP_MAX_RESULTS + 1]; /* ... plus these, each followed by a guard up to the next */
    size_t room, arguments[SWEEP_MAX_ARGUMENTS];
    size_t size;
};

static inline unsigned form_result_count(const struct sweep_form *form)
{
    return form->pointer == SWEEP_NO_POINTER ? 1 : 2;
}

/* How many inputs go into one result at this width. */
static inline unsigned form_inputs_per_result(const struct sweep_form *form, unsigned width)
{
    return form->shape == SWEEP_REDUCING ? width : 1;
}

/* Skips if the device cannot have the form. Layouts and partitions can use the result uncompiled. */
struct compiled_form form_choose(struct test *t, const struct sweep *sweep);
void form_compile(struct test *t, const struct sweep *sweep, bool with_helpers,
                  struct compiled_form *compiled);
/* The expression for this width, with `$` replaced. */
char *form_expression(struct test *t, const struct sweep_form *form, unsigned width);
struct layout form_layout(const struct compiled_form *compiled, size_t inputs, bool compared_on_device);
/* Enqueues its kernels, in a grid that would serve `most_inputs` (any thread). */
struct call_error form_launch(const struct compiled_form *compiled, cl_command_queue queue, cl_mem memory,
                              const struct layout *layout, size_t most_inputs);
/* Like test_set_arguments(), for any thread. */
cl_int set_kernel_arguments(cl_kernel kernel, const struct argument *arguments, size_t count);

/* ---- Blocks and their inputs (inputs.c) ---- */

/* How one part is run. Nothing in it depends on the number of threads. */
struct partition {
    const struct sweep *sweep;
    const struct sweep_part *part;
    const struct compiled_form *compiled;
    uint64_t seed;
    uint64_t block_count;
    size_t block_inputs; /* the most of the part's inputs in one block */
    bool compared_on_device, counted_on_device, varied_on_device;
    /* All blocks use the grids of the largest: PoCL 3.1 aborts if a kernel runs in two sizes at once. */
    struct layout largest;
};

struct block {
    uint64_t number,
        first;    /* `first` numbers its inputs for the hash, and is the first one's if they are in order */
    size_t count; /* of the part's inputs. The last is repeated to fill a row. */
    size_t mixed; /* where the mixed copies of an every_lane part start, or else layout.inputs */
    struct layout layout;

    /* On the host */
    void *arguments[SWEEP_MAX_ARGUMENTS]; /* NULL where the device counts them out; the drawn rows where it
                                             varies them */
    uint16_t *origins;                    /* for each input from `mixed` on, which of the first it copies */
};

enum { MIXED_COPIES = MAX_LANES, MAX_ORIGINS = MIXED_COPIES * SWEEP_BATCH };

/* With the cheapest blocks for the kind of device. A trial may show that they must be smaller. */
struct partition partition_part(const struct sweep *sweep, const struct sweep_part *part,
                                const struct compiled_form *compiled, const struct device *device,
                                enum level level, uint64_t seed);
/* Gives each block that many batches. The inputs and their results stay the same. */
void partition_resize(struct partition *partition, size_t batches);
struct block partition_block(const struct partition *partition, uint64_t number);
void block_make_inputs(const struct partition *partition, struct block *block);
/* Inputs `first` to `first + count - 1` of a block of a part without `fill`. */
void block_count_out(const struct partition *partition, const struct block *block, size_t first, size_t count,
                     void *const arguments[]);

/* For a varied part: how many inputs are drawn for the block; drawing them; and, as above, varying them. */
size_t block_drawn_count(const struct block *block);
void block_draw(const struct partition *partition, const struct block *block);
void block_vary(const struct partition *partition, const struct block *block, size_t first, size_t count,
                void *const arguments[]);

/* ---- Through the device (stream.c). Those without `t` are for any thread. ---- */

/* A queue with its buffers, which carries one block at a time. */
struct stream;
enum { STREAMS_PER_THREAD = 2 };

/* STREAMS_PER_THREAD for each of test_threads(). They and their memory stay with the worker. */
struct stream **streams_open(struct test *t);
void stream_take_helpers(struct test *t, struct stream *stream, const struct partition *partition);
/* These return false after an OpenCL error. stream_send() does not wait. */
bool stream_reserve(struct stream *stream, const struct partition *partitions,
                    size_t count); /* memory for any of them */
bool stream_send(struct stream *stream, const struct partition *partition, uint64_t block_number);
bool stream_wait(struct stream *stream);
const struct block *stream_block(const struct stream *stream);
/* Width k's results and guards: the first width's, if the device found them equal. NULL on an error. */
const unsigned char *stream_results(struct stream *stream, const struct partition *partition, unsigned k);
struct call_error stream_error(const struct stream *stream);

/* ---- Checking (check.c) and reporting (report.c) ---- */

/* The vector that holds a wrong result, or a write beyond the results. */
struct failure {
    bool found, stray_write;
    uint64_t block;
    unsigned width, lane;
    size_t position; /* of the wrong result in its block */
    uint64_t arguments[SWEEP_MAX_ARGUMENTS][MAX_LANES],
        results[SWEEP_MAX_RESULTS][MAX_LANES]; /* packed arrays */
};

/* A flag for each result of a block. */
struct flags {
    bool *set;
    bool dirty; /* or else none is set */
};

/* How many results of a part were wrong so far in each width. All threads share it. */
struct wrong_counts {
    _Atomic uint64_t of[WIDTH_COUNT];
    uint64_t budget; /* a width is given up when it reaches this */
};

/* One thread's findings in a part, and its room for batches. */
struct checker {
    const struct partition *partition;
    unsigned thread;
    struct wrong_counts *counts;
    uint64_t checked, hash;
    struct failure failures[WIDTH_COUNT]; /* the thread's first in each width */
    bool strayed[WIDTH_COUNT];
    struct flags first_width, other_width; /* the wrong results of the block in hand */

    /* Packed arrays. Their alignment suits vector loads. */
    _Alignas(64) uint64_t counted[SWEEP_MAX_ARGUMENTS][SWEEP_BATCH];
    uint64_t arguments[SWEEP_MAX_ARGUMENTS][SWEEP_BATCH], results[SWEEP_MAX_RESULTS][SWEEP_BATCH];
    size_t positions[SWEEP_BATCH];
};

/* Checks the results of the block's k-th width, beside those of its first, which must be checked before. */
void check_width(struct checker *checker, const struct block *block, unsigned k, const unsigned char *results,
                 const unsigned char *first_results);

/* The first byte after a width's results that is not poison, or NULL. */
const unsigned char *find_stray_write(const struct sweep_form *form, unsigned width,
                                      const struct layout *layout, const unsigned char *results);

/* Also runs the call again, for `clvet repro`. The caller adds the count. */
struct finding describe_failure(struct test *t, const struct partition *partition,
                                const struct failure *failure);

/* ---- Running a form in some widths (run.c), for the cases (cases.c) ---- */

/* What one width gave in all parts. */
struct width_findings {
    const char *case_name;
    uint64_t wrong;
    bool strayed, stopped_early;
    struct failure first;
    const struct partition *partition; /* that holds the first */
};

/* What a test's sweeps have come to so far. */
struct totals {
    uint64_t inputs, inputs_done, hash;
    bool incomplete; /* the hash lacks some results */
};

struct form_run {
    /* The caller sets these, and the names of the cases. */
    const struct sweep *sweep;
    uint64_t seed;
    struct totals *totals;
    struct compiled_form compiled;
    struct width_findings findings[WIDTH_COUNT]; /* for each of compiled.widths */

    struct partition partitions[SWEEP_MAX_PARTS];
    size_t partition_count;
    struct stream **streams;
    /* Pinning memory can take as long as compiling, so a thread does it meanwhile. */
    unsigned large_streams;
    pthread_t thread;
    bool thread_runs;
};

/* Compiles the form and runs every part. */
void form_run_all(struct test *t, struct form_run *run);
/* Waits for what form_run_all() left running if it failed. */
void form_run_settle(void *context);
/* Under `clvet repro`, whether there is a failure to reproduce, so that the search can end. */
bool form_run_has_reproduced(struct test *t, const struct form_run *run);

/* A test file in piglit's format that makes just the call that failed, or NULL where that takes more. */
const char *single_call_file(struct test *t, const struct sweep *sweep, const struct sweep_form *form,
                             const struct failure *failure, const struct sweep_expectation *expectation);
