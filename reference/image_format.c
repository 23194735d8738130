#include "reference/image_format.h"

/* clang-format off */
const struct order_layout channel_orders[ORDER_COUNT] = {
    [ORDER_R]         = { "CL_R",         .channels = "r",    .opaque_border = true },
    [ORDER_RG]        = { "CL_RG",        .channels = "rg",   .opaque_border = true },
    [ORDER_RGBA]      = { "CL_RGBA",      .channels = "rgba" },
    [ORDER_A]         = { "CL_A",         .channels = "a" },
    [ORDER_RA]        = { "CL_RA",        .channels = "ra" },
    [ORDER_BGRA]      = { "CL_BGRA",      .channels = "bgra" },
    [ORDER_ARGB]      = { "CL_ARGB",      .channels = "argb" },
    [ORDER_ABGR]      = { "CL_ABGR",      .channels = "abgr" },
    [ORDER_INTENSITY] = { "CL_INTENSITY", .channels = "r",    .copies = 3 },
    [ORDER_LUMINANCE] = { "CL_LUMINANCE", .channels = "r",    .copies = 2, .opaque_border = true },
    [ORDER_RGB]       = { "CL_RGB",       .channels = "rgb",  .opaque_border = true },
    [ORDER_RGBX]      = { "CL_RGBx",      .channels = "rgb" },
    [ORDER_SRGBA]     = { "CL_sRGBA",     .channels = "rgba", .srgb = true },
    [ORDER_SBGRA]     = { "CL_sBGRA",     .channels = "bgra", .srgb = true },
    [ORDER_DEPTH]     = { "CL_DEPTH",     .channels = "r" },
};

const struct type_layout channel_types[CHANNEL_TYPE_COUNT] = {
    [CHANNEL_UNORM8]     = { "CL_UNORM_INT8",         ENCODING_UNORM,    U8,  { 0 } },
    [CHANNEL_UNORM16]    = { "CL_UNORM_INT16",        ENCODING_UNORM,    U16, { 0 } },
    [CHANNEL_SNORM8]     = { "CL_SNORM_INT8",         ENCODING_SNORM,    I8,  { 0 } },
    [CHANNEL_SNORM16]    = { "CL_SNORM_INT16",        ENCODING_SNORM,    I16, { 0 } },
    [CHANNEL_SIGNED8]    = { "CL_SIGNED_INT8",        ENCODING_SIGNED,   I8,  { 0 } },
    [CHANNEL_SIGNED16]   = { "CL_SIGNED_INT16",       ENCODING_SIGNED,   I16, { 0 } },
    [CHANNEL_SIGNED32]   = { "CL_SIGNED_INT32",       ENCODING_SIGNED,   I32, { 0 } },
    [CHANNEL_UNSIGNED8]  = { "CL_UNSIGNED_INT8",      ENCODING_UNSIGNED, U8,  { 0 } },
    [CHANNEL_UNSIGNED16] = { "CL_UNSIGNED_INT16",     ENCODING_UNSIGNED, U16, { 0 } },
    [CHANNEL_UNSIGNED32] = { "CL_UNSIGNED_INT32",     ENCODING_UNSIGNED, U32, { 0 } },
    [CHANNEL_HALF]       = { "CL_HALF_FLOAT",         ENCODING_FLOAT,    F16, { 0 } },
    [CHANNEL_FLOAT]      = { "CL_FLOAT",              ENCODING_FLOAT,    F32, { 0 } },
    [CHANNEL_565]        = { "CL_UNORM_SHORT_565",    ENCODING_UNORM,    U16, { 5, 6, 5 } },
    [CHANNEL_555]        = { "CL_UNORM_SHORT_555",    ENCODING_UNORM,    U16, { 5, 5, 5 } },
    [CHANNEL_101010]     = { "CL_UNORM_INT_101010",   ENCODING_UNORM,    U32, { 10, 10, 10 } },
    [CHANNEL_101010_2]   = { "CL_UNORM_INT_101010_2", ENCODING_UNORM,    U32, { 10, 10, 10, 2 } },
};
/* clang-format on */

static enum scalar storage(struct pixel_format format)
{
    return channel_types[format.type].storage;
}

bool format_defined(struct pixel_format format)
{
    if (format.type == CHANNEL_101010_2)
        return format.order == ORDER_RGBA;
    if (channel_orders[format.order].srgb)
        return format.type == CHANNEL_UNORM8;
    if (format.order == ORDER_DEPTH)
        return format.type == CHANNEL_UNORM16 || format.type == CHANNEL_FLOAT;
    return format_packed(format) == (channel_count(format) == 3);
}

bool format_packed(struct pixel_format format)
{
    return channel_types[format.type].packed_bits[0] != 0;
}

enum encoding format_encoding(struct pixel_format format)
{
    return channel_types[format.type].encoding;
}

enum scalar color_type(struct pixel_format format)
{
    const enum encoding encoding = format_encoding(format);
    return encoding == ENCODING_SIGNED ? I32 : encoding == ENCODING_UNSIGNED ? U32 : F32;
}

size_t pixel_size(struct pixel_format format)
{
    return scalars[storage(format)].size * (format_packed(format) ? 1 : channel_count(format));
}

unsigned channel_count(struct pixel_format format)
{
    return (unsigned)strlen(channel_orders[format.order].channels);
}

unsigned channel_bits(struct pixel_format format, unsigned channel)
{
    return format_packed(format) ? channel_types[format.type].packed_bits[channel]
                                 : 8 * scalars[storage(format)].size;
}

unsigned channel_component(struct pixel_format format, unsigned channel)
{
    char letter = channel_orders[format.order].channels[channel];
    return letter == 'r' ? 0 : letter == 'g' ? 1 : letter == 'b' ? 2 : 3;
}

static unsigned packed_shift(struct pixel_format format, unsigned channel)
{
    unsigned shift = 0;
    while (++channel < 4)
        shift += channel_types[format.type].packed_bits[channel];
    return shift;
}

static uint32_t packed_mask(struct pixel_format format, unsigned channel)
{
    return ((UINT32_C(1) << channel_bits(format, channel)) - 1) << packed_shift(format, channel);
}

double channel_number(struct pixel_format format, const void *pixel, unsigned channel)
{
    if (!format_packed(format))
        return scalar_to_double(storage(format), scalar_load(storage(format), pixel, channel));
    uint64_t word = scalar_load(storage(format), pixel, 0);
    return (double)((word & packed_mask(format, channel)) >> packed_shift(format, channel));
}

void channel_store(struct pixel_format format, void *pixel, unsigned channel, uint32_t bits)
{
    if (!format_packed(format)) {
        scalar_store(storage(format), pixel, channel, bits);
        return;
    }
    uint32_t mask = packed_mask(format, channel);
    uint64_t others = scalar_load(storage(format), pixel, 0) & ~mask;
    scalar_store(storage(format), pixel, 0, others | (bits << packed_shift(format, channel) & mask));
}

bool pixels_equal(struct pixel_format format, const void *a, const void *b)
{
    if (!format_packed(format))
        return memcmp(a, b, pixel_size(format)) == 0;
    uint64_t different = scalar_load(storage(format), a, 0) ^ scalar_load(storage(format), b, 0);
    unsigned defined_bits = packed_shift(format, 0) + channel_bits(format, 0);
    return (different & ((UINT64_C(1) << defined_bits) - 1)) == 0;
}

void make_ordinary(struct pixel_format format, void *pixels, size_t count)
{
    const enum encoding encoding = format_encoding(format);
    if (encoding != ENCODING_FLOAT && encoding != ENCODING_SNORM)
        return;

    /* The top byte of a channel is enough to tell, and to mend. */
    const size_t step = scalars[storage(format)].size, size = count * pixel_size(format);
    const uint8_t exponent = storage(format) == F16 ? 0x7C : 0x7F;
    uint8_t *bytes = pixels;
    for (size_t top = step - 1; top < size; top += step) {
        uint8_t field = bytes[top] & exponent;
        if (encoding == ENCODING_SNORM ? bytes[top] == 0x80 : field == 0 || field == exponent)
            bytes[top] ^= 0x20;
    }
}

void random_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count)
{
    random_fill(random, pixels, count * pixel_size(format));
    make_ordinary(format, pixels, count);
}

void covering_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count)
{
    random_pixels(random, format, pixels, count);
    const size_t size = pixel_size(format);
    for (unsigned channel = 0; channel < channel_count(format); channel++) {
        const unsigned bits = channel_bits(format, channel);
        if (bits > 16)
            continue;
        /* An odd step visits every code. Each lap has its own, so that the image does not repeat itself. */
        uint32_t code = (uint32_t)random_next(random), step = 0;
        for (size_t i = 0; i < count; i++) {
            if (i % (1u << bits) == 0)
                step = (uint32_t)random_next(random) | 1;
            channel_store(format, (uint8_t *)pixels + i * size, channel, code += step);
        }
    }
    if (format_encoding(format) == ENCODING_FLOAT)
        make_ordinary(format, pixels, count);
}

static uint32_t edge_bits(struct random *random, struct pixel_format format, unsigned channel)
{
    const uint32_t top_bit = UINT32_C(1) << (channel_bits(format, channel) - 1);
    const uint32_t sign = random_below(random, 2) ? top_bit : 0;
    if (format_encoding(format) != ENCODING_FLOAT)
        return sign + (uint32_t)random_below(random, 5) - 2;

    const uint32_t least_normal = format.type == CHANNEL_HALF ? 1u << 10 : 1u << 23;
    const uint32_t infinity = top_bit - least_normal;
    const uint32_t fraction = (uint32_t)random_below(random, least_normal);
    const uint32_t edges[] = { 0, 1, fraction, least_normal, infinity - 1, infinity, infinity + fraction };
    return sign | edges[random_below(random, sizeof edges / sizeof *edges)];
}

void edge_pixels(struct random *random, struct pixel_format format, void *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (unsigned channel = 0; channel < channel_count(format); channel++)
            channel_store(format, (uint8_t *)pixels + i * pixel_size(format), channel,
                          edge_bits(random, format, channel));
}
