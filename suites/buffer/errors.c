/* Buffer commands that must be refused. Each is only just wrong, so a driver that accepts it survives. */
#include "suites/buffer/store.h"

enum { SIZE = 1020, ROW = 16 };
enum attempt { READ, WRITE, COPY, COPY_RECT, FILL, MAP_READ, MAP_WRITE, SUB_BUFFER };

static const struct refusal {
    const char *name;
    cl_int error;
    enum attempt attempt;
    size_t offset, size;
    size_t unit; /* a fill's pattern size, or a rectangle's row pitch */
    cl_mem_flags flags;
} refusals[] = {
    /* clang-format off */
    { "read/out_of_bounds",       CL_INVALID_VALUE,       READ,       .offset = 1, SIZE },
    { "read/host_write_only",     CL_INVALID_OPERATION,   READ,       .size = SIZE, .flags = CL_MEM_HOST_WRITE_ONLY },
    { "read/host_no_access",      CL_INVALID_OPERATION,   READ,       .size = SIZE, .flags = CL_MEM_HOST_NO_ACCESS },
    { "write/out_of_bounds",      CL_INVALID_VALUE,       WRITE,      .offset = 1, SIZE },
    { "write/host_read_only",     CL_INVALID_OPERATION,   WRITE,      .size = SIZE, .flags = CL_MEM_HOST_READ_ONLY },
    { "write/host_no_access",     CL_INVALID_OPERATION,   WRITE,      .size = SIZE, .flags = CL_MEM_HOST_NO_ACCESS },
    { "copy/out_of_bounds",       CL_INVALID_VALUE,       COPY,       .offset = SIZE - 7, .size = 8 },
    { "copy/overlap",             CL_MEM_COPY_OVERLAP,    COPY,       .offset = 7, .size = 8 },
    { "rect/overlap",             CL_MEM_COPY_OVERLAP,    COPY_RECT,  .offset = 7, .size = 8, .unit = ROW },
    { "rect/short_pitch",         CL_INVALID_VALUE,       COPY_RECT,  .offset = SIZE / 2, .size = ROW + 1, .unit = ROW },
    { "fill/out_of_bounds",       CL_INVALID_VALUE,       FILL,       .offset = 1, .size = SIZE, .unit = 1 },
    { "fill/odd_pattern",         CL_INVALID_VALUE,       FILL,       .size = 12, .unit = 3 },
    { "fill/long_pattern",        CL_INVALID_VALUE,       FILL,       .size = 256, .unit = 256 },
    { "fill/misaligned_offset",   CL_INVALID_VALUE,       FILL,       .offset = 2, .size = 8, .unit = 4 },
    { "fill/misaligned_size",     CL_INVALID_VALUE,       FILL,       .size = 6, .unit = 4 },
    { "map/out_of_bounds",        CL_INVALID_VALUE,       MAP_READ,   .offset = 1, SIZE },
    { "map/host_write_only",      CL_INVALID_OPERATION,   MAP_READ,   .size = SIZE, .flags = CL_MEM_HOST_WRITE_ONLY },
    { "map/host_read_only",       CL_INVALID_OPERATION,   MAP_WRITE,  .size = SIZE, .flags = CL_MEM_HOST_READ_ONLY },
    { "sub_buffer/out_of_bounds", CL_INVALID_VALUE,       SUB_BUFFER, .size = SIZE + 1 },
    { "sub_buffer/empty",         CL_INVALID_BUFFER_SIZE, SUB_BUFFER, .size = 0 },
    { "sub_buffer/misaligned",    CL_MISALIGNED_SUB_BUFFER_OFFSET, SUB_BUFFER, .offset = 1, .size = 8 },
    /* clang-format on */
};

static cl_int attempt(struct test *t, const struct refusal *r, cl_mem buffer)
{
    cl_command_queue queue = test_queue(t);
    void *host = test_alloc(t, SIZE);
    cl_int error;
    cl_mem made;
    switch (r->attempt) {
    case READ: return clEnqueueReadBuffer(queue, buffer, CL_TRUE, r->offset, r->size, host, 0, NULL, NULL);
    case WRITE: return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, r->offset, r->size, host, 0, NULL, NULL);
    case COPY: return clEnqueueCopyBuffer(queue, buffer, buffer, 0, r->offset, r->size, 0, NULL, NULL);
    case COPY_RECT:
        return clEnqueueCopyBufferRect(queue, buffer, buffer, (size_t[3]){ 0 }, (size_t[3]){ r->offset },
                                       (size_t[3]){ r->size, 2, 1 }, r->unit, 0, r->unit, 0, 0, NULL, NULL);
    case FILL: return clEnqueueFillBuffer(queue, buffer, host, r->unit, r->offset, r->size, 0, NULL, NULL);
    case SUB_BUFFER:
        made = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){ r->offset, r->size }, &error);
        if (made)
            test_own_memory(t, made);
        return error;
    default:
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, r->attempt == MAP_READ ? CL_MAP_READ : CL_MAP_WRITE,
                           r->offset, r->size, 0, NULL, NULL, &error);
        return error;
    }
}

static void refuse(struct test *t)
{
    const struct refusal *refusal = test_definition(t)->row;
    uint8_t *bytes = test_random_bytes(t, SIZE);
    cl_mem buffer = create_buffer(t, refusal->flags | CL_MEM_COPY_HOST_PTR, SIZE, bytes);
    EXPECT_REFUSAL(t, "the error code", attempt(t, refusal, buffer), refusal->error);

    if (refusal->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) { /* only a copy can be read */
        cl_mem visible = test_buffer(t, SIZE);
        CHECK_CL(t, clEnqueueCopyBuffer(test_queue(t), buffer, visible, 0, 0, SIZE, 0, NULL, NULL));
        buffer = visible;
    }
    const struct store store = { &storages[STORAGE_BUFFER], SIZE, buffer, .model = bytes };
    expect_store(t, "the buffer, after a refused command", &store);
}

TESTS(buffer_errors)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        catalog_add(
            (struct test_definition){ .run = refuse,
                                      .why = "An invalid command returns its error and changes nothing.",
                                      .spec = "API, Buffer Objects",
                                      .row = &refusals[i],
                                      .cost = 0.01f },
            "buffer/error/%s", refusals[i].name);
}
