/* The prelude gives ATTRIBUTE, which may be empty, and HAS_ENQUEUED. A work-item writes a struct answers. */
kernel ATTRIBUTE void answer_queries(global uint *out, LAYOUT)
{
    out += 6 * OWN_SLOT;
    out[0] = get_sub_group_id();
    out[1] = get_sub_group_local_id();
    out[2] = get_sub_group_size();
    out[3] = get_max_sub_group_size();
    out[4] = get_num_sub_groups();
#if HAS_ENQUEUED
    out[5] = get_enqueued_num_sub_groups();
#endif
}
