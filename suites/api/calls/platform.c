/* Finding platforms, devices and extensions' functions; sub-devices; the timers. */
#include "suites/api/objects.h"

#include <stdlib.h>

enum { MOST_IDS = 1024 };

static void prepare_list(struct test *t, struct arguments *a)
{
    a->flags = CL_DEVICE_TYPE_ALL;
    a->count = MOST_IDS;
    a->list = test_alloc(t, MOST_IDS * sizeof(void *));
    a->answer_size = test_alloc(t, sizeof(cl_uint));
}

static void expect_listed(struct test *t, const struct arguments *a, const void *id, const char *what)
{
    int64_t times = 0;
    for (cl_uint i = 0; i < MIN(*(cl_uint *)a->answer_size, a->count); i++)
        times += ((void **)a->list)[i] == id;
    expect_number(t, test_format(t, "how often the list has this %s", what), times, 1);
}

static void platform_is_listed(struct test *t, struct arguments *a)
{
    expect_listed(t, a, a->platform, "platform");
}

static void device_is_listed(struct test *t, struct arguments *a)
{
    expect_listed(t, a, a->device, "device");
}

/* CL_DEVICE_TYPE_ALL leaves out custom devices. */
static void prepare_device_list(struct test *t, struct arguments *a)
{
    prepare_list(t, a);
    if (test_device(t)->type & CL_DEVICE_TYPE_CUSTOM)
        a->flags = CL_DEVICE_TYPE_CUSTOM;
}

RETURNS_ERROR(clGetPlatformIDs, a->count, a->list, a->answer_size)
RETURNS_ERROR(clGetDeviceIDs, a->platform, a->flags, a->count, a->list, a->answer_size)

void api_type_of_no_device(struct test *t, struct arguments *a)
{
    cl_device_id devices[MOST_IDS];
    cl_uint count = 0;
    cl_device_type present = 0;
    CHECK_CL(t, clGetDeviceIDs(a->platform, CL_DEVICE_TYPE_ALL, MOST_IDS, devices, &count));
    for (cl_uint i = 0; i < MIN(count, MOST_IDS); i++)
        present |= (cl_device_type)NUMBER_OF(t, clGetDeviceInfo, devices[i], CL_DEVICE_TYPE);
    for (a->flags = CL_DEVICE_TYPE_CPU; present & a->flags;)
        a->flags <<= 1;
    if (a->flags > CL_DEVICE_TYPE_ACCELERATOR)
        test_skip(t, "needs a platform that lacks a type of device");
}

static void default_device_is_found(struct test *t, const void *unused)
{
    (void)unused;
    struct arguments a = api_arguments(t, false);
    cl_device_id found = NULL;
    cl_uint count = 0;
    CHECK_CL(t, clGetDeviceIDs(a.platform, CL_DEVICE_TYPE_DEFAULT, 1, &found, &count));
    expect_number(t, "the number of default devices", count, 1);
    prepare_device_list(t, &a);
    CHECK_CL(t, make_clGetDeviceIDs(t, &a));
    expect_listed(t, &a, found, "default device");
}

static void default_device_has_context(struct test *t, const void *unused)
{
    (void)unused;
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
                                                 (cl_context_properties)test_device(t)->platform, 0 };
    cl_context context = CREATED(t, clCreateContextFromType, properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL);
    api_own_context(t, context);
    expect_number(t, "CL_CONTEXT_NUM_DEVICES",
                  NUMBER_OF(t, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 1);
}

static void platform_has_default_device(struct test *t)
{
    test_case(t, default_device_is_found, NULL, "list");
    test_case(t, default_device_has_context, NULL, "context");
}

SUITE(api, { .name = "get_device_ids/default",
             .run = platform_has_default_device,
             .why = "One device of the platform is its default device.",
             .spec = "API, Querying Devices",
             .cost = 0.01f })

/* ---- The function that every driver behind a loader has ---- */

#define ICD_FUNCTION "clIcdGetPlatformIDsKHR"

static cl_int make_clGetExtensionFunctionAddressForPlatform(struct test *t, struct arguments *a)
{
    (void)t;
    a->object = clGetExtensionFunctionAddressForPlatform(a->platform, ICD_FUNCTION);
    return CL_SUCCESS;
}

static cl_int make_clGetExtensionFunctionAddress(struct test *t, struct arguments *a)
{
    (void)t;
    a->object = clGetExtensionFunctionAddress(ICD_FUNCTION);
    return CL_SUCCESS;
}

/* Without a platform the loader cannot know which driver to ask, so NULL is right too. */
static void address_works_if_given(struct test *t, struct arguments *a)
{
    test_metric(t, "has_address", a->object != NULL);
    if (!a->object) {
        test_checked(t, 1);
        test_only_measures(t);
        return;
    }
    prepare_list(t, a);
    CHECK_CREATED(t, ICD_FUNCTION,
                  ((__typeof__(&clGetPlatformIDs))a->object)(a->count, a->list, a->answer_size));
    platform_is_listed(t, a);
}

static void address_works(struct test *t, struct arguments *a)
{
    char *extensions = platform_text(a->platform, CL_PLATFORM_EXTENSIONS);
    const bool listed = strstr(test_format(t, " %s ", extensions), " cl_khr_icd ");
    free(extensions);
    if (listed && !a->object)
        test_report(t, (struct finding){ "the address of " ICD_FUNCTION, "NULL", "a function",
                                         .kind = KIND_REFUSED,
                                         .evidence.code = "return verdict(clGetExtensionFunctionAddressFor"
                                                          "Platform(platform, \"" ICD_FUNCTION "\"));" });
    address_works_if_given(t, a);
}

/* ---- Sub-devices ---- */

static void prepare_partition(struct test *t, struct arguments *a)
{
    prepare_list(t, a);
    const cl_uint half = MAX(test_device(t)->compute_units / 2, 1U);
    a->properties = KEPT(t, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY, half, 0);
    a->size = half;
}

static void release_device(void *device)
{
    RELEASE(clReleaseDevice, device);
}

static cl_int make_clCreateSubDevices(struct test *t, struct arguments *a)
{
    const cl_int error = clCreateSubDevices(a->device, a->properties, a->count, a->list, a->answer_size);
    for (cl_uint i = 0; !error && i < a->count && ((void **)a->list)[i]; i++)
        test_defer(t, release_device, ((void **)a->list)[i]);
    return error;
}

static void parts_have_their_units(struct test *t, struct arguments *a)
{
    const cl_uint count = *(cl_uint *)a->answer_size;
    expect_number(t, "the number of sub-devices", count, (int64_t)(test_device(t)->compute_units / a->size));
    for (cl_uint i = 0; i < count; i++)
        expect_number(
            t, "a sub-device's CL_DEVICE_MAX_COMPUTE_UNITS",
            NUMBER_OF(t, clGetDeviceInfo, ((cl_device_id *)a->list)[i], CL_DEVICE_MAX_COMPUTE_UNITS),
            (int64_t)a->size);
}

static void room_for_one_part(struct test *t, struct arguments *a)
{
    if (test_device(t)->compute_units < 2)
        test_skip(t, "needs two compute units");
    a->count = 1;
}

static void *too_many_units(struct test *t, struct arguments *a)
{
    (void)a;
    return KEPT(t, cl_device_partition_property, CL_DEVICE_PARTITION_BY_COUNTS, test_device(t)->compute_units,
                1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0);
}

/* ---- Timers ---- */

static void prepare_timers(struct test *t, struct arguments *a)
{
    a->answer = KEPT(t, cl_ulong, CL_ULONG_MAX);
    a->host = KEPT(t, cl_ulong, CL_ULONG_MAX);
}

RETURNS_ERROR(clGetHostTimer, a->device, a->host)
RETURNS_ERROR(clGetDeviceAndHostTimer, a->device, a->answer, a->host)

static void expect_not_later(struct test *t, const char *clock, const cl_ulong *first, const cl_ulong *second)
{
    test_checked(t, 1);
    if (*first > *second || *second == CL_ULONG_MAX)
        test_report(t, (struct finding){
                           .input = test_format(t, "two readings of the %s timer", clock),
                           .got = *second == CL_ULONG_MAX ? "no value" : "a later one, then an earlier one",
                           .allowed = "values that do not fall",
                           .evidence = { .code = "return verdict(*(cl_ulong *)$0 <= *(cl_ulong *)$1 && "
                                                 "*(cl_ulong *)$1 != CL_ULONG_MAX);",
                                         .arrays = { first, second } } });
}

static void host_timer_goes_on(struct test *t, struct arguments *a)
{
    cl_ulong *later = KEPT(t, cl_ulong, CL_ULONG_MAX);
    CHECK_CL(t, clGetHostTimer(a->device, later));
    expect_not_later(t, "host", a->host, later);
}

static void both_timers_go_on(struct test *t, struct arguments *a)
{
    host_timer_goes_on(t, a);
    cl_ulong *later = KEPT(t, cl_ulong, CL_ULONG_MAX);
    CHECK_CL(t, clGetDeviceAndHostTimer(a->device, later, KEPT(t, cl_ulong, 0)));
    expect_not_later(t, "device", a->answer, later);
}

/* clang-format off */
static const struct row list_rows[] = {
    { "no_room",    CL_INVALID_VALUE, SET(count, 0) },
    { "no_outputs", CL_INVALID_VALUE, SET(list, NULL), AND(answer_size, NULL) },
    { 0 },
};

static const struct row timer_rows[] = {
    { "null_device",    CL_INVALID_DEVICE, SET(device, NULL) },
    { "null_host_time", CL_INVALID_VALUE,  SET(host, NULL) },
    { 0 },
};

#define TIMER .needs = "OpenCL 2.1", .feature = "host timer", .absent = { CL_INVALID_OPERATION }, .prepare = prepare_timers

API_CALLS(platform,
    { API(clGetPlatformIDs, "Querying Platform Info"), .prepare = prepare_list, .check = platform_is_listed,
      .rows = { list_rows } },
    { API(clGetDeviceIDs, "Querying Devices"), .prepare = prepare_device_list, .check = device_is_listed,
      .rows = { list_rows, ROWS(
        { "no_type",      CL_INVALID_DEVICE_TYPE, SET(flags, 0) },
        { "unknown_type", CL_INVALID_DEVICE_TYPE, SET(flags, UNKNOWN_BIT) },
        { "absent_type",  CL_DEVICE_NOT_FOUND,    .spoil = api_type_of_no_device }) } },
    { API(clGetExtensionFunctionAddressForPlatform, "Extension Function Pointers"), .check = address_works },
    { API(clGetExtensionFunctionAddress, "Extension Function Pointers"), .check = address_works_if_given },
    { API(clCreateSubDevices, "Partitioning a Device"), .feature = "equal partitions",
      .absent = { CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED }, .prepare = prepare_partition,
      .check = parts_have_their_units, .rows = { ROWS(
        { "null_device",    CL_INVALID_DEVICE, SET(device, NULL) },
        { "unknown_scheme", CL_INVALID_VALUE,  SET(properties, LIST(cl_device_partition_property, UNKNOWN_NAME, 1, 0)) },
        { "short_list",     CL_INVALID_VALUE,  .spoil = room_for_one_part },
        { "too_many_units", CL_INVALID_DEVICE_PARTITION_COUNT, GIVE(properties, too_many_units),
          .needs = "partitions by counts" }) } },
    { API(clGetHostTimer, "Querying Devices"), TIMER, .check = host_timer_goes_on, .rows = { timer_rows } },
    { API(clGetDeviceAndHostTimer, "Querying Devices"), TIMER, .check = both_timers_go_on,
      .rows = { timer_rows, ROWS({ "null_device_time", CL_INVALID_VALUE, SET(answer, NULL) }) } })
/* clang-format on */
