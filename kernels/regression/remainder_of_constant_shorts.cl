/*!
# NVIDIA 580 gives 0 for the first.
# rule: A negative short keeps its sign when its vector is widened, and so does its remainder.
# clause: OpenCL C, Arithmetic Operators
[config]
kernel_name: remainder_of_constant_shorts

[test]
name: modulo_125
arg_out: 0 buffer int[8] -2 17 67 119 1 2 3 4
!*/

kernel void remainder_of_constant_shorts(global int8 *out)
{
    out[0] = (int8)(convert_int4((short4)(-2, 32767, 8192, 119)) % (int4)(125), 1, (int2)(2, 3), 4);
}
