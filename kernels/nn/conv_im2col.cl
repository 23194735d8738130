/* Writes out the left matrix of the product: [pixel][group][tap][input channel]. One work-item a value. */
kernel void conv_im2col(PASS, global const struct shape *restrict shape, global const ELEMENT *restrict input,
                        global ELEMENT *restrict matrix)
{
    const struct shape s = SHAPE;
    uint item = ITEM_ID, taps = s.y.kernel_size * s.x.kernel_size;
    uint tap = item / s.inputs % taps, row = item / s.inputs / taps;
    struct pixel out = pixel_at(row / s.groups, s.y.out, s.x.out);
    if (out.image >= s.batch)
        return;
    struct pixel in = source_pixel(&s, out, tap / s.x.kernel_size, tap % s.x.kernel_size);
    matrix[item] =
        in_image(&s, in) ? input[offset_of(&s.in, in, row % s.groups, item % s.inputs)] : (ELEMENT)s.in_zero;
}
