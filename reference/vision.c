#include "reference/vision.h"

#include <math.h>
#include <stdlib.h>

/* A position inside the axis, or -1 for the constant. */
static int32_t bring_inside(int32_t position, int32_t extent, enum border border)
{
    while (position < 0 || position >= extent) {
        if (border == BORDER_CONSTANT)
            return -1;
        if (border == BORDER_REPLICATE || extent == 1)
            return position < 0 ? 0 : extent - 1;
        position = position < 0 ? -position : 2 * (extent - 1) - position;
    }
    return position;
}

int32_t picture_at(const struct picture *picture, int32_t y, int32_t x, int32_t channel)
{
    y = bring_inside(y, picture->height, picture->border);
    x = bring_inside(x, picture->width, picture->border);
    if (y < 0 || x < 0)
        return picture->constant;
    return picture->pixels[((size_t)y * picture->width + x) * picture->channels + channel];
}

int32_t correlate(const struct picture *picture, const int16_t *weights, int32_t size, int32_t y, int32_t x)
{
    int32_t sum = 0;
    for (int32_t i = 0; i < size; i++)
        for (int32_t j = 0; j < size; j++)
            sum += weights[i * size + j] * picture_at(picture, y + i - size / 2, x + j - size / 2, 0);
    return sum;
}

int32_t filter_pixel(const struct picture *picture, const int16_t *weights, int32_t size, int32_t shift,
                     int32_t y, int32_t x)
{
    double rounded = floor((double)correlate(picture, weights, size, y, x) / (1 << shift) + 0.5);
    return rounded < 0 ? 0 : rounded > 255 ? 255 : (int32_t)rounded;
}

int32_t sobel(const struct picture *picture, int direction, int32_t y, int32_t x)
{
    static const int16_t weights[2][9] = { { -1, 0, 1, -2, 0, 2, -1, 0, 1 },
                                           { -1, -2, -1, 0, 0, 0, 1, 2, 1 } };
    return correlate(picture, weights[direction], 3, y, x);
}

void histogram(const struct picture *picture, double counts[HISTOGRAM_BINS])
{
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        counts[bin] = 0;
    for (size_t i = 0; i < (size_t)picture->height * picture->width; i++)
        counts[picture->pixels[i]]++;
}

double interpolate(const struct picture *picture, double y, double x, int32_t channel)
{
    int32_t top = (int32_t)floor(y), left = (int32_t)floor(x);
    double sum = 0;
    for (int32_t iy = top; iy <= top + 1; iy++)
        for (int32_t ix = left; ix <= left + 1; ix++)
            sum += (1 - fabs(y - iy)) * (1 - fabs(x - ix)) * picture_at(picture, iy, ix, channel);
    return sum;
}

double scaled_from(int32_t position, int32_t in, int32_t out)
{
    return (position + 0.5) * in / out - 0.5;
}

enum { LARGEST_AREA = LARGEST_BLOCK + 2 * LARGEST_RANGE };

static void cut_square(const struct picture *picture, int32_t top, int32_t left, int32_t size,
                       uint8_t square[][LARGEST_AREA])
{
    for (int32_t y = 0; y < size; y++)
        for (int32_t x = 0; x < size; x++)
            square[y][x] = picture_at(picture, top + y, left + x, 0);
}

struct motion match_block(const struct picture *current, const struct picture *previous, int32_t block,
                          int32_t range, int32_t top, int32_t left)
{
    uint8_t wanted[LARGEST_BLOCK][LARGEST_AREA] = { { 0 } }, area[LARGEST_AREA][LARGEST_AREA] = { { 0 } };
    cut_square(current, top, left, block, wanted);
    cut_square(previous, top - range, left - range, block + 2 * range, area);

    struct motion best = { .difference = INT32_MAX };
    for (int32_t dy = -range; dy <= range; dy++)
        for (int32_t dx = -range; dx <= range; dx++) {
            int32_t difference = 0;
            for (int32_t y = 0; y < block; y++)
                for (int32_t x = 0; x < block; x++)
                    difference += abs(wanted[y][x] - area[range + dy + y][range + dx + x]);
            if (difference < best.difference)
                best = (struct motion){ dx, dy, difference };
        }
    return best;
}
