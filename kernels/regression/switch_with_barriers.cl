/*!
# PoCL 7.1 aborts when it generates this kernel's code.
# rule: A switch may hold barriers and fall through, if all work-items take the same path.
# clause: OpenCL C, Synchronization Functions
[config]
kernel_name: switch_with_barriers

[test]
name: falls_through
arg_in: 0 buffer uint[1] 10
arg_in: 1 uint 0
arg_out: 0 buffer uint[1] 13
!*/

kernel void switch_with_barriers(global uint *totals, uint selector)
{
    global uint *total = totals + get_global_id(0);
    switch (selector) {
    case 0:
        barrier(CLK_LOCAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
    case 4:
        *total += 3;
    }
}
