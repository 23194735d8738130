#define WRITE(suffix)                                                                                        \
    kernel void write_##suffix(write_only IMAGE image, global const int4 *places, uint count,                \
                               global const uint4 *colors)                                                   \
    {                                                                                                        \
        size_t n = get_global_id(0);                                                                         \
        if (n < count)                                                                                       \
            write_image##suffix(image, AT(places[n]), FROM_BITS_##suffix(colors[n]));                        \
    }

FOR_EACH_SUFFIX(WRITE)
