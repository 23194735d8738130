/* Reordering the axes of a tensor. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { AXES = 4 };

struct permutation {
    int32_t extents[AXES]; /* of the input, outermost first */
    int32_t sources[AXES]; /* for each axis of the output, the input's axis */
};

/* Where in the input an element of the output comes from. */
size_t permuted_from(const struct permutation *permutation, size_t index);
