#include "reference/swizzle.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static unsigned pick_half(const char *word, size_t length, unsigned width, unsigned *picks)
{
    static const char *const names[] = { "lo", "hi", "even", "odd" };
    const unsigned half = (width + 1) / 2;
    for (unsigned which = 0; which < 4; which++) {
        if (strlen(names[which]) != length || memcmp(names[which], word, length) != 0)
            continue;
        for (unsigned i = 0; i < half; i++)
            picks[i] = which < 2 ? which * half + i : 2 * i + which - 2;
        return half;
    }
    return 0;
}

static unsigned pick_listed(const char *word, size_t length, unsigned width, unsigned *picks)
{
    const bool numeric = *word == 's' || *word == 'S';
    const char *alphabet = numeric ? "0123456789abcdef" : strchr("rgba", *word) ? "rgba" : "xyzw";
    const size_t count = length - numeric;
    if (count > 4 && count != 8 && count != 16)
        return 0;
    for (size_t i = 0; i < count; i++) {
        const char *place = strchr(alphabet, numeric ? tolower((unsigned char)word[1 + i]) : word[i]);
        if (!place || (unsigned)(place - alphabet) >= width)
            return 0;
        picks[i] = (unsigned)(place - alphabet);
    }
    return (unsigned)count;
}

unsigned swizzle_components(const char *selector, unsigned width, int components[SWIZZLE_MOST])
{
    for (unsigned i = 0; i < SWIZZLE_MOST; i++)
        components[i] = i < width ? (int)i : SWIZZLE_UNDEFINED;
    while (*selector == '.' && width > 1) {
        const size_t length = strcspn(++selector, ".");
        unsigned picks[SWIZZLE_MOST], count = pick_half(selector, length, width, picks);
        if (count == 0)
            count = pick_listed(selector, length, width, picks);
        int before[SWIZZLE_MOST];
        memcpy(before, components, sizeof before);
        for (unsigned i = 0; i < SWIZZLE_MOST; i++)
            components[i] = i < count ? before[picks[i]] : SWIZZLE_UNDEFINED;
        width = count;
        selector += length;
    }
    return *selector ? 0 : width;
}
