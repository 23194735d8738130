/* Seeded numbers that are the same on every host (SplitMix64). */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state; /* any value is a good seed */
};

/* A bijection that scatters its input: random_mix(seed + i) gives the i-th of many values without state. */
static inline uint64_t random_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBu;
    return x ^ (x >> 31);
}

static inline uint64_t random_next(struct random *random)
{
    return random_mix(random->state += 0x9E3779B97F4A7C15u);
}

/* From 0 to bound - 1. */
static inline uint64_t random_below(struct random *random, uint64_t bound)
{
    return random_next(random) % bound;
}

/* From 0 up to, and without, 1. */
static inline double random_unit(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

void random_fill(struct random *random, void *bytes, size_t size);

/* Not cryptographic. Chain calls through `seed`. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
