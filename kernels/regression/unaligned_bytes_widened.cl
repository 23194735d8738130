/*!
# PoCL 7.1 on CUDA reads the 16 bytes as four aligned words, and aborts on the misaligned address.
# rule: vload16 needs only the alignment of an element.
# clause: OpenCL C, Vector Data Load and Store Functions
[config]
kernel_name: unaligned_bytes_widened

[test]
name: odd_address
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 200
arg_in: 1 buffer uchar[17] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 200
arg_in: 2 int 1
!*/

kernel void unaligned_bytes_widened(global int16 *out, global const uchar *in, int offset)
{
    *out = convert_int16(vload16(0, in + offset));
}
