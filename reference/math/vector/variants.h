/*
 * A shortcut for a group of variants. All but the first operand, and what an error must exceed, are the same
 * down a column, so only the largest of its errors is compared.
 */
#pragma once

#include "reference/math/vector/measure.h"
#include "reference/math/vector/sift.h"

typedef vec vector_function(vec x, vec y, vec z, const struct math_rule *rule, struct grid grid);

/*
 * x^y changes by the factor (1 + d)^y, whose series ends within 2^-46 if |d y| is below 2^-8. It cannot bring
 * back a power that is far out of range, or carry one across 1, unless x is near 1. Returns false where the
 * variants must be computed one by one.
 */
static inline bool spread_power(vec references[BULK_VARIANTS], const float *column, vec y)
{
    const vec x = widen_floats(column), size = magnitude(references[0]);
    const vec_bits out_of_range = ~(WHERE(size > 0x1p-300) & WHERE(size < 0x1p300));
    y = blend(out_of_range, all(0), y);
    if (any_lane(WHERE(magnitude(y) > 128) | WHERE(magnitude(magnitude(x) - 1) < 0x1p-7) |
                 WHERE(magnitude(x) < 0x1p-126)))
        return false;
    const vec first = y * references[0], second = first * (y - 1) * (1.0 / 2),
              third = second * (y - 2) * (1.0 / 3), fourth = third * (y - 3) * (1.0 / 4), inverse = 1 / x;
    for (size_t row = 1; row < BULK_VARIANTS; row++) {
        const vec d = (widen_floats(column + row * BULK_ROW) - x) * inverse;
        references[row] =
            multiply_add(multiply_add(multiply_add(multiply_add(fourth, d, third), d, second), d, first), d,
                         references[0]);
    }
    return true;
}

/* Inlined, so that what depends on y and z alone is computed once for a column. */
__attribute__((always_inline)) static inline bool
variants_are_uneventful(vector_function *function, bool is_power, const struct math_rule *rule,
                        const struct bulk_group *group, struct bulk_bars bars)
{
    const struct gauge gauge = gauge_of(rule);
    for (size_t column = 0; column < BULK_ROW; column += LANES) {
        const vec y = AT(group->y, column), z = AT(group->z, column), x = widen_floats(group->x + column);
        vec references[BULK_VARIANTS], worst = all(0), least = magnitude(x);
        if (is_power)
            references[0] = function(x, y, z, rule, gauge.grid);
        if (!is_power || !spread_power(references, group->x + column, y)) {
#pragma GCC unroll 4 /* one value's steps wait for each other, so several go side by side */
            for (size_t row = 0; row < BULK_VARIANTS; row++) {
                const vec variant = widen_floats(group->x + row * BULK_ROW + column);
                least = smaller(magnitude(variant), least);
                references[row] = function(variant, y, z, rule, gauge.grid);
            }
        }
#pragma GCC unroll 1
        for (size_t row = 0; row < BULK_VARIANTS; row++)
            worst = larger(
                error_of(references[row], widen_floats(group->got + row * BULK_ROW + column), &gauge), worst);
        /* The variants of the least subnormals lie in several binades, and one may be zero. */
        if (any_lane(WHERE(worst > bar_at(&bars, with_sign(least, x))) | WHERE(least < 0x1p-141)))
            return false;
    }
    return true;
}
