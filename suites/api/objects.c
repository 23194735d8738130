#include "suites/api/objects.h"

#include <stdatomic.h>
#include <time.h>

const cl_image_format api_format = { CL_RGBA, CL_UNSIGNED_INT8 };
const cl_image_desc api_square = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                   .image_width = SIDE,
                                   .image_height = SIDE };

void *api_copy(struct test *t, const void *data, size_t size)
{
    return memcpy(test_alloc(t, size), data, size);
}

static void release_context(void *context)
{
    RELEASE(clReleaseContext, context);
}

static void release_queue(void *queue)
{
    RELEASE(clReleaseCommandQueue, queue);
}

cl_context api_own_context(struct test *t, cl_context context)
{
    test_defer(t, release_context, context);
    return context;
}

cl_command_queue api_own_queue(struct test *t, cl_command_queue queue)
{
    test_defer(t, release_queue, queue);
    return queue;
}

static cl_context new_context(struct test *t, const struct arguments *a)
{
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)a->platform, 0 };
    return CREATED(t, clCreateContext, properties, 1, &a->device, NULL, NULL);
}

void *api_context(struct test *t, struct arguments *a)
{
    return api_own_context(t, new_context(t, a));
}

void *api_queue(struct test *t, struct arguments *a)
{
    return api_own_queue(t, CREATED(t, clCreateCommandQueue, a->context, a->device, 0));
}

void *api_sampler(struct test *t, struct arguments *a)
{
    return test_own_sampler(
        t, CREATED(t, clCreateSampler, a->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
}

/* Some drivers wait for every user event when their context goes. */
static void complete_and_release(void *event)
{
    cl_int status = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        clSetUserEventStatus(event, CL_COMPLETE);
    RELEASE(clReleaseEvent, event);
}

cl_event api_own_user_event(struct test *t, cl_event event)
{
    test_defer(t, complete_and_release, event);
    return event;
}

void *api_user_event(struct test *t, struct arguments *a)
{
    return api_own_user_event(t, CREATED(t, clCreateUserEvent, a->context));
}

void *api_complete_event(struct test *t, struct arguments *a)
{
    cl_event event = api_user_event(t, a);
    CHECK_CL(t, clSetUserEventStatus(event, CL_COMPLETE));
    return event;
}

void *api_finished_write(struct test *t, struct arguments *a)
{
    cl_event event = NULL;
    CHECK_CL(t, clEnqueueWriteBuffer(a->queue, api_plain_buffer(t, a), CL_TRUE, 0, BYTES,
                                     test_alloc(t, BYTES), 0, NULL, &event));
    test_own_event(t, event);
    CHECK_CL(t, clWaitForEvents(1, &event));
    return event;
}

/* ---- Memory ---- */

cl_mem api_buffer_with(struct test *t, const struct arguments *a, cl_mem_flags flags)
{
    return test_own_memory(t, CREATED(t, clCreateBuffer, a->context, flags, BYTES, NULL));
}

cl_mem api_image_with(struct test *t, const struct arguments *a, cl_mem_flags flags)
{
    return test_own_memory(t, CREATED(t, clCreateImage, a->context, flags, &api_format, &api_square, NULL));
}

void *api_plain_buffer(struct test *t, struct arguments *a)
{
    return api_buffer_with(t, a, CL_MEM_READ_WRITE);
}

void *api_padded_buffer(struct test *t, struct arguments *a)
{
    void *host = test_alloc(t, (size_t)2 * BYTES);
    return test_own_memory(t, CREATED(t, clCreateBuffer, a->context, CL_MEM_USE_HOST_PTR, BYTES, host));
}

void *api_plain_image(struct test *t, struct arguments *a)
{
    return api_image_with(t, a, CL_MEM_READ_ONLY);
}

static const size_t corner[3], whole_image[3] = { SIDE, SIDE, 1 };

static void map_svm(struct test *t, const struct arguments *a, const struct watched *w, cl_map_flags flags)
{
    if (w->kind == WATCHED_SVM)
        CHECK_CL(t, clEnqueueSVMMap(a->queue, CL_TRUE, flags, w->object, BYTES, 0, NULL, NULL));
}

static void unmap_svm(struct test *t, const struct arguments *a, const struct watched *w)
{
    if (w->kind == WATCHED_SVM)
        CHECK_CL(t, clEnqueueSVMUnmap(a->queue, w->object, 0, NULL, NULL));
    CHECK_CL(t, clFinish(a->queue));
}

void api_watch(struct test *t, struct arguments *a, enum watched_kind kind, void *object)
{
    struct watched *w = a->watched;
    while (w->object)
        if (++w == a->watched + COUNT_OF(a->watched))
            test_error(t, "a call watches too many objects");
    *w = (struct watched){ kind, object, .before = test_random_bytes(t, BYTES) };
    w->after = api_copy(t, w->before, BYTES);
    map_svm(t, a, w, CL_MAP_WRITE);
    if (kind == WATCHED_BUFFER)
        CHECK_CL(t, clEnqueueWriteBuffer(a->queue, object, CL_TRUE, 0, BYTES, w->before, 0, NULL, NULL));
    else if (kind == WATCHED_IMAGE)
        CHECK_CL(t, clEnqueueWriteImage(a->queue, object, CL_TRUE, corner, whole_image, 0, 0, w->before, 0,
                                        NULL, NULL));
    else
        memcpy(object, w->before, BYTES);
    unmap_svm(t, a, w);
}

void api_expect_watched(struct test *t, const struct arguments *a, bool after)
{
    static const char *const names[] = { "a buffer", "an image", "host memory", "shared virtual memory" };
    for (const struct watched *w = a->watched; w < a->watched + COUNT_OF(a->watched) && w->object; w++) {
        void *got = w->kind <= WATCHED_IMAGE ? memset(test_alloc(t, BYTES), POISON_BYTE, BYTES) : w->object;
        map_svm(t, a, w, CL_MAP_READ);
        if (w->kind == WATCHED_BUFFER)
            CHECK_CL(t, clEnqueueReadBuffer(a->queue, w->object, CL_TRUE, 0, BYTES, got, 0, NULL, NULL));
        else if (w->kind == WATCHED_IMAGE)
            CHECK_CL(t, clEnqueueReadImage(a->queue, w->object, CL_TRUE, corner, whole_image, 0, 0, got, 0,
                                           NULL, NULL));
        expect_values(t, test_format(t, "%s after the %s call", names[w->kind], after ? "valid" : "refused"),
                      U32, got, after ? w->after : w->before, BYTES / sizeof(cl_uint));
        unmap_svm(t, a, w);
    }
}

uint8_t *api_model(struct test *t, const struct arguments *a, const void *object)
{
    for (size_t i = 0; i < COUNT_OF(a->watched); i++)
        if (a->watched[i].object == object)
            return a->watched[i].after;
    test_error(t, "a call has no model of an object that it does not watch");
}

static void *watched(struct test *t, struct arguments *a, enum watched_kind kind, void *object)
{
    api_watch(t, a, kind, object);
    return object;
}

void *api_buffer(struct test *t, struct arguments *a)
{
    return watched(t, a, WATCHED_BUFFER, api_plain_buffer(t, a));
}

void *api_image(struct test *t, struct arguments *a)
{
    return watched(t, a, WATCHED_IMAGE, api_plain_image(t, a));
}

/* With room for a transfer that should have been refused. */
void *api_host_memory(struct test *t, struct arguments *a)
{
    return watched(t, a, WATCHED_HOST, test_alloc(t, (size_t)4 * BYTES));
}

struct allocation {
    cl_context context;
    void *memory;
};

static void free_svm(void *context)
{
    const struct allocation *allocation = context;
    clSVMFree(allocation->context, allocation->memory);
}

void api_own_svm(struct test *t, const struct arguments *a, void *memory)
{
    test_defer(t, free_svm, KEPT(t, struct allocation, { a->context, memory }));
}

void *api_svm(struct test *t, struct arguments *a)
{
    if (!api_has(t, "SVM"))
        return api_host_memory(t, a);
    void *memory = clSVMAlloc(a->context, CL_MEM_READ_WRITE, (size_t)2 * BYTES, 0);
    if (!memory)
        test_fail_as(t, KIND_REFUSED, "clSVMAlloc of %d bytes returned NULL", 2 * BYTES);
    api_own_svm(t, a, memory);
    return watched(t, a, WATCHED_SVM, memory);
}

/* ---- Another context. On a GPU, making one takes a good part of a second. ---- */

cl_context api_lasting_context(struct test *t, const struct arguments *a, const void *key)
{
    void **context = test_worker_cache(t, key, release_context);
    if (!*context)
        *context = new_context(t, a);
    return *context;
}

struct arguments api_foreign(struct test *t, const struct arguments *a)
{
    static const char key;
    return (struct arguments){ a->platform, a->device, .context = api_lasting_context(t, a, &key) };
}

#define FOREIGN(name, make)                                                                                  \
    void *name(struct test *t, struct arguments *a)                                                          \
    {                                                                                                        \
        struct arguments foreign = api_foreign(t, a);                                                        \
        return make(t, &foreign);                                                                            \
    }

FOREIGN(api_foreign_buffer, api_plain_buffer)
FOREIGN(api_foreign_image, api_plain_image)
FOREIGN(api_foreign_event, api_complete_event)

static void finish_queue(void *queue)
{
    clFinish(queue);
}

void api_finish_at_end(struct test *t, cl_command_queue queue)
{
    test_defer(t, finish_queue, queue);
}

void *api_foreign_queue(struct test *t, struct arguments *a)
{
    struct arguments foreign = api_foreign(t, a);
    cl_command_queue queue = api_queue(t, &foreign);
    api_finish_at_end(t, queue); /* a command that it wrongly took must not outlive its memory */
    return queue;
}

/* ---- Programs ---- */

cl_program api_source_program(struct test *t, const struct arguments *a, const char *text)
{
    return test_own_program(t, CREATED(t, clCreateProgramWithSource, a->context, 1, &text, NULL));
}

void *api_unbuilt_program(struct test *t, struct arguments *a)
{
    return api_source_program(t, a, test_kernel_text(t, "api/add.cl"));
}

static void release_program(void *program)
{
    RELEASE(clReleaseProgram, program);
}

/* `file` is also the key of the cache. */
static cl_program kept_program(struct test *t, const char *file)
{
    const struct device *device = test_device(t);
    void **kept = test_worker_cache(t, file, release_program);
    if (!*kept) {
        const char *text = test_kernel_text(t, file);
        cl_program program = CREATED(t, clCreateProgramWithSource, device->context, 1, &text, NULL);
        const cl_int error = clBuildProgram(program, 1, &device->id, ADD_OPTIONS, NULL, NULL);
        *kept = error ? NULL : program;
        if (error)
            test_own_program(t, program);
        CHECK_CREATED(t, "clBuildProgram", error);
    }
    return *kept;
}

void *api_built_program(struct test *t, struct arguments *a)
{
    static const char file[] = "api/add.cl";
    (void)a;
    return kept_program(t, file);
}

void *api_add_kernel(struct test *t, struct arguments *a)
{
    return test_kernel(t, api_built_program(t, a), "add");
}

cl_kernel api_kernel_named(struct test *t, const char *name)
{
    static const char file[] = "api/arguments.cl";
    return test_kernel(t, kept_program(t, file), name);
}

void api_set_add_arguments(struct test *t, struct arguments *a, cl_kernel kernel, size_t items, cl_uint sum)
{
    cl_mem data = api_buffer(t, a);
    TEST_ARGS(t, kernel, ARG(data), ARG_VALUE(cl_uint, ADDEND));
    cl_uint *words = (cl_uint *)api_model(t, a, data);
    for (size_t i = 0; i < items; i++)
        words[i] += sum;
}

void api_launch_one(struct test *t, const struct arguments *a, cl_kernel kernel)
{
    CHECK_CL(t, enqueue_grid(a->queue, kernel, &GRID_1D(1, 1), NULL));
}

/* ---- Callbacks ---- */

static atomic_int callbacks;

void *api_callback_count(void)
{
    atomic_store(&callbacks, 0);
    return &callbacks;
}

void api_count_callback(void *count)
{
    atomic_fetch_add((atomic_int *)count, 1);
}

void api_expect_callbacks(struct test *t, int expected)
{
    test_doing(t, "waiting for a callback"); /* until --timeout, if it never comes */
    while (atomic_load(&callbacks) < expected)
        nanosleep(&(struct timespec){ .tv_nsec = 100000 }, NULL);
    expect_number(t, "the number of callbacks", atomic_load(&callbacks), expected);
}

/* ---- Shared rows ---- */

static void *list_of_complete(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_event, api_complete_event(t, a));
}

static void *list_of_foreign(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_event, api_foreign_event(t, a));
}

static void *list_of_failing(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_event, api_failing_event(t, a));
}

/* clang-format off */
const struct row api_null_context[] = { { "null_context", CL_INVALID_CONTEXT, SET(context, NULL) }, { 0 } };
const struct row api_null_queue[] = { { "null_queue", CL_INVALID_COMMAND_QUEUE, SET(queue, NULL) }, { 0 } };

#define WAIT_LIST_ROWS                                                                                       \
    { "wait/no_list",    CL_INVALID_EVENT_WAIT_LIST, SET(wait_count, 1) },                                   \
    { "wait/no_count",   CL_INVALID_EVENT_WAIT_LIST, GIVE(wait_list, list_of_complete) },                    \
    { "wait/null_event", CL_INVALID_EVENT_WAIT_LIST, SET(wait_list, LIST(cl_event, NULL)), AND(wait_count, 1) }

const struct row api_wait_list_rows[] = { WAIT_LIST_ROWS, { 0 } };

const struct row api_enqueue_rows[] = {
    { "null_queue",   CL_INVALID_COMMAND_QUEUE, SET(queue, NULL) },
    { "wait/foreign", CL_INVALID_CONTEXT,       GIVE(wait_list, list_of_foreign), AND(wait_count, 1) },
    WAIT_LIST_ROWS,
    { 0 },
};

const struct row api_blocking_rows[] = {
    { "wait/failed", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, GIVE(wait_list, list_of_failing), AND(wait_count, 1),
      .ends_context = true },
    { 0 },
};
/* clang-format on */
