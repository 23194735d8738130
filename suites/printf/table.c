#include "suites/printf/numbers.h"

#include <math.h>

#define ONLY(type) (1u << (type))
#define SIGNED (ONLY(I8) | ONLY(I16) | ONLY(I32) | ONLY(I64))
#define UNSIGNED (ONLY(U8) | ONLY(U16) | ONLY(U32) | ONLY(U64))
#define WIDE_FLOATS (ONLY(F32) | ONLY(F64))
#define FLOATS (ONLY(F16) | WIDE_FLOATS)
#define JOINED "A vector's elements are joined by commas."

/* No precision asks for more than 15 significant digits, but where the value is exact. */
/* clang-format off */
const struct number_row number_rows[] = {
    { "signed", SIGNED, "%d and %i print signed decimals.", .formats = { "%d", "%i" } },
    { "unsigned", UNSIGNED, "%u, %o, %x and %X print unsigned numbers.", .formats = { "%u", "%o", "%x", "%X" } },
    { "other_sign", ONLY(I8) | ONLY(I16), "hh and h cut a promoted argument back to its size.",
      .formats = { "%u", "%x" } },
    { "other_sign", ONLY(U8) | ONLY(U16), "hh and h cut a promoted argument back to its size.",
      .formats = { "%d" } },
    { "size_t", ONLY(U32), "z marks a size_t.", .formats = { "%u", "%x" },
      .modifier = "z", .argument = "size_t", .needs = "OpenCL C 3.1" },
    { "ptrdiff_t", ONLY(I32), "t marks a ptrdiff_t.", .formats = { "%d" },
      .modifier = "t", .argument = "ptrdiff_t", .needs = "OpenCL C 3.1" },

    { "fixed", FLOATS, "%f rounds to its precision.", .formats = { "%f", "%F", "%.1f", "%.3f", "%.9f" } },
    { "exponent", FLOATS, "%e prints one digit, a fraction and an exponent.",
      .formats = { "%e", "%E", "%.1e", "%.9e" } },
    { "general", FLOATS, "%g picks the style by the exponent, and drops trailing zeros.",
      .formats = { "%g", "%G", "%.1g", "%.3g", "%.10g" } },
    { "hexadecimal", FLOATS, "%a is exact, or rounds to its precision.",
      .formats = { "%a", "%A", "%.1a", "%.3a", "%.13a" } },
    { "whole_range", WIDE_FLOATS, "%e, %g and %a hold for every normal exponent.",
      .formats = { "%e", "%g", "%a" }, .values = WHOLE_RANGE },
    { "large", WIDE_FLOATS, "%f prints every digit of a large number.",
      .formats = { "%f", "%.2f" }, .values = LARGE },
    { "carry", ONLY(F32), "Rounding may add a digit, and so change the exponent and the style of %g.",
      .formats = { "%.2f", "%.3e", "%g", "%.3g" }, .values = CARRYING },
    { "carry_alternate", ONLY(F32), "%#g keeps its zeros where rounding has added a digit.",
      .formats = { "%#g", "%#.3g" }, .values = CARRYING },
    { "negative_zero", WIDE_FLOATS, "Negative zero, and what rounds to it, keeps its sign.",
      .formats = { "%f", "%.1f", "%e", "%g", "%a" }, .values = SMALL_NEGATIVE },
    { "not_finite", WIDE_FLOATS, "Infinities and NaNs are spelled out, in the case of the specifier.",
      .formats = { "%f", "%F", "%e", "%E", "%g", "%G", "%a", "%A" }, .values = NOT_FINITE },
    { "not_finite_flags", ONLY(F32), "An infinity or NaN takes a sign and spaces, but never zeros.",
      .formats = { "%12f", "%-12e", "%+f", "% g", "%012f", "%#a" }, .values = NOT_FINITE },

    { "width", ONLY(I32), "A width pads with spaces and never cuts.", .formats = { "%1d", "%6d", "%24i" } },
    { "width", ONLY(U32), "A width pads with spaces and never cuts.", .formats = { "%6u", "%12o", "%9x" } },
    { "width", ONLY(F32), "A width pads with spaces and never cuts.",
      .formats = { "%1f", "%12.3f", "%16e", "%12g", "%24a" } },
    { "precision", ONLY(I32), "An integer's precision is its least number of digits.",
      .formats = { "%.1d", "%.6d", "%12.8d" } },
    { "precision", ONLY(U32), "An integer's precision is its least number of digits.",
      .formats = { "%.6u", "%.12o", "%12.8x" } },
    { "zero_precision", ONLY(I32), "With a precision of 0, zero has no digits.",
      .formats = { "%.0d", "%.d", "%3.0d", "%+.0d" } },
    { "zero_precision", ONLY(F32), "With a precision of 0 there is no point, and %g has one digit.",
      .formats = { "%.0f", "%.f", "%.0e", "%.0g", "%.0a" } },
    { "flag_left", ONLY(I32), "The - flag pads on the right.", .formats = { "%-d", "%-8d", "%-12.6d" } },
    { "flag_left", ONLY(F32), "The - flag pads on the right.",
      .formats = { "%-14f", "%-16e", "%-12g", "%-24a" } },
    { "flag_sign", ONLY(I32), "The + and space flags mark positive numbers, and + wins.",
      .formats = { "%+d", "% d", "%+ d", "% +d", "%+8d", "%-+8d", "% 8d" } },
    { "flag_sign", ONLY(F32), "The + and space flags mark positive numbers, and + wins.",
      .formats = { "%+f", "% f", "% +f", "%+16e", "% g", "%+a" } },
    { "flag_zero", ONLY(I32), "The 0 flag pads after the sign, but yields to - and to a precision.",
      .formats = { "%08d", "%+08d", "% 08d", "%-08d", "%0-8d", "%08.3d" } },
    { "flag_zero", ONLY(F32), "The 0 flag pads after the sign and base, but yields to -.",
      .formats = { "%014f", "%+012.2f", "%016e", "%012g", "%024a", "%-014f" } },
    { "flag_alternate", ONLY(U32), "The # flag adds the base to all but zero.",
      .formats = { "%#o", "%#x", "%#X", "%#12x", "%#012x", "%#.6o", "%#.0o" } },
    { "flag_alternate", ONLY(F32), "The # flag keeps the point, and the trailing zeros of %g.",
      .formats = { "%#.0f", "%#.0e", "%#g", "%#.9g", "%#.0a" } },

    { "vector", SIGNED, JOINED, .formats = { "%d" }, .shape = NARROW_VECTORS },
    { "vector", UNSIGNED, JOINED, .formats = { "%x" }, .shape = NARROW_VECTORS },
    { "vector", FLOATS, JOINED, .formats = { "%.3f" }, .shape = NARROW_VECTORS },
    { "wide_vector", SIGNED, JOINED, .formats = { "%d" }, .shape = WIDE_VECTORS },
    { "wide_vector", UNSIGNED, JOINED, .formats = { "%x" }, .shape = WIDE_VECTORS },
    { "wide_vector", FLOATS, JOINED, .formats = { "%.3f" }, .shape = WIDE_VECTORS },
    { "vector_flags", ONLY(I32), "Flags, width and precision apply to each element.",
      .formats = { "%+12d", "%-12.4d" }, .shape = NARROW_VECTORS },
    { "vector_flags", ONLY(F32), "Flags, width and precision apply to each element.",
      .formats = { "%+12.2f", "%-14.3e" }, .shape = NARROW_VECTORS },
};
/* clang-format on */

const size_t number_row_count = COUNT_OF(number_rows);

static uint64_t integer_value(struct random *random, enum scalar type, size_t index)
{
    uint64_t top = (uint64_t)1 << (8 * scalars[type].size - 1);
    const uint64_t edges[] = { 0, 1, UINT64_MAX, top, top - 1, 8, 10, 16, 100, (uint64_t)-100 };
    if (index < COUNT_OF(edges))
        return edges[index];
    uint64_t bits = random_next(random) & (top - 1);
    bits >>= random_below(random, 8 * scalars[type].size); /* every number of digits */
    return random_below(random, 2) ? bits : ~bits;
}

/* Of either sign, with an exponent from `least` to `most`; below 1.99 so that rounding keeps the exponent. */
static double random_float(struct random *random, int least, int most)
{
    int exponent = least + (int)random_below(random, most - least + 1);
    double magnitude = ldexp(1 + 0.99 * random_unit(random), exponent);
    return random_below(random, 2) ? magnitude : -magnitude;
}

static double ordinary_float(struct random *random, enum scalar type, size_t index)
{
    /* Ties, and the points at which %g changes style. The last three are too large for a half. */
    static const double edges[] = { 1.5,  -1,       0,    0.1,    0.5,    2.5,       0.125, 0.999,
                                    1e-4, 0.000099, 1024, -99.96, 100000, 123456.75, 1e6 };
    if (index < COUNT_OF(edges) - (type == F16 ? 3 : 0))
        return edges[index];
    return random_float(random, -14, 15);
}

static double float_value(struct random *random, enum values values, enum scalar type, size_t index)
{
    static const double not_finite[] = { INFINITY, -INFINITY, NAN };
    static const double powers_of_ten[] = { 1e7, 1e9, 1e10, 1e15, 1e19, 1e20, 1e22 };
    int most = type == F64 ? 1023 : 127;
    switch (values) {
    case WHOLE_RANGE:
        return index < 2 ? ldexp(1, index ? most : 1 - most) : random_float(random, 1 - most, most);
    case LARGE:
        return powers_of_ten[index % (type == F64 ? COUNT_OF(powers_of_ten) : 3)] * (index & 8 ? -1 : 1);
    case SMALL_NEGATIVE: return index == 0 ? -0.0 : -ldexp(1, -6 - (int)(index % 24));
    case CARRYING: return (1 - 0x1p-22) * pow(10, (int)(index % 12) - 5);
    case NOT_FINITE: return not_finite[index % COUNT_OF(not_finite)];
    default: return ordinary_float(random, type, index);
    }
}

void *number_values(struct test *t, enum values values, enum scalar type, size_t count)
{
    void *array = test_alloc(t, count * scalars[type].size);
    struct random *random = test_random(t);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = scalars[type].is_float ? float_from_double(type, float_value(random, values, type, i),
                                                                   ROUND_NEAREST_EVEN)
                                               : integer_value(random, type, i);
        scalar_store(type, array, i, bits);
    }
    return array;
}
