#include "suites/vision/vision.h"

const char *const border_names[BORDER_COUNT] = { "constant", "replicate", "mirror" };

struct dims draw_frames(struct test *t, enum trial trial, int32_t channels)
{
    struct dims dims = draw_dims(t, trial, (struct dims){ 16, 720, 1280, 1 }, (struct dims){ 2, 40, 70, 1 });
    if (test_level(t) == LEVEL_SMOKE)
        dims.w *= 3; /* so that some pixels are far from both edges */
    dims.c = channels;
    return dims;
}

struct pictures draw_pictures(struct test *t, struct dims dims, enum border border)
{
    struct pictures pictures = { tensor_input(t, U8, dims, NHWC), border, draw_between(t, 0, 255) };
    random_fill(test_random(t), pictures.tensor.data, tensor_count(&pictures.tensor));
    tensor_upload(t, &pictures.tensor);
    return pictures;
}

struct picture picture_of(const struct pictures *pictures, size_t image)
{
    struct dims dims = pictures->tensor.dims;
    const uint8_t *pixels = pictures->tensor.data;
    return (struct picture){ pixels + image * dims.h * dims.w * dims.c,
                             dims.h,
                             dims.w,
                             dims.c,
                             pictures->border,
                             pictures->constant };
}

cl_int2 size_argument(struct dims dims)
{
    return (cl_int2){ { dims.w, dims.h } };
}

cl_int2 border_argument(const struct pictures *pictures)
{
    return (cl_int2){ { pictures->border, pictures->constant } };
}

cl_kernel vision_kernel(struct test *t, const char *prelude, const char *file, const char *name)
{
    struct source source = { .prelude = prelude, .files = { PASS_FILE, "vision/common.cl", file } };
    return test_kernel(t, test_program(t, source), name);
}
