/*!
# rusticl 26.1 on zink compiles a kernel with a required group size before it knows the argument's size.
# rule: A local argument has the size that it was set to.
# clause: API, Setting Kernel Arguments
[config]
kernel_name: local_argument_in_required_group

[test]
name: four_items
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] 11 22 33 44
arg_out: 0 buffer int[4] 44 33 22 11
arg_in: 1 buffer int[1024] NULL
!*/

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void local_argument_in_required_group(global int *data,
                                                                                            local int *shared)
{
    uint id = get_local_id(0);
    shared[256 * id] = data[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = shared[256 * (3 - id)];
}
