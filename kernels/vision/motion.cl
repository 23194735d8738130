/* Full search for blocks of BLOCK pixels a side, a work-group to each. Edges are replicated. */
#define AREA (BLOCK + 2 * LARGEST_RANGE)
#define INDEX_BITS 10

void fetch_square(local uchar *square, int side, global const uchar *image, int2 size, int2 corner)
{
    for (int i = get_local_id(0); i < side * side; i += get_local_size(0)) {
        int2 at = clamp(corner + (int2)(i % side, i / side), (int2)0, size - 1);
        square[i] = image[at.y * size.x + at.x];
    }
}

uint difference(local const uchar *block, local const uchar *area, int side)
{
    ushort8 sums = (ushort8)0;
    for (int y = 0; y < BLOCK; y++) {
        UNROLL
        for (int part = 0; part < BLOCK / 8; part++)
            sums += convert_ushort8(abs_diff(vload8(part, block + y * BLOCK), vload8(part, area + y * side)));
    }
    uint4 four = convert_uint4(sums.lo + sums.hi);
    return four.x + four.y + four.z + four.w;
}

/* Each output is dx, dy and the sum of absolute differences. */
kernel void vision_motion(PASS, global int *out, global const uchar *current, global const uchar *previous,
                          int2 size, int range)
{
    local uchar block[BLOCK * BLOCK], area[AREA * AREA];
    local uint best; /* the difference above the candidate's index, so that the least is also the first */
    int3 at = place_of(GROUP_ID, DIVIDE_UP(size, BLOCK));
    int side = BLOCK + 2 * range, span = 2 * range + 1, image = at.z * size.y * size.x;
    fetch_square(block, BLOCK, current + image, size, at.xy * BLOCK);
    fetch_square(area, side, previous + image, size, at.xy * BLOCK - range);
    if (get_local_id(0) == 0)
        best = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint own = UINT_MAX;
    for (int i = get_local_id(0); i < span * span; i += get_local_size(0))
        own = min(own, difference(block, area + i / span * side + i % span, side) << INDEX_BITS | i);
    atomic_min(&best, own);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) {
        int index = best % (1 << INDEX_BITS);
        vstore3((int3)(index % span - range, index / span - range, best >> INDEX_BITS), GROUP_ID, out);
    }
}
