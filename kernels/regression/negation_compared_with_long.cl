/*!
# rusticl 22.3 takes -590914501 to be greater than -8.
# rule: A negated int keeps its sign when it is widened to long.
# clause: C99 6.3.1.8, Usual arithmetic conversions
[config]
kernel_name: negation_compared_with_long

[test]
name: one_item
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 buffer int[1] 590914501
!*/

kernel void negation_compared_with_long(global uint *out, global const int *in)
{
    if (0 - in[0] > -8L)
        out[0] += 1;
}
