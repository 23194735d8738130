/*!
# rusticl 22.3 gives the second work-item the value that only the first should keep.
# rule: A continue that one work-item takes skips nothing in another.
# clause: C99 6.8.6.2, The continue statement
[config]
kernel_name: continue_before_member_store

[test]
name: first_continues
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer long[2] 3 -2
arg_in: 1 buffer int[2] 40000 7
!*/

struct record {
    long3 wide;
    int3 narrow;
};

kernel void continue_before_member_store(global long *out, global const int *in)
{
    uint id = get_global_id(0);
    struct record own = { (long3)(1, 2, 3) };
    for (int i = 0; i < 1u; i++) {
        if (32767L < in[id])
            continue;
        own.wide ^= (long3)(-3);
    }
    out[id] = own.wide.z;
}
