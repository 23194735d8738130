/*
 * The sampler, which wraps whole indices, against an oracle that wraps coordinates as the
 * specification does.
 */
#include "reference/image_sample.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { WIDTH = 5, HEIGHT = 3, DEPTH = 4 };
static float pixels[DEPTH][HEIGHT][WIDTH];

struct axis {
    int index[2];
    double weight[2];
};

static struct axis oracle_axis(struct sampler sampler, double s, int size)
{
    if (sampler.addressing == ADDRESS_REPEAT)
        s -= floor(s);
    if (sampler.addressing == ADDRESS_MIRRORED_REPEAT)
        s = fabs(s - 2 * rint(s / 2));
    const double u = (sampler.normalized ? s * size : s) - (sampler.linear ? 0.5 : 0);
    const double a = sampler.linear ? u - floor(u) : 0;
    struct axis axis = { { (int)floor(u), (int)floor(u) + 1 }, { 1 - a, a } };
    for (int *i = axis.index; i < axis.index + 2; i++)
        if (sampler.addressing == ADDRESS_REPEAT)
            *i = (*i + size) % size;
        else if (sampler.addressing != ADDRESS_CLAMP)
            *i = (int)fmin(fmax(*i, 0), size - 1);
    return axis;
}

static double oracle(struct sampler sampler, const float at[4], bool layered)
{
    const struct axis x = oracle_axis(sampler, at[0], WIDTH), y = oracle_axis(sampler, at[1], HEIGHT);
    const struct axis layer = { { (int)fmin(fmax(rintf(at[2]), 0), DEPTH - 1) }, { 1 } };
    const struct axis z = layered ? layer : oracle_axis(sampler, at[2], DEPTH);
    double sum = 0;
    for (int n = 0; n < 8; n++) {
        const int i = x.index[n & 1], j = y.index[n >> 1 & 1], k = z.index[n >> 2];
        if (i >= 0 && i < WIDTH && j >= 0 && j < HEIGHT && k >= 0 && k < DEPTH)
            sum += x.weight[n & 1] * y.weight[n >> 1 & 1] * z.weight[n >> 2] * pixels[k][j][i];
    }
    return sum;
}

static struct texture texture(bool layered)
{
    return (struct texture){ { ORDER_R, CHANNEL_FLOAT },
                             (const uint8_t *)pixels,
                             { WIDTH, HEIGHT, DEPTH },
                             layered ? 2 : 3,
                             layered };
}

static void draw_pixels(struct random *random)
{
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++)
        pixels[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH] = (float)random_unit(random);
}

static void every_mode_matches_the_oracle(void **state)
{
    (void)state;
    struct random random = { 3 };
    draw_pixels(&random);
    for (unsigned i = 0; i < 20000; i++) {
        struct sampler sampler = { 1 + i % (ADDRESSING_COUNT - 1), random_below(&random, 2),
                                   random_below(&random, 2) };
        sampler.normalized |= sampler.addressing >= ADDRESS_REPEAT;
        const struct texture sampled = texture(random_below(&random, 2));
        float at[4] = { 0 };
        for (unsigned axis = 0; axis < 3; axis++)
            at[axis] = (float)(random_unit(&random) * 9 - 3) / (i % 3 ? 1.0f : 4.0f);

        double color[4], expected = oracle(sampler, at, sampled.layered);
        struct allowed allowed[4];
        sample_color(&sampled, sampler, at, color);
        allowed_sample(&sampled, sampler, at, (struct read_precision){ F32, 1.5 }, allowed);
        assert_true(fabs(color[0] - expected) < 1e-12 && fabs(color[3] - 1) < 1e-12);
        assert_true(allows(allowed[0], expected));
        assert_true(sampler.linear || allowed[0].high == allowed[0].low);
    }
}

enum filter { TWO_BIT_WEIGHTS, NO_BLEND, FIXED_WEIGHTS, REVERSED_WEIGHTS, NEXT_PIXELS };
enum verdict { ACCEPTED, OTHER_PIXELS, OTHER_WEIGHTS };

/* Where an exact filter gives what this one gives at `weight` past the centre of the first pixel. */
static double seen_at(enum filter filter, double weight)
{
    switch (filter) {
    case TWO_BIT_WEIGHTS: return floor(weight * 4) / 4;
    case NO_BLEND: return round(weight);
    case FIXED_WEIGHTS: return 0.5;
    case REVERSED_WEIGHTS: return 1 - weight;
    default: return weight + 1;
    }
}

/* Along the other axes the filter has weights of two bits. */
static enum verdict verdict_on(enum filter filter, unsigned its_axis, bool layered, struct random *random)
{
    const struct sampler sampler = { ADDRESS_CLAMP_TO_EDGE, .linear = true };
    const struct texture sampled = texture(layered);
    struct weight_fit fit = { 0 };
    draw_pixels(random);
    for (unsigned i = 0; i < 2048; i++) {
        float at[4] = { 0 }, seen[4] = { 0 };
        for (unsigned axis = 0; axis < sampled.dimensions; axis++) {
            const double centre = (double)random_below(random, sampled.size[axis] - 1) + 0.5;
            const double weight = 0.125 + 0.75 * random_unit(random);
            at[axis] = (float)(centre + weight);
            seen[axis] = (float)(centre + seen_at(axis == its_axis ? filter : TWO_BIT_WEIGHTS, weight));
        }
        const double got = floor(oracle(sampler, seen, layered) * 31) / 31;
        struct allowed allowed[4];
        struct blend_term terms[4];
        allowed_sample(&sampled, sampler, at, (struct read_precision){ F32, 1.5 }, allowed);
        blend_terms(&sampled, sampler, at, its_axis, terms);
        if (!allows(allowed[0], got))
            return OTHER_PIXELS;
        weight_fit_add(&fit, terms[0], got);
    }
    return weight_fit_excess(fit) <= 0 ? ACCEPTED : OTHER_WEIGHTS;
}

/* All of them truncate their results to five bits. */
static void a_coarse_filter_passes_and_a_wrong_one_does_not(void **state)
{
    (void)state;
    struct random random = { 5 };
    for (unsigned round = 0; round < 15; round++) {
        const unsigned axis = round % 3;
        const bool layered = axis < 2 && round % 2;
        assert_int_equal(verdict_on(TWO_BIT_WEIGHTS, axis, layered, &random), ACCEPTED);
        for (enum filter filter = NO_BLEND; filter <= REVERSED_WEIGHTS; filter++)
            assert_int_equal(verdict_on(filter, axis, layered, &random), OTHER_WEIGHTS);
        assert_int_not_equal(verdict_on(NEXT_PIXELS, axis, layered, &random), ACCEPTED);
    }
    assert_int_equal(verdict_on(NEXT_PIXELS, 0, true, &random), OTHER_PIXELS);
}

static void layer_ties_go_to_even(void **state)
{
    (void)state;
    const struct texture array = texture(true);
    const float layers[] = { -2, 0.5f, 1.5f, 2.5f, 9 }, chosen[] = { 0, 0, 2, 2, 3 };
    for (int layer = 0; layer < DEPTH; layer++)
        pixels[layer][0][0] = (float)layer;
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
        double color[4];
        sample_color(&array, (struct sampler){ .addressing = ADDRESS_CLAMP }, (float[4]){ 0, 0, layers[i] },
                     color);
        assert_true(color[0] == chosen[i]);
    }
}

UNIT_TESTS(cmocka_unit_test(every_mode_matches_the_oracle),
           cmocka_unit_test(a_coarse_filter_passes_and_a_wrong_one_does_not),
           cmocka_unit_test(layer_ties_go_to_even))
