/*!
# PoCL 3.1 and 7.1 overflow a stack of 8 MiB in a group that CL_KERNEL_WORK_GROUP_SIZE allows.
# rule: A group of an allowed size keeps 4 KiB for each work-item across a barrier, or is refused for want of resources.
# clause: API, Executing Kernels
[config]
kernel_name: private_array_in_large_group

[test]
name: group_64
global_size: 64 0 0
local_size: 64 0 0
arg_in: 0 buffer int[64] repeat 0 1 1023 5000 77
arg_out: 0 buffer int[64] repeat 0 2 2046 5904 154

[test]
name: group_256
global_size: 256 0 0
local_size: 256 0 0
arg_in: 0 buffer int[256] repeat 0 1 1023 5000 77
arg_out: 0 buffer int[256] repeat 0 2 2046 5904 154

[test]
name: group_1024
global_size: 1024 0 0
local_size: 1024 0 0
arg_in: 0 buffer int[1024] repeat 0 1 1023 5000 77
arg_out: 0 buffer int[1024] repeat 0 2 2046 5904 154

[test]
name: group_4096
global_size: 4096 0 0
local_size: 4096 0 0
arg_in: 0 buffer int[4096] repeat 0 1 1023 5000 77
arg_out: 0 buffer int[4096] repeat 0 2 2046 5904 154
!*/

kernel void private_array_in_large_group(global int *values)
{
    int table[1024];
    int start = values[get_global_id(0)];
    for (int k = 0; k < 1024; k++)
        table[k] = start + k;
    barrier(CLK_GLOBAL_MEM_FENCE);
    values[get_global_id(0)] = table[start % 1024];
}
