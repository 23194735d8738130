/* Launches in which the shape of a work-group matters. Their kernels start with workgroup/places.cl. */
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

/* Whether a `modern` program may be launched with a global size that the local size does not divide. */
bool has_non_uniform_groups(struct test *t);
