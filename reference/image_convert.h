/* What a kernel may get from a pixel, and may leave in one (OpenCL C, "Conversion Rules"). */
#pragma once

#include "reference/image_format.h"

/* The values that one component or channel may have. */
struct allowed {
    double low, high; /* NaN where only a NaN will do */
    bool exact;       /* `low` alone, and with its sign if it is a zero */
    bool or_zero;     /* a subnormal that may be flushed */
};

struct allowed allow_only(double value);
bool allows(struct allowed allowed, double value);

/* How closely a normalized channel must be read: 1.5 ULP (2 in the embedded profile) of F32 or F16. */
struct read_precision {
    enum scalar type;
    double ulps;
};

/* The red, green, blue and alpha that a pixel stands for, unrounded. */
void pixel_color(struct pixel_format format, const void *pixel, double color[4]);
void allowed_read(struct pixel_format format, const void *pixel, struct read_precision precision,
                  struct allowed color[4]);
/* In terms of channel_number(), after a write whose matching component was `value`. */
struct allowed allowed_write(struct pixel_format format, unsigned channel, double value);

/* The component that a normalized channel's code stands for. `code` need not be whole. */
double code_to_component(struct pixel_format format, unsigned channel, double code);

/*
 * A color that becomes this ordinary pixel whether it is rounded or truncated: a quarter of a code outward
 * of it. Components that the format does not store are left alone.
 */
void unambiguous_color(struct pixel_format format, const void *pixel, double color[4]);
