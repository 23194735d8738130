/* Reads a pixel, replaces it, and reads it again. */
#define REPLACE(suffix)                                                                                      \
    kernel void replace_##suffix(read_write IMAGE image, global const int4 *places, uint count,              \
                                 global const uint4 *colors, global uint4 *before, global uint4 *after)      \
    {                                                                                                        \
        size_t n = get_global_id(0);                                                                         \
        if (n >= count)                                                                                      \
            return;                                                                                          \
        before[n] = TO_BITS_##suffix(read_image##suffix(image, AT(places[n])));                              \
        write_image##suffix(image, AT(places[n]), FROM_BITS_##suffix(colors[n]));                            \
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);           \
        after[n] = TO_BITS_##suffix(read_image##suffix(image, AT(places[n])));                               \
    }

FOR_EACH_SUFFIX(REPLACE)
