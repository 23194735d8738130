/* What the device says of itself is complete, and agrees with what it says elsewhere. */
#include "suites/program/compile.h"

#define NAMED(query) query, #query

struct bits {
    cl_device_info query;
    const char *name;
    unsigned required;
    unsigned enough; /* a bit that does in place of those, or 0 */
};

static void check_bits(struct test *t, const void *context)
{
    const struct bits *bits = context;
    const cl_ulong *value = device_number(t, bits->query, bits->name);
    test_checked(t, 1);
    if ((*value & bits->required) == bits->required || *value & bits->enough)
        return;
    const char *otherwise = bits->enough ? test_format(t, ", or the bit %#x", bits->enough) : "";
    const char *code = test_format(t, "return verdict(!(~*(cl_ulong *)$0 & %#x) || *(cl_ulong *)$0 & %#x);",
                                   bits->required, bits->enough);
    test_report(
        t, (struct finding){ .input = bits->name,
                             .got = test_format(t, "%#llx", (unsigned long long)*value),
                             .allowed = test_format(t, "at least the bits %#x%s", bits->required, otherwise),
                             .evidence = { .code = code, .arrays = { value } } });
}

static void bits_case(struct test *t, cl_device_info query, const char *name, unsigned required,
                      unsigned enough)
{
    test_case(t, check_bits, &(struct bits){ query, name, required, enough }, "%s",
              name + strlen("CL_DEVICE_"));
}

static void float_configurations_are_sufficient(struct test *t)
{
    const struct device *device = test_device(t);
    const unsigned ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    if (device->embedded)
        bits_case(t, NAMED(CL_DEVICE_SINGLE_FP_CONFIG), CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO);
    else
        bits_case(t, NAMED(CL_DEVICE_SINGLE_FP_CONFIG), ieee, 0);
    const unsigned directed = device->version < 200 ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0;
    if (device_has(device, "cl_khr_fp64"))
        bits_case(t, NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), ieee | CL_FP_FMA | CL_FP_DENORM | directed, 0);
    if (device_has(device, "cl_khr_fp16"))
        bits_case(t, NAMED(CL_DEVICE_HALF_FP_CONFIG), ieee, CL_FP_ROUND_TO_ZERO);
}

static void capabilities_are_sufficient(struct test *t)
{
    const unsigned version = test_device(t)->version;
    const unsigned least_atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    bits_case(t, NAMED(CL_DEVICE_EXECUTION_CAPABILITIES), CL_EXEC_KERNEL, 0);
    bits_case(t, NAMED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES), CL_QUEUE_PROFILING_ENABLE, 0);
    if (version >= 200 && version < 300)
        bits_case(t, NAMED(CL_DEVICE_SVM_CAPABILITIES), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0);
    if (version >= 300) {
        bits_case(t, NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), least_atomics, 0);
        bits_case(t, NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES),
                  least_atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL, 0);
    }
}

static const struct width_query {
    const char *extension;
    cl_device_info query;
    const char *name;
} width_queries[] = {
    { "cl_khr_fp64", NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) },
    { "cl_khr_fp64", NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) },
    { "cl_khr_fp16", NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF) },
    { "cl_khr_fp16", NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF) },
};

static void width_matches_type(struct test *t, const void *context)
{
    const struct width_query *query = context;
    const cl_ulong width = *device_number(t, query->query, query->name);
    test_checked(t, 1);
    if (width && !device_has(test_device(t), query->extension))
        test_fail(t, "%s is %u without %s", query->name, (unsigned)width, query->extension);
}

static void vector_widths_match_types(struct test *t)
{
    for (size_t i = 0; i < COUNT_OF(width_queries); i++)
        test_case(t, width_matches_type, &width_queries[i], "%s",
                  width_queries[i].name + strlen("CL_DEVICE_"));
}

struct required_extension {
    const char *name, *reason;
};

static void extension_is_listed(struct test *t, const void *context)
{
    const struct required_extension *extension = context;
    test_checked(t, 1);
    if (!device_has(test_device(t), extension->name))
        test_report(t, (struct finding){ .input = test_format(t, "%s, on a device with %s", extension->name,
                                                              extension->reason),
                                         .got = "absent",
                                         .allowed = "listed",
                                         .evidence = listing_evidence(t, extension->name, "listed", NULL) });
}

static void required_extensions_are_listed(struct test *t)
{
    const struct device *device = test_device(t);
    /* No two rows that apply to one device have the same name. */
    const struct {
        bool applies;
        const char *reason, *names[10];
    } required[] = {
        { device->version >= 110,
          "OpenCL 1.1",
          { "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
            "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
            "cl_khr_local_int32_extended_atomics" } },
        /* The text says "all devices", but images themselves are optional. */
        { device->version / 100 == 2 && device_has(device, "images"),
          "OpenCL 2.x and images",
          { "cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer" } },
        { device->version >= 310,
          "OpenCL 3.1",
          { "cl_khr_device_uuid", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product",
            "cl_khr_spirv_queries", "cl_khr_subgroup_extended_types", "cl_khr_subgroup_rotate",
            "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
            "cl_khr_suggested_local_work_size" } },
        { device_has(device, "__opencl_c_fp64"), "__opencl_c_fp64", { "cl_khr_fp64" } },
        { device->version >= 300 && device_has(device, "__opencl_c_3d_image_writes"),
          "__opencl_c_3d_image_writes",
          { "cl_khr_3d_image_writes" } },
        { device->embedded && device_has(device, "cl_khr_fp64"),
          "the embedded profile and cl_khr_fp64",
          { "cles_khr_int64" } },
    };
    test_queue(t); /* a reproducer needs one call before its check */
    for (size_t i = 0; i < COUNT_OF(required); i++)
        for (const char *const *name = required[i].names; required[i].applies && *name; name++)
            test_case(t, extension_is_listed, &(struct required_extension){ *name, required[i].reason }, "%s",
                      *name);
}

/* Two lists of names, each with spaces between and around them. */
struct name_lists {
    const char *what, *names, *other;
};

/* Without an `other` list, no name may come twice. */
static void compare_names(struct test *t, const void *context)
{
    const struct name_lists *lists = context;
    struct text wrong = { 0 };
    uint64_t count = 0;
    for (const char *name = lists->names; *(name += strspn(name, " "));) {
        const int length = (int)strcspn(name, " ");
        const char *spaced = test_format(t, " %.*s ", length, name);
        if (lists->other ? !strstr(lists->other, spaced) : strstr(name + length, spaced) != NULL)
            test_append(t, &wrong, "%s%.*s", count++ ? ", " : "", length, name);
        name += length;
    }
    test_checked(t, 1);
    if (count)
        test_report(t, (struct finding){ lists->what, wrong.data, "none", .wrong = count });
}

static void extension_lists_agree(struct test *t)
{
    const char *plain = test_format(t, " %s ", device_string(t, CL_DEVICE_EXTENSIONS));
    size_t count;
    const cl_name_version *list = device_list(t, CL_DEVICE_EXTENSIONS_WITH_VERSION, &count);
    struct text versioned = { 0 };
    test_append(t, &versioned, " ");
    for (size_t i = 0; i < count; i++)
        test_append(t, &versioned, "%.*s ", (int)sizeof list[i].name, list[i].name);

    const struct name_lists doubled = { "names that CL_DEVICE_EXTENSIONS_WITH_VERSION repeats",
                                        versioned.data, NULL };
    const struct name_lists only_versioned = { "names that only CL_DEVICE_EXTENSIONS_WITH_VERSION has",
                                               versioned.data, plain };
    const struct name_lists only_plain = { "names that only CL_DEVICE_EXTENSIONS has", plain,
                                           versioned.data };
    test_case(t, compare_names, &doubled, "repeated");
    test_case(t, compare_names, &only_versioned, "only_with_version");
    test_case(t, compare_names, &only_plain, "only_without_version");
}

static void numeric_version_agrees(struct test *t, const void *unused)
{
    (void)unused;
    expect_number(t, "CL_DEVICE_NUMERIC_VERSION, against CL_DEVICE_VERSION",
                  version_number(TEST_QUERY(t, cl_version, CL_DEVICE_NUMERIC_VERSION)),
                  test_device(t)->version);
}

static void language_is_listed(struct test *t, const void *context)
{
    const unsigned version = *(const unsigned *)context;
    test_checked(t, 1);
    if (!supports_language(t, version))
        test_fail(t, "CL_DEVICE_OPENCL_C_ALL_VERSIONS lacks %u.%u", version / 100, version / 10 % 10);
}

static void versions_agree(struct test *t)
{
    static const unsigned required[] = { 100, 110, 120, 300, 310 };
    const struct device *device = test_device(t);
    test_case(t, numeric_version_agrees, NULL, "numeric_version");
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (required[i] <= device->version && device_has(device, "compiler"))
            test_case(t, language_is_listed, &required[i], "cl%u.%u", required[i] / 100,
                      required[i] / 10 % 10);
}

static const struct entry_point {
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

static void entry_point_exists(struct test *t, const void *context)
{
    const struct entry_point *entry = context;
    test_checked(t, 1);
    if (!clGetExtensionFunctionAddressForPlatform(test_device(t)->platform, entry->function))
        test_fail(t, "the device lists %s, but %s has no address", entry->extension, entry->function);
}

static void entry_points_exist(struct test *t)
{
    bool any = false;
    for (const struct entry_point *entry = entry_points; entry < entry_points + COUNT_OF(entry_points);
         entry++)
        if (device_has(test_device(t), entry->extension)) {
            test_case(t, entry_point_exists, entry, "%s", entry->extension);
            any = true;
        }
    if (!any)
        test_skip(t, "needs an extension with functions of its own, such as cl_khr_il_program");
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
