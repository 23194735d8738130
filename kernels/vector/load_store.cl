/*
 * vloadN and vstoreN within a window of elements. 48 work-items in a row try every misalignment with three
 * offsets; for loads they share a window. The prelude gives the numbers of the spaces, and WITH_GENERIC or
 * not.
 */
#define WINDOW 64
#define SHIFT (get_global_id(0) % 16)
#define OFFSET (get_global_id(0) / 16 % 3)

#define LOAD(T, n, p) *(global T##n *)vector = vload##n(OFFSET, (p) + SHIFT)
#define STORE(T, n, p) vstore##n(*(global const T##n *)vector, OFFSET, (p) + SHIFT)

#define ANY_WIDTH(access, T, p)                                                                              \
    switch (width) {                                                                                         \
    case 2: access(T, 2, p); break;                                                                          \
    case 3: access(T, 3, p); break;                                                                          \
    case 4: access(T, 4, p); break;                                                                          \
    case 8: access(T, 8, p); break;                                                                          \
    case 16: access(T, 16, p); break;                                                                        \
    }

#ifdef WITH_GENERIC
#define ANY_SPACE(access, T)                                                                                 \
    T *generic_window = space == GLOBAL ? (T *)window : space == LOCAL ? (T *)in_local : (T *)in_private;    \
    ANY_WIDTH(access, T, generic_window)
#else
#define ANY_SPACE(access, T)                                                                                 \
    if (space == GLOBAL) {                                                                                   \
        ANY_WIDTH(access, T, window)                                                                         \
    } else if (space == LOCAL) {                                                                             \
        ANY_WIDTH(access, T, in_local)                                                                       \
    } else if (space == PRIVATE) {                                                                           \
        ANY_WIDTH(access, T, in_private)                                                                     \
    }
#endif

#define PREPARE(T, window_number)                                                                            \
    global T *window = windows + (window_number) * WINDOW, *vector = vectors + get_global_id(0) * 16;        \
    local T *in_local = scratch + get_local_id(0) * WINDOW;                                                  \
    T in_private[WINDOW];                                                                                    \
    for (uint i = 0; i < WINDOW; i++) {                                                                      \
        in_local[i] = in_private[i] = window[i];                                                             \
    }

#define KERNELS(T)                                                                                           \
    kernel void load_##T(global T *windows, global T *vectors, local T *scratch, uint space, uint width,     \
                         constant T *constants)                                                              \
    {                                                                                                        \
        PREPARE(T, get_global_id(0) / 48)                                                                    \
        if (space == CONSTANT) {                                                                             \
            ANY_WIDTH(LOAD, T, constants + get_global_id(0) / 48 * WINDOW)                                   \
        } else {                                                                                             \
            ANY_SPACE(LOAD, T)                                                                               \
        }                                                                                                    \
    }                                                                                                        \
                                                                                                             \
    kernel void store_##T(global T *windows, global T *vectors, local T *scratch, uint space, uint width)    \
    {                                                                                                        \
        PREPARE(T, get_global_id(0))                                                                         \
        ANY_SPACE(STORE, T)                                                                                  \
        for (uint i = 0; i < WINDOW; i++)                                                                    \
            window[i] = space == LOCAL ? in_local[i] : space == PRIVATE ? in_private[i] : window[i];         \
    }

EACH_TYPE(KERNELS)
