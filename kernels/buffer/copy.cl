kernel void copy_bytes(global uchar *to, global const uchar *from, uint to_offset, uint from_offset,
                       uint size)
{
    size_t n = get_global_id(0);
    if (n < size)
        to[to_offset + n] = from[from_offset + n];
}

/* Reaches past 4 GiB with an index that fits 32 bits. */
kernel void copy_vectors(global uint4 *to, global const uint4 *from, uint count)
{
    size_t n = get_global_id(0);
    if (n < count)
        to[n] = from[n];
}
