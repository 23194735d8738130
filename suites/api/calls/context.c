/* Contexts and command-queues. */
#include "suites/api/objects.h"
#include "suites/api/query.h"

#define PLATFORM_PROPERTY CL_CONTEXT_PLATFORM, (cl_context_properties)a->platform

static void prepare_context(struct test *t, struct arguments *a)
{
    a->properties = KEPT(t, cl_context_properties, PLATFORM_PROPERTY, 0);
    a->flags = test_device(t)->type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
}

RETURNS_OBJECT(api_own_context, clCreateContext, a->properties, a->device_count, a->devices, NULL,
               a->user_data ? a : NULL)
RETURNS_OBJECT(api_own_context, clCreateContextFromType, a->properties, a->flags, NULL,
               a->user_data ? a : NULL)

static void context_holds_buffer(struct test *t, struct arguments *a)
{
    a->context = a->made;
    a->queue = api_queue(t, a);
    api_buffer(t, a);
}

static void *unknown_property(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_context_properties, PLATFORM_PROPERTY, UNKNOWN_NAME, 1, 0);
}

static void *repeated_property(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_context_properties, PLATFORM_PROPERTY, PLATFORM_PROPERTY, 0);
}

/* The value is a cl_bool. */
static void *property_with_bad_value(struct test *t, struct arguments *a)
{
    return KEPT(t, cl_context_properties, PLATFORM_PROPERTY, CL_CONTEXT_INTEROP_USER_SYNC, -1, 0);
}

static void context_with_properties(struct test *t, struct arguments *a)
{
    static const char key;
    a->object = api_lasting_context(t, a, &key);
    KNOW(CL_CONTEXT_NUM_DEVICES, cl_uint, 1);
    KNOW(CL_CONTEXT_REFERENCE_COUNT, cl_uint, 1);
    KNOW_HANDLE(CL_CONTEXT_DEVICES, a->device);
    KNOW(CL_CONTEXT_PROPERTIES, cl_context_properties, PLATFORM_PROPERTY, 0);
}

/* A device that is named twice counts once. */
static void context_without_properties(struct test *t, struct arguments *a)
{
    const cl_device_id twice[] = { a->device, a->device };
    a->object = api_own_context(t, CREATED(t, clCreateContext, NULL, 2, twice, NULL, NULL));
    KNOW(CL_CONTEXT_NUM_DEVICES, cl_uint, 1);
    KNOW_HANDLE(CL_CONTEXT_DEVICES, a->device);
    if (test_device(t)->version >= 300) /* before, a lone 0 was right too */
        KNOW_EMPTY(CL_CONTEXT_PROPERTIES);
}

ASKS(clGetContextInfo, a->object)

/* ---- Queues ---- */

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define QUEUE_PROPERTIES(...) SET(properties, LIST(cl_queue_properties, __VA_ARGS__, 0))

static void prepare_queue(struct test *t, struct arguments *a)
{
    a->flags = CL_QUEUE_PROFILING_ENABLE;
    a->properties = KEPT(t, cl_queue_properties, CL_QUEUE_PROPERTIES, a->flags, 0);
}

RETURNS_OBJECT(api_own_queue, clCreateCommandQueue, a->context, a->device, a->flags)
RETURNS_OBJECT(api_own_queue, clCreateCommandQueueWithProperties, a->context, a->device, a->properties)

static void queue_takes_commands(struct test *t, struct arguments *a)
{
    a->queue = a->made;
    expect_number(t, "CL_QUEUE_PROPERTIES",
                  NUMBER_OF(t, clGetCommandQueueInfo, a->queue, CL_QUEUE_PROPERTIES),
                  CL_QUEUE_PROFILING_ENABLE);
    api_buffer(t, a);
}

static void prepare_queue_change(struct test *t, struct arguments *a)
{
    a->queue = api_queue(t, a);
    a->flags = CL_QUEUE_PROFILING_ENABLE;
    a->answer = KEPT(t, cl_command_queue_properties, UNKNOWN_BIT);
}

/* Only OpenCL 1.0 must change a queue. A later driver may give any error instead. */
static cl_int make_clSetCommandQueueProperty(struct test *t, struct arguments *a)
{
    (void)t;
    a->status = clSetCommandQueueProperty(a->queue, a->flags, CL_TRUE, a->answer);
    return CL_SUCCESS;
}

static void queue_changes_unless_refused(struct test *t, struct arguments *a)
{
    const bool taken = a->status == CL_SUCCESS;
    test_metric(t, "supported", taken);
    if (taken)
        expect_number(t, "the old properties", (int64_t)*(cl_command_queue_properties *)a->answer, 0);
    expect_number(t, "CL_QUEUE_PROPERTIES",
                  NUMBER_OF(t, clGetCommandQueueInfo, a->queue, CL_QUEUE_PROPERTIES),
                  taken ? CL_QUEUE_PROFILING_ENABLE : 0);
    api_buffer(t, a);
}

static cl_command_queue queue_with(struct test *t, const struct arguments *a, const cl_queue_properties *list)
{
    return api_own_queue(t, CREATED(t, clCreateCommandQueueWithProperties, a->context, a->device, list));
}

static cl_command_queue device_queue(struct test *t, const struct arguments *a, cl_queue_properties more)
{
    return queue_with(t, a, KEPT(t, cl_queue_properties, CL_QUEUE_PROPERTIES, ON_DEVICE | more, 0));
}

static void prepare_default_queue(struct test *t, struct arguments *a)
{
    a->object = a->queue;
    if (!api_has(t, "device queues"))
        return;
    a->object = device_queue(t, a, CL_QUEUE_ON_DEVICE_DEFAULT);
    if (TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 1)
        a->object = device_queue(t, a, 0);
}

RETURNS_ERROR(clSetDefaultDeviceCommandQueue, a->context, a->device, a->object)

static void default_queue_is_replaced(struct test *t, struct arguments *a)
{
    const int64_t found = NUMBER_OF(t, clGetCommandQueueInfo, a->queue, CL_QUEUE_DEVICE_DEFAULT);
    expect_number(t, "whether CL_QUEUE_DEVICE_DEFAULT is the new queue",
                  found == (int64_t)(uintptr_t)a->object, true);
}

static void plain_queue(struct test *t, struct arguments *a)
{
    a->object = api_queue(t, a);
    KNOW_HANDLE(CL_QUEUE_CONTEXT, a->context);
    KNOW_HANDLE(CL_QUEUE_DEVICE, a->device);
    KNOW(CL_QUEUE_REFERENCE_COUNT, cl_uint, 1);
    KNOW(CL_QUEUE_PROPERTIES, cl_command_queue_properties, 0);
    KNOW_EMPTY(CL_QUEUE_PROPERTIES_ARRAY);
    if (!api_has(t, "device queues")) /* with them, the answer before there is one is left open */
        KNOW_HANDLE(CL_QUEUE_DEVICE_DEFAULT, NULL);
}

static void queue_with_properties(struct test *t, struct arguments *a)
{
    prepare_queue(t, a);
    a->object = queue_with(t, a, a->properties);
    KNOW(CL_QUEUE_PROPERTIES, cl_command_queue_properties, a->flags);
    KNOW(CL_QUEUE_PROPERTIES_ARRAY, cl_queue_properties, CL_QUEUE_PROPERTIES, a->flags, 0);
}

static void queue_with_empty_list(struct test *t, struct arguments *a)
{
    a->object = queue_with(t, a, KEPT(t, cl_queue_properties, 0));
    KNOW(CL_QUEUE_PROPERTIES_ARRAY, cl_queue_properties, 0);
}

static void queue_with_no_list(struct test *t, struct arguments *a)
{
    a->object = queue_with(t, a, NULL);
    KNOW_EMPTY(CL_QUEUE_PROPERTIES_ARRAY);
}

static void queue_on_device(struct test *t, struct arguments *a)
{
    const cl_uint size = TEST_QUERY(t, cl_uint, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE);
    a->context = api_context(t, a);
    a->object = device_queue(t, a, CL_QUEUE_ON_DEVICE_DEFAULT);
    KNOW(CL_QUEUE_SIZE, cl_uint, size);
    KNOW(CL_QUEUE_PROPERTIES, cl_command_queue_properties, ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT);
    KNOW_HANDLE(CL_QUEUE_DEVICE_DEFAULT, a->object);
}

ASKS(clGetCommandQueueInfo, a->object)

/* clang-format off */
static const struct row context_rows[] = {
    { "null_platform",     CL_INVALID_PLATFORM, SET(properties, LIST(cl_context_properties, CL_CONTEXT_PLATFORM, 0, 0)),
      .other = CL_INVALID_PROPERTY },
    { "unknown_property",  CL_INVALID_PROPERTY, GIVE(properties, unknown_property) },
    { "repeated_property", CL_INVALID_PROPERTY, GIVE(properties, repeated_property) },
    { "bad_value",         CL_INVALID_PROPERTY, GIVE(properties, property_with_bad_value) },
    { "lone_user_data",    CL_INVALID_VALUE,    SET(user_data, true) },
    { 0 },
};

static const struct row null_device[] = { { "null_device", CL_INVALID_DEVICE, SET(device, NULL) }, { 0 } };

API_CALLS(context,
    { API(clCreateContext, "Contexts"), .prepare = prepare_context, .check = context_holds_buffer, .costly = true,
      .rows = { context_rows, ROWS(
        { "no_list",     CL_INVALID_VALUE,  SET(devices, NULL) },
        { "no_count",    CL_INVALID_VALUE,  SET(device_count, 0) },
        { "null_device", CL_INVALID_DEVICE, SET(devices, LIST(cl_device_id, NULL)) }) } },
    { API(clCreateContextFromType, "Contexts"), .prepare = prepare_context, .check = context_holds_buffer,
      .costly = true, .rows = { context_rows, ROWS(
        { "no_type",      CL_INVALID_DEVICE_TYPE, SET(flags, 0) },
        { "unknown_type", CL_INVALID_DEVICE_TYPE, SET(flags, UNKNOWN_BIT) },
        { "absent_type",  CL_DEVICE_NOT_FOUND,    .spoil = api_type_of_no_device, .other = CL_DEVICE_NOT_AVAILABLE }) } },
    { API(clGetContextInfo, "Contexts"), .prepare = context_with_properties, .of_context = true,
      .rows = { api_query_rows, ROWS({ "null_context", CL_INVALID_CONTEXT, SET(object, NULL) }) },
      .subjects = SUBJECTS({ "device_twice", .prepare = context_without_properties }),
      .queries = QUERIES(
        { ONE(CL_CONTEXT_NUM_DEVICES, cl_uint) },
        { ONE(CL_CONTEXT_REFERENCE_COUNT, cl_uint) },
        { ARRAY(CL_CONTEXT_DEVICES, cl_device_id) },
        { ARRAY(CL_CONTEXT_PROPERTIES, cl_context_properties) }) },

    { API(clCreateCommandQueue, "Command-Queues"), .prepare = prepare_queue, .check = queue_takes_commands,
      .rows = { api_null_context, null_device, ROWS(
        { "unknown_flag", CL_INVALID_VALUE,            SET(flags, UNKNOWN_BIT) },
        { "out_of_order", CL_INVALID_QUEUE_PROPERTIES, SET(flags, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
          .needs = "no out-of-order queues" }) } },
    { API(clCreateCommandQueueWithProperties, "Command-Queues"), .needs = "OpenCL 2.0", .prepare = prepare_queue,
      .check = queue_takes_commands, .rows = { api_null_context, null_device, ROWS(
        { "unknown_property",   CL_INVALID_VALUE, QUEUE_PROPERTIES(UNKNOWN_NAME, 1) },
        { "unknown_flag",       CL_INVALID_VALUE, QUEUE_PROPERTIES(CL_QUEUE_PROPERTIES, UNKNOWN_BIT) },
        { "on_device_in_order", CL_INVALID_VALUE, QUEUE_PROPERTIES(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE),
          .other = CL_INVALID_QUEUE_PROPERTIES },
        { "default_on_host",    CL_INVALID_VALUE, QUEUE_PROPERTIES(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT),
          .other = CL_INVALID_QUEUE_PROPERTIES },
        { "size_on_host",       CL_INVALID_VALUE, QUEUE_PROPERTIES(CL_QUEUE_SIZE, 16384),
          .other = CL_INVALID_QUEUE_PROPERTIES },
        { "on_device",          CL_INVALID_QUEUE_PROPERTIES, QUEUE_PROPERTIES(CL_QUEUE_PROPERTIES, ON_DEVICE),
          .needs = "no device queues" },
        { "out_of_order",       CL_INVALID_QUEUE_PROPERTIES,
          QUEUE_PROPERTIES(CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), .needs = "no out-of-order queues" }) } },
    { API(clSetCommandQueueProperty, "Command-Queues"), .prepare = prepare_queue_change,
      .check = queue_changes_unless_refused },
    { API(clSetDefaultDeviceCommandQueue, "Command-Queues"), .needs = "OpenCL 2.1", .feature = "replaceable default queue",
      .absent = { CL_INVALID_OPERATION, CL_INVALID_COMMAND_QUEUE }, .prepare = prepare_default_queue,
      .check = default_queue_is_replaced, .own_context = true,
      .rows = { api_null_context, null_device, ROWS({ "null_queue", CL_INVALID_COMMAND_QUEUE, SET(object, NULL) }) } },
    { API(clGetCommandQueueInfo, "Command-Queues"), .prepare = plain_queue,
      .rows = { api_query_rows, ROWS(
        { "null_queue",         CL_INVALID_COMMAND_QUEUE, SET(object, NULL) },
        { "size_of_host_queue", CL_INVALID_COMMAND_QUEUE, SET(name, CL_QUEUE_SIZE), .needs = "OpenCL 3.0" }) },
      .subjects = SUBJECTS(
        { "with_properties", queue_with_properties, "OpenCL 2.0" },
        { "empty_list",      queue_with_empty_list, "OpenCL 3.0" },
        { "no_list",         queue_with_no_list,    "OpenCL 3.0" },
        { "on_device",       queue_on_device,       "device queues" }),
      .queries = QUERIES(
        { ONE(CL_QUEUE_CONTEXT, cl_context) },
        { ONE(CL_QUEUE_DEVICE, cl_device_id) },
        { ONE(CL_QUEUE_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_QUEUE_PROPERTIES, cl_command_queue_properties) },
        { ONE(CL_QUEUE_SIZE, cl_uint), .needs = "OpenCL 2.0" },
        { ONE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue), .needs = "OpenCL 2.1" },
        { ARRAY(CL_QUEUE_PROPERTIES_ARRAY, cl_queue_properties), .needs = "OpenCL 3.0" }) })
/* clang-format on */
