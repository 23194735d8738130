/*!
# rusticl 22.3 crashes while it generates this kernel's code.
# rule: A loop may take the lesser of two chars, under a branch that is never taken.
# clause: C99 6.5.15, Conditional operator
[config]
kernel_name: char_minimum_in_loop

[test]
name: branch_not_taken
arg_in: 0 buffer uint[1] 5
arg_out: 0 buffer uint[1] 5
arg_in: 1 uint 0
arg_in: 2 buffer ushort[1] 0
!*/

kernel void char_minimum_in_loop(global uint *out, uint taken, global ushort *data)
{
    char least = -1;
    uint bits = 0x80000000u;
    for (int i = 0; i < 4u; i++) {
        if (taken) {
            least = 1 < (char)bits ? 1 : (char)bits;
            out[0] += least;
        }
        bits ^= data[0];
    }
}
