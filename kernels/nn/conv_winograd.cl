/*
 * The three transforms of Winograd's F(TILE x TILE, 3 x 3). Between them a batched GEMM in float multiplies
 * patches[point][tile][input] by filters[input][point][output] into products[point][tile][output].
 * Every fraction is left to the output transform, so small integers stay exact until then. LANES is 1.
 */
#define POINTS (TILE + 2)

/* Each transforms one line, `step` apart, in place. */
#if TILE == 2

#define FRACTIONS { 1.0f, 0.5f, 0.5f, 1.0f }

INLINE void transform_data(float *line, int step)
{
    float d0 = line[0], d1 = line[step], d2 = line[2 * step], d3 = line[3 * step];
    line[0] = d0 - d2;
    line[step] = d1 + d2;
    line[2 * step] = d2 - d1;
    line[3 * step] = d3 - d1;
}

INLINE void transform_products(float *line, int step)
{
    float m1 = line[step], m2 = line[2 * step];
    line[0] += m1 + m2;
    line[step] = m1 - m2 + line[3 * step];
}

#else

#define SIXTH 0x1.555556p-3f
#define FRACTIONS { 0.25f, -SIXTH, -SIXTH, 0.25f * SIXTH, 0.25f * SIXTH, 1.0f }

INLINE void transform_data(float *line, int step)
{
    float d0 = line[0], d1 = line[step], d2 = line[2 * step];
    float d3 = line[3 * step], d4 = line[4 * step], d5 = line[5 * step];
    line[0] = 4 * d0 - 5 * d2 + d4;
    line[step] = (d4 - 4 * d2) + (d3 - 4 * d1);
    line[2 * step] = (d4 - 4 * d2) - (d3 - 4 * d1);
    line[3 * step] = (d4 - d2) + 2 * (d3 - d1);
    line[4 * step] = (d4 - d2) - 2 * (d3 - d1);
    line[5 * step] = 4 * d1 - 5 * d3 + d5;
}

INLINE void transform_products(float *line, int step)
{
    float near_sum = line[step] + line[2 * step], near_difference = line[step] - line[2 * step];
    float far_sum = line[3 * step] + line[4 * step], far_difference = line[3 * step] - line[4 * step];
    line[0] += near_sum + far_sum;
    line[step] = near_difference + 2 * far_difference;
    line[2 * step] = near_sum + 4 * far_sum;
    line[3 * step] = near_difference + 8 * far_difference + line[5 * step];
}

#endif

/* The three taps as a polynomial, at 0, 1, -1, (2, -2,) and infinity. */
INLINE void transform_taps(float *line, int step)
{
    float g0 = line[0], g1 = line[step], g2 = line[2 * step];
    line[step] = (g0 + g2) + g1;
    line[2 * step] = (g0 + g2) - g1;
#if TILE == 4
    line[3 * step] = (g0 + 4 * g2) + 2 * g1;
    line[4 * step] = (g0 + 4 * g2) - 2 * g1;
#endif
    line[(POINTS - 1) * step] = g2;
}

/* Down the first `columns` columns of a square of POINTS, then along its first `rows` rows. */
#define TRANSFORM_SQUARE(transform, square, columns, rows)                                                   \
    do {                                                                                                     \
        UNROLL                                                                                               \
        for (int i = 0; i < (columns); i++)                                                                  \
            transform(square + i, POINTS);                                                                   \
        UNROLL                                                                                               \
        for (int i = 0; i < (rows); i++)                                                                     \
            transform(square + i * POINTS, 1);                                                               \
    } while (0)

INLINE int tile_count(const struct shape *s)
{
    return s->batch * DIVIDE_UP(s->y.out, TILE) * DIVIDE_UP(s->x.out, TILE);
}

INLINE struct pixel tile_corner(const struct shape *s, int tile)
{
    struct pixel corner = pixel_at(tile, DIVIDE_UP(s->y.out, TILE), DIVIDE_UP(s->x.out, TILE));
    corner.y *= TILE;
    corner.x *= TILE;
    return corner;
}

INLINE void transform_filter(const struct shape *s, uint pair, global const ELEMENT *weights,
                             global float *filters)
{
    float square[POINTS * POINTS];
    UNROLL
    for (int tap = 0; tap < 9; tap++)
        square[tap / 3 * POINTS + tap % 3] = (weights + pair)[tap * s->inputs * s->outputs];
    TRANSFORM_SQUARE(transform_taps, square, 3, POINTS);
    filters += pair / s->outputs * POINTS * POINTS * s->outputs + pair % s->outputs;
    UNROLL
    for (int point = 0; point < POINTS * POINTS; point++)
        filters[point * s->outputs] = square[point];
}

INLINE void transform_patch(const struct shape *s, uint item, global const ELEMENT *input,
                            global float *patches)
{
    struct pixel corner = tile_corner(s, item / s->inputs);
    corner.y -= s->y.before;
    corner.x -= s->x.before;
    int offset = offset_of(&s->in, corner, 0, item % s->inputs);

    float square[POINTS * POINTS];
    UNROLL
    for (int point = 0; point < POINTS * POINTS; point++) {
        int y = point / POINTS, x = point % POINTS;
        struct pixel in = { corner.image, corner.y + y, corner.x + x };
        square[point] = in_image(s, in) ? input[offset + (y * s->in.y + x * s->in.x)] : (ELEMENT)0;
    }
    TRANSFORM_SQUARE(transform_data, square, POINTS, POINTS);
    UNROLL
    for (int point = 0; point < POINTS * POINTS; point++)
        (patches + item)[point * tile_count(s) * s->inputs] = square[point];
}

/* Both operands in one launch: a work-item for each channel of each patch, then one for each filter. */
kernel void conv_winograd_operands(PASS, global const struct shape *restrict shape,
                                   global const ELEMENT *restrict input,
                                   global const ELEMENT *restrict weights, global float *restrict patches,
                                   global float *restrict filters)
{
    const struct shape s = SHAPE;
    uint item = ITEM_ID, patch_items = tile_count(&s) * s.inputs;
    if (item < patch_items)
        transform_patch(&s, item, input, patches);
    else if (item - patch_items < s.inputs * s.outputs)
        transform_filter(&s, item - patch_items, weights, filters);
}

kernel void conv_winograd_outputs(PASS, global const struct shape *restrict shape,
                                  global const float *restrict products, global const SUM *restrict biases,
                                  global ELEMENT *restrict output)
{
    const struct shape s = SHAPE;
    const float fractions[POINTS] = FRACTIONS;
    uint item = ITEM_ID, channel = item % s.outputs;
    struct pixel corner = tile_corner(&s, item / s.outputs);
    if (corner.image >= s.batch)
        return;

    float square[POINTS * POINTS];
    UNROLL
    for (int point = 0; point < POINTS * POINTS; point++)
        square[point] = (products + item)[point * tile_count(&s) * s.outputs] *
                        (fractions[point / POINTS] * fractions[point % POINTS]);
    TRANSFORM_SQUARE(transform_products, square, POINTS, TILE);

    struct ending ending = load_ending(&s, biases, 0, channel);
    output += offset_of(&s.out, corner, 0, channel);
    UNROLL
    for (int i = 0; i < TILE * TILE; i++) {
        int y = i / TILE, x = i % TILE;
        if (corner.y + y < s.y.out && corner.x + x < s.x.out)
            output[y * s.out.y + x * s.out.x] = finish(&s, square[y * POINTS + x], &ending);
    }
}
