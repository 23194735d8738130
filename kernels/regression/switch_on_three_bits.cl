/*!
# Oclgrind 21.10 takes neither case in some work-items.
# rule: A switch on the low bits of a value takes the case with those bits.
# clause: C99 6.8.4.2, The switch statement
[config]
kernel_name: switch_on_three_bits

[test]
name: twelve_items
global_size: 12 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[12] repeat 0
arg_out: 0 buffer uint[12] 0 7 0 7 0 0 0 0 0 7 0 7
!*/

kernel void switch_on_three_bits(global uint *marks)
{
    uint id = get_global_id(0);
    switch (id & 7) {
    case 3:
    case 1:
        marks[id] = 7;
    }
}
