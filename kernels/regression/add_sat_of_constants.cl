/*!
# rusticl 22.3 lets the sum wrap when it folds it.
# rule: add_sat saturates whether its operands are constants or not.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: add_sat_of_constants

[test]
name: below_least
arg_in: 1 int -2000000000
arg_out: 0 buffer int[2] -2147483648 -2147483648
!*/

kernel void add_sat_of_constants(global int *sums, int operand)
{
    sums[0] = add_sat(-2000000000, -2000000000);
    sums[1] = add_sat(operand, operand);
}
