/* OpenCL C's conversions between scalar types, and inputs that try them. */
#pragma once

#include "reference/random.h"
#include "reference/scalar.h"

struct conversion {
    enum scalar from, to;
    enum rounding rounding;
    bool saturate;
};

/* False where the result is the implementation's to choose: out of range, unless that wraps or saturates. */
bool convert_value(const struct conversion *conversion, uint64_t bits, uint64_t *result);

/* Which subnormal numbers a device may take for zero. */
struct convert_flushing {
    bool source, destination;
};

/* Whether `got`, though not what convert_value() gives, is allowed: another NaN, or a flushed value. */
bool convert_also_allows(const struct conversion *conversion, struct convert_flushing flushing, uint64_t bits,
                         uint64_t got);

/* Values of `type` at and beside every limit and first tie of every other type, with infinities and NaNs. */
size_t convert_aimed_count(enum scalar type);
uint64_t convert_aimed(enum scalar type, size_t index);
/* A value of the source type, more often than not within the destination's range, and often a tie. */
uint64_t convert_sample(const struct conversion *conversion, struct random *random);
