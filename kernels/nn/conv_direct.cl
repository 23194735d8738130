/*
 * Direct convolution. A work-item computes LANES channels of PIXELS neighbours in a row. KERNEL_SIZE, unless
 * it is 0, fixes the number of taps, which are then unrolled.
 */
#if KERNEL_SIZE
#define UNROLL_TAPS UNROLL
#define TAPS_ALONG(axis) KERNEL_SIZE
#else
#define UNROLL_TAPS
#define TAPS_ALONG(axis) axis.kernel_size
#endif

kernel void conv_direct(LAYER_PARAMETERS)
{
    const struct shape s = SHAPE;
    uint vectors = DIVIDE_UP(s.outputs, LANES), item = ITEM_ID;
    int channel = item % vectors * LANES, group = item / vectors % s.groups;
    struct pixel first = pixel_at(item / vectors / s.groups, s.y.out, DIVIDE_UP(s.x.out, PIXELS));
    if (first.image >= s.batch)
        return;
    first.x *= PIXELS;

    sums totals[PIXELS];
    UNROLL
    for (int p = 0; p < PIXELS; p++)
        totals[p] = 0;

    for (int c = 0; c < s.inputs; c++) {
        UNROLL_TAPS
        for (int ky = 0; ky < TAPS_ALONG(s.y); ky++) {
            UNROLL_TAPS
            for (int kx = 0; kx < TAPS_ALONG(s.x); kx++) {
                int row = (ky * TAPS_ALONG(s.x) + kx) * s.inputs + c;
                sums weight = WIDEN(load_weights(&s, weights, row, group, channel), s.weight_zero);
                UNROLL
                for (int p = 0; p < PIXELS; p++) {
                    struct pixel out = { first.image, first.y, first.x + p },
                                 in = source_pixel(&s, out, ky, kx);
                    ELEMENT value =
                        in_image(&s, in) ? input[offset_of(&s.in, in, group, c)] : (ELEMENT)s.in_zero;
                    totals[p] += WIDEN((elements)value, s.in_zero) * weight;
                }
            }
        }
    }

    struct ending ending = load_ending(&s, biases, rescales, group * s.outputs + channel);
    UNROLL
    for (int p = 0; p < PIXELS; p++) {
        struct pixel out = { first.image, first.y, first.x + p };
        if (out.x < s.x.out)
            store_outputs(&s, finish(&s, totals[p], &ending), output, out, group, channel);
    }
}
