/*
 * What the layers around convolution share. The prelude defines ELEMENT, the tensors' type; QUANTIZED; and
 * MOST_GROUP, the largest work-group. A work-item handles a quad: four neighbouring elements.
 */
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))

#if QUANTIZED
#define WIDE int
#define LEAST INT_MIN
#else
#define WIDE float
#define LEAST (-FLT_MAX)
#endif

typedef JOIN(ELEMENT, 4) quad;
typedef JOIN(WIDE, 4) wide_quad;
#define WIDEN JOIN(convert_, JOIN(WIDE, 4))
#define NARROW JOIN(convert_, JOIN(ELEMENT, 4))

/* `left` counts the elements from `index` to the end of its run. Lanes past it repeat the last one. */
#define LOAD_AND_STORE(load, store, type)                                                                    \
    JOIN(type, 4) load(global const type *array, int index, int left)                                        \
    {                                                                                                        \
        if (left >= 4 && index % 4 == 0)                                                                     \
            return ((global const JOIN(type, 4) *)array)[index / 4];                                         \
        int4 at = index + min((int4)(0, 1, 2, 3), (int4)(left - 1));                                         \
        return (JOIN(type, 4))(array[at.x], array[at.y], array[at.z], array[at.w]);                          \
    }                                                                                                        \
    void store(JOIN(type, 4) value, global type *array, int index, int left)                                 \
    {                                                                                                        \
        if (left >= 4 && index % 4 == 0) {                                                                   \
            ((global JOIN(type, 4) *)array)[index / 4] = value;                                              \
            return;                                                                                          \
        }                                                                                                    \
        array[index] = value.x;                                                                              \
        if (left > 1)                                                                                        \
            array[index + 1] = value.y;                                                                      \
        if (left > 2)                                                                                        \
            array[index + 2] = value.z;                                                                      \
        if (left > 3)                                                                                        \
            array[index + 3] = value.w;                                                                      \
    }

LOAD_AND_STORE(load_quad, store_quad, ELEMENT)
LOAD_AND_STORE(load_floats, store_floats, float)

/* The quad of work-item `id`, in a tensor of runs of `length` elements. */
struct place {
    int run, offset, index, left;
};

struct place quad_place(uint id, int length)
{
    uint quads = DIVIDE_UP((uint)length, 4);
    int run = id / quads, offset = id % quads * 4;
    struct place place = { run, offset, run * length + offset, length - offset };
    return place;
}

/* a * b / 2^31, with ties upward, without 64-bit integers, which are optional. */
int4 high_product(int4 a, int4 b)
{
    uint4 low = as_uint4(a) * as_uint4(b);
    return as_int4(2 * as_uint4(mul_hi(a, b)) + ((low >> 30) + 1) / 2);
}

/* With ties away from zero. */
int4 shift_down(int4 value, int bits)
{
    int4 size = as_int4((abs(value) + ((1u << bits) >> 1)) >> bits);
    return value < 0 ? -size : size;
}

/* `rescale` is a multiplier and a shift. */
int4 requantize(int4 value, int2 rescale)
{
    return shift_down(high_product(value * (1 << max(rescale.y, 0)), (int4)rescale.x), max(-rescale.y, 0));
}

/* `limits` of INT_MIN and INT_MAX stand for none. */
quad narrow_within(wide_quad value, int2 limits)
{
    if (limits.x != INT_MIN)
        value = max(value, (wide_quad)limits.x);
    if (limits.y != INT_MAX)
        value = min(value, (wide_quad)limits.y);
    return NARROW(value);
}
