/* A vector of LANES doubles, and the operations that C's operators lack. */
#pragma once

#include "reference/math/bulk.h"

#include <sleef.h>

typedef double vec __attribute__((vector_size(8 * LANES), may_alias));
typedef uint64_t vec_bits __attribute__((vector_size(8 * LANES)));

/* SLEEF1(sin, u35, x) is accurate to 3.5 ULP of a double; EXACT1(floor, x) has no accuracy to choose. */
#if LANES == 1
#define SLEEF1(name, accuracy, x) ((vec){ Sleef_##name##_##accuracy((x)[0]) })
#define EXACT1(name, x) ((vec){ name((x)[0]) })
#else
#define SLEEF_JOINED(name, lanes, accuracy, suffix) Sleef_##name##d##lanes##_##accuracy##suffix
#define SLEEF_NAME(name, lanes, accuracy, suffix) SLEEF_JOINED(name, lanes, accuracy, suffix)
#define SLEEF1(name, accuracy, x) ((vec)SLEEF_NAME(name, LANES, accuracy, SUFFIX)(x))
#define EXACT1(name, x) SLEEF1(name, , x)
#endif

#define AT(array, index) (*(vec *)((array) + (index)))
#define WHERE(comparison) ((vec_bits)(comparison))
#define CHOOSE(condition, yes, no) blend(WHERE(condition), yes, no)

#define SIGN_BIT (UINT64_C(1) << 63)
#define EXPONENT_BITS (UINT64_C(0x7FF) << 52)

static inline vec all(double x)
{
    return x - (vec){ 0 };
}

static inline vec blend(vec_bits condition, vec yes, vec no)
{
    return (vec)((condition & (vec_bits)yes) | (~condition & (vec_bits)no));
}

/* Compilers do not find these single instructions by themselves. larger() and smaller() give b for a NaN. */
#if defined(__x86_64__) && LANES == 8
#define larger(a, b) ((vec)_mm512_max_pd(a, b))
#define smaller(a, b) ((vec)_mm512_min_pd(a, b))
#define lane_mask(condition) ((unsigned)_mm512_movepi64_mask((__m512i)(condition)))
#define gather(table, indices) ((vec)_mm512_i64gather_pd((__m512i)(indices), table, sizeof(double)))
#define TO_INTEGER(name, mode, x) ((vec)_mm512_roundscale_pd(x, mode))
#define multiply_add(a, b, c) ((vec)_mm512_fmadd_pd(a, b, c))
#elif defined(__x86_64__) && LANES == 4
#define larger(a, b) ((vec)_mm256_max_pd(a, b))
#define smaller(a, b) ((vec)_mm256_min_pd(a, b))
#define lane_mask(condition) ((unsigned)_mm256_movemask_pd((vec)(condition)))
#define TO_INTEGER(name, mode, x) ((vec)_mm256_round_pd(x, mode))
#define multiply_add(a, b, c) ((vec)_mm256_fmadd_pd(a, b, c))
#else
#define TO_INTEGER(name, mode, x) EXACT1(name, x)
#define multiply_add(a, b, c) ((vec)((a) * (b) + (c)))

static inline vec larger(vec a, vec b)
{
    return CHOOSE(a > b, a, b);
}

static inline vec smaller(vec a, vec b)
{
    return CHOOSE(a < b, a, b);
}

static inline unsigned lane_mask(vec_bits condition)
{
    unsigned mask = 0;
    for (int lane = 0; lane < LANES; lane++)
        mask |= (unsigned)(condition[lane] & 1) << lane;
    return mask;
}
#endif

/* AVX2's instruction is slower than this on many processors. */
#ifndef gather
static inline vec gather(const double *table, vec_bits indices)
{
    vec values = { 0 };
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = table[indices[lane]];
    return values;
}
#endif

#define RINT(x) TO_INTEGER(rint, _MM_FROUND_NINT, x)
#define FLOOR(x) TO_INTEGER(floor, _MM_FROUND_FLOOR, x)
#define CEIL(x) TO_INTEGER(ceil, _MM_FROUND_CEIL, x)
#define TRUNC(x) TO_INTEGER(trunc, _MM_FROUND_TRUNC, x)

static inline bool any_lane(vec_bits condition)
{
    return lane_mask(condition) != 0;
}

/* False if a lane of either is a NaN. */
static inline bool all_below(vec a, vec b)
{
#if defined(__x86_64__) && LANES == 8 /* GCC would take the mask through a vector */
    return !_mm512_cmp_pd_mask(a, b, _CMP_NLT_UQ);
#else
    return lane_mask(WHERE(a < b)) == (1u << LANES) - 1;
#endif
}

static inline double largest_lane(vec x)
{
    double largest = x[0];
    for (int lane = 1; lane < LANES; lane++)
        largest = x[lane] > largest ? x[lane] : largest;
    return largest;
}

/* Into -bound to bound; a NaN stays. */
static inline vec clamped(vec x, double bound)
{
    return smaller(all(bound), larger(all(-bound), x));
}

static inline vec_bits is_nan(vec x)
{
    return WHERE(x != x); /* NOLINT(misc-redundant-expression) */
}

static inline vec magnitude(vec x)
{
    return (vec)((vec_bits)x & ~SIGN_BIT);
}

static inline vec with_sign(vec x, vec sign)
{
    return (vec)((vec_bits)magnitude(x) | ((vec_bits)sign & SIGN_BIT));
}

static inline vec negated_where(vec_bits condition, vec x)
{
    return (vec)((vec_bits)x ^ (condition & SIGN_BIT));
}

/* The power of two at or below |x|. */
static inline vec binade_of(vec x)
{
    return (vec)((vec_bits)x & EXPONENT_BITS);
}

/* 1 / x for a power of two. */
static inline vec inverse_power(vec x)
{
    return (vec)((UINT64_C(2046) << 52) - (vec_bits)x);
}

/* A rule's type, in the form that the loops use. */
struct grid {
    double min_normal, max;
    double epsilon; /* the gap above 1 */
    double beyond;  /* the number that would follow the largest */
    bool toward_zero;
};

static inline struct grid grid_of(const struct math_rule *rule)
{
    const struct float_format *format = float_format(rule->type);
    const double epsilon = format->least / format->min_normal;
    return (struct grid){ format->min_normal, format->max, epsilon, format->max / (1 - epsilon / 2),
                          rule->toward_zero };
}

/* The gap above |x| is this times epsilon. */
static inline vec normal_binade(vec x, const struct grid *grid)
{
    return smaller(larger(binade_of(x), all(grid->min_normal)), all(grid->beyond / 2));
}

static inline vec rounded(vec x, const struct grid *grid)
{
    const vec size = magnitude(x), gap = normal_binade(x, grid) * grid->epsilon;
    const vec shift = gap * 0x1p52; /* adding it drops the bits below the gap */
    vec near = size + shift - shift;
    if (grid->toward_zero)
        near = CHOOSE(size > grid->max, CHOOSE(size == INFINITY, size, all(grid->max)),
                      CHOOSE(near > size, near - gap, near));
    return with_sign(CHOOSE(near > grid->max, all(INFINITY), near), x);
}
