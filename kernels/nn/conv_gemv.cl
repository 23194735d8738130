/*
 * A fully connected layer, one image at a time. A work-group computes VECTORS * LANES outputs; SLICES
 * work-items share the inputs of each, and their sums meet in a tree.
 */
kernel __attribute__((reqd_work_group_size(VECTORS * SLICES, 1, 1))) void conv_gemv(LAYER_PARAMETERS)
{
    local sums partial[SLICES][VECTORS];
    const struct shape s = SHAPE;
    int vector = get_local_id(0) % VECTORS, slice = get_local_id(0) / VECTORS;
    uint tiles = DIVIDE_UP(s.outputs, VECTORS * LANES), tile = GROUP_ID;
    int channel = (tile % tiles * VECTORS + vector) * LANES;
    struct pixel pixel = { tile / tiles, 0, 0 };

    sums total = 0;
    if (channel < s.outputs)
        for (int c = slice; c < s.inputs; c += SLICES)
            total += WIDEN((elements)input[offset_of(&s.in, pixel, 0, c)], s.in_zero) *
                     WIDEN(load_weights(&s, weights, c, 0, channel), s.weight_zero);
    partial[slice][vector] = total;

    for (int distance = SLICES / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (slice < distance)
            partial[slice][vector] += partial[slice + distance][vector];
    }
    if (slice == 0 && channel < s.outputs) {
        struct ending ending = load_ending(&s, biases, rescales, channel);
        store_outputs(&s, finish(&s, partial[0][vector], &ending), output, pixel, 0, channel);
    }
}
