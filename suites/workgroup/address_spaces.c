/* Local memory, generic pointers and variables at program scope. */
#include "suites/engines/pass.h"
#include "suites/engines/tally.h"

static cl_kernel kernel_in(struct test *t, const char *file, bool modern, const char *name)
{
    return test_kernel(t, test_program(t, (struct source){ .files = { file }, .modern = modern }), name);
}

enum { TOTAL = 512 }; /* of the sizes in EACH_REGION */

struct regions {
    size_t items;
    const void *bytes;
    cl_mem out, misaligned;
    double seconds;
};

static struct regions pass_through_regions(struct test *t, cl_kernel kernel, size_t groups)
{
    const size_t group_size = test_group_size(t, kernel, 48), size = groups * TOTAL;
    struct regions r = { groups * group_size, .bytes = test_random_bytes(t, size) };
    cl_mem in = test_input_buffer(t, r.bytes, size);
    r.out = test_buffer(t, size);
    r.misaligned = test_buffer(t, r.items * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(in), ARG(r.out), ARG(r.misaligned), ARG_VALUE(cl_uint, TOTAL), ARG_LOCAL(7),
              ARG_LOCAL(128), ARG_LOCAL(6), ARG_LOCAL(104));
    r.seconds = timed_launch(t, kernel, GRID_1D(r.items, group_size));
    return r;
}

static double time_regions(struct test *t, size_t groups, const void *kernel)
{
    return pass_through_regions(t, *(const cl_kernel *)kernel, groups).seconds;
}

static void test_many_regions(struct test *t)
{
    cl_kernel kernel = kernel_in(t, "workgroup/local_memory.cl", false, "many_regions");
    const size_t groups = launch_size(t, 4, 1024, 1 << 16, time_regions, &kernel);
    const struct regions r = pass_through_regions(t, kernel, groups);
    const struct compared_array contents = { "the regions, one after another",
                                             U8,
                                             test_read(t, r.out),
                                             r.bytes,
                                             groups * TOTAL,
                                             COUNT_VARIES },
                                alignment = { "the addresses modulo their types' alignment",
                                              U32,
                                              test_read(t, r.misaligned),
                                              test_alloc(t, r.items * sizeof(cl_uint)),
                                              r.items,
                                              COUNT_VARIES };
    /* Which of two overlapping regions is written last, and where a thread's memory lies, may differ each
     * run. */
    test_case(t, compare_array, &contents, "contents");
    test_case(t, compare_array, &alignment, "alignment");
}

/* What the kernel itself needs may be rounded up to an alignment, which the last bytes are left for. */
static void test_largest_region(struct test *t)
{
    enum { ALIGNMENT = 128 };
    cl_kernel kernel = kernel_in(t, "workgroup/local_memory.cl", false, "one_region");
    cl_ulong used = 0;
    CHECK_CL(t, clGetKernelWorkGroupInfo(kernel, test_device(t)->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used,
                                         &used, NULL));
    if (ROUND_UP(used, ALIGNMENT) >= test_device(t)->local_memory)
        test_fail(t, "a kernel with no local variables is said to use all local memory");
    const size_t size = test_device(t)->local_memory - ROUND_UP(used, ALIGNMENT);
    const size_t group_size = test_group_size(t, kernel, 256), groups = test_size(t, 1, 8, 64);
    const void *bytes = test_random_bytes(t, groups * size);
    cl_mem in = test_input_buffer(t, bytes, groups * size), out = test_buffer(t, groups * size);
    test_doing(t, "%zu bytes of local memory", size);
    TEST_ARGS(t, kernel, ARG(in), ARG(out), ARG_VALUE(cl_uint, size), ARG_LOCAL(size));
    test_launch(t, kernel, GRID_1D(groups * group_size, group_size));
    /* A CPU's local memory follows its caches. */
    compare_array(t, &(struct compared_array){ "local memory, group after group", U8, test_read(t, out),
                                               bytes, groups * size, COUNT_VARIES });
}

/* The case of the work-items whose pointer leads to one address space. */
struct generic_case {
    const cl_uint *before, *after; /* four words each: global, local, private, and the space */
    size_t items;
    cl_uint space;
};

static const char *const space_names[] = { "global", "local", "private" };

static void check_space(struct test *t, const void *context)
{
    const struct generic_case *generic = context;
    struct finding finding = { .count = COUNT_ROUGH };
    for (size_t item = 0; item < generic->items; item++) {
        cl_uint expected[4];
        memcpy(expected, generic->before + 4 * item, sizeof expected);
        if (expected[3] != generic->space)
            continue;
        expected[generic->space] += item;
        expected[3] = 1u << generic->space;
        for (unsigned i = 0; i < 4; i++)
            if (tally_value(t, &finding, U32, generic->after + 4 * item + i, expected[i]))
                finding.input = i < 3 ? test_format(t, "the %s word of work-item %zu", space_names[i], item)
                                      : test_format(t,
                                                    "the answer of work-item %zu, with bit %u set if to_%s() "
                                                    "took the pointer and bit 3 if get_fence() was invalid",
                                                    item, generic->space, space_names[generic->space]);
    }
    report_tally(t, &finding);
}

static void test_generic_pointers(struct test *t)
{
    cl_kernel kernel = kernel_in(t, "workgroup/generic.cl", true, "through_generic");
    const size_t group_size = test_group_size(t, kernel, 64),
                 items = group_size * test_size(t, 2, 1024, 1024);
    cl_uint *words = test_random_bytes(t, 4 * items * sizeof *words);
    for (size_t i = 0; i < items; i++)
        words[4 * i + 3] %= 3;
    cl_mem buffer = test_input_buffer(t, words, 4 * items * sizeof *words);
    TEST_ARGS(t, kernel, ARG(buffer), ARG_LOCAL(group_size * sizeof *words));
    test_launch(t, kernel, GRID_1D(items, group_size));

    struct generic_case generic = { words, test_read(t, buffer), .items = items };
    for (; generic.space < COUNT_OF(space_names); generic.space++)
        test_case(t, check_space, &generic, "%s", space_names[generic.space]);
}

enum { VARIABLE_COUNT = 5 };

struct variable_kernels {
    cl_kernel reader, adder;
};

static const cl_uint *read_variables(struct test *t, const struct variable_kernels *kernels)
{
    cl_mem out = test_buffer(t, VARIABLE_COUNT * sizeof(cl_uint));
    TEST_ARGS(t, kernels->reader, ARG(out));
    test_launch(t, kernels->reader, GRID_1D(1, 1));
    return test_read(t, out);
}

static const cl_uint *add_to_variables(struct test *t, const struct variable_kernels *kernels, cl_uint amount)
{
    TEST_ARGS(t, kernels->adder, ARG(amount));
    test_launch(t, kernels->adder, GRID_1D(1, 1));
    return read_variables(t, kernels);
}

static void check_initial_values(struct test *t, const void *kernels)
{
    static const cl_uint expected[VARIABLE_COUNT] = { 11, 22, 33, 0, 100 };
    expect_values(t, "the variables", U32, read_variables(t, kernels), expected, VARIABLE_COUNT);
}

static void check_shared_values(struct test *t, const void *kernels)
{
    const cl_uint amount = (cl_uint)random_next(test_random(t));
    const cl_uint *before = read_variables(t, kernels), *after = add_to_variables(t, kernels, amount);
    /* The worker keeps the program, and may run this test again. */
    const cl_uint *restored = add_to_variables(t, kernels, 0 - amount);
    const cl_uint expected[VARIABLE_COUNT] = { before[0], before[1] + amount, before[2], before[3] + amount,
                                               before[4] + amount };
    expect_values(t, "the variables after an addition", U32, after, expected, VARIABLE_COUNT);
    expect_values(t, "the variables after it was undone", U32, restored, before, VARIABLE_COUNT);
}

static void test_program_scope(struct test *t)
{
    cl_program program =
        test_program(t, (struct source){ .files = { "workgroup/program_scope.cl" }, .modern = true });
    const struct variable_kernels kernels = { test_kernel(t, program, "read_variables"),
                                              test_kernel(t, program, "add_to_variables") };
    test_case(t, check_initial_values, &kernels, "initial");
    test_case(t, check_shared_values, &kernels, "shared");
}

SUITE(workgroup,
      { "local/regions", test_many_regions, "Local variables and arguments are aligned, and overlap nothing.",
        .spec = "OpenCL C, Address Space Qualifiers", .group = "workgroup/local" },
      { "local/largest", test_largest_region,
        "A kernel can use all the local memory that the device reports.", .spec = "API, Querying Devices",
        .group = "workgroup/local" },
      { "language/generic_pointers", test_generic_pointers,
        "A generic pointer reaches its object, and tells its address space.",
        .spec = "OpenCL C, Address Space Qualifier Functions", .needs = "__opencl_c_generic_address_space" },
      { "language/program_scope", test_program_scope,
        "Variables at program scope are initialized once, and shared by its kernels.",
        .spec = "OpenCL C, Usage for Declaration Scopes and Variable Types",
        .needs = "__opencl_c_program_scope_global_variables" })
