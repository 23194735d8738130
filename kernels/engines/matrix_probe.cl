/* One product of two tiles in which every word is `ones`. */
kernel __attribute__((reqd_work_group_size(MATRIX_TEAM, 1, 1))) void matrix_probe(global MATRIX_SUM *out,
                                                                                  uint ones)
{
    local uint4 slice[16 * 4];
    for (uint i = get_local_id(0); i < 16 * 4; i += MATRIX_TEAM)
        slice[i] = ones;
    barrier(CLK_LOCAL_MEM_FENCE);
    MATRIX_SUM sums[8] = { 0 };
    multiply_add(load_left(slice, 0, 0), load_right(slice, 0, 0), sums);
    out[get_local_id(0)] = sums[0];
}
