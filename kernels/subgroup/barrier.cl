/*
 * Passes values around each sub-group through memory, each sub-group for its own number of rounds. All but
 * the last have `width` work-items; a width of 0 only tells the ids, from which the host learns it. The
 * prelude gives MAILBOXES, which is `in_local` or `in_global`, and BARRIER.
 */
kernel void pass_around(global const uint *in, global uint *out, local uint *in_local, global uint *scratch,
                        LAYOUT, uint width)
{
    global uint *in_global = scratch + get_group_id(0) * capacity;
    const uint lane = get_sub_group_local_id(), first = get_sub_group_id() * width;
    if (width == 0) {
        ((global uint4 *)out)[OWN_SLOT] = (uint4)(get_sub_group_id(), lane, 0, 0);
        return;
    }

    const uint size = capacity - first < width ? capacity - first : width;
    uint value = in[get_group_id(0) * capacity + first + lane];
    for (uint round = 0; round < 1 + get_sub_group_id() % 3; round++) {
        MAILBOXES[first + lane] = value;
        BARRIER;
        value = value * 3 + MAILBOXES[first + (lane + round + 1) % size];
        BARRIER;
    }
    out[get_group_id(0) * capacity + first + lane] = value;
}
