/* In both kernels, one work-item writes down the launch that it is part of. */
void describe(global uint *out)
{
    out[0] = get_work_dim();
    for (uint i = 0; i < get_work_dim(); i++) {
        out[1 + i] = get_global_size(i);
        out[4 + i] = get_local_size(i);
        out[7 + i] = get_global_id(i);
    }
}

kernel void describe_launch(global uint *out)
{
    if (get_group_id(0) | get_group_id(1) | get_group_id(2) | get_local_id(0) | get_local_id(1) |
        get_local_id(2))
        return;
    describe(out);
}

/* The others return from inside a loop, so the loop that follows is not one that all work-items reach. */
kernel void describe_after_loop(global uint *out)
{
    for (uint i = 0; i < get_work_dim(); i++)
        if (get_group_id(i) != 0 || get_local_id(i) != 0)
            return;
    describe(out);
}
