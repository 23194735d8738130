/* Carries blocks through the device. Of a large part, only the first width's results cross the bus. */
#include "suites/engines/sweep/engine.h"

#include <stdlib.h>
#include <string.h>

enum { HELPER_GROUP_SIZE = 256, GUARD_VECTORS = GUARD_SIZE / sizeof(cl_uint4) };

enum helper { COUNT_OUT, VARY, POISON_AND_PLANT, COMPARE_WIDTHS, HELPER_COUNT };
static const char *const helper_names[HELPER_COUNT] = { "count_out", "vary", "poison_and_plant",
                                                        "compare_widths" };

/* On the device, on the host, or with both members set in pinned host memory. */
struct buffer {
    cl_mem memory;
    size_t size;
    unsigned char *host;
};

struct stream {
    struct stream *next;
    const struct device *device;
    cl_command_queue queue;
    struct buffer memory;                       /* on the device */
    struct buffer staging, other_width, poison; /* on the host */
    /* Pinning takes clEnqueueMapBuffer, so only the exhaustive level, which waits for the bus, relies on it.
     */
    bool pins;
    uint16_t origins[MAX_ORIGINS];

    /* Of the part in hand. A kernel holds its arguments, so threads cannot share one. */
    cl_kernel helpers[HELPER_COUNT];
    size_t helper_groups[HELPER_COUNT];
    struct block block;
    cl_event results_read; /* of the block, until it has been waited for */
    struct call_error error;
};

static bool succeeded(struct stream *stream, cl_int code, const char *call)
{
    if (code != CL_SUCCESS && stream->error.code == CL_SUCCESS)
        stream->error = (struct call_error){ code, call };
    return code == CL_SUCCESS;
}
#define CALL(stream, function, ...) succeeded(stream, function(__VA_ARGS__), #function)

/* ---- Memory ---- */

static void release_buffer(struct stream *stream, struct buffer *buffer)
{
    if (!buffer->memory) {
        free(buffer->host);
    } else if (buffer->host) {
        clEnqueueUnmapMemObject(stream->queue, buffer->memory, buffer->host, 0, NULL, NULL);
        clFinish(stream->queue);
    }
    if (buffer->memory)
        RELEASE(clReleaseMemObject, buffer->memory);
    *buffer = (struct buffer){ 0 };
}

static bool reserve(struct stream *stream, struct buffer *buffer, size_t size)
{
    if (buffer->size >= size)
        return true;
    release_buffer(stream, buffer);
    const bool on_host = buffer != &stream->memory;
    if (on_host && !stream->pins) {
        *buffer = (struct buffer){ .size = size, .host = allocate(size, 1) };
        return true;
    }
    cl_int error;
    buffer->memory =
        clCreateBuffer(stream->device->context, on_host ? CL_MEM_ALLOC_HOST_PTR : 0, size, NULL, &error);
    if (!succeeded(stream, error, "clCreateBuffer"))
        return false;
    if (on_host)
        buffer->host = clEnqueueMapBuffer(stream->queue, buffer->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          0, size, 0, NULL, NULL, &error);
    buffer->size = error == CL_SUCCESS ? size : 0;
    return succeeded(stream, error, "clEnqueueMapBuffer");
}

static void release_streams(void *first)
{
    for (struct stream *stream = first, *next; stream; stream = next) {
        next = stream->next;
        release_buffer(stream, &stream->memory);
        release_buffer(stream, &stream->poison);
        release_buffer(stream, &stream->staging);
        release_buffer(stream, &stream->other_width);
        if (stream->queue)
            RELEASE(clReleaseCommandQueue, stream->queue);
        free(stream);
    }
}

struct stream **streams_open(struct test *t)
{
    static const char key;
    void **first = test_worker_cache(t, &key, release_streams);
    if (!*first)
        *first = allocate(1, sizeof(struct stream));

    const unsigned count = test_threads(t) * STREAMS_PER_THREAD;
    struct stream **streams = test_alloc(t, count * sizeof *streams), *stream = *first;
    for (unsigned i = 0; i < count; i++, stream = stream->next) {
        if (!stream->next)
            stream->next = allocate(1, sizeof *stream);
        stream->device = test_device(t);
        stream->pins = test_level(t) == LEVEL_EXHAUSTIVE;
        stream->error = (struct call_error){ 0 };
        streams[i] = stream;
    }
    return streams;
}

void stream_take_helpers(struct test *t, struct stream *stream, const struct partition *partition)
{
    for (unsigned k = 0; partition->compared_on_device && k < HELPER_COUNT; k++) {
        stream->helpers[k] = test_kernel(t, partition->compiled->helpers, helper_names[k]);
        stream->helper_groups[k] = test_group_size(t, stream->helpers[k], HELPER_GROUP_SIZE);
    }
}

/* The host's memory holds what is read back, and after that what is uploaded. */
static size_t read_size(const struct partition *partition, const struct layout *layout)
{
    return partition->compared_on_device ? layout->first_width + layout->stride : layout->room;
}

static size_t upload_size(const struct partition *partition, const struct layout *layout)
{
    const size_t whole = layout->size - layout->arguments[0];
    return partition->counted_on_device  ? 0
           : partition->varied_on_device ? whole / SWEEP_VARIANTS + TILE_SIZE
                                         : whole;
}

/* Poison is uploaded from here, so that a broken fill or copy fails only its own tests. */
static bool reserve_poison(struct stream *stream, size_t size)
{
    if (stream->poison.size >= size)
        return true;
    if (!reserve(stream, &stream->poison, size))
        return false;
    memset(stream->poison.host, POISON_BYTE, size);
    return true;
}

bool stream_reserve(struct stream *stream, const struct partition *partitions, size_t count)
{
    size_t on_device = 0, on_host = 0, poison = 0;
    for (const struct partition *partition = partitions; partition < partitions + count; partition++) {
        on_device = MAX(on_device, partition->largest.size);
        poison = MAX(poison, partition->compared_on_device ? 0 : partition->largest.room);
        on_host = MAX(on_host, read_size(partition, &partition->largest) +
                                   upload_size(partition, &partition->largest));
    }
    cl_int error = CL_SUCCESS;
    if (!stream->queue)
        stream->queue = clCreateCommandQueue(stream->device->context, stream->device->id, 0, &error);
    return succeeded(stream, error, "clCreateCommandQueue") && reserve(stream, &stream->memory, on_device) &&
           reserve(stream, &stream->staging, on_host) && reserve_poison(stream, poison);
}

/* ---- Sending a block ---- */

/* A helper's arguments are the stream's memory and then `count` numbers. */
static bool launch_helper(struct stream *stream, enum helper helper, size_t items, const cl_uint *numbers,
                          size_t count)
{
    struct argument arguments[8] = { ARG(stream->memory.memory) };
    for (size_t i = 0; i < count; i++)
        arguments[1 + i] = ARG(numbers[i]);
    size_t group = stream->helper_groups[helper];
    return succeeded(stream, set_kernel_arguments(stream->helpers[helper], arguments, 1 + count),
                     "clSetKernelArg") &&
           succeeded(stream,
                     enqueue_grid(stream->queue, stream->helpers[helper],
                                  &GRID_1D(ROUND_UP(items, group), group), NULL),
                     "clEnqueueNDRangeKernel");
}
#define LAUNCH_HELPER(stream, helper, items, ...)                                                            \
    launch_helper(stream, helper, items, (cl_uint[]){ __VA_ARGS__ }, COUNT_OF(((cl_uint[]){ __VA_ARGS__ })))

static size_t in_vectors(size_t size)
{
    return size / sizeof(cl_uint4);
}

/* Which uint4 of a width's last guard holds the planted difference. */
static size_t planted_vector(const struct block *block)
{
    return in_vectors(block->layout.stride) - 1 - block->number % GUARD_VECTORS;
}

static bool count_out_inputs(struct stream *stream, const struct partition *partition)
{
    const struct sweep_form *form = partition->compiled->form;
    const struct block *block = &stream->block;
    for (unsigned k = 0, shift = 0; k < form->argument_count; shift += 8 * scalars[form->arguments[k++]].size)
        if (!LAUNCH_HELPER(stream, COUNT_OUT, partition->largest.inputs, block->layout.arguments[k],
                           scalars[form->arguments[k]].size, shift, partition->part->start + block->first,
                           block->count, block->layout.inputs))
            return false;
    return true;
}

/* The drawn rows go where the results will, which are poisoned next. */
static bool vary_inputs(struct stream *stream, const struct partition *partition)
{
    struct block *block = &stream->block;
    const struct layout *layout = &block->layout;
    const unsigned count = partition->compiled->form->argument_count;
    const size_t drawn = block_drawn_count(block);
    unsigned char *host = stream->staging.host + read_size(partition, layout);
    for (unsigned k = 0; k < count; k++)
        block->arguments[k] = host + k * drawn * sizeof(cl_uint);
    block_draw(partition, block);
    const size_t spacing = layout->arguments[1] - layout->arguments[0]; /* unused for one argument */
    return CALL(stream, clEnqueueWriteBuffer, stream->queue, stream->memory.memory, CL_FALSE, 0,
                count * drawn * sizeof(cl_uint), host, 0, NULL, NULL) &&
           LAUNCH_HELPER(stream, VARY, partition->largest.inputs, layout->arguments[0] / sizeof(cl_uint),
                         spacing / sizeof(cl_uint), count, drawn, block->count, layout->inputs);
}

static bool upload_inputs(struct stream *stream, const struct partition *partition)
{
    struct block *block = &stream->block;
    const size_t start = block->layout.arguments[0];
    unsigned char *host = stream->staging.host + read_size(partition, &block->layout);
    for (unsigned k = 0; k < partition->compiled->form->argument_count; k++)
        block->arguments[k] = host + (block->layout.arguments[k] - start);
    block->origins = stream->origins;
    block_make_inputs(partition, block);
    return CALL(stream, clEnqueueWriteBuffer, stream->queue, stream->memory.memory, CL_FALSE, start,
                upload_size(partition, &block->layout), host, 0, NULL, NULL);
}

static bool poison_results(struct stream *stream, const struct partition *partition)
{
    const struct layout *layout = &stream->block.layout;
    if (partition->compared_on_device)
        return LAUNCH_HELPER(stream, POISON_AND_PLANT, in_vectors(partition->largest.stride),
                             in_vectors(layout->first_width), in_vectors(layout->stride),
                             partition->compiled->width_count, planted_vector(&stream->block));
    return CALL(stream, clEnqueueWriteBuffer, stream->queue, stream->memory.memory, CL_FALSE, 0, layout->room,
                stream->poison.host, 0, NULL, NULL);
}

static bool launch_form(struct stream *stream, const struct partition *partition)
{
    const struct call_error error = form_launch(partition->compiled, stream->queue, stream->memory.memory,
                                                &stream->block.layout, partition->largest.inputs);
    return succeeded(stream, error.code, error.call);
}

static bool read_results(struct stream *stream, const struct partition *partition)
{
    const struct layout *layout = &stream->block.layout;

    if (partition->compared_on_device &&
        !LAUNCH_HELPER(stream, COMPARE_WIDTHS, in_vectors(partition->largest.stride) / TILE_ROWS,
                       in_vectors(layout->first_width), in_vectors(layout->stride),
                       partition->compiled->width_count))
        return false;
    return CALL(stream, clEnqueueReadBuffer, stream->queue, stream->memory.memory, CL_FALSE, 0,
                read_size(partition, layout), stream->staging.host, 0, NULL, &stream->results_read);
}

bool stream_send(struct stream *stream, const struct partition *partition, uint64_t block_number)
{
    stream->block = partition_block(partition, block_number);
    return stream_reserve(stream, partition, 1) &&
           (partition->counted_on_device  ? count_out_inputs(stream, partition)
            : partition->varied_on_device ? vary_inputs(stream, partition)
                                          : upload_inputs(stream, partition)) &&
           poison_results(stream, partition) && launch_form(stream, partition) &&
           read_results(stream, partition) && CALL(stream, clFlush, stream->queue);
}

/* ---- Receiving it ---- */

bool stream_wait(struct stream *stream)
{
    if (!stream->results_read)
        return !stream->queue || CALL(stream, clFinish, stream->queue);
    /* The event, not the queue: rusticl 22.3's clFinish does not wait for what was flushed before it. */
    bool arrived = CALL(stream, clWaitForEvents, 1, &stream->results_read);
    RELEASE(clReleaseEvent, stream->results_read);
    stream->results_read = NULL;
    return arrived;
}

/* Whether the device's report on width k shows the planted difference, and nothing else. */
static bool only_plant_differs(const struct stream *stream, unsigned k)
{
    const size_t items = in_vectors(stream->block.layout.stride) / TILE_ROWS;
    const size_t planted = items - TILE_COLUMNS + planted_vector(&stream->block) % TILE_COLUMNS;
    const unsigned char *report = stream->staging.host + (k - 1) * items;
    uint32_t differences = 0;
    for (size_t i = 0; i < items; i++)
        differences += report[i];
    return differences == 1 && report[planted] == 1;
}

const unsigned char *stream_results(struct stream *stream, const struct partition *partition, unsigned k)
{
    const struct layout *layout = &stream->block.layout;
    const size_t start = layout->first_width + k * layout->stride;
    if (k == 0 || !partition->compared_on_device)
        return stream->staging.host + start;
    /* A comparison that does not work costs only time: the host then sees everything. */
    if (only_plant_differs(stream, k))
        return stream->staging.host + layout->first_width;
    if (!reserve(stream, &stream->other_width, layout->stride) ||
        !CALL(stream, clEnqueueReadBuffer, stream->queue, stream->memory.memory, CL_TRUE, start,
              layout->stride, stream->other_width.host, 0, NULL, NULL))
        return NULL;
    stream->other_width.host[planted_vector(&stream->block) * sizeof(cl_uint4)] ^= 1;
    return stream->other_width.host;
}

const struct block *stream_block(const struct stream *stream)
{
    return &stream->block;
}

struct call_error stream_error(const struct stream *stream)
{
    return stream->error;
}
