#include "suites/engines/groups.h"

#include <stdlib.h>
#include <string.h>

static size_t volume(const struct shape *shape)
{
    return shape->size[0] * MAX(shape->size[1], 1) * MAX(shape->size[2], 1);
}

const char *shape_name(struct test *t, struct shape wanted)
{
    if (wanted.size[0] == SIZE_MAX)
        return "largest";
    struct text text = { 0 };
    for (unsigned i = 0; i < 3 && wanted.size[i]; i++)
        test_append(t, &text, "%s%zu", i ? "x" : "", wanted.size[i]);
    return text.data;
}

struct shape fit_shape(struct test *t, cl_kernel kernel, struct shape wanted)
{
    const size_t limit = test_group_size(t, kernel, SIZE_MAX);
    for (unsigned i = 0; i < 3; i++)
        wanted.size[i] = MIN(wanted.size[i], MIN(limit, MAX(test_device(t)->max_item_sizes[i], 1)));
    while (volume(&wanted) > limit) {
        size_t *longest = &wanted.size[wanted.size[1] > wanted.size[0]];
        if (wanted.size[2] > *longest)
            longest = &wanted.size[2];
        --*longest;
    }
    return wanted;
}

struct layout lay_out_groups(struct test *t, cl_kernel kernel, struct shape wanted, size_t items, bool ragged)
{
    const struct shape shape = fit_shape(t, kernel, wanted);
    struct layout layout = { .capacity = volume(&shape) };
    for (; layout.dimensions < 3 && shape.size[layout.dimensions]; layout.dimensions++)
        layout.grid.global[layout.dimensions] = layout.grid.local[layout.dimensions] =
            shape.size[layout.dimensions];

    const size_t width = shape.size[0], missing = ragged ? width / 2 : 0;
    layout.groups = MAX(items / layout.capacity, 2);
    layout.slots = layout.groups * layout.capacity;
    layout.last_size = layout.capacity / width * (width - missing);
    layout.grid.global[0] = layout.groups * width - missing;
    return layout;
}

const char *grid_text(struct test *t, const struct grid *grid)
{
    const size_t *const sizes[] = { grid->global, grid->local, grid->offset };
    static const char *const names[] = { "global size", ", local size", ", offset" };
    struct text text = { 0 };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (!(sizes[i][0] | sizes[i][1] | sizes[i][2]))
            continue;
        test_append(t, &text, "%s (%zu", names[i], sizes[i][0]);
        for (unsigned dimension = 1; dimension < 3 && grid->global[dimension]; dimension++)
            test_append(t, &text, ", %zu", sizes[i][dimension]);
        test_append(t, &text, ")");
    }
    return text.data;
}

static bool language_has_non_uniform_groups(struct test *t)
{
    const char *options = test_build_options(t);
    return test_device(t)->c_version >= 200 && !strstr(options, "-cl-uniform-work-group-size") &&
           !strstr(options, "-cl-std=CL1");
}

void require_non_uniform_groups(struct test *t)
{
    if (!language_has_non_uniform_groups(t) ||
        (test_device(t)->version >= 300 && !TEST_QUERY(t, cl_bool, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)))
        test_skip(t, "needs non-uniform work-groups");
}

bool has_non_uniform_groups(struct test *t)
{
    const struct device *device = test_device(t);
    cl_bool offered = language_has_non_uniform_groups(t);
    if (offered && device->version >= 300 &&
        clGetDeviceInfo(device->id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof offered, &offered,
                        NULL) != CL_SUCCESS)
        return false;
    return offered;
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->team != b->team ? (a->team > b->team) - (a->team < b->team)
                              : (a->lane > b->lane) - (a->lane < b->lane);
}

/* Gives the first team among `count` sorted members its size, and returns that. */
static cl_uint count_team(struct test *t, struct member *members, size_t count)
{
    cl_uint size = 0;
    while (size < count && members[size].team == members->team)
        size++;
    for (cl_uint lane = 0; lane < size; lane++) {
        if (members[lane].lane != lane)
            test_fail(t, "of the %u work-items in sub-group %u, one has the local id %u where %u is next",
                      size, members->team, members[lane].lane, lane);
        members[lane].size = size;
    }
    return size;
}

struct teams sort_into_teams(struct test *t, const struct layout *layout, const cl_uint *told)
{
    struct teams teams = { .members = test_alloc(t, layout->slots * sizeof *teams.members) };
    for (size_t group = 0; group < layout->groups; group++) {
        const size_t first = group * layout->capacity, end = first + layout_group_size(layout, group);
        for (size_t slot = first; slot < end; slot++)
            teams.members[slot] = (struct member){ slot, .team = told[4 * slot], .lane = told[4 * slot + 1] };
        qsort(teams.members + first, end - first, sizeof *teams.members, compare_members);
        for (size_t next = first; next < end;) {
            const cl_uint size = count_team(t, teams.members + next, end - next);
            teams.largest = MAX(teams.largest, size);
            next += size;
        }
        teams.member_count = end;
    }
    return teams;
}
