/* In the order of the facts in capabilities.c. A macro that is not defined counts as 0. */
kernel void macros(global int *out)
{
    out[0] = min(__OPENCL_VERSION__, 201);
    out[1] = out[2] = out[3] = 0;
#ifdef __ENDIAN_LITTLE__
    out[1] = __ENDIAN_LITTLE__;
#endif
#ifdef __IMAGE_SUPPORT__
    out[2] = __IMAGE_SUPPORT__;
#endif
#ifdef __EMBEDDED_PROFILE__
    out[3] = __EMBEDDED_PROFILE__;
#endif
    out[4] = 8 * sizeof(size_t);
    out[5] = 8 * sizeof(out);
}
