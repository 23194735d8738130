/*
 * Runs many instances of a litmus test at once. A job is the number of a thread's code and that of an
 * instance.
 *
 * The prelude gives THREADS, the labels of the switch; SPACE; IN_LOCAL; and LEGACY for OpenCL C 1.x.
 */
#ifdef LEGACY
typedef uint cell;
#define INITIALIZE(p) *(p) = 0
#define PEEK(p, scope) atomic_or(p, 0)
#define ARRIVE(p, scope) atomic_inc(p)
#else
typedef atomic_uint cell;
#define INITIALIZE(p) atomic_init(p, 0)
#define PEEK(p, scope) atomic_load_explicit(p, memory_order_relaxed, scope)
#define ARRIVE(p, scope) atomic_fetch_add_explicit(p, 1, memory_order_relaxed, scope)
#endif

/* Lines up the threads of an instance if they run side by side. It gives up soon, so it needs no progress. */
#define MEET(threads, scope)                                                                                 \
    ARRIVE(arrived, scope);                                                                                  \
    for (uint tries = 0; tries < patience && PEEK(arrived, scope) < threads; tries++)

/* There are `instances` of each of x, y and `arrived`. Those of the next group lie `stride` further on. */
kernel void litmus(global uint *memory, local cell *copy, global const uint2 *jobs, global uint2 *seen,
                   uint rounds, uint instances, uint stride, uint patience)
{
    global uint *own = memory + get_group_id(0) * stride;
#ifdef IN_LOCAL
    local cell *cells = copy;
    for (uint i = get_local_id(0); i < stride; i += get_local_size(0))
        INITIALIZE(cells + i);
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global cell *cells = (global cell *)own;
#endif

    for (uint round = 0; round < rounds; round++) {
        const size_t n = round * get_global_size(0) + get_global_id(0);
        volatile SPACE cell *x = cells + jobs[n].y, *y = x + instances, *arrived = y + instances;
        uint2 loaded = 0;
        switch (jobs[n].x) {
            THREADS
        }
        seen[n] = loaded;
    }

#ifdef IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < stride; i += get_local_size(0))
        own[i] = PEEK(cells + i, memory_scope_work_group);
#endif
}
