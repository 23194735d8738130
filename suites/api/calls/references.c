/* Retaining and releasing one object that nothing else uses, and the callbacks for its end. */
#include "suites/api/objects.h"

/* The count is read before the call, into a->count. */
#define COUNTED(Type, make, info, query)                                                                     \
    static cl_uint count_of_##Type(struct test *t, const struct arguments *a)                                \
    {                                                                                                        \
        return (cl_uint)NUMBER_OF(t, info, a->object, query);                                                \
    }                                                                                                        \
    static void before_retain_##Type(struct test *t, struct arguments *a)                                    \
    {                                                                                                        \
        a->object = make(t, a);                                                                              \
        a->count = count_of_##Type(t, a);                                                                    \
    }                                                                                                        \
    static void after_retain_##Type(struct test *t, struct arguments *a)                                     \
    {                                                                                                        \
        expect_number(t, #query, count_of_##Type(t, a), a->count + step(a));                                 \
        CHECK_CL(t, clRelease##Type(a->object));                                                             \
    }                                                                                                        \
    static void before_release_##Type(struct test *t, struct arguments *a)                                   \
    {                                                                                                        \
        a->object = make(t, a);                                                                              \
        CHECK_CL(t, clRetain##Type(a->object));                                                              \
        a->count = count_of_##Type(t, a);                                                                    \
    }                                                                                                        \
    static void after_release_##Type(struct test *t, struct arguments *a)                                    \
    {                                                                                                        \
        expect_number(t, #query, count_of_##Type(t, a), a->count - step(a));                                 \
    }                                                                                                        \
    RETURNS_ERROR(clRetain##Type, a->object)                                                                 \
    RETURNS_ERROR(clRelease##Type, a->object)

/* A root device's count never changes. */
static cl_uint step(const struct arguments *a)
{
    return a->object != a->device;
}

static void *root_device(struct test *t, struct arguments *a)
{
    (void)t;
    return a->device;
}

/* Nothing is ever made in it, so no late deletion changes its count. */
static void *empty_context(struct test *t, struct arguments *a)
{
    static const char key;
    return api_lasting_context(t, a, &key);
}

COUNTED(Device, root_device, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
COUNTED(Context, empty_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
COUNTED(CommandQueue, api_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
COUNTED(MemObject, api_plain_buffer, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
COUNTED(Sampler, api_sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT)
COUNTED(Program, api_unbuilt_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
COUNTED(Kernel, api_add_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
COUNTED(Event, api_user_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)

#define WITH_DESTRUCTOR(function, type, make)                                                                \
    static void CL_CALLBACK on_end_of_##type(type object, void *count)                                       \
    {                                                                                                        \
        (void)object;                                                                                        \
        api_count_callback(count);                                                                           \
    }                                                                                                        \
    static void prepare_##type(struct test *t, struct arguments *a)                                          \
    {                                                                                                        \
        a->mark = test_mark(t);                                                                              \
        a->object = make(t, a);                                                                              \
        a->callback = true;                                                                                  \
    }                                                                                                        \
    RETURNS_ERROR(function, a->object, a->callback ? on_end_of_##type : NULL, api_callback_count())

WITH_DESTRUCTOR(clSetContextDestructorCallback, cl_context, api_context)
WITH_DESTRUCTOR(clSetMemObjectDestructorCallback, cl_mem, api_plain_buffer)
WITH_DESTRUCTOR(clSetProgramReleaseCallback, cl_program, api_unbuilt_program)

static void release_calls_back(struct test *t, struct arguments *a)
{
    api_expect_callbacks(t, 0);
    test_release_to(t, a->mark);
    api_expect_callbacks(t, 1);
}

/* clang-format off */
#define RETAIN_AND_RELEASE(Type, section, error, ...)                                                        \
    { API(clRetain##Type, section), .prepare = before_retain_##Type, .check = after_retain_##Type,           \
      .rows = { ROWS({ "null", error, SET(object, NULL) }) }, __VA_ARGS__ },                                 \
    { API(clRelease##Type, section), .prepare = before_release_##Type, .check = after_release_##Type,        \
      .rows = { ROWS({ "null", error, SET(object, NULL) }) }, __VA_ARGS__ }

#define DESTRUCTOR_ROWS(error) { ROWS(                                                                       \
    { "null",          error,            SET(object, NULL) },                                                \
    { "null_callback", CL_INVALID_VALUE, SET(callback, false) }) }

API_CALLS(references,
    RETAIN_AND_RELEASE(Device, "Partitioning a Device", CL_INVALID_DEVICE, ),
    RETAIN_AND_RELEASE(Context, "Contexts", CL_INVALID_CONTEXT, .of_context = true),
    RETAIN_AND_RELEASE(CommandQueue, "Command-Queues", CL_INVALID_COMMAND_QUEUE, ),
    RETAIN_AND_RELEASE(MemObject, "Retaining and Releasing Memory Objects", CL_INVALID_MEM_OBJECT, ),
    RETAIN_AND_RELEASE(Sampler, "Creating Sampler Objects", CL_INVALID_SAMPLER, .needs = "images"),
    RETAIN_AND_RELEASE(Program, "Retaining and Releasing Program Objects", CL_INVALID_PROGRAM, ),
    RETAIN_AND_RELEASE(Kernel, "Creating Kernel Objects", CL_INVALID_KERNEL, .needs = "compiler", .compiles = true),
    RETAIN_AND_RELEASE(Event, "Creating, Waiting for, and Releasing Event Objects", CL_INVALID_EVENT, ),

    { API(clSetContextDestructorCallback, "Contexts"), .needs = "OpenCL 3.0", .prepare = prepare_cl_context,
      .check = release_calls_back, .rows = DESTRUCTOR_ROWS(CL_INVALID_CONTEXT), .costly = true },
    { API(clSetMemObjectDestructorCallback, "Retaining and Releasing Memory Objects"), .prepare = prepare_cl_mem,
      .check = release_calls_back, .rows = DESTRUCTOR_ROWS(CL_INVALID_MEM_OBJECT) },
    { API(clSetProgramReleaseCallback, "Retaining and Releasing Program Objects"), .needs = "OpenCL 2.2",
      .feature = "clean-up kernels", .absent = { CL_INVALID_OPERATION }, .prepare = prepare_cl_program,
      .check = release_calls_back })
/* clang-format on */
