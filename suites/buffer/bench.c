/* The speed of copies and fills, aligned and not. Each counts the bytes that it writes. */
#include "harness/test/expect.h"
#include "reference/box.h"
#include "suites/engines/pass.h"

enum { SLACK = 128, ROW = 4096, ROW_GAP = 64 };
enum command { COPY, COPY_RECT, FILL };

static const struct movement {
    const char *name;
    enum command command;
    size_t from, to, pattern_size;
    bool smoke;
} movements[] = {
    { "copy/aligned", COPY, .from = 0, .to = 0, .smoke = true },
    { "copy/align4", COPY, .from = 4, .to = 8 },
    { "copy/unaligned_alike", COPY, .from = 1, .to = 1 },
    { "copy/unaligned", COPY, .from = 1, .to = 6 },
    { "rect/aligned", COPY_RECT, .from = 0, .to = 0 },
    { "rect/unaligned", COPY_RECT, .from = 1, .to = 6 },
    { "fill/pattern1/aligned", FILL, .to = 0, .pattern_size = 1 },
    { "fill/pattern1/unaligned", FILL, .to = 1, .pattern_size = 1 },
    { "fill/pattern4/aligned", FILL, .to = 0, .pattern_size = 4 },
    { "fill/pattern4/unaligned", FILL, .to = 4, .pattern_size = 4 },
    { "fill/pattern16/aligned", FILL, .to = 0, .pattern_size = 16 },
    { "fill/pattern128/aligned", FILL, .to = 0, .pattern_size = 128 },
};

struct operands {
    size_t size;
    size_t region[3]; /* a linear command is one row */
    uint8_t *input;   /* the source's bytes, or the pattern */
    cl_mem source;
};

static void enqueue_movement(struct test *t, const struct work *work, struct launch *launch)
{
    const struct movement *m = test_definition(t)->row;
    const struct operands *o = work->state;
    cl_command_queue queue = launch_queue(launch);
    cl_mem target = work->outputs[0];
    if (m->command == FILL)
        CHECK_CL(t, clEnqueueFillBuffer(queue, target, o->input, m->pattern_size, m->to, o->size, 0, NULL,
                                        launch_event(launch)));
    else if (m->command == COPY)
        CHECK_CL(t, clEnqueueCopyBuffer(queue, o->source, target, m->from, m->to, o->size, 0, NULL,
                                        launch_event(launch)));
    else
        CHECK_CL(t, clEnqueueCopyBufferRect(queue, o->source, target, (size_t[3]){ m->from },
                                            (size_t[3]){ m->to }, o->region, ROW, 0, ROW - ROW_GAP, 0, 0,
                                            NULL, launch_event(launch)));
}

static struct work sized_movement(struct test *t, size_t size)
{
    const struct movement *m = test_definition(t)->row;
    struct operands *o = test_alloc(t, sizeof *o);
    const size_t rows = m->command == COPY_RECT ? size / ROW : 1;
    *o = (struct operands){ .region = { rows > 1 ? ROW - ROW_GAP : size - SLACK, rows, 1 } };
    o->size = o->region[0] * rows;
    o->input = test_random_bytes(t, m->command == FILL ? m->pattern_size : size);
    if (m->command == FILL)
        o->input[0] = (uint8_t)~POISON_BYTE;
    else
        o->source = test_input_buffer(t, o->input, size);
    return (struct work){ .amount = (double)o->size,
                          .state = o,
                          .enqueue = enqueue_movement,
                          .outputs = { test_buffer(t, o->size + SLACK) } };
}

static struct work setup_movement(struct test *t)
{
    return sized_movement(
        t, fitting_bytes(t, MIN(bench_size_beyond_cache(t), (size_t)256 << 20), sized_movement));
}

static void check_movement(struct test *t, const struct work *work)
{
    const struct movement *m = test_definition(t)->row;
    const struct operands *o = work->state;
    uint8_t *expected = memset(test_alloc(t, o->size + SLACK), POISON_BYTE, o->size + SLACK);
    if (m->command == FILL)
        pattern_fill(expected + m->to, o->size, o->input, m->pattern_size);
    else
        box_copy((struct view){ expected + m->to, o->region[0], 0 },
                 (struct view){ o->input + m->from, ROW, 0 }, o->region, 1);
    expect_bytes(t, "the destination", test_read(t, work->outputs[0]), expected, o->size + SLACK);
}

TESTS(buffer_benchmarks)
{
    for (const struct movement *m = movements; m < movements + COUNT_OF(movements); m++)
        bench_add(
            (struct test_definition){
                .why = "Bytes written in a second by one copy or fill that is larger than the caches.",
                .row = m,
                .smoke = m->smoke,
                .cost = 1 },
            BYTES_PER_SECOND, setup_movement, check_movement, "buffer/%s", m->name);
}
