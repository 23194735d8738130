#include "reference/image_sample.h"

#include <math.h>

enum { BORDER = -1 };

/* The two pixels along each axis that a sample lies between, and the weight of the second. */
struct footprint {
    int64_t index[3][2];
    double weight[3];
};

static int64_t address(enum addressing addressing, int64_t index, int64_t size)
{
    int64_t phase = (index % (2 * size) + 2 * size) % (2 * size);
    switch (addressing) {
    case ADDRESS_REPEAT: return phase % size;
    case ADDRESS_MIRRORED_REPEAT: return phase < size ? phase : 2 * size - 1 - phase;
    case ADDRESS_CLAMP: return index < 0 || index >= size ? BORDER : index;
    default: return index < 0 ? 0 : index >= size ? size - 1 : index;
    }
}

static struct footprint locate(const struct texture *texture, struct sampler sampler,
                               const float coordinate[4])
{
    struct footprint footprint = { 0 };
    for (unsigned axis = 0; axis < texture->dimensions; axis++) {
        int64_t size = (int64_t)texture->size[axis];
        double position = coordinate[axis] * (sampler.normalized ? (double)size : 1) - 0.5 * sampler.linear;
        for (int side = 0; side < 2; side++)
            footprint.index[axis][side] = address(sampler.addressing, (int64_t)floor(position) + side, size);
        footprint.weight[axis] = sampler.linear ? position - floor(position) : 0;
    }
    if (texture->layered) {
        unsigned axis = texture->dimensions;
        footprint.index[axis][0] = footprint.index[axis][1] =
            address(ADDRESS_CLAMP_TO_EDGE, llrintf(coordinate[axis]), (int64_t)texture->size[axis]);
    }
    return footprint;
}

/* Bit n of `corner` chooses the side along axis n. NULL is the border. */
static const uint8_t *corner_pixel(const struct texture *texture, const struct footprint *footprint,
                                   unsigned corner)
{
    size_t offset = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int64_t index = footprint->index[axis][corner >> axis & 1];
        if (index == BORDER)
            return NULL;
        offset = offset * texture->size[axis] + (size_t)index;
    }
    return texture->pixels + offset * pixel_size(texture->format);
}

static double border(const struct texture *texture, unsigned component)
{
    return component == 3 && channel_orders[texture->format.order].opaque_border;
}

/* corners[component][corner] */
static void gather(const struct texture *texture, const struct footprint *footprint, double corners[4][8])
{
    for (unsigned corner = 0; corner < 1u << texture->dimensions; corner++) {
        const uint8_t *pixel = corner_pixel(texture, footprint, corner);
        double color[4];
        if (pixel)
            pixel_color(texture->format, pixel, color);
        for (unsigned component = 0; component < 4; component++)
            corners[component][corner] = pixel ? color[component] : border(texture, component);
    }
}

static double blend(const double *corners, const double weight[3], unsigned dimensions)
{
    if (dimensions == 0)
        return corners[0];
    unsigned axis = dimensions - 1;
    return (1 - weight[axis]) * blend(corners, weight, axis) +
           weight[axis] * blend(corners + (1u << axis), weight, axis);
}

void sample_color(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                  double color[4])
{
    struct footprint footprint = locate(texture, sampler, coordinate);
    double corners[4][8];
    gather(texture, &footprint, corners);
    for (unsigned component = 0; component < 4; component++)
        color[component] = blend(corners[component], footprint.weight, texture->dimensions);
}

void blend_terms(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                 unsigned axis, struct blend_term color[4])
{
    const struct footprint footprint = locate(texture, sampler, coordinate);
    struct footprint halfway = footprint;
    halfway.weight[axis] = 0.5;
    double corners[4][8];
    gather(texture, &footprint, corners);
    for (unsigned i = 0; i < 4; i++) {
        const double exact = blend(corners[i], footprint.weight, texture->dimensions);
        color[i] =
            (struct blend_term){ exact, exact - blend(corners[i], halfway.weight, texture->dimensions) };
    }
}

void weight_fit_add(struct weight_fit *fit, struct blend_term term, double got)
{
    fit->products += (got - term.exact) * term.lever;
    fit->squares += term.lever * term.lever;
}

/* The slope is 1 + products / squares. */
double weight_fit_excess(struct weight_fit fit)
{
    return fabs(fit.products) - fit.squares / 2;
}

static struct allowed allowed_blend(const double *corners, unsigned dimensions)
{
    double low = INFINITY, high = -INFINITY;
    for (unsigned corner = 0; corner < 1u << dimensions; corner++) {
        low = fmin(low, corners[corner]);
        high = fmax(high, corners[corner]);
    }
    const double rounding = BLEND_ROUNDING * fmax(1, fmax(-low, high));
    return (struct allowed){ .low = low - rounding, .high = high + rounding };
}

void allowed_sample(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                    struct read_precision precision, struct allowed color[4])
{
    struct footprint footprint = locate(texture, sampler, coordinate);
    const uint8_t *nearest = corner_pixel(texture, &footprint, 0);
    if (sampler.linear) {
        double corners[4][8];
        gather(texture, &footprint, corners);
        for (unsigned component = 0; component < 4; component++)
            color[component] = allowed_blend(corners[component], texture->dimensions);
    } else if (nearest) {
        allowed_read(texture->format, nearest, precision, color);
    } else {
        for (unsigned component = 0; component < 4; component++)
            color[component] =
                (struct allowed){ .low = border(texture, component), .high = border(texture, component) };
    }
}
