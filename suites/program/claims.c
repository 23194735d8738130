/* What the device says of itself is complete, and agrees with what it says elsewhere. */
#include "suites/program/compile.h"

#include <stdlib.h>

static void expect_bits(struct test *t, cl_device_info query, const char *name, unsigned required)
{
    const cl_ulong *value = device_number(t, query, name);
    if ((*value & required) != required)
        test_report(
            t, (struct finding){ .input = name,
                                 .got = test_format(t, "%#llx", (unsigned long long)*value),
                                 .allowed = test_format(t, "at least the bits %#x", required),
                                 .evidence = { .code = test_format(
                                                   t, "return verdict(!(~*(cl_ulong *)$0 & %#x));", required),
                                               .arrays = { value } } });
    test_checked(t, 1);
}

#define EXPECT_BITS(t, query, required) expect_bits(t, query, #query, required)

static void float_configurations_are_sufficient(struct test *t)
{
    const struct device *device = test_device(t);
    const cl_device_fp_config ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    if (!device->embedded)
        EXPECT_BITS(t, CL_DEVICE_SINGLE_FP_CONFIG, ieee);
    else if (!(device->fp32 & CL_FP_ROUND_TO_ZERO))
        EXPECT_BITS(t, CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
    if (device_has(device, "cl_khr_fp64"))
        EXPECT_BITS(t, CL_DEVICE_DOUBLE_FP_CONFIG,
                    ieee | CL_FP_FMA | CL_FP_DENORM |
                        (device->version < 200 ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0));
    if (device_has(device, "cl_khr_fp16") && !(device->fp16 & CL_FP_ROUND_TO_ZERO))
        EXPECT_BITS(t, CL_DEVICE_HALF_FP_CONFIG, ieee);
    test_checked(t, 1);
}

static void capabilities_are_sufficient(struct test *t)
{
    unsigned version = test_device(t)->version;
    const cl_ulong least_atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    EXPECT_BITS(t, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
    EXPECT_BITS(t, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    if (version >= 200 && version < 300)
        EXPECT_BITS(t, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    if (version >= 300) {
        EXPECT_BITS(t, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, least_atomics);
        EXPECT_BITS(t, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, least_atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    }
}

static void vector_widths_match_types(struct test *t)
{
    static const struct {
        const char *extension, *name;
        cl_device_info query;
    } widths[] = {
        { "cl_khr_fp64", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE },
        { "cl_khr_fp64", "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE },
        { "cl_khr_fp16", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF },
        { "cl_khr_fp16", "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF },
    };
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        cl_ulong width = *device_number(t, widths[i].query, widths[i].name);
        if (width && !device_has(test_device(t), widths[i].extension))
            test_fail(t, "%s is %u without %s", widths[i].name, (unsigned)width, widths[i].extension);
        test_checked(t, 1);
    }
}

static void required_extensions_are_listed(struct test *t)
{
    static const struct {
        const char *when; /* the device has this capability */
        const char *names[10];
    } required[] = {
        { "OpenCL 1.1",
          { "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
            "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
            "cl_khr_local_int32_extended_atomics" } },
        { "OpenCL 3.1",
          { "cl_khr_device_uuid", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product",
            "cl_khr_spirv_queries", "cl_khr_subgroup_extended_types", "cl_khr_subgroup_rotate",
            "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
            "cl_khr_suggested_local_work_size" } },
        { "__opencl_c_fp64", { "cl_khr_fp64" } },
        { "__opencl_c_3d_image_writes", { "cl_khr_3d_image_writes" } },
    };
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        if (!device_has(test_device(t), required[i].when))
            continue;
        for (const char *const *name = required[i].names; *name; name++) {
            if (!device_has(test_device(t), *name))
                test_fail(t, "a device with %s must list %s", required[i].when, *name);
            test_checked(t, 1);
        }
    }
}

static void extension_lists_agree(struct test *t)
{
    char *text = device_text(test_device(t)->id, CL_DEVICE_EXTENSIONS);
    test_defer(t, free, text);
    const char *spaced = test_format(t, " %s ", text);

    size_t count;
    const cl_name_version *list = device_list(t, CL_DEVICE_EXTENSIONS_WITH_VERSION, &count);
    const char *versioned = " ";
    for (size_t i = 0; i < count; i++) {
        const char *name = test_format(t, " %.*s ", (int)sizeof list[i].name, list[i].name);
        if (strstr(versioned, name))
            test_fail(t, "CL_DEVICE_EXTENSIONS_WITH_VERSION has%stwice", name);
        if (!strstr(spaced, name))
            test_fail(t, "CL_DEVICE_EXTENSIONS lacks%sof CL_DEVICE_EXTENSIONS_WITH_VERSION", name);
        versioned = test_format(t, "%s%s", versioned, name);
    }
    char *rest;
    for (char *name = strtok_r(text, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        if (!strstr(versioned, test_format(t, " %s ", name)))
            test_fail(t, "CL_DEVICE_EXTENSIONS_WITH_VERSION lacks %s of CL_DEVICE_EXTENSIONS", name);
    test_checked(t, count + 1);
}

static void versions_agree(struct test *t)
{
    const struct device *device = test_device(t);
    expect_number(t, "CL_DEVICE_NUMERIC_VERSION, against CL_DEVICE_VERSION",
                  version_number(TEST_QUERY(t, cl_version, CL_DEVICE_NUMERIC_VERSION)), device->version);
    const unsigned required[] = { 100, 110, 120, 300, MIN(device->version, 310) };
    for (size_t i = 0; i < COUNT_OF(required) && device_has(device, "compiler"); i++)
        if (!supports_language(t, required[i]))
            test_fail(t, "CL_DEVICE_OPENCL_C_ALL_VERSIONS lacks %u.%u", required[i] / 100,
                      required[i] / 10 % 10);
}

static void entry_points_exist(struct test *t)
{
    static const struct {
        const char *extension, *function;
    } entry_points[] = {
        { "cl_khr_il_program", "clCreateProgramWithILKHR" },
        { "cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR" },
        { "cl_khr_subgroups", "clGetKernelSubGroupInfoKHR" },
        { "cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR" },
        { "cl_khr_command_buffer", "clCreateCommandBufferKHR" },
        { "cl_khr_command_buffer_mutable_dispatch", "clUpdateMutableCommandsKHR" },
        { "cl_khr_semaphore", "clCreateSemaphoreWithPropertiesKHR" },
        { "cl_khr_external_memory", "clEnqueueAcquireExternalMemObjectsKHR" },
        { "cl_khr_terminate_context", "clTerminateContextKHR" },
        { "cl_intel_unified_shared_memory", "clDeviceMemAllocINTEL" },
    };
    size_t listed = 0;
    for (size_t i = 0; i < COUNT_OF(entry_points); i++) {
        if (!device_has(test_device(t), entry_points[i].extension))
            continue;
        if (!clGetExtensionFunctionAddressForPlatform(test_device(t)->platform, entry_points[i].function))
            test_fail(t, "the device lists %s, but %s has no address", entry_points[i].extension,
                      entry_points[i].function);
        listed++;
    }
    if (!listed)
        test_skip(t, "needs an extension with functions of its own, such as cl_khr_il_program");
    test_checked(t, listed);
}

/* clang-format off */
#define QUERYING(path, function, ...) \
    { .name = "claims/" path, .run = function, .spec = DEVICE_QUERIES, .cost = 0.001f, .why = __VA_ARGS__ }

SUITE(program,
    QUERYING("float_config", float_configurations_are_sufficient,
             "Each floating-point type has the capabilities that its profile demands.", .smoke = true),
    QUERYING("capabilities", capabilities_are_sufficient,
             "The device has the mandated execution, queue, memory and atomic capabilities."),
    QUERYING("vector_widths", vector_widths_match_types, "A type that the device lacks has a vector width of 0."),
    QUERYING("required_extensions", required_extensions_are_listed,
             "The extensions that the device's version and features demand are listed."),
    QUERYING("extension_lists", extension_lists_agree, "Both lists of extensions are the same.",
             .needs = "OpenCL 3.0"),
    QUERYING("versions", versions_agree, "The versions agree, and the required languages are listed.",
             .needs = "OpenCL 3.0"),
    QUERYING("entry_points", entry_points_exist, "A listed extension's functions have addresses."))
/* clang-format on */
