/* What a test owns: host memory, OpenCL objects and queues. */
#include "harness/test/state.h"

#include <stdlib.h>
#include <string.h>

struct worker_slot {
    const void *key;
    void (*release)(void *object);
    void *object;
    struct worker_slot *next;
};

void test_defer(struct test *t, void (*release)(void *object), void *object)
{
    if (t->owned_count == t->owned_capacity) {
        t->owned_capacity = 2 * t->owned_capacity + 64;
        t->owned = reallocate(t->owned, t->owned_capacity, sizeof *t->owned);
    }
    t->owned[t->owned_count++] = (struct owned){ release, object };
}

#define OWNER(function, type, release_call)                                                                  \
    static void release_##type(void *object)                                                                 \
    {                                                                                                        \
        release_call(object);                                                                                \
    }                                                                                                        \
    type function(struct test *t, type object)                                                               \
    {                                                                                                        \
        if (object)                                                                                          \
            test_defer(t, release_##type, object);                                                           \
        return object;                                                                                       \
    }

OWNER(test_own_memory, cl_mem, clReleaseMemObject)
OWNER(test_own_event, cl_event, clReleaseEvent)
OWNER(test_own_sampler, cl_sampler, clReleaseSampler)
OWNER(test_own_program, cl_program, clReleaseProgram)
OWNER(test_own_kernel, cl_kernel, clReleaseKernel)

static void release_queue(void *queue)
{
    clReleaseCommandQueue(queue);
}

static cl_command_queue create_queue(struct test *t, cl_command_queue_properties properties)
{
    cl_int error = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(test_device(t)->context, test_device(t)->id, properties, &error);
    CHECK_CREATED(t, "clCreateCommandQueue", error);
    return queue;
}

cl_command_queue test_queue(struct test *t)
{
    if (!t->queue)
        t->queue = create_queue(t, 0);
    return t->queue;
}

cl_command_queue test_new_queue(struct test *t, cl_command_queue_properties properties)
{
    cl_command_queue queue = create_queue(t, properties);
    test_defer(t, release_queue, queue);
    return queue;
}

void test_finish(struct test *t)
{
    CHECK_CL(t, clFinish(test_queue(t)));
    test_alive(t);
}

void *test_query(struct test *t, cl_device_info query, const char *name, void *value, size_t size)
{
    cl_int error = clGetDeviceInfo(test_device(t)->id, query, size, value, NULL);
    if (error)
        CHECK_CREATED(t, test_format(t, "clGetDeviceInfo of %s", name), error);
    return value;
}

size_t test_mark(struct test *t)
{
    return t->owned_count;
}

cl_int test_unwind(struct test *t, size_t mark)
{
    /* One queue may wait for another's commands, so all are submitted before any is waited for. */
    cl_int (*const steps[])(cl_command_queue) = { clFlush, clFinish };
    cl_int error = CL_SUCCESS;
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        cl_int result = t->queue ? steps[step](t->queue) : CL_SUCCESS;
        for (size_t i = 0; i < t->owned_count; i++) {
            cl_int other =
                t->owned[i].release == release_queue ? steps[step](t->owned[i].object) : CL_SUCCESS;
            result = result ? result : other;
        }
        error = error ? error : result;
    }
    while (t->owned_count > mark) {
        struct owned owned = t->owned[--t->owned_count];
        owned.release(owned.object);
    }
    return error;
}

void test_release_to(struct test *t, size_t mark)
{
    test_check_call(t, test_unwind(t, mark), "clFinish", __FILE__, __LINE__);
    test_alive(t);
}

void **test_worker_cache(struct test *t, const void *key, void (*release)(void *object))
{
    struct worker_slot *slot = t->session->slots;
    while (slot && slot->key != key)
        slot = slot->next;
    if (!slot) {
        slot = allocate(1, sizeof *slot);
        *slot = (struct worker_slot){ .key = key, .release = release, .next = t->session->slots };
        t->session->slots = slot;
    }
    return &slot->object;
}

void session_release_slots(struct session *session)
{
    for (struct worker_slot *slot; (slot = session->slots); free(slot)) {
        session->slots = slot->next;
        if (slot->object)
            slot->release(slot->object);
    }
}

void *test_alloc(struct test *t, size_t size)
{
    enum { PAGE = 4096, WIDEST_TYPE = sizeof(cl_long16) };
    size_t alignment = size >= PAGE ? PAGE : WIDEST_TYPE;
    char *memory = size <= SIZE_MAX - alignment ? calloc(size + alignment, 1) : NULL;
    if (!memory)
        test_error(t, "the host has no room for %zu bytes", size);
    test_defer(t, free, memory);
    memory += alignment - (uintptr_t)memory % alignment;
    if (test_reproducing(t)) {
        trace_allocation(memory, size);
        test_defer(t, trace_release, memory);
    }
    return memory;
}

void *test_random_bytes(struct test *t, size_t size)
{
    void *bytes = test_alloc(t, size);
    random_fill(&t->random, bytes, size);
    return bytes;
}

char *test_format(struct test *t, const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    test_defer(t, free, text);
    return text;
}

void test_append(struct test *t, struct text *text, const char *format, ...)
{
    FORMAT_ARGUMENTS(tail, format);
    size_t length = strlen(tail);
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 256;
        char *grown = allocate(text->capacity, 1);
        test_defer(t, free, grown);
        text->data = memcpy(grown, text->data ? text->data : "", text->length);
    }
    memcpy(text->data + text->length, tail, length + 1);
    text->length += length;
    free(tail);
}
