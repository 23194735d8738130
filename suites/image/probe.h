/* A kernel's visit to a list of places in an image, and the check of what it read or wrote there. */
#pragma once

#include "reference/image_sample.h"
#include "suites/image/operation.h"

struct probe {
    const struct image *image;
    float (*places)[4];
    size_t count;
    bool float_places;      /* otherwise the kernel gets them as integers */
    struct sampler sampler; /* all zero where the kernel has none */
    bool half;              /* read_imageh and write_imageh */
};

/* What common.cl needs to know. */
const char *image_prelude(struct test *t, const struct shape *shape, bool half);
/* Sets the group: the tests of one file under kernels/image/ and one type of image share a program. */
struct test_definition with_program(struct test_definition definition, const char *file,
                                    enum image_kind kind);

/* `source` has only what is particular to the caller: one file, and perhaps a prelude. */
cl_program probe_program(struct test *t, const struct shape *shape, bool half, struct source source);
/*
 * The kernel `stem`_SUFFIX, where the suffix suits the format, with its first three arguments set: the image,
 * the places and their number.
 */
cl_kernel probe_kernel(struct test *t, const struct probe *probe, cl_program program, const char *stem);
/* Sets an argument to a new buffer with room for a color at every place. */
cl_mem probe_output(struct test *t, const struct probe *probe, cl_kernel kernel, cl_uint argument);
void probe_launch(struct test *t, const struct probe *probe, cl_kernel kernel);

struct texture image_texture(const struct image *image);

/* Judges the colors that were read against the model as it is now. */
void expect_colors(struct test *t, const struct probe *probe, const uint32_t (*colors)[4]);
/* For a linear sampler: that the colors as a whole follow the weights along an axis (see weight_fit). */
void expect_weights(struct test *t, const struct probe *probe, const float (*colors)[4], unsigned axis);
/* Judges the image after `colors` were written, one to each place, and brings the model up to date. */
void expect_written(struct test *t, const struct probe *probe, const uint32_t (*colors)[4]);
