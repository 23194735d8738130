/* The conversions against MPFR, and what their inputs must include. */
#include "reference/convert.h"
#include "reference/integer.h"
#include "reference/math/format.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <mpfr.h>

enum { SAMPLES = 600, AIMED_STEP = 7 };

static const mpfr_rnd_t modes[ROUNDING_COUNT] = { MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD };

static void set_exactly(mpfr_t number, enum scalar type, uint64_t bits)
{
    if (scalars[type].is_float)
        mpfr_set_d(number, scalar_to_double(type, bits), MPFR_RNDN);
    else if (scalars[type].is_signed)
        mpfr_set_sj(number, scalar_sign_extend(type, bits), MPFR_RNDN);
    else
        mpfr_set_uj(number, integer_extend(type, bits), MPFR_RNDN);
}

static void round_to_float(mpfr_t number, enum scalar type, mpfr_rnd_t mode)
{
    const mpfr_exp_t least = mpfr_get_emin(), greatest = mpfr_get_emax();
    int inexact = mpfr_prec_round(number, float_format(type)->precision, mode);
    mpfr_set_emin(3 - float_format(type)->max_exponent - float_format(type)->precision);
    mpfr_set_emax(float_format(type)->max_exponent + 1);
    mpfr_subnormalize(number, mpfr_check_range(number, inexact, mode), mode);
    mpfr_set_emin(least);
    mpfr_set_emax(greatest);
}

/* Returns whether the result is defined. */
static bool round_to_integer(mpfr_t number, const struct conversion *conversion)
{
    const unsigned bits = 8 * scalars[conversion->to].size;
    const bool is_signed = scalars[conversion->to].is_signed;
    MPFR_DECL_INIT(limit, 64);
    mpfr_set_si_2exp(limit, 1, bits - is_signed, MPFR_RNDN);
    if (!conversion->saturate && !is_signed && !scalars[conversion->from].is_float) {
        mpfr_fmod(number, number, limit, MPFR_RNDN);
        if (mpfr_sgn(number) < 0)
            mpfr_add(number, number, limit, MPFR_RNDN);
    }
    bool in_range = !mpfr_nan_p(number);
    if (!in_range)
        mpfr_set_zero(number, 1);
    mpfr_sub_ui(limit, limit, 1, MPFR_RNDN);
    in_range &= mpfr_lessequal_p(number, limit);
    mpfr_min(number, number, limit, MPFR_RNDN);
    mpfr_set_si_2exp(limit, -is_signed, bits - 1, MPFR_RNDN);
    in_range &= mpfr_greaterequal_p(number, limit);
    mpfr_max(number, number, limit, MPFR_RNDN);
    mpfr_rint(number, number, modes[conversion->rounding]);
    return in_range || conversion->saturate;
}

static void agree(const struct conversion *conversion, uint64_t input)
{
    mpfr_t expected;
    MPFR_DECL_INIT(got, 64);
    mpfr_init2(expected, 64);
    input &= integer_greatest(8 * scalars[conversion->from].size, false);
    set_exactly(expected, conversion->from, input);
    const bool to_float = scalars[conversion->to].is_float;
    if (to_float)
        round_to_float(expected, conversion->to, modes[conversion->rounding]);
    const bool defined = to_float || round_to_integer(expected, conversion);

    uint64_t result;
    assert_int_equal(convert_value(conversion, input, &result), defined);
    set_exactly(got, conversion->to, result);
    const bool same = mpfr_nan_p(expected) ? mpfr_nan_p(got)
                                           : mpfr_equal_p(got, expected) &&
                                                 (!to_float || mpfr_signbit(got) == mpfr_signbit(expected));
    mpfr_clear(expected);
    if (defined && !same)
        fail_msg("%s %s to %s in mode %d gives %s", scalars[conversion->from].name,
                 scalar_format(conversion->from, input).text, scalars[conversion->to].name,
                 conversion->rounding, scalar_format(conversion->to, result).text);
}

static void every_conversion_agrees_with_mpfr(void **state)
{
    (void)state;
    struct random random = { 1 };
    struct conversion conversion;
    for (conversion.from = 0; conversion.from < SCALAR_COUNT; conversion.from++) {
        for (conversion.to = 0; conversion.to < SCALAR_COUNT; conversion.to++) {
            for (unsigned mode = 0; mode < 2 * ROUNDING_COUNT; mode++) {
                conversion.rounding = mode / 2;
                conversion.saturate = mode % 2;
                for (size_t i = mode; i < convert_aimed_count(conversion.from); i += AIMED_STEP)
                    agree(&conversion, convert_aimed(conversion.from, i));
                for (unsigned i = 0; i < SAMPLES; i++)
                    agree(&conversion, convert_sample(&conversion, &random));
            }
        }
    }
}

static bool is_aimed_at(enum scalar type, uint64_t bits)
{
    for (size_t i = 0; i < convert_aimed_count(type); i++)
        if (integer_extend(type, convert_aimed(type, i)) == integer_extend(type, bits))
            return true;
    return false;
}

static void aimed_inputs_hold_the_limits_and_ties(void **state)
{
    (void)state;
    const double values[] = { 0,        -0.0,      0.5,    1.5,      2.5,      127.5,
                              -128.5,   255.5,     65504,  65520,    0x1p-25,  0x3p-25,
                              0x1p31,   -0x1p63,   0x1p64, 0x1p-149, 0x1p-150, 0x1.ffffffp127,
                              INFINITY, -INFINITY, NAN };
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        for (enum scalar type = F16; type <= F64; type++)
            assert_true(is_aimed_at(type, float_from_double(type, values[i], ROUND_NEAREST_EVEN)));
    /* Through a double, the last of these would be rounded twice. */
    const uint64_t integers[] = {
        0, 128, 65520, INT64_MAX, UINT64_MAX, (1 << 24) + 1, (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1
    };
    for (size_t i = 0; i < sizeof integers / sizeof integers[0]; i++)
        assert_true(is_aimed_at(U64, integers[i]));
}

/* So that a test of 2^18 samples judges at least 2^16. */
static void a_quarter_of_the_samples_have_defined_results(void **state)
{
    (void)state;
    struct random random = { 2 };
    for (unsigned pair = 0; pair < SCALAR_COUNT * SCALAR_COUNT; pair++) {
        const struct conversion conversion = { .from = pair / SCALAR_COUNT, .to = pair % SCALAR_COUNT };
        unsigned defined = 0;
        for (unsigned i = 0; i < 4000; i++)
            defined += convert_value(&conversion, convert_sample(&conversion, &random), &(uint64_t){ 0 });
        assert_in_range(defined, 1100, 4000);
    }
}

static void only_subnormals_may_be_flushed(void **state)
{
    (void)state;
    const struct conversion up = { F32, I32, ROUND_UPWARD, false },
                            narrow = { F64, F32, ROUND_UPWARD, false };
    const struct convert_flushing none = { false, false }, source = { true, false },
                                  destination = { false, true };
    assert_true(convert_also_allows(&up, source, 0x007FFFFF, 0));
    assert_false(convert_also_allows(&up, source, 0x007FFFFF, 2));
    assert_false(convert_also_allows(&up, source, 0x00800000, 0));
    assert_false(convert_also_allows(&up, destination, 0x007FFFFF, 0));

    const uint64_t tiny = float_from_double(F64, 0x1.fffffffp-127, 0),
                   normal = float_from_double(F64, 0x1p-126, 0);
    assert_true(convert_also_allows(&narrow, destination, tiny, 0x80000000));
    assert_false(convert_also_allows(&narrow, none, tiny, 0));
    assert_false(convert_also_allows(&narrow, destination, normal, 0));
    assert_true(convert_also_allows(&narrow, none, float_from_double(F64, NAN, 0), 0xFFC00001));
    assert_false(convert_also_allows(&narrow, none, float_from_double(F64, NAN, 0), 0x7F800000));
}

UNIT_TESTS(cmocka_unit_test(every_conversion_agrees_with_mpfr),
           cmocka_unit_test(aimed_inputs_hold_the_limits_and_ties),
           cmocka_unit_test(a_quarter_of_the_samples_have_defined_results),
           cmocka_unit_test(only_subnormals_may_be_flushed))
