/* Reordering axes. `size` and the steps go by the output's axes, in whichever order the host chose. */

/* For when the innermost axis stays so. */
kernel void nn_permute_runs(PASS, global ELEMENT *out, global const ELEMENT *in, int4 size, int4 in_step,
                            int4 out_step)
{
    struct place at = quad_place(ITEM_ID, size.s3);
    uint outer = (uint)at.run / size.s2;
    int4 place = (int4)(outer / size.s1, outer % size.s1, (uint)at.run % size.s2, at.offset);
    if (place.s0 >= size.s0)
        return;
    int4 from = place * in_step, to = place * out_step;
    store_quad(load_quad(in, from.s0 + from.s1 + from.s2 + from.s3, at.left), out,
               to.s0 + to.s1 + to.s2 + to.s3, at.left);
}

/*
 * Otherwise axis 2 is the input's innermost and axis 3 the output's. A group turns a tile of the two in
 * local memory, so that both reads and writes are of neighbours.
 */
kernel void nn_permute_tiles(PASS, global ELEMENT *out, global const ELEMENT *in, int4 size, int4 in_step,
                             int4 out_step)
{
    local ELEMENT tile[TILE][TILE + 1]; /* the odd length spreads a column over the banks */
    uint2 tiles = DIVIDE_UP(convert_uint2(size.s23), TILE);
    uint group = GROUP_ID, outer = group / tiles.y / tiles.x;
    int4 corner =
        (int4)(outer / size.s1, outer % size.s1, group / tiles.y % tiles.x * TILE, group % tiles.y * TILE);
    int4 from = corner * in_step, to = corner * out_step;
    int2 left = size.s23 - corner.s23;
    in += from.s0 + from.s1 + from.s2 + from.s3;
    out += to.s0 + to.s1 + to.s2 + to.s3;

    for (int i = get_local_id(0); i < TILE * TILE; i += get_local_size(0))
        if (i % TILE < left.x && i / TILE < left.y)
            tile[i / TILE][i % TILE] = in[i / TILE * in_step.s3 + i % TILE];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < TILE * TILE; i += get_local_size(0))
        if (i / TILE < left.x && i % TILE < left.y)
            out[i / TILE * out_step.s2 + i % TILE] = tile[i % TILE][i / TILE];
}
