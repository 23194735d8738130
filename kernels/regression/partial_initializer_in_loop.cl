/*!
# rusticl 22.3 crashes in clCreateKernel.
# rule: An array in a loop's body may have an initializer that leaves elements out.
# clause: C99 6.7.8, Initialization
[config]
kernel_name: partial_initializer_in_loop

[test]
name: one_round
arg_out: 0 buffer uint[1] 7
!*/

kernel void partial_initializer_in_loop(global uint *out)
{
    uint rounds = 0;
    while (1) {
        rounds++;
        uchar bytes[3] = { 31 };
        bytes[1] ^= 0;
        if (rounds)
            break;
    }
    out[get_global_id(0)] = 7;
}
