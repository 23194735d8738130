/* Where a work-item is, in a launch from lay_out_groups(). */
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/*
 * Kernel parameters, set with LAYOUT_ARGS(). The host gives the sizes, so that a wrong get_local_size() in a
 * narrower last group fails only the test of that query.
 */
#define LAYOUT uint capacity, uint enqueued_width, uint group_height, uint range_width

#define WIDTH_LEFT (range_width - (uint)get_group_id(0) * enqueued_width)
#define GROUP_WIDTH (WIDTH_LEFT < enqueued_width ? WIDTH_LEFT : enqueued_width)
#define PLACE_IN_GROUP ((get_local_id(2) * group_height + get_local_id(1)) * GROUP_WIDTH + get_local_id(0))
#define OWN_SLOT (get_group_id(0) * capacity + PLACE_IN_GROUP)
