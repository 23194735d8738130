/* subgroup/barrier/...: what one work-item wrote before the barrier, its sub-group reads after it. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"
#include "suites/subgroup/offered.h"

static const struct way {
    const char *name, *mailboxes, *arguments, *needs;
} ways[] = {
    { "local", "in_local", "CLK_LOCAL_MEM_FENCE", NEEDS_SUB_GROUPS },
    { "global", "in_global", "CLK_GLOBAL_MEM_FENCE", NEEDS_SUB_GROUPS },
    { "scoped", "in_global", "CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group",
      NEEDS_SUB_GROUPS ", OpenCL C 2.0" },
};

static void pass_around(cl_uint *values, cl_uint *mailboxes, size_t size, size_t rounds)
{
    for (size_t round = 0; round < rounds; round++) {
        memcpy(mailboxes, values, size * sizeof *values);
        for (size_t lane = 0; lane < size; lane++)
            values[lane] = values[lane] * 3 + mailboxes[(lane + round + 1) % size];
    }
}

static void test_barrier(struct test *t)
{
    const struct way *way = test_definition(t)->row;
    const char *prelude = test_format(t, "#define MAILBOXES %s\n#define BARRIER sub_group_barrier(%s)\n",
                                      way->mailboxes, way->arguments);
    const struct source source = { prelude,
                                   { "workgroup/places.cl", "subgroup/barrier.cl" },
                                   .modern = true };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "pass_around");
    const struct layout layout =
        lay_out_groups(t, kernel, (struct shape){ { 100 } }, test_size(t, 200, 1 << 16, 1 << 20), false);
    const size_t size = layout.slots * sizeof(cl_uint);

    cl_uint *values = test_random_bytes(t, size),
            *mailboxes = test_alloc(t, layout.capacity * sizeof(cl_uint));
    cl_mem in = test_input_buffer(t, values, size), scratch = test_buffer(t, size);
    cl_mem out = test_buffer(t, size + layout.groups * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(in), ARG(out), ARG_LOCAL(layout.capacity * sizeof(cl_uint)), ARG(scratch),
              ARG_VALUE(cl_uint, layout.capacity));
    test_launch(t, kernel, layout.grid);
    const cl_uint *got = test_read(t, out);

    const size_t width = got[layout.slots];
    if (width == 0)
        test_fail(t, "get_max_sub_group_size() is 0");
    for (size_t group = 0; group < layout.groups; group++)
        for (size_t first = 0; first < layout.capacity; first += width)
            pass_around(values + group * layout.capacity + first, mailboxes,
                        MIN(width, layout.capacity - first), 1 + first / width % 3);
    test_doing(t, "%s, sub-groups of %zu", grid_text(t, &layout.grid), width);
    expect_values(t, "the results, by sub-group and lane", U32, got, values, layout.slots);
}

TESTS(subgroup_barriers)
{
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        catalog_add(
            (struct test_definition){
                .run = test_barrier,
                .why = "A sub-group barrier orders memory within its sub-group, and waits for no other.",
                .spec = "OpenCL C, Synchronization Functions",
                .needs = ways[i].needs,
                .row = &ways[i] },
            "subgroup/barrier/%s", ways[i].name);
}
