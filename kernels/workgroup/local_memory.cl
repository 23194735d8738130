/* Neighbouring work-items write neighbouring bytes; others, in the opposite order, read them back. */
void fill(local void *region, global const uchar *in, uint size)
{
    for (uint i = get_local_id(0); i < size; i += get_local_size(0))
        ((local uchar *)region)[i] = in[i];
}

void dump(local const void *region, global uchar *out, uint size)
{
    for (uint i = get_local_id(0); i < size; i += get_local_size(0))
        out[size - 1 - i] = ((local const uchar *)region)[size - 1 - i];
}

/* The volatile keeps the compiler from answering with what it assumes. */
uint misalignment(local const void *region, uint alignment)
{
    volatile uintptr_t address = (uintptr_t)region;
    return address % alignment;
}

/* clang-format off */
#define EACH_REGION(visit)                                                                                   \
    visit(bytes, 13, 1) visit(vectors, 192, 64) visit(&single, 2, 2) visit(matrix, 60, 4) \
    visit(first, 7, 1) visit(second, 128, 64) visit(third, 6, 2) visit(fourth, 104, 8)
/* clang-format on */
#define FILL(region, size, alignment) fill(region, in, size), in += size;
#define DUMP(region, size, alignment)                                                                        \
    dump(region, out, size), out += size, crooked |= misalignment(region, alignment);

kernel void many_regions(global const uchar *in, global uchar *out, global uint *misaligned, uint total,
                         local uchar *first, local uint16 *second, local short *third, local float2 *fourth)
{
    local uchar bytes[13];
    local float16 vectors[3];
    local ushort single;
    local int matrix[3][5];
    uint crooked = 0;
    in += get_group_id(0) * total;
    out += get_group_id(0) * total;

    EACH_REGION(FILL)
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_REGION(DUMP)
    misaligned[get_global_id(0)] = crooked;
}

kernel void one_region(global const uchar *in, global uchar *out, uint size, local uint *region)
{
    fill(region, in + get_group_id(0) * size, size);
    barrier(CLK_LOCAL_MEM_FENCE);
    dump(region, out + get_group_id(0) * size, size);
}
