kernel void macros(global int *out)
{
    out[0] = FP_ILOGB0;
    out[1] = FP_ILOGBNAN;
}
