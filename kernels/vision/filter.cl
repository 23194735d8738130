/* Square filters of SIZE, up to 9. A work-item makes 8 neighbouring pixels from 16 of each row. */
#define RADIUS (SIZE / 2)

int16 load_row(global const uchar *image, int2 size, int2 border, int x, int y)
{
    y = inside(y, size.y, border.x);
    if (y < 0)
        return (int16)border.y;
    global const uchar *row = image + y * size.x;
    if (x >= 0 && x + 16 <= size.x)
        return convert_int16(vload16(0, row + x));

    int pixels[16];
    for (int i = 0; i < 16; i++) {
        int column = inside(x + i, size.x, border.x);
        pixels[i] = column < 0 ? border.y : row[column];
    }
    return vload16(0, pixels);
}

int16 next_column(int16 row)
{
    return row.s123456789ABCDEF0;
}

int3 own_place(uint id, int2 size)
{
    return place_of(id, (int2)(DIVIDE_UP(size.x, 8), size.y)) * (int3)(8, 1, 1);
}

/* `border` is the mode and the constant. */
kernel void vision_filter(PASS, global uchar *out, global const uchar *in, int images, int2 size, int2 border,
                          constant short *weights, int shift)
{
    int3 at = own_place(ITEM_ID, size);
    if (at.z >= images)
        return;
    int8 sum = (1 << shift) / 2;
    for (int i = 0; i < SIZE; i++) {
        int16 row = load_row(in + at.z * size.y * size.x, size, border, at.x - RADIUS, at.y + i - RADIUS);
        UNROLL
        for (int j = 0; j < SIZE; j++) {
            sum += row.lo * (int)weights[i * SIZE + j];
            row = next_column(row);
        }
    }

    uchar8 result = convert_uchar8_sat(sum >> shift);
    out += (at.z * size.y + at.y) * size.x + at.x;
    if (at.x + 8 <= size.x) {
        vstore8(result, 0, out);
        return;
    }
    for (int i = 0; i < size.x - at.x; i++, result = result.s12345670)
        out[i] = result.s0;
}

#if SIZE == 3
/* Each output is a pair: the gradient across, and down. */
kernel void vision_sobel(PASS, global short2 *out, global const uchar *in, int images, int2 size, int2 border)
{
    int3 at = own_place(ITEM_ID, size);
    if (at.z >= images)
        return;
    in += at.z * size.y * size.x;
    int16 above = load_row(in, size, border, at.x - 1, at.y - 1),
          level = load_row(in, size, border, at.x - 1, at.y);
    int16 below = load_row(in, size, border, at.x - 1, at.y + 1);
    int16 smooth = above + 2 * level + below, slope = below - above;
    short8 across = convert_short8(smooth.s23456789 - smooth.lo);
    short8 down = convert_short8(slope.lo + 2 * slope.s12345678 + slope.s23456789);

    out += (at.z * size.y + at.y) * size.x + at.x;
    short16 pairs;
    pairs.even = across;
    pairs.odd = down;
    if (at.x + 8 <= size.x) {
        vstore16(pairs, 0, (global short *)out);
        return;
    }
    for (int i = 0; i < size.x - at.x; i++, pairs = pairs.s23456789ABCDEF01)
        out[i] = pairs.s01;
}
#endif
