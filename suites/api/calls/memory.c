/* The rows that all kinds of memory share, pipes, and the queries of memory objects. */
#include "suites/api/calls/memory.h"

#include "suites/api/query.h"

void api_prepare_fill(struct test *t, struct arguments *a, uint8_t *model)
{
    a->value = test_random_bytes(t, BYTES);
    a->unit = sizeof(cl_uint);
    a->size = BYTES / 4;
    for (size_t at = 0; at < a->size; at += a->unit)
        memcpy(model + at, a->value, a->unit);
}

static void plain_buffer(struct test *t, struct arguments *a)
{
    a->object = api_buffer_with(t, a, CL_MEM_WRITE_ONLY);
    KNOW(CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    KNOW(CL_MEM_FLAGS, cl_mem_flags, CL_MEM_WRITE_ONLY);
    KNOW(CL_MEM_SIZE, size_t, BYTES);
    KNOW_HANDLE(CL_MEM_HOST_PTR, NULL);
    KNOW(CL_MEM_MAP_COUNT, cl_uint, 0);
    KNOW(CL_MEM_REFERENCE_COUNT, cl_uint, 1);
    KNOW_HANDLE(CL_MEM_CONTEXT, a->context);
    KNOW_HANDLE(CL_MEM_ASSOCIATED_MEMOBJECT, NULL);
    KNOW(CL_MEM_OFFSET, size_t, 0);
    KNOW(CL_MEM_USES_SVM_POINTER, cl_bool, CL_FALSE);
    KNOW_EMPTY(CL_MEM_PROPERTIES);
}

static void buffer_with_empty_list(struct test *t, struct arguments *a)
{
    a->object = test_own_memory(t, CREATED(t, clCreateBufferWithProperties, a->context,
                                           KEPT(t, cl_mem_properties, 0), 0, BYTES, NULL));
    KNOW(CL_MEM_PROPERTIES, cl_mem_properties, 0);
}

static void buffer_with_no_list(struct test *t, struct arguments *a)
{
    a->object =
        test_own_memory(t, CREATED(t, clCreateBufferWithProperties, a->context, NULL, 0, BYTES, NULL));
    KNOW_EMPTY(CL_MEM_PROPERTIES);
}

static void unmap_twice(void *context)
{
    const struct arguments *a = context;
    clEnqueueUnmapMemObject(a->queue, a->object, a->host, 0, NULL, NULL);
    clEnqueueUnmapMemObject(a->queue, a->object, a->other_host, 0, NULL, NULL);
    clFinish(a->queue);
}

static void buffer_mapped_twice(struct test *t, struct arguments *a)
{
    a->object = api_buffer(t, a);
    a->host = CREATED(t, clEnqueueMapBuffer, a->queue, a->object, CL_TRUE, CL_MAP_READ, 0, 8, 0, NULL, NULL);
    a->other_host =
        CREATED(t, clEnqueueMapBuffer, a->queue, a->object, CL_TRUE, CL_MAP_READ, 128, 8, 0, NULL, NULL);
    test_defer(t, unmap_twice, api_copy(t, a, sizeof *a));
    KNOW(CL_MEM_MAP_COUNT, cl_uint, 2);
}

static void buffer_on_svm(struct test *t, struct arguments *a)
{
    void *memory = api_svm(t, a);
    a->object =
        test_own_memory(t, CREATED(t, clCreateBuffer, a->context, CL_MEM_USE_HOST_PTR, BYTES, memory));
    KNOW(CL_MEM_USES_SVM_POINTER, cl_bool, CL_TRUE);
    KNOW_HANDLE(CL_MEM_HOST_PTR, memory);
}

static void image_with_empty_list(struct test *t, struct arguments *a)
{
    api_require(t, "images");
    a->object =
        test_own_memory(t, CREATED(t, clCreateImageWithProperties, a->context, KEPT(t, cl_mem_properties, 0),
                                   CL_MEM_READ_ONLY, &api_format, &api_square, NULL));
    KNOW(CL_MEM_PROPERTIES, cl_mem_properties, 0);
}

static void image_on_host_memory(struct test *t, struct arguments *a)
{
    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
    void *host = test_alloc(t, BYTES);
    a->object =
        test_own_memory(t, CREATED(t, clCreateImage, a->context, flags, &api_format, &api_square, host));
    KNOW(CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_IMAGE2D);
    KNOW(CL_MEM_FLAGS, cl_mem_flags, flags);
    KNOW_HANDLE(CL_MEM_HOST_PTR, host);
    KNOW_HANDLE(CL_MEM_CONTEXT, a->context);
    KNOW_HANDLE(CL_MEM_ASSOCIATED_MEMOBJECT, NULL);
    KNOW(CL_MEM_OFFSET, size_t, 0);
}

ASKS(clGetMemObjectInfo, a->object)

/* ---- Pipes ---- */

enum { PACKET = 8, PACKETS = 16 };

static void prepare_pipe(struct test *t, struct arguments *a)
{
    (void)t;
    a->flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    a->index = PACKET;
    a->count = PACKETS;
}

RETURNS_OBJECT(test_own_memory, clCreatePipe, a->context, a->flags, a->index, a->count, a->properties)

static void object_is_pipe(struct test *t, struct arguments *a)
{
    expect_number(t, "CL_MEM_TYPE", NUMBER_OF(t, clGetMemObjectInfo, a->made, CL_MEM_TYPE),
                  CL_MEM_OBJECT_PIPE);
}

static void packet_too_large(struct test *t, struct arguments *a)
{
    a->index = TEST_QUERY(t, cl_uint, CL_DEVICE_PIPE_MAX_PACKET_SIZE) + 1;
}

/* Without pipes there is only a buffer to ask. */
static void plain_pipe(struct test *t, struct arguments *a)
{
    a->object = api_has(t, "pipes")
                    ? test_own_memory(t, CREATED(t, clCreatePipe, a->context, 0, PACKET, PACKETS, NULL))
                    : api_plain_buffer(t, a);
    KNOW(CL_PIPE_PACKET_SIZE, cl_uint, PACKET);
    KNOW(CL_PIPE_MAX_PACKETS, cl_uint, PACKETS);
    KNOW_EMPTY(CL_PIPE_PROPERTIES);
}

ASKS(clGetPipeInfo, a->object)

/* clang-format off */
#define WITH_HOST(flag_bits) GIVE(host, api_host_memory), AND(flags, flag_bits)

const struct row api_creation_rows[] = {
    { "null_context",        CL_INVALID_CONTEXT,  SET(context, NULL) },
    { "unknown_flag",        CL_INVALID_VALUE,    SET(flags, UNKNOWN_BIT) },
    { "two_accesses",        CL_INVALID_VALUE,    SET(flags, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) },
    { "two_host_accesses",   CL_INVALID_VALUE,    SET(flags, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) },
    { "use_and_alloc",       CL_INVALID_VALUE,    WITH_HOST(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) },
    { "use_and_copy",        CL_INVALID_VALUE,    WITH_HOST(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) },
    { "use_without_pointer", CL_INVALID_HOST_PTR, SET(flags, CL_MEM_USE_HOST_PTR) },
    { "copy_without_pointer", CL_INVALID_HOST_PTR, SET(flags, CL_MEM_COPY_HOST_PTR) },
    { "lone_pointer",        CL_INVALID_HOST_PTR, GIVE(host, api_host_memory) },
    { 0 },
};

const struct row api_memory_property_rows[] = {
    { "unknown_property", CL_INVALID_PROPERTY, SET(properties, LIST(cl_mem_properties, UNKNOWN_NAME, 1, 0)) },
    { 0 },
};

const struct row api_map_flag_rows[] = {
    { "unknown_flag",        CL_INVALID_VALUE, SET(flags, UNKNOWN_BIT) },
    { "read_and_invalidate", CL_INVALID_VALUE, SET(flags, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION) },
    { 0 },
};

const struct row api_list_rows[] = {
    { "no_list",  CL_INVALID_VALUE, SET(list, NULL) },
    { "no_count", CL_INVALID_VALUE, SET(count, 0) },
    { 0 },
};

static const struct row null_object[] = { { "null", CL_INVALID_MEM_OBJECT, SET(object, NULL) }, { 0 } };

API_CALLS(memory,
    { API(clGetMemObjectInfo, "Memory Object Queries"), .prepare = plain_buffer, .rows = { api_query_rows, null_object },
      .subjects = SUBJECTS(
        { "mapped",           .prepare = buffer_mapped_twice },
        { "empty_list",       buffer_with_empty_list, "OpenCL 3.0" },
        { "no_list",          buffer_with_no_list,    "OpenCL 3.0" },
        { "on_svm",           buffer_on_svm,          "SVM" },
        { "image",            image_on_host_memory,   "images" },
        { "image_empty_list", image_with_empty_list,  "OpenCL 3.0" }),
      .queries = QUERIES(
        { ONE(CL_MEM_SIZE, size_t) },
        { ONE(CL_MEM_TYPE, cl_mem_object_type) },
        { ONE(CL_MEM_FLAGS, cl_mem_flags) },
        { ONE(CL_MEM_HOST_PTR, void *) },
        { ONE(CL_MEM_MAP_COUNT, cl_uint) },
        { ONE(CL_MEM_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_MEM_CONTEXT, cl_context) },
        { ONE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem) },
        { ONE(CL_MEM_OFFSET, size_t) },
        { ONE(CL_MEM_USES_SVM_POINTER, cl_bool), .needs = "OpenCL 2.0" },
        { ARRAY(CL_MEM_PROPERTIES, cl_mem_properties), .needs = "OpenCL 3.0" }) },

    { API(clCreatePipe, "Creating Pipe Objects"), .needs = "OpenCL 2.0", .feature = "pipes",
      .absent = { CL_INVALID_OPERATION }, .prepare = prepare_pipe, .check = object_is_pipe,
      .rows = { api_null_context, ROWS(
        { "read_only",        CL_INVALID_VALUE,     SET(flags, CL_MEM_READ_ONLY) },
        { "unknown_property", CL_INVALID_VALUE,     SET(properties, LIST(cl_pipe_properties, UNKNOWN_NAME, 1, 0)) },
        { "empty_packet",     CL_INVALID_PIPE_SIZE, SET(index, 0) },
        { "large_packet",     CL_INVALID_PIPE_SIZE, .spoil = packet_too_large },
        { "no_packets",       CL_INVALID_PIPE_SIZE, SET(count, 0) }) } },
    { API(clGetPipeInfo, "Pipe Object Queries"), .needs = "OpenCL 2.0", .feature = "pipes",
      .absent = { CL_INVALID_MEM_OBJECT }, .prepare = plain_pipe,
      .rows = { api_query_rows, null_object, ROWS({ "buffer", CL_INVALID_MEM_OBJECT, GIVE(object, api_plain_buffer) }) },
      .queries = QUERIES(
        { ONE(CL_PIPE_PACKET_SIZE, cl_uint) },
        { ONE(CL_PIPE_MAX_PACKETS, cl_uint) },
        { ARRAY(CL_PIPE_PROPERTIES, cl_pipe_properties), .needs = "OpenCL 3.0" }) })
/* clang-format on */
