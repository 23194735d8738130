/* workgroup/barrier/FLOW/WAY: work-items exchange values across barriers in loops and branches. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"
#include "suites/engines/pass.h"
#include "suites/workgroup/shared_source.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_EXCHANGES = 12 };

/*
 * The host has no barriers. It runs each work-item to its end, keeping what it offered in every exchange, and
 * repeats that until no offer changes. Each pass gets at least one more exchange right.
 */
typedef struct replay {
    uint *offers; /* by exchange, then by place */
    uint size, place, exchanges;
    bool changed;
} *mailboxes;

static uint exchange(mailboxes boxes, uint value, uint from)
{
    assert(boxes->exchanges < MOST_EXCHANGES);
    uint *offers = boxes->offers + boxes->exchanges++ * boxes->size;
    boxes->changed |= offers[boxes->place] != value;
    offers[boxes->place] = value;
    return offers[from];
}

static uint pass(mailboxes boxes, uint value, uint distance)
{
    return exchange(boxes, value, (boxes->place + distance) % boxes->size);
}

static uint agree(mailboxes boxes, uint value)
{
    return exchange(boxes, value, 0);
}

#include "kernels/workgroup/barriers.cl"

/* clang-format off */
#define EACH_FLOW(as) \
    as(straight) as(loop) as(nested_loops) as(branch) as(branch_in_loop) as(in_switch) as(early_return) \
    as(break_and_continue) as(agreed_condition) as(divergence_between) as(private_array)
/* clang-format on */

static const struct flow {
    const char *name;
    uint (*compute)(mailboxes boxes, uint value, uint common);
} flows[] = { EACH_FLOW(AS_ROW) };

/* clang-format off */
static const struct way {
    const char *name, *space, *barrier, *needs;
    bool every_flow, ragged;
    struct shape shapes[2];
} ways[] = {
    { "local",         "local",  "barrier(CLK_LOCAL_MEM_FENCE)",  .every_flow = true, .shapes = { { { 256 } }, { { 7, 3, 2 } } } },
    { "global",        "global", "barrier(CLK_GLOBAL_MEM_FENCE)", .every_flow = true, .shapes = { { { 100 } } } },
    { "extreme_sizes", "local",  "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", .shapes = { { { SIZE_MAX } }, { { 1 } } } },
    { "non_uniform",   "local",  "barrier(CLK_LOCAL_MEM_FENCE)", "OpenCL C 2.0", .every_flow = true, .ragged = true, .shapes = { { { 21, 3 } } } },
    { "work_group",    "local",  "work_group_barrier(CLK_LOCAL_MEM_FENCE)", "OpenCL C 2.0", .shapes = { { { 100 } } } },
    { "device_scope",  "global", "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)",
      "__opencl_c_atomic_scope_device", .shapes = { { { 100 } } } },
};
/* clang-format on */

static void replay_group(const struct flow *flow, struct replay *replay, const uint *in, uint common,
                         uint *out)
{
    do {
        replay->changed = false;
        for (replay->place = 0; replay->place < replay->size; replay->place++) {
            replay->exchanges = 0;
            out[replay->place] = flow->compute(replay, in[replay->place], common);
        }
    } while (replay->changed);
}

struct barrier_test {
    const struct flow *flow;
    const struct way *way;
};

struct shape_case {
    cl_kernel kernel;
    struct shape shape;
    bool ragged;
};

static double check_items(struct test *t, size_t items, const void *context)
{
    const struct shape_case *shape_case = context;
    const struct flow *flow = TEST_PARAMETERS(t, struct barrier_test)->flow;
    cl_kernel kernel = shape_case->kernel;
    const struct layout groups = lay_out_groups(t, kernel, shape_case->shape, items, shape_case->ragged),
                        *layout = &groups;
    const size_t size = layout->slots * sizeof(uint);
    const uint *in = test_random_bytes(t, size),
               *commons = test_random_bytes(t, layout->groups * sizeof(uint));
    cl_mem values = test_input_buffer(t, in, size), scratch = test_buffer(t, size);
    cl_mem common_buffer = test_input_buffer(t, commons, layout->groups * sizeof(uint));
    test_doing(t, "%s", grid_text(t, &layout->grid));
    TEST_ARGS(t, kernel, ARG(values), ARG(common_buffer), ARG_LOCAL(layout->capacity * sizeof(uint)),
              ARG(scratch), ARG_VALUE(cl_uint, layout->capacity));
    const double seconds = timed_launch(t, kernel, layout->grid);

    uint *expected = memcpy(test_alloc(t, size), in, size);
    struct replay replay = { .offers = test_alloc(t, MOST_EXCHANGES * layout->capacity * sizeof(uint)) };
    for (size_t group = 0, first = 0; group < layout->groups; group++, first += layout->capacity) {
        replay.size = layout_group_size(layout, group);
        replay_group(flow, &replay, in + first, commons[group], expected + first);
    }
    expect_values(t, "the results, group after group", U32, test_read(t, values), expected, layout->slots);
    return seconds;
}

static void check_shape(struct test *t, const void *context)
{
    const struct shape_case *shape_case = context;
    const size_t width = fit_shape(t, shape_case->kernel, shape_case->shape).size[0];
    check_items(t,
                launch_size(t, MIN(4 * width, 512), MIN(128 * width, 1 << 15), MIN(1024 * width, 1 << 20),
                            check_items, context),
                context);
}

static void test_barriers(struct test *t)
{
    const struct flow *flow = TEST_PARAMETERS(t, struct barrier_test)->flow;
    const struct way *way = TEST_PARAMETERS(t, struct barrier_test)->way;
    if (way->ragged)
        require_non_uniform_groups(t);
    const struct source source = {
        test_format(t, "#define SPACE %s\n#define MAILBOXES in_%s\n#define BARRIER %s\n", way->space,
                    way->space, way->barrier),
        { "workgroup/exchange.cl", "workgroup/barriers.cl" },
        .modern = way->needs != NULL,
    };
    cl_kernel kernel =
        listed_kernel(t, source, way->every_flow ? EACH_FLOW(AS_KERNEL) : AS_KERNEL(loop), flow->name);
    for (size_t i = 0; i < test_size(t, 1, 2, 2) && way->shapes[i].size[0]; i++) {
        struct shape shape = way->shapes[i];
        shape.size[0] = MIN(shape.size[0], test_device(t)->local_memory / 2 / sizeof(uint));
        test_case(t, check_shape, &(struct shape_case){ kernel, shape, way->ragged }, "%s",
                  shape_name(t, way->shapes[i]));
    }
}

TESTS(workgroup_barriers)
{
    for (int way = 0; way < (int)COUNT_OF(ways); way++) {
        char *group = format_text("workgroup/barrier/%s", ways[way].name);
        for (const struct flow *flow = flows; flow < flows + COUNT_OF(flows); flow++)
            if (ways[way].every_flow || flow->compute == loop)
                catalog_add(
                    (struct test_definition){
                        .run = test_barriers,
                        .why = "What a work-item wrote before a barrier, its whole group reads after it.",
                        .spec = "OpenCL C, Synchronization Functions",
                        .needs = ways[way].needs,
                        .parameters = PARAMETERS(struct barrier_test, flow, &ways[way]),
                        .races = true,
                        .group = group },
                    "workgroup/barrier/%s/%s", flow->name, ways[way].name);
        free(group);
    }
}
