/*
 * Each team multiplies two slices of SIDE rows, and adds the product up `rounds` times. `operands` holds
 * PROBLEMS pairs of them, which the teams take in turn. The prelude also defines TEAMS, of a work-group.
 */
#define UNROLL _Pragma("unroll")
#define SLICE_UNITS (SIDE * 4)
#define TILES (SIDE / 16)

kernel __attribute__((reqd_work_group_size(TEAMS * MATRIX_TEAM, 1, 1))) void
matrix_product(global MATRIX_SUM *out, global const uint4 *operands, uint rounds)
{
    local uint4 slices[TEAMS * 2 * SLICE_UNITS];
    const uint team = get_global_id(0) / MATRIX_TEAM;
    local uint4 *own = slices + get_local_id(0) / MATRIX_TEAM * 2 * SLICE_UNITS;
    for (uint i = MATRIX_LANE; i < 2 * SLICE_UNITS; i += MATRIX_TEAM)
        start_copy(own + slice_place(i / 4, i % 4), operands + team % PROBLEMS * 2 * SLICE_UNITS + i, true);
    end_batch();
    AWAIT_BATCHES(0);
    barrier(CLK_LOCAL_MEM_FENCE);

    left_tile lefts[2][TILES];
    right_tile rights[2][TILES];
    UNROLL
    for (uint i = 0; i < 2 * TILES; i++) {
        lefts[i / TILES][i % TILES] = load_left(own, i % TILES * 16, i / TILES);
        rights[i / TILES][i % TILES] = load_right(own + SLICE_UNITS, i % TILES * 16, i / TILES);
    }

    /* The tiles of sums are independent, which hides each instruction's latency. */
    MATRIX_SUM sums[TILES * TILES][8] = { { 0 } };
    for (uint round = 0; round < rounds; round++) {
        UNROLL
        for (uint part = 0; part < 2; part++) {
            UNROLL
            for (uint i = 0; i < TILES * TILES; i++)
                multiply_add(lefts[part][i / TILES], rights[part][i % TILES], sums[i]);
        }
    }

    UNROLL
    for (uint i = 0; i < TILES * TILES; i++) {
        UNROLL
        for (uint k = 0; k < 8; k++)
            out[(team * SIDE + i / TILES * 16 + sum_row(k / 4)) * SIDE + i % TILES * 16 + sum_column() +
                k % 4] = sums[i][k];
    }
}
