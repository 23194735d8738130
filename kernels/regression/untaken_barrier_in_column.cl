/*!
# PoCL 3.1 and 7.1 run the first work-item twice in a group that is one work-item wide.
# rule: Each work-item runs once, also after a barrier that no work-item reaches.
# clause: API, Mapping Work-items Onto an ND-range
[config]
kernel_name: untaken_barrier_in_column

[test]
name: 1x5
dimensions: 2
global_size: 1 5 0
local_size: 1 5 0
arg_in: 0 buffer uint[5] 10 20 30 40 50
arg_in: 1 uint 0
arg_out: 0 buffer uint[5] 11 21 31 41 51
!*/

kernel void untaken_barrier_in_column(global uint *visits, uint synchronize)
{
    if (synchronize)
        barrier(CLK_LOCAL_MEM_FENCE);
    visits[get_global_id(1)]++;
}
