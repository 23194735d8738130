/* Buffers with poison in them and a guard after them. */
#include "harness/test/expect.h"
#include "harness/test/state.h"

#include <string.h>

bool is_poison(const void *bytes, size_t size)
{
    const unsigned char *first = bytes;
    return !size || (*first == POISON_BYTE && memcmp(first, first + 1, size - 1) == 0);
}

static size_t size_with_guard(struct test *t, cl_mem buffer)
{
    size_t size = 0;
    CHECK_CL(t, clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    if (size < GUARD_SIZE)
        test_fail(t, "CL_MEM_SIZE is %zu, less than the buffer was created with", size);
    return size;
}

void test_write(struct test *t, cl_mem buffer, size_t offset, const void *data, size_t size)
{
    if (size)
        CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), buffer, CL_TRUE, offset, size, data, 0, NULL, NULL));
}

/* By plain writes, so that a broken fill command fails only its own tests. */
static void poison_range(struct test *t, cl_mem buffer, size_t start, size_t end)
{
    static unsigned char poison[4 << 20];
    static size_t prepared;
    size_t piece = MIN(end - start, sizeof poison);
    if (piece > prepared) {
        memset(poison + prepared, POISON_BYTE, piece - prepared);
        prepared = piece;
    }
    for (size_t at = start; at < end; at += piece) {
        test_write(t, buffer, at, poison, MIN(piece, end - at));
        test_alive(t);
    }
    test_finish(t); /* a blocking write need not have reached the device, and other queues may come next */
}

void test_poison(struct test *t, cl_mem buffer)
{
    poison_range(t, buffer, 0, size_with_guard(t, buffer));
}

void test_require_buffer(struct test *t, size_t size)
{
    const struct device *device = test_device(t);
    if (size > device->max_allocation || device->max_allocation - size < GUARD_SIZE)
        test_skip(t, "needs a buffer of %llu bytes; CL_DEVICE_MAX_MEM_ALLOC_SIZE is %llu",
                  (unsigned long long)size + GUARD_SIZE, (unsigned long long)device->max_allocation);
}

static cl_mem create_buffer(struct test *t, size_t size)
{
    test_require_buffer(t, size);
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(test_device(t)->context, CL_MEM_READ_WRITE, size + GUARD_SIZE, NULL, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    return test_own_memory(t, buffer);
}

cl_mem test_buffer(struct test *t, size_t size)
{
    cl_mem buffer = create_buffer(t, size);
    poison_range(t, buffer, 0, size + GUARD_SIZE);
    return buffer;
}

cl_mem test_input_buffer(struct test *t, const void *data, size_t size)
{
    cl_mem buffer = create_buffer(t, size);
    test_write(t, buffer, 0, data, size);
    poison_range(t, buffer, size, size + GUARD_SIZE);
    return buffer;
}

void *test_read(struct test *t, cl_mem buffer)
{
    size_t size = size_with_guard(t, buffer);
    unsigned char *copy = test_alloc(t, size);
    CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), buffer, CL_TRUE, 0, size, copy, 0, NULL, NULL));
    test_alive(t);

    uint64_t judged = atomic_load(&t->checked); /* a guard is no input */
    expect_poison(t, "the guard after the buffer's end", copy + size - GUARD_SIZE, GUARD_SIZE);
    atomic_store(&t->checked, judged);
    return copy;
}
