/*!
# rusticl 22.3 gives +0: it folds the product without looking at the other operand.
# rule: Zero times a negative number is a negative zero, unless a build option says otherwise.
# clause: OpenCL C, Edge Case Behavior
[config]
kernel_name: zero_times_negative

[test]
name: sign_bit
arg_in: 1 buffer float[1] -3.5
arg_out: 0 buffer uint[1] 0x80000000
!*/

kernel void zero_times_negative(global uint *bits, global const float *in)
{
    bits[0] = as_uint(0.0f * in[0]);
}
