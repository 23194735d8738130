/* SUITE/every_collective: each function of a suite's families once, in one type, as a builtin set. */
#include "suites/engines/builtin_set.h"
#include "suites/engines/collective/run.h"

enum { GROUP_SIZE = 16, CLUSTER = 2 };

struct every_parameters {
    const struct collective_family *families;
    size_t count;
};

struct typed_function {
    const struct collective_family *family;
    const struct collective *function;
    enum scalar type;
};

struct launch {
    struct collective_run run;
    struct collective_call *calls;
    const struct set_member *members;
};

static void *launch_functions(struct test *t, const void *context, const struct set_member *members,
                              size_t count)
{
    const struct every_parameters *parameters = context;
    const bool sub_groups = parameters->families[0].sub_groups;
    struct launch *launch = test_alloc(t, sizeof *launch);
    *launch = (struct launch){ .calls = test_alloc(t, count * sizeof *launch->calls), .members = members };
    struct text lines = { 0 };
    for (unsigned i = 0; i < count; i++) {
        const struct typed_function *f = members[i].row;
        launch->calls[i] =
            (struct collective_call){ f->function, i, .width = f->function->rule.kind >= BALLOT ? 4 : 1,
                                      .cluster = is_clustered(f->function) ? CLUSTER : 0 };
        write_call(t, &lines, f->family, f->type, &launch->calls[i]);
    }
    struct collective_run *run = &launch->run;
    run->sub_groups = sub_groups;
    run->kernel =
        test_kernel(t, test_program(t, collective_source(t, sub_groups, lines.data)), "call_together");
    run->shape = (struct shape){ { GROUP_SIZE } };
    run->thinning = 1;
    run->type = ((const struct typed_function *)members[0].row)->type;
    run->tried = launch->calls;
    find_teams(t, run);
    return launch;
}

static void judge_function(struct test *t, const void *context, size_t index)
{
    const struct launch *launch = context;
    struct collective_run run = launch->run;
    run.type = ((const struct typed_function *)launch->members[index].row)->type;
    if (launch->calls[index].cluster > run.max_size)
        test_skip(t, "needs sub-groups of %u", launch->calls[index].cluster);
    check_call(t, &run, &launch->calls[index]);
}

/* The first family that has a function, in a type that every device has, gives it its place. */
static void add_member(struct test *t, struct set_member *members, size_t *count,
                       const struct collective_family *family, const struct collective *function)
{
    static const enum scalar types[] = { I32, U32, I16, I8 };
    const char *name = collective_callee(t, family, function);
    for (size_t i = 0; i < *count; i++)
        if (strcmp(members[i].name, name) == 0)
            return;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (family->types >> types[i] & 1 && takes_type(function, types[i])) {
            struct typed_function *row = test_alloc(t, sizeof *row);
            *row = (struct typed_function){ family, function, types[i] };
            members[(*count)++] = (struct set_member){ name, family->needs, row };
            return;
        }
    }
}

static void run(struct test *t)
{
    const struct every_parameters *parameters = TEST_PARAMETERS(t, struct every_parameters);
    const struct collective_family *families = parameters->families, *end = families + parameters->count;
    size_t most = 0, count = 0;
    for (const struct collective_family *family = families; family < end; family++)
        most += count_functions(family);
    struct set_member *members = test_alloc(t, most * sizeof *members);
    for (const struct collective_family *family = families; family < end; family++)
        for (size_t i = 0; i < COUNT_OF(family->lists) && family->lists[i] && !family->widths; i++)
            for (const struct collective *function = family->lists[i]; function->name; function++)
                add_member(t, members, &count, family, function);
    builtin_set_run(
        t, &(struct builtin_set){ members, count, false, launch_functions, judge_function, parameters });
}

void collective_add_smoke_test(const struct collective_family *families, size_t count)
{
    catalog_add((struct test_definition){ .run = run,
                                          .why = "Each function gives every work-item the specified result.",
                                          .spec = families[0].spec,
                                          .needs = families[0].needs,
                                          .parameters = PARAMETERS(struct every_parameters, families, count),
                                          .smoke = true,
                                          .cost = 2 },
                "%severy_collective", families[0].test_prefix);
}
