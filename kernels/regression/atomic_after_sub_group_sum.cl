/*!
# PoCL 7.1 counts 2.
# rule: The one work-item of a launch runs each statement once.
# clause: API, Mapping Work-items Onto an ND-range
[config]
clc_version_min: 30
require_device_extensions: cl_khr_subgroups
kernel_name: atomic_after_sub_group_sum

[test]
name: one_item
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_in: 2 uint 1
arg_in: 3 uint 4
arg_out: 0 buffer uint[1] 1
arg_out: 1 buffer int[1] 7
!*/

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void atomic_after_sub_group_sum(global uint *counter, global int *done, uint count, uint n)
{
    if (n & 3) {
    } else {
        if (0u >= count)
            return;
        sub_group_reduce_add(1u);
        if (get_sub_group_local_id() == 0)
            atomic_add(counter, 1u);
    }
    done[0] = 7;
}
