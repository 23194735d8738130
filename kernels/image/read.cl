#define READ(suffix)                                                                                         \
    kernel void read_##suffix(read_only IMAGE image, global const int4 *places, uint count,                  \
                              global uint4 *colors)                                                          \
    {                                                                                                        \
        size_t n = get_global_id(0);                                                                         \
        if (n < count)                                                                                       \
            colors[n] = TO_BITS_##suffix(read_image##suffix(image, AT(places[n])));                          \
    }

FOR_EACH_SUFFIX(READ)
