/* Boxes of bytes in pitched memory, which rectangular transfers and image commands move. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct view {
    uint8_t *data; /* the first byte of the box */
    size_t row_pitch, slice_pitch;
};

static inline uint8_t *view_row(struct view view, size_t row, size_t slice)
{
    return view.data + row * view.row_pitch + slice * view.slice_pitch;
}

/* In both, `extent` counts elements of `element` bytes, rows and slices; none of them is 0. */
void box_copy(struct view to, struct view from, const size_t extent[3], size_t element);
/* The bytes from the box's first to its last, the gaps between rows included. */
size_t box_span(struct view view, const size_t extent[3], size_t element);

/* Repeats a pattern over `size` bytes, a multiple of its own size. */
void pattern_fill(uint8_t *to, size_t size, const void *pattern, size_t pattern_size);
