/*
 * Commands on buffers too large to model. At the exhaustive level both sizes and offsets pass 4 GiB, where
 * the device allows. Contents are a function of the offset, and are written and checked a chunk at a time.
 */
#include "suites/buffer/store.h"

enum { MIB = 1 << 20, CHUNK = 4 * MIB, PATTERN_SIZE = 16, MARGIN = 1 << 14 };

/* Byte i of a stream is the same whatever range is asked for. With a period, it repeats. */
struct stream {
    uint64_t seed;
    size_t period;
};

static void stream_bytes(struct stream stream, size_t offset, size_t size, uint8_t *to)
{
    for (size_t end = offset + size; offset < end;) {
        uint64_t word = random_mix(stream.seed + (stream.period ? offset & (stream.period - 1) : offset) / 8);
        size_t skipped = offset % 8, taken = MIN(8 - skipped, end - offset);
        if (taken == 8)
            memcpy(to, &word, 8); /* a constant size, for speed */
        else
            memcpy(to, (uint8_t *)&word + skipped, taken);
        to += taken;
        offset += taken;
    }
}

/* The command takes `size` bytes at `from` in the stream `fresh` to `to` in memory that holds `old`. */
struct job {
    size_t total, from, to, size;
    struct stream old, fresh;
};

static cl_mem buffer_of(struct test *t, struct stream stream, size_t size)
{
    cl_mem buffer = create_buffer(t, CL_MEM_READ_WRITE, size, NULL);
    uint8_t *chunk = test_alloc(t, CHUNK);
    for (size_t at = 0; at < size; at += CHUNK) {
        stream_bytes(stream, at, MIN(CHUNK, size - at), chunk);
        CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), buffer, CL_TRUE, at, MIN(CHUNK, size - at), chunk, 0,
                                         NULL, NULL));
        test_progress(t, 0);
    }
    return buffer;
}

static uint8_t *memory_of(struct test *t, struct stream stream, size_t size)
{
    uint8_t *memory = test_alloc(t, size);
    stream_bytes(stream, 0, size, memory);
    test_progress(t, 0);
    return memory;
}

/* The destination is `buffer`, or `memory` where that is NULL. */
static void expect_done(struct test *t, const struct job *job, cl_mem buffer, const uint8_t *memory)
{
    uint8_t *chunk = test_alloc(t, CHUNK), *expected = test_alloc(t, CHUNK);
    for (size_t at = 0; at < job->total; at += CHUNK) {
        const size_t size = MIN(CHUNK, job->total - at);
        const size_t first = MAX(at, job->to), end = MIN(at + size, job->to + job->size);
        if (first > at || end < at + size)
            stream_bytes(job->old, at, size, expected);
        if (first < end)
            stream_bytes(job->fresh, job->from + (first - job->to), end - first, expected + (first - at));
        if (buffer)
            CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), buffer, CL_TRUE, at, size, chunk, 0, NULL, NULL));
        expect_bytes(t, test_format(t, "the destination from byte %zu on", at), buffer ? chunk : memory + at,
                     expected, size);
        test_progress(t, (double)at / (double)job->total);
    }
}

static void large_read(struct test *t, struct job *job)
{
    uint8_t *memory = memory_of(t, job->old, job->total);
    CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), buffer_of(t, job->fresh, job->total), CL_TRUE, job->from,
                                    job->size, memory + job->to, 0, NULL, NULL));
    expect_done(t, job, NULL, memory);
}

static void large_write(struct test *t, struct job *job)
{
    cl_mem buffer = buffer_of(t, job->old, job->total);
    CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), buffer, CL_TRUE, job->to, job->size,
                                     memory_of(t, job->fresh, job->total) + job->from, 0, NULL, NULL));
    expect_done(t, job, buffer, NULL);
}

static void large_copy(struct test *t, struct job *job)
{
    cl_mem from = buffer_of(t, job->fresh, job->total), to = buffer_of(t, job->old, job->total);
    CHECK_CL(t, clEnqueueCopyBuffer(test_queue(t), from, to, job->from, job->to, job->size, 0, NULL, NULL));
    expect_done(t, job, to, NULL);
}

/* Rows that touch, so that the result is that of a linear copy. */
static void large_rect(struct test *t, struct job *job)
{
    enum { ROW = 1021, ROWS = 3 };
    const size_t rows = job->size < 64 * MIB ? ROWS : ROWS * 1024, slice = ROW * rows;
    const size_t from[3] = { job->from % slice % ROW, job->from % slice / ROW, job->from / slice };
    const size_t to[3] = { job->to % slice % ROW, job->to % slice / ROW, job->to / slice };
    const size_t region[3] = { ROW, rows, job->size / slice };
    job->size = region[2] * slice;
    cl_mem source = buffer_of(t, job->fresh, job->total), target = buffer_of(t, job->old, job->total);
    CHECK_CL(t, clEnqueueCopyBufferRect(test_queue(t), source, target, from, to, region, ROW, slice, ROW,
                                        slice, 0, NULL, NULL));
    expect_done(t, job, target, NULL);
}

static void large_fill(struct test *t, struct job *job)
{
    job->fresh.period = PATTERN_SIZE;
    job->from = 0;
    job->to -= job->to % PATTERN_SIZE;
    job->size -= job->size % PATTERN_SIZE;
    cl_mem buffer = buffer_of(t, job->old, job->total);
    CHECK_CL(t, clEnqueueFillBuffer(test_queue(t), buffer, memory_of(t, job->fresh, PATTERN_SIZE),
                                    PATTERN_SIZE, job->to, job->size, 0, NULL, NULL));
    expect_done(t, job, buffer, NULL);
}

static void large_map(struct test *t, struct job *job)
{
    const struct store store = { &storages[STORAGE_NO_HOST_PTR],
                                 .memory = buffer_of(t, job->old, job->total) };
    uint8_t *mapped = map_store(t, &store, CL_MAP_WRITE, job->to, job->size);
    expect_done(t, &(struct job){ job->size, job->to, 0, job->size, job->old, job->old }, NULL, mapped);
    stream_bytes(job->fresh, job->from, job->size, mapped);
    unmap_store(t, &store, mapped);
    expect_done(t, job, store.memory, NULL);
}

/* Through sub-buffers, whose origins are then large too. */
static void large_kernel(struct test *t, struct job *job)
{
    job->from -= job->from % test_device(t)->base_alignment;
    job->to -= job->to % test_device(t)->base_alignment;
    job->size -= job->size % sizeof(cl_uint4);
    cl_mem from = buffer_of(t, job->fresh, job->total), to = buffer_of(t, job->old, job->total);
    cl_mem source = create_sub_buffer(t, from, job->from, job->size);
    cl_mem target = create_sub_buffer(t, to, job->to, job->size);
    cl_kernel kernel = copy_kernel(t, "copy_vectors");
    const size_t count = job->size / sizeof(cl_uint4);
    TEST_ARGS(t, kernel, ARG(target), ARG(source), ARG_VALUE(cl_uint, count));
    test_launch(t, kernel, copy_grid(t, kernel, count));
    expect_done(t, job, to, NULL);
}

static const struct large_command {
    const char *name;
    void (*run)(struct test *t, struct job *job); /* may round the job's numbers */
} commands[] = {
    { "read", large_read }, { "write", large_write }, { "copy", large_copy },     { "rect", large_rect },
    { "fill", large_fill }, { "map", large_map },     { "kernel", large_kernel },
};

enum reach { LARGE_SIZE, LARGE_OFFSET };

struct large_test {
    enum reach reach;
};

static void run_large(struct test *t)
{
    const struct large_command *command = test_definition(t)->row;
    const struct device *device = test_device(t);
    /* Two buffers must fit, with room to spare, on the device and in the host's address space. */
    const uint64_t room = MIN(device->max_allocation, MIN(device->global_memory / 3, SIZE_MAX / 8));
    const uint64_t wanted = test_size(t, 1 << 16, 48 * MIB, (UINT64_C(1) << 32) + 16 * MIB) + 5;
    struct job job = { .total = MIN(wanted, room) };
    job.old.seed = random_next(test_random(t));
    job.fresh.seed = random_next(test_random(t));
    job.size = TEST_PARAMETERS(t, struct large_test)->reach == LARGE_SIZE ? job.total - MARGIN : MARGIN - 1;
    job.from = job.total - job.size - 1 - random_below(test_random(t), MARGIN / 2);
    job.to = job.total - job.size - 1 - random_below(test_random(t), MARGIN / 2);

    test_metric(t, "buffer_bytes", (double)job.total);
    test_doing(t, "%s of about %zu bytes from offset %zu to offset %zu", command->name, job.size, job.from,
               job.to);
    command->run(t, &job);
}

TESTS(buffer_large)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        for (enum reach reach = LARGE_SIZE; reach <= LARGE_OFFSET; reach++)
            catalog_add(
                (struct test_definition){ .run = run_large,
                                          .why = "A command keeps every bit of a large size or offset.",
                                          .spec = "API, Buffer Objects",
                                          .row = &commands[i],
                                          .parameters = PARAMETERS(struct large_test, .reach = reach),
                                          .cost = 0.2f,
                                          .exhaustive_cost = 15,
                                          /* One at a time, for the sake of the host's memory. */
                                          .group = "buffer/large" },
                "buffer/large/%s/%s", commands[i].name, reach == LARGE_SIZE ? "size" : "offset");
}
