/* How each image format lays a pixel out in memory (API, "Image Format Descriptor"). */
#pragma once

#include "reference/random.h"
#include "reference/scalar.h"

/* clang-format off */
enum channel_order {
    ORDER_R, ORDER_RG, ORDER_RGBA, ORDER_A, ORDER_RA, ORDER_BGRA, ORDER_ARGB, ORDER_ABGR, ORDER_INTENSITY,
    ORDER_LUMINANCE, ORDER_RGB, ORDER_RGBX, ORDER_SRGBA, ORDER_SBGRA, ORDER_DEPTH, ORDER_COUNT
};

enum channel_type {
    CHANNEL_UNORM8, CHANNEL_UNORM16, CHANNEL_SNORM8, CHANNEL_SNORM16, CHANNEL_SIGNED8, CHANNEL_SIGNED16,
    CHANNEL_SIGNED32, CHANNEL_UNSIGNED8, CHANNEL_UNSIGNED16, CHANNEL_UNSIGNED32, CHANNEL_HALF, CHANNEL_FLOAT,
    CHANNEL_565, CHANNEL_555, CHANNEL_101010, CHANNEL_101010_2, CHANNEL_TYPE_COUNT
};
/* clang-format on */

enum encoding { ENCODING_UNORM, ENCODING_SNORM, ENCODING_SIGNED, ENCODING_UNSIGNED, ENCODING_FLOAT };

struct order_layout {
    const char *name;
    const char *channels; /* in memory order, out of "rgba" */
    unsigned copies;      /* how many components after red repeat it: luminance and intensity */
    bool srgb;
    bool opaque_border;
};
extern const struct order_layout channel_orders[ORDER_COUNT];

struct type_layout {
    const char *name;
    enum encoding encoding;
    enum scalar storage;    /* of one channel, or of a whole packed pixel */
    uint8_t packed_bits[4]; /* of each channel, the last of which ends at bit 0 */
};
extern const struct type_layout channel_types[CHANNEL_TYPE_COUNT];

struct pixel_format {
    enum channel_order order;
    enum channel_type type;
};

enum { MAX_PIXEL_SIZE = 16 };

/* False for pairs whose layout the specification does not give. Nothing else here takes those. */
bool format_defined(struct pixel_format format);
bool format_packed(struct pixel_format format);
enum encoding format_encoding(struct pixel_format format);
/* F32, I32 or U32: what the components of a color are when a kernel or a fill handles them. */
enum scalar color_type(struct pixel_format format);
size_t pixel_size(struct pixel_format format);

unsigned channel_count(struct pixel_format format);
unsigned channel_bits(struct pixel_format format, unsigned channel);
/* Which of red, green, blue and alpha the channel holds: 0 to 3. */
unsigned channel_component(struct pixel_format format, unsigned channel);
/* What is stored: the float, or the integer before any normalization. */
double channel_number(struct pixel_format format, const void *pixel, unsigned channel);
/* Stores the low bits of `bits`. */
void channel_store(struct pixel_format format, void *pixel, unsigned channel, uint32_t bits);

/* Bit for bit, but for the undefined bits of packed pixels. */
bool pixels_equal(struct pixel_format format, const void *a, const void *b);

/*
 * Ordinary pixels are those that a read and a write by a kernel must preserve, so even a driver that copies
 * through its texture units keeps them: no zero, subnormal or non-finite float, and no least snorm code.
 */
void make_ordinary(struct pixel_format format, void *pixels, size_t count);
void random_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count);
/* Like those, but 2^n pixels show every integer code of an n-bit channel, up to 16 bits. */
void covering_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count);
/* Channels at the ends of their range and, for floats, zeros, subnormals, infinities and NaNs. */
void edge_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count);
