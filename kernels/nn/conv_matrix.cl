/*
 * Convolution as a product on the matrix unit (engines/matrix.cl), with rows, columns and depth as in
 * conv_gemm.cl. A work-group computes ROWS x COLUMNS outputs, and each team TEAM_ROWS x TEAM_COLUMNS of them.
 * STAGES pairs of slices lie in local memory: one is multiplied while the others arrive. LANES is 4.
 *
 * The weights are packed beforehand, as whole slices with zeros past every edge.
 */
#define TEAMS_ACROSS (COLUMNS / TEAM_COLUMNS)
#define ITEMS (ROWS / TEAM_ROWS * TEAMS_ACROSS * MATRIX_TEAM)
#define INPUT_LOADS (4 * ROWS / ITEMS)
#define WEIGHT_LOADS (4 * COLUMNS / ITEMS)
#define IN_UNIT ((int)(16 / sizeof(ELEMENT)))
#define IN_ROW (4 * IN_UNIT)

#if 4 * ROWS % ITEMS || 4 * COLUMNS % ITEMS
#error "the work-items cannot share this tile evenly"
#endif

union unit {
    uint4 whole;
    ELEMENT values[IN_UNIT];
};

struct term {
    int y, x, channel;
    bool exists;
};

INLINE int taps_of(const struct shape *s)
{
    return s->y.kernel_size * s->x.kernel_size;
}

INLINE int steps_of(const struct shape *s)
{
    return DIVIDE_UP(taps_of(s) * s->inputs, IN_ROW);
}

INLINE int padded_columns(const struct shape *s)
{
    return DIVIDE_UP(s->outputs, COLUMNS) * COLUMNS;
}

/* Where the channels fill whole rows, successive steps take neighbouring taps, whose inputs are still cached.
 */
INLINE struct term term_at(const struct shape *s, uint step, uint place)
{
    const uint k = step * IN_ROW + place, taps = taps_of(s), inputs = s->inputs, width = s->x.kernel_size;
    const bool whole_rows = inputs % IN_ROW == 0;
    const uint tap = whole_rows ? step % taps : k / inputs;
    struct term term = { tap / width, tap % width, whole_rows ? step / taps * IN_ROW + place : k % inputs,
                         whole_rows || tap < taps };
    return term;
}

/* The unit multiplies inputs as they are stored, so the sum of their zero point's products joins the bias. */
kernel void conv_pack_matrix(PASS, global const struct shape *shape, global const ELEMENT *weights,
                             global const SUM *biases, global uint4 *packed, global SUM *folded_biases)
{
    const struct shape s = SHAPE;
    const uint row = ITEM_ID / 4, unit = ITEM_ID % 4;
    const int column = row % padded_columns(&s), step = row / padded_columns(&s) % steps_of(&s);
    const int group = row / padded_columns(&s) / steps_of(&s), channels = s.groups * s.outputs;
    if (group >= s.groups)
        return;
    const int channel = group * s.outputs + column;
    union unit values;
    for (int i = 0; i < IN_UNIT; i++) {
        const struct term term = term_at(&s, step, unit * IN_UNIT + i);
        const int k = (term.y * s.x.kernel_size + term.x) * s.inputs + term.channel;
        values.values[i] = term.exists && column < s.outputs ? weights[k * channels + channel] : 0;
    }
    packed[ITEM_ID] = values.whole;

    if (step || unit || column >= s.outputs)
        return;
    SUM bias = s.biased ? biases[channel] : 0;
    for (int k = 0; QUANTIZED && k < taps_of(&s) * s.inputs; k++)
        bias -= s.in_zero * weights[k * channels + channel];
    folded_biases[channel] = bias;
}

/* A work-item's share of bringing slices from global memory. */
struct loader {
    int group;
    struct pixel pixels[INPUT_LOADS];
    global const ELEMENT *input;
    global const uint4 *weights;
};

/* Whether a pixel's row has a value other than padding for that term, and where. */
INLINE bool locate(const struct shape *s, struct pixel out, int group, struct term term, int *offset)
{
    const struct pixel in = source_pixel(s, out, term.y, term.x);
    *offset = offset_of(&s->in, in, group, term.channel);
    return in_image(s, in) & term.exists;
}

INLINE void fetch_inputs(const struct shape *s, const struct loader *loader, int step, struct pixel out,
                         local uint4 *to)
{
    const uint place = get_local_id(0) % 4 * IN_UNIT;
    union unit values;
    int offset;
    if (s->in.channel == 1 && s->inputs % IN_UNIT == 0) {
        const bool inside = locate(s, out, loader->group, term_at(s, step, place), &offset);
        if (inside || !QUANTIZED)
            start_copy(to, (global const uint4 *)(loader->input + (inside ? offset : 0)), inside);
        else
            *to = (uchar)s->in_zero * 0x01010101u;
        return;
    }
    UNROLL
    for (int i = 0; i < IN_UNIT; i++)
        values.values[i] = locate(s, out, loader->group, term_at(s, step, place + i), &offset)
                               ? loader->input[offset]
                               : (ELEMENT)s->in_zero;
    *to = values.whole;
}

INLINE void fetch(const struct shape *s, const struct loader *loader, int step, local uint4 *slices)
{
    const uint item = get_local_id(0);
    if (step < steps_of(s)) {
        UNROLL
        for (int i = 0; i < WEIGHT_LOADS; i++)
            start_copy(slices + 4 * ROWS + slice_place(item / 4 + i * (ITEMS / 4), item % 4),
                       loader->weights + (step * padded_columns(s) * 4 + i * ITEMS), true);
        UNROLL
        for (int i = 0; i < INPUT_LOADS; i++)
            fetch_inputs(s, loader, step, loader->pixels[i],
                         slices + slice_place(item / 4 + i * (ITEMS / 4), item % 4));
    }
    end_batch();
}

INLINE void multiply(local const uint4 *slices, uint top, uint left,
                     SUM totals[TEAM_ROWS / 16][TEAM_COLUMNS / 16][8])
{
    UNROLL
    for (uint part = 0; part < 2; part++) {
        right_tile weights[TEAM_COLUMNS / 16];
        UNROLL
        for (int j = 0; j < TEAM_COLUMNS / 16; j++)
            weights[j] = load_right(slices + 4 * ROWS, left + 16 * j, part);
        UNROLL
        for (int i = 0; i < TEAM_ROWS / 16; i++) {
            const left_tile inputs = load_left(slices, top + 16 * i, part);
            UNROLL
            for (int j = 0; j < TEAM_COLUMNS / 16; j++)
                multiply_add(inputs, weights[j], totals[i][j]);
        }
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void conv_matrix(LAYER_PARAMETERS)
{
    local uint4 slices[STAGES][4 * (ROWS + COLUMNS)];
    const struct shape s = SHAPE;
    const int rows = s.batch * s.y.out * s.x.out;
    const uint item = get_local_id(0), tile = GROUP_ID, team = item / MATRIX_TEAM;
    const uint tiles_across = padded_columns(&s) / COLUMNS, tiles_down = DIVIDE_UP(rows, ROWS);
    const int first_row = tile / tiles_across % tiles_down * ROWS,
              first_column = tile % tiles_across * COLUMNS;

    struct loader loader;
    loader.group = s.groups == 1 ? 0 : tile / tiles_across / tiles_down;
    loader.input = input;
    loader.weights = (global const uint4 *)weights +
                     ((loader.group * steps_of(&s) * padded_columns(&s) + first_column) * 4 + item);
    UNROLL
    for (int i = 0; i < INPUT_LOADS; i++)
        loader.pixels[i] =
            pixel_at(min(first_row + (int)(item / 4 + i * (ITEMS / 4)), rows - 1), s.y.out, s.x.out);

    const uint top = team / TEAMS_ACROSS * TEAM_ROWS, left = team % TEAMS_ACROSS * TEAM_COLUMNS;
    SUM totals[TEAM_ROWS / 16][TEAM_COLUMNS / 16][8] = { { { 0 } } };
    UNROLL
    for (int step = 0; step < STAGES - 1; step++)
        fetch(&s, &loader, step, slices[step]);
#pragma unroll 1
    for (uint step = 0; step < steps_of(&s); step++) {
        AWAIT_BATCHES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        fetch(&s, &loader, step + STAGES - 1, slices[(step + STAGES - 1) % STAGES]);
        multiply(slices[step % STAGES], top, left, totals);
    }

    UNROLL
    for (int j = 0; j < TEAM_COLUMNS / 16; j++) {
        const int column = first_column + left + 16 * j + sum_column();
        if (s.outputs % COLUMNS && column >= s.outputs)
            continue;
        struct ending ending = load_ending(&s, biases, rescales, loader.group * s.outputs + column);
        if (QUANTIZED)
            ending.bias = LOAD_VECTOR(biases + loader.group * s.outputs + column);
        UNROLL
        for (int i = 0; i < TEAM_ROWS / 8; i++) {
            const int row = first_row + top + i / 2 * 16 + sum_row(i % 2);
            const SUM *run = totals[i / 2][j] + i % 2 * 4;
            if (rows % ROWS == 0 || row < rows)
                store_outputs(&s, finish(&s, (sums)(run[0], run[1], run[2], run[3]), &ending), output,
                              pixel_of_row(&s, row), loader.group, column);
        }
    }
}
