/* Kernels to ask questions about. They are never run. */
typedef struct {
    int a, b;
} pair;

void not_a_kernel(global int *out)
{
    out[0] = 1;
}

kernel void plain(global int *out)
{
    not_a_kernel(out);
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void sized(global int *out)
{
    local int scratch[64];
    scratch[out[0] & 63] = out[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = scratch[out[2] & 63];
}

kernel void described(global const float4 *restrict input, local volatile int *counter, constant uchar *table,
                      unsigned int count, pair both, global short *output)
{
    counter[0] = table[count] + both.a;
    output[0] = (short)input[counter[0]].x;
}
