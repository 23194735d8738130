#include "reference/scalar.h"

#include "reference/random.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <mpfr.h>

static double rounded_by_mpfr(enum scalar type, double value, enum rounding rounding)
{
    const mpfr_rnd_t mode = (mpfr_rnd_t[]){ MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD }[rounding];
    mpfr_set_emin(type == F16 ? -23 : -148);
    mpfr_set_emax(type == F16 ? 16 : 128);
    mpfr_t x;
    mpfr_init2(x, type == F16 ? 11 : 24);
    mpfr_subnormalize(x, mpfr_set_d(x, value, mode), mode);
    double rounded = mpfr_get_d(x, MPFR_RNDN);
    mpfr_clear(x);
    return rounded;
}

static void rounding_agrees_with_mpfr(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (int i = 0; i < 200000; i++) {
        enum scalar type = i & 1 ? F16 : F32;
        /* Short significands make ties and exact values common. */
        double significand = (double)(random_next(&random) >> (11 + random_below(&random, 53)));
        int span = type == F16 ? 100 : 360;
        double value =
            ldexp(i & 2 ? -significand : significand, (int)random_below(&random, span) - span * 2 / 3);
        for (enum rounding rounding = 0; rounding < ROUNDING_COUNT; rounding++) {
            double ours = scalar_to_double(type, float_from_double(type, value, rounding));
            double theirs = rounded_by_mpfr(type, value, rounding);
            assert_memory_equal(&ours, &theirs, sizeof ours);
        }
    }
}

static void every_half_survives_a_round_trip(void **state)
{
    (void)state;
    for (uint64_t bits = 0; bits < 65536; bits++) {
        double value = scalar_to_double(F16, bits);
        assert_int_equal(isnan(value) != 0, (bits & 0x7FFF) > 0x7C00);
        if (!isnan(value))
            assert_int_equal(float_from_double(F16, value, ROUND_UPWARD), bits);
    }
}

static void values_print_exactly(void **state)
{
    (void)state;
    assert_string_equal(scalar_format(I8, 0x80).text, "-128");
    assert_string_equal(scalar_format(U64, UINT64_MAX).text, "18446744073709551615");
    assert_string_equal(scalar_format(F32, 0x80000000).text, "-0x0p+0");
    assert_string_equal(scalar_format(F16, 0xFE00).text, "nan");
}

/* The generator's published outputs for this seed. Every stored result rests on these numbers. */
static void random_numbers_are_splitmix64(void **state)
{
    (void)state;
    struct random random = { 0 };
    assert_true(random_next(&random) == 0xE220A8397B1DCDAFu);
    assert_true(random_next(&random) == 0x6E789E6AA1B965F4u);
}

UNIT_TESTS(cmocka_unit_test(rounding_agrees_with_mpfr), cmocka_unit_test(every_half_survives_a_round_trip),
           cmocka_unit_test(values_print_exactly), cmocka_unit_test(random_numbers_are_splitmix64))
