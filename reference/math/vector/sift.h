/* Finds the few results of a block that need a closer look. */
#pragma once

#include "reference/math/vector/lanes.h"

/* Adds those lanes of the vector at `first` that are within the block. Returns the list's new length. */
static inline size_t list_lanes(const struct bulk_block *block, uint16_t *list, size_t length, size_t first,
                                vec_bits condition)
{
    for (unsigned lanes = lane_mask(condition); lanes; lanes &= lanes - 1) {
        const size_t i = first + (size_t)__builtin_ctz(lanes);
        if (i < block->count)
            list[length++] = (uint16_t)i;
    }
    return length;
}

static inline vec_bits is_within(struct math_interval interval, vec x)
{
    return WHERE(x >= interval.low) & WHERE(x <= interval.high);
}

/* As math_applies(), for a rule without `edges`. */
static size_t pass_over(struct bulk_block *block, const struct math_rule *rule)
{
    const struct grid grid = grid_of(rule);
    const struct math_limit *limit = &rule->limit;
    const struct math_interval domain = limit->domain;
    const unsigned arity = math_arity(rule->function);
    const unsigned confined = !math_has_domain(limit) ? 0 : limit->domain_of_magnitudes ? arity : 1;
    const bool of_magnitudes = limit->domain_of_magnitudes,
               bounded = rule->finite_only && !rule->function->gives_int;
    const double least_normal = rule->normal_only ? grid.min_normal : 0,
                 lost = grid.min_normal * grid.epsilon / 2;
    size_t passed = 0;
    for (size_t i = 0, count = block->count; i < count; i += LANES) {
        const vec size = magnitude(AT(block->reference, i));
        vec_bits applies = ~(WHERE(size < least_normal) & WHERE(size > lost));
        if (bounded)
            applies &= WHERE(size <= grid.max);
        for (unsigned k = 0; k < arity; k++) {
            const vec x = AT(block->x[k], i), x_size = magnitude(x);
            applies &= WHERE(x_size > 0) & WHERE(x_size >= least_normal) & WHERE(x_size < INFINITY);
            if (k < confined)
                applies &= is_within(domain, of_magnitudes ? x_size : x);
        }
        AT(block->errors, i) = blend(applies, AT(block->errors, i), all(BULK_PASSED_OVER));
        const unsigned in_block = count - i < LANES ? (1u << (count - i)) - 1 : ~0u;
        passed += (size_t)__builtin_popcount(lane_mask(~applies) & in_block);
    }
    return passed;
}

static size_t list_inexact(const struct bulk_block *block, unsigned arity, double below, uint16_t *list)
{
    size_t length = 0;
    for (size_t i = 0, count = block->count; i < count; i += LANES) {
        vec_bits small = { 0 };
        for (unsigned k = 0; k < arity; k++)
            small |= WHERE(magnitude(AT(block->x[k], i)) <= below);
        length = list_lanes(block, list, length, i, small & WHERE(AT(block->errors, i) > 0.5));
    }
    return length;
}

static inline vec bar_at(const struct bulk_bars *bars, vec x)
{
    return smaller(gather(bars->binades, (vec_bits)x >> 52),
                   CHOOSE(magnitude(x) <= bars->small, all(bars->of_small), all(bars->any)));
}

static size_t list_notable(const struct bulk_block *block, struct bulk_bars bars, uint16_t *list)
{
    size_t length = 0;
    for (size_t i = 0, count = block->count; i < count; i += LANES)
        length = list_lanes(block, list, length, i,
                            WHERE(AT(block->errors, i) > bar_at(&bars, AT(block->x[0], i))));
    return length;
}
