/*
 * A shortcut for a group of variants. All but the first operand, and what an error must exceed, are the same
 * down a column, so only the largest of its errors is compared.
 */
#pragma once

#include "reference/math/vector/measure.h"
#include "reference/math/vector/sift.h"

typedef vec vector_function(vec x, vec y, vec z, const struct math_rule *rule, struct grid grid);

/* Inlined, so that what depends on y and z alone is computed once for a column. */
__attribute__((always_inline)) static inline bool variants_are_uneventful(vector_function *function,
                                                                          const struct math_rule *rule,
                                                                          const struct bulk_group *group,
                                                                          struct bulk_bars bars)
{
    const struct gauge gauge = gauge_of(rule);
    for (size_t column = 0; column < BULK_ROW; column += LANES) {
        const vec y = AT(group->y, column), z = AT(group->z, column);
        vec references[BULK_VARIANTS], worst = all(0), least = all(INFINITY), x = all(0);
#pragma GCC unroll 4 /* one value's steps wait for each other, so several go side by side */
        for (size_t row = 0; row < BULK_VARIANTS; row++) {
            x = widen_floats(group->x + row * BULK_ROW + column);
            least = smaller(magnitude(x), least);
            references[row] = function(x, y, z, rule, gauge.grid);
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
