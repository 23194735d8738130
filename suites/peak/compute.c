/* The peak rate of arithmetic in each type. All of it is exact, so the host knows every result. */
#include "harness/test/expect.h"
#include "suites/peak/peak.h"

#include <math.h>

enum {
    CHAINS = 12, /* covers a CPU's latencies and fits its 16 vector registers */
    UNROLL = 20,
    ROUNDS = 100,    /* a half counts exactly up to 2048 */
    SEED_BOUND = 40, /* so this much is left for where it starts */
    PERIOD = 61,     /* work-items this far apart start alike, which keeps the check cheap */
    SEED_COUNT = PERIOD + CHAINS * 16,
    ADDEND = 1,
};

static uint64_t multiply_add(uint64_t x, uint64_t multiplier)
{
    return x * multiplier + ADDEND;
}

static uint64_t dot_add(uint64_t x, uint64_t multiplier)
{
    uint64_t sum = x;
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += (x >> shift & 0xFF) * (multiplier >> shift & 0xFF);
    return sum;
}

/*
 * With a multiplier of 1, which the compiler cannot see, a chain counts its steps; that is exact whether or
 * not the operations are fused. Integers make a congruential sequence of the longest period. They are
 * unsigned, and their multiplier is small, since an int must not overflow.
 */
static const struct arithmetic {
    const char *name;
    enum scalar type;
    cl_device_info native_width; /* 0 where there is only a scalar form */
    const char *step;
    uint64_t (*reference)(uint64_t x, uint64_t multiplier);
    cl_uint multiplier;
    unsigned operations; /* of a step */
    const char *extension;
} arithmetics[] = {
    /* clang-format off */
    { "f16",    F16, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,   "x * a + b",      multiply_add, 1,      2, NULL },
    { "f32",    F32, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,  "x * a + b",      multiply_add, 1,      2, NULL },
    { "f64",    F64, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "x * a + b",      multiply_add, 1,      2, NULL },
    { "i8",     U8,  CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,   "x * a + b",      multiply_add, 0x6D,   2, NULL },
    { "i16",    U16, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,  "x * a + b",      multiply_add, 0x4E6D, 2, NULL },
    { "i24",    U32, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,    "mad24(x, a, b)", multiply_add, 1,      2, NULL },
    { "i32",    U32, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,    "x * a + b",      multiply_add, 0x4E6D, 2, NULL },
    { "i64",    U64, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG,   "x * a + b",      multiply_add, 0x4E6D, 2, NULL },
    { "dot_i8", U32, 0, "dot_4x8packed_uu_uint(x, a) + x", dot_add, 0x9B4E276D, 8, "cl_khr_integer_dot_product" },
    /* clang-format on */
};

struct compute {
    const struct arithmetic *arithmetic;
    cl_uint seeds[SEED_COUNT];
    cl_mem seed_buffer;
    cl_uint rounds;
    unsigned width;
};

static cl_kernel build_kernel(struct test *t, const struct arithmetic *arithmetic, unsigned width)
{
    const char *lanes = width == 1 ? "" : test_format(t, "%u", width);
    const char *value = test_format(t, "%s%s", scalars[arithmetic->type].opencl, lanes);
    struct text prelude = { 0 };
    test_append(t, &prelude, "#define VALUE %s\n#define WIDTH %u\n#define CHAINS %d\n#define UNROLL %d\n",
                value, width, CHAINS, UNROLL);
    test_append(t, &prelude, "#define STEP(x) (%s)\n#define CONVERT convert_%s\n", arithmetic->step, value);
    if (arithmetic->type == U64) /* or a compiler could leave out the upper half */
        test_append(t, &prelude, "#define CONVERT_BACK(x) convert_uint%s(x ^ x >> 32)\n", lanes);
    else
        test_append(t, &prelude, "#define CONVERT_BACK convert_uint%s\n", lanes);

    struct source source = { .prelude = prelude.data,
                             .files = { "peak/compute.cl" },
                             .modern = arithmetic->extension };
    return test_kernel(t, test_program(t, source), "peak_compute");
}

static size_t most_items(struct test *t)
{
    return MIN(test_size(t, 1 << 12, 1 << 22, 1 << 24), test_device(t)->max_allocation / 8);
}

static void resize_compute(struct test *t, struct work *work, size_t groups)
{
    (void)t;
    const struct compute *compute = work->state;
    work->grid.global[0] = groups * work->grid.local[0];
    work->amount = (double)work->grid.global[0] * compute->width * CHAINS * UNROLL * compute->rounds *
                   compute->arithmetic->operations;
}

static void set_arguments(struct test *t, const struct work *work)
{
    const struct compute *compute = work->state;
    TEST_ARGS(t, work->kernel, ARG(work->outputs[0]), ARG(compute->seed_buffer), ARG_VALUE(cl_uint, PERIOD),
              ARG(compute->arithmetic->multiplier), ARG_VALUE(cl_uint, ADDEND), ARG(compute->rounds));
}

/* The smallest launch has a work-group for each compute unit. Where even that is long, chains are shorter. */
static void choose_rounds(struct test *t, struct work *work)
{
    struct compute *compute = work->state;
    compute->rounds = 1;
    set_arguments(t, work);
    if (test_level(t) == LEVEL_SMOKE)
        return;
    resize_compute(t, work, work->least_size);
    compute->rounds = (cl_uint)fmax(1, fmin(ROUNDS, LAUNCH_SECONDS / bench_estimate(t, work)));
    set_arguments(t, work);
}

/* A candidate's number gives its width and its group. */
struct candidates {
    struct compute common;
    cl_mem out;
    unsigned widths[2];
    size_t groups[2];
};

static struct work shaped_compute(struct test *t, const struct candidates *candidates, size_t number)
{
    struct compute *compute = test_alloc(t, sizeof *compute);
    *compute = candidates->common;
    compute->width = candidates->widths[number / 2];
    cl_kernel kernel = build_kernel(t, compute->arithmetic, compute->width);
    size_t group = test_group_size(t, kernel, candidates->groups[number % 2]),
           most_groups = most_items(t) / group;
    struct work work = { .state = compute,
                         .kernel = kernel,
                         .grid = GRID_1D(0, group),
                         .outputs = { candidates->out },
                         .resize = resize_compute,
                         .least_size = MIN(test_device(t)->compute_units, most_groups),
                         .most_size = most_groups };
    choose_rounds(t, &work);
    return work;
}

static double compute_cost(struct test *t, size_t number, void *context)
{
    const struct candidates *candidates = context;
    if (!candidates->widths[number / 2] || (number % 2 && test_level(t) == LEVEL_SMOKE))
        return INFINITY;
    struct work work = shaped_compute(t, candidates, number);
    return 1 / rough_rate(t, &work);
}

/*
 * Some devices run work-items in their vector lanes, and others need vectors in the source. Some need large
 * work-groups to be busy, and others share small ones more evenly among their cores.
 */
static struct work setup_compute(struct test *t)
{
    const struct arithmetic *arithmetic = test_definition(t)->row;
    struct compute common = { .arithmetic = arithmetic };
    for (size_t i = 0; i < SEED_COUNT; i++)
        common.seeds[i] = random_below(test_random(t), SEED_BOUND);
    common.seed_buffer = test_input_buffer(t, common.seeds, sizeof common.seeds);
    struct candidates candidates = {
        common, test_buffer(t, most_items(t) * sizeof(cl_uint)), { 1 }, { 16, 256 }
    };
    if (arithmetic->native_width) {
        cl_uint native = TEST_QUERY(t, cl_uint, arithmetic->native_width);
        candidates.widths[1] = native >= 16 ? 16 : native >= 8 ? 8 : 4;
    }

    const struct work best = shaped_compute(t, &candidates, bench_search(t, 4, compute_cost, &candidates));
    test_metric(t, "width", ((struct compute *)best.state)->width);
    test_metric(t, "group_size", (double)best.grid.local[0]);
    return best;
}

static cl_uint chain_result(const struct compute *compute, uint64_t x)
{
    const struct arithmetic *arithmetic = compute->arithmetic;
    const struct scalar_type *type = &scalars[arithmetic->type];
    uint64_t mask = UINT64_MAX >> (64 - 8 * type->size);
    for (unsigned step = 0; step < compute->rounds * UNROLL; step++)
        x = arithmetic->reference(x, arithmetic->multiplier) & mask;
    return (cl_uint)(x ^ x >> 32);
}

static void check_compute(struct test *t, const struct work *work)
{
    const struct compute *compute = work->state;
    cl_uint results[SEED_BOUND], sums[PERIOD] = { 0 };
    for (unsigned seed = 0; seed < SEED_BOUND; seed++)
        results[seed] = chain_result(compute, seed);
    for (size_t first = 0; first < PERIOD; first++)
        for (size_t i = 0; i < CHAINS * compute->width; i++)
            sums[first] += results[compute->seeds[first + i]];

    size_t items = work->grid.global[0];
    cl_uint *expected = test_alloc(t, items * sizeof *expected);
    for (size_t id = 0; id < items; id++)
        expected[id] = id + sums[id % PERIOD];
    expect_values(t, "the work-items' sums", U32, test_read(t, work->outputs[0]), expected, items);
}

TESTS(peak_compute)
{
    for (const struct arithmetic *row = arithmetics; row < arithmetics + COUNT_OF(arithmetics); row++) {
        const struct scalar_type *type = &scalars[row->type];
        struct test_definition about = { .why = "The rate of arithmetic that never waits for memory.",
                                         .row = row,
                                         .needs = row->extension ? row->extension : type->needs,
                                         .smoke = row->type == F32,
                                         .cost = 2 };
        bench_add(about, type->is_float ? FLOPS_PER_SECOND : OPERATIONS_PER_SECOND, setup_compute,
                  check_compute, "peak/compute/%s", row->name);
    }
}
