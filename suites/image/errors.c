/* Image commands that must be refused. Each is only just wrong, so a driver that accepts it survives. */
#include "suites/image/image.h"

enum { WIDTH = 9, HEIGHT = 5, ALL_BYTES = WIDTH * HEIGHT * 4 };

static const struct shape flat = {
    IMAGE_2D, { ORDER_RGBA, CHANNEL_UNORM8 }, CL_MEM_READ_ONLY, .size = { WIDTH, HEIGHT, 1 }
};
static const size_t corner[3], right[3] = { 1, 0, 0 }, one_row[3] = { WIDTH, 1, 1 };

static cl_int copy(struct test *t, cl_mem from, cl_mem to, const size_t *to_origin, const size_t *region)
{
    return clEnqueueCopyImage(test_queue(t), from, to, corner, to_origin, region, 0, NULL, NULL);
}

static cl_int copy_out_of_bounds(struct test *t, cl_mem image)
{
    return copy(t, random_image(t, &flat).memory, image, right, one_row);
}

static cl_int copy_overlap(struct test *t, cl_mem image)
{
    return copy(t, image, image, right, (size_t[]){ 2, 2, 1 });
}

static cl_int copy_format_mismatch(struct test *t, cl_mem image)
{
    struct shape other = flat;
    other.format.type = CHANNEL_UNSIGNED8;
    return copy(t, random_image(t, &other).memory, image, corner, one_row);
}

static cl_int copy_short_buffer(struct test *t, cl_mem image)
{
    return clEnqueueCopyBufferToImage(test_queue(t), test_buffer(t, ALL_BYTES), image, GUARD_SIZE + 4, corner,
                                      flat.size, 0, NULL, NULL);
}

static cl_int fill_out_of_bounds(struct test *t, cl_mem image)
{
    return clEnqueueFillImage(test_queue(t), image, (cl_float[4]){ 0 }, right, one_row, 0, NULL, NULL);
}

static cl_int read_out_of_bounds(struct test *t, cl_mem image)
{
    return clEnqueueReadImage(test_queue(t), image, CL_TRUE, right, one_row, 0, 0, test_alloc(t, ALL_BYTES),
                              0, NULL, NULL);
}

static cl_int write_out_of_bounds(struct test *t, cl_mem image)
{
    return clEnqueueWriteImage(test_queue(t), image, CL_TRUE, right, one_row, 0, 0, test_alloc(t, ALL_BYTES),
                               0, NULL, NULL);
}

static cl_int map_out_of_bounds(struct test *t, cl_mem image)
{
    size_t row_pitch;
    cl_int error;
    clEnqueueMapImage(test_queue(t), image, CL_TRUE, CL_MAP_READ, right, one_row, &row_pitch, NULL, 0, NULL,
                      NULL, &error);
    return error;
}

static const struct refusal {
    const char *name;
    cl_int (*attempt)(struct test *t, cl_mem image);
    cl_int error;
} refusals[] = {
    { "copy/out_of_bounds", copy_out_of_bounds, CL_INVALID_VALUE },
    { "copy/overlap", copy_overlap, CL_MEM_COPY_OVERLAP },
    { "copy/format_mismatch", copy_format_mismatch, CL_IMAGE_FORMAT_MISMATCH },
    { "copy/short_buffer", copy_short_buffer, CL_INVALID_VALUE },
    { "fill/out_of_bounds", fill_out_of_bounds, CL_INVALID_VALUE },
    { "host_read/out_of_bounds", read_out_of_bounds, CL_INVALID_VALUE },
    { "host_write/out_of_bounds", write_out_of_bounds, CL_INVALID_VALUE },
    { "map/out_of_bounds", map_out_of_bounds, CL_INVALID_VALUE },
};

static void refuse(struct test *t)
{
    const struct refusal *refusal = test_definition(t)->row;
    const struct image image = random_image(t, &flat);
    EXPECT_REFUSAL(t, "the error code", refusal->attempt(t, image.memory), refusal->error);
    expect_image(t, "the image, after a refused command", &image, NULL);
}

TESTS(image_errors)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        catalog_add(
            (struct test_definition){ .run = refuse,
                                      .why = "An invalid command returns its error and changes nothing.",
                                      .spec = "API, Image Objects",
                                      .needs = "images",
                                      .row = &refusals[i],
                                      .cost = 0.01f },
            "image/error/%s", refusals[i].name);
}
