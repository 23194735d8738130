/*!
# PoCL 7.1 gives 0: the load passes the store.
# rule: A load gives what was stored before the loop that lies between them.
# clause: C99 6.5.16.2, Compound assignment
[config]
kernel_name: load_after_private_loop

[test]
name: one_item
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1234
arg_in: 1 buffer uint[1] 0
!*/

kernel void load_after_private_loop(global uint *out, global uint *data)
{
    uint id = get_global_id(0);
    data[id] ^= 1234;
    char zeros[3];
    for (int i = 0; i < 3; i++)
        zeros[i] = 0;
    out[id] += data[id];
    out[id] = out[id] + zeros[0];
}
