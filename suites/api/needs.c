/* The optional features of the host API, by the queries that announce them. */
#include "harness/base/text.h"
#include "suites/api/call.h"

#include <stdlib.h>

#define ANY CL_ULONG_MAX

static const struct feature {
    const char *name;
    unsigned since, query_since; /* between the two versions, every device has it */
    cl_device_info query;
    cl_ulong bits;
} features[] = {
    { "native kernels", 100, 100, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL },
    { "out-of-order queues", 100, 100, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE },
    { "SVM", 200, 200, CL_DEVICE_SVM_CAPABILITIES, ANY },
    { "system SVM", 200, 200, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM },
    { "pipes", 200, 300, CL_DEVICE_PIPE_SUPPORT, ANY },
    { "device queues", 200, 300, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED },
    { "replaceable default queue", 210, 300, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
      CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT },
    { "program-scope variables", 200, 300, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, ANY },
    { "sub-groups", 210, 210, CL_DEVICE_MAX_NUM_SUB_GROUPS, ANY },
};

static bool has_feature(struct test *t, const struct feature *feature)
{
    const unsigned version = test_device(t)->version;
    cl_ulong answer = 0; /* hosts are little-endian, so a shorter one fills the low bytes */
    if (version < feature->query_since)
        return version >= feature->since;
    test_query(t, feature->query, feature->name, &answer, sizeof answer);
    return answer & feature->bits;
}

static bool text_holds(struct test *t, cl_device_info query, const char *part)
{
    char *text = device_text(test_device(t)->id, query);
    const bool holds = *text && strstr(text, part);
    free(text);
    return holds;
}

static bool can_partition(struct test *t, cl_device_partition_property scheme)
{
    size_t size;
    cl_device_partition_property *schemes =
        device_array(test_device(t)->id, CL_DEVICE_PARTITION_PROPERTIES, &size);
    bool listed = false;
    for (size_t i = 0; i < size / sizeof *schemes; i++)
        listed |= schemes[i] == scheme;
    free(schemes);
    return listed;
}

static bool has_host_timer(struct test *t)
{
    cl_ulong resolution = 0;
    if (test_device(t)->version >= 210)
        CHECK_CL(t, clGetPlatformInfo(test_device(t)->platform, CL_PLATFORM_HOST_TIMER_RESOLUTION,
                                      sizeof resolution, &resolution, NULL));
    return resolution;
}

bool api_has(struct test *t, const char *capability)
{
    const struct device *device = test_device(t);
    if (!capability)
        return true;
    if (starts_with(capability, "no "))
        return !api_has(t, capability + strlen("no "));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strcmp(capability, features[i].name) == 0)
            return has_feature(t, &features[i]);
    if (strcmp(capability, "SPIR-V") == 0)
        return device->version >= 210 && text_holds(t, CL_DEVICE_IL_VERSION, "SPIR-V");
    if (strcmp(capability, "built-in kernels") == 0)
        return text_holds(t, CL_DEVICE_BUILT_IN_KERNELS, "");
    if (strcmp(capability, "equal partitions") == 0)
        return can_partition(t, CL_DEVICE_PARTITION_EQUALLY);
    if (strcmp(capability, "partitions by counts") == 0)
        return can_partition(t, CL_DEVICE_PARTITION_BY_COUNTS);
    if (strcmp(capability, "host timer") == 0)
        return has_host_timer(t);
    if (strcmp(capability, "clean-up kernels") == 0)
        return device->version == 220;
    return device_has(device, capability);
}

void api_require(struct test *t, const char *capability)
{
    if (!api_has(t, capability))
        test_skip(t, "needs a device with %s", capability);
}
