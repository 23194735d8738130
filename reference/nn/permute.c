#include "reference/nn/permute.h"

size_t permuted_from(const struct permutation *permutation, size_t index)
{
    size_t place[AXES], from = 0;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        int32_t source = permutation->sources[axis];
        place[source] = index % permutation->extents[source];
        index /= permutation->extents[source];
    }
    for (int axis = 0; axis < AXES; axis++)
        from = from * permutation->extents[axis] + place[axis];
    return from;
}
