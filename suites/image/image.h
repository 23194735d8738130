/*
 * An image beside a host model of what it must hold. A test applies each command to both, and compares.
 * So that one broken call fails only its own tests, an image gets its pixels when it is created, and gives
 * them back through one packed read of everything; a 1D buffer image does both through its buffer.
 */
#pragma once

#include "harness/test/expect.h"
#include "reference/box.h"
#include "suites/image/formats.h"

/* Drivers have a path for each of these. In this order, every one still has something to change. */
enum box_style { BOX_INSIDE, BOX_FULL_ROWS, BOX_FAR_CORNER, BOX_WHOLE };

struct shape {
    enum image_kind kind;
    struct pixel_format format;
    cl_mem_flags access;
    size_t size[3]; /* along the axes of an origin: a 1D array's layers are size[1] */
    size_t unseen;  /* pixels of a huge 1D buffer image that come before `size` and are never touched */
    bool at_limit;  /* the size is the device's greatest, which may follow the host */
    enum box_style first_style, last_style; /* the regions that an operation is to try */
};

struct image {
    struct shape shape;
    cl_mem memory;
    cl_mem buffer;  /* behind a 1D buffer image */
    uint8_t *model; /* packed */
};

struct box {
    size_t origin[3], extent[3];
};

size_t volume(const size_t size[3]);
size_t shape_bytes(const struct shape *shape);
/* Like "a 2d image of 13x7 in CL_RGBA, CL_FLOAT". */
const char *shape_text(struct test *t, const struct shape *shape);
const char *triple_text(struct test *t, const size_t values[3]);
/* The steadiness of a count of wrong pixels. */
enum steadiness pixel_steadiness(const struct shape *shape);
cl_image_desc shape_description(const struct shape *shape);

cl_mem create_image(struct test *t, const struct shape *shape, cl_mem_flags flags,
                    const cl_image_desc *description, void *host);
/* `pixels` becomes the model. */
struct image image_holding(struct test *t, const struct shape *shape, uint8_t *pixels);
uint8_t *ordinary_pixels(struct test *t, struct pixel_format format, size_t count);
struct image random_image(struct test *t, const struct shape *shape);

/* The part of packed pixels of this shape that starts at `origin`. */
struct view shape_view(const struct shape *shape, uint8_t *pixels, const size_t origin[3]);
struct view model_view(const struct image *image, const struct box *box);
struct view packed_view(const struct shape *shape, uint8_t *data, const struct box *box);
/* The box's origin as OpenCL takes it, past the unseen pixels. */
#define ORIGIN(image, box)                                                                                   \
    ((const size_t[3]){ (image)->shape.unseen + (box)->origin[0], (box)->origin[1], (box)->origin[2] })

struct box whole_box(const struct shape *shape);
struct box pick_box(struct test *t, const size_t size[3], enum box_style style);
/* The same extent, somewhere in another image. */
struct box place_box(struct test *t, const struct box *box, const size_t size[3], enum box_style style);

/* What the device holds now, packed. */
uint8_t *image_contents(struct test *t, const struct image *image);
/* Compares the pixels of `box`, at whose origin both views start. `changed` may be NULL. */
void expect_pixels(struct test *t, const char *what, const struct shape *shape, const struct box *box,
                   struct view got, struct view expected, const struct box *changed);
/* Both compare all of the image with its model. `changed` is where the last command was to write, or NULL. */
void expect_contents(struct test *t, const char *what, const struct image *image, uint8_t *contents,
                     const struct box *changed);
void expect_image(struct test *t, const char *what, const struct image *image, const struct box *changed);
/*
 * For a box read out of an image into `size` bytes of plain memory at `got`: `region` holds its pixels, and
 * all else is still as in `before`, which then takes the pixels too.
 */
void expect_read_out(struct test *t, const char *what, const struct image *image, const struct box *box,
                     struct view region, const uint8_t *got, uint8_t *before, size_t size);
