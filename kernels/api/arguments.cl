/* Kernels that are given wrong arguments and sizes, and are asked about themselves. */
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(global uint *data, uint addend)
{
    data[get_global_id(0)] += addend;
}

kernel void with_local(global uint *data, local uint *scratch)
{
    scratch[get_local_id(0)] = data[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[1] = scratch[0];
}

#ifdef __IMAGE_SUPPORT__
kernel void with_images(read_only image2d_t from, write_only image2d_t to, sampler_t sampler)
{
    write_imageui(to, (int2)(0), read_imageui(from, sampler, (int2)(0)));
}
#endif
