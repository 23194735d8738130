/*
 * What keeps a large sweep off the bus. Offsets and sizes count uint4s unless they say otherwise.
 * Unrolling is limited because a test waits longer for these kernels to compile than to run.
 */

/* Writes `count` inputs from `first` on, the last repeated up to `padded`. `at` is in bytes. */
kernel void count_out(global uchar *memory, uint at, uint size, uint shift, uint first, uint count,
                      uint padded)
{
    uint i = get_global_id(0);
    if (i >= padded)
        return;
    uint bits = (first + min(i, count - 1)) >> shift;
    if (size == 4)
        ((global uint *)(memory + at))[i] = bits;
    else if (size == 2)
        ((global ushort *)(memory + at))[i] = (ushort)bits;
    else
        memory[at + i] = (uchar)bits;
}

/* Likewise from `drawn` words for each argument, at the start of `memory`. `at` and `spacing` count words. */
kernel void vary(global uint *memory, uint at, uint spacing, uint arguments, uint drawn, uint count,
                 uint padded)
{
    uint i = get_global_id(0), row = min(i, count - 1) / ROW,
         from = row / VARIANTS * ROW + min(i, count - 1) % ROW;
#pragma unroll 1
    for (uint k = 0; k < arguments && i < padded; k++)
        memory[at + k * spacing + i] = memory[k * drawn + from] ^ (k ? 0 : row % VARIANTS << 4);
}

/*
 * Poisons the report and all results. In each width but the first, one word of the guard gets a flipped bit,
 * which compare_widths must find.
 */
kernel void poison_and_plant(global uint4 *memory, uint first_width, uint stride, uint width_count,
                             uint plant)
{
    uint i = get_global_id(0);
    if (i < first_width)
        memory[i] = (uint4)(POISON);
    if (i >= stride)
        return;
#pragma unroll 1
    for (uint k = 0; k < width_count; k++)
        memory[first_width + k * stride + i] =
            (uint4)(POISON ^ (k > 0 && i == plant), POISON, POISON, POISON);
}

/* Reports, in one byte for each work-item and width, how many words differ from those of the first width. */
kernel void compare_widths(global uint4 *memory, uint first_width, uint stride, uint width_count)
{
    uint item = get_global_id(0), items = stride / TILE_ROWS;
    if (item >= items)
        return;
    global const uint4 *first =
        memory + first_width + item / TILE_COLUMNS * TILE_COLUMNS * TILE_ROWS + item % TILE_COLUMNS;
#pragma unroll 1
    for (uint k = 1; k < width_count; k++) {
        int4 differing = 0;
#pragma unroll 4
        for (uint i = 0; i < TILE_ROWS * TILE_COLUMNS; i += TILE_COLUMNS)
            differing -= first[k * stride + i] != first[i];
        ((global uchar *)memory)[(k - 1) * items + item] =
            (uchar)(differing.x + differing.y + differing.z + differing.w);
    }
}
