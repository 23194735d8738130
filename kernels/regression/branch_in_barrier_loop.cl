/*!
# PoCL 7.1 gives the first work-item the value that only the second stores.
# hangs: PoCL 3.1
# rule: After a barrier in a loop whose first pass does nothing, each work-item takes its own branch.
# clause: C99 6.8.4.1, The if statement
[config]
kernel_name: branch_in_barrier_loop

[test]
name: 1x2
dimensions: 2
global_size: 1 2 0
local_size: 1 2 0
arg_in: 0 buffer ulong[3] repeat 0
arg_out: 0 buffer ulong[3] 0 0 77
!*/

kernel void branch_in_barrier_loop(global ulong *out)
{
    uint place = 2 * get_local_id(1);
    uint window[4] = { 77 };
    for (int round = 0; round < 5u; round++) {
        if (round == 0) {
        } else {
            for (int i = 1; i < 4; i++)
                window[i - 1] = window[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (place)
                window[3] = 77;
        }
    }
    out[place] = window[0];
}
