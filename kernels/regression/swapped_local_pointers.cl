/*!
# NVIDIA 580 gives 0. The inner loop ends when its counter wraps, after 32 rounds.
# rule: Two pointers that are swapped an even number of times point where they did.
# clause: C99 6.8.5, Iteration statements
[config]
kernel_name: swapped_local_pointers

[test]
name: 32_swaps
local_size: 1 0 0
arg_in: 1 buffer float16[1] NULL
arg_out: 0 buffer float16[1] repeat -1
!*/

kernel void swapped_local_pointers(global float16 *restrict out, local float16 *first)
{
    local float16 second[64];
    uint id = get_local_id(0), round = 0;
    do {
        round++;
        local float16 *from = first, *to = second;
        from[id] = (float16)(-1.0f);
        for (uint step = 1; step; step *= 2) {
            local float16 *swap = from;
            from = to;
            to = swap;
        }
        out[0] = from[id];
    } while (round < 2u);
}
