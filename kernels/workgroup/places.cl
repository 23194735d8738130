/* Where a work-item is, in a launch from lay_out_groups(). */
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

uint place_in_group(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

uint items_in_group(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

size_t own_slot(uint capacity)
{
    return get_group_id(0) * capacity + place_in_group();
}
