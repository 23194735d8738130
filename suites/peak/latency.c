/* The latency of a load from global memory, over the size of the working set. */
#include "harness/test/expect.h"
#include "suites/peak/peak.h"

enum {
    NODE_WORDS = 32, /* no two nodes share a cache line */
    UNROLL = 32,
    MOST_ROUNDS = 1 << 15, /* llvmpipe ends a loop after 65,535 */
    /* These give a congruential sequence of full period for every power of two. */
    MULTIPLIER = 1664525,
    INCREMENT = 1013904223,
};

struct chase {
    cl_mem nodes, out;
    cl_uint mask, rounds;
    cl_uint expected[2]; /* the word where the latest launch must end, and its sum */
};

static void resize_chase(struct test *t, struct work *work, size_t rounds)
{
    (void)t;
    struct chase *chase = work->state;
    chase->rounds = rounds;
    work->amount = (double)rounds * UNROLL;
}

/* Each launch goes on from where the last one ended, or only the start of a large cycle would be used. */
static void advance_chase(struct test *t, const struct work *work)
{
    struct chase *chase = work->state;
    test_poison(t, chase->out);
    TEST_ARGS(t, work->kernel, ARG(chase->out), ARG(chase->nodes), ARG(chase->expected[0]),
              ARG(chase->rounds));

    cl_uint node = chase->expected[0] / NODE_WORDS, sum = 0;
    for (cl_uint step = 0; step < chase->rounds * UNROLL; step++) {
        node = (node * MULTIPLIER + INCREMENT) & chase->mask;
        sum += node * NODE_WORDS + 1;
    }
    chase->expected[0] = node * NODE_WORDS;
    chase->expected[1] = sum;
}

static struct work setup_chase(struct test *t)
{
    size_t size = working_set_size(t), count = size / (NODE_WORDS * sizeof(cl_uint));
    struct chase *chase = test_alloc(t, sizeof *chase);
    chase->nodes = test_buffer(t, size);
    chase->out = test_buffer(t, sizeof chase->expected);
    chase->mask = count - 1;

    const char *prelude = test_format(
        t, "#define NODE_WORDS %d\n#define UNROLL %d\n#define MULTIPLIER %du\n#define INCREMENT %du\n",
        NODE_WORDS, UNROLL, MULTIPLIER, INCREMENT);
    cl_program program =
        test_program(t, (struct source){ .prelude = prelude, .files = { PASS_FILE, "peak/latency.cl" } });
    cl_kernel link = test_kernel(t, program, "peak_link");
    PASS_ARGS(t, link, ARG(chase->nodes), ARG(chase->mask));
    struct pass linking = { link, .grid = GRID_1D(count, test_group_size(t, link, 64) == 64 ? 64 : 1) };
    divide_pass(t, &linking);
    run_pass(t, &linking);

    return (struct work){ .state = chase,
                          .kernel = test_kernel(t, program, "peak_chase"),
                          .grid = GRID_1D(1, 1),
                          .reset = advance_chase,
                          .resize = resize_chase,
                          .least_size = 16,
                          .most_size = MOST_ROUNDS,
                          .working_set = (double)size };
}

static void check_chase(struct test *t, const struct work *work)
{
    const struct chase *chase = work->state;
    expect_values(t, "the last node and the sum of all", U32, test_read(t, chase->out), chase->expected, 2);
}

TESTS(peak_cache_latency)
{
    add_over_working_sets(
        (struct test_definition){ .why = "The time of a load that depends on the load before it." }, SECONDS,
        setup_chase, check_chase, "peak/cache/latency");
}
