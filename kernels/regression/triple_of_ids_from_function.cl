/*!
# Intel's CPU runtime 2026.2 gives wrong ids to 28 of the 32 work-items.
# rule: A function that is not inlined returns each work-item's own local ids in a 3-vector.
# clause: OpenCL C, Work-Item Functions
[config]
kernel_name: triple_of_ids_from_function

[test]
name: 8x2x2
dimensions: 3
global_size: 8 2 2
local_size: 8 2 2
arg_out: 0 buffer uint[32]   0   1   2   3   4   5   6   7  10  11  12  13  14  15  16  17 \
                           100 101 102 103 104 105 106 107 110 111 112 113 114 115 116 117
!*/

__attribute__((noinline)) uint3 position(void)
{
    uint3 ids;
    ids.x = get_local_id(0);
    ids.y = get_local_id(1);
    ids.z = get_local_id(2);
    return ids;
}

kernel void triple_of_ids_from_function(global uint *digits)
{
    uint3 ids = position();
    digits[get_global_id(0) + 8 * get_global_id(1) + 16 * get_global_id(2)] = ids.x + 10 * ids.y + 100 * ids.z;
}
