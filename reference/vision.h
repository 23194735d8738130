/* Operations on images of bytes. Each function gives one output. */
#pragma once

#include <stdint.h>

/* What lies outside an image. MIRROR does not repeat the edge: c b | a b c. */
enum border { BORDER_CONSTANT, BORDER_REPLICATE, BORDER_MIRROR, BORDER_COUNT };

struct picture {
    const uint8_t *pixels; /* [y][x][channel] */
    int32_t height, width, channels;
    enum border border;
    int32_t constant;
};

/* At any coordinates. */
int32_t picture_at(const struct picture *picture, int32_t y, int32_t x, int32_t channel);

/* The sum of size x size weights times the pixels round (y, x). The weights are not flipped. */
int32_t correlate(const struct picture *picture, const int16_t *weights, int32_t size, int32_t y, int32_t x);
/* That sum over 2^shift, rounded with ties upward and clamped to a byte. */
int32_t filter_pixel(const struct picture *picture, const int16_t *weights, int32_t size, int32_t shift,
                     int32_t y, int32_t x);
/* The gradient across (direction 0) or down (1). */
int32_t sobel(const struct picture *picture, int direction, int32_t y, int32_t x);

enum { HISTOGRAM_BINS = 256 };
void histogram(const struct picture *picture, double counts[HISTOGRAM_BINS]);

/* Unrounded. Whole coordinates are the centres of pixels. */
double interpolate(const struct picture *picture, double y, double x, int32_t channel);
/* Where a pixel of an axis scaled from `in` to `out` pixels lies in the source: the two share their edges. */
double scaled_from(int32_t position, int32_t in, int32_t out);

struct motion {
    int32_t dx, dy, difference;
};

enum { LARGEST_BLOCK = 16, LARGEST_RANGE = 8 };

/*
 * The offset of at most `range` each way at which `previous` best matches the block of `current` whose corner
 * is (top, left), by the sum of absolute differences. Among equals the first wins, by rows.
 */
struct motion match_block(const struct picture *current, const struct picture *previous, int32_t block,
                          int32_t range, int32_t top, int32_t left);
