/* Creating buffers, and the commands on them. The buffer suite tries their sizes and alignments. */
#include "suites/api/calls/memory.h"

enum { OFFSET = 16, TO_OFFSET = 32, PART = 64 };

static void prepare_creation(struct test *t, struct arguments *a)
{
    a->flags = CL_MEM_READ_WRITE;
    a->size = BYTES;
    a->properties = KEPT(t, cl_mem_properties, 0);
}

RETURNS_OBJECT(test_own_memory, clCreateBuffer, a->context, a->flags, a->size, a->host)
RETURNS_OBJECT(test_own_memory, clCreateBufferWithProperties, a->context, a->properties, a->flags, a->size,
               a->host)

static void buffer_holds_bytes(struct test *t, struct arguments *a)
{
    expect_number(t, "CL_MEM_SIZE", NUMBER_OF(t, clGetMemObjectInfo, a->made, CL_MEM_SIZE), BYTES);
    api_watch(t, a, WATCHED_BUFFER, a->made);
}

static void beyond_largest_allocation(struct test *t, struct arguments *a)
{
    if (test_device(t)->max_allocation >= SIZE_MAX)
        test_skip(t, "needs a size_t that holds more than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    a->size = (size_t)test_device(t)->max_allocation + 1;
}

static void prepare_sub_buffer(struct test *t, struct arguments *a)
{
    a->from = api_buffer(t, a);
    a->name = CL_BUFFER_CREATE_TYPE_REGION;
    a->value = KEPT(t, cl_buffer_region, { 0, PART });
}

RETURNS_OBJECT(test_own_memory, clCreateSubBuffer, a->from, a->flags, a->name, a->value)

static void write_reaches_parent(struct test *t, struct arguments *a)
{
    const void *bytes = test_random_bytes(t, PART);
    CHECK_CL(t, clEnqueueWriteBuffer(a->queue, a->made, CL_TRUE, 0, PART, bytes, 0, NULL, NULL));
    memcpy(api_model(t, a, a->from), bytes, PART);
}

static void *sub_buffer(struct test *t, struct arguments *a)
{
    CHECK_CREATED(t, "clCreateSubBuffer", make_clCreateSubBuffer(t, a));
    void *made = a->made;
    a->made = NULL;
    return made;
}

#define BUFFER_WITH(name, flags)                                                                             \
    static void *name(struct test *t, struct arguments *a)                                                   \
    {                                                                                                        \
        return api_buffer_with(t, a, flags);                                                                 \
    }
BUFFER_WITH(read_only, CL_MEM_READ_ONLY)
BUFFER_WITH(write_only, CL_MEM_WRITE_ONLY)
BUFFER_WITH(host_read_only, CL_MEM_HOST_READ_ONLY)
BUFFER_WITH(host_write_only, CL_MEM_HOST_WRITE_ONLY)
BUFFER_WITH(host_no_access, CL_MEM_HOST_NO_ACCESS)

/* ---- Transfers: a->from and a->to are memory objects, and a->host stands for the one that is not ---- */

static void copy_part(struct test *t, struct arguments *a, const void *from, const void *to)
{
    a->offset = OFFSET;
    a->to_offset = TO_OFFSET;
    a->size = PART;
    memcpy(api_model(t, a, to) + (to == a->host ? 0 : TO_OFFSET),
           api_model(t, a, from) + (from == a->host ? 0 : OFFSET), PART);
}

static void copy_box(struct test *t, struct arguments *a, const void *from, const void *to)
{
    static const size_t origin[3] = { 4, 1, 0 }, to_origin[3] = { 8, 0, 1 }, region[3] = { 8, 2, 2 };
    a->origin = origin;
    a->to_origin = to_origin;
    a->region = region;
    a->row = a->to_row = 16;
    a->slice = a->to_slice = 64;
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            memcpy(api_model(t, a, to) + (to_origin[2] + z) * a->to_slice + (to_origin[1] + y) * a->to_row +
                       to_origin[0],
                   api_model(t, a, from) + (origin[2] + z) * a->slice + (origin[1] + y) * a->row + origin[0],
                   region[0]);
}

TRANSFER(prepare_read, copy_part, from, api_buffer, host, api_host_memory)
TRANSFER(prepare_write, copy_part, host, api_host_memory, to, api_buffer)
TRANSFER(prepare_copy, copy_part, from, api_buffer, to, api_buffer)
TRANSFER(prepare_read_box, copy_box, from, api_buffer, host, api_host_memory)
TRANSFER(prepare_write_box, copy_box, host, api_host_memory, to, api_buffer)
TRANSFER(prepare_copy_box, copy_box, from, api_buffer, to, api_buffer)

ENQUEUES(clEnqueueReadBuffer, a->from, CL_TRUE, a->offset, a->size, a->host)
ENQUEUES(clEnqueueWriteBuffer, a->to, CL_TRUE, a->to_offset, a->size, a->host)
ENQUEUES(clEnqueueCopyBuffer, a->from, a->to, a->offset, a->to_offset, a->size)
ENQUEUES(clEnqueueReadBufferRect, a->from, CL_TRUE, a->origin, a->to_origin, a->region, a->row, a->slice,
         a->to_row, a->to_slice, a->host)
ENQUEUES(clEnqueueWriteBufferRect, a->to, CL_TRUE, a->to_origin, a->origin, a->region, a->to_row, a->to_slice,
         a->row, a->slice, a->host)
ENQUEUES(clEnqueueCopyBufferRect, a->from, a->to, a->origin, a->to_origin, a->region, a->row, a->slice,
         a->to_row, a->to_slice)

/* Older versions of the text forbid this only where both pitches differ. The boxes do not overlap. */
static void within_buffer_by_other_pitches(struct test *t, struct arguments *a)
{
    (void)t;
    static const size_t second_half[3] = { BYTES / 2 };
    a->to = a->from;
    a->to_origin = second_half;
    a->to_row = 8;
    a->to_slice = 32;
}

static void prepare_fill(struct test *t, struct arguments *a)
{
    a->to = api_buffer(t, a);
    a->to_offset = TO_OFFSET;
    api_prepare_fill(t, a, api_model(t, a, a->to) + TO_OFFSET);
}

ENQUEUES(clEnqueueFillBuffer, a->to, a->value, a->unit, a->to_offset, a->size)

/* ---- Mapping and migrating ---- */

static void prepare_map(struct test *t, struct arguments *a)
{
    a->from = api_buffer(t, a);
    a->flags = CL_MAP_READ;
    a->offset = OFFSET;
    a->size = PART;
}

RETURNS_OBJECT(UNOWNED, clEnqueueMapBuffer, a->queue, a->from, CL_TRUE, a->flags, a->offset, a->size,
               EVENT_ARGUMENTS)

static void mapping_shows_buffer(struct test *t, struct arguments *a)
{
    expect_values(t, "the mapping", U32, a->made, api_model(t, a, a->from) + OFFSET, PART / sizeof(cl_uint));
    CHECK_CL(t, clEnqueueUnmapMemObject(a->queue, a->from, a->made, 0, NULL, NULL));
}

struct mapping {
    cl_command_queue queue;
    cl_mem buffer;
    void *host; /* NULL once it is unmapped */
};

static void unmap(void *context)
{
    const struct mapping *mapping = context;
    if (mapping->host) {
        clEnqueueUnmapMemObject(mapping->queue, mapping->buffer, mapping->host, 0, NULL, NULL);
        clFinish(mapping->queue);
    }
}

static struct mapping *map_for_writing(struct test *t, const struct arguments *a, cl_mem buffer)
{
    void *host =
        CREATED(t, clEnqueueMapBuffer, a->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL);
    struct mapping *mapping = KEPT(t, struct mapping, { a->queue, buffer, host });
    test_defer(t, unmap, mapping);
    return mapping;
}

static void *mapped_buffer(struct test *t, struct arguments *a)
{
    return map_for_writing(t, a, api_plain_buffer(t, a))->buffer;
}

/* A mapped buffer cannot be read, so it is not watched. */
static void prepare_unmap(struct test *t, struct arguments *a)
{
    a->to = api_plain_buffer(t, a);
    struct mapping *mapping = a->object = map_for_writing(t, a, a->to);
    a->value = test_random_bytes(t, BYTES);
    a->host = memcpy(mapping->host, a->value, BYTES);
}

static cl_int make_clEnqueueUnmapMemObject(struct test *t, struct arguments *a)
{
    (void)t;
    const cl_int error = clEnqueueUnmapMemObject(a->queue, a->to, a->host, EVENT_ARGUMENTS);
    if (!error)
        ((struct mapping *)a->object)->host = NULL;
    return error;
}

static void buffer_has_mapped_bytes(struct test *t, struct arguments *a)
{
    void *got = test_alloc(t, BYTES);
    CHECK_CL(t, clEnqueueReadBuffer(a->queue, a->to, CL_TRUE, 0, BYTES, got, 0, NULL, NULL));
    expect_values(t, "the buffer", U32, got, a->value, BYTES / sizeof(cl_uint));
}

static void prepare_migration(struct test *t, struct arguments *a)
{
    a->count = 1;
    a->list = KEPT(t, cl_mem, api_buffer(t, a));
    a->flags = CL_MIGRATE_MEM_OBJECT_HOST;
}

ENQUEUES(clEnqueueMigrateMemObjects, a->count, a->list, a->flags)

static void *list_of_foreign(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_mem, api_foreign_buffer(t, a));
}

/* clang-format off */
static const struct row size_rows[] = {
    { "empty",     CL_INVALID_BUFFER_SIZE, SET(size, 0) },
    { "too_large", CL_INVALID_BUFFER_SIZE, .spoil = beyond_largest_allocation },
    { 0 },
};

static const struct row box_rows[] = {
    { "null_from_origin", CL_INVALID_VALUE, SET(origin, NULL) },
    { "null_to_origin",   CL_INVALID_VALUE, SET(to_origin, NULL) },
    { "null_region",      CL_INVALID_VALUE, SET(region, NULL) },
    { "no_width",         CL_INVALID_VALUE, SET(region, SIZES(0, 2, 2)) },
    { "no_height",        CL_INVALID_VALUE, SET(region, SIZES(8, 0, 2)) },
    { "no_depth",         CL_INVALID_VALUE, SET(region, SIZES(8, 2, 0)) },
    { "from/short_row",   CL_INVALID_VALUE, SET(row, 4) },
    { "from/bad_slice",   CL_INVALID_VALUE, SET(slice, 17) },
    { "to/short_row",     CL_INVALID_VALUE, SET(to_row, 4) },
    { "to/bad_slice",     CL_INVALID_VALUE, SET(to_slice, 17) },
    { 0 },
};

/* Before OpenCL 3.1, a read's or write's slice pitch is wrong only if it is both short and odd. */
#define SLICE_ROWS(...)                                                                                      \
    { "from/short_slice", CL_INVALID_VALUE, SET(slice, 16),    __VA_ARGS__ },                                \
    { "from/odd_slice",   CL_INVALID_VALUE, SET(slice, 65),    __VA_ARGS__ },                                \
    { "to/short_slice",   CL_INVALID_VALUE, SET(to_slice, 16), __VA_ARGS__ },                                \
    { "to/odd_slice",     CL_INVALID_VALUE, SET(to_slice, 65), __VA_ARGS__ }
/* The box ends one byte past the buffer. */
#define PAST_END SIZES(9, 2, 2)
#define NULL_HOST { "null_host", CL_INVALID_VALUE, SET(host, NULL) }
#define TRANSFERS "Reading, Writing and Copying Buffer Objects"

API_CALLS(buffer,
    { API(clCreateBuffer, "Creating Buffer Objects"), .prepare = prepare_creation, .check = buffer_holds_bytes,
      .rows = { api_creation_rows, size_rows } },
    { API(clCreateBufferWithProperties, "Creating Buffer Objects"), .needs = "OpenCL 3.0", .prepare = prepare_creation,
      .check = buffer_holds_bytes, .rows = { api_creation_rows, size_rows, api_memory_property_rows } },
    { API(clCreateSubBuffer, "Creating Buffer Objects"), .prepare = prepare_sub_buffer, .check = write_reaches_parent,
      .rows = { ROWS(
        { "null_buffer",     CL_INVALID_MEM_OBJECT, SET(from, NULL) },
        { "of_sub_buffer",   CL_INVALID_MEM_OBJECT, GIVE(from, sub_buffer) },
        { "of_image",        CL_INVALID_MEM_OBJECT, GIVE(from, api_plain_image), .needs = "images" },
        { "unknown_type",    CL_INVALID_VALUE, SET(name, UNKNOWN_NAME) },
        { "null_region",     CL_INVALID_VALUE, SET(value, NULL) },
        { "use_host_ptr",    CL_INVALID_VALUE, SET(flags, CL_MEM_USE_HOST_PTR) },
        { "alloc_host_ptr",  CL_INVALID_VALUE, SET(flags, CL_MEM_ALLOC_HOST_PTR) },
        { "copy_host_ptr",   CL_INVALID_VALUE, SET(flags, CL_MEM_COPY_HOST_PTR) },
        { "read_only",       CL_INVALID_VALUE, GIVE(from, read_only),       AND(flags, CL_MEM_READ_WRITE) },
        { "write_only",      CL_INVALID_VALUE, GIVE(from, write_only),      AND(flags, CL_MEM_READ_ONLY) },
        { "host_read_only",  CL_INVALID_VALUE, GIVE(from, host_read_only),  AND(flags, CL_MEM_HOST_WRITE_ONLY) },
        { "host_write_only", CL_INVALID_VALUE, GIVE(from, host_write_only), AND(flags, CL_MEM_HOST_READ_ONLY) },
        { "host_no_access",  CL_INVALID_VALUE, GIVE(from, host_no_access),  AND(flags, CL_MEM_HOST_READ_ONLY) }) } },

    { API(clEnqueueReadBuffer, TRANSFERS), .prepare = prepare_read, .command = CL_COMMAND_READ_BUFFER,
      .rows = { api_enqueue_rows, api_blocking_rows, ROWS(BUFFER_ROWS(from), NULL_HOST) } },
    { API(clEnqueueWriteBuffer, TRANSFERS), .prepare = prepare_write, .command = CL_COMMAND_WRITE_BUFFER,
      .rows = { api_enqueue_rows, api_blocking_rows, ROWS(BUFFER_ROWS(to), NULL_HOST) } },
    { API(clEnqueueCopyBuffer, TRANSFERS), .prepare = prepare_copy, .command = CL_COMMAND_COPY_BUFFER,
      .rows = { api_enqueue_rows, ROWS(BUFFER_ROWS(from), BUFFER_ROWS(to),
        { "from/past_end", CL_INVALID_VALUE, SET(offset, BYTES - PART + 1) }) } },
    { API(clEnqueueReadBufferRect, TRANSFERS), .prepare = prepare_read_box, .command = CL_COMMAND_READ_BUFFER_RECT,
      .rows = { api_enqueue_rows, api_blocking_rows, box_rows, ROWS(BUFFER_ROWS(from), NULL_HOST, SLICE_ROWS(SINCE_3_1),
        { "from/past_end",   CL_INVALID_VALUE,     SET(origin, PAST_END) },
        { "host_write_only", CL_INVALID_OPERATION, GIVE(from, host_write_only) },
        { "host_no_access",  CL_INVALID_OPERATION, GIVE(from, host_no_access) }) } },
    { API(clEnqueueWriteBufferRect, TRANSFERS), .prepare = prepare_write_box, .command = CL_COMMAND_WRITE_BUFFER_RECT,
      .rows = { api_enqueue_rows, api_blocking_rows, box_rows, ROWS(BUFFER_ROWS(to), NULL_HOST, SLICE_ROWS(SINCE_3_1),
        { "to/past_end",    CL_INVALID_VALUE,     GIVE(to, api_padded_buffer), AND(to_origin, PAST_END) },
        { "host_read_only", CL_INVALID_OPERATION, GIVE(to, host_read_only) },
        { "host_no_access", CL_INVALID_OPERATION, GIVE(to, host_no_access) }) } },
    { API(clEnqueueCopyBufferRect, TRANSFERS), .prepare = prepare_copy_box, .command = CL_COMMAND_COPY_BUFFER_RECT,
      .rows = { api_enqueue_rows, box_rows, ROWS(BUFFER_ROWS(from), BUFFER_ROWS(to), SLICE_ROWS(),
        { "from/past_end", CL_INVALID_VALUE, SET(origin, PAST_END) },
        { "to/past_end",   CL_INVALID_VALUE, GIVE(to, api_padded_buffer), AND(to_origin, PAST_END) },
        { "other_pitches", CL_INVALID_VALUE, .spoil = within_buffer_by_other_pitches }) } },
    { API(clEnqueueFillBuffer, "Filling Buffer Objects"), .prepare = prepare_fill, .command = CL_COMMAND_FILL_BUFFER,
      .rows = { api_enqueue_rows, ROWS(BUFFER_ROWS(to), PATTERN_ROWS) } },

    { API(clEnqueueMapBuffer, "Mapping Buffer Objects"), .prepare = prepare_map, .check = mapping_shows_buffer,
      .command = CL_COMMAND_MAP_BUFFER,
      .rows = { api_enqueue_rows, api_blocking_rows, api_map_flag_rows, ROWS(BUFFER_ROWS(from),
        { "empty",          CL_INVALID_VALUE,     SET(size, 0) },
        { "writes_overlap", CL_INVALID_OPERATION, GIVE(from, mapped_buffer), AND(flags, CL_MAP_WRITE) }) } },
    { API(clEnqueueUnmapMemObject, "Unmapping Mapped Memory Objects"), .prepare = prepare_unmap,
      .check = buffer_has_mapped_bytes, .command = CL_COMMAND_UNMAP_MEM_OBJECT,
      .rows = { api_enqueue_rows, ROWS(NULL_HOST, FOREIGN_QUEUE,
        { "null_buffer", CL_INVALID_MEM_OBJECT, SET(to, NULL) },
        { "not_mapped",  CL_INVALID_VALUE,      GIVE(host, api_host_memory) }) } },
    { API(clEnqueueMigrateMemObjects, "Migrating Memory Objects"), .prepare = prepare_migration,
      .command = CL_COMMAND_MIGRATE_MEM_OBJECTS, .rows = { api_enqueue_rows, api_list_rows, ROWS(
        { "unknown_flag",   CL_INVALID_VALUE,      SET(flags, UNKNOWN_BIT) },
        { "null_buffer",    CL_INVALID_MEM_OBJECT, SET(list, LIST(cl_mem, NULL)) },
        { "foreign_buffer", CL_INVALID_CONTEXT,    GIVE(list, list_of_foreign) }) } })
/* clang-format on */
