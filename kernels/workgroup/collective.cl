/*
 * Calls the collective function that `which` selects. With any other number it tells the teams instead.
 * The prelude gives CASES, a list of CASE(...), and SUB_GROUPS where the teams are those.
 */
#define CASE(number, type, takes_part, call)                                                                 \
    case number: {                                                                                           \
        const type a = ((global const type *)first)[slot], b = ((global const type *)second)[slot];          \
        if (takes_part)                                                                                      \
            ((global type *)results)[slot] = (type)(call);                                                   \
        break;                                                                                               \
    }

#define INDEX_X (index % get_local_size(0))
#define INDEX_Y (index / get_local_size(0) % get_local_size(1))
#define INDEX_Z (index / get_local_size(0) / get_local_size(1))

kernel void call_together(global const uint4 *first, global const uint4 *second, global const uint2 *controls,
                          global uint4 *results, uint capacity, uint which)
{
    const size_t slot = own_slot(capacity);
    const uint index = controls[slot].x, active = controls[slot].y;
    switch (which) {
        CASES
    default:
#ifdef SUB_GROUPS
        results[slot] = (uint4)(get_sub_group_id(), get_sub_group_local_id(), get_sub_group_size(),
                                get_max_sub_group_size());
#else
        results[slot] = (uint4)(0, place_in_group(), items_in_group(), items_in_group());
#endif
    }
}
