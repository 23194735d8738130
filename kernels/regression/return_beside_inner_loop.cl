/*!
# PoCL 7.1 stores 0: the first work-item's value comes from the branch that it never takes.
# rule: A work-item that returns from within a loop leaves the others to go on.
# clause: C99 6.8.6.4, The return statement
[config]
kernel_name: return_beside_inner_loop

[test]
name: second_returns
global_size: 2 0 0
local_size: 2 0 0
arg_in: 1 uint 4
arg_out: 0 buffer int[1] 77
!*/

constant int table[4][2] = { { 5 } };

kernel void return_beside_inner_loop(global int *out, uint rounds)
{
    int value = 77;
    uint round = 0;
    while (round < rounds) {
        round++;
        if (round <= 0xfc187de2u) {
            if (get_local_id(0))
                return;
        } else {
            uint places[3];
            for (size_t i = 0; i < 3; i++)
                places[i] = 0;
            value = table[1][places[2]];
        }
    }
    out[0] = value;
}
