/*
 * Arithmetic with no memory traffic. The prelude defines VALUE (a scalar or vector type), WIDTH, CHAINS,
 * UNROLL, STEP(x), and CONVERT and CONVERT_BACK (from and to as many uints).
 */
#define JOIN(a, b) a##b
#define JOINED(a, b) JOIN(a, b)

#if WIDTH == 1
#define WORDS uint
#define LOAD(pointer) (*(pointer))
#else
#define WORDS JOINED(uint, WIDTH)
#define LOAD(pointer) JOINED(vload, WIDTH)(0, pointer)
#endif

/* The chains are independent, which hides each operation's latency. Every step changes the result. */
uint run_chains(global const uint *seeds, VALUE a, VALUE b, uint rounds)
{
    VALUE x[CHAINS];
#pragma unroll
    for (int chain = 0; chain < CHAINS; chain++)
        x[chain] = CONVERT(LOAD(seeds + chain * WIDTH));

    for (uint round = 0; round < rounds; round++) {
#pragma unroll
        for (int step = 0; step < UNROLL; step++) {
#pragma unroll
            for (int chain = 0; chain < CHAINS; chain++)
                x[chain] = STEP(x[chain]);
        }
    }

    union {
        WORDS all;
        uint lanes[WIDTH];
    } sums = { (WORDS)0 };
#pragma unroll
    for (int chain = 0; chain < CHAINS; chain++)
        sums.all += CONVERT_BACK(x[chain]);
    uint sum = 0;
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        sum += sums.lanes[lane];
    return sum;
}

kernel void peak_compute(global uint *out, global const uint *seeds, uint period, uint multiplier,
                         uint addend, uint rounds)
{
    uint id = get_global_id(0);
    VALUE a = CONVERT((WORDS)multiplier), b = CONVERT((WORDS)addend);
    out[id] = id + run_chains(seeds + id % period, a, b, rounds);
}
