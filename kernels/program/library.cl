/* One unit of a program that is linked from two; caller.cl is the other. Both have a static `scale`. */
constant int offsets[4] = { 10, 20, 30, 40 };

static int scale(int x)
{
    return 7 * x;
}

int scaled_sum(int4 x, global const int *extra)
{
    return scale(x.x + x.y + x.z + x.w) + abs(*extra);
}
