/*!
# PoCL 7.1 on CUDA makes no room for the argument, and aborts as it copies the buffer there.
# rule: A kernel need not read its arguments.
# clause: API, Setting Kernel Arguments
[config]
kernel_name: unused_constant_argument

[test]
name: one_item
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 7
arg_in: 1 buffer int[4] 1 2 3 4
!*/

kernel void unused_constant_argument(global int *out, constant int *unused)
{
    *out = 7;
}
