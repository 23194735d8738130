/*!
# PoCL 3.1 and 7.1 let all eight work-items into the branch. None returns, so all reach both barriers.
# rule: Only the work-items for which its condition holds enter a branch that holds a return.
# clause: C99 6.8.4.1, The if statement
[config]
kernel_name: untaken_return_between_barriers

[test]
name: three_of_eight
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[8] repeat 4
arg_in: 1 uint 3 # chosen
arg_in: 2 uint 3 # bound
arg_out: 0 buffer int[8] 0 0 0 0 0 1 1 1
!*/

kernel void untaken_return_between_barriers(global int *values, uint chosen, uint bound)
{
    local int flags[8];
    size_t id = get_local_id(0);
    flags[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < chosen) {
        if (id >= bound)
            return;
        if (values[id] > 0)
            flags[id] = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    values[id] = flags[7 - id];
}
