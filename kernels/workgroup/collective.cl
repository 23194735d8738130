/*
 * Calls the collective function that `which` selects. With any other number it tells the teams instead.
 * The prelude gives CALLS, a list of CALL(...), and SUB_GROUPS where the teams are those.
 */
#define CALL(number, type, takes_part, call)                                                                 \
    case number: {                                                                                           \
        const type a = ((global const type *)first)[slot], b = ((global const type *)second)[slot];          \
        if (takes_part)                                                                                      \
            ((global type *)results)[slot] = (type)(call);                                                   \
        break;                                                                                               \
    }

#define INDEX_X ((size_t)index % GROUP_WIDTH)
#define INDEX_Y ((size_t)index / GROUP_WIDTH % group_height)
#define INDEX_Z ((size_t)index / GROUP_WIDTH / group_height)

kernel void call_together(global const uint4 *first, global const uint4 *second, global const uint2 *controls,
                          global uint4 *results, LAYOUT, uint which)
{
    const size_t slot = OWN_SLOT;
    const uint index = controls[slot].x, active = controls[slot].y;
    switch (which) {
        CALLS
    default:
#ifdef SUB_GROUPS
        results[slot] = (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_max_sub_group_size(), 0);
#else
        results[slot] = (uint4)(0, PLACE_IN_GROUP, 0, 0);
#endif
    }
}
