/* What the vision workloads share. */
#pragma once

#include "reference/vision.h"
#include "suites/engines/workload.h"

extern const char *const border_names[BORDER_COUNT];

/* A batch of images of bytes, with what lies outside each. */
struct pictures {
    struct tensor tensor;
    enum border border;
    int32_t constant;
};

/* Frames of 1280 by 720, or awkward extents. */
struct dims draw_frames(struct test *t, enum trial trial, int32_t channels);
/* Noise, on the device. */
struct pictures draw_pictures(struct test *t, struct dims dims, enum border border);
struct picture picture_of(const struct pictures *pictures, size_t image);

/* Kernels' arguments. */
cl_int2 size_argument(struct dims dims);
cl_int2 border_argument(const struct pictures *pictures);

cl_kernel vision_kernel(struct test *t, const char *prelude, const char *file, const char *name);
