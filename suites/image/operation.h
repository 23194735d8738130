/*
 * An operation is what a test does to one image. It runs as a case for each format that the device lists, at
 * the sizes that the level asks for.
 */
#pragma once

#include "suites/image/image.h"

enum sizing {
    SIZES_VARIED, /* odd, aligned, wide and single-pixel images */
    SIZES_SMALL,  /* one odd image */
    SIZES_MANY,   /* one image with a pixel for every code of a 16-bit channel */
    SIZES_LIMITS, /* the device's greatest size along each axis in turn */
};

struct operation {
    void (*run)(struct test *t, const struct shape *shape);
    /* In place of `run`, for a test that makes cases of its own: it gets one odd shape in each format. */
    void (*run_all)(struct test *t, const struct shape *shapes, size_t count);
    const char *why, *spec;
    const char *needs;   /* where "images" is not enough */
    cl_mem_flags access; /* how a kernel uses the image, and so which list of formats applies; 0 means any */
    /* Optional: false leaves a format out. */
    bool (*accepts)(struct test *t, struct pixel_format format);
    /* Optional: the program of `run`. It is built before the cases, so that a refused build fails once. */
    cl_program (*program)(struct test *t, const struct shape *shape);
};

/* For catalog_add(). `details` are the operation's own, which it gets from TEST_PARAMETERS(). */
struct test_definition operation_test(const struct operation *operation, enum image_kind kind, int family,
                                      enum sizing sizing, struct parameters details);
#define NO_DETAILS ((struct parameters){ 0 })
/* Adds image/limits/KIND/NAME, in every format. */
void add_limit_test(const struct operation *operation, enum image_kind kind, struct parameters details,
                    const char *name);
