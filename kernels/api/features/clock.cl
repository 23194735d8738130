/* The host defines READ and READ_HILO. Stores to volatile memory lie between the readings. */
kernel void read_clock(global volatile ulong *ticks, uint rounds)
{
    for (uint i = 0; i < rounds; i++) {
        ticks[2 * i] = READ();
        uint2 halves = READ_HILO();
        ticks[2 * i + 1] = upsample(halves.hi, halves.lo);
    }
}
