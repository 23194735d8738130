/* workgroup/ids/...: the work-item functions, in one to three dimensions. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"

/*
 * A record: the overall answers; then for dimensions 0 to 3 as constants, and again as variables,
 * those of each.
 */
enum { WORK_DIM, GLOBAL_LINEAR_ID, LOCAL_LINEAR_ID, OVERALL_COUNT };
enum {
    GLOBAL_SIZE,
    GLOBAL_ID,
    LOCAL_SIZE,
    LOCAL_ID,
    NUM_GROUPS,
    GROUP_ID,
    GLOBAL_OFFSET,
    ENQUEUED_SIZE,
    EACH_COUNT
};
enum { ASKED_DIMENSIONS = 4, RECORD_LENGTH = OVERALL_COUNT + 2 * ASKED_DIMENSIONS * EACH_COUNT };

static const char *const function_names[OVERALL_COUNT + EACH_COUNT] = {
    "get_work_dim",      "get_global_linear_id",    "get_local_linear_id",
    "get_global_size",   "get_global_id",           "get_local_size",
    "get_local_id",      "get_num_groups",          "get_group_id",
    "get_global_offset", "get_enqueued_local_size",
};

/* Which answers a test judges, so that one kind of defect does not hide another. */
enum subject { USED_DIMENSIONS = 1, UNUSED_DIMENSIONS = 2, FOURTH_DIMENSION = 4, MODERN_FUNCTIONS = 8 };

struct scenario {
    const char *name;
    unsigned subjects;
    enum { AS_GIVEN, RAGGED, DRIVER_CHOOSES, REQUIRED, LARGEST, FAR_OFFSET } twist;
    const struct grid *grids; /* three of them */
};

/* clang-format off */
static const struct grid
    plain[]  = { { { 96 }, { 32 }, { 0 } },  { { 15, 8 }, { 5, 2 }, { 0 } },    { { 6, 10, 8 }, { 3, 5, 2 }, { 0 } } },
    offset[] = { { { 96 }, { 32 }, { 77 } }, { { 15, 8 }, { 5, 2 }, { 0, 9 } }, { { 6, 10, 8 }, { 3, 5, 2 }, { 1000, 1, 70000 } } };

static const struct scenario scenarios[] = {
    { "plain",             USED_DIMENSIONS,                    AS_GIVEN,       plain },
    { "offset",            USED_DIMENSIONS,                    AS_GIVEN,       offset },
    { "far_offset",        USED_DIMENSIONS,                    FAR_OFFSET,     offset },
    { "driver_size",       USED_DIMENSIONS,                    DRIVER_CHOOSES, offset },
    { "required_size",     USED_DIMENSIONS,                    REQUIRED,       plain },
    { "largest_groups",    USED_DIMENSIONS,                    LARGEST,        plain },
    { "unused_dimensions", UNUSED_DIMENSIONS,                  AS_GIVEN,       offset },
    { "fourth_dimension",  FOURTH_DIMENSION,                   AS_GIVEN,       plain },
    { "linear",            MODERN_FUNCTIONS,                   AS_GIVEN,       offset },
    { "non_uniform",       USED_DIMENSIONS | MODERN_FUNCTIONS, RAGGED,         offset },
};
/* clang-format on */

static enum scalar size_type(struct test *t)
{
    return test_device(t)->address_bits == 64 ? U64 : U32;
}

static unsigned dimension_count(const struct grid *grid)
{
    return grid->global[2] ? 3 : grid->global[1] ? 2 : 1;
}

static size_t item_count(const struct grid *grid)
{
    return grid->global[0] * MAX(grid->global[1], 1) * MAX(grid->global[2], 1);
}

static cl_kernel id_kernel(struct test *t, const char *name, const char *attribute, unsigned subjects)
{
    const bool modern = subjects & MODERN_FUNCTIONS;
    const char *prelude = test_format(
        t, "#define ATTRIBUTE %s\n#define MODERN %d\n#define DIMENSIONS %d\n#define RECORD_LENGTH %d\n",
        attribute, modern, subjects & FOURTH_DIMENSION ? 4 : 3, RECORD_LENGTH);
    return test_kernel(
        t, test_program(t, (struct source){ prelude, { "workgroup/ids.cl" }, .modern = modern }), name);
}

static cl_mem given_buffer(struct test *t, const struct grid *grid)
{
    uint64_t given[7];
    for (unsigned i = 0; i < 3; i++) {
        scalar_store(size_type(t), given, i, MAX(grid->global[i], 1));
        scalar_store(size_type(t), given, 3 + i, grid->offset[i]);
    }
    scalar_store(size_type(t), given, 6, dimension_count(grid));
    return test_input_buffer(t, given, COUNT_OF(given) * scalars[size_type(t)].size);
}

static void predict_record(const struct grid *grid, size_t item, uint64_t record[RECORD_LENGTH])
{
    record[WORK_DIM] = dimension_count(grid);
    record[GLOBAL_LINEAR_ID] = item;
    record[LOCAL_LINEAR_ID] = 0;
    size_t local_step = 1;
    for (unsigned dimension = 0; dimension < ASKED_DIMENSIONS; dimension++) {
        const bool used = dimension < dimension_count(grid);
        const size_t global = used ? grid->global[dimension] : 1, local = used ? grid->local[dimension] : 1;
        const size_t start = used ? grid->offset[dimension] : 0, id = item % global;
        uint64_t *answers = record + OVERALL_COUNT + dimension * EACH_COUNT;
        answers[GLOBAL_SIZE] = global;
        answers[GLOBAL_ID] = start + id;
        answers[LOCAL_SIZE] = MIN(local, global - id / local * local);
        answers[LOCAL_ID] = id % local;
        answers[NUM_GROUPS] = DIVIDE_UP(global, local);
        answers[GROUP_ID] = id / local;
        answers[GLOBAL_OFFSET] = start;
        answers[ENQUEUED_SIZE] = local;
        memcpy(answers + ASKED_DIMENSIONS * EACH_COUNT, answers, EACH_COUNT * sizeof *answers);
        record[LOCAL_LINEAR_ID] += id % local * local_step;
        local_step *= answers[LOCAL_SIZE];
        item /= global;
    }
}

static unsigned subject_of(const struct grid *grid, unsigned field)
{
    if (field < OVERALL_COUNT)
        return field == WORK_DIM ? USED_DIMENSIONS : MODERN_FUNCTIONS;
    const unsigned dimension = (field - OVERALL_COUNT) / EACH_COUNT % ASKED_DIMENSIONS;
    if ((field - OVERALL_COUNT) % EACH_COUNT == ENQUEUED_SIZE)
        return dimension < 3 ? MODERN_FUNCTIONS : 0;
    return dimension < dimension_count(grid) ? USED_DIMENSIONS
           : dimension < 3                   ? UNUSED_DIMENSIONS
                                             : FOURTH_DIMENSION;
}

static const char *call_text(struct test *t, unsigned field, size_t item)
{
    if (field < OVERALL_COUNT)
        return test_format(t, "%s() in work-item %zu", function_names[field], item);
    const unsigned asked = (field - OVERALL_COUNT) / EACH_COUNT;
    return test_format(t, "%s(%u%s) in work-item %zu",
                       function_names[OVERALL_COUNT + (field - OVERALL_COUNT) % EACH_COUNT],
                       asked % ASKED_DIMENSIONS, asked < ASKED_DIMENSIONS ? "" : ", as a variable", item);
}

static void judge_records(struct test *t, const struct grid *grid, unsigned subjects, const char *records)
{
    const enum scalar type = size_type(t);
    const size_t size = scalars[type].size, items = item_count(grid);
    expect_poison(t, "the record for global ids outside the range", records + items * RECORD_LENGTH * size,
                  size);
    for (size_t item = 0; item < items; item++) {
        uint64_t expected[RECORD_LENGTH];
        predict_record(grid, item, expected);
        for (unsigned field = 0; field < RECORD_LENGTH; field++) {
            const char *got = records + (item * RECORD_LENGTH + field) * size;
            if ((subject_of(grid, field) & subjects) && scalar_load(type, got, 0) != expected[field])
                expect_values(t, call_text(t, field, item), type, got, &expected[field], 1);
        }
    }
    test_checked(t, items);
}

/* Without non-uniform groups, whatever size the driver chooses must divide the global size. */
static void learn_local_size(struct test *t, struct grid *grid, const void *records)
{
    for (unsigned i = 0; i < dimension_count(grid); i++) {
        grid->local[i] = scalar_load(size_type(t), records, OVERALL_COUNT + i * EACH_COUNT + LOCAL_SIZE);
        if (grid->local[i] == 0 || grid->global[i] % grid->local[i] != 0)
            test_fail(t, "get_local_size(%u) is %zu, which does not divide the global size", i,
                      grid->local[i]);
    }
}

static struct grid twisted_grid(struct test *t, const struct scenario *scenario, unsigned number,
                                cl_kernel kernel)
{
    struct grid grid = scenario->grids[number];
    struct shape shape;
    for (unsigned i = 0; i < 3; i++)
        shape.size[i] = scenario->twist != LARGEST ? grid.local[i] : i == number ? SIZE_MAX : i < number;
    shape = fit_shape(t, kernel, shape);
    for (unsigned i = 0; i < dimension_count(&grid); i++) {
        const size_t groups = scenario->twist == LARGEST ? 1 + (i == number) : grid.global[i] / grid.local[i];
        grid.global[i] = groups * shape.size[i] - (scenario->twist == RAGGED ? shape.size[i] / 2 : 0);
        grid.local[i] = scenario->twist == DRIVER_CHOOSES ? 0 : shape.size[i];
        if (scenario->twist == FAR_OFFSET) /* the ids pass 2^32, or 2^31 where size_t has 32 bits */
            grid.offset[i] = (size_type(t) == U64 && sizeof(size_t) == 8 ? UINT32_MAX : INT32_MAX) - 2;
    }
    return grid;
}

static void test_ids(struct test *t)
{
    const struct scenario *scenario = test_definition(t)->row;
    if (scenario->twist == RAGGED && !has_non_uniform_groups(t))
        test_skip(t, "needs non-uniform work-groups");
    for (unsigned number = test_level(t) == LEVEL_SMOKE ? 2 : 0; number < 3; number++) {
        cl_kernel kernel = id_kernel(t, "ask_ids", "", scenario->subjects);
        struct grid grid = twisted_grid(t, scenario, number, kernel);
        if (scenario->twist == REQUIRED)
            kernel = id_kernel(t, "ask_ids",
                               test_format(t, "__attribute__((reqd_work_group_size(%zu, %zu, %zu)))",
                                           grid.local[0], MAX(grid.local[1], 1), MAX(grid.local[2], 1)),
                               scenario->subjects);
        test_doing(t, "%s", grid_text(t, &grid));
        cl_mem out = test_buffer(t, (item_count(&grid) + 1) * RECORD_LENGTH * scalars[size_type(t)].size);
        cl_mem given = given_buffer(t, &grid);
        TEST_ARGS(t, kernel, ARG(out), ARG(given), ARG_VALUE(cl_uint, 0));
        test_launch(t, kernel, grid);
        const char *records = test_read(t, out);
        if (scenario->twist == DRIVER_CHOOSES)
            learn_local_size(t, &grid, records);
        judge_records(t, &grid, scenario->subjects, records);
    }
}

/* Some hardware counts groups in 16 bits, and leaves it to the driver to split a launch. */
static void test_many_groups(struct test *t)
{
    const size_t groups = test_size(t, 1001, 70001, (1 << 24) + 1), size = (groups + 1) * sizeof(cl_uint);
    cl_kernel kernel = id_kernel(t, "count_visits", "", USED_DIMENSIONS);
    cl_uint *expected = test_alloc(t, size);
    for (size_t i = 0; i < groups; i++)
        expected[i] = 1 + i;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        struct grid grid = { .global = { 1, 1, 1 }, .local = { 1, 1, 1 } };
        grid.global[dimension] = groups;
        test_doing(t, "%s", grid_text(t, &grid));
        cl_mem visits = test_input_buffer(t, test_alloc(t, size), size), given = given_buffer(t, &grid);
        TEST_ARGS(t, kernel, ARG(visits), ARG(given));
        test_launch(t, kernel, grid);
        expect_values(t, "1 + the group id, added once by each work-item", U32, test_read(t, visits),
                      expected, groups + 1);
    }
}

TESTS(workgroup_ids)
{
    struct test_definition about = { .run = test_many_groups,
                                     .why = "Every work-item runs once, and is told its place in the range.",
                                     .spec = "OpenCL C, Work-Item Functions",
                                     .group = "workgroup/ids" };
    catalog_add(about, "workgroup/ids/many_groups");
    about.run = test_ids;
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        about.row = &scenarios[i];
        about.needs = scenarios[i].subjects & MODERN_FUNCTIONS ? "OpenCL C 2.0" : NULL;
        about.smoke = i == 0;
        catalog_add(about, "workgroup/ids/%s", scenarios[i].name);
    }
}
