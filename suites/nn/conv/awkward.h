/* Seeded shapes that networks seldom have, and kernels get wrong. */
#pragma once

#include "suites/nn/conv/algorithm.h"

enum theme_id {
    SMALL_VECTORS, /* between them, the first two reach a kernel's vector and scalar paths */
    SMALL_PRIMES,
    KERNEL_PAST_INPUT,
    ONE_CHANNEL,
    TILE_TAILS,
    LARGER_PRIMES,
    WHOLE_TILES,
    LONG_SUMS,
    THEME_COUNT,
};
extern const char *const theme_names[THEME_COUNT];

/*
 * A layer that `algorithm` takes, with at most about `most_products` unless the theme needs more. Where each
 * stride is a kernel of its own, successive turns go through them.
 */
struct layer awkward_layer(struct random *random, const struct algorithm *algorithm, enum theme_id theme,
                           unsigned turn, double most_products);
