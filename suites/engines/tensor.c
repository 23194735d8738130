/* Making tensors, and moving them between the host's order and the device's. */
#include "suites/engines/tensor.h"

#include <inttypes.h>
#include <math.h>

const char *const layout_names[LAYOUT_COUNT] = { "nhwc", "nchw" };

size_t tensor_count(const struct tensor *tensor)
{
    return (size_t)tensor->dims.n * tensor->dims.h * tensor->dims.w * tensor->dims.c;
}

static size_t tensor_bytes(const struct tensor *tensor)
{
    return tensor_count(tensor) * scalars[tensor->type].size;
}

struct dims tensor_strides(const struct tensor *tensor)
{
    struct dims d = tensor->dims;
    if (tensor->layout == NCHW)
        return (struct dims){ .n = d.c * d.h * d.w, .c = d.h * d.w, .h = d.w, .w = 1 };
    return (struct dims){ .n = d.h * d.w * d.c, .h = d.w * d.c, .w = d.c, .c = 1 };
}

double tensor_get(const struct tensor *tensor, size_t index)
{
    return scalar_to_double(tensor->type, scalar_load(tensor->type, tensor->data, index));
}

void tensor_set(const struct tensor *tensor, size_t index, double value)
{
    enum scalar type = tensor->type;
    if (type == F32) /* the common case, and several times faster */
        ((float *)tensor->data)[index] = (float)value;
    else if (scalars[type].is_float)
        scalar_store(type, tensor->data, index, float_from_double(type, value, ROUND_NEAREST_EVEN));
    else
        scalar_store(type, tensor->data, index, (uint64_t)(int64_t)value);
}

const char *tensor_excess(struct test *t, enum scalar type, struct dims dims)
{
    /* Half of what an int holds, which leaves kernels room for the part of a tile that hangs over. */
    const double max_count = 0x1p30;
    double count = (double)dims.n * dims.h * dims.w * dims.c, bytes = count * scalars[type].size;
    uint64_t max_bytes = MIN(test_device(t)->max_allocation, SIZE_MAX / 2) - GUARD_SIZE;
    if (bytes > (double)max_bytes)
        return test_format(
            t, "too large for the device: needs a buffer of %.0f bytes, and the limit is %" PRIu64, bytes,
            max_bytes);
    if (count > max_count)
        return test_format(
            t, "too large for 32-bit indices: needs a tensor of %.0f elements, and the limit is %.0f", count,
            max_count);
    return NULL;
}

static struct tensor checked_tensor(struct test *t, enum scalar type, struct dims dims, enum layout layout)
{
    const char *excess = tensor_excess(t, type, dims);
    if (excess)
        test_skip(t, "%s", excess);
    return (struct tensor){ .type = type, .dims = dims, .layout = layout };
}

struct tensor tensor_input(struct test *t, enum scalar type, struct dims dims, enum layout layout)
{
    struct tensor tensor = checked_tensor(t, type, dims, layout);
    tensor.data = test_alloc(t, tensor_bytes(&tensor));
    return tensor;
}

struct tensor tensor_output(struct test *t, enum scalar type, struct dims dims, enum layout layout)
{
    struct tensor tensor = checked_tensor(t, type, dims, layout);
    tensor.buffer = test_buffer(t, tensor_bytes(&tensor));
    return tensor;
}

enum { FILL_CHUNK = 1 << 16 };

struct filling {
    const struct tensor *tensor;
    double (*draw)(const struct filling *filling, struct random *random);
    double start, step;
    uint64_t seed;
};

static double draw_uniform(const struct filling *filling, struct random *random)
{
    enum scalar type = filling->tensor->type;
    if (!scalars[type].is_float)
        return filling->start + (double)random_below(random, (uint64_t)filling->step + 1);
    double value = filling->start + random_unit(random) * filling->step;
    return fabs(value) < (type == F16 ? 0x1p-14 : 0x1p-126) ? 0 : value;
}

static double draw_small(const struct filling *filling, struct random *random)
{
    int k = (int)random_below(random, 2 * SMALL_INTEGER_MAX) - SMALL_INTEGER_MAX;
    return filling->start + (k + (k >= 0)) * filling->step;
}

static int fill_chunk(void *context, size_t chunk, unsigned thread)
{
    (void)thread;
    const struct filling *filling = context;
    struct random random = { random_mix(filling->seed + chunk) };
    size_t end = MIN((chunk + 1) * FILL_CHUNK, tensor_count(filling->tensor));
    for (size_t i = chunk * FILL_CHUNK; i < end; i++)
        tensor_set(filling->tensor, i, filling->draw(filling, &random));
    return 0;
}

static void fill(struct test *t, struct filling filling)
{
    filling.seed = random_next(test_random(t));
    test_parallel(t, DIVIDE_UP(tensor_count(filling.tensor), FILL_CHUNK), fill_chunk, &filling);
}

void tensor_fill_uniform(struct test *t, const struct tensor *tensor, double low, double high)
{
    fill(t, (struct filling){ .tensor = tensor, .draw = draw_uniform, .start = low, .step = high - low });
}

void tensor_fill_small(struct test *t, const struct tensor *tensor, double centre, double unit)
{
    fill(t, (struct filling){ .tensor = tensor, .draw = draw_small, .start = centre, .step = unit });
}

/* Turns each image from [rows][columns] into [columns][rows]. */
static void transpose_images(const struct tensor *tensor, void *to, const void *from, size_t rows,
                             size_t columns)
{
    for (size_t image = 0; image < tensor_count(tensor); image += rows * columns)
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < columns; column++)
                scalar_store(tensor->type, to, image + column * rows + row,
                             scalar_load(tensor->type, from, image + row * columns + column));
}

void tensor_upload(struct test *t, struct tensor *tensor)
{
    void *ordered = tensor->data;
    if (tensor->layout == NCHW) {
        ordered = test_alloc(t, tensor_bytes(tensor));
        transpose_images(tensor, ordered, tensor->data, (size_t)tensor->dims.h * tensor->dims.w,
                         tensor->dims.c);
    }
    if (tensor->buffer)
        test_write(t, tensor->buffer, 0, ordered, tensor_bytes(tensor));
    else
        tensor->buffer = test_input_buffer(t, ordered, tensor_bytes(tensor));
}

void tensor_download(struct test *t, struct tensor *tensor)
{
    if (!tensor->data)
        tensor->data = test_alloc(t, tensor_bytes(tensor));
    size_t mark = test_mark(t);
    const void *read = test_read(t, tensor->buffer);
    if (tensor->layout == NCHW)
        transpose_images(tensor, tensor->data, read, tensor->dims.c, (size_t)tensor->dims.h * tensor->dims.w);
    else
        memcpy(tensor->data, read, tensor_bytes(tensor));
    test_release_to(t, mark);
}
