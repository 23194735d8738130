/*
 * What a platform and a device say of themselves. program/limit judges the profile's minimums, and
 * program/claims the capabilities and what kernels see of them.
 */
#include "suites/api/objects.h"
#include "suites/api/query.h"

#include <stdio.h>
#include <stdlib.h>

static const char *kept_text(struct test *t, char *text)
{
    test_defer(t, free, text);
    return text;
}

static void this_platform(struct test *t, struct arguments *a)
{
    (void)t, (void)a;
}

static void root_device(struct test *t, struct arguments *a)
{
    KNOW_HANDLE(CL_DEVICE_PLATFORM, a->platform);
    KNOW_HANDLE(CL_DEVICE_PARENT_DEVICE, NULL);
    KNOW(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1);
    KNOW(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE); /* it has a context */
}

ASKS(clGetPlatformInfo, a->platform)
ASKS(clGetDeviceInfo, a->device)

static void agrees_with_platform_version(struct test *t, const struct answer *answer)
{
    unsigned major = 0, minor = 0;
    sscanf(kept_text(t, platform_text(answer->arguments->platform, CL_PLATFORM_VERSION)), "OpenCL %u.%u",
           &major, &minor);
    api_expect_between(t, answer, CL_MAKE_VERSION(major, minor, 0),
                       CL_MAKE_VERSION(major, minor, CL_VERSION_PATCH_MASK));
}

static void names_end(struct test *t, const struct answer *answer)
{
    const cl_name_version *list = answer->bytes;
    for (size_t i = 0; i < answer->size / sizeof *list; i++)
        api_expect_that(t, answer, *list[i].name && memchr(list[i].name, 0, sizeof list[i].name),
                        "names that are not empty, and end with a NUL", NULL);
}

/* The versioned list has the names of a text, in which `separator` stands between them. */
static void expect_same_names(struct test *t, const struct answer *answer, const char *text,
                              const char *separator, bool version_in_name)
{
    names_end(t, answer);
    const cl_name_version *list = answer->bytes;
    const size_t count = answer->size / sizeof *list;
    const char *enclosed = test_format(t, "%s%s%s", separator, text, separator);
    size_t words = 0;
    for (const char *word = text; *(word += strspn(word, separator)); word += strcspn(word, separator))
        words++;
    expect_number(t, test_format(t, "the size of %s, against the names of its text", answer->query->name),
                  (int64_t)answer->size, (int64_t)(words * sizeof *list));
    for (size_t i = 0; i < count; i++) {
        const char *version = version_in_name ? test_format(t, "_%u.%u", CL_VERSION_MAJOR(list[i].version),
                                                            CL_VERSION_MINOR(list[i].version))
                                              : "";
        api_expect_that(
            t, answer,
            strstr(enclosed, test_format(t, "%s%s%s%s", separator, list[i].name, version, separator)),
            test_format(t, "no %s%s, which its text lacks", list[i].name, version), NULL);
    }
}

static void same_platform_extensions(struct test *t, const struct answer *answer)
{
    const char *text = kept_text(t, platform_text(answer->arguments->platform, CL_PLATFORM_EXTENSIONS));
    expect_same_names(t, answer, text, " ", false);
}

static void same_languages(struct test *t, const struct answer *answer)
{
    const char *text = kept_text(t, device_text(answer->arguments->device, CL_DEVICE_IL_VERSION));
    expect_same_names(t, answer, text, " ", true);
}

static void same_built_in_kernels(struct test *t, const struct answer *answer)
{
    const char *text = kept_text(t, device_text(answer->arguments->device, CL_DEVICE_BUILT_IN_KERNELS));
    expect_same_names(t, answer, text, ";", false);
}

static void power_of_two(struct test *t, const struct answer *answer)
{
    api_expect_that(t, answer, __builtin_popcountll(answer->number) == 1, "a power of two",
                    "__builtin_popcount(*(cl_uint *)$0) == 1");
}

static void zero_or_power_of_two(struct test *t, const struct answer *answer)
{
    if (answer->number)
        power_of_two(t, answer);
}

/* Older versions allow a combination. */
static void is_one_type(struct test *t, const struct answer *answer)
{
    const cl_device_type types =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    api_expect_between(t, answer, CL_DEVICE_TYPE_DEFAULT, types | CL_DEVICE_TYPE_DEFAULT);
    if (test_device(t)->version >= 300)
        api_expect_that(
            t, answer, __builtin_popcountll(answer->number) == 1 && answer->number & types,
            "one type, and not CL_DEVICE_TYPE_DEFAULT",
            "__builtin_popcount(*(cl_uint *)$0) == 1 && *(cl_uint *)$0 != CL_DEVICE_TYPE_DEFAULT");
}

static void one_size_for_each_dimension(struct test *t, const struct answer *answer)
{
    const cl_uint dimensions = TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    expect_number(t, "the size of CL_DEVICE_MAX_WORK_ITEM_SIZES", (int64_t)answer->size,
                  (int64_t)(dimensions * sizeof(size_t)));
    for (cl_uint i = 0; i < dimensions; i++)
        api_expect_that(t, answer, ((const size_t *)answer->bytes)[i], "at least 1 in each dimension",
                        test_format(t, "((size_t *)$0)[%u]", i));
}

static void at_most_the_units(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, 0, test_device(t)->compute_units);
}

static void within_global_memory(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, 1, test_device(t)->global_memory);
}

static void has_local_memory(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, test_device(t)->type & CL_DEVICE_TYPE_CUSTOM ? CL_NONE : CL_LOCAL,
                       CL_GLOBAL);
}

static void has_some_scheme_or_zero(struct test *t, const struct answer *answer)
{
    if (answer->size > sizeof(cl_device_partition_property))
        api_expect_between(t, answer, 1, UINT64_MAX);
}

static void is_not_partitioned(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, 0, 0);
}

/* clang-format off */
#define PROFILE "^(FULL|EMBEDDED)_PROFILE$"
#define VERSION "^OpenCL [1-9][.][0-9] "
#define NAMES "^[ A-Za-z0-9_]*$"
#define SOME_TEXT "[^ ]"

#define SINCE(version) .needs = "OpenCL " #version
#define WIDTHS(type, ...)                                                                                    \
    { ONE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, cl_uint), __VA_ARGS__ },                                  \
    { ONE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##type, cl_uint), __VA_ARGS__ }

API_CALLS(device_queries,
    { API(clGetPlatformInfo, "Querying Platform Info"), .prepare = this_platform, .rows = { api_query_rows },
      .queries = QUERIES(
        { TEXT(CL_PLATFORM_PROFILE),    .pattern = PROFILE },
        { TEXT(CL_PLATFORM_VERSION),    .pattern = VERSION },
        { TEXT(CL_PLATFORM_NAME),       .pattern = SOME_TEXT },
        { TEXT(CL_PLATFORM_VENDOR),     .pattern = SOME_TEXT },
        { TEXT(CL_PLATFORM_EXTENSIONS), .pattern = NAMES },
        { FREE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong), SINCE(2.1) },
        { ONE(CL_PLATFORM_NUMERIC_VERSION, cl_version), .rule = agrees_with_platform_version, SINCE(3.0) },
        { ARRAY(CL_PLATFORM_EXTENSIONS_WITH_VERSION, cl_name_version), .rule = same_platform_extensions, SINCE(3.0) }) },

    { API(clGetDeviceInfo, "Querying Devices"), .prepare = root_device,
      .rows = { api_query_rows, ROWS({ "null_device", CL_INVALID_DEVICE, SET(device, NULL) }) },
      .queries = QUERIES(
        { ONE(CL_DEVICE_PLATFORM, cl_platform_id) },
        { ONE(CL_DEVICE_TYPE, cl_device_type), .rule = is_one_type },
        { FREE(CL_DEVICE_VENDOR_ID, cl_uint) },
        { TEXT(CL_DEVICE_NAME),             .pattern = SOME_TEXT },
        { TEXT(CL_DEVICE_VENDOR),           .pattern = SOME_TEXT },
        { TEXT(CL_DRIVER_VERSION),          .pattern = SOME_TEXT },
        { TEXT(CL_DEVICE_PROFILE),          .pattern = PROFILE },
        { TEXT(CL_DEVICE_VERSION),          .pattern = VERSION },
        { TEXT(CL_DEVICE_OPENCL_C_VERSION), .pattern = "^OpenCL C [1-9][.][0-9] ", .needs = "compiler" },
        { TEXT(CL_DEVICE_EXTENSIONS),       .pattern = NAMES },
        { TEXT(CL_DEVICE_BUILT_IN_KERNELS), .unconstrained = true },
        { TEXT(CL_DEVICE_IL_VERSION),       .pattern = "^( *[^ ]+_[0-9]+[.][0-9]+)* *$", SINCE(2.1) },
        { TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED), .unconstrained = true, SINCE(3.0) },
        { FREE(CL_DEVICE_NUMERIC_VERSION, cl_version), SINCE(3.0) },
        { ARRAY(CL_DEVICE_EXTENSIONS_WITH_VERSION, cl_name_version),       .rule = names_end, SINCE(3.0) },
        { ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, cl_name_version),         .rule = names_end, SINCE(3.0) },
        { ARRAY(CL_DEVICE_OPENCL_C_FEATURES, cl_name_version),             .rule = names_end, SINCE(3.0) },
        { ARRAY(CL_DEVICE_ILS_WITH_VERSION, cl_name_version),              .rule = same_languages, SINCE(3.0) },
        { ARRAY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, cl_name_version), .rule = same_built_in_kernels, SINCE(3.0) },

        { ONE(CL_DEVICE_AVAILABLE, cl_bool) },
        { BOOLEAN(CL_DEVICE_COMPILER_AVAILABLE) },
        { BOOLEAN(CL_DEVICE_LINKER_AVAILABLE) },
        { BOOLEAN(CL_DEVICE_ENDIAN_LITTLE) },
        { BOOLEAN(CL_DEVICE_ERROR_CORRECTION_SUPPORT) },
        { BOOLEAN(CL_DEVICE_HOST_UNIFIED_MEMORY) },
        { BOOLEAN(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC) },
        { BOOLEAN(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), SINCE(3.0) },
        { BOOLEAN(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), SINCE(3.0) },
        { BOOLEAN(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), SINCE(3.0) },
        { FREE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities) },
        { FREE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties) },
        { FREE(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config) },
        { ONE(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config), .zero_without = "cl_khr_fp64" },
        { FREE(CL_DEVICE_SVM_CAPABILITIES, cl_device_svm_capabilities), SINCE(2.0) },
        { FREE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities), SINCE(3.0) },
        { FREE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities), SINCE(3.0) },

        { ONE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint), POSITIVE },
        { FREE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint) },
        { FREE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t) },
        { ONE(CL_DEVICE_ADDRESS_BITS, cl_uint), .least = 32, .most = 64, .rule = power_of_two },
        { ONE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint), POSITIVE },
        { ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t), .rule = one_size_for_each_dimension },
        { ONE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t), POSITIVE },
        { ONE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t), POSITIVE, SINCE(3.0) },
        { FREE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint), SINCE(2.1) },
        { BOOLEAN(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), .zero_without = "sub-groups", SINCE(2.1) },
        WIDTHS(CHAR, POSITIVE), WIDTHS(SHORT, POSITIVE), WIDTHS(INT, POSITIVE), WIDTHS(FLOAT, POSITIVE),
        WIDTHS(LONG, .unconstrained = true), WIDTHS(DOUBLE, .unconstrained = true), WIDTHS(HALF, .unconstrained = true),

        { ONE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong), POSITIVE },
        { ONE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong), .rule = within_global_memory },
        { ONE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type), .most = CL_READ_WRITE_CACHE },
        { FREE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint) },
        { FREE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong) },
        { ONE(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type), .rule = has_local_memory },
        { FREE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong) },
        { FREE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong) },
        { FREE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint) },
        { FREE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t) },
        { FREE(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t) },
        { ONE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint), .rule = power_of_two },
        { ONE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint), .rule = power_of_two },
        { ONE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint), .rule = zero_or_power_of_two, SINCE(2.0) },
        { ONE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint), .rule = zero_or_power_of_two, SINCE(2.0) },
        { ONE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint), .rule = zero_or_power_of_two, SINCE(2.0) },
        { FREE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t), SINCE(2.0) },
        { ONE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t), .zero_without = "program-scope variables", SINCE(2.0) },

        { BOOLEAN(CL_DEVICE_IMAGE_SUPPORT) },
        { FREE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint) },
        { FREE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint) },
        { FREE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint), SINCE(2.0) },
        { FREE(CL_DEVICE_MAX_SAMPLERS, cl_uint) },
        { FREE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t) },
        { FREE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t) },
        { FREE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t) },
        { FREE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t) },
        { FREE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t) },
        { FREE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t) },
        { FREE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t) },
        { ONE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint), .zero_without = "cl_khr_image2d_from_buffer", .rule = power_of_two, SINCE(2.0) },
        { ONE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint), .zero_without = "cl_khr_image2d_from_buffer", .rule = power_of_two, SINCE(2.0) },

        { BOOLEAN(CL_DEVICE_PIPE_SUPPORT), SINCE(3.0) },
        { ONE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint),                .zero_without = "pipes", SINCE(2.0) },
        { ONE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint), .zero_without = "pipes", SINCE(2.0) },
        { ONE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint),         .zero_without = "pipes", SINCE(2.0) },
        { ONE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield), .zero_without = "device queues", SINCE(3.0) },
        { ONE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield),  .zero_without = "device queues", SINCE(2.0) },
        { ONE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint),  .zero_without = "device queues", SINCE(2.0) },
        { ONE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint),        .zero_without = "device queues", SINCE(2.0) },
        { ONE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint),            .zero_without = "device queues", SINCE(2.0) },
        { ONE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint),            .zero_without = "device queues", SINCE(2.0) },

        { ONE(CL_DEVICE_PARENT_DEVICE, cl_device_id) },
        { ONE(CL_DEVICE_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint), .rule = at_most_the_units },
        { ARRAY(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property), .rule = has_some_scheme_or_zero },
        { ONE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain), .most = 2 * CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE - 1 },
        { ARRAY(CL_DEVICE_PARTITION_TYPE, cl_device_partition_property), .rule = is_not_partitioned }) })
/* clang-format on */
