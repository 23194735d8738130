/* The two ceilings of a layer: multiply-adds in SUM, and memory traffic. */

/* 64 independent chains. The factor and the term are arguments, so that nothing can be folded. */
kernel void roofline_products(global SUM *totals, int factor, int term)
{
    SUM16 a = (SUM16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (SUM)(get_global_id(0) >> 30);
    SUM16 b = a + 16, c = a + 32, d = a + 48;
    SUM x = factor, y = term;
#pragma unroll 4
    for (int i = 0; i < ROUNDS; i++) {
        a = a * x + y;
        b = b * x + y;
        c = c * x + y;
        d = d * x + y;
    }
    a += b + c + d;
    a.lo += a.hi;
    a.lo.lo += a.lo.hi;
    totals[get_global_id(0)] = a.s0 + a.s1 + a.s2 + a.s3;
}

kernel void roofline_copy(PASS, global const int4 *restrict from, global int4 *restrict to)
{
    to[ITEM_ID] = from[ITEM_ID];
}
