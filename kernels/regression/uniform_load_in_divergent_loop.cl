/*!
# rusticl 22.3 gives 0 to all but the work-item that loops longest.
# rule: A work-item keeps what it loaded in a loop while others go on looping.
# clause: C99 6.8.5, Iteration statements
[config]
kernel_name: uniform_load_in_divergent_loop

[test]
name: eight_items
global_size: 8 0 0
local_size: 8 0 0
arg_in: 1 buffer uint[1] 77
arg_out: 0 buffer uint[8] repeat 77
!*/

kernel void uniform_load_in_divergent_loop(global uint *results, global const uint *source)
{
    uint loaded = 5, round = 0;
    do {
        loaded = *source;
        round++;
    } while (round < get_global_id(0));
    results[get_global_id(0)] = loaded;
}
