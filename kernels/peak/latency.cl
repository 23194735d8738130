/* A cycle through all of `mask` + 1 nodes, in an order that prefetchers do not follow. */
kernel void peak_link(PASS, global uint *nodes, uint mask)
{
    uint node = ITEM_ID;
    nodes[node * NODE_WORDS] = ((node * MULTIPLIER + INCREMENT) & mask) * NODE_WORDS;
}

/* One work-item, whose every load waits for the one before. */
kernel void peak_chase(global uint *out, global const uint *nodes, uint at, uint rounds)
{
    uint sum = 0;
    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (int step = 0; step < UNROLL; step++) {
            at = nodes[at];
            sum += at + 1;
        }
    }
    out[0] = at;
    out[1] = sum;
}
