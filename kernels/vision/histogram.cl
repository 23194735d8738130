/* Each of an image's `parts` groups counts in local memory; a second kernel adds their counts up. */
#define FOR_OWN_BINS(bin) for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))

kernel void vision_count(PASS, global uint *partial, global const uchar *in, int pixels, int parts)
{
    local uint counts[BINS];
    FOR_OWN_BINS(bin)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int group = GROUP_ID, items = parts * get_local_size(0), item = ITEM_ID % items;
    in += group / parts * pixels;
    for (int i = item; i < pixels / 4; i += items) {
        uchar4 four = vload4(i, in);
        atomic_inc(&counts[four.x]);
        atomic_inc(&counts[four.y]);
        atomic_inc(&counts[four.z]);
        atomic_inc(&counts[four.w]);
    }
    for (int i = pixels / 4 * 4 + item; i < pixels; i += items)
        atomic_inc(&counts[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_OWN_BINS(bin)
        partial[group * BINS + bin] = counts[bin];
}

/* It spoils what it has read, so that old counts cannot stand in for a launch of the first kernel. */
kernel void vision_merge(PASS, global uint *out, global uint *partial, int parts)
{
    int id = ITEM_ID;
    partial += id / BINS * parts * BINS + id % BINS;
    uint sum = 0;
    for (int part = 0; part < parts; part++) {
        sum += partial[part * BINS];
        partial[part * BINS] = UINT_MAX;
    }
    out[id] = sum;
}
