/* From a family of functions to its kernel and its tests. */
#include "suites/engines/collective/run.h"

#include <stdlib.h>

struct collective_test {
    const struct collective_family *family;
    const struct collective *function;
    enum scalar type;
    bool divergent;
};

enum { CLUSTER_SIZES = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16 };

static const struct collective_test *subject(struct test *t)
{
    return TEST_PARAMETERS(t, struct collective_test);
}

bool takes_type(const struct collective *function, enum scalar type)
{
    const struct collective_rule *rule = &function->rule;
    if (rule->kind >= BALLOT)
        return type == U32;
    if (rule->kind == ELECT || (rule->kind <= CLUSTERED_REDUCE && rule->logical))
        return type == I32;
    return !scalars[type].is_float || rule->combiner < COMBINE_AND;
}

bool is_clustered(const struct collective *function)
{
    return function->rule.kind == CLUSTERED_REDUCE || function->rule.kind == CLUSTERED_ROTATE;
}

size_t count_functions(const struct collective_family *family)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(family->lists) && family->lists[i]; i++)
        for (const struct collective *function = family->lists[i]; function->name; function++)
            count++;
    return count;
}

const char *collective_callee(struct test *t, const struct collective_family *family,
                              const struct collective *function)
{
    return function->callee ? function->callee : test_format(t, "%s%s", family->prefix, function->name);
}

void write_call(struct test *t, struct text *lines, const struct collective_family *family, enum scalar type,
                struct collective_call *call)
{
    const struct collective *function = call->function;
    const char *cluster = call->cluster ? test_format(t, ", %u", call->cluster) : "";
    call->text = test_format(t, "%s%s(%s%s)", function->rule.logical ? "!!" : "",
                             collective_callee(t, family, function), function->arguments, cluster);
    test_append(t, lines, " \\\n    CALL(%u, %s%s, %s, %s)", call->number, scalars[type].opencl,
                call->width > 1 ? test_format(t, "%u", call->width) : "",
                family->divergent ? "active" : "true", call->text);
}

struct source collective_source(struct test *t, bool sub_groups, const char *lines)
{
    return (
        struct source){ test_format(t, "%s#define CALLS%s", sub_groups ? "#define SUB_GROUPS\n" : "", lines),
                        { "workgroup/places.cl", "workgroup/collective.cl" },
                        .modern = true };
}

struct call_list {
    struct collective_call *calls;
    unsigned count;
    struct text lines;
};

static void add_call(struct test *t, struct call_list *list, struct collective_call call)
{
    call.number = list->count;
    write_call(t, &list->lines, subject(t)->family, subject(t)->type, &call);
    list->calls[list->count++] = call;
}

/* One call for each vector width, or for each cluster size. */
static void add_calls(struct test *t, struct call_list *list, const struct collective *function)
{
    const struct collective_family *family = subject(t)->family;
    const enum collective_kind kind = function->rule.kind;
    const bool clustered = is_clustered(function);
    const unsigned sizes = clustered        ? CLUSTER_SIZES
                           : kind >= BALLOT ? 1 << 4
                           : family->widths ? family->widths
                                            : 1 << 1;
    for (unsigned size = 1; size <= 16; size++)
        if (sizes >> size & 1)
            add_call(t, list,
                     (struct collective_call){ function, .width = clustered ? 1 : size,
                                               .cluster = clustered ? size : 0 });
}

static struct call_list list_calls(struct test *t, const struct collective *only)
{
    const struct collective_family *family = subject(t)->family;
    struct call_list list = { .calls =
                                  test_alloc(t, count_functions(family) * WIDTH_COUNT * sizeof *list.calls) };
    for (size_t i = 0; i < COUNT_OF(family->lists) && family->lists[i]; i++)
        for (const struct collective *function = family->lists[i]; function->name; function++)
            if (only ? function == only : takes_type(function, subject(t)->type))
                add_calls(t, &list, function);
    return list;
}

/* A CPU's sub-groups follow its vector width. Clusters that fit only some hosts share a case with this size.
 */
enum { CLUSTER_OF_EVERY_HOST = 4 };

struct call_case {
    const struct collective_run *run;
    const struct collective_call *first, *end;
};

static void run_calls(struct test *t, const void *context)
{
    const struct call_case *calls = context;
    if (calls->first->cluster > calls->run->max_size)
        test_skip(t, "needs sub-groups of %u", calls->first->cluster);
    for (const struct collective_call *call = calls->first; call < calls->end; call++)
        if (call->cluster <= calls->run->max_size)
            check_call(t, calls->run, call);
}

static const char *case_suffix(struct test *t, const struct collective_call *call)
{
    if (call->cluster)
        return test_format(t, "/cluster_%u%s", call->cluster,
                           call->cluster == CLUSTER_OF_EVERY_HOST ? "_up" : "");
    return subject(t)->family->widths ? test_format(t, "/width_%u", call->width) : "";
}

/* The cases are SHAPE, SHAPE/width_N or SHAPE/cluster_N, after the step SHAPE/ids. */
static void run_shape(struct test *t, struct collective_run *run, const struct call_list *list,
                      const char *shape)
{
    if (!test_step(t, find_teams, run, "%s/ids", shape))
        return;
    const struct collective_call *last = list->calls + list->count;
    for (struct call_case calls = { run, .first = list->calls }; calls.first < last;
         calls.first = calls.end) {
        calls.end = calls.first + 1;
        while (calls.end < last && calls.end->cluster > CLUSTER_OF_EVERY_HOST)
            calls.end++;
        if (calls.first->function == subject(t)->function)
            test_case(t, run_calls, &calls, "%s%s", shape, case_suffix(t, calls.first));
    }
}

/*
 * A round size, and an odd one that leaves a sub-group, and the last work-group where it may be,
 * partly filled.
 */
static void run_shapes(struct test *t, cl_kernel kernel, const struct call_list *list)
{
    static const struct shape for_sub_groups[] = { { { 64 } }, { { 13, 3 } } };
    static const struct shape for_work_groups[] = { { { 256 } }, { { 7, 3, 2 } }, { { 5, 3 } } };
    const struct collective_family *family = subject(t)->family;
    const struct collective *function = subject(t)->function;
    const bool several = family->widths || is_clustered(function);
    const struct collective_call *first = list->calls;
    while (first->function != function)
        first++;

    for (size_t i = 0; i < (function->dimensions == 2 ? 3 : 2); i++) {
        const size_t mark = test_mark(t);
        const struct shape shape = family->sub_groups ? for_sub_groups[i] : for_work_groups[i];
        struct collective_run run = { subject(t)->type,
                                      kernel,
                                      family->sub_groups,
                                      subject(t)->divergent,
                                      shape,
                                      .ragged = i > 0 && has_non_uniform_groups(t),
                                      .thinning = several ? 4 : 1,
                                      .tried = first };
        if (!function->dimensions || function->dimensions == 1U + (shape.size[1] > 0) + (shape.size[2] > 0))
            run_shape(t, &run, list, shape_name(t, shape));
        test_release_to(t, mark);
    }
}

static void test_function(struct test *t)
{
    if (scalars[subject(t)->type].needs)
        test_require(t, scalars[subject(t)->type].needs);

    struct call_list list = list_calls(t, NULL);
    cl_program program =
        test_shared_program(t, collective_source(t, subject(t)->family->sub_groups, list.lines.data));
    if (!program) {
        list = list_calls(t, subject(t)->function);
        program = test_program(t, collective_source(t, subject(t)->family->sub_groups, list.lines.data));
    }
    run_shapes(t, test_kernel(t, program, "call_together"), &list);
}

/* Programs mostly call these with every work-item, so a defect under divergence must not hide that use. */
static bool has_test_for_divergence(enum collective_kind kind)
{
    return kind == BALLOT || (kind >= SHUFFLE && kind <= CLUSTERED_ROTATE);
}

static void add_function(const struct collective_family *family, enum scalar type,
                         const struct collective *function)
{
    const char *suffix = family->widths ? "/vector" : "";
    char *group = format_text("%s%s_family/%s%s", family->test_prefix, family->lists[0]->name,
                              scalars[type].name, suffix);
    const bool split = family->divergent && has_test_for_divergence(function->rule.kind);
    struct test_definition about = {
        .run = test_function,
        .why = "Every work-item that takes part gets the specified result.",
        .spec = family->spec,
        .needs = family->needs,
        .parameters = PARAMETERS(struct collective_test, family, function, type,
                                 .divergent = family->divergent && !split),
        .cost = 0.1f,
        .exhaustive_cost = 0.5f,
        .group = group,
    };
    catalog_add(about, "%s%s/%s%s", family->test_prefix, function->name, scalars[type].name, suffix);
    if (split) {
        about.parameters = PARAMETERS(struct collective_test, family, function, type, .divergent = true);
        catalog_add(about, "%s%s/%s/divergent", family->test_prefix, function->name, scalars[type].name);
    }
    free(group);
}

static void add_type(const struct collective_family *family, enum scalar type)
{
    for (size_t i = 0; i < COUNT_OF(family->lists) && family->lists[i]; i++)
        for (const struct collective *function = family->lists[i]; function->name; function++)
            if (takes_type(function, type))
                add_function(family, type, function);
}

void collective_add_tests(const struct collective_family *family)
{
    for (enum scalar type = 0; type < SCALAR_COUNT; type++)
        if (family->types >> type & 1)
            add_type(family, type);
}
