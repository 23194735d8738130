#include "suites/engines/collective/run.h"

#include "harness/test/expect.h"
#include "reference/collective_inputs.h"

#include <stdlib.h>

struct control {
    cl_uint index, active;
};

/* In the kernel's arrays, by slot. */
struct launch_data {
    size_t value_size; /* of one slot's vector */
    void *a, *b;
    struct control *controls;
};

static struct launch_data new_launch_data(struct test *t, const struct collective_run *run, size_t value_size)
{
    const size_t slots = run->layout.slots;
    return (struct launch_data){ value_size, test_alloc(t, slots * value_size),
                                 test_alloc(t, slots * value_size),
                                 test_alloc(t, slots * sizeof(struct control)) };
}

static void *launch_case(struct test *t, const struct collective_run *run, const struct launch_data *data,
                         cl_uint number)
{
    const size_t slots = run->layout.slots, size = slots * data->value_size;
    cl_mem a = test_input_buffer(t, data->a, size), b = test_input_buffer(t, data->b, size);
    cl_mem controls = test_input_buffer(t, data->controls, slots * sizeof *data->controls);
    cl_mem results = test_buffer(t, size);
    TEST_ARGS(t, run->kernel, ARG(a), ARG(b), ARG(controls), ARG(results),
              ARG_VALUE(cl_uint, run->layout.capacity), ARG(number));
    test_launch(t, run->kernel, run->layout.grid);
    return test_read(t, results);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->team != b->team ? (a->team > b->team) - (a->team < b->team)
                              : (a->lane > b->lane) - (a->lane < b->lane);
}

static void expect_whole_teams(struct test *t, const struct member *members, size_t count)
{
    for (size_t first = 0; first < count; first += members[first].size) {
        const struct member *leader = &members[first];
        bool whole = leader->size >= 1 && leader->size <= leader->max_size && leader->size <= count - first;
        for (cl_uint lane = 0; whole && lane < leader->size; lane++)
            whole = leader[lane].team == leader->team && leader[lane].lane == lane &&
                    leader[lane].size == leader->size && leader[lane].max_size == leader->max_size;
        if (!whole)
            test_fail(t,
                      "sub-group %u says that it has %u work-items of at most %u, but their ids do not agree",
                      leader->team, leader->size, leader->max_size);
    }
}

void find_teams(struct test *t, struct collective_run *run)
{
    const struct launch_data data = new_launch_data(t, run, sizeof(cl_uint4));
    const cl_uint *told = launch_case(t, run, &data, UINT32_MAX);
    run->members = test_alloc(t, run->layout.slots * sizeof *run->members);
    for (size_t group = 0; group < run->layout.groups; group++) {
        const size_t count = layout_group_size(&run->layout, group), first = group * run->layout.capacity;
        for (size_t slot = first; slot < first + count; slot++)
            run->members[slot] = (struct member){ slot, told[4 * slot], told[4 * slot + 1],
                                                  told[4 * slot + 2], told[4 * slot + 3] };
        qsort(run->members + first, count, sizeof *run->members, compare_members);
        expect_whole_teams(t, run->members + first, count);
        run->member_count = first + count;
    }
    run->least_max_size = UINT32_MAX;
    for (size_t i = 0; i < run->member_count; i++) {
        run->largest_team = MAX(run->largest_team, run->members[i].size);
        run->least_max_size = MIN(run->least_max_size, run->members[i].max_size);
    }
}

/* By member, with `width` components each. */
struct expectation {
    uint64_t *results;
    bool *defined;
};

static size_t stored_width(unsigned width)
{
    return width == 3 ? 4 : width;
}

static void choose_inputs(struct test *t, const struct collective_run *run,
                          const struct collective_call *call, const struct launch_data *data,
                          const struct expectation *expected)
{
    const unsigned width = call->width, most = run->largest_team;
    struct team team = { run->type,
                         width,
                         .cluster = call->cluster,
                         .a = test_alloc(t, most * width * sizeof(uint64_t)),
                         .b = test_alloc(t, most * width * sizeof(uint64_t)),
                         .index = test_alloc(t, most * sizeof(uint32_t)),
                         .active = test_alloc(t, most) };
    for (size_t first = 0; first < run->member_count; first += team.size) {
        team.size = run->members[first].size;
        team.max_size = run->members[first].max_size;
        collective_choose(&call->function->rule, run->divergent, test_random(t), &team);
        collective_expect(&call->function->rule, &team, expected->results + first * width,
                          expected->defined + first);
        for (unsigned lane = 0; lane < team.size; lane++) {
            const size_t slot = run->members[first + lane].slot;
            data->controls[slot] = (struct control){ team.index[lane], team.active[lane] };
            for (unsigned i = 0; i < width; i++) {
                scalar_store(run->type, data->a, slot * stored_width(width) + i, team.a[lane * width + i]);
                scalar_store(run->type, data->b, slot * stored_width(width) + i, team.b[lane * width + i]);
            }
        }
    }
}

static const char *describe_input(struct test *t, const struct collective_run *run,
                                  const struct collective_call *call, const struct launch_data *data,
                                  const struct member *member, unsigned component)
{
    enum { MOST_SHOWN = 16 };
    const struct member *leader = member - member->lane;
    struct text text = { 0 };
    if (call->width > 1)
        test_append(t, &text, "component %u of ", component);
    test_append(t, &text, "%s in lane %u of %u", call->text, member->lane, member->size);
    if (strstr(call->text, "index"))
        test_append(t, &text, ", index = %u", data->controls[member->slot].index);
    for (unsigned lane = 0; lane < MIN(member->size, MOST_SHOWN); lane++) {
        const uint64_t a =
            scalar_load(run->type, data->a, leader[lane].slot * stored_width(call->width) + component);
        test_append(t, &text, "%s%s", lane ? ", " : ", where the lanes have a = ",
                    data->controls[leader[lane].slot].active ? scalar_format(run->type, a).text : "inactive");
    }
    test_append(t, &text, "%s", member->size > MOST_SHOWN ? ", ..." : "");
    return text.data;
}

void check_call(struct test *t, const struct collective_run *run, const struct collective_call *call)
{
    const size_t mark = test_mark(t), size = scalars[run->type].size;
    const struct launch_data data = new_launch_data(t, run, stored_width(call->width) * size);
    const struct expectation expected = { test_alloc(t, run->member_count * call->width * sizeof(uint64_t)),
                                          test_alloc(t, run->member_count) };
    choose_inputs(t, run, call, &data, &expected);
    const char *results = launch_case(t, run, &data, call->number);

    struct finding finding = { 0 };
    uint64_t judged = 0;
    for (size_t m = 0; m < run->member_count; m++) {
        for (unsigned i = 0; i < call->width && expected.defined[m]; i++) {
            const size_t place = run->members[m].slot * stored_width(call->width) + i;
            const uint64_t got = scalar_load(run->type, results, place),
                           *right = &expected.results[m * call->width + i];
            if (got == *right || finding.wrong++)
                continue;
            finding.input = describe_input(t, run, call, &data, &run->members[m], i);
            finding.got = test_format(t, "%s", scalar_format(run->type, got).text);
            finding.allowed = test_format(t, "%s", scalar_format(run->type, *right).text);
            finding.evidence =
                (struct evidence){ .at = results + place * size, .bytes = right, .size = size };
        }
        judged += expected.defined[m];
    }
    test_checked(t, judged);
    if (finding.wrong)
        test_report(t, finding);
    test_release_to(t, mark);
}
