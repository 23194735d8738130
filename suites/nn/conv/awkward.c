#include "suites/nn/conv/awkward.h"

/* A size is drawn from the non-zero entries. Channels are those of one group. */
struct theme {
    int sizes[4], inputs[4], outputs[4], kernels[4];
    int most_batch, most_step; /* of strides, dilations and groups */
    bool never_valid;          /* the kernel may not fit the input */
};

/* clang-format off */
static const struct theme themes[THEME_COUNT] = {
    [SMALL_VECTORS]     = { { 5, 6, 7 },      { 4, 8 },          { 4, 8 },          { 3 },          1, 2, false },
    [SMALL_PRIMES]      = { { 5, 7 },         { 3, 5 },          { 3, 5, 7 },       { 2, 3 },       2, 2, false },
    [KERNEL_PAST_INPUT] = { { 1, 2 },         { 2, 4, 12 },      { 1, 4, 6 },       { 3, 5, 7 },    3, 2, true },
    [ONE_CHANNEL]       = { { 9, 16, 31 },    { 1 },             { 1 },             { 1, 3, 4, 7 }, 2, 3, false },
    [TILE_TAILS]        = { { 12, 13, 15 },   { 20, 36 },        { 68, 132 },       { 1, 2, 3 },    2, 1, false },
    [LARGER_PRIMES]     = { { 11, 17, 23 },   { 7, 13, 17, 37 }, { 11, 67, 131 },   { 1, 3, 5 },    2, 3, false },
    [WHOLE_TILES]       = { { 16, 28 },       { 16, 32 },        { 64, 128 },       { 1, 3 },       2, 1, false },
    [LONG_SUMS]         = { { 3, 4 },         { 257, 512, 515 }, { 2, 8, 33 },      { 3 },          3, 2, false },
};
/* clang-format on */

const char *const theme_names[THEME_COUNT] = {
    [SMALL_VECTORS] = "small_vectors",
    [SMALL_PRIMES] = "small_primes",
    [KERNEL_PAST_INPUT] = "kernel_past_input",
    [ONE_CHANNEL] = "one_channel",
    [TILE_TAILS] = "tile_tails",
    [LARGER_PRIMES] = "larger_primes",
    [WHOLE_TILES] = "whole_tiles",
    [LONG_SUMS] = "long_sums",
};

static int up_to(struct random *random, int most)
{
    return 1 + (int)random_below(random, most);
}

static int one_of(struct random *random, const int values[4])
{
    int count = 1;
    while (count < 4 && values[count])
        count++;
    return values[random_below(random, count)];
}

static struct axis draw_axis(struct random *random, const struct theme *theme,
                             const struct algorithm *algorithm, unsigned turn)
{
    struct axis axis = { .in = one_of(random, theme->sizes) };
    axis.kernel = algorithm->kernel_size ? algorithm->kernel_size : one_of(random, theme->kernels);
    axis.stride =
        algorithm->most_stride ? 1 + (int)(turn % algorithm->most_stride) : up_to(random, theme->most_step);
    axis.dilation = algorithm->most_stride ? 1 : up_to(random, theme->most_step);
    axis.before = (int)random_below(random, axis.kernel + 1);
    axis.after = (int)random_below(random, axis.kernel + 1);
    return axis;
}

static void draw_channels(struct random *random, const struct theme *theme, const struct algorithm *algorithm,
                          struct convolution *c)
{
    int inputs = one_of(random, theme->inputs), outputs = one_of(random, theme->outputs);
    int factor = algorithm->most_stride ? 1 : up_to(random, theme->most_step);
    if (algorithm->kind == DEPTHWISE) {
        c->groups = c->in_channels = outputs;
        c->out_channels = outputs * factor;
    } else {
        c->groups = algorithm->kind == FULLY_CONNECTED ? 1 : factor;
        c->in_channels = inputs * c->groups;
        c->out_channels = outputs * c->groups;
    }
}

static struct layer draw_layer(struct random *random, const struct theme *theme,
                               const struct algorithm *algorithm, unsigned turn)
{
    struct layer layer = square_layer(algorithm->kind, 1, 1, 1, 1, 1);
    struct convolution *c = &layer.shape;
    layer.activation =
        random_below(random, 2) ? ACTIVATION_NONE : (enum activation)up_to(random, ACTIVATION_COUNT - 1);
    layer.biased = random_below(random, 4) != 0;
    c->batch = up_to(random, theme->most_batch);
    draw_channels(random, theme, algorithm, c);

    struct axis y = draw_axis(random, theme, algorithm, turn);
    struct axis x = draw_axis(random, theme, algorithm, turn);
    if (algorithm->kind == FULLY_CONNECTED) { /* the same matrices, with pixels as the batch */
        c->batch *= y.in * (y.in > 8 ? 6 : 1);
        c->in_channels *= y.kernel * x.kernel;
        return layer;
    }
    c->y = y;
    c->x = x;
    enum padding padding = (enum padding)random_below(random, PADDING_EXPLICIT + 1);
    convolution_pad(c, padding == PADDING_VALID && theme->never_valid ? PADDING_SAME : padding);
    return layer;
}

struct layer awkward_layer(struct random *random, const struct algorithm *algorithm, enum theme_id theme,
                           unsigned turn, double most_products)
{
    for (;;) {
        struct layer layer = draw_layer(random, &themes[theme], algorithm, turn);
        if (layer.shape.y.out < 1 || layer.shape.x.out < 1)
            continue;
        if (layer_products(&layer) <= most_products)
            return layer;
        most_products *= 1.05;
    }
}
