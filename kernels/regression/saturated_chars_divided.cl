/*!
# NVIDIA 580 gives 0 for -2 / -1.
# rule: Each component of a vector is divided by its own divisor.
# clause: OpenCL C, Arithmetic Operators
[config]
kernel_name: saturated_chars_divided

[test]
name: minus_two
arg_in: 0 buffer char4[1] 0 0 0 0
arg_in: 1 uint 2
arg_out: 0 buffer char4[1] 2 -1 0 52
!*/

kernel void saturated_chars_divided(global char4 *out, uint n)
{
    char4 v = (char4)(7, -6, 90, 52);
    v.zyx = sub_sat((char3)(0), (char3)(n)) / (char3)(127, 2, -1);
    out[get_global_id(0)] ^= v;
}
