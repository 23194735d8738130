/*!
# NVIDIA 580 gives the input in place of 0 where that is negative: it loses the negation.
# rule: min of three values, one of them negated, is the least of them.
# clause: OpenCL C, Integer Functions
[config]
kernel_name: min_of_negation_in_loop

[test]
name: both_signs
global_size: 2 0 0
arg_in: 1 buffer int[2] 6 -1306392827
arg_out: 0 buffer int[2] -6 0
!*/

kernel void min_of_negation_in_loop(global int *out, global const int *in)
{
    uint id = get_global_id(0);
    int row[2] = { 0 };
    for (int i = 0; i < 6u; i++)
        row[1] = min(min(row[1], 0), 0 - in[id]);
    out[id] = row[1];
}
