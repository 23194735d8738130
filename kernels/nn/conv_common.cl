/*
 * What the convolution kernels share. The prelude defines:
 *   ELEMENT      the type of inputs, weights and outputs
 *   SUM          the type in which products are added
 *   QUANTIZED    1 for the 8-bit types
 *   LANES        how many channels make a vector: 1, 2 or 4
 *   HALF_BITS    optionally, if ELEMENT is a ushort that holds a half, on a device without cl_khr_fp16
 *   FIXED_SHAPE  optionally, an initializer that makes the whole shape a compile-time constant
 */

/* As in suites/nn/conv/program.h. */
struct axis {
    int in, kernel_size, stride, dilation, before, after, out;
};

struct steps {
    int image, y, x, group, channel;
};

struct shape {
    struct axis y, x;
    struct steps in, out;
    int batch, groups, inputs, outputs; /* the last two count the channels of one group */
    int transposed, biased, low, high, in_zero, weight_zero, out_zero, rounds_once;
};

#ifdef FIXED_SHAPE
#define SHAPE FIXED_SHAPE
#else
#define SHAPE *shape
#endif

/* Weights are [y][x][input of the group][output]. `rescales` holds all multipliers, then all shifts. */
#define LAYER_PARAMETERS                                                                                     \
    PASS, global const struct shape *restrict shape, global const ELEMENT *restrict input,                   \
        global const ELEMENT *restrict weights, global const SUM *restrict biases,                           \
        global const int *restrict rescales, global ELEMENT *restrict output

/* A fixed shape folds into the arithmetic only where helpers are inlined. */
#define INLINE __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if LANES == 1
#define VECTOR(type) type
#define LOAD_VECTOR(from) (*(from))
#define STORE_VECTOR(value, to) (*(to) = (value))
#else
#define VECTOR(type) JOIN(type, LANES)
#define LOAD_VECTOR(from) JOIN(vload, LANES)(0, from)
#define STORE_VECTOR(value, to) JOIN(vstore, LANES)(value, 0, to)
#endif
#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)
#define REINTERPRET(type, value) JOIN(as_, VECTOR(type))(value)

typedef VECTOR(ELEMENT) elements;
typedef VECTOR(SUM) sums;

struct pixel {
    int image, y, x;
};

INLINE struct pixel pixel_at(int index, int height, int width)
{
    struct pixel pixel = { (uint)index / width / height, (uint)index / width % height, (uint)index % width };
    return pixel;
}

/* The output pixel of a product's row. Pixels are evenly spaced in an image, so it may serve as an x. */
INLINE struct pixel pixel_of_row(const struct shape *s, int row)
{
    const bool one_line = s->out.image == s->y.out * s->x.out * s->out.x;
    const struct pixel in_line = { 0, 0, row };
    return one_line ? in_line : pixel_at(row, 1, s->y.out * s->x.out);
}

INLINE int offset_of(const struct steps *steps, struct pixel pixel, int group, int channel)
{
    return pixel.image * steps->image + pixel.y * steps->y + pixel.x * steps->x + group * steps->group +
           channel * steps->channel;
}

INLINE int source_position(const struct axis *axis, bool transposed, int out, int tap)
{
    if (!transposed)
        return out * axis->stride - axis->before + tap * axis->dilation;
    int spread = out + axis->before - tap * axis->dilation;
    return spread % axis->stride ? -1 : spread / axis->stride;
}

/* The input pixel that the tap (ky, kx) joins to an output pixel. It may be padding. */
INLINE struct pixel source_pixel(const struct shape *s, struct pixel out, int ky, int kx)
{
    struct pixel in = { out.image, source_position(&s->y, s->transposed, out.y, ky),
                        source_position(&s->x, s->transposed, out.x, kx) };
    return in;
}

INLINE bool in_image(const struct shape *s, struct pixel in)
{
    return ((uint)in.y < (uint)s->y.in) & ((uint)in.x < (uint)s->x.in);
}

/* Whether runs of LANES channels are whole, aligned vectors. */
INLINE bool in_vectors(int channels, int step)
{
    return LANES == 1 || (step == 1 && channels % LANES == 0);
}

/* Of the LANES channels from `from`, only the first `count` need exist unless they are `whole`. */
INLINE elements load_channels(global const ELEMENT *from, int step, int count, bool whole)
{
    if (whole)
        return *(global const elements *)from;
    ELEMENT lanes[LANES];
    UNROLL
    for (int i = 0; i < LANES; i++)
        lanes[i] = from[min(i, count - 1) * step];
    return LOAD_VECTOR(lanes);
}

INLINE void store_channels(elements value, global ELEMENT *to, int step, int count, bool whole)
{
    if (whole) {
        *(global elements *)to = value;
        return;
    }
    ELEMENT lanes[LANES];
    STORE_VECTOR(value, lanes);
    UNROLL
    for (int i = 0; i < LANES; i++)
        if (i < count)
            to[i * step] = lanes[i];
}

/* The weights of one tap and input channel (`row`) for the outputs of a group from `channel` on. */
INLINE elements load_weights(const struct shape *s, global const ELEMENT *weights, int row, int group,
                             int channel)
{
    return load_channels(weights + ((row * s->groups + group) * s->outputs + channel), 1,
                         s->outputs - channel, in_vectors(s->outputs, 1));
}

INLINE void store_outputs(const struct shape *s, elements value, global ELEMENT *output, struct pixel pixel,
                          int group, int channel)
{
    store_channels(value, output + offset_of(&s->out, pixel, group, channel), s->out.channel,
                   s->outputs - channel, in_vectors(s->outputs, s->out.channel));
}

/* What turns the sums of LANES output channels into outputs. */
struct ending {
    sums bias;
    VECTOR(int) multiplier, shift;
};

/* `channel` counts over all groups. The arrays are padded, so that lanes past the last channel exist. */
INLINE struct ending load_ending(const struct shape *s, global const SUM *biases, global const int *rescales,
                                 int channel)
{
    struct ending ending;
    ending.bias = s->biased ? LOAD_VECTOR(biases + channel) : (sums)0;
    ending.multiplier = QUANTIZED ? LOAD_VECTOR(rescales + channel) : (VECTOR(int))0;
    ending.shift = QUANTIZED ? LOAD_VECTOR(rescales + s->groups * s->outputs + channel) : (VECTOR(int))0;
    return ending;
}

#if QUANTIZED

#define WIDEN(value, zero) (CONVERT(SUM, value) - (zero))

typedef VECTOR(uint) words;

/*
 * TensorFlow Lite rounds the product with the multiplier, ties up, and then the right shift, ties away from
 * zero. A fully connected layer rounds only once, ties away. Neither needs 64-bit integers, which are
 * optional.
 */
INLINE elements finish(const struct shape *s, sums sum, const struct ending *ending)
{
    words left = REINTERPRET(uint, max(ending->shift, (sums)0));
    words right = REINTERPRET(uint, max(-ending->shift, (sums)0));
    sums total = sum + ending->bias;
    words scaled = (s->rounds_once ? abs(total) : REINTERPRET(uint, total)) << left;
    words nudge = s->rounds_once ? 1u - min(right, (words)1) : (words)1;
    words low_word = scaled * REINTERPRET(uint, ending->multiplier);
    sums high = 2 * mul_hi(REINTERPRET(int, scaled), ending->multiplier) +
                REINTERPRET(int, ((low_word >> 30) + nudge) >> 1);

    sums size = REINTERPRET(int, (abs(high) + (((words)1 << right) >> 1)) >> right);
    return CONVERT(ELEMENT, clamp((total < 0 ? -size : size) + s->out_zero, (sums)s->low, (sums)s->high));
}

#else

#define WIDEN(value, zero) CONVERT(SUM, value)

INLINE elements finish(const struct shape *s, sums sum, const struct ending *ending)
{
    if (s->biased)
        sum += ending->bias;
    if (s->low != INT_MIN)
        sum = fmax(sum, (sums)s->low);
    if (s->high != INT_MAX)
        sum = fmin(sum, (sums)s->high);
#ifdef HALF_BITS
    elements bits;
    JOIN(VECTOR(vstore_half), _rte)(sum, 0, (private half *)&bits);
    return bits;
#else
    return CONVERT(ELEMENT, sum);
#endif
}

#endif
