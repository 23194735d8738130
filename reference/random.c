#include "reference/random.h"

#include <string.h>

void random_fill(struct random *random, void *bytes, size_t size)
{
    unsigned char *out = bytes;
    for (; size >= sizeof(uint64_t); out += sizeof(uint64_t), size -= sizeof(uint64_t)) {
        uint64_t word = random_next(random);
        memcpy(out, &word, sizeof word);
    }
    if (size) {
        uint64_t word = random_next(random);
        memcpy(out, &word, size);
    }
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *in = bytes;
    uint64_t hash = random_mix(seed + 0x9E3779B97F4A7C15u) ^ size;
    for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, in + i, size - i < sizeof word ? size - i : sizeof word);
        hash = random_mix(hash ^ word) + 1;
    }
    return random_mix(hash);
}
