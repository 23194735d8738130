/*!
# rusticl 22.3 gives 107, as if the body had not run.
# rule: The body of a do loop runs once before its condition is tested.
# clause: C99 6.8.5.2, The do statement
[config]
kernel_name: single_round_of_do_loop

[test]
name: one_item
arg_in: 0 buffer uchar[1] 0
arg_out: 0 buffer uchar[1] 153
!*/

kernel void single_round_of_do_loop(global uchar *out)
{
    uchar value = 107;
    do
        value ^= 242;
    while (get_global_id(0));
    out[0] ^= value;
}
