#define SAMPLE(name, suffix, PLACE)                                                                          \
    kernel void name##_##suffix(read_only IMAGE image, global const PLACE *places, uint count,               \
                                global uint4 *colors, sampler_t sampler)                                     \
    {                                                                                                        \
        size_t n = get_global_id(0);                                                                         \
        if (n < count)                                                                                       \
            colors[n] = TO_BITS_##suffix(read_image##suffix(image, sampler, AT(places[n])));                 \
    }
#define SAMPLE_BOTH_WAYS(suffix) SAMPLE(sample, suffix, float4) SAMPLE(sample_integer, suffix, int4)

FOR_EACH_SUFFIX(SAMPLE_BOTH_WAYS)
