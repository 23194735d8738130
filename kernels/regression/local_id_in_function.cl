/*!
# PoCL 7.1 cannot launch this kernel.
# rule: A function that a kernel calls may ask for the work-item's id, with or without optimization.
# clause: OpenCL C, Work-Item Functions
[config]
build_options: -cl-opt-disable
kernel_name: local_id_in_function

[test]
name: two_items
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 50 51
!*/

uint own_id(void)
{
    return get_local_id(0);
}

kernel void local_id_in_function(global uint *ids)
{
    ids[get_global_id(0)] = 50 + own_id();
}
