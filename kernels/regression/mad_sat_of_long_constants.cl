/*!
# NVIDIA 580 and Intel's CPU runtime 2026.2 fold both calls wrongly, and rusticl 22.3 the second.
# rule: mad_sat of long constants saturates where the true result is out of range, and only there.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: mad_sat_of_long_constants

[test]
name: both_ends
arg_out: 0 buffer long[2] 9223372036854775807 -9223372036854775808
!*/

kernel void mad_sat_of_long_constants(global long *out)
{
    out[0] = mad_sat(2L, 8694797546307766902L, -1L);
    out[1] = mad_sat(1L, -1L, LONG_MIN);
}
