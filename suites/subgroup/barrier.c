/* subgroup/barrier/...: what one work-item wrote before the barrier, its sub-group reads after it. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"
#include "suites/engines/pass.h"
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

static const cl_uint *launch(struct test *t, cl_kernel kernel, const struct layout *layout, cl_mem in,
                             cl_uint width, double *seconds)
{
    cl_mem out = test_buffer(t, layout->slots * (width ? sizeof(cl_uint) : sizeof(cl_uint4)));
    cl_mem scratch = test_buffer(t, layout->slots * sizeof(cl_uint));
    TEST_ARGS(t, kernel, ARG(in), ARG(out), ARG_LOCAL(layout->capacity * sizeof(cl_uint)), ARG(scratch),
              LAYOUT_ARGS(layout), ARG(width));
    *seconds = timed_launch(t, kernel, layout->grid);
    return test_read(t, out);
}

/* With any other division, the kernel would index past its group's mailboxes. */
static cl_uint regular_width(struct test *t, const struct layout *layout, const cl_uint *told)
{
    const struct teams teams = sort_into_teams(t, layout, told);
    for (size_t i = 0; i < teams.member_count; i++)
        if (teams.members[i].team != i % layout->capacity / teams.largest)
            test_fail(t, "the ids do not describe sub-groups of one size but for the last");
    return teams.largest;
}

static double check_items(struct test *t, size_t items, const void *context)
{
    cl_kernel kernel = *(const cl_kernel *)context;
    double seconds;
    const struct layout layout = lay_out_groups(t, kernel, (struct shape){ { 100 } }, items, false);
    cl_uint *values = test_random_bytes(t, layout.slots * sizeof *values);
    cl_uint *mailboxes = test_alloc(t, layout.capacity * sizeof *mailboxes);
    cl_mem in = test_input_buffer(t, values, layout.slots * sizeof *values);
    test_doing(t, "%s", grid_text(t, &layout.grid));
    const size_t width = regular_width(t, &layout, launch(t, kernel, &layout, in, 0, &seconds));

    test_doing(t, "%s, sub-groups of %zu", grid_text(t, &layout.grid), width);
    const cl_uint *got = launch(t, kernel, &layout, in, width, &seconds);
    for (size_t group = 0; group < layout.groups; group++)
        for (size_t first = 0; first < layout.capacity; first += width)
            pass_around(values + group * layout.capacity + first, mailboxes,
                        MIN(width, layout.capacity - first), 1 + first / width % 3);
    expect_values(t, "the results, by sub-group and lane", U32, got, values, layout.slots);
    return seconds;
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
    check_items(t, launch_size(t, 200, 1 << 16, 1 << 20, check_items, &kernel), &kernel);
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
                .row = &ways[i],
                .races = true,
                .smoke = i == 0 },
            "subgroup/barrier/%s", ways[i].name);
}
