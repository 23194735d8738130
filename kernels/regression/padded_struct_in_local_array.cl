/*!
# rusticl 22.3 gives 0 in the second work-item.
# rule: A struct with padding keeps its members when it is copied to local memory and back.
# clause: C99 6.5.16.1, Simple assignment
[config]
kernel_name: padded_struct_in_local_array

[test]
name: two_items
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer uint[2] 0 1
!*/

struct record {
    uchar first;
    short middle[3];
    uchar last;
};

kernel void padded_struct_in_local_array(global uint *firsts)
{
    local struct record records[2];
    uint lid = get_local_id(0), gid = get_global_id(0);
    struct record own = { gid };
    records[lid] = own;
    own = records[lid];
    firsts[gid] = own.first;
}
