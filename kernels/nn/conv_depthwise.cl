/*
 * Depthwise convolution with KERNEL_SIZE x KERNEL_SIZE taps and a stride of STRIDE. A work-item computes a
 * tile of TILE_HEIGHT x TILE_WIDTH pixels for LANES channels. It keeps the weights in registers and walks
 * down the input, reading each value once and storing each output row as soon as it is complete.
 */
#define INPUT_HEIGHT ((TILE_HEIGHT - 1) * STRIDE + KERNEL_SIZE)
#define INPUT_WIDTH ((TILE_WIDTH - 1) * STRIDE + KERNEL_SIZE)

/* Neighbouring work-items take whatever is next in memory: channels in NHWC, columns in NCHW. */
INLINE struct pixel find_tile(const struct shape *s, uint item, int *channel)
{
    uint vectors = s->groups / LANES;
    uint across = DIVIDE_UP(s->x.out, TILE_WIDTH), down = DIVIDE_UP(s->y.out, TILE_HEIGHT);
    bool channels_last = s->in.group == 1;
    struct pixel tile = pixel_at(channels_last ? item / vectors : item, down, across);
    *channel = (channels_last ? item : tile.image) % vectors * LANES;
    struct pixel corner = { channels_last ? tile.image : tile.image / vectors, tile.y * TILE_HEIGHT,
                            tile.x * TILE_WIDTH };
    return corner;
}

INLINE void load_row(const struct shape *s, global const ELEMENT *input, struct pixel start, int channel,
                     sums *row)
{
    int offset = offset_of(&s->in, start, channel, 0);
    UNROLL
    for (int x = 0; x < INPUT_WIDTH; x++) {
        struct pixel in = { start.image, start.y, start.x + x };
        elements value = (ELEMENT)s->in_zero;
        if (in_image(s, in))
            value = *(global const elements *)(input + (offset + x * s->in.x));
        row[x] = WIDEN(value, s->in_zero);
    }
}

kernel void conv_depthwise(LAYER_PARAMETERS)
{
    const struct shape s = SHAPE;
    int channel;
    struct pixel corner = find_tile(&s, ITEM_ID, &channel);
    if (corner.image >= s.batch)
        return;

    sums taps[KERNEL_SIZE * KERNEL_SIZE], totals[TILE_HEIGHT][TILE_WIDTH];
    UNROLL
    for (int tap = 0; tap < KERNEL_SIZE * KERNEL_SIZE; tap++)
        taps[tap] = WIDEN(*(global const elements *)(weights + channel + tap * s.groups), s.weight_zero);
    struct ending ending = load_ending(&s, biases, rescales, channel);
    global ELEMENT *to = output + offset_of(&s.out, corner, channel, 0);

    UNROLL
    for (int in_y = 0; in_y < INPUT_HEIGHT; in_y++) {
        sums row[INPUT_WIDTH];
        struct pixel start = { corner.image, corner.y * STRIDE - s.y.before + in_y,
                               corner.x * STRIDE - s.x.before };
        load_row(&s, input, start, channel, row);

        UNROLL
        for (int ky = 0; ky < KERNEL_SIZE; ky++) {
            int y = (in_y - ky) / STRIDE;
            if (in_y < ky || (in_y - ky) % STRIDE || y >= TILE_HEIGHT)
                continue;
            UNROLL
            for (int x = 0; x < TILE_WIDTH; x++) {
                sums total = ky == 0 ? (sums)0 : totals[y][x];
                UNROLL
                for (int kx = 0; kx < KERNEL_SIZE; kx++)
                    total += row[x * STRIDE + kx] * taps[ky * KERNEL_SIZE + kx];
                totals[y][x] = total;

                bool wanted = (s.y.out % TILE_HEIGHT == 0 || corner.y + y < s.y.out) &
                              (s.x.out % TILE_WIDTH == 0 || corner.x + x < s.x.out);
                if (ky == KERNEL_SIZE - 1 && wanted)
                    *(global elements *)(to + y * s.out.y + x * s.out.x) = finish(&s, total, &ending);
            }
        }
    }
}
