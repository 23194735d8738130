/* Local memory, generic pointers and variables at program scope. */
#include "harness/test/expect.h"

static cl_kernel kernel_in(struct test *t, const char *file, bool modern, const char *name)
{
    return test_kernel(t, test_program(t, (struct source){ .files = { file }, .modern = modern }), name);
}

static void test_many_regions(struct test *t)
{
    enum { TOTAL = 512 }; /* of the sizes in EACH_REGION */
    cl_kernel kernel = kernel_in(t, "workgroup/local_memory.cl", false, "many_regions");
    const size_t group_size = test_group_size(t, kernel, 48), groups = test_size(t, 4, 1024, 1 << 16);
    const size_t size = groups * TOTAL, items = groups * group_size;
    const void *bytes = test_random_bytes(t, size);
    cl_mem in = test_input_buffer(t, bytes, size), out = test_buffer(t, size);
    cl_mem misaligned = test_buffer(t, items * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(in), ARG(out), ARG(misaligned), ARG_VALUE(cl_uint, TOTAL), ARG_LOCAL(7),
              ARG_LOCAL(128), ARG_LOCAL(6), ARG_LOCAL(104));
    test_launch(t, kernel, GRID_1D(items, group_size));
    expect_bytes(t, "the regions, one after another", test_read(t, out), bytes, size);
    expect_values(t, "the addresses modulo their types' alignment", U32, test_read(t, misaligned),
                  test_alloc(t, items * sizeof(cl_uint)), items);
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
    expect_bytes(t, "local memory, group after group", test_read(t, out), bytes, groups * size);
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

    for (size_t i = 0; i < items; i++) {
        const cl_uint space = words[4 * i + 3];
        words[4 * i + space] += i;
        words[4 * i + 3] = 1u << space;
    }
    expect_values(
        t, "the words, four a work-item: global, local, private, and whether its to_*() took the pointer",
        U32, test_read(t, buffer), words, 4 * items);
}

static void expect_variables(struct test *t, cl_kernel reader, cl_uint added)
{
    const cl_uint expected[] = { 11, 22 + added, 33, added, 100 + added };
    cl_mem out = test_buffer(t, sizeof expected);
    TEST_ARGS(t, reader, ARG(out));
    test_launch(t, reader, GRID_1D(1, 1));
    expect_values(t, "the variables", U32, test_read(t, out), expected, COUNT_OF(expected));
}

static void test_program_scope(struct test *t)
{
    cl_program program =
        test_program(t, (struct source){ .files = { "workgroup/program_scope.cl" }, .modern = true });
    cl_kernel reader = test_kernel(t, program, "read_variables"),
              adder = test_kernel(t, program, "add_to_variables");
    const cl_uint amount = (cl_uint)random_next(test_random(t));
    expect_variables(t, reader, 0);
    TEST_ARGS(t, adder, ARG(amount));
    test_launch(t, adder, GRID_1D(1, 1));
    expect_variables(t, reader, amount);
    /* The worker keeps the program, and may run this test again. */
    TEST_ARGS(t, adder, ARG_VALUE(cl_uint, 0 - amount));
    test_launch(t, adder, GRID_1D(1, 1));
    expect_variables(t, reader, 0);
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
