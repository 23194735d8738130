/*!
# Intel's CPU runtime 2026.2 does not give the negative addend back.
# rule: mad_sat(0, 0, c) is c.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: mad_sat_of_zeros

[test]
name: eight_items
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[8] 238837589 -1536257312 194 1 5 8 834071059 1
arg_out: 0 buffer int[8] repeat 0
!*/

kernel void mad_sat_of_zeros(global int *data)
{
    uint id = get_global_id(0);
    data[id] ^= mad_sat(0, 0, data[id]);
}
