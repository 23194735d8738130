/*!
# hangs: PoCL 3.1 and 7.1
# rule: A loop with two barriers ends, though its first round passes over one of them.
# clause: OpenCL C, Synchronization Functions
[config]
kernel_name: barrier_skipped_in_first_round

[test]
name: 1x2
dimensions: 2
global_size: 1 2 0
local_size: 1 2 0
arg_in: 0 buffer ulong[3] repeat 0
arg_out: 0 buffer ulong[3] 0 0 77
!*/

kernel void barrier_skipped_in_first_round(global ulong *out)
{
    uint place = 2 * get_local_id(1);
    uint window[4] = { 77 };
    for (int round = 0; round < 5u; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (round) {
            for (int i = 1; i < 4; i++)
                window[i - 1] = window[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (place)
                window[3] = 77;
        }
    }
    out[place] = window[0];
}
