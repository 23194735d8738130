/* The scalar part of OpenCL C in GNU C, for groups of one work-item. It shares no code with the interpreter.
 */
#include <fenv.h>
#include <stdio.h>
#include <string.h>
#include <tgmath.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef __int128 wide;

#define kernel
#define global
#define local
#define constant const
#define barrier(flags) (void)0

static size_t group[3], groups[3], offset[3];
#define get_global_id(d) (offset[d] + group[d])
#define get_group_id(d) group[d]
#define get_global_size(d) groups[d]
#define get_num_groups(d) groups[d]
#define get_global_offset(d) offset[d]
#define get_local_id(d) ((size_t)0)
#define get_local_size(d) ((size_t)1)
#define LAUNCH(call)                                                                                         \
    for (group[2] = 0; group[2] < groups[2]; group[2]++)                                                     \
        for (group[1] = 0; group[1] < groups[1]; group[1]++)                                                 \
            for (group[0] = 0; group[0] < groups[0]; group[0]++)                                             \
    call

/* The operands as a, b and c, of type T. */
#define WITH(x, y, z, value)                                                                                 \
    ({                                                                                                       \
        __auto_type a = (x);                                                                                 \
        __auto_type b = (y);                                                                                 \
        __auto_type c = (z);                                                                                 \
        typedef __typeof__(a) T;                                                                             \
        value;                                                                                               \
    })
#define BITS (8 * (int)sizeof(T))
#define LEAST ((T) - 1 < 0 ? -((wide)1 << (BITS - 1)) : 0)
#define GREATEST (LEAST + ((wide)1 << BITS) - 1)
#define SATURATED(value) (T)((value) < LEAST ? LEAST : (value) > GREATEST ? GREATEST : (value))
#define RAW(x) ((ulong)(x) << (64 - BITS) >> (64 - BITS))
#define UNSIGNED(x)                                                                                          \
    _Generic((char(*)[sizeof(T)])0,                                                                          \
        char(*)[1]: (uchar)(x),                                                                              \
        char(*)[2]: (ushort)(x),                                                                             \
        char(*)[4]: (uint)(x),                                                                               \
        default: (ulong)(x))
#define HIGH ((T) - 1 < 0 ? (T)((wide)a * b >> BITS) : (T)((unsigned __int128)a * b >> BITS))

#define min(x, y) WITH(x, y, 0, (T)(b < a ? b : a))
#define max(x, y) WITH(x, y, 0, (T)(a < b ? b : a))
#define clamp(x, y, z) WITH(x, y, z, (T)(b > c ? (__builtin_trap(), 0) : a < b ? b : a > c ? c : a))
#define select(x, y, z) WITH(x, y, z, (T)(c ? b : a))
#define step(x, y) WITH(x, y, 0, (T)(b < a ? 0 : 1))
#define bitselect(x, y, z) WITH(x, y, z, (T)(a ^ ((a ^ b) & c)))
#define abs(x) WITH(x, 0, 0, UNSIGNED(a < 0 ? -(wide)a : a))
#define abs_diff(x, y) WITH(x, y, 0, UNSIGNED(a < b ? (wide)b - a : (wide)a - b))
#define add_sat(x, y) WITH(x, y, 0, SATURATED((wide)a + b))
#define sub_sat(x, y) WITH(x, y, 0, SATURATED((wide)a - b))
#define mad_sat(x, y, z) WITH(x, y, z, (T)((T) - 1 > 0 && HIGH ? GREATEST : SATURATED((wide)a * b + c)))
#define hadd(x, y) WITH(x, y, 0, (T)(((wide)a + b) >> 1))
#define rhadd(x, y) WITH(x, y, 0, (T)(((wide)a + b + 1) >> 1))
#define clz(x) WITH(x, 0, 0, (T)(a ? __builtin_clzl(RAW(a)) - 64 + BITS : BITS))
#define popcount(x) WITH(x, 0, 0, (T)__builtin_popcountl(RAW(a)))
#define rotate(x, y)                                                                                         \
    WITH(x, y, 0, (T)(((unsigned __int128)RAW(a) << BITS | RAW(a)) >> (BITS - RAW(b) % BITS)))
#define mul_hi(x, y) WITH(x, y, 0, (T)HIGH)
#define mad_hi(x, y, z) WITH(x, y, z, (T)(HIGH + c))
#define mul24(x, y) ((x) * (y))
#define mad24(x, y, z) ((x) * (y) + (z))
#define JOINED (a * ((wide)1 << BITS) + b)
#define upsample(x, y)                                                                                       \
    WITH(x, y, 0,                                                                                            \
         _Generic(a,                                                                                         \
             char: (short)JOINED,                                                                            \
             uchar: (ushort)JOINED,                                                                          \
             short: (int)JOINED,                                                                             \
             ushort: (uint)JOINED,                                                                           \
             int: (long)JOINED,                                                                              \
             default: (ulong)JOINED))

#define ATOMIC(pointer, y, z, value)                                                                         \
    ({                                                                                                       \
        __auto_type cell = (pointer);                                                                        \
        WITH(*cell, y, z, (*cell = (T)(value), a));                                                          \
    })
#define atomic_add(p, y) ATOMIC(p, y, 0, (wide)a + b)
#define atomic_sub(p, y) ATOMIC(p, y, 0, (wide)a - b)
#define atomic_inc(p) atomic_add(p, 1)
#define atomic_dec(p) atomic_sub(p, 1)
#define atomic_min(p, y) ATOMIC(p, y, 0, b < a ? b : a)
#define atomic_max(p, y) ATOMIC(p, y, 0, b > a ? b : a)
#define atomic_and(p, y) ATOMIC(p, y, 0, a &b)
#define atomic_or(p, y) ATOMIC(p, y, 0, a | b)
#define atomic_xor(p, y) ATOMIC(p, y, 0, a ^ b)
#define atomic_xchg(p, y) ATOMIC(p, y, 0, b)
#define atomic_cmpxchg(p, y, z) ATOMIC(p, y, z, a == b ? c : a)

#define AS(type, x)                                                                                          \
    ({                                                                                                       \
        __auto_type from = (x);                                                                              \
        type to;                                                                                             \
        _Static_assert(sizeof to == sizeof from, "");                                                        \
        memcpy(&to, &from, sizeof to);                                                                       \
        to;                                                                                                  \
    })
#define ROUNDED(type, mode, x, conversion)                                                                   \
    ({                                                                                                       \
        volatile long double from = (x);                                                                     \
        fesetround(mode);                                                                                    \
        volatile type to = conversion(from);                                                                 \
        fesetround(FE_TONEAREST);                                                                            \
        (type) to;                                                                                           \
    })
#define TO_FLOAT(type, mode, x) ROUNDED(type, mode, x, (type))
#define TO_INTEGER(type, mode, x) ((type)(wide)ROUNDED(long double, mode, x, nearbyintl))
#define TO_SATURATED(type, mode, x)                                                                          \
    ({                                                                                                       \
        long double whole = ROUNDED(long double, mode, x, nearbyintl);                                       \
        typedef type T;                                                                                      \
        SATURATED(whole);                                                                                    \
    })
