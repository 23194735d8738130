/*
 * Bandwidth. Memory is a table of rows of ROW_WORDS words, and a work-group moves whole rows. The prelude
 * gives the shape that suits the device: GROUP work-items, vectors of WIDTH words, STREAMS rows at once.
 */
#define JOIN(a, b) a##b
#define JOINED(a, b) JOIN(a, b)
#define VECTOR JOINED(uint, WIDTH)
#define ROW_VECTORS (ROW_WORDS / WIDTH)
#define SHAPED kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define UNROLLED _Pragma("unroll")

/* Runs `statement` for each vector of `count` rows that falls to this work-item. */
#define FOR_VECTORS(first, count, statement)                                                                 \
    for (uint done = 0; done < (count); done += STREAMS) {                                                   \
        for (uint part = 0; part < ROW_VECTORS / GROUP; part++) {                                            \
            uint column = part * GROUP + (uint)get_local_id(0);                                              \
            UNROLLED for (uint stream = 0; stream < STREAMS; stream++)                                       \
            {                                                                                                \
                uint row = (first) + done + stream;                                                          \
                statement;                                                                                   \
            }                                                                                                \
        }                                                                                                    \
    }

/* A word is the sum of its row's and its column's values, so the host can add up rows unread. */
uint row_value(uint row)
{
    uint x = (row + 1) * 0x9E3779B1u;
    return x ^ x >> 15;
}

SHAPED void peak_write(PASS, global VECTOR *out, global const VECTOR *columns, uint rows)
{
    uint first_row = (uint)GROUP_ID * rows;
    FOR_VECTORS(first_row, rows, out[row * ROW_VECTORS + column] = columns[column] + row_value(row));
}

SHAPED void peak_copy(PASS, global VECTOR *restrict out, global const VECTOR *restrict in, uint rows)
{
    uint first_row = (uint)GROUP_ID * rows;
    FOR_VECTORS(first_row, rows, out[row * ROW_VECTORS + column] = in[row * ROW_VECTORS + column]);
}

uint add_lanes(VECTOR vector)
{
#if WIDTH == 16
    uint4 four = vector.lo.lo + vector.lo.hi + vector.hi.lo + vector.hi.hi;
#else
    uint4 four = vector;
#endif
    return four.x + four.y + four.z + four.w;
}

/* Each group adds up `rows` rows of a table of `mask` + 1, from its own first row and by its own step. */
#define READ_ARGUMENTS uint rows, uint spacing, uint scatter, uint mask, uint stride
#define ADD_ROWS(load)                                                                                       \
    uint group = GROUP_ID, step = (group * scatter + stride) | 1;                                            \
    VECTOR sum = 0;                                                                                          \
    FOR_VECTORS(0, rows, row = (group * spacing + row * step) & mask; sum += load)                           \
    out[ITEM_ID] = add_lanes(sum)

SHAPED void peak_read_global(PASS, global uint *out, global const VECTOR *restrict in, READ_ARGUMENTS)
{
    ADD_ROWS(in[row * ROW_VECTORS + column]);
}

SHAPED void peak_read_constant(PASS, global uint *out, constant VECTOR *in, READ_ARGUMENTS)
{
    ADD_ROWS(in[row * ROW_VECTORS + column]);
}

SHAPED void peak_read_local(PASS, global uint *out, global const VECTOR *in, READ_ARGUMENTS,
                            local VECTOR *table)
{
    /* Backwards, so that a work-item does not read only what it wrote. */
    for (uint i = GROUP - 1 - get_local_id(0); i < (mask + 1) * ROW_VECTORS; i += GROUP)
        table[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_ROWS(table[row * ROW_VECTORS + column]);
}

#if defined(IMAGE_ROWS) && WIDTH == 4
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* A line of the image holds IMAGE_ROWS rows of the table. */
SHAPED void peak_read_image(PASS, global uint *out, read_only image2d_t in, READ_ARGUMENTS)
{
    ADD_ROWS(read_imageui(in, nearest, (int2)(row % IMAGE_ROWS * ROW_VECTORS + column, row / IMAGE_ROWS)));
}
#endif
