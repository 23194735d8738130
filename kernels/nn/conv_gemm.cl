/*
 * Convolution as a matrix product: output pixels are the rows, output channels the columns, and taps times
 * input channels the depth. The left matrix is gathered from the image on the fly. With a 1x1 kernel this is
 * a plain GEMM, and with groups a batched one, which is how im2col and Winograd use it.
 *
 * A work-group computes ROWS x COLUMNS outputs, DEPTH products at a time, and each work-item ITEM_ROWS x
 * ITEM_COLUMNS of them. The next slices travel to registers while the present ones are multiplied out of
 * local memory, which has two buffers so that a step needs only one barrier. LANES is 4.
 */
#define ITEMS_DOWN (ROWS / ITEM_ROWS)
#define ITEMS_ACROSS (COLUMNS / ITEM_COLUMNS)
#define ITEMS (ITEMS_DOWN * ITEMS_ACROSS)
#define INPUT_LOADS (ROWS * DEPTH / 4 / ITEMS)
#define WEIGHT_LOADS (COLUMNS * DEPTH / 4 / ITEMS)

#if ROWS * DEPTH % (4 * ITEMS) || COLUMNS * DEPTH % (4 * ITEMS) || ITEMS % (COLUMNS / 4) || ITEMS_DOWN % 2
#error "the work-items cannot share this tile evenly"
#endif

struct slices {
    sums inputs[DEPTH][ROWS / 4 + 1]; /* the spare vector spreads the transposing stores over the banks */
    sums weights[DEPTH][COLUMNS / 4];
};

/* A work-item's share of bringing slices from global memory. */
struct loader {
    int group, first_column;
    struct pixel pixels[INPUT_LOADS];
    elements inputs[INPUT_LOADS], weights[WEIGHT_LOADS];
};

INLINE int depth_of(const struct shape *s)
{
    return s->y.kernel_size * s->x.kernel_size * s->inputs;
}

INLINE bool within_depth(const struct shape *s, int k)
{
    return depth_of(s) % DEPTH == 0 || k < depth_of(s);
}

/* Whether the left matrix has a value other than padding at depth k of a pixel's row, and where. */
INLINE bool locate(const struct shape *s, struct pixel out, int group, uint k, int *offset)
{
    uint tap = depth_of(s) == s->inputs ? 0 : k / s->inputs;
    struct pixel in = source_pixel(s, out, tap / s->x.kernel_size, tap % s->x.kernel_size);
    *offset = offset_of(&s->in, in, group, k - tap * s->inputs);
    return in_image(s, in) & within_depth(s, k);
}

INLINE elements fetch_inputs(const struct shape *s, global const ELEMENT *input, struct pixel out, int group,
                             int k)
{
    int offset;
    ELEMENT padding = s->in_zero, lanes[4];
    if (in_vectors(s->inputs, s->in.channel))
        return locate(s, out, group, k, &offset) ? *(global const elements *)(input + offset)
                                                 : (elements)padding;
    UNROLL
    for (int i = 0; i < 4; i++)
        lanes[i] = locate(s, out, group, k + i, &offset) ? input[offset] : padding;
    return LOAD_VECTOR(lanes);
}

INLINE void fetch(const struct shape *s, struct loader *loader, global const ELEMENT *input,
                  global const ELEMENT *weights, int first_k)
{
    uint item = get_local_id(0);
    UNROLL
    for (int i = 0; i < INPUT_LOADS; i++)
        loader->inputs[i] =
            fetch_inputs(s, input, loader->pixels[i], loader->group, first_k + item % (DEPTH / 4) * 4);

    /* Past an edge the last weights are read again: they meet zeros, or make outputs that are not stored. */
    int column = min(loader->first_column + (int)(item % (COLUMNS / 4) * 4), (s->outputs - 1) / 4 * 4);
    UNROLL
    for (int i = 0; i < WEIGHT_LOADS; i++) {
        int k = first_k + item / (COLUMNS / 4) + i * (ITEMS / (COLUMNS / 4));
        loader->weights[i] =
            load_weights(s, weights, within_depth(s, k) ? k : depth_of(s) - 1, loader->group, column);
    }
}

INLINE void deposit(const struct shape *s, const struct loader *loader, local struct slices *slices)
{
    uint item = get_local_id(0);
    UNROLL
    for (int i = 0; i < INPUT_LOADS; i++) {
        sums values = WIDEN(loader->inputs[i], s->in_zero);
        int k = item % (DEPTH / 4) * 4, row = item / (DEPTH / 4) + i * (ITEMS / (DEPTH / 4));
        ((local SUM *)slices->inputs[k])[row] = values.s0;
        ((local SUM *)slices->inputs[k + 1])[row] = values.s1;
        ((local SUM *)slices->inputs[k + 2])[row] = values.s2;
        ((local SUM *)slices->inputs[k + 3])[row] = values.s3;
    }
    UNROLL
    for (int i = 0; i < WEIGHT_LOADS; i++)
        slices->weights[item / (COLUMNS / 4) + i * (ITEMS / (COLUMNS / 4))][item % (COLUMNS / 4)] =
            WIDEN(loader->weights[i], s->weight_zero);
}

/* A work-item's outputs are 4x4 blocks spread over the tile, so that neighbours read neighbouring vectors. */
INLINE void multiply(local const struct slices *slices, int down, int across,
                     sums totals[ITEM_ROWS][ITEM_COLUMNS / 4])
{
    UNROLL
    for (int k = 0; k < DEPTH; k++) {
        UNROLL
        for (int i = 0; i < ITEM_ROWS / 4; i++) {
            sums inputs = slices->inputs[k][down + i * ITEMS_DOWN];
            UNROLL
            for (int j = 0; j < ITEM_COLUMNS / 4; j++) {
                sums weights = slices->weights[k][across + j * ITEMS_ACROSS];
                totals[4 * i][j] += inputs.s0 * weights;
                totals[4 * i + 1][j] += inputs.s1 * weights;
                totals[4 * i + 2][j] += inputs.s2 * weights;
                totals[4 * i + 3][j] += inputs.s3 * weights;
            }
        }
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void conv_gemm(LAYER_PARAMETERS)
{
    local struct slices slices[2];
    const struct shape s = SHAPE;
    const int rows = s.batch * s.y.out * s.x.out;
    uint item = get_local_id(0), tile = GROUP_ID;
    uint tiles_across = DIVIDE_UP(s.outputs, COLUMNS), tiles_down = DIVIDE_UP(rows, ROWS);
    int first_row = tile / tiles_across % tiles_down * ROWS;

    struct loader loader;
    loader.group = s.groups == 1 ? 0 : tile / tiles_across / tiles_down;
    loader.first_column = tile % tiles_across * COLUMNS;
    UNROLL
    for (int i = 0; i < INPUT_LOADS; i++) {
        int row = first_row + item / (DEPTH / 4) + i * (ITEMS / (DEPTH / 4));
        loader.pixels[i] = pixel_at(min(row, rows - 1), s.y.out, s.x.out);
    }

    sums totals[ITEM_ROWS][ITEM_COLUMNS / 4];
    UNROLL
    for (int i = 0; i < ITEM_ROWS * ITEM_COLUMNS / 4; i++)
        totals[i % ITEM_ROWS][i / ITEM_ROWS] = 0;

    /* Pairs of neighbours share their columns, which halves the local memory traffic for weights. */
    int across = item / 2 % ITEMS_ACROSS, down = item / (2 * ITEMS_ACROSS) * 2 + item % 2;
    int steps = DIVIDE_UP(depth_of(&s), DEPTH);
    fetch(&s, &loader, input, weights, 0);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        deposit(&s, &loader, &slices[step % 2]);
        if (step + 1 < steps) /* before the barrier, or compilers move it behind the multiplication */
            fetch(&s, &loader, input, weights, (step + 1) * DEPTH);
        barrier(CLK_LOCAL_MEM_FENCE);
        multiply(&slices[step % 2], down, across, totals);
    }

    UNROLL
    for (int j = 0; j < ITEM_COLUMNS / 4; j++) {
        int column = loader.first_column + (across + j * ITEMS_ACROSS) * 4;
        if (s.outputs % COLUMNS && column >= s.outputs)
            continue;
        struct ending ending = load_ending(&s, biases, rescales, loader.group * s.outputs + column);
        UNROLL
        for (int i = 0; i < ITEM_ROWS; i++) {
            int row = first_row + (down + i / 4 * ITEMS_DOWN) * 4 + i % 4;
            if (rows % ROWS == 0 || row < rows)
                store_outputs(&s, finish(&s, totals[i][j], &ending), output, pixel_of_row(&s, row),
                              loader.group, column);
        }
    }
}
