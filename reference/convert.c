#include "reference/convert.h"

#include "reference/integer.h"
#include "reference/math/format.h"

#include <math.h>

/* The magnitude as a double, rounded to `precision` bits. */
static double round_magnitude(uint64_t magnitude, bool negative, int precision, enum rounding rounding)
{
    const int dropped = magnitude ? 64 - __builtin_clzll(magnitude) - precision : 0;
    if (dropped <= 0)
        return (double)magnitude;
    const uint64_t unit = UINT64_C(1) << dropped, kept = magnitude >> dropped, rest = magnitude % unit;
    const bool goes_up = rounding == ROUND_NEAREST_EVEN
                             ? rest + (kept & 1) > unit / 2
                             : rest && rounding == (negative ? ROUND_DOWNWARD : ROUND_UPWARD);
    return (double)(kept + goes_up) * (double)unit;
}

static uint64_t integer_to_float(const struct conversion *conversion, uint64_t value, bool negative)
{
    double magnitude = round_magnitude(negative ? -value : value, negative,
                                       float_format(conversion->to)->precision, conversion->rounding);
    return float_from_double(conversion->to, negative ? -magnitude : magnitude, conversion->rounding);
}

static bool integer_to_integer(const struct conversion *conversion, uint64_t value, bool negative,
                               uint64_t *result)
{
    const struct scalar_type *to = &scalars[conversion->to];
    const uint64_t limit = (negative ? integer_least : integer_greatest)(8 * to->size, to->is_signed);
    const bool in_range = negative ? to->is_signed && value >= limit : value <= limit;
    *result = in_range || !conversion->saturate ? value : limit;
    return in_range || conversion->saturate || !to->is_signed;
}

static bool float_to_integer(const struct conversion *conversion, double value, uint64_t *result)
{
    static double (*const roundings[ROUNDING_COUNT])(double) = {
        [ROUND_NEAREST_EVEN] = rint,
        [ROUND_TOWARD_ZERO] = trunc,
        [ROUND_UPWARD] = ceil,
        [ROUND_DOWNWARD] = floor,
    };
    const struct scalar_type *to = &scalars[conversion->to];
    const uint64_t least = integer_least(8 * to->size, to->is_signed),
                   greatest = integer_greatest(8 * to->size, to->is_signed);
    const double lowest = (double)(int64_t)least, beyond = 2 * (double)((greatest >> 1) + 1);
    const double whole = roundings[conversion->rounding](value);

    if (whole >= lowest && whole < beyond)
        *result = whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    else
        *result = isnan(value) ? 0 : value < 0 ? least : greatest;
    /* The specification calls the operand out of range, even if rounding would bring it back. */
    return conversion->saturate || (value >= lowest && ceil(value) < beyond);
}

bool convert_value(const struct conversion *conversion, uint64_t bits, uint64_t *result)
{
    const struct scalar_type *from = &scalars[conversion->from], *to = &scalars[conversion->to];
    bool defined = true;
    if (from->is_float) {
        const double value = scalar_to_double(conversion->from, bits);
        if (to->is_float)
            *result = float_from_double(conversion->to, value, conversion->rounding);
        else
            defined = float_to_integer(conversion, value, result);
    } else {
        const uint64_t value = integer_extend(conversion->from, bits);
        const bool negative = from->is_signed && value >> 63;
        if (to->is_float)
            *result = integer_to_float(conversion, value, negative);
        else
            defined = integer_to_integer(conversion, value, negative, result);
    }
    *result &= integer_greatest(8 * to->size, false);
    return defined;
}

/* Whether the value is not zero, and smaller than the type's normal numbers. */
static bool is_tiny(enum scalar type, double value)
{
    return scalars[type].is_float && float_is_subnormal(float_format(type), value);
}

bool convert_also_allows(const struct conversion *conversion, struct convert_flushing flushing, uint64_t bits,
                         uint64_t got)
{
    const double value = scalar_to_double(conversion->from, bits),
                 result = scalar_to_double(conversion->to, got);
    if (isnan(value))
        return isnan(result);
    return result == 0 && ((flushing.source && is_tiny(conversion->from, value)) ||
                           (flushing.destination && is_tiny(conversion->to, value)));
}
