/*
 * Intel's block reads and writes. The prelude gives T, SUFFIX, ALL_WIDTHS, and READING or else nothing; and
 * IN_IMAGE or IN_LOCAL for blocks that are not in a buffer.
 *
 * Each sub-group has a block of MOST_WIDTH rows, each as long as the largest sub-group. The other array is
 * accessed plainly, in the same places. A width of 0 only tells the size of a sub-group.
 */
#define MOST_WIDTH 16
#define JOIN_EXPANDED(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_EXPANDED(a, b, c)

#if defined(IN_IMAGE) && defined(READING)
#define BLOCKS read_only image2d_t
#elif defined(IN_IMAGE)
#define BLOCKS write_only image2d_t
#else
#define BLOCKS global T *
#endif

#if defined(IN_IMAGE)
#define BLOCK blocks, (int2)(get_sub_group_id() * size * sizeof(T), get_group_id(0) * MOST_WIDTH)
#elif defined(IN_LOCAL)
#define BLOCK copy + start - group_start
#else
#define BLOCK blocks + start
#endif

#ifdef READING
#define MOVE(n, width)                                                                                       \
    case width: {                                                                                            \
        const JOIN(T, n, ) row = JOIN(intel_sub_group_block_read, SUFFIX, n)(BLOCK);                         \
        for (uint i = 0; i < width; i++)                                                                     \
            plain[start + i * pitch + lane] = ((private const T *)&row)[i];                                  \
        break;                                                                                               \
    }
#else
#define MOVE(n, width)                                                                                       \
    case width: {                                                                                            \
        JOIN(T, n, ) row;                                                                                    \
        for (uint i = 0; i < width; i++)                                                                     \
            ((private T *)&row)[i] = plain[start + i * pitch + lane];                                        \
        JOIN(intel_sub_group_block_write, SUFFIX, n)(BLOCK, row);                                            \
        break;                                                                                               \
    }
#endif

kernel void move_blocks(BLOCKS blocks, global T *plain, local uint4 *scratch, global uint *told, uint width)
{
    const uint size = get_max_sub_group_size(), lane = get_sub_group_local_id();
    const size_t group_length = get_local_size(0) * MOST_WIDTH, group_start = get_group_id(0) * group_length;
#ifdef IN_IMAGE
    const size_t pitch = get_local_size(0), start = group_start + get_sub_group_id() * size;
#else
    const size_t pitch = size, start = group_start + get_sub_group_id() * size * MOST_WIDTH;
#endif
    told[get_global_id(0)] = size;

#ifdef IN_LOCAL
    local T *copy = (local T *)scratch;
    for (size_t i = get_local_id(0); i < group_length; i += get_local_size(0))
        copy[i] = blocks[group_start + i];
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    switch (width) {
        ALL_WIDTHS
    }
#if defined(IN_LOCAL) && !defined(READING)
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_local_id(0); i < group_length; i += get_local_size(0))
        blocks[group_start + i] = copy[i];
#endif
}
