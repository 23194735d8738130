/* See library.cl. Stores 7 * (3 + 1 + 2 + 4) + 5 + 100 * 3 + 40 = 415. */
extern constant int offsets[4];
int scaled_sum(int4 x, global const int *extra);

static int scale(int x)
{
    return 100 * x;
}

kernel void value(global int *out)
{
    int three = out[0] & 7;
    out[0] = -5;
    out[0] = scaled_sum((int4)(three, 1, 2, 4), out) + scale(three) + offsets[three];
}
