/* Seeded shapes that networks seldom have, and kernels get wrong. */
#pragma once

#include "suites/nn/conv/algorithm.h"

/* Consecutive indices take turns at this many kinds of awkwardness. */
enum { AWKWARD_THEMES = 8 };

/* A layer that `algorithm` takes, of at most about `most_products` unless its theme needs more. */
struct layer awkward_layer(struct random *random, const struct algorithm *algorithm, size_t index,
                           double most_products);
