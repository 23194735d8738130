#include "reference/box.h"

#include <string.h>

void box_copy(struct view to, struct view from, const size_t extent[3], size_t element)
{
    for (size_t slice = 0; slice < extent[2]; slice++)
        for (size_t row = 0; row < extent[1]; row++)
            memcpy(view_row(to, row, slice), view_row(from, row, slice), extent[0] * element);
}

size_t box_span(struct view view, const size_t extent[3], size_t element)
{
    return (extent[2] - 1) * view.slice_pitch + (extent[1] - 1) * view.row_pitch + extent[0] * element;
}

void pattern_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size)
{
    memcpy(to, pattern, pattern_size);
    for (size_t done = pattern_size; done < size; done *= 2)
        memcpy(to + done, to, done < size - done ? done : size - done);
}
