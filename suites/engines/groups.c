#include "suites/engines/groups.h"

#include <string.h>

static size_t volume(const struct shape *shape)
{
    return shape->size[0] * MAX(shape->size[1], 1) * MAX(shape->size[2], 1);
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

bool has_non_uniform_groups(struct test *t)
{
    const struct device *device = test_device(t);
    const char *options = test_build_options(t);
    if (device->c_version < 200 || strstr(options, "-cl-uniform-work-group-size") ||
        strstr(options, "-cl-std=CL1"))
        return false;
    return device->version < 300 || TEST_QUERY(t, cl_bool, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT);
}
