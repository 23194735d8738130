/*
 * Passes values around each sub-group through memory, each sub-group for its own number of rounds.
 * The prelude gives MAILBOXES, which is `in_local` or `in_global`, and BARRIER.
 */
kernel void pass_around(global const uint *in, global uint *out, local uint *in_local, global uint *scratch,
                        uint capacity)
{
    global uint *in_global = scratch + get_group_id(0) * capacity;
    const uint lane = get_sub_group_local_id(), size = get_sub_group_size();
    const uint first = get_sub_group_id() * get_max_sub_group_size();
    if (first + size > capacity)
        return;

    uint value = in[get_group_id(0) * capacity + first + lane];
    for (uint round = 0; round < 1 + get_sub_group_id() % 3; round++) {
        MAILBOXES[first + lane] = value;
        BARRIER;
        value = value * 3 + MAILBOXES[first + (lane + round + 1) % size];
        BARRIER;
    }
    out[get_group_id(0) * capacity + first + lane] = value;
    if (place_in_group() == 0)
        out[get_num_groups(0) * capacity + get_group_id(0)] = get_max_sub_group_size();
}
