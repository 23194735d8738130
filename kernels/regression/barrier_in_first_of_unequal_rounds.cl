/*!
# hangs: NVIDIA 580 and PoCL 3.1
# rule: Work-items may leave a loop at different times if all reach its barrier in the first round, and none later.
# clause: OpenCL C, Synchronization Functions
[config]
kernel_name: barrier_in_first_of_unequal_rounds

[test]
name: sixteen_items
global_size: 16 0 0
local_size: 16 0 0
arg_out: 0 buffer uint[16] repeat 5
!*/

kernel void barrier_in_first_of_unequal_rounds(global uint *out)
{
    local uint cells[16];
    uint lid = get_local_id(0);
    cells[lid] = 0;
    for (uint pass = 0; pass < 5u; pass++) {
        for (uint round = 0; round < (lid & 7) + 1; round++) {
            if (round == 0) {
                barrier(CLK_LOCAL_MEM_FENCE);
                cells[lid] += 1;
            } else {
                for (ushort k = 0; k < 1u; k++) {
                }
            }
        }
    }
    out[lid] = cells[lid];
}
