/* What the vision kernels share. Images are [image][y][x][channel], and `size` is (width, height). */
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
#define UNROLL _Pragma("unroll")

/* As in reference/vision.h. */
enum border { BORDER_CONSTANT, BORDER_REPLICATE, BORDER_MIRROR };

/* A position inside the axis, or -1 for the constant. */
int inside(int position, int extent, int border)
{
    if ((uint)position < (uint)extent)
        return position;
    if (border == BORDER_CONSTANT)
        return -1;
    if (border == BORDER_REPLICATE || extent == 1)
        return clamp(position, 0, extent - 1);
    int period = 2 * (extent - 1), phase = abs(position) % period;
    return min(phase, period - phase);
}

/* The (x, y, image) of a place in rows of `size`. */
int3 place_of(uint index, int2 size)
{
    uint row = index / size.x;
    return (int3)(index % size.x, row % size.y, row / size.y);
}
