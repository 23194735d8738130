/* The sampler, which wraps whole indices, against an oracle that wraps coordinates as the specification does.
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

static void every_mode_matches_the_oracle(void **state)
{
    (void)state;
    struct random random = { 3 };
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH; i++)
        pixels[i / WIDTH / HEIGHT][i / WIDTH % HEIGHT][i % WIDTH] = (float)random_unit(&random);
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
        assert_true(allowed[0].high - allowed[0].low < (sampler.linear ? 0.4 : 1e-12));
    }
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

UNIT_TESTS(cmocka_unit_test(every_mode_matches_the_oracle), cmocka_unit_test(layer_ties_go_to_even))
