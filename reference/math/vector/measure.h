/* Widening a device's values, and their errors against the reference. */
#pragma once

#include "reference/math/vector/lanes.h"

typedef float vec_f32 __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t vec_i32 __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

static inline vec widen_floats(const float *in)
{
#if defined(__x86_64__) && LANES == 8 /* GCC would convert each half by itself */
    return _mm512_cvtps_pd(_mm256_loadu_ps(in));
#elif defined(__x86_64__) && LANES == 4
    return _mm256_cvtps_pd(_mm_loadu_ps(in));
#else
    return __builtin_convertvector(*(const vec_f32 *)in, vec);
#endif
}

static void load(double *out, enum scalar type, const void *in, size_t count)
{
    size_t i = 0;
    for (; type == F32 && i + LANES <= count; i += LANES)
        AT(out, i) = widen_floats((const float *)in + i);
    for (; type == I32 && i + LANES <= count; i += LANES)
        AT(out, i) = __builtin_convertvector(*(const vec_i32 *)((const int32_t *)in + i), vec);
    for (; i < count || i % LANES; i++) /* halves, and the last few of any type */
        out[i] = scalar_to_double(type, scalar_load(type, in, i < count ? i : count - 1));
}

/* On the bits, of which a vector holds twice as many. Less 1, a zero's magnitude is the greatest. */
static bool has_special(enum scalar type, const void *in, size_t count)
{
    const uint32_t size = type == F16 ? 0x7FFF : type == F32 ? 0x7FFFFFFF : ~0u;
    const uint32_t infinity = type == F16 ? 0x7C00 : type == F32 ? 0x7F800000 : 0;
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t less =
            ((type == F16 ? ((const uint16_t *)in)[i] : ((const uint32_t *)in)[i]) & size) - 1;
        greatest = less > greatest ? less : greatest;
    }
    return greatest >= infinity - 1;
}

static inline vec inverse_ulp(vec reference, const struct grid *grid)
{
    return inverse_power(normal_binade(reference * (1 - BULK_DOUBT), grid)) * (1 / grid->epsilon);
}

/* An infinite result counts as `beyond`, and is exact for any reference past that. */
static inline vec ulp_error(vec reference, vec got, vec per_ulp, const struct grid *grid)
{
    const vec target = CHOOSE(magnitude(got) == INFINITY, clamped(reference, grid->beyond), reference);
    const vec error = magnitude(clamped(got, grid->beyond) - target) * per_ulp;
    return (vec)((vec_bits)smaller(error, all(INFINITY)) & ~(is_nan(reference) & is_nan(got)));
}

/* Rounding toward zero makes the largest number of every overflow. */
static void saturate(struct bulk_block *block, const struct grid *grid)
{
    for (size_t i = 0; i < block->count; i += LANES) {
        const vec reference = AT(block->reference, i), got = AT(block->got, i);
        const vec_bits saturated =
            WHERE(magnitude(got) == grid->max) & WHERE(magnitude(reference) < INFINITY);
        AT(block->reference, i) = blend(saturated, clamped(reference, grid->max), reference);
    }
}

/* A zero may stand for a reference below this. */
static inline double flush_bound(const struct math_rule *rule)
{
    const struct float_format *format = float_format(rule->type);
    const double slack = rule->limit.accuracy == MATH_ULP ? rule->limit.ulp - 0x1p-7 : 0;
    return rule->flushes ? format->min_normal + slack * format->least : 0;
}

/* How a rule's errors are measured, in the form that the loops use. */
struct gauge {
    struct grid grid;
    bool must_round;
    double bound; /* of a rounded result's error */
    /* An error below this is of finite numbers, and its result is the rounded one if it must be. */
    double plain;
};

static inline struct gauge gauge_of(const struct math_rule *rule)
{
    const bool must_round = rule->limit.accuracy == MATH_ROUNDED;
    const double plain = !must_round ? INFINITY : rule->toward_zero ? 0 : 0.5;
    return (struct gauge){ grid_of(rule), must_round, bulk_rounding_error(rule), plain };
}

__attribute__((always_inline)) static inline vec error_of(vec reference, vec got, const struct gauge *gauge)
{
    const vec per_ulp = inverse_ulp(reference, &gauge->grid);
    vec error = magnitude(got - reference) * per_ulp;
    if (all_below(error, all(gauge->plain)))
        return error;
    error = ulp_error(reference, got, per_ulp, &gauge->grid);
    if (!gauge->must_round)
        return error;
    return blend(WHERE(got == rounded(reference, &gauge->grid)) | (is_nan(got) & is_nan(reference)),
                 smaller(error, all(gauge->bound)), larger(error, all(gauge->bound + 0x1p-20)));
}

static double measure_floats(struct bulk_block *block, const struct math_rule *rule)
{
    const struct gauge gauge = gauge_of(rule);
    const double flush_below = flush_bound(rule);
    vec worst = all(0);
    for (size_t i = 0, count = block->count; i < count; i += LANES) {
        const vec reference = AT(block->reference, i), got = AT(block->got, i);
        vec error = error_of(reference, got, &gauge);
        if (flush_below > 0)
            error = blend(WHERE(got == 0) & WHERE(magnitude(reference) < flush_below), all(0), error);
        AT(block->errors, i) = error;
        worst = larger(error, worst);
    }
    return largest_lane(worst);
}

static double measure_ints(struct bulk_block *block, int modulus)
{
    vec worst = all(0);
    for (size_t i = 0; i < block->count; i += LANES) {
        const vec reference = AT(block->reference, i);
        vec got = AT(block->got, i);
        if (modulus)
            got -= TRUNC(got / (double)modulus) * (double)modulus;
        AT(block->errors, i) = blend(WHERE(got == reference) | is_nan(reference), all(0), all(INFINITY));
        worst = larger(AT(block->errors, i), worst);
    }
    return largest_lane(worst);
}

/* As every result of a function like floor is. */
static bool all_are_exact(struct bulk_block *block)
{
    for (size_t i = 0, count = block->count; i < count; i += LANES) {
        if (any_lane(WHERE(AT(block->got, i) != AT(block->reference, i))))
            return false;
        AT(block->errors, i) = all(0);
    }
    return true;
}

static double measure(struct bulk_block *block, const struct math_rule *rule)
{
    if (all_are_exact(block))
        return 0;
    if (rule->function->gives_int)
        return measure_ints(block, rule->function->modulus);
    if (rule->toward_zero && !rule->finite_only) {
        const struct grid grid = grid_of(rule);
        saturate(block, &grid);
    }
    return measure_floats(block, rule);
}
