/* Four chains of ROUNDS multiply-adds. The factor is an argument, so that nothing can be folded. */
kernel void speed_trial(global float *out, float factor)
{
    float a = (float)get_global_id(0), b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 16
    for (int i = 0; i < ROUNDS; i++) {
        a = a * factor + factor;
        b = b * factor + factor;
        c = c * factor + factor;
        d = d * factor + factor;
    }
    out[get_global_id(0)] = a + b + c + d;
}
