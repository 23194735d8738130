/*
 * Each function in vectors of doubles, for operands that are halves, floats or ints. Values for infinite and
 * NaN operands are not used. A result far outside float's range need only stay far outside.
 */
#pragma once

#include "reference/math/vector/elementary.h"
#include "reference/math/vector/variants.h"

/*
 * A value that is too near `anchor`, a power of two, to tell its side moves to the side given by the sign of
 * `side`. Otherwise exp(1e-20) and a billion like it would be measured in the ULP below 1.
 */
static inline vec beside(double anchor, vec side, vec value)
{
    const vec nudge = with_sign(all(4 * BULK_DOUBT * anchor), side);
    return blend(WHERE(magnitude(value - anchor) < magnitude(nudge)) & WHERE(side != 0), anchor + nudge,
                 value);
}

/* Rounded to odd, so that rounding it again to a narrower type gives the correctly rounded sum. */
static inline vec sum(vec a, vec b)
{
    const vec total = a + b, b_part = total - a;
    const vec lost = (a - (total - b_part)) + (b - b_part);
    const vec_bits too_large = ((vec_bits)lost ^ (vec_bits)total) >> 63;
    return CHOOSE(magnitude(lost) > 0, (vec)(((vec_bits)total - too_large) | 1), total);
}

/* Adding 2^52 drops the fraction, without a call that would spill every register. */
static inline vec_bits is_integer(vec x)
{
    const vec size = smaller(all(0x1p52), magnitude(x));
    return WHERE(size + 0x1p52 - 0x1p52 == size);
}

static inline vec_bits is_odd(vec integer)
{
    return ~is_integer(integer * 0.5);
}

/* Two fifths of all floats are integers, which need no sine. */
static inline vec sin_pi(vec x)
{
    const vec n = RINT(x);
    return negated_where(is_odd(n), any_lane(WHERE(x != n)) ? SLEEF1(sin, u35, (x - n) * M_PI) : all(0));
}

static inline vec cos_pi(vec x)
{
    const vec n = RINT(x);
    const vec size = any_lane(WHERE(x != n)) ? SLEEF1(sin, u35, (0.5 - magnitude(x - n)) * M_PI) : all(1);
    return negated_where(is_odd(n), size) + 0.0;
}

static inline vec atan2_pi(vec y, vec x)
{
    return with_sign(beside(0.5, -x, angle_of(y, x) * M_1_PI), y);
}

/* `size` with the sign that an odd n gives it; a negative x is otherwise valid only where `even_valid`. */
static inline vec signed_power(vec size, vec x, vec n, vec_bits even_valid)
{
    const vec_bits odd = is_integer(n) & is_odd(n);
    return blend(odd, with_sign(size, x), blend(WHERE(x < 0) & ~even_valid, all(NAN), size));
}

static inline vec power(vec x, vec y)
{
    return CHOOSE(y == 0, all(1), signed_power(two_to(y * log2_of(x)), x, y, is_integer(y)));
}

static inline vec scaled(vec x, vec n)
{
    return x * (vec)((vec_bits)(clamped(n, 400) + (0x1p52 + 1023)) << 52);
}

/* logb(x), with this for a zero. */
static inline vec exponent_of(vec x, double of_zero)
{
    const vec exponent = (vec)((vec_bits)magnitude(x) >> 52 | (vec_bits)all(0x1p52)) - (0x1p52 + 1023);
    return CHOOSE(x == 0, all(of_zero), exponent);
}

/*
 * fmod(), for a y of 24 bits. Each step takes away a multiple of y of at most 29 bits, so it is exact, and
 * leaves at most 2^-27 of what there was. Other operands than finite ones only have to let it end.
 */
static inline vec modulus(vec x, vec y)
{
    const vec divisor = smaller(larger(magnitude(y), all(0x1p-200)), all(0x1p200)), inverse = 1 / divisor;
    vec rest = smaller(magnitude(x), all(0x1p200));
    vec scale = binade_of(rest * inverse);
    do { /* the scales do not wait for the steps */
        scale = larger(scale * 0x1p-27, all(1));
        rest = multiply_add(RINT(rest * (inverse * inverse_power(scale))), scale * -divisor, rest);
    } while (!all_below(scale, all(2)));
    return CHOOSE(y == 0, all(NAN), with_sign(CHOOSE(rest < 0, rest + divisor, rest), x));
}

/* x less a multiple of y that keeps the quotient's low 7 bits, after which a double can hold the quotient. */
static inline vec reduced(vec x, vec y)
{
    return modulus(x, 128 * y);
}

static inline vec nearest_remainder(vec x, vec y)
{
    const vec rest = reduced(x, y);
    return rest - RINT(rest / y) * y;
}

static inline vec quotient(vec x, vec y)
{
    const vec n = RINT(reduced(x, y) / y);
    return CHOOSE(magnitude(n) < 128, n, all(0));
}

static inline vec next_after(vec x, vec y, double from_zero, const struct grid *grid)
{
    const vec_bits inward = WHERE((y - x) * x < 0);
    const vec gap = normal_binade(blend(inward, x * (1 - BULK_DOUBT), x), grid) * grid->epsilon;
    return CHOOSE(x == y, y, x + with_sign(CHOOSE(x == 0, all(from_zero), gap), y - x));
}

static inline vec by_magnitude(vec x, vec y, vec if_x_larger, vec if_y_larger, vec otherwise)
{
    return CHOOSE(magnitude(x) > magnitude(y), if_x_larger,
                  CHOOSE(magnitude(y) > magnitude(x), if_y_larger, otherwise));
}

static inline vec_bits is_gamma_pole(vec x)
{
    return WHERE(x <= 0) & is_integer(x);
}

/* SLEEF's gamma functions are slow, and half of all floats need neither. */
static inline vec gamma_of(vec x)
{
    const vec_bits in_range = WHERE(magnitude(x) < 64);
    vec value = CHOOSE(x < 0, all(0), x * 0x1p200);
    if (any_lane(in_range))
        value = blend(in_range, SLEEF1(tgamma, u10, clamped(x, 64)), value);
    return CHOOSE(x == 0, 1 / x, blend(is_gamma_pole(x), all(NAN), value));
}

static inline vec log_gamma_of(vec x)
{
    const vec_bits pole = is_gamma_pole(x);
    return any_lane(~pole) ? blend(pole, all(INFINITY), SLEEF1(lgamma, u10, x)) : all(INFINITY);
}

static inline vec gamma_sign(vec x)
{
    const vec sign = negated_where(WHERE(x < 0) & is_odd(FLOOR(x)), all(1));
    return blend(is_gamma_pole(x), all(NAN), sign);
}

static inline vec flushed(vec x, const struct grid *grid)
{
    return CHOOSE(magnitude(x) < grid->min_normal, all(0), x);
}

#define ALWAYS .smooth = { -INFINITY, INFINITY }
#define BELOW_1024 .smooth = { -1024, 1024 }
#define CIRCULAR(which) BELOW_1024, .circular = BULK_##which
#define ABOVE_MINUS_1024 .smooth = { -1024, INFINITY }
#define NEVER .smooth = { 0, 0 }
#define VARIED(name) NEVER, .is_uneventful = is_uneventful_##name
#define POWER(name) NEVER, .is_uneventful = is_uneventful_power_##name /* of x by y */

/* clang-format off */
#define FUNCTIONS(ROW) \
    /*  name             value                                                       shortcuts */ \
    ROW(add,             sum(x, y),                                                  VARIED(add)) \
    ROW(subtract,        sum(x, -y),                                                 VARIED(subtract)) \
    ROW(multiply,        x * y,                                                      VARIED(multiply)) \
    ROW(divide,          x / y,                                                      VARIED(divide)) \
    ROW(reciprocal,      1 / x,                                                      ALWAYS) \
    ROW(negate,          -x,                                                         NEVER) \
    ROW(assignment,      x,                                                          NEVER) \
    ROW(fma,             sum(x * y, z),                                              VARIED(fma)) \
    ROW(mad,             sum(x * y, z),                                              NEVER) \
    ROW(unfused,         sum(rounded(x * y, &grid), z),                              NEVER) \
    ROW(product_flushed, sum(rounded(flushed(x * y, &grid), &grid), z),              NEVER) \
    ROW(acos,            SLEEF1(acos, u35, x),                                       ALWAYS) \
    ROW(acosh,           SLEEF1(acosh, u10, x),                                      ALWAYS) \
    ROW(acospi,          beside(0.5, -x, SLEEF1(acos, u35, x) * M_1_PI),             ALWAYS) \
    ROW(asin,            SLEEF1(asin, u35, x),                                       ALWAYS) \
    ROW(asinh,           SLEEF1(asinh, u10, x),                                      ALWAYS) \
    ROW(asinpi,          SLEEF1(asin, u35, x) * M_1_PI,                              ALWAYS) \
    ROW(atan,            SLEEF1(atan, u35, x),                                       ALWAYS) \
    ROW(atan2,           with_sign(angle_of(x, y), x),                               VARIED(atan2)) \
    ROW(atan2pi,         atan2_pi(x, y),                                             VARIED(atan2pi)) \
    ROW(atanh,           SLEEF1(atanh, u10, x),                                      ALWAYS) \
    ROW(atanpi,          SLEEF1(atan, u35, x) * M_1_PI,                              ALWAYS) \
    ROW(cbrt,            SLEEF1(cbrt, u35, x),                                       ALWAYS) \
    ROW(ceil,            CEIL(x),                                                    NEVER) \
    ROW(copysign,        with_sign(x, y),                                            VARIED(copysign)) \
    ROW(cos,             SLEEF1(cos, u35, x),                                        CIRCULAR(COSINE)) \
    ROW(cosh,            beside(1, x * x, SLEEF1(cosh, u35, clamped(x, 300))),       ALWAYS) \
    ROW(cospi,           cos_pi(x),                                                  BELOW_1024) \
    ROW(degrees,         x * (180 / M_PI),                                           ALWAYS) \
    ROW(erf,             SLEEF1(erf, u10, x),                                        ALWAYS) \
    ROW(erfc,            beside(1, -x, SLEEF1(erfc, u15, clamped(x, 20))),           ALWAYS) \
    ROW(exp,             beside(1, x, SLEEF1(exp, u10, clamped(x, 300))),            ALWAYS) \
    ROW(exp10,           beside(1, x, SLEEF1(exp10, u10, clamped(x, 100))),          ALWAYS) \
    ROW(exp2,            beside(1, x, SLEEF1(exp2, u35, clamped(x, 400))),           ALWAYS) \
    ROW(expm1,           SLEEF1(expm1, u10, clamped(x, 300)),                        ALWAYS) \
    ROW(fabs,            magnitude(x),                                               NEVER) \
    ROW(fdim,            CHOOSE(x > y, sum(x, -y), all(0)),                          VARIED(fdim)) \
    ROW(floor,           FLOOR(x),                                                   NEVER) \
    ROW(fmax,            larger(x, y),                                               VARIED(fmax)) \
    ROW(fmin,            smaller(x, y),                                              VARIED(fmin)) \
    ROW(fmod,            modulus(x, y),                                              VARIED(fmod)) \
    ROW(fract,           smaller(all(1 - grid.epsilon / 2), sum(x, -FLOOR(x))),      NEVER) \
    ROW(frexp,           CHOOSE(x == 0, x, x * 0.5 * inverse_power(binade_of(x))),   NEVER) \
    ROW(frexp_exponent,  exponent_of(x, -1) + 1,                                     NEVER) \
    ROW(gamma_sign,      gamma_sign(x),                                              NEVER) \
    ROW(hypot,           EXACT1(sqrt, x * x + y * y),                                VARIED(hypot)) \
    ROW(ilogb,           exponent_of(x, rule->ilogb_of_zero),                        NEVER) \
    ROW(ldexp,           scaled(x, y),                                               VARIED(ldexp)) \
    ROW(lgamma,          log_gamma_of(x),                                            ABOVE_MINUS_1024) \
    ROW(log,             SLEEF1(log, u35, x),                                        ALWAYS) \
    ROW(log10,           SLEEF1(log, u35, x) * M_LOG10E,                             ALWAYS) \
    ROW(log1p,           SLEEF1(log1p, u10, x),                                      ALWAYS) \
    ROW(log2,            SLEEF1(log2, u35, x),                                       ALWAYS) \
    ROW(logb,            exponent_of(x, -INFINITY),                                  NEVER) \
    ROW(maxmag,          by_magnitude(x, y, x, y, larger(x, y)),                     VARIED(maxmag)) \
    ROW(minmag,          by_magnitude(x, y, y, x, smaller(x, y)),                    VARIED(minmag)) \
    ROW(modf,            x - TRUNC(x),                                               NEVER) \
    ROW(nextafter,       next_after(x, y, grid.min_normal * grid.epsilon, &grid),    VARIED(nextafter)) \
    ROW(next_normal,     next_after(x, y, grid.min_normal, &grid),                   NEVER) \
    ROW(pow,             power(x, y),                                                POWER(pow)) \
    ROW(pown,            power(x, y),                                                POWER(pown)) \
    ROW(powr,            CHOOSE(x < 0, all(NAN), two_to(y * log2_of(x))),            POWER(powr)) \
    ROW(quotient,        quotient(x, y),                                             NEVER) \
    ROW(radians,         x * (M_PI / 180),                                           ALWAYS) \
    ROW(remainder,       nearest_remainder(x, y),                                    VARIED(remainder)) \
    ROW(rint,            RINT(x),                                                    NEVER) \
    ROW(rootn,           signed_power(two_to(log2_of(x) / y), x, y, (vec_bits){ 0 }), VARIED(rootn)) \
    ROW(round,           TRUNC(x + with_sign(all(0.5), x)),                          NEVER) \
    ROW(rsqrt,           1 / EXACT1(sqrt, x),                                        ALWAYS) \
    ROW(sin,             SLEEF1(sin, u35, x),                                        CIRCULAR(SINE)) \
    ROW(sinh,            SLEEF1(sinh, u35, clamped(x, 300)),                         ALWAYS) \
    ROW(sinpi,           sin_pi(x),                                                  BELOW_1024) \
    ROW(sqrt,            EXACT1(sqrt, x),                                            ALWAYS) \
    ROW(tan,             SLEEF1(tan, u35, x),                                        CIRCULAR(TANGENT)) \
    ROW(tanh,            SLEEF1(tanh, u35, clamped(x, 300)),                         ALWAYS) \
    ROW(tanpi,           sin_pi(x) / cos_pi(x),                                      BELOW_1024) \
    ROW(tgamma,          gamma_of(x),                                                ABOVE_MINUS_1024) \
    ROW(trunc,           TRUNC(x),                                                   NEVER)
/* clang-format on */

static inline void fetch_ahead(const struct bulk_block *block, size_t i)
{
    enum { FLOATS_PER_LINE = 16 };
    for (int k = 0; i % FLOATS_PER_LINE == 0 && k < MATH_MAX_ARGUMENTS && block->ahead[k]; k++)
        __builtin_prefetch((const void *)(block->ahead[k] + i * sizeof(float)));
}

#define DEFINE_SHORTCUT(name, function, is_power)                                                            \
    __attribute__((unused)) static bool name(const struct math_rule *rule, const struct bulk_group *group,   \
                                             struct bulk_bars bars)                                          \
    {                                                                                                        \
        return variants_are_uneventful(function, is_power, rule, group, bars);                               \
    }
#define DEFINE_FUNCTION(name, value, ...)                                                                    \
    __attribute__((always_inline)) static inline vec value_##name(                                           \
        vec x, vec y, vec z, const struct math_rule *rule, struct grid grid)                                 \
    {                                                                                                        \
        (void)y, (void)z, (void)rule, (void)grid;                                                            \
        return value;                                                                                        \
    }                                                                                                        \
    static void evaluate_##name(struct bulk_block *block, const struct math_rule *rule)                      \
    {                                                                                                        \
        const struct grid grid = grid_of(rule);                                                              \
        for (size_t i = 0, count = block->count; i < count; i += LANES) {                                    \
            fetch_ahead(block, i);                                                                           \
            AT(block->reference, i) =                                                                        \
                value_##name(AT(block->x[0], i), AT(block->x[1], i), AT(block->x[2], i), rule, grid);        \
        }                                                                                                    \
    }                                                                                                        \
    DEFINE_SHORTCUT(is_uneventful_##name, value_##name, false)                                               \
    DEFINE_SHORTCUT(is_uneventful_power_##name, value_##name, true)
#define LIST_FUNCTION(name, value, ...) { #name, evaluate_##name, __VA_ARGS__ },

FUNCTIONS(DEFINE_FUNCTION)

static const struct bulk_function functions[] = { FUNCTIONS(LIST_FUNCTION){ 0 } };
