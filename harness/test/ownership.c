/* What a test owns: host memory, OpenCL objects and queues. */
#include "harness/test/state.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct worker_cache {
    const void *key;
    void (*release)(void *object);
    void *object;
    struct worker_cache *next;
};

void test_defer(struct test *t, void (*release)(void *object), void *object)
{
    if (t->owned_count == t->owned_capacity) {
        t->owned_capacity = 2 * t->owned_capacity + 64;
        t->owned = reallocate(t->owned, t->owned_capacity, sizeof *t->owned);
    }
    t->owned[t->owned_count++] = (struct owned){ release, object };
}

/* The first call that failed since the last test_unwind(). Only the test's own thread unwinds. */
static struct call_error first_error;

void test_note_release(const char *call, cl_int error)
{
    if (error && !first_error.call)
        first_error = (struct call_error){ call, error };
}

struct call_error take_release_error(void)
{
    const struct call_error taken = first_error;
    first_error = (struct call_error){ 0 };
    return taken;
}

#define OWNER(function, type, release_call)                                                                  \
    static void release_##type(void *object)                                                                 \
    {                                                                                                        \
        test_note_release(#release_call, release_call(object));                                              \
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
    test_note_release("clReleaseCommandQueue", clReleaseCommandQueue(queue));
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

static void on_every_queue(struct test *t, const char *name, cl_int (*call)(cl_command_queue))
{
    if (t->queue)
        test_note_release(name, call(t->queue));
    for (size_t i = 0; i < t->owned_count; i++)
        if (t->owned[i].release == release_queue)
            test_note_release(name, call(t->owned[i].object));
}

struct call_error test_unwind(struct test *t, size_t mark)
{
    /* One queue may wait for another's commands, so all are submitted before any is waited for. */
    on_every_queue(t, "clFlush", clFlush);
    on_every_queue(t, "clFinish", clFinish);
    while (t->owned_count > mark) {
        struct owned owned = t->owned[--t->owned_count];
        owned.release(owned.object);
    }
    return take_release_error();
}

void test_release_to(struct test *t, size_t mark)
{
    struct call_error failed = test_unwind(t, mark);
    test_check_call(t, failed.error, failed.call, NULL, 0);
    test_alive(t);
}

void **test_worker_cache(struct test *t, const void *key, void (*release)(void *object))
{
    struct worker_cache *cache = t->session->caches;
    while (cache && cache->key != key)
        cache = cache->next;
    if (!cache) {
        cache = allocate(1, sizeof *cache);
        *cache = (struct worker_cache){ .key = key, .release = release, .next = t->session->caches };
        t->session->caches = cache;
    }
    return &cache->object;
}

void session_release_caches(struct session *session)
{
    for (struct worker_cache *cache; (cache = session->caches); free(cache)) {
        session->caches = cache->next;
        if (cache->object)
            cache->release(cache->object);
    }
}

void *test_alloc(struct test *t, size_t size)
{
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20, WIDEST_TYPE = sizeof(cl_long16) };
    size_t alignment = size >= PAGE ? PAGE : WIDEST_TYPE;
    char *memory = size <= SIZE_MAX - alignment ? calloc(size + alignment, 1) : NULL;
    if (!memory)
        test_error(t, "the host has no room for %zu bytes", size);
    test_defer(t, free, memory);
    memory += alignment - (uintptr_t)memory % alignment;
    /* Each of a benchmark's processes would spend most of its time in page faults. */
    if (t->definition->benchmark && size / 2 >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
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
