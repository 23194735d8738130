/*!
# NVIDIA 580 gives 0 for the char -118, which as a ushort is 65418, a multiple of 3.
# rule: A negative char becomes a ushort by its value, modulo 65536.
# clause: C99 6.3.1.3, Signed and unsigned integers
[config]
kernel_name: remainder_of_widened_char

[test]
name: both_signs
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 buffer ushort[2] 19770 18826
arg_out: 0 buffer uint[2] 0 65418
!*/

__attribute__((noinline)) ushort multiple_or_zero(char x)
{
    ushort wide = x;
    while (wide % 3)
        wide = 0;
    return wide;
}

__attribute__((noinline)) ushort pass_on(char x)
{
    return multiple_or_zero(x);
}

kernel void remainder_of_widened_char(global uint *out, global const ushort *in)
{
    uint id = get_local_id(0);
    out[id] = pass_on(as_char((uchar)in[id]));
}
