/* Kernels that use all of a limit. Each adds up what it was given, weighted by position. */

#ifdef WORDS
typedef struct {
    uint words[WORDS];
} block;

kernel void sum_parameter(global uint *out, block given)
{
    uint sum = 0;
    for (uint i = 0; i < WORDS; i++)
        sum += given.words[i] * (i + 1);
    *out = sum;
}
#elif defined(PARAMETERS)
kernel void sum_arguments(global uint *out PARAMETERS)
{
    *out = SUM;
}
#else
/* Reads `count` words, `step` apart. */
kernel void sum_constant(global uint *out, constant uint *given, uint count, uint step)
{
    uint sum = 0;
    for (uint i = 0; i < count; i++)
        sum += given[i * step + step - 1] * (i + 1);
    *out = sum;
}
#endif
