/*!
# NVIDIA 580 gets this wrong with the default options. The shifted value is positive and above 2^32.
# rule: min of longs compares all 64 bits of a uint that was widened and shifted.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: min_of_shifted_long

[test]
name: top_bit_set
arg_in: 1 buffer uint[1] 0x83e0f221
arg_out: 0 buffer long[1] 1
!*/

kernel void min_of_shifted_long(global long *least, global const uint *words)
{
    ulong widened = (ulong)convert_long_sat(words[get_global_id(0)]);
    least[0] = min((long)(widened << 2), 1L);
}
