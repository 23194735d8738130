#include "suites/engines/collective/run.h"

#include "reference/collective_inputs.h"
#include "suites/engines/pass.h"
#include "suites/engines/tally.h"

struct control {
    cl_uint index, active;
};

/* In the kernel's arrays, by slot. */
struct launch_data {
    size_t value_size; /* of one slot's vector */
    void *a, *b;
    struct control *controls;
    double seconds; /* of the latest launch */
};

static struct launch_data new_launch_data(struct test *t, const struct collective_run *run, size_t value_size)
{
    const size_t slots = run->layout.slots;
    return (struct launch_data){ value_size, test_alloc(t, slots * value_size),
                                 test_alloc(t, slots * value_size),
                                 .controls = test_alloc(t, slots * sizeof(struct control)) };
}

static void *launch_call(struct test *t, const struct collective_run *run, struct launch_data *data,
                         cl_uint number)
{
    const size_t slots = run->layout.slots, size = slots * data->value_size;
    test_doing(t, "%s", grid_text(t, &run->layout.grid));
    cl_mem a = test_input_buffer(t, data->a, size), b = test_input_buffer(t, data->b, size);
    cl_mem controls = test_input_buffer(t, data->controls, slots * sizeof *data->controls);
    cl_mem results = test_buffer(t, size);
    TEST_ARGS(t, run->kernel, ARG(a), ARG(b), ARG(controls), ARG(results), LAYOUT_ARGS(&run->layout),
              ARG(number));
    data->seconds = timed_launch(t, run->kernel, run->layout.grid);
    return test_read(t, results);
}

static size_t stored_width(unsigned width)
{
    return width == 3 ? 4 : width;
}

/* Every work-item takes part, with zeros. */
static double time_call(struct test *t, size_t items, const void *context)
{
    struct collective_run run = *(const struct collective_run *)context;
    run.layout = lay_out_groups(t, run.kernel, run.shape, items / run.thinning, run.ragged);
    struct launch_data data =
        new_launch_data(t, &run, stored_width(run.tried->width) * scalars[run.type].size);
    for (size_t slot = 0; slot < run.layout.slots; slot++)
        data.controls[slot].active = true;
    launch_call(t, &run, &data, run.tried->number);
    return data.seconds;
}

void find_teams(struct test *t, void *context)
{
    struct collective_run *run = context;
    const size_t items = launch_size(t, 256, 1 << 15, 1 << 20, time_call, run);
    run->layout = lay_out_groups(t, run->kernel, run->shape, items / run->thinning, run->ragged);
    struct launch_data data = new_launch_data(t, run, sizeof(cl_uint4));
    const cl_uint *told = launch_call(t, run, &data, UINT32_MAX);
    run->teams = sort_into_teams(t, &run->layout, told);
    /* A get_max_sub_group_size() that is too small fails subgroup/queries. */
    run->max_size = MAX(told[2], run->teams.largest);
}

/* By member, with `width` components each. */
struct expectation {
    uint64_t *results;
    bool *defined;
};

static void choose_inputs(struct test *t, const struct collective_run *run,
                          const struct collective_call *call, const struct launch_data *data,
                          const struct expectation *expected)
{
    const unsigned width = call->width, most = run->teams.largest;
    struct team team = { run->type,
                         width,
                         .max_size = run->max_size,
                         .cluster = call->cluster,
                         .a = test_alloc(t, most * width * sizeof(uint64_t)),
                         .b = test_alloc(t, most * width * sizeof(uint64_t)),
                         .index = test_alloc(t, most * sizeof(uint32_t)),
                         .active = test_alloc(t, most) };
    for (size_t first = 0; first < run->teams.member_count; first += team.size) {
        team.size = run->teams.members[first].size;
        collective_choose(&call->function->rule, run->divergent, test_random(t), &team);
        collective_expect(&call->function->rule, &team, expected->results + first * width,
                          expected->defined + first);
        for (unsigned lane = 0; lane < team.size; lane++) {
            const size_t slot = run->teams.members[first + lane].slot;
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
    const size_t size = scalars[run->type].size;
    struct launch_data data = new_launch_data(t, run, stored_width(call->width) * size);
    const struct expectation expected = { test_alloc(t, run->teams.member_count * call->width *
                                                            sizeof(uint64_t)),
                                          test_alloc(t, run->teams.member_count) };
    choose_inputs(t, run, call, &data, &expected);
    const char *results = launch_call(t, run, &data, call->number);

    /* A CPU's sub-groups, and so the inputs, follow its vector width. Work-groups may read stale memory. */
    struct finding finding = { .count = run->sub_groups ? COUNT_VARIES : COUNT_ROUGH };
    for (size_t m = 0; m < run->teams.member_count; m++) {
        const struct member *member = &run->teams.members[m];
        for (unsigned i = 0; i < call->width && expected.defined[m]; i++) {
            const char *got = results + (member->slot * stored_width(call->width) + i) * size;
            if (tally_value(t, &finding, run->type, got, expected.results[m * call->width + i]))
                finding.input = describe_input(t, run, call, &data, member, i);
        }
    }
    report_tally(t, &finding);
}
