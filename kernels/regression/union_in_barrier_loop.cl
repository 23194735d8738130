/*!
# PoCL 3.1 gives 635 for element 5. The first step fills a private union; the others shift it along the group.
# rule: A private union keeps its value across the barriers of a loop whose first pass takes another branch.
# clause: OpenCL C, Synchronization Functions
[config]
kernel_name: union_in_barrier_loop

[test]
name: three_steps
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[8] 0 100 200 300 400 500 600 700
arg_in: 1 int 3 # steps
arg_in: 2 int 3 # depth
arg_in: 3 int 6 # busy
arg_out: 0 buffer int[8] 1634 3334 5034 6734 8434 592 140 140
!*/

kernel void union_in_barrier_loop(global int *values, int steps, int depth, int busy)
{
    local int4 edges[8];
    union {
        int lane[4];
        int4 whole;
    } queue;
    int id = get_local_id(0);
    queue.whole = (int4)(7);
    for (int step = 0; step < steps; step++) {
        if (step == 0) {
            for (int k = 0; k < depth; k++)
                if (id < busy)
                    queue.lane[k] = values[id] + k;
        } else {
            edges[id].x = queue.whole.x;
            queue.whole = (int4)(queue.whole.yzw, 7);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (id + 1 < busy)
                queue.whole.w = edges[id + 1].x;
            else if (id < busy)
                queue.lane[depth - 1] = step;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    values[id] = queue.lane[0] + 3 * queue.lane[1] + 5 * queue.lane[2] + 11 * queue.lane[3];
}
