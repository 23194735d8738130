kernel void with_queue(global int *out, queue_t queue)
{
    *out = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{
      out[1] = 1;
    });
}
