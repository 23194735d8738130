/* 1 + x + ... + x^5 in float, where every step is exact whatever the optimization options. */
int geometric_sum(int x)
{
    float sum = 0.0f;
    for (int i = 0; i <= 5; i++)
        sum = sum * x + 1.0f;
    return (int)sum;
}

/* Stores VALUE, an expression from the prelude. `three` is made from the poison, so it cannot be folded. */
kernel void value(global int *out)
{
    int three = out[0] & 7;
    out[0] = VALUE + (three - 3);
}
