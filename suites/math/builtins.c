#include "suites/math/builtins.h"

#include <string.h>

/* clang-format off */
#define ALL(limit) { limit, limit, limit, limit, limit }
#define FLOAT_ONLY(limit) { limit, limit, ABSENT, ABSENT, ABSENT }
#define BASIC (OPERATOR | DEVICE_ROUNDING | PLUS_ZERO)
#define DIVISION (OPERATOR | DEVICE_ROUNDING | ROUNDABLE)

/*
 * The limits are those of OpenCL C's "Relative Error as ULPs", from its tables for float, float in the
 * embedded profile, double, half, and half in the embedded profile. rules.c names each table.
 */
const struct builtin builtins[] = {
    { "add",          .ulp = ALL(ROUNDED),                BASIC, .expression = "a + b", .compound = "a += b" },
    { "subtract",     .ulp = ALL(ROUNDED),                BASIC, .expression = "a - b", .compound = "a -= b" },
    { "multiply",     .ulp = ALL(ROUNDED),                BASIC, .expression = "a * b", .compound = "a *= b" },
    { "divide",       .ulp = { 2.5, 3,   ROUNDED, 1,   1   }, DIVISION, .expression = "a / b", .compound = "a /= b" },
    { "reciprocal",   .ulp = { 2.5, 3,   ROUNDED, 1,   1   }, DIVISION, .expression = "1 / a" },
    { "negate",       .ulp = ALL(ROUNDED),                OPERATOR | PLUS_ZERO, .expression = "-a" },
    /* A device may keep a half product as a float, so no result is ruled out for that type. */
    { "multiply_add", .ulp = { ROUNDED, ROUNDED, ROUNDED, ABSENT, ABSENT }, BASIC | CONTRACTIBLE, "mad",
      .expression = "a * b + c" },

    { "acos",         .ulp = { 4,   4,   4,   2,   3   } },
    { "acosh",        .ulp = { 4,   4,   4,   2,   3   } },
    { "acospi",       .ulp = { 5,   5,   5,   2,   3   } },
    { "asin",         .ulp = { 4,   4,   4,   2,   3   } },
    { "asinh",        .ulp = { 4,   4,   4,   2,   3   } },
    { "asinpi",       .ulp = { 5,   5,   5,   2,   3   } },
    { "atan",         .ulp = { 5,   5,   5,   2,   3   } },
    { "atan2",        .ulp = { 6,   6,   6,   2,   3   } },
    { "atan2pi",      .ulp = { 6,   6,   6,   2,   3   } },
    { "atanh",        .ulp = { 5,   5,   5,   2,   3   } },
    { "atanpi",       .ulp = { 5,   5,   5,   2,   3   } },
    { "cbrt",         .ulp = { 2,   4,   2,   2,   2   } },
    { "ceil",         .ulp = ALL(ROUNDED) },
    { "copysign",     .ulp = ALL(ROUNDED) },
    { "cos",          .ulp = { 4,   4,   4,   2,   2   }, PERIODIC },
    { "cosh",         .ulp = { 4,   4,   4,   2,   3   } },
    { "cospi",        .ulp = { 4,   4,   4,   2,   2   } },
    { "erf",          .ulp = { 16,  16,  16,  4,   4   } },
    { "erfc",         .ulp = { 16,  16,  16,  4,   4   } },
    { "exp",          .ulp = { 3,   4,   3,   2,   3   } },
    { "exp10",        .ulp = { 3,   4,   3,   2,   3   } },
    { "exp2",         .ulp = { 3,   4,   3,   2,   3   } },
    { "expm1",        .ulp = { 3,   4,   3,   2,   3   } },
    { "fabs",         .ulp = ALL(ROUNDED) },
    { "fdim",         .ulp = ALL(ROUNDED),                DEVICE_ROUNDING },
    { "floor",        .ulp = ALL(ROUNDED) },
    { "fma",          .ulp = ALL(ROUNDED),                DEVICE_ROUNDING },
    { "fmax",         .ulp = ALL(ROUNDED),                SCALAR_SECOND },
    { "fmin",         .ulp = ALL(ROUNDED),                SCALAR_SECOND },
    { "fmod",         .ulp = ALL(ROUNDED) },
    { "fract",        .ulp = ALL(ROUNDED),                DEVICE_ROUNDING, .stored = "floor" },
    { "frexp",        .ulp = ALL(ROUNDED),                .stored = "frexp_exponent" },
    { "hypot",        .ulp = { 4,   4,   4,   2,   3   } },
    { "ilogb",        .ulp = ALL(ROUNDED) },
    { "ldexp",        .ulp = ALL(ROUNDED),                SCALAR_SECOND },
    { "lgamma",       .ulp = ALL(MEASURED),               GAMMA },
    { "lgamma_r",     .ulp = ALL(MEASURED),               GAMMA, "lgamma", "gamma_sign" },
    { "log",          .ulp = { 3,   4,   3,   2,   3   } },
    { "log10",        .ulp = { 3,   4,   3,   2,   3   } },
    { "log1p",        .ulp = { 2,   4,   2,   2,   3   } },
    { "log2",         .ulp = { 3,   4,   3,   2,   3   } },
    { "logb",         .ulp = ALL(ROUNDED) },
    { "mad",          .ulp = { ROUNDED, MEASURED, MEASURED, MEASURED, MEASURED } },
    { "maxmag",       .ulp = ALL(ROUNDED) },
    { "minmag",       .ulp = ALL(ROUNDED) },
    { "modf",         .ulp = ALL(ROUNDED),                .stored = "trunc" },
    { "nextafter",    .ulp = ALL(ROUNDED) },
    { "pow",          .ulp = { 16,  16,  16,  4,   5   }, POWER },
    { "pown",         .ulp = { 16,  16,  16,  4,   5   }, POWER },
    { "powr",         .ulp = { 16,  16,  16,  4,   5   }, POWER },
    { "remainder",    .ulp = ALL(ROUNDED) },
    { "remquo",       .ulp = ALL(ROUNDED),                .function = "remainder", "quotient" },
    { "rint",         .ulp = ALL(ROUNDED) },
    { "rootn",        .ulp = { 16,  16,  16,  4,   5   } },
    { "round",        .ulp = ALL(ROUNDED) },
    { "rsqrt",        .ulp = { 2,   4,   2,   1,   1   } },
    { "sin",          .ulp = { 4,   4,   4,   2,   2   }, PERIODIC },
    { "sincos",       .ulp = { 4,   4,   4,   2,   2   }, PERIODIC, "sin", "cos" },
    { "sinh",         .ulp = { 4,   4,   4,   2,   3   } },
    { "sinpi",        .ulp = { 4,   4,   4,   2,   2   } },
    { "sqrt",         .ulp = { 3,   4,   ROUNDED, 1.5, 1.5 }, ROUNDABLE },
    { "tan",          .ulp = { 5,   5,   5,   2.5, 3   }, PERIODIC },
    { "tanh",         .ulp = { 5,   5,   5,   2,   3   } },
    { "tanpi",        .ulp = { 6,   6,   6,   2,   3   } },
    { "tgamma",       .ulp = { 16,  16,  16,  4,   4   }, GAMMA },
    { "trunc",        .ulp = ALL(ROUNDED) },

    { "degrees",      .ulp = ALL(2),                      COMMON },
    { "radians",      .ulp = ALL(2),                      COMMON },

    { "half_cos",     .ulp = FLOAT_ONLY(8192),            REDUCED | PERIODIC, "cos",
      .domain = { -0x1p16, 0x1p16 } },
    { "half_divide",  .ulp = FLOAT_ONLY(8192),            REDUCED, "divide" },
    { "half_exp",     .ulp = FLOAT_ONLY(8192),            REDUCED, "exp" },
    { "half_exp10",   .ulp = FLOAT_ONLY(8192),            REDUCED, "exp10" },
    { "half_exp2",    .ulp = FLOAT_ONLY(8192),            REDUCED, "exp2" },
    { "half_log",     .ulp = FLOAT_ONLY(8192),            REDUCED, "log" },
    { "half_log10",   .ulp = FLOAT_ONLY(8192),            REDUCED, "log10" },
    { "half_log2",    .ulp = FLOAT_ONLY(8192),            REDUCED, "log2" },
    { "half_powr",    .ulp = FLOAT_ONLY(8192),            REDUCED | POWER, "powr",
      .domain = { 0, INFINITY } },
    { "half_recip",   .ulp = FLOAT_ONLY(8192),            REDUCED, "reciprocal" },
    { "half_rsqrt",   .ulp = FLOAT_ONLY(8192),            REDUCED, "rsqrt" },
    { "half_sin",     .ulp = FLOAT_ONLY(8192),            REDUCED | PERIODIC, "sin",
      .domain = { -0x1p16, 0x1p16 } },
    { "half_sqrt",    .ulp = FLOAT_ONLY(8192),            REDUCED, "sqrt" },
    { "half_tan",     .ulp = FLOAT_ONLY(8192),            REDUCED | PERIODIC, "tan",
      .domain = { -0x1p16, 0x1p16 } },

    /* Their ranges are the vendor's to choose. They are measured over these. */
    { "native_cos",   .ulp = FLOAT_ONLY(MEASURED),        REDUCED | PERIODIC, "cos",
      .domain = { -M_PI, M_PI } },
    { "native_divide",.ulp = FLOAT_ONLY(MEASURED),        REDUCED, "divide" },
    { "native_exp",   .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "exp" },
    { "native_exp10", .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "exp10" },
    { "native_exp2",  .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "exp2" },
    { "native_log",   .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "log", .domain = { 0, INFINITY } },
    { "native_log10", .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "log10", .domain = { 0, INFINITY } },
    { "native_log2",  .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "log2", .domain = { 0, INFINITY } },
    { "native_powr",  .ulp = FLOAT_ONLY(MEASURED),        REDUCED | POWER, "powr",
      .domain = { 0, INFINITY } },
    { "native_recip", .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "reciprocal" },
    { "native_rsqrt", .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "rsqrt", .domain = { 0, INFINITY } },
    { "native_sin",   .ulp = FLOAT_ONLY(MEASURED),        REDUCED | PERIODIC, "sin",
      .domain = { -M_PI, M_PI } },
    { "native_sqrt",  .ulp = FLOAT_ONLY(MEASURED),        REDUCED, "sqrt", .domain = { 0, INFINITY } },
    { "native_tan",   .ulp = FLOAT_ONLY(MEASURED),        REDUCED | PERIODIC, "tan",
      .domain = { -M_PI, M_PI } },

    { "assignment",   .ulp = ALL(ROUNDED),                .expression = "a" },
};
const size_t builtin_count = COUNT_OF(builtins);

#define MAGNITUDES(low, high) .domain = { low, high }, .domain_of_magnitudes = true
#define NEAR_ZERO(bound) .ulp = 4096, .absolute = 0x1p-11, .absolute_for = { -(bound), bound }, \
                         .domain = { -(bound), bound }
#define NEAR_ONE .absolute = 0x1p-21, .absolute_for = { 0.5, 2 }, .domain = { 0, INFINITY }

/* From the same section's table for unsafe math optimizations. */
static const struct {
    const char *name;
    struct math_limit limit;
} relaxed[] = {
    { "reciprocal", { MAGNITUDES(0x1p-126, 0x1p126) } },
    { "divide",     { MAGNITUDES(0x1p-62, 0x1p62) } },
    { "acos",       { .ulp = 4096, .domain = { -1, 1 } } },
    { "asin",       { .ulp = 4096, .domain = { -1, 1 } } },
    { "atan",       { .ulp = 4096 } },
    { "cos",        { NEAR_ZERO(M_PI) } }, /* below 1, 4096 ULP lie within that absolute error */
    { "sin",        { NEAR_ZERO(M_PI) } },
    { "sincos",     { NEAR_ZERO(M_PI) } },
    { "cospi",      { NEAR_ZERO(1) } },
    { "sinpi",      { NEAR_ZERO(1) } },
    { "exp",        { .grows = true, .domain = { -INFINITY, 0x1.62e42ep6 } } }, /* up to overflow */
    { "exp2",       { .grows = true, .domain = { -INFINITY, 0x1.fffffep6 } } },
    { "log",        { NEAR_ONE } },
    { "log10",      { NEAR_ONE } },
    { "log2",       { NEAR_ONE } },

    /*
     * These may be within 8192 ULP, or else follow a formula that has no limit. They are judged where the
     * formula, built from the worst parts that this table allows, stays within 8192 ULP too.
     */
    { "acosh",      { .ulp = 8192, .domain = { 1.125, 0x1p60 } } },
    { "acospi",     { .ulp = 8192, .domain = { -1, 1 } } },
    { "asinh",      { .ulp = 8192, .domain = { 0x1p-6, 0x1p60 } } },
    { "asinpi",     { .ulp = 8192, .domain = { -1, 1 } } },
    { "atan2",      { .ulp = 8192, MAGNITUDES(0x1p-62, 0x1p62) } },
    { "atanh",      { .ulp = 8192, MAGNITUDES(0x1p-6, 0.99) } },
    { "atanpi",     { .ulp = 8192 } },
    { "cbrt",       { .ulp = 8192, MAGNITUDES(0x1p-126, INFINITY) } },
    { "cosh",       { .ulp = 8192, .domain = { -88, 88 } } },
    { "exp10",      { .ulp = 8192, .domain = { -37, 38 } } },
    { "expm1",      { .ulp = 8192, MAGNITUDES(0x1p-8, 88) } },
    { "log1p",      { .ulp = 8192, MAGNITUDES(0x1p-6, INFINITY) } },
    { "pow",        { .ulp = 8192, MAGNITUDES(0x1p-8, 0x1p8) } },
    { "pown",       { .ulp = 8192, MAGNITUDES(0x1p-8, 0x1p8) } },
    { "powr",       { .ulp = 8192, MAGNITUDES(0x1p-8, 0x1p8) } },
    { "rootn",      { .ulp = 8192, MAGNITUDES(0x1p-62, 0x1p62) } },
    { "sinh",       { .ulp = 8192, .domain = { -88, 88 } } },
    { "tanh",       { .ulp = 8192, .domain = { -42, 42 } } },

    /* These formulas can pass 8192 ULP anywhere. */
    { "atan2pi",    { .ulp = MEASURED, MAGNITUDES(0x1p-62, 0x1p62) } },
    { "tan",        { .ulp = MEASURED, .domain = { -M_PI, M_PI } } },
    { "tanpi",      { .ulp = MEASURED, .domain = { -1, 1 } } },
};
/* clang-format on */

const struct math_limit *builtin_relaxed_limit(const struct builtin *builtin)
{
    for (size_t i = 0; i < COUNT_OF(relaxed); i++)
        if (strcmp(relaxed[i].name, builtin->name) == 0)
            return &relaxed[i].limit;
    return NULL;
}

const struct math_function *builtin_function(const struct builtin *builtin)
{
    return math_function(builtin->function ? builtin->function : builtin->name);
}
