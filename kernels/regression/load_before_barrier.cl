/*!
# PoCL 7.1 gives the second work-item what the first stores after the barrier.
# rule: A value that is loaded before a barrier is not changed by a store after it.
# clause: OpenCL C, Synchronization Functions
[config]
kernel_name: load_before_barrier

[test]
name: two_items
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 10 11
!*/

kernel void load_before_barrier(global uint *results)
{
    local uint slots[2];
    uint id = get_local_id(0);
    slots[id] = 10 + id;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = slots[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[1 - id] = 1000;
    results[id] = before;
}
