/* Reading an image through a sampler (OpenCL C, "Addressing and Filter Modes"). */
#pragma once

#include "reference/image_convert.h"

enum addressing {
    ADDRESS_NONE,
    ADDRESS_CLAMP_TO_EDGE,
    ADDRESS_CLAMP,
    ADDRESS_REPEAT,
    ADDRESS_MIRRORED_REPEAT,
    ADDRESSING_COUNT
};

struct sampler {
    enum addressing addressing;
    bool normalized, linear;
};

struct texture {
    struct pixel_format format;
    const uint8_t *pixels; /* packed */
    size_t size[3];        /* an array's layers follow its last dimension; 1 where unused */
    unsigned dimensions;
    bool layered;
};

/* The unrounded color at a coordinate. */
void sample_color(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                  double color[4]);

/*
 * The specification says which pixels a linear filter blends, but not how precisely. So any blend of those
 * pixels is allowed, rounded as coarsely as this share of 1, or of the largest of them.
 */
#define BLEND_ROUNDING (1.0 / 16)
void allowed_sample(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                    struct read_precision precision, struct allowed color[4]);

/*
 * That also allows a filter which does not blend along some axis, or weighs the wrong way round. A fit over
 * many samples tells those: the slope of the weight that was used against the prescribed one. It is near 1
 * at any precision, 2 for the nearest pixel, 0 for a fixed weight and -1 for a reversed one.
 */
struct weight_fit {
    double products, squares; /* start from zeros */
};

/* `lever` is how far the axis's weight moves the exact value from that of a weight of one half. */
struct blend_term {
    double exact, lever;
};
void blend_terms(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                 unsigned axis, struct blend_term color[4]);

void weight_fit_add(struct weight_fit *fit, struct blend_term term, double got);
/* How much nearer the slope is to one of the wrong filters' than to 1: positive for a wrong filter. */
double weight_fit_excess(struct weight_fit fit);
