/* The prelude gives VALUE, ADD and IN_LOCAL. `mask` is 0 where all meet on one cell, else all ones. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

/* Each work-item adds up what it was returned, which shows that every addition took place. */
kernel void count_up(global VALUE *cells, local VALUE *copy, global VALUE *sums, uint rounds, uint mask)
{
#ifdef IN_LOCAL
    copy[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    volatile local VALUE *cell = copy + (get_local_id(0) & mask);
#else
    volatile global VALUE *cell = cells + (get_global_id(0) & mask);
#endif

    /* An amount that the compiler can see to be the same for all would let it merge neighbours' calls. */
    const VALUE amount = sums[get_global_id(0)];
    VALUE sum = 0;
    for (uint round = 0; round < rounds; round += 4)
        sum += ADD(cell, amount) + ADD(cell, amount) + ADD(cell, amount) + ADD(cell, amount);
    sums[get_global_id(0)] = sum;

#ifdef IN_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_global_id(0)] = copy[get_local_id(0)];
#endif
}
