/* The compiler agrees with the device about extensions, features and the predefined macros. */
#include "suites/program/compile.h"

#define FEATURES "OpenCL C, Features"
#define EXTENSIONS "OpenCL C, Extensions"

/* clang-format off */
/* Those that add to the language. Each has a use in capabilities.cl. */
static const char *const extensions[] = {
    "cl_khr_fp16", "cl_khr_fp64", "cles_khr_int64", "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
    "cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_mipmap_image", "cl_khr_mipmap_image_writes",
    "cl_khr_gl_msaa_sharing", "cl_khr_subgroups", "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_ballot", "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_rotate", "cl_intel_subgroups", "cl_intel_subgroups_char", "cl_intel_subgroups_short",
    "cl_intel_subgroups_long", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product",
    "cl_khr_extended_async_copies", "cl_khr_work_group_uniform_arithmetic",
};
/* clang-format on */

struct feature {
    const char *name;
    /* The query that says the same, by any of the bits in `mask`; 0 where there is none. */
    cl_device_info query;
    const char *query_name;
    cl_ulong mask;
};

/* clang-format off */
#define FEATURE(name) { FEATURE_PREFIX name, 0, NULL, 0 }
#define QUERIED(name, query, mask) { FEATURE_PREFIX name, query, #query, mask }
/* clang-format on */
#define ANY CL_ULONG_MAX

static const struct feature features[] = {
    FEATURE("int64"),
    FEATURE("3d_image_writes"),
    FEATURE("integer_dot_product_input_4x8bit"),
    FEATURE("integer_dot_product_input_4x8bit_packed"),
    FEATURE("kernel_clock_scope_device"),
    FEATURE("kernel_clock_scope_work_group"),
    FEATURE("kernel_clock_scope_sub_group"),
    QUERIED("fp64", CL_DEVICE_DOUBLE_FP_CONFIG, ANY),
    QUERIED("images", CL_DEVICE_IMAGE_SUPPORT, ANY),
    QUERIED("read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, ANY),
    QUERIED("generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, ANY),
    QUERIED("program_scope_global_variables", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, ANY),
    QUERIED("pipes", CL_DEVICE_PIPE_SUPPORT, ANY),
    QUERIED("device_enqueue", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED),
    QUERIED("subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, ANY),
    QUERIED("work_group_collective_functions", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, ANY),
    QUERIED("atomic_order_acq_rel", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
    QUERIED("atomic_order_seq_cst", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
    QUERIED("atomic_scope_device", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_ATOMIC_SCOPE_DEVICE),
    QUERIED("atomic_scope_all_devices", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
            CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
};

static const char *latest_language(struct test *t)
{
    return language_option(t, test_device(t)->c_version);
}

static void expect_use_builds(struct test *t, const char *name, const char *preamble)
{
    const char *source = test_format(t, "%s\n#define USE_%s\n%s", preamble, name,
                                     test_kernel_text(t, "program/capabilities.cl"));
    test_kernel(t, built_program(t, source, latest_language(t)), "use");
    test_checked(t, 1);
}

static const char *macro_required(struct test *t, const char *name)
{
    return test_format(t, "#ifndef %s\n#error the device lists %s, but that macro is not defined\n#endif\n",
                       name, name);
}

static void extension_builds(struct test *t)
{
    const char *name = test_definition(t)->row;
    test_require(t, "compiler");
    expect_use_builds(
        t, name, test_format(t, "%s#pragma OPENCL EXTENSION %s : enable", macro_required(t, name), name));
}

static void feature_builds(struct test *t)
{
    const struct feature *feature = test_definition(t)->row;
    test_require(t, "compiler, OpenCL C 2.0");
    bool has_macros = test_device(t)->c_version >= 300;
    expect_use_builds(t, feature->name, has_macros ? macro_required(t, feature->name) : "");
}

struct macro {
    const char *name;
    const cl_int *defined; /* as the kernel stored it */
};

static void no_macro_unless_listed(struct test *t, const void *context)
{
    const struct macro *macro = context;
    /* The full profile always has what the embedded profile lists as cles_khr_int64. */
    const bool offered =
        device_has(test_device(t), strcmp(macro->name, "cles_khr_int64") == 0 ? "int64" : macro->name);
    test_checked(t, 1);
    if (*macro->defined != 0 && *macro->defined != 1)
        test_fail(t, "the kernel stored %d for %s, which is neither 0 nor 1", *macro->defined, macro->name);
    if (*macro->defined && !offered)
        test_report(t, (struct finding){ .input = test_format(t, "the macro %s", macro->name),
                                         .got = "defined",
                                         .allowed = "undefined, since the device does not list it",
                                         .evidence = listing_evidence(
                                             t, macro->name, "listed || !*(cl_int *)$0", macro->defined) });
}

static void expect_no_macro_unless_listed(struct test *t, const char *const *names, size_t count,
                                          const char *prefix)
{
    struct text source = { 0 };
    test_append(t, &source, "kernel void defined(global int *out)\n{\n");
    for (size_t i = 0; i < count; i++)
        test_append(t, &source, "#ifdef %s\nout[%zu] = 1;\n#else\nout[%zu] = 0;\n#endif\n", names[i], i, i);
    test_append(t, &source, "}\n");

    const cl_int *defined =
        run_kernel(t, built_program(t, source.data, latest_language(t)), "defined", count);
    for (size_t i = 0; i < count; i++)
        test_case(t, no_macro_unless_listed, &(struct macro){ names[i], &defined[i] }, "%s",
                  names[i] + strlen(prefix));
}

static void no_unlisted_extension(struct test *t)
{
    expect_no_macro_unless_listed(t, extensions, COUNT_OF(extensions), "");
}

static void no_unlisted_feature(struct test *t)
{
    const char *names[COUNT_OF(features)];
    for (size_t i = 0; i < COUNT_OF(features); i++)
        names[i] = features[i].name;
    test_require(t, "OpenCL C 3.0");
    expect_no_macro_unless_listed(t, names, COUNT_OF(features), FEATURE_PREFIX);
}

static void feature_matches_query(struct test *t, const void *context)
{
    const struct feature *feature = context;
    const cl_ulong *answer = device_number(t, feature->query, feature->query_name);
    const unsigned long long mask = feature->mask;
    const bool listed = device_has(test_device(t), feature->name);
    test_checked(t, 1);
    if (listed == ((*answer & mask) != 0))
        return;
    const char *right = test_format(t, "listed == !!(*(cl_ulong *)$0 & %#llx)", mask);
    test_report(t, (struct finding){ .input = feature->query_name,
                                     .got = test_format(t, "%#llx", (unsigned long long)*answer),
                                     .allowed = test_format(t, "%s of the bits %#llx, since %s is %slisted",
                                                            listed ? "some" : "none", mask, feature->name,
                                                            listed ? "" : "not "),
                                     .evidence = listing_evidence(t, feature->name, right, answer) });
}

static void features_match_queries(struct test *t)
{
    test_require(t, "OpenCL 3.0");
    for (const struct feature *feature = features; feature < features + COUNT_OF(features); feature++)
        if (feature->query)
            test_case(t, feature_matches_query, feature, "%s", feature->name + strlen(FEATURE_PREFIX));
}

struct fact {
    const char *name, *what;
    cl_int expected;
    const cl_int *got;
};

static void check_fact(struct test *t, const void *context)
{
    const struct fact *fact = context;
    expect_values(t, fact->what, I32, fact->got, &fact->expected, 1);
}

static void macros_describe_the_device(struct test *t)
{
    const struct device *device = test_device(t);
    struct fact facts[] = {
        { "opencl_version", "__OPENCL_VERSION__, or 201 for any above 200",
          .expected = (cl_int)MIN(device->version, 201) },
        { "endian_little", "__ENDIAN_LITTLE__",
          .expected = TEST_QUERY(t, cl_bool, CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE },
        { "image_support", "__IMAGE_SUPPORT__", .expected = device_has(device, "images") },
        { "embedded_profile", "__EMBEDDED_PROFILE__", .expected = device->embedded },
        { "size_t", "the bits of size_t", .expected = (cl_int)device->address_bits },
        { "pointer", "the bits of a global pointer", .expected = (cl_int)device->address_bits },
    };
    cl_program program = built_program(t, test_kernel_text(t, "program/macros.cl"), "");
    const cl_int *got = run_kernel(t, program, "macros", COUNT_OF(facts));
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        facts[i].got = &got[i];
        test_case(t, check_fact, &facts[i], "%s", facts[i].name);
    }
}

TESTS(program_capabilities)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        catalog_add(
            (struct test_definition){ .run = extension_builds,
                                      .spec = EXTENSIONS,
                                      .needs = extensions[i],
                                      .why = "A listed extension has its macro, and a use of it builds.",
                                      .row = extensions[i],
                                      .cost = 0.15f },
            "program/extension/%s", extensions[i]);
    for (const struct feature *feature = features; feature < features + COUNT_OF(features); feature++)
        catalog_add(
            (struct test_definition){ .run = feature_builds,
                                      .spec = FEATURES,
                                      .needs = feature->name,
                                      .why = "A listed feature has its macro, and a use of it builds.",
                                      .row = feature,
                                      .cost = 0.15f },
            "program/feature/%s", feature->name + strlen(FEATURE_PREFIX));
}

/* clang-format off */
SUITE(program,
    COMPILING("claims/unlisted_extensions", no_unlisted_extension, EXTENSIONS,
              "The compiler defines no extension's macro that the device does not list."),
    COMPILING("claims/unlisted_features", no_unlisted_feature, FEATURES,
              "The compiler defines no feature's macro that the device does not list."),
    COMPILING("claims/feature_queries", features_match_queries, "API, OpenCL 3.0 Backwards Compatibility",
              "The list of features agrees with the query for each.", .cost = 0.01f),
    COMPILING("claims/macros", macros_describe_the_device, "OpenCL C, Preprocessor Directives and Macros",
              "The predefined macros and the size of a pointer agree with the device's queries."))
/* clang-format on */
