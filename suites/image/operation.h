/* Runs one operation over every format that the device lists, at the sizes that the level asks for. */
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
    const char *why, *spec;
    const char *needs;   /* where "images" is not enough */
    cl_mem_flags access; /* which of the device's lists to follow; 0 means any */
    /* Optional: false leaves a format out. */
    bool (*accepts)(struct test *t, struct pixel_format format);
    /* Optional: runs once, before any format. */
    void (*prepare)(struct test *t);
};

/* A case for catalog_add(). `variant` is for the operation, which gets it from operation_variant(). */
struct test_definition operation_case(const struct operation *operation, enum image_kind kind, int family,
                                      enum sizing sizing, int variant);
/* Adds image/limits/KIND/NAME. */
void add_limit_test(const struct operation *operation, enum image_kind kind, int family, int variant,
                    const char *name);

enum image_kind operation_kind(const struct test *t);
enum sizing operation_sizing(const struct test *t);
int operation_variant(const struct test *t);
