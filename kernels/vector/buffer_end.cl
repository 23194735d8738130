/* Each kernel copies the last `width` elements of a buffer through one vector. */
/* clang-format off */
#define COPY(load, store, n) case n: store##n(load##n(0, in + count - n), 0, out); break;

#define COPY_LAST(type, load, store)                                                          \
    kernel void last_##type(global const type *in, uint count, global type *out, uint width) \
    {                                                                                         \
        switch (width) {                                                                      \
            COPY(load, store, 2)                                                              \
            COPY(load, store, 3)                                                              \
            COPY(load, store, 4)                                                              \
            COPY(load, store, 8)                                                              \
            COPY(load, store, 16)                                                             \
        }                                                                                     \
    }
/* clang-format on */

COPY_LAST(uchar, vload, vstore)
COPY_LAST(ushort, vload, vstore)
COPY_LAST(uint, vload, vstore)
COPY_LAST(float, vload, vstore)
COPY_LAST(half, vload_half, vstore_half)
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
COPY_LAST(ulong, vload, vstore)
#endif
