/*!
# NVIDIA 580 gives 32768 for the second: it drops the sign extension.
# rule: The low 16 bits of -(-32768), as a short, are -32768.
# clause: OpenCL C, Reinterpreting Types Using as_type
[config]
kernel_name: negation_of_least_short

[test]
name: two_items
global_size: 2 0 0
arg_in: 1 buffer short[2] 65 -32768
arg_out: 0 buffer int[2] -65 -32768
!*/

kernel void negation_of_least_short(global int *out, global const short *in)
{
    uint id = get_global_id(0);
    out[id] = as_short((ushort)-in[id]);
}
