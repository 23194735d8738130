/* subgroup/queries/...: the driver chooses how a work-group divides, but all answers must agree on it. */
#include "suites/engines/groups.h"
#include "suites/engines/tally.h"
#include "suites/subgroup/offered.h"

struct answers {
    cl_uint id, lane, size, max_size, count, enqueued_count;
};

/* One launch, whose answers several cases judge. */
struct survey {
    cl_kernel kernel;
    const char *name; /* of its step, with which those of its cases begin */
    struct layout layout;
    const struct answers *answers; /* by slot */
    cl_uint whole_count;           /* of sub-groups, in a work-group of the enqueued size */
    size_t required_size;          /* or 0 */
};

static cl_kernel query_kernel(struct test *t, const char *attribute, bool with_enqueued)
{
    const char *prelude =
        test_format(t, "#define ATTRIBUTE %s\n#define HAS_ENQUEUED %d\n", attribute, with_enqueued);
    const struct source source = { prelude,
                                   { "workgroup/places.cl", "subgroup/queries.cl" },
                                   .modern = true };
    return test_kernel(t, test_program(t, source), "answer_queries");
}

/* ---- The ids, with which each other answer is compared ---- */

static cl_uint count_with_id(const struct answers *group, size_t items, cl_uint id)
{
    cl_uint count = 0;
    for (size_t i = 0; i < items; i++)
        count += group[i].id == id;
    return count;
}

static cl_uint count_sub_groups(const struct answers *group, size_t items)
{
    cl_uint count = 0;
    for (size_t i = 0; i < items; i++)
        count += count_with_id(group, i, group[i].id) == 0;
    return count;
}

static void take_survey(struct test *t, void *context)
{
    struct survey *survey = context;
    test_doing(t, "%s", grid_text(t, &survey->layout.grid));
    cl_mem out = test_buffer(t, survey->layout.slots * sizeof(struct answers));
    TEST_ARGS(t, survey->kernel, ARG(out), LAYOUT_ARGS(&survey->layout));
    test_launch(t, survey->kernel, survey->layout.grid);
    survey->answers = test_read(t, out);
    survey->whole_count = count_sub_groups(survey->answers, survey->layout.capacity);
}

/* No single answer is wrong here, so a reproducer judges the division as a whole. */
static void report_division(struct test *t, const struct answers *group, size_t items, const char *got)
{
    static const char check[] =
        "const struct { cl_uint id, lane, size, max_size, count, enqueued_count; } *item = (void *)$0;\n"
        "size_t width = 0;\n"
        "for (size_t i = 0; i < items; i++) {\n"
        "    fprintf(stderr, \"work-item %zu: lane %u of sub-group %u\\n\", i, item[i].lane, item[i].id);\n"
        "    width += item[i].id == 0;\n"
        "}\n"
        "bool right = true, *taken = calloc(items, 1);\n"
        "for (size_t i = 0; right && i < items; i++) {\n"
        "    uint64_t place = (uint64_t)item[i].id * width + item[i].lane;\n"
        "    if ((right = item[i].lane < width && place < items && !taken[place]))\n"
        "        taken[place] = true;\n"
        "}\n"
        "return verdict(right);";
    test_report(t, (struct finding){
                       .input = test_format(t, "the sub-groups of a work-group of %zu", items),
                       .got = got,
                       .allowed = "sub-groups of one size but for the last, with each work-item in one lane",
                       .evidence = { .code = test_format(t, "const size_t items = %zu;\n%s", items, check),
                                     .arrays = { group } } });
}

/* All sub-groups have one size, but for the last, which may be smaller. */
static void expect_division(struct test *t, const struct answers *group, size_t items)
{
    const cl_uint width = count_with_id(group, items, 0);
    bool *taken = test_alloc(t, items);
    for (size_t i = 0; i < items; i++) {
        const struct answers *item = &group[i];
        const uint64_t place = (uint64_t)item->id * width + item->lane;
        if (item->lane >= width || place >= items || taken[place])
            report_division(t, group, items,
                            test_format(t,
                                        "work-item %zu in lane %u of sub-group %u, which is taken or does "
                                        "not exist in sub-groups of %u",
                                        i, item->lane, item->id, width));
        taken[place] = true;
    }
    test_checked(t, items);
}

static void check_ids(struct test *t, const void *context)
{
    const struct survey *survey = context;
    const struct layout *layout = &survey->layout;
    test_doing(t, "%s", grid_text(t, &layout->grid));
    for (size_t group = 0; group < layout->groups; group++)
        expect_division(t, survey->answers + group * layout->capacity, layout_group_size(layout, group));
}

/* ---- The other answers ---- */

/* A work-item's answers, among those of its work-group. */
struct respondent {
    const struct survey *survey;
    const struct answers *own, *group;
    size_t items;
    cl_uint sub_groups;
};

static cl_uint right_size(const struct respondent *item)
{
    return count_with_id(item->group, item->items, item->own->id);
}

static cl_uint right_count(const struct respondent *item)
{
    return item->sub_groups;
}

static cl_uint right_enqueued_count(const struct respondent *item)
{
    return item->survey->whole_count;
}

static cl_uint right_max_size(const struct respondent *item)
{
    const struct survey *survey = item->survey;
    if (survey->required_size && survey->layout.capacity >= survey->required_size)
        return survey->required_size;
    return MAX(survey->answers->max_size, right_size(item));
}

/* Whole work-groups all divide alike. */
static const struct answers *in_first_group(const struct respondent *item)
{
    const bool whole = item->items == item->survey->layout.capacity;
    return whole ? item->survey->answers + (item->own - item->group) : item->own;
}

static cl_uint right_id(const struct respondent *item)
{
    return in_first_group(item)->id;
}

static cl_uint right_lane(const struct respondent *item)
{
    return in_first_group(item)->lane;
}

struct query {
    const char *name, *call;
    size_t offset; /* in struct answers */
    cl_uint (*right)(const struct respondent *item);
};

/* clang-format off */
#define QUERY(name, field, call) { name, call, offsetof(struct answers, field), right_##field }
static const struct query queries[] = {
    QUERY("max_size",      max_size, "get_max_sub_group_size(), against the first answer, the sizes and any required size"),
    QUERY("count",         count,    "get_num_sub_groups(), against the ids in its work-group"),
    QUERY("same_id",       id,       "get_sub_group_id(), which is the same in every work-group"),
    QUERY("same_local_id", lane,     "get_sub_group_local_id(), which is the same in every work-group"),
}, size_query =
    QUERY("size", size, "get_sub_group_size(), against the work-items with its sub-group's id"),
enqueued_query =
    QUERY("count", enqueued_count, "get_enqueued_num_sub_groups(), against the ids in a whole work-group");
/* clang-format on */

struct query_case {
    const struct survey *survey;
    const struct query *query;
};

static void check_query(struct test *t, const void *context)
{
    const struct query_case *query_case = context;
    const struct query *query = query_case->query;
    const struct layout *layout = &query_case->survey->layout;
    struct respondent item = { .survey = query_case->survey };
    struct finding finding = { .count = COUNT_VARIES }; /* a CPU's sub-groups follow its vector width */
    test_doing(t, "%s", grid_text(t, &layout->grid));
    for (size_t group = 0; group < layout->groups; group++) {
        item.group = item.survey->answers + group * layout->capacity;
        item.items = layout_group_size(layout, group);
        item.sub_groups = count_sub_groups(item.group, item.items);
        for (item.own = item.group; item.own < item.group + item.items; item.own++)
            if (tally_value(t, &finding, U32, (const char *)item.own + query->offset, query->right(&item)))
                finding.input = test_format(t, "%s, in work-item %td of work-group %zu", query->call,
                                            item.own - item.group, group);
    }
    report_tally(t, &finding);
}

static void add_query_case(struct test *t, const struct survey *survey, const struct query *query)
{
    test_case(t, check_query, &(struct query_case){ survey, query }, "%s/%s", survey->name, query->name);
}

static void add_division_cases(struct test *t, const struct survey *survey)
{
    test_case(t, check_ids, survey, "%s/ids", survey->name);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        add_query_case(t, survey, &queries[i]);
}

/* ---- The tests ---- */

enum { SHAPE_COUNT = 3 };
/* A row of 21 ends in a partial vector on every CPU, so a driver that divides by rows fails on each host. */
static const struct shape shapes[][SHAPE_COUNT] = {
    { { { 64 } }, { { 1 } }, { { 101 } } },
    { { { 16, 4 } }, { { 21, 3 } }, { { 3, 5, 2 } } },
};

static bool survey_shape(struct test *t, struct survey *survey, struct shape shape, bool ragged)
{
    survey->layout = lay_out_groups(t, survey->kernel, shape, 1024, ragged);
    survey->name = test_format(t, "%s%s", ragged ? "non_uniform_" : "", shape_name(t, shape));
    return test_step(t, take_survey, survey, "%s", survey->name);
}

static void check_shapes(struct test *t, const struct shape wanted[SHAPE_COUNT], bool ragged)
{
    struct survey survey = { .kernel = query_kernel(t, "", false) };
    for (size_t i = 0; i < test_size(t, 1, SHAPE_COUNT, SHAPE_COUNT); i++) {
        if (!survey_shape(t, &survey, wanted[i], ragged))
            continue;
        if (i == 0)
            test_metric(t, "max_sub_group_size", survey.answers->max_size);
        add_division_cases(t, &survey);
    }
}

static void test_one_dimension(struct test *t)
{
    check_shapes(t, shapes[0], false);
}

static void test_more_dimensions(struct test *t)
{
    check_shapes(t, shapes[1], false);
}

static void test_non_uniform(struct test *t)
{
    require_non_uniform_groups(t);
    check_shapes(t, shapes[0], true);
}

static void test_sub_group_size(struct test *t)
{
    struct survey survey = { .kernel = query_kernel(t, "", false) };
    const size_t uniform = COUNT_OF(shapes) * SHAPE_COUNT,
                 all = uniform + (has_non_uniform_groups(t) ? SHAPE_COUNT : 0);
    for (size_t i = 0; i < test_size(t, 1, all, all); i++)
        if (survey_shape(t, &survey, shapes[i % uniform / SHAPE_COUNT][i % SHAPE_COUNT], i >= uniform))
            add_query_case(t, &survey, &size_query);
}

static void test_enqueued_count(struct test *t)
{
    struct survey survey = { .kernel = query_kernel(t, "", true) };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (survey_shape(t, &survey, shapes[i][0], has_non_uniform_groups(t)))
            add_query_case(t, &survey, &enqueued_query);
}

static size_t query_host(struct test *t, cl_kernel kernel, cl_kernel_sub_group_info query,
                         const struct layout *layout)
{
    size_t answer = 0;
    CHECK_CL(t, clGetKernelSubGroupInfo(kernel, test_device(t)->id, query,
                                        layout ? layout->dimensions * sizeof(size_t) : 0,
                                        layout ? layout->grid.local : NULL, sizeof answer, &answer, NULL));
    return answer;
}

static void check_host_max_size(struct test *t, const void *context)
{
    const struct survey *survey = context;
    expect_number(
        t, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, against get_max_sub_group_size()",
        (int64_t)query_host(t, survey->kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &survey->layout),
        survey->answers->max_size);
}

static void check_host_count(struct test *t, const void *context)
{
    const struct survey *survey = context;
    expect_number(
        t, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, against the ids in a work-group",
        (int64_t)query_host(t, survey->kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &survey->layout),
        survey->whole_count);
}

static void check_host_max_count(struct test *t, const void *context)
{
    const struct survey *survey = context;
    const size_t most = query_host(t, survey->kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL);
    test_checked(t, 1);
    if (survey->whole_count > most)
        test_fail(t, "a work-group has %u sub-groups, but CL_KERNEL_MAX_NUM_SUB_GROUPS is %zu",
                  survey->whole_count, most);
}

static void test_host_queries(struct test *t)
{
    struct survey survey = { .kernel = query_kernel(t, "", false) };
    for (size_t i = 0; i < COUNT_OF(shapes) * SHAPE_COUNT; i++) {
        const struct shape shape = shapes[i / SHAPE_COUNT][i % SHAPE_COUNT];
        if (!survey_shape(t, &survey, shape, false))
            continue;
        test_case(t, check_host_max_size, &survey, "%s/max_size", survey.name);
        test_case(t, check_host_count, &survey, "%s/count", survey.name);
        test_case(t, check_host_max_count, &survey, "%s/max_count", survey.name);
    }
}

struct wanted_count {
    cl_kernel kernel;
    size_t count;
};

/* The driver may answer that no local size gives a count; but one always gives a single sub-group. */
static void check_size_for_count(struct test *t, const void *context)
{
    const struct wanted_count *wanted = context;
    struct shape shape = { 0 };
    CHECK_CL(t, clGetKernelSubGroupInfo(wanted->kernel, test_device(t)->id,
                                        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof wanted->count,
                                        &wanted->count, sizeof shape.size[0], shape.size, NULL));
    if (shape.size[0] == 0 && wanted->count > 1)
        test_skip(t, "needs a local size that gives %zu sub-groups", wanted->count);
    if (shape.size[0] == 0 || shape.size[0] > test_group_size(t, wanted->kernel, SIZE_MAX))
        test_fail(t, "the local size for %zu sub-groups is given as %zu, which cannot be launched",
                  wanted->count, shape.size[0]);
    struct survey survey = { wanted->kernel, .layout = lay_out_groups(t, wanted->kernel, shape, 0, false) };
    take_survey(t, &survey);
    expect_number(t, "the number of sub-group ids at CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
                  survey.whole_count, (int64_t)wanted->count);
}

static void test_size_for_count(struct test *t)
{
    struct wanted_count wanted = { .kernel = query_kernel(t, "", false) };
    for (wanted.count = 1; wanted.count <= 3; wanted.count++)
        test_case(t, check_size_for_count, &wanted, "count_%zu", wanted.count);
}

enum { LARGEST_REQUIRED = 64 };

static void survey_required_size(struct test *t, void *context)
{
    struct survey *survey = context;
    survey->kernel = query_kernel(
        t, test_format(t, "__attribute__((intel_reqd_sub_group_size(%zu)))", survey->required_size), false);
    survey->layout = lay_out_groups(t, survey->kernel, (struct shape){ { 2 * LARGEST_REQUIRED } }, 0, false);
    take_survey(t, survey);
}

static void check_required_size(struct test *t, size_t size, const char *name)
{
    struct survey survey = { .name = name, .required_size = size };
    if (!test_step(t, survey_required_size, &survey, "%s", name))
        return;
    add_division_cases(t, &survey);
    add_query_case(t, &survey, &size_query);
}

struct size_list {
    const size_t *sizes;
    size_t count;
};

static void check_sizes_between(struct test *t, const void *context)
{
    const struct size_list *list = context;
    for (size_t i = 1; i + 1 < list->count; i++)
        check_required_size(t, list->sizes[i], "between");
}

static void check_no_zero(struct test *t, const void *lists_zero)
{
    test_checked(t, 1);
    if (*(const bool *)lists_zero)
        test_fail(t, "CL_DEVICE_SUB_GROUP_SIZES_INTEL lists a size of 0");
}

/* A CPU's list may follow its vector width, so the cases are named by rank. */
static void test_required_size(struct test *t)
{
    enum { SIZES_QUERY = 0x4108 }; /* CL_DEVICE_SUB_GROUP_SIZES_INTEL */
    size_t bytes = 0, sorted[LARGEST_REQUIRED];
    CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, SIZES_QUERY, 0, NULL, &bytes));
    const size_t *listed =
        test_query(t, SIZES_QUERY, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", test_alloc(t, bytes), bytes);
    bool offered[LARGEST_REQUIRED + 1] = { 0 };
    for (size_t i = 0; i < bytes / sizeof *listed; i++)
        if (listed[i] <= LARGEST_REQUIRED)
            offered[listed[i]] = true;
    test_case(t, check_no_zero, &offered[0], "list");

    struct size_list tried = { .sizes = sorted };
    for (size_t size = 1; size <= LARGEST_REQUIRED; size *= 2)
        if (offered[size])
            sorted[tried.count++] = size;
    if (tried.count == 0)
        test_skip(t, "needs a sub-group size that is a power of two up to %d", LARGEST_REQUIRED);
    check_required_size(t, sorted[0], "smallest");
    if (tried.count > 2)
        test_case(t, check_sizes_between, &tried, "between");
    if (tried.count > 1)
        check_required_size(t, sorted[tried.count - 1], "largest");
}

#define IDS                                                                                                  \
    .why = "The sub-group queries of all work-items describe one division of the work-group.",               \
    .spec = "API, Mapping Work-items Onto an Nd-range", .needs = NEEDS_SUB_GROUPS,                           \
    .group = "subgroup/queries"
#define FROM_HOST                                                                                            \
    .spec = "API, Kernel Object Queries", .needs = "OpenCL 2.1, cl_khr_subgroups or __opencl_c_subgroups",   \
    .group = "subgroup/queries"

SUITE(subgroup, { "queries/one_dimension", test_one_dimension, IDS, .smoke = true },
      { "queries/more_dimensions", test_more_dimensions, IDS },
      { "queries/non_uniform", test_non_uniform, IDS },
      { "queries/size", test_sub_group_size,
        "A work-item is told how many its sub-group has, also in a partial one.",
        .spec = "OpenCL C, Work-Item Functions", .needs = NEEDS_SUB_GROUPS, .smoke = true,
        .group = "subgroup/queries" },
      { "queries/enqueued_count", test_enqueued_count,
        "Every group is told how many sub-groups a whole group has.", .spec = "OpenCL C, Work-Item Functions",
        .needs = NEEDS_SUB_GROUPS ", OpenCL C 2.0", .smoke = true },
      { "queries/host", test_host_queries, "The host is told what the kernel is told.", FROM_HOST },
      { "queries/size_for_count", test_size_for_count,
        "The local size given for a number of sub-groups has that many.", FROM_HOST },
      { "queries/required_size", test_required_size, "A kernel gets the sub-group size that it requires.",
        .spec = "cl_intel_required_subgroup_size", .needs = "cl_intel_required_subgroup_size" })
