#include "suites/file/values.h"

#include <math.h>

static const struct {
    int digits, least_exponent;
    double greatest;
} floats[SCALAR_COUNT] = {
    [F16] = { 11, -14, 0x1.ffcp15 },
    [F32] = { 24, -126, 0x1.fffffep127 },
    [F64] = { 53, -1022, 0x1.fffffffffffffp1023 },
};

static size_t place_of(const struct file_argument *a, size_t value)
{
    return a->width == 3 ? value + value / 3 : value;
}

static uint64_t listed_value(const struct file_argument *a, size_t value)
{
    return scalar_load(a->type, a->values, value % a->value_count);
}

void argument_fill(const struct file_argument *a, void *bytes)
{
    for (size_t i = 0; i < a->count * a->width; i++)
        scalar_store(a->type, bytes, place_of(a, i), listed_value(a, i));
}

bool allows_anything(const struct file_argument *output)
{
    return output->tolerance.unit == TOLERANCE_ULP && output->tolerance.whole >> floats[output->type].digits;
}

double allowed_distance(const struct file_argument *output, double expected)
{
    if (output->tolerance.unit == TOLERANCE_ABSOLUTE)
        return output->tolerance.absolute;
    const int least = floats[output->type].least_exponent, exponent = expected ? ilogb(expected) : least;
    return ldexp((double)output->tolerance.whole, MAX(exponent, least) - floats[output->type].digits + 1);
}

static bool float_is_allowed(const struct file_argument *output, double got, double expected)
{
    if (allows_anything(output))
        return true;
    if (!isfinite(expected))
        return isnan(expected) ? isnan(got) : got == expected;
    const double distance = allowed_distance(output, expected);
    if (isinf(got)) /* it stands for all that lies past the greatest number */
        return distance > floats[output->type].greatest - (got > 0 ? expected : -expected);
    return fabs(got - expected) <= distance;
}

bool value_is_allowed(const struct file_argument *output, uint64_t got, uint64_t expected)
{
    const enum scalar type = output->type;
    if (scalars[type].is_float)
        return float_is_allowed(output, scalar_to_double(type, got), scalar_to_double(type, expected));
    /* With the sign bit flipped, signed values have the order of unsigned ones. */
    const uint64_t sign = (uint64_t)scalars[type].is_signed << (8 * scalars[type].size - 1);
    const uint64_t a = got ^ sign, b = expected ^ sign;
    return MAX(a, b) - MIN(a, b) <= output->tolerance.whole;
}

struct mismatches find_mismatches(const struct file_argument *output, const void *got)
{
    struct mismatches found = { 0 };
    for (size_t i = 0; i < output->count * output->width; i++) {
        const size_t place = place_of(output, i);
        const uint64_t expected = listed_value(output, i);
        if (!value_is_allowed(output, scalar_load(output->type, got, place), expected) && !found.count++) {
            found.first = place;
            found.expected = expected;
        }
    }
    return found;
}
