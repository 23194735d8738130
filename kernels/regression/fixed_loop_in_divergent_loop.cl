/*!
# PoCL 7.1 gives the first work-item as many rounds as the last.
# rule: Each work-item leaves a loop by its own condition, also around an inner loop that all run alike.
# clause: C99 6.8.5, Iteration statements
[config]
kernel_name: fixed_loop_in_divergent_loop

[test]
name: three_items
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 buffer uint[3] 1 1 1
arg_out: 0 buffer uint[3] 33 33 1089
arg_out: 1 buffer int4[3] repeat 1 2 3 4
!*/

kernel void fixed_loop_in_divergent_loop(global uint *powers, global int4 *last)
{
    uint id = get_global_id(0), round = 0;
    int4 value = (int4)(4, 3, -6, 29);
    do {
        round++;
        powers[id] = powers[id] * 33;
        for (uint i = 0; i < 3u; i++)
            value = (int4)(1, 2, 3, 4);
    } while (round < get_local_id(0));
    last[id] = value;
}
