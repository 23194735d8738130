/* Launches in which the shape of a work-group matters. */
#pragma once

#include "harness/test/test.h"

/* Sizes of a work-group; 0 ends the dimensions. */
struct shape {
    size_t size[3];
};

/* Groups in a row along dimension 0. Each has `capacity` slots in a buffer, and uses the first of them. */
struct layout {
    struct grid grid;
    unsigned dimensions;
    size_t groups, capacity, slots;
    size_t last_size; /* of the last group, which is less than `capacity` in a non-uniform launch */
};

/* The arguments for the parameters LAYOUT of workgroup/places.cl. */
#define LAYOUT_ARGS(layout)                                                                                  \
    ARG_VALUE(cl_uint, (layout)->capacity), ARG_VALUE(cl_uint, (layout)->grid.local[0]),                     \
        ARG_VALUE(cl_uint, MAX((layout)->grid.local[1], 1)), ARG_VALUE(cl_uint, (layout)->grid.global[0])

/* For the name of a case, like "7x3x2". A size of SIZE_MAX is "largest". */
const char *shape_name(struct test *t, struct shape wanted);

/* As near to `wanted` as the kernel allows. */
struct shape fit_shape(struct test *t, cl_kernel kernel, struct shape wanted);

/* At least two groups, and about `items` work-items. If `ragged`, the last group is narrower. */
struct layout lay_out_groups(struct test *t, cl_kernel kernel, struct shape wanted, size_t items,
                             bool ragged);

static inline size_t layout_group_size(const struct layout *layout, size_t group)
{
    return group + 1 == layout->groups ? layout->last_size : layout->capacity;
}

/* Like "global size (14, 3), local size (7, 3)". */
const char *grid_text(struct test *t, const struct grid *grid);

/* Skips unless a `modern` program may be launched with a global size that the local size does not divide. */
void require_non_uniform_groups(struct test *t);
/* For a test that can do without them. False if the query fails, which fails the tests that require them. */
bool has_non_uniform_groups(struct test *t);

/* A work-item in its team, which is a sub-group or a whole work-group. */
struct member {
    size_t slot;
    cl_uint team, lane, size;
};

struct teams {
    struct member *members; /* group after group and team after team, each in the order of its lanes */
    size_t member_count;
    unsigned largest;
};

/*
 * `told` has a uint4 for each slot, which starts with the work-item's team and lane. The sizes are counted,
 * so that a wrong get_sub_group_size() fails only the test of that query. Fails unless each team's lanes are
 * 0, 1, ...
 */
struct teams sort_into_teams(struct test *t, const struct layout *layout, const cl_uint *told);
