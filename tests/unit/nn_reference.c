/*
 * What TensorFlow Lite cannot vouch for: the corners of requantization, explicit padding and
 * Winograd's bound.
 */
#include "reference/nn/quantize.h"
#include "reference/nn/winograd.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <math.h>

static void requantization_rounds_twice(void **state)
{
    (void)state;
    struct rescale quarter = rescale_from_real(0.25), half = rescale_from_real(0.5);
    assert_int_equal(requantize(5, quarter), 2); /* one rounding would give 1 */
    assert_int_equal(requantize(-6, quarter), -2);
    assert_int_equal(requantize(-3, half), -1); /* the first rounding's ties go up */
    assert_int_equal(requantize(-7, rescale_from_real(6)), -42);
}

static void factors_at_the_limits_are_split_as_in_tflite(void **state)
{
    (void)state;
    struct rescale almost_one = rescale_from_real(1 - 0x1p-40), tiny = rescale_from_real(0x1p-33);
    assert_true(almost_one.multiplier == 1 << 30 && almost_one.shift == 1);
    assert_true(tiny.multiplier == 0 && tiny.shift == 0);

    const float scale = 1 + 0x1p-12f; /* its square needs 25 bits */
    assert_int_equal(rescale_for_products(I8, scale, scale, 1).multiplier, (1 << 30) + (1 << 19) + (1 << 6));
    assert_int_equal(rescale_for_products(U8, scale, scale, 1).multiplier, (1 << 30) + (1 << 19));
}

static void explicit_padding_and_dilation_place_each_tap(void **state)
{
    (void)state;
    struct convolution c = {
        1,
        1,
        1,
        1,
        .y = { .in = 1, .kernel = 1, .stride = 1, .dilation = 1 },
        .x = { .in = 3, .kernel = 2, .stride = 2, .dilation = 2, .before = 2, .after = 3 }
    };
    const float input[] = { 1, 2, -3 }, weights[] = { 10, 100 };
    double sums[4], magnitudes[4];
    convolution_pad(&c, PADDING_EXPLICIT);
    assert_int_equal(c.x.out, 3);
    convolve_row(&c, input, weights, 0, sums, magnitudes);
    assert_true(sums[0] == 100 && sums[1] == -290 && sums[2] == -30 && magnitudes[1] == 310);

    /* Before cropping: 10, 0, 120, 0, 170, 0, -300. */
    c.transposed = true;
    c.x.after = 1;
    convolution_pad(&c, PADDING_EXPLICIT);
    assert_int_equal(c.x.out, 4);
    convolve_row(&c, input, weights, 0, sums, magnitudes);
    assert_true(sums[0] == 120 && sums[1] == 0 && sums[2] == 170 && sums[3] == 0);
}

enum { MOST = 9, CHANNELS = 3, ROW = (MOST + 2) * CHANNELS, POINTS = 36 };

static void compare_winograd(const struct convolution *c, int tile, const float *input, const float *weights)
{
    double filters[POINTS * CHANNELS * CHANNELS], scratch[POINTS * CHANNELS];
    for (size_t row = 0; row < (size_t)c->batch * c->y.out; row++) {
        double sums[ROW], magnitudes[ROW], out[WINOGRAD_ABSOLUTE + 1][ROW];
        convolve_row(c, input, weights, row, sums, magnitudes);
        for (int signs = 0; signs <= WINOGRAD_ABSOLUTE; signs++) {
            struct winograd winograd = { c, tile, signs, filters };
            winograd_transform_filters(&winograd, weights);
            winograd_row(&winograd, input, row, scratch, out[signs]);
        }
        for (int i = 0; i < c->x.out * CHANNELS; i++) {
            assert_true(fabs(out[WINOGRAD_SIGNED][i] - sums[i]) < 1e-9);
            assert_true(out[WINOGRAD_ABSOLUTE_OUTPUT][i] > fabs(sums[i]) - 1e-9);
            assert_true(out[WINOGRAD_ABSOLUTE][i] >
                        fmax(magnitudes[i], out[WINOGRAD_ABSOLUTE_OUTPUT][i]) - 1e-9);
        }
    }
}

static void winograd_is_the_convolution_and_its_magnitudes_cover_it(void **state)
{
    (void)state;
    struct random random = { 1 };
    for (int trial = 0; trial < 40; trial++) {
        float input[2 * MOST * MOST * CHANNELS], weights[9 * CHANNELS * CHANNELS];
        for (size_t i = 0; i < sizeof input / sizeof *input; i++)
            input[i] = (float)(random_unit(&random) - 0.5);
        for (size_t i = 0; i < sizeof weights / sizeof *weights; i++)
            weights[i] = (float)(random_unit(&random) - 0.5);

        struct convolution c = { .batch = 2, .in_channels = CHANNELS, .out_channels = CHANNELS, .groups = 1 };
        for (int i = 0; i < 2; i++) {
            struct axis *axis = i ? &c.x : &c.y;
            *axis = (struct axis){ .kernel = 3, .stride = 1, .dilation = 1, .after = 2 };
            axis->in = 1 + (int)random_below(&random, MOST);
            axis->before = (int)random_below(&random, 3);
        }
        convolution_pad(&c, PADDING_EXPLICIT);
        compare_winograd(&c, trial % 2 ? 2 : 4, input, weights);
    }
}

UNIT_TESTS(cmocka_unit_test(requantization_rounds_twice),
           cmocka_unit_test(factors_at_the_limits_are_split_as_in_tflite),
           cmocka_unit_test(explicit_padding_and_dilation_place_each_tap),
           cmocka_unit_test(winograd_is_the_convolution_and_its_magnitudes_cover_it))
