/* Activations, arithmetic between tensors, batch normalization, and the ways into and out of 8 bits. */

/* As in reference/nn/pointwise.h. */
enum function { RELU, RELU6, LEAKY_RELU, SIGMOID, TANH, HARD_SWISH };
enum arithmetic { ADD, SUBTRACT, MULTIPLY };

#if QUANTIZED

kernel void nn_rectify(PASS, global ELEMENT *out, global const ELEMENT *in, int count, int in_zero,
                       int2 negative, int2 positive, int out_zero, int2 limits)
{
    int index = ITEM_ID * 4;
    if (index >= count)
        return;
    int4 x = WIDEN(load_quad(in, index, count - index)) - in_zero;
    int4 steps = x < 0 ? requantize(x, negative) : requantize(x, positive);
    store_quad(narrow_within(steps + out_zero, limits), out, index, count - index);
}

kernel void nn_look_up(PASS, global ELEMENT *out, global const ELEMENT *in, int count,
                       global const ELEMENT *table)
{
    int index = ITEM_ID * 4;
    if (index >= count)
        return;
    uchar4 x = as_uchar4(load_quad(in, index, count - index));
    store_quad((quad)(table[x.x], table[x.y], table[x.z], table[x.w]), out, index, count - index);
}

/* `b` is one run, which serves every run of `a`. */
kernel void nn_combine(PASS, global ELEMENT *out, global const ELEMENT *a, global const ELEMENT *b, int runs,
                       int length, int arithmetic, int2 limits, int4 zeros, int2 a_rescale, int2 b_rescale,
                       int2 out_rescale)
{
    struct place at = quad_place(ITEM_ID, length);
    if (at.run >= runs)
        return;
    int4 x = WIDEN(load_quad(a, at.index, at.left)) - zeros.x,
         y = WIDEN(load_quad(b, at.offset, at.left)) - zeros.y;
    int4 result;
    if (arithmetic == MULTIPLY) {
        result = x * y;
    } else {
        x = requantize(x * (1 << SUM_FRACTION_BITS), a_rescale);
        y = requantize(y * (1 << SUM_FRACTION_BITS), b_rescale);
        result = arithmetic == ADD ? x + y : x - y;
    }
    store_quad(narrow_within(requantize(result, out_rescale) + zeros.z, limits), out, at.index, at.left);
}

/*
 * OpenCL's division may be 2.5 ULP off, which would move ties. Two corrections by fma give the correctly
 * rounded quotient, since `inverse` is the correctly rounded 1 / scale (Markstein's theorem).
 */
kernel void nn_quantize(PASS, global ELEMENT *out, global const float *in, int count, float scale,
                        float inverse, int zero, int2 limits)
{
    int index = ITEM_ID * 4;
    if (index >= count)
        return;
    float4 x = clamp(load_floats(in, index, count - index), -512 * scale, 512 * scale),
           quotient = x * inverse;
    quotient = fma(fma(-quotient, (float4)scale, x), (float4)inverse, quotient);
    quotient = fma(fma(-quotient, (float4)scale, x), (float4)inverse, quotient);
    store_quad(narrow_within(convert_int4(round(quotient)) + zero, limits), out, index, count - index);
}

kernel void nn_dequantize(PASS, global float *out, global const ELEMENT *in, int count, float scale, int zero)
{
    int index = ITEM_ID * 4;
    if (index < count)
        store_floats(convert_float4(WIDEN(load_quad(in, index, count - index)) - zero) * scale, out, index,
                     count - index);
}

#else

quad activated(int function, quad x)
{
    const quad zero = (ELEMENT)0, six = (ELEMENT)6;
    switch (function) {
    case RELU: return fmax(x, zero);
    case RELU6: return clamp(x, zero, six);
    case LEAKY_RELU: return x < zero ? x * (ELEMENT)LEAKY_SLOPE : x;
#ifdef CALLS_exp
    case SIGMOID: return (ELEMENT)1 / ((ELEMENT)1 + exp(-x));
#endif
#ifdef CALLS_tanh
    case TANH: return tanh(x);
#endif
    default: return x * clamp(x + (ELEMENT)3, zero, six) / six;
    }
}

kernel void nn_activate(PASS, global ELEMENT *out, global const ELEMENT *in, int count, int function)
{
    int index = ITEM_ID * 4;
    if (index < count)
        store_quad(activated(function, load_quad(in, index, count - index)), out, index, count - index);
}

kernel void nn_combine(PASS, global ELEMENT *out, global const ELEMENT *a, global const ELEMENT *b, int runs,
                       int length, int arithmetic, int2 limits)
{
    struct place at = quad_place(ITEM_ID, length);
    if (at.run >= runs)
        return;
    quad x = load_quad(a, at.index, at.left), y = load_quad(b, at.offset, at.left);
    quad result = arithmetic == ADD ? x + y : arithmetic == SUBTRACT ? x - y : x * y;
    store_quad(narrow_within(WIDEN(result), limits), out, at.index, at.left);
}

#ifdef CALLS_rsqrt
/* `statistics` holds all means, then variances, gains and offsets. A run is a pixel, or a channel's plane. */
quad statistic(global const ELEMENT *statistics, int which, int channels, int planar, struct place at)
{
    if (planar)
        return (quad)statistics[which * channels + at.run % channels];
    return load_quad(statistics, which * channels + at.offset, at.left);
}

kernel void nn_batch_norm(PASS, global ELEMENT *out, global const ELEMENT *in,
                          global const ELEMENT *statistics, int runs, int length, int channels, int planar)
{
    struct place at = quad_place(ITEM_ID, length);
    if (at.run >= runs)
        return;
    quad mean = statistic(statistics, 0, channels, planar, at),
         variance = statistic(statistics, 1, channels, planar, at);
    quad gain = statistic(statistics, 2, channels, planar, at),
         offset = statistic(statistics, 3, channels, planar, at);
    quad normal = (load_quad(in, at.index, at.left) - mean) * rsqrt(variance + (ELEMENT)BATCH_NORM_EPSILON);
    store_quad(normal * gain + offset, out, at.index, at.left);
}
#endif

#endif
