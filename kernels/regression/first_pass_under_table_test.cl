/*!
# NVIDIA 580 crashes in its compiler.
# rule: A loop whose first pass takes another branch builds, and takes it once.
# clause: C99 6.8.5, Iteration statements
[config]
kernel_name: first_pass_under_table_test

[test]
name: two_passes
arg_in: 0 buffer uint[1] 3
arg_in: 1 uint 4
arg_in: 2 uint 2
arg_out: 0 buffer uint[1] 3
!*/

constant int table[2][2] = { { -15275347 } };

kernel void first_pass_under_table_test(global uint *out, uint addend, uint passes)
{
    char bits = 3;
    if (table[passes % 2][0]) {
        for (int i = 0; i < passes; i++) {
            if (i) {
            } else {
                if (passes == 1)
                    out[0] += addend;
                bits ^= -63;
            }
        }
    }
}
