#include "reference/image_convert.h"

#include <math.h>

struct allowed allow_only(double value)
{
    return (struct allowed){ value, value, .exact = true };
}

bool allows(struct allowed allowed, double value)
{
    if (isnan(allowed.low))
        return isnan(value);
    if (allowed.or_zero && value == 0)
        return true;
    if (allowed.exact)
        return value == allowed.low && !signbit(value) == !signbit(allowed.low);
    return value >= allowed.low && value <= allowed.high;
}

static bool normalized(struct pixel_format format)
{
    return format_encoding(format) == ENCODING_UNORM || format_encoding(format) == ENCODING_SNORM;
}

static bool is_srgb(struct pixel_format format, unsigned channel)
{
    return channel_orders[format.order].srgb && channel_component(format, channel) != 3;
}

/* The specification gives these no conversion rule, only the precision of their bits. */
static bool lacks_rule(struct pixel_format format)
{
    return format_packed(format) && format.type != CHANNEL_101010;
}

static bool is_signed(struct pixel_format format)
{
    return scalars[channel_types[format.type].storage].is_signed;
}

static double greatest_code(struct pixel_format format, unsigned channel)
{
    return (double)((UINT64_C(1) << (channel_bits(format, channel) - is_signed(format))) - 1);
}

static double least_code(struct pixel_format format, unsigned channel)
{
    return is_signed(format) ? -greatest_code(format, channel) - 1 : 0;
}

static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static bool subnormal(enum scalar type, double value)
{
    return value != 0 && fabs(value) < (type == F16 ? 0x1p-14 : 0x1p-126);
}

/* At a power of two this is the gap below. */
static double unit_in_last_place(enum scalar type, double value)
{
    int exponent;
    if (frexp(fabs(value), &exponent) == 0.5)
        exponent--;
    return type == F16 ? fmax(ldexp(1, exponent - 11), 0x1p-24) : ldexp(1, exponent - 24);
}

double code_to_component(struct pixel_format format, unsigned channel, double code)
{
    double value = clamp(code / greatest_code(format, channel), is_signed(format) ? -1 : 0, 1);
    if (!is_srgb(format, channel) || value == 1)
        return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void repeat_red(struct pixel_format format, double color[4])
{
    for (unsigned copy = 1; copy <= channel_orders[format.order].copies; copy++)
        color[copy] = color[0];
}

void pixel_color(struct pixel_format format, const void *pixel, double color[4])
{
    color[0] = color[1] = color[2] = 0;
    color[3] = 1;
    for (unsigned channel = 0; channel < channel_count(format); channel++) {
        double number = channel_number(format, pixel, channel);
        color[channel_component(format, channel)] =
            normalized(format) ? code_to_component(format, channel, number) : number;
    }
    repeat_red(format, color);
}

static struct allowed allowed_component(struct pixel_format format, unsigned channel, double number,
                                        struct read_precision precision)
{
    if (!normalized(format)) {
        /* A half becomes a float without loss; only a subnormal of the result's own type may be flushed. */
        struct allowed allowed = allow_only(number);
        allowed.or_zero = subnormal(precision.type, number);
        return allowed;
    }
    double value = code_to_component(format, channel, number);
    if (is_srgb(format, channel) || lacks_rule(format))
        return (struct allowed){ .low = code_to_component(format, channel, number - 0.5),
                                 .high = code_to_component(format, channel, number + 0.5) };
    if (value == 0 || fabs(value) == 1)
        return (struct allowed){ .low = value, .high = value };
    double slack = precision.ulps * unit_in_last_place(precision.type, value);
    return (struct allowed){ value - slack, value + slack, .or_zero = subnormal(precision.type, value) };
}

void allowed_read(struct pixel_format format, const void *pixel, struct read_precision precision,
                  struct allowed color[4])
{
    color[0] = color[1] = color[2] = (struct allowed){ .low = 0, .high = 0 };
    color[3] = allow_only(1);
    for (unsigned channel = 0; channel < channel_count(format); channel++)
        color[channel_component(format, channel)] =
            allowed_component(format, channel, channel_number(format, pixel, channel), precision);
    for (unsigned copy = 1; copy <= channel_orders[format.order].copies; copy++)
        color[copy] = color[0];
}

static struct allowed allowed_float(enum scalar type, double value)
{
    double nearest = scalar_to_double(type, float_from_double(type, value, ROUND_NEAREST_EVEN));
    double truncated = scalar_to_double(type, float_from_double(type, value, ROUND_TOWARD_ZERO));
    return (struct allowed){ fmin(nearest, truncated), fmax(nearest, truncated),
                             .exact = nearest == truncated, .or_zero = subnormal(type, value) };
}

static struct allowed allowed_code(struct pixel_format format, unsigned channel, double value)
{
    const double least = least_code(format, channel), greatest = greatest_code(format, channel);
    value = isnan(value) ? 0 : clamp(value, -2, 1);
    if (is_srgb(format, channel))
        value = value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;

    /* The rule multiplies in float, so its product counts as well as the exact one. */
    double exact = clamp(value * greatest, least, greatest), rounded = (float)exact;
    double slack = lacks_rule(format) ? 0.999 : 0.6;
    double low = ceil(fmin(exact, rounded) - slack), high = floor(fmax(exact, rounded) + slack);
    /* Both of the two least snorm codes mean -1, so either is a saturated result. */
    return (struct allowed){ .low = low == 0 ? 0 : low, .high = fmax(high, -greatest) };
}

struct allowed allowed_write(struct pixel_format format, unsigned channel, double value)
{
    if (format_encoding(format) == ENCODING_FLOAT)
        return allowed_float(channel_types[format.type].storage, value);
    if (normalized(format))
        return allowed_code(format, channel, value);
    return allow_only(clamp(value, least_code(format, channel), greatest_code(format, channel)));
}

void unambiguous_color(struct pixel_format format, const void *pixel, double color[4])
{
    for (unsigned channel = 0; channel < channel_count(format); channel++) {
        double number = channel_number(format, pixel, channel);
        color[channel_component(format, channel)] =
            normalized(format) ? code_to_component(format, channel, number + copysign(0.25, number)) : number;
    }
    repeat_red(format, color);
}
