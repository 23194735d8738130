/* Pooling, reductions and softmax. Halves are added up as floats. */

#define FOLD(largest, a, b) (largest ? max(a, b) : a + b)

/* Each axis is (input, window, stride, padding before). */
kernel void nn_pool(PASS, global ELEMENT *out, global const ELEMENT *in, int pixels, int channels, int4 y,
                    int4 x, int2 out_size, int largest, int2 limits)
{
    struct place at = quad_place(ITEM_ID, channels);
    if (at.run >= pixels)
        return;
    uint row = (uint)at.run / out_size.x, image = row / out_size.y;
    int top = row % out_size.y * y.s2 - y.s3, left = (uint)at.run % out_size.x * x.s2 - x.s3;
    int bottom = min(top + y.s1, y.s0), right = min(left + x.s1, x.s0);
    top = max(top, 0);
    left = max(left, 0);

    wide_quad total = largest ? LEAST : 0;
    for (int iy = top; iy < bottom; iy++)
        for (int ix = left; ix < right; ix++) {
            wide_quad value =
                WIDEN(load_quad(in, ((image * y.s0 + iy) * x.s0 + ix) * channels + at.offset, at.left));
            total = FOLD(largest, total, value);
        }

    WIDE count = (bottom - top) * (right - left);
#if QUANTIZED
    total += largest ? 0 : total > 0 ? (int4)(count / 2) : (int4)(-count / 2);
#endif
    store_quad(narrow_within(largest ? total : total / count, limits), out, at.index, at.left);
}

/* What turns a sum into an output. */
#if QUANTIZED
#define ENDING_PARAMETERS int zeros, int2 rescale, int out_zero, int2 limits
#define END_SUM(sum) narrow_within(requantize(sum - zeros, rescale) + out_zero, limits)
#else
#define ENDING_PARAMETERS float factor
#define END_SUM(sum) NARROW((sum) * factor)
#endif

kernel void nn_reduce_pixels(PASS, global ELEMENT *out, global const ELEMENT *in, int images, int pixels,
                             int channels, int largest, ENDING_PARAMETERS)
{
    struct place at = quad_place(ITEM_ID, channels);
    if (at.run >= images)
        return;
    wide_quad total = largest ? LEAST : 0;
    for (int pixel = 0; pixel < pixels; pixel++) {
        wide_quad value = WIDEN(load_quad(in, (at.run * pixels + pixel) * channels + at.offset, at.left));
        total = FOLD(largest, total, value);
    }
    store_quad(largest ? NARROW(total) : END_SUM(total), out, at.index, at.left);
}

/* Every work-item gets the group's result. The group's size is a power of two. */
WIDE fold_group(local WIDE *partial, WIDE own, bool largest)
{
    uint id = get_local_id(0);
    partial[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (id < reach)
            partial[id] = FOLD(largest, partial[id], partial[id + reach]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return partial[0];
}

/* The kernels below give a work-group to each pixel. */
#define FOR_OWN_CHANNELS(channel)                                                                            \
    for (int channel = get_local_id(0); channel < channels; channel += get_local_size(0))

WIDE fold_channels(local WIDE *partial, global const ELEMENT *pixel, int channels, bool largest)
{
    WIDE own = largest ? LEAST : 0;
    FOR_OWN_CHANNELS(channel)
        own = FOLD(largest, own, (WIDE)pixel[channel]);
    return fold_group(partial, own, largest);
}

kernel void nn_reduce_channels(PASS, global ELEMENT *out, global const ELEMENT *in, int images, int pixels,
                               int channels, int largest, ENDING_PARAMETERS)
{
    local WIDE partial[MOST_GROUP];
    wide_quad total = fold_channels(partial, in + GROUP_ID * channels, channels, largest);
    if (get_local_id(0) == 0)
        out[GROUP_ID] = (largest ? NARROW(total) : END_SUM(total)).x;
}

#if QUANTIZED

int times(int a, int b)
{
    return high_product((int4)a, (int4)b).x;
}

/* As in reference/nn/softmax.c: 1 / (1 + x) with 31 bits after the point. */
int reciprocal_of_one_plus(int x)
{
    int half_denominator = rhadd(x, INT_MAX);
    int estimate = 1515870810 + times(half_denominator, -1010580540); /* 48/17 and -32/17, over 2^29 */
    for (int step = 0; step < 3; step++)
        estimate += 4 * times(estimate, (1 << 29) - times(half_denominator, estimate));
    return add_sat(estimate, estimate);
}

kernel void nn_softmax(PASS, global ELEMENT *out, global const ELEMENT *in, int channels,
                       global const int *exponentials, int least)
{
    local int maxima[MOST_GROUP], sums[MOST_GROUP];
    in += GROUP_ID * channels;
    out += GROUP_ID * channels;
    int largest = fold_channels(maxima, in, channels, true), own = 0;
    FOR_OWN_CHANNELS(channel)
        own += shift_down((int4)exponentials[largest - in[channel]], 12).x;

    uint sum = fold_group(sums, own, false), zeros = clz(sum);
    int reciprocal = reciprocal_of_one_plus(sum << zeros & INT_MAX);
    FOR_OWN_CHANNELS(channel) {
        int4 share = times(reciprocal, exponentials[largest - in[channel]]);
        out[channel] = min(shift_down(share, 12 - zeros + 31 - 8).x, 255) + least;
    }
}

#else

kernel void nn_softmax(PASS, global ELEMENT *out, global const ELEMENT *in, int channels)
{
    local float maxima[MOST_GROUP], sums[MOST_GROUP];
    in += GROUP_ID * channels;
    out += GROUP_ID * channels;
    float largest = fold_channels(maxima, in, channels, true), own = 0;
    FOR_OWN_CHANNELS(channel)
        own += exp((float)in[channel] - largest);

    float sum = fold_group(sums, own, false);
    FOR_OWN_CHANNELS(channel)
        out[channel] = exp((float)in[channel] - largest) / sum;
}

#endif
