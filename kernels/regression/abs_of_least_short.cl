/*!
# NVIDIA 580 gives 32768: it drops the sign extension.
# rule: abs of -32768 is the ushort 32768, whose bits as a short are -32768 again.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: abs_of_least_short

[test]
name: saturated
global_size: 2 0 0
arg_in: 1 buffer uint[2] 2147483648 2093941242
arg_out: 0 buffer int[2] 29919 -32768
!*/

kernel void abs_of_least_short(global int *out, global const uint *in)
{
    uint id = get_global_id(0);
    short value = as_short((ushort)(convert_uchar(in[id]) * -15429));
    out[id] = as_short(abs(sub_sat((short)-29919, value)));
}
