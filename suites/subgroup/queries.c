/* subgroup/queries/...: the driver chooses how a work-group divides, but all answers must agree on it. */
#include "harness/test/expect.h"
#include "suites/engines/groups.h"
#include "suites/subgroup/offered.h"

struct answers {
    cl_uint id, lane, size, max_size, count, enqueued_count;
};

enum { VARIANT_SHAPES, VARIANT_RAGGED, VARIANT_ENQUEUED };

static cl_kernel query_kernel(struct test *t, const char *attribute)
{
    const char *prelude = test_format(t, "#define ATTRIBUTE %s\n#define HAS_ENQUEUED %d\n", attribute,
                                      test_definition(t)->variant[VARIANT_ENQUEUED]);
    const struct source source = { prelude,
                                   { "workgroup/places.cl", "subgroup/queries.cl" },
                                   .modern = true };
    return test_kernel(t, test_program(t, source), "answer_queries");
}

static const struct answers *ask(struct test *t, cl_kernel kernel, const struct layout *layout)
{
    test_doing(t, "%s", grid_text(t, &layout->grid));
    cl_mem out = test_buffer(t, layout->slots * sizeof(struct answers));
    TEST_ARGS(t, kernel, ARG(out), ARG_VALUE(cl_uint, layout->capacity));
    test_launch(t, kernel, layout->grid);
    return test_read(t, out);
}

static void expect_answer(struct test *t, const char *function, const cl_uint *got, cl_uint expected)
{
    if (*got != expected)
        expect_values(t, function, U32, got, &expected, 1);
}

/* No single answer is wrong here, so a reproducer judges the division as a whole. */
static void report_division(struct test *t, const struct answers *group, size_t items, const char *got)
{
    static const char check[] =
        "const struct { cl_uint id, lane, size, max_size, count, enqueued_count; } *item = (void *)$0;\n"
        "size_t width = 0;\n"
        "for (size_t i = 0; i < items; i++) {\n"
        "    fprintf(stderr, \"work-item %zu: lane %u of sub-group %u, of size %u\\n\", i, item[i].lane, "
        "item[i].id,\n"
        "            item[i].size);\n"
        "    width = item[i].id == 0 ? item[i].size : width;\n"
        "}\n"
        "bool right = width > 0 && width <= item->max_size && width <= items, *taken = calloc(items, 1);\n"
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
static void expect_division(struct test *t, const struct answers *group, size_t items, cl_uint max_size)
{
    cl_uint width = 0;
    for (size_t i = 0; i < items; i++)
        width = group[i].id == 0 ? group[i].size : width;
    if (width == 0 || width > max_size || width > items)
        report_division(
            t, group, items,
            test_format(t, "a first one of %u, where get_max_sub_group_size() is %u", width, max_size));

    const cl_uint count = DIVIDE_UP(items, width);
    bool *taken = test_alloc(t, items);
    for (size_t i = 0; i < items; i++) {
        const struct answers *item = &group[i];
        expect_answer(t, "get_num_sub_groups(), since all but the last have the size of the first",
                      &item->count, count);
        expect_answer(t, "get_max_sub_group_size()", &item->max_size, max_size);
        const uint64_t place = (uint64_t)item->id * width + item->lane;
        if (item->lane >= width || place >= items || taken[place])
            report_division(t, group, items,
                            test_format(t,
                                        "work-item %zu in lane %u of sub-group %u, which is taken or does "
                                        "not exist in sub-groups of %u",
                                        i, item->lane, item->id, width));
        taken[place] = true;
        expect_answer(t, "get_sub_group_size()", &item->size, MIN(width, items - item->id * width));
    }
    test_checked(t, items);
}

static void expect_consistent(struct test *t, const struct layout *layout, const struct answers *answers)
{
    for (size_t group = 0; group < layout->groups; group++) {
        const struct answers *own = answers + group * layout->capacity;
        const size_t items = layout_group_size(layout, group);
        expect_division(t, own, items, answers->max_size);
        for (size_t i = 0; i < items && items == layout->capacity; i++) {
            expect_answer(t, "get_sub_group_id(), which is the same in every work-group", &own[i].id,
                          answers[i].id);
            expect_answer(t, "get_sub_group_local_id(), which is the same in every work-group", &own[i].lane,
                          answers[i].lane);
        }
    }
}

static const struct shape shapes[][3] = {
    { { { 64 } }, { { 1 } }, { { 101 } } },
    { { { 16, 4 } }, { { 13, 3 } }, { { 3, 5, 2 } } },
};

static void test_ids(struct test *t)
{
    const bool ragged = test_definition(t)->variant[VARIANT_RAGGED];
    if (ragged && !has_non_uniform_groups(t))
        test_skip(t, "needs non-uniform work-groups");
    cl_kernel kernel = query_kernel(t, "");
    for (size_t i = 0; i < test_size(t, 1, 3, 3); i++) {
        const struct layout layout =
            lay_out_groups(t, kernel, shapes[test_definition(t)->variant[VARIANT_SHAPES]][i], 1024, ragged);
        const struct answers *answers = ask(t, kernel, &layout);
        if (i == 0)
            test_metric(t, "max_sub_group_size", answers->max_size);
        expect_consistent(t, &layout, answers);
    }
}

static void test_enqueued_count(struct test *t)
{
    cl_kernel kernel = query_kernel(t, "");
    for (size_t i = 0; i < 2; i++) {
        const struct layout layout = lay_out_groups(t, kernel, shapes[i][0], 1024, has_non_uniform_groups(t));
        const struct answers *answers = ask(t, kernel, &layout);
        const size_t items = layout.slots - layout.capacity + layout.last_size;
        for (size_t item = 0; item < items; item++)
            expect_answer(t, "get_enqueued_num_sub_groups(), against the count in a whole group",
                          &answers[item].enqueued_count, answers->count);
        test_checked(t, items);
    }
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

static void test_host_queries(struct test *t)
{
    cl_kernel kernel = query_kernel(t, "");
    for (size_t i = 0; i < 6; i++) {
        const struct layout layout = lay_out_groups(t, kernel, shapes[i / 3][i % 3], 1024, false);
        const struct answers *answers = ask(t, kernel, &layout);
        expect_number(t, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, against get_max_sub_group_size()",
                      (int64_t)query_host(t, kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, &layout),
                      answers->max_size);
        expect_number(t, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, against get_num_sub_groups()",
                      (int64_t)query_host(t, kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, &layout),
                      answers->count);
        const size_t most = query_host(t, kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL);
        if (answers->count > most)
            test_fail(t, "a work-group has %u sub-groups, but CL_KERNEL_MAX_NUM_SUB_GROUPS is %zu",
                      answers->count, most);
    }
}

/* The driver may answer that no local size gives a count; but one always gives a single sub-group. */
static void test_size_for_count(struct test *t)
{
    cl_kernel kernel = query_kernel(t, "");
    for (size_t count = 1; count <= 3; count++) {
        struct shape shape = { 0 };
        CHECK_CL(t,
                 clGetKernelSubGroupInfo(kernel, test_device(t)->id, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                         sizeof count, &count, sizeof shape.size[0], shape.size, NULL));
        if (shape.size[0] == 0 && count > 1)
            continue;
        if (shape.size[0] == 0 || shape.size[0] > test_group_size(t, kernel, SIZE_MAX))
            test_fail(t, "the local size for %zu sub-groups is given as %zu, which cannot be launched", count,
                      shape.size[0]);
        const struct layout layout = lay_out_groups(t, kernel, shape, 0, false);
        expect_number(t, "get_num_sub_groups() at CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
                      ask(t, kernel, &layout)->count, (int64_t)count);
    }
}

static void test_required_size(struct test *t)
{
    enum { SIZES_QUERY = 0x4108, LARGEST_TRIED = 64 }; /* CL_DEVICE_SUB_GROUP_SIZES_INTEL */
    size_t bytes = 0;
    CHECK_CL(t, clGetDeviceInfo(test_device(t)->id, SIZES_QUERY, 0, NULL, &bytes));
    const size_t *sizes =
        test_query(t, SIZES_QUERY, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", test_alloc(t, bytes), bytes);
    for (size_t i = 0; i < bytes / sizeof *sizes; i++) {
        if (sizes[i] == 0 || sizes[i] > LARGEST_TRIED || (sizes[i] & (sizes[i] - 1)))
            continue;
        cl_kernel kernel =
            query_kernel(t, test_format(t, "__attribute__((intel_reqd_sub_group_size(%zu)))", sizes[i]));
        const struct layout layout =
            lay_out_groups(t, kernel, (struct shape){ { 2 * LARGEST_TRIED } }, 0, false);
        const struct answers *answers = ask(t, kernel, &layout);
        if (layout.capacity >= sizes[i])
            expect_answer(t, "get_max_sub_group_size(), against the required size", &answers->max_size,
                          sizes[i]);
        expect_consistent(t, &layout, answers);
    }
}

#define IDS                                                                                                  \
    .run = test_ids,                                                                                         \
    .why = "The sub-group queries of all work-items describe one division of the work-group.",               \
    .spec = "API, Mapping Work-items Onto an Nd-range", .needs = NEEDS_SUB_GROUPS,                           \
    .group = "subgroup/queries"
#define FROM_HOST                                                                                            \
    .spec = "API, Kernel Object Queries", .needs = "OpenCL 2.1, cl_khr_subgroups or __opencl_c_subgroups",   \
    .group = "subgroup/queries"

SUITE(subgroup, { "queries/one_dimension", IDS, .smoke = true },
      { "queries/more_dimensions", IDS, .variant = { 1 } },
      { "queries/non_uniform", IDS, .variant = { 0, true } },
      { "queries/enqueued_count", test_enqueued_count,
        "Every group is told how many sub-groups a whole group has.", .spec = "OpenCL C, Work-Item Functions",
        .needs = NEEDS_SUB_GROUPS ", OpenCL C 2.0", .variant = { [VARIANT_ENQUEUED] = true } },
      { "queries/host", test_host_queries, "The host is told what the kernel is told.", FROM_HOST },
      { "queries/size_for_count", test_size_for_count,
        "The local size given for a number of sub-groups has that many.", FROM_HOST },
      { "queries/required_size", test_required_size, "A kernel gets the sub-group size that it requires.",
        .spec = "cl_intel_required_subgroup_size", .needs = "cl_intel_required_subgroup_size" })
