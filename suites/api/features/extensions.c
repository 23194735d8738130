/* api/extension/...: the extensions that add only queries, hints or a clock. */
#include "suites/api/features/features.h"

#include <stdlib.h>
#include <string.h>

/* ---- Facts about the device ---- */

enum {
    KERNEL_CLOCK_CAPABILITIES = 0x1076,
    SPIRV_INSTRUCTION_SETS = 0x12B9,
    SPIRV_EXTENSIONS,
    SPIRV_CAPABILITIES
};

static void expect_between(struct test *t, const char *what, const cl_uint *got, cl_uint least, cl_uint most)
{
    test_checked(t, 1);
    if (*got < least || *got > most)
        test_report(t,
                    (struct finding){ .input = what,
                                      .got = test_format(t, "%u", *got),
                                      .allowed = test_format(t, "%u to %u", least, most),
                                      .evidence = { .at = got, .type = U32, .low = least, .high = most } });
}

static void judge_bool(struct test *t, const void *answer)
{
    expect_between(t, "a cl_bool", answer, CL_FALSE, CL_TRUE);
}

static void judge_node_mask(struct test *t, const void *answer)
{
    if (TEST_QUERY(t, cl_bool, CL_DEVICE_LUID_VALID_KHR)) /* only Direct3D 12 has other nodes */
        expect_between(t, "the node mask", answer, 1, 1);
}

/* The fields of a PCI address have 8, 5 and 3 bits. With ARI, the last two make one number of 8. */
static void judge_pci_address(struct test *t, const void *answer)
{
    const cl_device_pci_bus_info_khr *pci = answer;
    test_metric_text(t, "address", "%04x:%02x:%02x.%x", pci->pci_domain, pci->pci_bus, pci->pci_device,
                     pci->pci_function);
    expect_between(t, "the bus", &pci->pci_bus, 0, 255);
    expect_between(t, "the device", &pci->pci_device, 0, 31);
    expect_between(t, "the function", &pci->pci_function, 0, pci->pci_device ? 7 : 255);
}

static const struct fact {
    const char *extension, *name;
    cl_device_info query;
    size_t size;
    void (*judge)(struct test *t, const void *answer);
    bool needs_luid; /* or else its value is undefined */
} facts[] = {
    /* clang-format off */
    { "cl_khr_device_uuid",  "device_uuid", CL_DEVICE_UUID_KHR,       .size = CL_UUID_SIZE_KHR },
    { "cl_khr_device_uuid",  "driver_uuid", CL_DRIVER_UUID_KHR,       .size = CL_UUID_SIZE_KHR },
    { "cl_khr_device_uuid",  "luid_valid",  CL_DEVICE_LUID_VALID_KHR, sizeof(cl_bool), .judge = judge_bool },
    { "cl_khr_device_uuid",  "luid",        CL_DEVICE_LUID_KHR,       CL_LUID_SIZE_KHR, .needs_luid = true },
    { "cl_khr_device_uuid",  "node_mask",   CL_DEVICE_NODE_MASK_KHR,  sizeof(cl_uint), judge_node_mask, .needs_luid = true },
    { "cl_khr_pci_bus_info", "address",     CL_DEVICE_PCI_BUS_INFO_KHR, sizeof(cl_device_pci_bus_info_khr), .judge = judge_pci_address },
    { "cl_intel_device_attribute_query", "ip_version",           CL_DEVICE_IP_VERSION_INTEL,               .size = sizeof(cl_version) },
    { "cl_intel_device_attribute_query", "id",                   CL_DEVICE_ID_INTEL,                       .size = sizeof(cl_uint) },
    { "cl_intel_device_attribute_query", "slices",               CL_DEVICE_NUM_SLICES_INTEL,               .size = sizeof(cl_uint) },
    { "cl_intel_device_attribute_query", "sub_slices_per_slice", CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, .size = sizeof(cl_uint) },
    { "cl_intel_device_attribute_query", "eus_per_sub_slice",    CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL,    .size = sizeof(cl_uint) },
    { "cl_intel_device_attribute_query", "threads_per_eu",       CL_DEVICE_NUM_THREADS_PER_EU_INTEL,       .size = sizeof(cl_uint) },
    { "cl_intel_device_attribute_query", "features",             CL_DEVICE_FEATURE_CAPABILITIES_INTEL,     .size = sizeof(cl_bitfield) },
    /* clang-format on */
};

static void ask_fact(struct test *t, const void *context)
{
    const struct fact *fact = context;
    const struct question question = device_question(t, fact->query);
    const void *answer = expect_answer(t, question, NULL, fact->size);
    if (fact->judge)
        fact->judge(t, answer);
    if (!fact->needs_luid || TEST_QUERY(t, cl_bool, CL_DEVICE_LUID_VALID_KHR)) {
        unsigned char *again = test_alloc(t, fact->size); /* zeros, where the first had poison */
        CHECK_CL(t, question.ask(question.subject, question.name, fact->size, again, NULL));
        if (memcmp(answer, again, fact->size) != 0)
            test_report(
                t, (struct finding){
                       .input = "a second answer",
                       .got = "other bytes",
                       .allowed = "those of the first",
                       .evidence = { .code = test_format(t, "return check_bytes($0, $1, %zu);", fact->size),
                                     .arrays = { again, answer } } });
    }
    EXPECT_REFUSAL(
        t, "the error for too little room",
        question.ask(question.subject, question.name, fact->size - 1, test_alloc(t, fact->size), NULL),
        CL_INVALID_VALUE);
}

static void facts_are_well_formed(struct test *t)
{
    for (const struct fact *fact = facts; fact < facts + COUNT_OF(facts); fact++)
        if (strcmp(fact->extension, test_definition(t)->needs) == 0)
            test_case(t, ask_fact, fact, "%s", fact->name);
}

/* ---- SPIR-V ---- */

static const struct spirv_capability {
    const char *name;
    cl_uint token;
    const char *needs;
} spirv_capabilities[] = {
    { "addresses", 4, NULL },
    { "linkage", 5, NULL },
    { "kernel", 6, NULL },
    { "vector16", 7, NULL },
    { "float16_buffer", 8, NULL },
    { "float64", 10, "cl_khr_fp64" },
    { "int64", 11, "int64" },
    { "image_basic", 13, "images" },
    { "pipes", 17, "__opencl_c_pipes" },
    { "device_enqueue", 19, "__opencl_c_device_enqueue" },
    { "int16", 22, NULL },
    { "generic_pointer", 38, "__opencl_c_generic_address_space" },
    { "int8", 39, NULL },
};

static void list_capability(struct test *t, const void *context)
{
    const struct spirv_capability *wanted = context;
    if (wanted->needs)
        test_require(t, wanted->needs);
    size_t size, i = 0;
    const cl_uint *tokens = whole_answer(t, device_question(t, SPIRV_CAPABILITIES), &size);
    while (i < size / sizeof *tokens && tokens[i] != wanted->token)
        i++;
    if (i == size / sizeof *tokens)
        test_fail(t, "CL_DEVICE_SPIRV_CAPABILITIES_KHR lacks %u, which this device must support",
                  wanted->token);
}

static void list_names(struct test *t, const void *query)
{
    const bool of_sets = *(const cl_device_info *)query == SPIRV_INSTRUCTION_SETS;
    size_t size;
    const char *const *names = whole_answer(t, device_question(t, *(const cl_device_info *)query), &size);
    expect_number(t, "the size of the answer, modulo that of a pointer", (int64_t)(size % sizeof *names), 0);
    bool has_builtins = false;
    for (size_t i = 0; i < size / sizeof *names; i++) {
        if (!names[i] || !*names[i])
            test_fail(t, "name %zu is NULL or empty", i);
        has_builtins |= strcmp(names[i], "OpenCL.std") == 0;
    }
    if (of_sets && !has_builtins)
        test_fail(t, "the extended instruction sets lack OpenCL.std");
}

static void spirv_is_described(struct test *t)
{
    test_case(t, list_names, &(cl_device_info){ SPIRV_INSTRUCTION_SETS }, "instruction_sets");
    test_case(t, list_names, &(cl_device_info){ SPIRV_EXTENSIONS }, "extensions");
    for (size_t i = 0; i < COUNT_OF(spirv_capabilities); i++)
        test_case(t, list_capability, &spirv_capabilities[i], "capability/%s", spirv_capabilities[i].name);
}

/* ---- The suggested local size ---- */

static void suggest_size(struct test *t, const void *context)
{
    const struct grid *grid = context;
    const cl_uint dimensions = grid->global[2] ? 3 : grid->global[1] ? 2 : 1;
    cl_kernel kernel = words_kernel(t, "tell_local_size");
    cl_mem told = test_buffer(t, 3 * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(told));
    size_t *suggested = memset(test_alloc(t, 4 * sizeof *suggested), POISON_BYTE, 4 * sizeof *suggested);
    CHECK_CL(t, clGetKernelSuggestedLocalWorkSizeKHR(test_queue(t), kernel, dimensions,
                                                     grid->offset[0] ? grid->offset : NULL, grid->global,
                                                     suggested));
    expect_poison(t, "what follows the suggested sizes", suggested + dimensions,
                  (4 - dimensions) * sizeof *suggested);
    test_launch(t, kernel, *grid);
    const cl_uint *chosen = test_read(t, told);
    test_checked(t, dimensions);
    for (cl_uint i = 0; i < dimensions; i++)
        if (suggested[i] != chosen[i])
            test_report(t, (struct finding){
                               .input = test_format(t, "the suggested size of dimension %u", i),
                               .got = test_format(t, "%zu", suggested[i]),
                               .allowed = test_format(t, "%u, which a launch without one has", chosen[i]),
                               .evidence = { .code = "return verdict(*(size_t *)$0 == *(cl_uint *)$1);",
                                             .arrays = { &suggested[i], &chosen[i] } } });
}

static void suggestions_are_followed(struct test *t)
{
    static const struct grid grids[] = {
        { .global = { 1 } },      { .global = { 4096 } },      { .global = { 1009 } },
        { .global = { 96, 35 } }, { .global = { 12, 10, 9 } }, { .global = { 64, 64 }, .offset = { 7, 300 } }
    };
    for (const struct grid *grid = grids; grid < grids + COUNT_OF(grids); grid++)
        test_case(t, suggest_size, grid, "%zux%zux%zu", grid->global[0], MAX(grid->global[1], 1),
                  MAX(grid->global[2], 1));
}

/* ---- Queues. PoCL lists these extensions for its platform alone. ---- */

static void require_of_platform(struct test *t, const char *extension)
{
    char *listed = platform_text(test_device(t)->platform, CL_PLATFORM_EXTENSIONS);
    test_defer(t, free, listed);
    if (!strstr(test_format(t, " %s ", listed), test_format(t, " %s ", extension)))
        test_require(t, extension);
}

static const struct queue_request {
    const char *name, *extension;
    cl_queue_properties property, value;
} queue_requests[] = {
    /* clang-format off */
    { "create/plain",     "cl_khr_create_command_queue", 0, 0 },
    { "create/profiling", "cl_khr_create_command_queue", CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE },
    { "priority/high",    "cl_khr_priority_hints", CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_HIGH_KHR },
    { "priority/medium",  "cl_khr_priority_hints", CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_MED_KHR },
    { "priority/low",     "cl_khr_priority_hints", CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR },
    { "throttle/high",    "cl_khr_throttle_hints", CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_HIGH_KHR },
    { "throttle/medium",  "cl_khr_throttle_hints", CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_MED_KHR },
    { "throttle/low",     "cl_khr_throttle_hints", CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR },
    /* clang-format on */
};

static void request_queue(struct test *t, const void *context)
{
    enum { SIZE = 256 };
    const struct queue_request *request = context;
    const struct device *device = test_device(t);
    const bool is_hint = request->property && request->property != CL_QUEUE_PROPERTIES;
    require_of_platform(t, request->extension);
    if (is_hint && device->version < 200)
        require_of_platform(t, "cl_khr_create_command_queue");
    const cl_queue_properties properties[] = { request->property, request->value, 0 };
    cl_int error;
    cl_command_queue queue =
        is_hint && device->version >= 200
            ? clCreateCommandQueueWithProperties(device->context, device->id, properties, &error)
            : clCreateCommandQueueWithPropertiesKHR(device->context, device->id, properties, &error);
    CHECK_CREATED(t, "creating the queue", error);
    own_unfinished_queue(t, queue);

    void *bytes = test_random_bytes(t, SIZE), *got = test_alloc(t, SIZE);
    CHECK_CL(t, clEnqueueReadBuffer(queue, test_input_buffer(t, bytes, SIZE), CL_TRUE, 0, SIZE, got, 0, NULL,
                                    NULL));
    expect_bytes(t, "what the queue read", got, bytes, SIZE);
    EXPECT_ANSWER(t, queue_question(queue, CL_QUEUE_PROPERTIES), cl_bitfield, is_hint ? 0 : request->value);
    if (is_hint && device->version >= 300)
        expect_answer(t, queue_question(queue, CL_QUEUE_PROPERTIES_ARRAY), properties, sizeof properties);
}

static void queues_take_properties(struct test *t)
{
    for (size_t i = 0; i < COUNT_OF(queue_requests); i++)
        test_case(t, request_queue, &queue_requests[i], "%s", queue_requests[i].name);
}

/* ---- The kernel's clock ---- */

static const char *const clock_scopes[] = { "device", "work_group", "sub_group" };

/* A clock of unknown width may wrap around, but not twice in so short a time. */
static void read_clock(struct test *t, const void *context)
{
    enum { ROUNDS = 16, READINGS = 2 * ROUNDS };
    const unsigned scope = *(const unsigned *)context;
    const char *name = clock_scopes[scope];
    const cl_bitfield *scopes =
        expect_answer(t, device_question(t, KERNEL_CLOCK_CAPABILITIES), NULL, sizeof *scopes);
    if (!(*scopes >> scope & 1))
        test_skip(t, "needs a clock of that scope in CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR");
    test_require(t, "int64");
    const struct source source = {
        test_format(t, "#define READ clock_read_%s\n#define READ_HILO clock_read_hilo_%s\n", name, name),
        { "api/features/clock.cl" },
        .modern = true
    };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "read_clock");
    cl_mem out = test_buffer(t, READINGS * sizeof(cl_ulong));
    TEST_ARGS(t, kernel, ARG(out), ARG_VALUE(cl_uint, ROUNDS));
    test_launch(t, kernel, GRID_1D(1, 1));
    const cl_ulong *ticks = test_read(t, out);
    unsigned falls = 0;
    for (size_t i = 1; i < READINGS; i++)
        falls += ticks[i] < ticks[i - 1];
    test_checked(t, READINGS);
    if (falls > 1)
        test_report(
            t, (struct finding){
                   .input = test_format(t, "clock_read_%s and clock_read_hilo_%s, in turn", name, name),
                   .got = "readings that fall more than once",
                   .allowed = "rising ones",
                   .evidence = {
                       .code = test_format(
                           t,
                           "const cl_ulong *ticks = (void *)$0;\nint falls = 0;\nfor (int i = 1; i < %d; "
                           "i++)\n    falls += ticks[i] < ticks[i - 1];\nreturn verdict(falls <= 1);",
                           READINGS),
                       .arrays = { ticks } } });
}

static void clocks_rise(struct test *t)
{
    for (unsigned scope = 0; scope < COUNT_OF(clock_scopes); scope++)
        test_case(t, read_clock, &scope, "%s", clock_scopes[scope]);
}

/* clang-format off */
#define ABOUT(path, extension, function, ...) \
    { .name = "extension/" path, .run = function, .spec = extension, .needs = extension, .cost = 0.05f, .why = __VA_ARGS__ }
#define WELL_FORMED "Each query has its size, a possible value, and the same one each time."

SUITE(api,
    ABOUT("device_uuid", "cl_khr_device_uuid", facts_are_well_formed, WELL_FORMED),
    ABOUT("pci_bus_info", "cl_khr_pci_bus_info", facts_are_well_formed, WELL_FORMED),
    ABOUT("intel_device_attributes", "cl_intel_device_attribute_query", facts_are_well_formed, WELL_FORMED),
    ABOUT("spirv_queries", "cl_khr_spirv_queries", spirv_is_described, "The device lists what its SPIR-V environment must have."),
    ABOUT("suggested_local_work_size", "cl_khr_suggested_local_work_size", suggestions_are_followed,
          "The suggested size is the one that a launch without a local size has.", .group = "api/features"),
    ABOUT("kernel_clock", "cl_khr_kernel_clock", clocks_rise, "Both forms of a clock read the same rising count.", .smoke = true),
    { .name = "extension/queue_properties", .run = queues_take_properties, .spec = "API, Command-Queues", .cost = 0.01f,
      .why = "A queue that is made by an extension's call, or with a hint, works and has those properties." })
/* clang-format on */
