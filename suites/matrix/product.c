/* Products of tiles on a matrix unit: tests, and its peak rates. Every operand and sum is a small integer. */
#include "harness/test/bench.h"
#include "harness/test/expect.h"
#include "suites/engines/matrix.h"

enum {
    SIDE = 32, /* of a team's product */
    TEAMS = 4, /* of a work-group */
    PROBLEMS = 7,
    GROUPS_FOR_A_UNIT = 4,
    SMALL = 3,
    EXACT_SUMS = 1 << 24,
    MOST_ROUNDS = 1 << 14,
};
_Static_assert(MOST_ROUNDS *MATRIX_ROW_SIZE *SMALL *SMALL < EXACT_SUMS, "the timed sums are exact");

struct product_test {
    enum matrix_type type;
};

/* A case: the largest operands of each side, where 0 is the largest that the type holds. */
static const struct trial {
    const char *name;
    int32_t reach[2];
    cl_uint rounds;
} trials[] = {
    { "small", { SMALL, SMALL }, 1 },
    { "wide_left", { 0, 127 }, 1 },
    { "wide_right", { 127, 0 }, 1 },
    { "accumulated", { 40, 40 }, 100 },
};

struct product {
    enum matrix_type type;
    size_t depth, teams;
    cl_uint rounds;
    int32_t operands[PROBLEMS][2][SIDE][MATRIX_ROW_SIZE];
    cl_mem buffer;
};

static void set_rounds(struct test *t, struct work *work, size_t rounds)
{
    struct product *product = work->state;
    product->rounds = (cl_uint)rounds;
    work->amount = 2.0 * SIDE * SIDE * (double)(product->depth * product->teams) * (double)rounds;
    TEST_ARGS(t, work->kernel, ARG(work->outputs[0]), ARG(product->buffer), ARG(product->rounds));
}

static void draw_operands(struct test *t, struct product *product, const struct trial *trial)
{
    const struct matrix_traits *traits = &matrix_types[product->type];
    const size_t rows = (size_t)PROBLEMS * 2 * SIDE;
    void *bytes = test_alloc(t, rows * MATRIX_ROW_SIZE);
    for (size_t row = 0; row < rows; row++) {
        const size_t side = row / SIDE % 2;
        const int32_t reach = trial->reach[side] ? trial->reach[side] : traits->exact_up_to;
        for (size_t k = 0; k < product->depth; k++) {
            const int32_t value = (int32_t)random_below(test_random(t), 2 * reach + 2) - reach - 1;
            int32_t *operand = &product->operands[row / SIDE / 2][side][row % SIDE][k];
            *operand = product->type == MATRIX_I8 && reach == INT8_MAX ? value : MAX(value, -reach);
            scalar_store(traits->bits, bytes, row * product->depth + k,
                         matrix_operand(product->type, *operand));
        }
    }
    product->buffer = test_input_buffer(t, bytes, rows * MATRIX_ROW_SIZE);
}

static struct work product_work(struct test *t, const struct trial *trial, size_t groups)
{
    struct product *product = test_alloc(t, sizeof *product);
    product->type = TEST_PARAMETERS(t, struct product_test)->type;
    product->depth = MATRIX_ROW_SIZE / scalars[matrix_types[product->type].bits].size;
    product->teams = groups * TEAMS;
    draw_operands(t, product, trial);

    const char *prelude = test_format(t, "%s#define SIDE %d\n#define TEAMS %d\n#define PROBLEMS %d\n",
                                      matrix_header(t, product->type), SIDE, TEAMS, PROBLEMS);
    cl_program program = test_program(t, (struct source){ prelude, .files = { "matrix/product.cl" } });
    const size_t group = (size_t)TEAMS * MATRIX_TEAM;
    struct work work = { .state = product,
                         .kernel = test_kernel(t, program, "matrix_product"),
                         .grid = GRID_1D(groups * group, group),
                         .outputs = { test_buffer(t, product->teams * SIDE * SIDE * sizeof(cl_uint)) },
                         .resize = set_rounds,
                         .most_size = MOST_ROUNDS };
    if (test_group_size(t, work.kernel, group) < group)
        test_skip(t, "needs work-groups of %zu", group);
    return work;
}

static void check_product(struct test *t, const struct work *work)
{
    const struct product *product = work->state;
    const enum scalar type = matrix_types[product->type].sum;
    const size_t count = product->teams * SIDE * SIDE, period = (size_t)PROBLEMS * SIDE * SIDE;
    cl_uint *expected = test_alloc(t, count * sizeof *expected), *got = test_read(t, work->outputs[0]);
    for (size_t i = 0; i < MIN(count, period); i++) {
        const int32_t *left = product->operands[i / SIDE / SIDE][0][i / SIDE % SIDE];
        const int32_t *right = product->operands[i / SIDE / SIDE][1][i % SIDE];
        int32_t sum = 0;
        for (size_t k = 0; k < product->depth; k++)
            sum += left[k] * right[k] * (int32_t)product->rounds;
        expected[i] = type == I32 ? (cl_uint)sum : (cl_uint)float_from_double(F32, sum, ROUND_NEAREST_EVEN);
    }
    for (size_t i = period; i < count; i++)
        expected[i] = expected[i - period];
    for (size_t i = 0; type == F32 && i < count; i++) /* nothing prescribes the sign of a sum of zero */
        expected[i] = got[i] == 0x80000000 && !expected[i] ? got[i] : expected[i];
    expect_values(t, "the sums, team by team and row by row", type, got, expected, count);
}

static void check_trial(struct test *t, const void *context)
{
    const struct trial *trial = context;
    struct work work = product_work(t, trial, DIVIDE_UP(PROBLEMS, TEAMS));
    set_rounds(t, &work, trial->rounds);
    test_launch(t, work.kernel, work.grid);
    check_product(t, &work);
}

static void check_tiles(struct test *t)
{
    require_matrix_unit(t, TEST_PARAMETERS(t, struct product_test)->type);
    for (const struct trial *trial = trials; trial < trials + COUNT_OF(trials); trial++)
        test_case(t, check_trial, trial, "%s", trial->name);
}

static struct work setup_peak(struct test *t)
{
    require_matrix_unit(t, TEST_PARAMETERS(t, struct product_test)->type);
    return product_work(t, &trials[0], (size_t)GROUPS_FOR_A_UNIT * test_device(t)->compute_units);
}

TESTS(matrix_products)
{
    for (enum matrix_type type = 0; type < MATRIX_TYPE_COUNT; type++) {
        struct test_definition test = {
            .run = check_tiles,
            .why =
                "A matrix unit's product of tiles is exact where every operand and sum is a small integer.",
            .spec = "The vendor's description of the instructions in kernels/engines/matrix.cl",
            .subject = "matrix/tile",
            .parameters = PARAMETERS(struct product_test, .type = type),
            .smoke = type == MATRIX_F16,
            .cost = 0.2F,
        };
        catalog_add(test, "matrix/tile/%s", matrix_types[type].name);
        test.smoke = false;
        test.why = "The rate of a matrix unit whose operands stay in registers.";
        bench_add(test, type == MATRIX_I8 ? OPERATIONS_PER_SECOND : FLOPS_PER_SECOND, setup_peak,
                  check_product, "peak/compute/matrix_%s", matrix_types[type].name);
    }
}
