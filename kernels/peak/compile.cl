/* A small kernel of the usual kind: a loop, a barrier and builtins. STAMP makes its source new. */
kernel void peak_stamped(global uint *out)
{
    local uint mixed[1];
    uint id = get_global_id(0), x = STAMP;
    for (uint i = 0; i < id; i++)
        x = rotate(x, 5u) + mul_hi(x, 0x9E3779B1u) + i;
    mixed[0] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = mixed[0];
}
