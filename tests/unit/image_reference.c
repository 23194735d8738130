/* The image references, against pixels worked out from the specification's text and against MPFR. */
#include "reference/image_convert.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <mpfr.h>

#define FORMAT(order, type) ((struct pixel_format){ ORDER_##order, CHANNEL_##type })

static const struct read_precision full = { F32, 1.5 };

static void layouts_follow_the_specification(void **state)
{
    (void)state;
    const struct {
        struct pixel_format format;
        size_t size;
        uint64_t pixel;
        double color[4];
    } cases[] = {
        { FORMAT(RGBA, UNSIGNED8), 4, 0x04030201, { 1, 2, 3, 4 } },
        { FORMAT(BGRA, UNSIGNED8), 4, 0x04030201, { 3, 2, 1, 4 } },
        { FORMAT(ARGB, UNSIGNED8), 4, 0x04030201, { 2, 3, 4, 1 } },
        { FORMAT(ABGR, UNSIGNED8), 4, 0x04030201, { 4, 3, 2, 1 } },
        { FORMAT(R, SIGNED16), 2, 0xFFFE, { -2, 0, 0, 1 } },
        { FORMAT(RG, UNSIGNED32), 8, 0x00000007FFFFFFFF, { 4294967295.0, 7, 0, 1 } },
        { FORMAT(A, HALF), 2, 0xC100, { 0, 0, 0, -2.5 } },
        { FORMAT(RA, SNORM8), 2, 0x7F80, { -1, 0, 0, 1 } },
        { FORMAT(INTENSITY, FLOAT), 4, 0x3F400000, { 0.75, 0.75, 0.75, 0.75 } },
        { FORMAT(LUMINANCE, UNORM8), 1, 51, { 0.2, 0.2, 0.2, 1 } },
        { FORMAT(RGB, 565), 2, 3 << 11 | 5 << 5 | 31, { 3.0 / 31, 5.0 / 63, 1, 1 } },
        { FORMAT(RGBX, 555), 2, 1 << 15 | 3 << 10 | 5 << 5 | 7, { 3.0 / 31, 5.0 / 31, 7.0 / 31, 1 } },
        { FORMAT(RGB, 101010), 4, 3u << 30 | 1 << 20 | 2 << 10 | 1023, { 1.0 / 1023, 2.0 / 1023, 1, 1 } },
        { FORMAT(RGBA, 101010_2),
          4,
          1023u << 22 | 2 << 12 | 3 << 2 | 1,
          { 1, 2.0 / 1023, 3.0 / 1023, 1.0 / 3 } },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double color[4];
        struct allowed allowed[4];
        assert_true(format_defined(cases[i].format));
        assert_int_equal(pixel_size(cases[i].format), cases[i].size);
        pixel_color(cases[i].format, &cases[i].pixel, color);
        allowed_read(cases[i].format, &cases[i].pixel, full, allowed);
        for (unsigned c = 0; c < 4; c++) {
            assert_true(fabs(color[c] - cases[i].color[c]) < 1e-15);
            assert_true(allows(allowed[c], cases[i].color[c]));
            assert_false(allows(allowed[c], cases[i].color[c] + 0.2));
        }
    }
}

static void only_undefined_bits_may_differ(void **state)
{
    (void)state;
    for (unsigned bit = 0; bit < 32; bit++) {
        const uint32_t zero = 0, other = 1u << bit;
        assert_int_equal(pixels_equal(FORMAT(RGB, 101010), &zero, &other), bit >= 30);
        assert_int_equal(pixels_equal(FORMAT(RGB, 555), &zero, &other), bit >= 15);
        assert_false(pixels_equal(FORMAT(RGBA, 101010_2), &zero, &other));
        assert_false(pixels_equal(FORMAT(R, FLOAT), &zero, &other));
    }
}

/* For every code, the floats around the quotient are allowed exactly when MPFR finds them within 1.5 ULP. */
static void unorm_reads_allow_one_and_a_half_ulp(void **state)
{
    (void)state;
    mpfr_t exact, error;
    mpfr_inits2(100, exact, error, (mpfr_ptr)NULL);
    for (uint16_t code = 1; code < 65535; code++) {
        struct allowed allowed[4];
        allowed_read(FORMAT(R, UNORM16), &code, full, allowed);
        mpfr_set_ui(exact, code, MPFR_RNDN);
        mpfr_div_ui(exact, exact, 65535, MPFR_RNDN);
        float got = nextafterf(nextafterf(mpfr_get_flt(exact, MPFR_RNDN), 0), 0);
        for (int step = 0; step < 5; step++, got = nextafterf(got, 2)) {
            mpfr_sub_d(error, exact, got, MPFR_RNDN);
            mpfr_mul_2si(error, error, 24 - mpfr_get_exp(exact), MPFR_RNDN);
            assert_int_equal(allows(allowed[0], got), fabs(mpfr_get_d(error, MPFR_RNDN)) <= 1.5);
        }
    }
    mpfr_clears(exact, error, (mpfr_ptr)NULL);
}

static void srgb_reads_encode_back_to_their_code(void **state)
{
    (void)state;
    for (unsigned code = 1; code < 255; code++) {
        struct allowed allowed[4];
        allowed_read(FORMAT(SRGBA, UNORM8), (uint8_t[]){ code, 0, 0, code }, full, allowed);
        const double ends[] = { allowed[0].low, allowed[0].high };
        for (int end = 0; end < 2; end++) {
            double encoded =
                ends[end] < 0.0031308 ? 12.92 * ends[end] : 1.055 * pow(ends[end], 1 / 2.4) - 0.055;
            assert_true(fabs(encoded * 255 - (code - 0.5 + end)) < 1e-4);
        }
        assert_true(allows(allowed[3], (float)code / 255));
    }
}

static void special_floats_are_read_by_their_own_rules(void **state)
{
    (void)state;
    struct allowed allowed[4];
    allowed_read(FORMAT(RGBA, FLOAT), (float[]){ -0.0f, 0x1p-140f, NAN, INFINITY }, full, allowed);
    assert_true(allows(allowed[0], -0.0) && !allows(allowed[0], 0.0));
    assert_true(allows(allowed[1], 0) && allows(allowed[1], 0x1p-140) && !allows(allowed[1], 0x1p-141));
    assert_true(allows(allowed[2], -NAN) && !allows(allowed[2], 0));
    assert_true(allows(allowed[3], INFINITY) && !allows(allowed[3], NAN));
    allowed_read(FORMAT(R, HALF), &(uint16_t){ 1 }, full, allowed);
    assert_true(allows(allowed[0], 0x1p-24) && !allows(allowed[0], 0));
}

static void writes_round_and_saturate(void **state)
{
    (void)state;
    const struct {
        struct pixel_format format;
        double value, low, high;
    } cases[] = {
        { FORMAT(R, UNORM8), 100.39 / 255, 100, 100 },
        { FORMAT(R, UNORM8), 100.41 / 255, 100, 101 },
        { FORMAT(R, UNORM8), 100.61 / 255, 101, 101 },
        { FORMAT(R, UNORM16), INFINITY, 65535, 65535 },
        { FORMAT(R, UNORM16), -0.5, 0, 0 },
        { FORMAT(R, SNORM8), NAN, 0, 0 },
        { FORMAT(R, SNORM8), -1, -127, -127 },
        { FORMAT(R, SNORM8), -3, -128, -127 },
        { FORMAT(SRGBA, UNORM8), 0.2158605, 128, 128 },
        { FORMAT(SRGBA, UNORM8), -1, 0, 0 },
        { FORMAT(RGB, 565), 10.2 / 31, 10, 11 },
        { FORMAT(R, SIGNED8), -129, -128, -128 },
        { FORMAT(R, UNSIGNED16), 65536, 65535, 65535 },
        { FORMAT(R, UNSIGNED32), 4294967295.0, 4294967295.0, 4294967295.0 },
        { FORMAT(R, HALF), 1 + 0x1p-12, 1, 1 },
        { FORMAT(R, HALF), 1 + 0x3p-12, 1, 1 + 0x1p-10 },
        { FORMAT(R, HALF), 65520, 65504, INFINITY },
        { FORMAT(R, HALF), -INFINITY, -INFINITY, -INFINITY },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct allowed allowed = allowed_write(cases[i].format, 0, cases[i].value);
        assert_true(allowed.low == cases[i].low && allowed.high == cases[i].high && !allowed.or_zero);
    }
    assert_true(allows(allowed_write(FORMAT(R, HALF), 0, 0x1p-20), 0));
}

/* In every format, a fill's color can be written as its pixel, and as no other where there is a rule. */
static void fill_colors_name_their_pixel(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (unsigned i = 0; i < 100 * ORDER_COUNT * CHANNEL_TYPE_COUNT; i++) {
        const struct pixel_format format = { i % ORDER_COUNT, i / ORDER_COUNT % CHANNEL_TYPE_COUNT };
        if (!format_defined(format))
            continue;
        uint8_t pixel[MAX_PIXEL_SIZE];
        double color[4];
        random_pixels(&random, format, pixel, 1);
        unambiguous_color(format, pixel, color);
        for (unsigned c = 0; c < channel_count(format); c++) {
            const double number = channel_number(format, pixel, c);
            const struct allowed allowed = allowed_write(format, c, color[channel_component(format, c)]);
            assert_true(allows(allowed, number) && !allowed.or_zero && isfinite(number));
            assert_true(format_packed(format) || allowed.low == allowed.high);
        }
    }
}

static void covering_pixels_show_every_code(void **state)
{
    (void)state;
    static uint16_t pixels[65536][2];
    static bool seen[2][65536];
    covering_pixels(&(struct random){ 2 }, FORMAT(RG, SNORM16), pixels, 65536);
    for (size_t i = 0; i < 65536; i++)
        for (unsigned c = 0; c < 2; c++) {
            assert_false(seen[c][pixels[i][c]]);
            seen[c][pixels[i][c]] = true;
        }
}

UNIT_TESTS(cmocka_unit_test(layouts_follow_the_specification),
           cmocka_unit_test(only_undefined_bits_may_differ),
           cmocka_unit_test(unorm_reads_allow_one_and_a_half_ulp),
           cmocka_unit_test(srgb_reads_encode_back_to_their_code),
           cmocka_unit_test(special_floats_are_read_by_their_own_rules),
           cmocka_unit_test(writes_round_and_saturate), cmocka_unit_test(fill_colors_name_their_pixel),
           cmocka_unit_test(covering_pixels_show_every_code))
