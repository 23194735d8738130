/* workgroup/ids/...: the work-item functions, in one to three dimensions. */
#include "suites/engines/groups.h"
#include "suites/engines/pass.h"
#include "suites/engines/tally.h"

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

/* An index into function_names. */
static unsigned function_of(unsigned field)
{
    return field < OVERALL_COUNT ? field : OVERALL_COUNT + (field - OVERALL_COUNT) % EACH_COUNT;
}

static const char *call_text(struct test *t, unsigned field, size_t item)
{
    if (field < OVERALL_COUNT)
        return test_format(t, "%s() in work-item %zu", function_names[field], item);
    const unsigned asked = (field - OVERALL_COUNT) / EACH_COUNT;
    return test_format(t, "%s(%u%s) in work-item %zu", function_names[function_of(field)],
                       asked % ASKED_DIMENSIONS, asked < ASKED_DIMENSIONS ? "" : ", as a variable", item);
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

/* One launch, whose records a case for each function judges. */
struct survey {
    const struct scenario *scenario;
    cl_kernel kernel;
    struct grid grid;
    const char *records;
    uint64_t *expected;
};

static void take_survey(struct test *t, void *context)
{
    struct survey *survey = context;
    struct grid *grid = &survey->grid;
    const size_t items = item_count(grid), size = scalars[size_type(t)].size;
    test_doing(t, "%s", grid_text(t, grid));
    if (survey->scenario->twist == REQUIRED)
        survey->kernel =
            id_kernel(t, "ask_ids",
                      test_format(t, "__attribute__((reqd_work_group_size(%zu, %zu, %zu)))", grid->local[0],
                                  MAX(grid->local[1], 1), MAX(grid->local[2], 1)),
                      survey->scenario->subjects);
    cl_mem out = test_buffer(t, (items + 1) * RECORD_LENGTH * size), given = given_buffer(t, grid);
    TEST_ARGS(t, survey->kernel, ARG(out), ARG(given), ARG_VALUE(cl_uint, 0));
    test_launch(t, survey->kernel, *grid);
    survey->records = test_read(t, out);
    expect_poison(t, "the record for global ids outside the range",
                  survey->records + items * RECORD_LENGTH * size, size);
    if (survey->scenario->twist == DRIVER_CHOOSES)
        learn_local_size(t, grid, survey->records);
    survey->expected = test_alloc(t, items * RECORD_LENGTH * sizeof *survey->expected);
    for (size_t item = 0; item < items; item++)
        predict_record(grid, item, survey->expected + item * RECORD_LENGTH);
}

struct function_case {
    const struct survey *survey;
    unsigned fields[2 * ASKED_DIMENSIONS], field_count;
};

static void check_function(struct test *t, const void *context)
{
    const struct function_case *function = context;
    const struct survey *survey = function->survey;
    const enum scalar type = size_type(t);
    const bool follows_host = survey->scenario->twist == LARGEST || survey->scenario->twist == DRIVER_CHOOSES;
    /* A dimension that the launch lacks may be answered from stray memory. */
    const bool unused = survey->scenario->subjects & (UNUSED_DIMENSIONS | FOURTH_DIMENSION);
    struct finding finding = { .count = follows_host ? COUNT_VARIES : unused ? COUNT_ROUGH : COUNT_EXACT };
    test_doing(t, "%s", grid_text(t, &survey->grid));
    for (size_t item = 0; item < item_count(&survey->grid); item++)
        for (unsigned i = 0; i < function->field_count; i++) {
            const size_t n = item * RECORD_LENGTH + function->fields[i];
            if (tally_value(t, &finding, type, survey->records + n * scalars[type].size, survey->expected[n]))
                finding.input = call_text(t, function->fields[i], item);
        }
    report_tally(t, &finding);
}

static void add_function_cases(struct test *t, const struct survey *survey)
{
    for (unsigned function = 0; function < COUNT_OF(function_names); function++) {
        struct function_case context = { .survey = survey };
        for (unsigned field = 0; field < RECORD_LENGTH; field++)
            if (function_of(field) == function &&
                (subject_of(&survey->grid, field) & survey->scenario->subjects))
                context.fields[context.field_count++] = field;
        if (context.field_count)
            test_case(t, check_function, &context, "%ud/%s", dimension_count(&survey->grid),
                      function_names[function]);
    }
}

static void test_ids(struct test *t)
{
    const struct scenario *scenario = test_definition(t)->row;
    if (scenario->twist == RAGGED)
        require_non_uniform_groups(t);
    cl_kernel kernel = id_kernel(t, "ask_ids", "", scenario->subjects);
    for (unsigned number = test_level(t) == LEVEL_SMOKE ? 2 : 0; number < 3; number++) {
        const size_t mark = test_mark(t);
        struct survey survey = { scenario, kernel, .grid = twisted_grid(t, scenario, number, kernel) };
        if (test_step(t, take_survey, &survey, "%ud", number + 1))
            add_function_cases(t, &survey);
        test_release_to(t, mark);
    }
}

struct long_range {
    cl_kernel kernel;
    unsigned dimension;
};

/* Some hardware counts groups in 16 bits, and leaves it to the driver to split a launch. */
static double visit_groups(struct test *t, size_t groups, const void *context)
{
    const struct long_range *range = context;
    const size_t size = (groups + 1) * sizeof(cl_uint);
    struct grid grid = { .global = { 1, 1, 1 }, .local = { 1, 1, 1 } };
    grid.global[range->dimension] = groups;
    test_doing(t, "%s", grid_text(t, &grid));
    cl_mem visits = test_input_buffer(t, test_alloc(t, size), size), given = given_buffer(t, &grid);
    TEST_ARGS(t, range->kernel, ARG(visits), ARG(given));
    const double seconds = timed_launch(t, range->kernel, grid);

    cl_uint *expected = test_alloc(t, size);
    for (size_t i = 0; i < groups; i++)
        expected[i] = 1 + i;
    expect_values(t, "1 + the group id, added once by each work-item", U32, test_read(t, visits), expected,
                  groups + 1);
    return seconds;
}

static void check_many_groups(struct test *t, const void *range)
{
    visit_groups(t, launch_size(t, 1001, 70001, (1 << 24) + 1, visit_groups, range), range);
}

static void test_many_groups(struct test *t)
{
    struct long_range range = { .kernel = id_kernel(t, "count_visits", "", USED_DIMENSIONS) };
    for (; range.dimension < 3; range.dimension++)
        test_case(t, check_many_groups, &range, "along_%c", "xyz"[range.dimension]);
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
        catalog_add(about, "workgroup/ids/%s", scenarios[i].name);
    }
}
