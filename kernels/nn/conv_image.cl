/*
 * Convolution and depthwise convolution on RGBA images, laid out as in TensorFlow Lite's GPU delegate. A
 * pixel holds a slice of four channels. The value at (image, y, x) of a slice is at column x * batch + image
 * and row y * slices + slice, so that padding lies outside the image, where the sampler gives zeros. The
 * prelude defines: DEPTHWISE  1 or 0 PIXELS     how many neighbours in a row a work-item computes HALF 1 if
 * buffers and images hold halves READ, WRITE  the builtins for ELEMENT, which may be float even then
 */
#if HALF
#define STORED half
#define LOAD(from, index) ((ELEMENT)vload_half(index, from))
#define STORE(value, to, index) vstore_half((float)(value), index, to)
#define POISON 61280.0f /* 0x7B7B */
#else
#define STORED float
#define LOAD(from, index) (from)[index]
#define STORE(value, to, index) ((to)[index] = (value))
#define POISON as_float(0x7B7B7B7B)
#endif

#define SHAPE_PARAMETERS PASS, global const struct shape *restrict shape

constant sampler_t zero_outside = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t inside = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* Each group of a convolution starts a new slice. A depthwise layer's channels are one run. */
struct slicing {
    int run, slices_of_run, slices;
};

INLINE struct slicing slicing_of(const struct shape *s, int group_channels)
{
    int run = DEPTHWISE ? s->groups * group_channels : group_channels;
    struct slicing slicing = { run, DIVIDE_UP(run, 4), DIVIDE_UP(run, 4) * (DEPTHWISE ? 1 : s->groups) };
    return slicing;
}

/* The first channel of a slice, counted over all groups, and how many of its four lanes are channels. */
INLINE int first_channel(struct slicing slicing, int slice)
{
    return slice / slicing.slices_of_run * slicing.run + slice % slicing.slices_of_run * 4;
}

INLINE int lanes_used(struct slicing slicing, int slice)
{
    return min(slicing.run - slice % slicing.slices_of_run * 4, 4);
}

INLINE int2 place_of(const struct shape *s, struct slicing slicing, struct pixel pixel, int slice)
{
    return (int2)(pixel.x * s->batch + pixel.image, pixel.y * slicing.slices + slice);
}

/* The reverse, for the work-item of that number in an image of `width` pixels of the tensor to a row. */
INLINE struct pixel pixel_of_item(const struct shape *s, struct slicing slicing, uint item, int width,
                                  int *slice)
{
    uint column = item % (width * s->batch), row = item / (width * s->batch);
    struct pixel pixel = { column % s->batch, row / slicing.slices, column / s->batch };
    *slice = row % slicing.slices;
    return pixel;
}

INLINE elements gather(global const STORED *from, int offset, int step, int count)
{
    ELEMENT lanes[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        lanes[i] = i < count ? LOAD(from, offset + i * step) : (ELEMENT)0;
    return (elements)(lanes[0], lanes[1], lanes[2], lanes[3]);
}

INLINE ELEMENT lane_of(elements value, int lane)
{
    return lane == 0 ? value.x : lane == 1 ? value.y : lane == 2 ? value.z : value.w;
}

/* ---- To and from the buffers ---- */

kernel void conv_pack_input(SHAPE_PARAMETERS, global const STORED *input, write_only image2d_t image)
{
    const struct shape s = SHAPE;
    struct slicing in = slicing_of(&s, s.inputs);
    int slice;
    struct pixel pixel = pixel_of_item(&s, in, ITEM_ID, s.x.in, &slice);
    if (pixel.y >= s.y.in)
        return;
    int offset = offset_of(&s.in, pixel, 0, first_channel(in, slice));
    WRITE(image, place_of(&s, in, pixel, slice), gather(input, offset, s.in.channel, lanes_used(in, slice)));
}

/*
 * A pixel holds the weights of an output slice, at column slice * taps + tap. Its row is the input channel of
 * the group, and rows of zeros fill the last input slice.
 */
kernel void conv_pack_weights(SHAPE_PARAMETERS, global const STORED *weights, write_only image2d_t image)
{
    const struct shape s = SHAPE;
    struct slicing out = slicing_of(&s, s.outputs);
    uint taps = s.y.kernel_size * s.x.kernel_size, item = ITEM_ID;
    int column = item % (out.slices * taps), row = item / (out.slices * taps), slice = column / taps;
    if (row >= (DEPTHWISE ? 1 : DIVIDE_UP(s.inputs, 4) * 4))
        return;
    int offset = (column % taps * s.inputs + row) * s.groups * s.outputs + first_channel(out, slice);
    WRITE(image, (int2)(column, row),
          gather(weights, offset, 1, row < s.inputs ? lanes_used(out, slice) : 0));
}

kernel void conv_poison_output(SHAPE_PARAMETERS, write_only image2d_t image)
{
    const struct shape s = SHAPE;
    struct slicing out = slicing_of(&s, s.outputs);
    int slice;
    struct pixel pixel = pixel_of_item(&s, out, ITEM_ID, s.x.out, &slice);
    if (pixel.y < s.y.out)
        WRITE(image, place_of(&s, out, pixel, slice), (elements)((ELEMENT)POISON));
}

kernel void conv_unpack_output(SHAPE_PARAMETERS, read_only image2d_t image, global STORED *output)
{
    const struct shape s = SHAPE;
    struct slicing out = slicing_of(&s, s.outputs);
    int slice;
    struct pixel pixel = pixel_of_item(&s, out, ITEM_ID, s.x.out, &slice);
    if (pixel.y >= s.y.out)
        return;
    elements value = READ(image, inside, place_of(&s, out, pixel, slice));
    for (int i = 0; i < lanes_used(out, slice); i++)
        STORE(lane_of(value, i), output, offset_of(&s.out, pixel, 0, first_channel(out, slice) + i));
}

/* ---- The layer ---- */

/* Far padding is moved next to the image, where its place cannot overflow. */
INLINE struct pixel near_source(const struct shape *s, struct pixel out, int ky, int kx)
{
    struct pixel in = source_pixel(s, out, ky, kx);
    in.y = clamp(in.y, -1, s->y.in);
    in.x = clamp(in.x, -1, s->x.in);
    return in;
}

/* With a channel multiplier, the four outputs of a slice all come from one slice of the input. */
INLINE elements spread(elements value, int slice, int multiplier)
{
    if (multiplier == 1)
        return value;
    int4 lanes = (4 * slice + (int4)(0, 1, 2, 3)) / multiplier % 4;
    return (elements)(lane_of(value, lanes.x), lane_of(value, lanes.y), lane_of(value, lanes.z),
                      lane_of(value, lanes.w));
}

kernel void conv_image(SHAPE_PARAMETERS, read_only image2d_t input, read_only image2d_t weights,
                       global const SUM *restrict biases, write_only image2d_t output)
{
    const struct shape s = SHAPE;
    struct slicing in = slicing_of(&s, s.inputs), out = slicing_of(&s, s.outputs);
    int slice;
    struct pixel first = pixel_of_item(&s, out, ITEM_ID, DIVIDE_UP(s.x.out, PIXELS), &slice);
    if (first.y >= s.y.out)
        return;
    first.x *= PIXELS;

    sums totals[PIXELS];
    UNROLL
    for (int p = 0; p < PIXELS; p++)
        totals[p] = 0;

    int column = slice * s.y.kernel_size * s.x.kernel_size;
    for (int ky = 0; ky < s.y.kernel_size; ky++)
        for (int kx = 0; kx < s.x.kernel_size; kx++, column++) {
            int2 places[PIXELS];
            int from = DEPTHWISE ? slice / s.outputs : slice / out.slices_of_run * in.slices_of_run;
            UNROLL
            for (int p = 0; p < PIXELS; p++) {
                struct pixel pixel = { first.image, first.y, first.x + p };
                places[p] = place_of(&s, in, near_source(&s, pixel, ky, kx), from);
            }
#if DEPTHWISE
            sums weight = CONVERT(SUM, READ(weights, inside, (int2)(column, 0)));
            UNROLL
            for (int p = 0; p < PIXELS; p++)
                totals[p] +=
                    CONVERT(SUM, spread(READ(input, zero_outside, places[p]), slice, s.outputs)) * weight;
#else
            for (int i = 0; i < in.slices_of_run; i++) {
                sums rows[4];
                UNROLL
                for (int lane = 0; lane < 4; lane++)
                    rows[lane] = CONVERT(SUM, READ(weights, inside, (int2)(column, 4 * i + lane)));
                UNROLL
                for (int p = 0; p < PIXELS; p++) {
                    sums value = CONVERT(SUM, READ(input, zero_outside, places[p] + (int2)(0, i)));
                    totals[p] += value.x * rows[0];
                    totals[p] += value.y * rows[1];
                    totals[p] += value.z * rows[2];
                    totals[p] += value.w * rows[3];
                }
            }
#endif
        }

    struct ending ending = load_ending(&s, biases, 0, first_channel(out, slice));
    UNROLL
    for (int p = 0; p < PIXELS; p++) {
        struct pixel pixel = { first.image, first.y, first.x + p };
        if (pixel.x < s.x.out)
            WRITE(output, place_of(&s, out, pixel, slice), finish(&s, totals[p], &ending));
    }
}
