/*
 * Calls a builtin `turns` times, on operands that change each time, and adds up the bits of its results.
 * The prelude defines CALL over a, b, c and p; the types A, B, C, RESULT and STORED, each with an unsigned
 * type like A_BITS; and for each argument, like A_CHANGE(turn), the bits that each turn flips.
 */
#define JOINED(x, y) x##y
#define AS(type, value) JOINED(as_, type)(value)

kernel void throughput(global const A_BITS *as, global const B_BITS *bs, global const C_BITS *cs,
                       global RESULT_BITS *result_sums, global STORED_BITS *stored_sums, uint mask,
                       uint turns)
{
    const uint i = get_global_id(0);
    const A_BITS a_bits = as[i & mask];
    const B_BITS b_bits = bs[i & mask];
    const C_BITS c_bits = cs[i & mask];
    RESULT_BITS result_sum = 0;
    STORED_BITS stored_sum = 0;
    for (uint turn = 0; turn < turns; turn++) {
        const A a = AS(A, (A_BITS)(a_bits ^ A_CHANGE(turn)));
        const B b = AS(B, (B_BITS)(b_bits ^ B_CHANGE(turn)));
        const C c = AS(C, (C_BITS)(c_bits ^ C_CHANGE(turn)));
        STORED stored = 0, *p = &stored;
        const RESULT result = CALL;
        result_sum += AS(RESULT_BITS, result);
        stored_sum += AS(STORED_BITS, stored);
    }
    result_sums[i] = result_sum;
#if STORES
    stored_sums[i] = stored_sum;
#endif
}
