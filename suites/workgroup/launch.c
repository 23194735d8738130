/* workgroup/launch/...: launches that a driver may confuse with the one before, and launches of nothing. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"

/* What launch.cl writes. It leaves unused dimensions alone. */
struct description {
    cl_uint dimensions, global[3], local[3], first_id[3];
};

static cl_kernel launch_kernel(struct test *t, const char *name)
{
    return test_kernel(t, test_program(t, (struct source){ .files = { "workgroup/launch.cl" } }), name);
}

static void expect_described(struct test *t, cl_mem out, const struct grid *grid)
{
    struct description described;
    memset(&described, POISON_BYTE, sizeof described);
    for (unsigned i = 0; i < 3 && grid->global[i]; i++) {
        described.dimensions = i + 1;
        described.global[i] = grid->global[i];
        described.local[i] = grid->local[i];
        described.first_id[i] = grid->offset[i];
    }
    expect_values(t, "(dimensions, 3 global sizes, 3 local sizes, 3 first ids)", U32, test_read(t, out),
                  &described, sizeof described / sizeof(cl_uint));
}

struct finished_launch {
    cl_mem out;
    const struct grid *grid;
};

static void check_launch(struct test *t, const void *context)
{
    const struct finished_launch *launch = context;
    test_doing(t, "%s", grid_text(t, launch->grid));
    expect_described(t, launch->out, launch->grid);
}

static void launches_differ(struct test *t)
{
    cl_kernel kernel = launch_kernel(t, "describe_launch");
    const size_t two = test_group_size(t, kernel, 2);
    /* Each differs from the one before in one thing. All are enqueued before any is read. */
    const struct {
        const char *change;
        struct grid grid;
    } launches[] = {
        { "first", { { 4, 3, 2 }, { 1, 1, 1 }, { 0, 0, 0 } } },
        { "offset_added", { { 4, 3, 2 }, { 1, 1, 1 }, { 5, 0, 0 } } },
        { "offset_x", { { 4, 3, 2 }, { 1, 1, 1 }, { 6, 0, 0 } } },
        { "offset_y", { { 4, 3, 2 }, { 1, 1, 1 }, { 6, 7, 0 } } },
        { "offset_z", { { 4, 3, 2 }, { 1, 1, 1 }, { 6, 7, 8 } } },
        { "offset_removed", { { 4, 3, 2 }, { 1, 1, 1 }, { 0, 0, 0 } } },
        { "global_x", { { 6, 3, 2 }, { 1, 1, 1 }, { 0, 0, 0 } } },
        { "global_z", { { 6, 3, 1 }, { 1, 1, 1 }, { 0, 0, 0 } } },
        { "dimensions", { { 6, 3 }, { 1, 1 }, { 0, 0 } } },
        { "local_x", { { 6, 3 }, { two, 1 }, { 0, 0 } } },
    };
    cl_mem outputs[COUNT_OF(launches)];
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        outputs[i] = test_buffer(t, sizeof(struct description));
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        TEST_ARGS(t, kernel, ARG(outputs[i]));
        test_launch(t, kernel, launches[i].grid);
    }
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        test_case(t, check_launch, &(struct finished_launch){ outputs[i], &launches[i].grid }, "%s",
                  launches[i].change);
}

struct empty_launch {
    cl_kernel kernel;
    const size_t *global, *local;
};

static void expect_nothing_runs(struct test *t, const void *context)
{
    const struct empty_launch *launch = context;
    cl_mem out = test_buffer(t, sizeof(struct description));
    cl_event done;
    TEST_ARGS(t, launch->kernel, ARG(out));
    CHECK_CL(t, clEnqueueNDRangeKernel(test_queue(t), launch->kernel, 3, NULL, launch->global, launch->local,
                                       0, NULL, &done));
    test_own_event(t, done);
    CHECK_CL(t, clWaitForEvents(1, &done));
    expect_poison(t, "what the kernel would write", test_read(t, out), sizeof(struct description));
}

static void zero_size_runs_nothing(struct test *t)
{
    cl_kernel kernel = launch_kernel(t, "describe_launch");
    for (unsigned dimension = 0; dimension < 3; dimension++)
        for (int given = 0; given <= 1; given++) {
            size_t global[3] = { 2, 2, 2 };
            global[dimension] = 0;
            const struct empty_launch launch = { kernel, global, given ? (size_t[]){ 1, 1, 1 } : NULL };
            test_case(t, expect_nothing_runs, &launch, "%c/%s_local_size", "xyz"[dimension],
                      given ? "with" : "without");
        }
}

static void null_size_runs_nothing(struct test *t)
{
    expect_nothing_runs(t, &(struct empty_launch){ .kernel = launch_kernel(t, "describe_launch") });
}

static void only_first_stays(struct test *t)
{
    cl_kernel kernel = launch_kernel(t, "describe_after_loop");
    const struct grid grid = { { 6, 3 }, { test_group_size(t, kernel, 2), 1 }, { 0 } };
    cl_mem out = test_buffer(t, sizeof(struct description));
    TEST_ARGS(t, kernel, ARG(out));
    test_doing(t, "%s", grid_text(t, &grid));
    test_launch(t, kernel, grid);
    expect_described(t, out, &grid);
}

TESTS(workgroup_launch)
{
    catalog_add(
        (struct test_definition){
            .run = only_first_stays,
            .why = "A work-item that returns from a loop over the dimensions does nothing more.",
            .spec = "OpenCL C, Work-Item Functions",
            .races = true, /* the work-items that should have ended write the same words */
            .group = "workgroup/launch" },
        "workgroup/launch/dimension_loop");
    struct test_definition about = { .run = launches_differ,
                                     .why = "A launch keeps nothing of the range of the one before.",
                                     .spec = "API, Executing Kernels",
                                     .group = "workgroup/launch" };
    catalog_add(about, "workgroup/launch/again");
    about.needs = "OpenCL 2.1";
    about.why = "A launch of no work-items succeeds, completes and runs nothing.";
    about.run = zero_size_runs_nothing;
    catalog_add(about, "workgroup/launch/zero_size");
    about.run = null_size_runs_nothing;
    catalog_add(about, "workgroup/launch/null_size");
}
