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

/*
 * The specification says which pixels a linear filter blends, and with what weights, but not how precisely.
 * These bounds are far wider than the 8-bit weights of texture units. They reject a wrong pixel or weight,
 * and leave precision to be measured.
 */
#define FILTER_POSITION_SLACK (1.0 / 16) /* of a pixel */
#define FILTER_VALUE_SLACK (1.0 / 128)   /* of 1, or of the largest value blended */

/* The unrounded color at a coordinate. */
void sample_color(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                  double color[4]);

/* A linear sample must not lie within FILTER_POSITION_SLACK of a pixel's centre along any axis. */
void allowed_sample(const struct texture *texture, struct sampler sampler, const float coordinate[4],
                    struct read_precision precision, struct allowed color[4]);
