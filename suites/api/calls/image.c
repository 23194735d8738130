/* Images in one format, and samplers. The image suite tries every format and kind. */
#include "suites/api/calls/memory.h"
#include "suites/api/query.h"

enum { ROW = SIDE * PIXEL, WIDTH = 4, HEIGHT = 3, OFFSET = 16, MOST_FORMATS = 1024 };

static void prepare_creation(struct test *t, struct arguments *a)
{
    a->flags = CL_MEM_READ_ONLY;
    a->format = &api_format;
    a->image = api_square;
    a->properties = KEPT(t, cl_mem_properties, 0);
}

static void prepare_3d(struct test *t, struct arguments *a)
{
    if (api_has(t, "images") && !test_device(t)->image3d_max[0])
        test_skip(t, "needs 3D images");
    prepare_creation(t, a);
    a->image.image_type = CL_MEM_OBJECT_IMAGE3D;
    a->image.image_height = SIDE / 2;
    a->image.image_depth = 2;
}

RETURNS_OBJECT(test_own_memory, clCreateImage, a->context, a->flags, a->format,
               a->no_image ? NULL : &a->image, a->host)
RETURNS_OBJECT(test_own_memory, clCreateImageWithProperties, a->context, a->properties, a->flags, a->format,
               a->no_image ? NULL : &a->image, a->host)
RETURNS_OBJECT(test_own_memory, clCreateImage2D, a->context, a->flags, a->format, a->image.image_width,
               a->image.image_height, a->image.image_row_pitch, a->host)
RETURNS_OBJECT(test_own_memory, clCreateImage3D, a->context, a->flags, a->format, a->image.image_width,
               a->image.image_height, a->image.image_depth, a->image.image_row_pitch,
               a->image.image_slice_pitch, a->host)

static void image_holds_pixels(struct test *t, struct arguments *a)
{
    static const size_t corner[3];
    const size_t region[3] = { SIDE, a->image.image_height, MAX(a->image.image_depth, 1U) };
    void *pixels = test_random_bytes(t, BYTES), *got = test_alloc(t, BYTES);
    expect_number(t, "CL_MEM_TYPE", NUMBER_OF(t, clGetMemObjectInfo, a->made, CL_MEM_TYPE),
                  a->image.image_type);
    CHECK_CL(t, clEnqueueWriteImage(a->queue, a->made, CL_TRUE, corner, region, 0, 0, pixels, 0, NULL, NULL));
    CHECK_CL(t, clEnqueueReadImage(a->queue, a->made, CL_TRUE, corner, region, 0, 0, got, 0, NULL, NULL));
    expect_values(t, "the image", U32, got, pixels, BYTES / PIXEL);
}

static void too_wide(struct test *t, struct arguments *a)
{
    const struct device *device = test_device(t);
    a->image.image_width = (a->image.image_depth ? device->image3d_max[0] : device->image2d_max[0]) + 1;
}

static void too_high(struct test *t, struct arguments *a)
{
    const struct device *device = test_device(t);
    a->image.image_height = (a->image.image_depth ? device->image3d_max[1] : device->image2d_max[1]) + 1;
}

static void too_deep(struct test *t, struct arguments *a)
{
    a->image.image_depth = test_device(t)->image3d_max[2] + 1;
}

static void too_many_layers(struct test *t, struct arguments *a)
{
    a->image.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    a->image.image_array_size = test_device(t)->image_array_max + 1;
}

static void copy_host_memory(struct test *t, struct arguments *a)
{
    a->flags |= CL_MEM_COPY_HOST_PTR;
    a->host = api_host_memory(t, a);
}

static void on_write_only_buffer(struct test *t, struct arguments *a)
{
    a->image = (cl_image_desc){ .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                .image_width = SIDE,
                                .buffer = api_buffer_with(t, a, CL_MEM_WRITE_ONLY) };
}

static void square_on_buffer(struct test *t, struct arguments *a)
{
    api_require(t, "OpenCL 3.0");
    a->image.buffer = api_plain_buffer(t, a);
}

static void prepare_formats(struct test *t, struct arguments *a)
{
    a->flags = CL_MEM_READ_ONLY;
    a->name = CL_MEM_OBJECT_IMAGE2D;
    a->count = MOST_FORMATS;
    a->list = test_alloc(t, MOST_FORMATS * sizeof(cl_image_format));
    a->answer_size = test_alloc(t, sizeof(cl_uint));
}

RETURNS_ERROR(clGetSupportedImageFormats, a->context, a->flags, a->name, a->count, a->list, a->answer_size)

static int64_t times_listed(const struct arguments *a, const cl_image_format *format)
{
    int64_t times = 0;
    for (cl_uint i = 0; i < MIN(*(cl_uint *)a->answer_size, a->count); i++)
        times += memcmp((cl_image_format *)a->list + i, format, sizeof *format) == 0;
    return times;
}

static void required_format_is_listed(struct test *t, struct arguments *a)
{
    expect_number(t, "whether CL_RGBA with CL_UNSIGNED_INT8 is listed", times_listed(a, &api_format) > 0,
                  true);
}

static void unlisted_format(struct test *t, struct arguments *a)
{
    static const cl_image_format rare[] = {
        { CL_RGB, CL_UNORM_SHORT_555 }, { CL_RGB, CL_UNORM_INT_101010 }, { CL_RGBx, CL_UNORM_SHORT_565 },
        { CL_Rx, CL_SNORM_INT16 },      { CL_RA, CL_SIGNED_INT16 },      { CL_INTENSITY, CL_SNORM_INT8 }
    };
    struct arguments listing = *a;
    prepare_formats(t, &listing);
    listing.name = a->image.image_type;
    CHECK_CL(t, make_clGetSupportedImageFormats(t, &listing));
    for (a->format = rare; times_listed(&listing, a->format);)
        if (++a->format == rare + COUNT_OF(rare))
            test_skip(t, "needs a device that lacks a format");
}

/* ---- Commands ---- */

static const size_t origin[3] = { 1, 2, 0 }, to_origin[3] = { 3, 4, 0 }, region[3] = { WIDTH, HEIGHT, 1 };

static void choose_area(struct arguments *a)
{
    a->origin = origin;
    a->to_origin = to_origin;
    a->region = region;
    a->offset = a->to_offset = OFFSET;
}

/* Where a row of the area lies in an object. In a buffer and on the host, the rows are packed. */
static uint8_t *row_in(struct test *t, const struct arguments *a, const void *object, const size_t *at,
                       size_t y)
{
    const struct watched *w = a->watched;
    uint8_t *model = api_model(t, a, object);
    while (w->object != object)
        w++;
    return w->kind == WATCHED_IMAGE ? model + (at[1] + y) * ROW + at[0] * PIXEL
                                    : model + (w->kind == WATCHED_BUFFER ? OFFSET : 0) + y * WIDTH * PIXEL;
}

static void copy_area(struct test *t, struct arguments *a, const void *from, const void *to)
{
    choose_area(a);
    for (size_t y = 0; y < HEIGHT; y++)
        memcpy(row_in(t, a, to, to_origin, y), row_in(t, a, from, origin, y), (size_t)WIDTH * PIXEL);
}

TRANSFER(prepare_read, copy_area, from, api_image, host, api_host_memory)
TRANSFER(prepare_write, copy_area, host, api_host_memory, to, api_image)
TRANSFER(prepare_copy, copy_area, from, api_image, to, api_image)
TRANSFER(prepare_to_buffer, copy_area, from, api_image, to, api_buffer)
TRANSFER(prepare_from_buffer, copy_area, from, api_buffer, to, api_image)

ENQUEUES(clEnqueueReadImage, a->from, CL_TRUE, a->origin, a->region, a->row, a->slice, a->host)
ENQUEUES(clEnqueueWriteImage, a->to, CL_TRUE, a->to_origin, a->region, a->row, a->slice, a->host)
ENQUEUES(clEnqueueCopyImage, a->from, a->to, a->origin, a->to_origin, a->region)
ENQUEUES(clEnqueueCopyImageToBuffer, a->from, a->to, a->origin, a->region, a->to_offset)
ENQUEUES(clEnqueueCopyBufferToImage, a->from, a->to, a->offset, a->to_origin, a->region)

static void prepare_fill(struct test *t, struct arguments *a)
{
    choose_area(a);
    a->to = api_image(t, a);
    a->value = KEPT(t, cl_uint, 1, 2, 3, 4);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t byte = 0; byte < (size_t)WIDTH * PIXEL; byte++)
            row_in(t, a, a->to, to_origin, y)[byte] = (uint8_t)(byte % PIXEL + 1);
}

ENQUEUES(clEnqueueFillImage, a->to, a->value, a->to_origin, a->region)

static void prepare_map(struct test *t, struct arguments *a)
{
    choose_area(a);
    a->from = api_image(t, a);
    a->flags = CL_MAP_READ;
    a->answer = test_alloc(t, sizeof(size_t));
}

RETURNS_OBJECT(UNOWNED, clEnqueueMapImage, a->queue, a->from, CL_TRUE, a->flags, a->origin, a->region,
               a->answer, NULL, EVENT_ARGUMENTS)

static void mapping_shows_image(struct test *t, struct arguments *a)
{
    for (size_t y = 0; y < HEIGHT; y++)
        expect_values(t, test_format(t, "row %zu of the mapping", y), U32,
                      (char *)a->made + y * *(size_t *)a->answer, row_in(t, a, a->from, origin, y), WIDTH);
    CHECK_CL(t, clEnqueueUnmapMemObject(a->queue, a->from, a->made, 0, NULL, NULL));
}

static void *image_array(struct test *t, struct arguments *a)
{
    cl_image_desc array = api_square;
    array.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
    array.image_array_size = 2;
    return test_own_memory(
        t, CREATED(t, clCreateImage, a->context, CL_MEM_READ_ONLY, &api_format, &array, NULL));
}

#define IMAGE_WITH(name, flags)                                                                              \
    static void *name(struct test *t, struct arguments *a)                                                   \
    {                                                                                                        \
        return api_image_with(t, a, CL_MEM_READ_ONLY | (flags));                                             \
    }
IMAGE_WITH(host_read_only, CL_MEM_HOST_READ_ONLY)
IMAGE_WITH(host_write_only, CL_MEM_HOST_WRITE_ONLY)
IMAGE_WITH(host_no_access, CL_MEM_HOST_NO_ACCESS)

static cl_mem image_on(struct test *t, struct arguments *a, cl_mem buffer)
{
    static const size_t corner[3], two_pixels[3] = { 2, 1, 1 };
    const cl_image_desc line = { .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                 .image_width = SIDE,
                                 .buffer = buffer };
    a->origin = a->to_origin = corner;
    a->region = two_pixels;
    return test_own_memory(t,
                           CREATED(t, clCreateImage, a->context, CL_MEM_READ_ONLY, &api_format, &line, NULL));
}

static void from_image_on_target(struct test *t, struct arguments *a)
{
    a->from = image_on(t, a, a->to);
}

static void to_image_on_source(struct test *t, struct arguments *a)
{
    a->to = image_on(t, a, a->from);
}

/* With a host pointer, since a driver may choose the pitch of an image that has none. */
static void plain_image(struct test *t, struct arguments *a)
{
    cl_image_desc image = api_square;
    image.image_height = HEIGHT;
    a->object =
        test_own_memory(t, CREATED(t, clCreateImage, a->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                   &api_format, &image, test_alloc(t, BYTES)));
    KNOW(CL_IMAGE_FORMAT, cl_image_format, api_format);
    KNOW(CL_IMAGE_ELEMENT_SIZE, size_t, PIXEL);
    KNOW(CL_IMAGE_ROW_PITCH, size_t, ROW);
    KNOW(CL_IMAGE_SLICE_PITCH, size_t, 0);
    KNOW(CL_IMAGE_WIDTH, size_t, SIDE);
    KNOW(CL_IMAGE_HEIGHT, size_t, HEIGHT);
    KNOW(CL_IMAGE_DEPTH, size_t, 0);
    KNOW(CL_IMAGE_ARRAY_SIZE, size_t, 0);
    KNOW_HANDLE(CL_IMAGE_BUFFER, NULL);
    KNOW(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0);
    KNOW(CL_IMAGE_NUM_SAMPLES, cl_uint, 0);
}

static void image_on_buffer(struct test *t, struct arguments *a)
{
    cl_mem buffer = api_plain_buffer(t, a);
    a->object = image_on(t, a, buffer);
    KNOW_HANDLE(CL_IMAGE_BUFFER, buffer);
}

ASKS(clGetImageInfo, a->object)

/* ---- Samplers ---- */

#define LINEAR_REPEAT                                                                                        \
    CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT,                 \
        CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, 0

static void prepare_sampler(struct test *t, struct arguments *a)
{
    a->name = CL_ADDRESS_REPEAT;
    a->index = CL_FILTER_LINEAR;
    a->properties = KEPT(t, cl_sampler_properties, LINEAR_REPEAT);
}

RETURNS_OBJECT(test_own_sampler, clCreateSampler, a->context, CL_TRUE, a->name, a->index)
RETURNS_OBJECT(test_own_sampler, clCreateSamplerWithProperties, a->context, a->properties)

static void sampler_has_modes(struct test *t, struct arguments *a)
{
    expect_number(t, "CL_SAMPLER_ADDRESSING_MODE",
                  NUMBER_OF(t, clGetSamplerInfo, a->made, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_REPEAT);
    expect_number(t, "CL_SAMPLER_FILTER_MODE",
                  NUMBER_OF(t, clGetSamplerInfo, a->made, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
}

static void know_modes(struct test *t, struct arguments *a, cl_bool normalized, cl_addressing_mode addressing,
                       cl_filter_mode filter)
{
    KNOW(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, normalized);
    KNOW(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, addressing);
    KNOW(CL_SAMPLER_FILTER_MODE, cl_filter_mode, filter);
}

static void plain_sampler(struct test *t, struct arguments *a)
{
    a->object = api_sampler(t, a);
    know_modes(t, a, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    KNOW(CL_SAMPLER_REFERENCE_COUNT, cl_uint, 1);
    KNOW_HANDLE(CL_SAMPLER_CONTEXT, a->context);
    KNOW_EMPTY(CL_SAMPLER_PROPERTIES);
}

static void sampler_with_properties(struct test *t, struct arguments *a)
{
    prepare_sampler(t, a);
    a->object = test_own_sampler(t, CREATED(t, clCreateSamplerWithProperties, a->context, a->properties));
    know_modes(t, a, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
    KNOW(CL_SAMPLER_PROPERTIES, cl_sampler_properties, LINEAR_REPEAT);
}

static void sampler_with_defaults(struct test *t, struct arguments *a)
{
    a->object = test_own_sampler(t, CREATED(t, clCreateSamplerWithProperties, a->context, NULL));
    know_modes(t, a, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    KNOW_EMPTY(CL_SAMPLER_PROPERTIES);
}

ASKS(clGetSamplerInfo, a->object)

/* clang-format off */
#define FORMAT(order, type) SET(format, &(cl_image_format){ order, type }), .other = CL_IMAGE_FORMAT_NOT_SUPPORTED

static const struct row format_rows[] = {
    { "null_format",     CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, SET(format, NULL) },
    { "unknown_order",   CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(UNKNOWN_NAME, CL_UNORM_INT8) },
    { "unknown_channel", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(CL_RGBA, UNKNOWN_NAME) },
    { "packed_rgba",     CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, FORMAT(CL_RGBA, CL_UNORM_SHORT_565) },
    { "unlisted_format", CL_IMAGE_FORMAT_NOT_SUPPORTED,      .spoil = unlisted_format },
    { 0 },
};

/* `also` is the other error for a wrong size or pitch. The calls that take no descriptor have none. */
#define SIZE_ROWS(also)                                                                                      \
    { "no_width",   CL_INVALID_IMAGE_SIZE, SET(image.image_width, 0),  .other = also },                      \
    { "no_height",  CL_INVALID_IMAGE_SIZE, SET(image.image_height, 0), .other = also },                      \
    { "too_wide",   CL_INVALID_IMAGE_SIZE, .spoil = too_wide,          .other = also },                      \
    { "too_high",   CL_INVALID_IMAGE_SIZE, .spoil = too_high,          .other = also },                      \
    { "lone_pitch", CL_INVALID_IMAGE_SIZE, SET(image.image_row_pitch, ROW), .other = also },                 \
    { "short_row",  CL_INVALID_IMAGE_SIZE, SET(image.image_row_pitch, ROW - PIXEL), .spoil = copy_host_memory, .other = also }, \
    { "odd_row",    CL_INVALID_IMAGE_SIZE, SET(image.image_row_pitch, ROW + 1),     .spoil = copy_host_memory, .other = also }

static const struct row descriptor_rows[] = {
    SIZE_ROWS(CL_INVALID_IMAGE_DESCRIPTOR),
    { "too_many_layers",   CL_INVALID_IMAGE_SIZE,       .spoil = too_many_layers, .other = CL_INVALID_IMAGE_DESCRIPTOR },
    { "null_descriptor",   CL_INVALID_IMAGE_DESCRIPTOR, SET(no_image, true) },
    { "unknown_type",      CL_INVALID_IMAGE_DESCRIPTOR, SET(image.image_type, UNKNOWN_NAME) },
    { "no_buffer",         CL_INVALID_IMAGE_DESCRIPTOR, SET(image.image_type, CL_MEM_OBJECT_IMAGE1D_BUFFER) },
    { "write_only_buffer", CL_INVALID_VALUE,            .spoil = on_write_only_buffer },
    { "2d_from_buffer",    CL_INVALID_OPERATION,        .spoil = square_on_buffer, .needs = "no cl_khr_image2d_from_buffer" },
    { 0 },
};

#define AREA_ROWS(field, at)                                                                                 \
    IMAGE_ROWS(field),                                                                                       \
    { #field "/null_origin", CL_INVALID_VALUE, SET(at, NULL) },                                              \
    { #field "/too_far",     CL_INVALID_VALUE, SET(at, SIZES(SIDE - WIDTH + 1, 0, 0)) }

static const struct row region_rows[] = {
    { "null_region", CL_INVALID_VALUE, SET(region, NULL) },
    { "no_width",    CL_INVALID_VALUE, SET(region, SIZES(0, HEIGHT, 1)) },
    { "no_depth",    CL_INVALID_VALUE, SET(region, SIZES(WIDTH, HEIGHT, 0)) },
    { 0 },
};

#define HOST_ROWS                                                                                            \
    { "null_host",   CL_INVALID_VALUE, SET(host, NULL) },                                                    \
    { "slice_pitch", CL_INVALID_VALUE, SET(slice, WIDTH * HEIGHT * PIXEL) }
#define SAMPLER_PROPERTIES(...) SET(properties, LIST(cl_sampler_properties, __VA_ARGS__, 0))
#define OPTIONAL .feature = "images", .absent = { CL_INVALID_OPERATION }
#define CREATING "Creating Image Objects"
#define TRANSFERS "Reading, Writing and Copying Image Objects"
#define BETWEEN "Copying Between Image and Buffer Objects"

API_CALLS(image,
    { API(clCreateImage, CREATING), OPTIONAL, .prepare = prepare_creation, .check = image_holds_pixels,
      .rows = { api_creation_rows, format_rows, descriptor_rows } },
    { API(clCreateImageWithProperties, CREATING), .needs = "OpenCL 3.0", OPTIONAL, .prepare = prepare_creation,
      .check = image_holds_pixels, .rows = { api_creation_rows, format_rows, descriptor_rows, api_memory_property_rows } },
    { API(clCreateImage2D, CREATING), OPTIONAL, .prepare = prepare_creation, .check = image_holds_pixels,
      .rows = { api_creation_rows, format_rows, ROWS(SIZE_ROWS(0)) } },
    { API(clCreateImage3D, CREATING), OPTIONAL, .prepare = prepare_3d, .check = image_holds_pixels,
      .rows = { api_creation_rows, format_rows, ROWS(SIZE_ROWS(0),
        { "one_slice", CL_INVALID_IMAGE_SIZE, SET(image.image_depth, 1) },
        { "too_deep",  CL_INVALID_IMAGE_SIZE, .spoil = too_deep }) } },
    { API(clGetSupportedImageFormats, "Querying List of Supported Image Formats"), .needs = "images",
      .prepare = prepare_formats, .check = required_format_is_listed, .rows = { api_null_context, ROWS(
        { "unknown_flag", CL_INVALID_VALUE, SET(flags, UNKNOWN_BIT) },
        { "unknown_type", CL_INVALID_VALUE, SET(name, UNKNOWN_NAME) },
        { "buffer_type",  CL_INVALID_VALUE, SET(name, CL_MEM_OBJECT_BUFFER) },
        { "no_room",      CL_INVALID_VALUE, SET(count, 0) }) } },

    { API(clEnqueueReadImage, TRANSFERS), .needs = "images", .prepare = prepare_read, .command = CL_COMMAND_READ_IMAGE,
      .rows = { api_enqueue_rows, api_blocking_rows, region_rows, ROWS(AREA_ROWS(from, origin), HOST_ROWS,
        { "host_write_only", CL_INVALID_OPERATION, GIVE(from, host_write_only) },
        { "host_no_access",  CL_INVALID_OPERATION, GIVE(from, host_no_access) }) } },
    { API(clEnqueueWriteImage, TRANSFERS), .needs = "images", .prepare = prepare_write, .command = CL_COMMAND_WRITE_IMAGE,
      .rows = { api_enqueue_rows, api_blocking_rows, region_rows, ROWS(AREA_ROWS(to, to_origin), HOST_ROWS,
        { "host_read_only", CL_INVALID_OPERATION, GIVE(to, host_read_only) },
        { "host_no_access", CL_INVALID_OPERATION, GIVE(to, host_no_access) }) } },
    { API(clEnqueueCopyImage, TRANSFERS), .needs = "images", .prepare = prepare_copy, .command = CL_COMMAND_COPY_IMAGE,
      .rows = { api_enqueue_rows, region_rows, ROWS(AREA_ROWS(from, origin), AREA_ROWS(to, to_origin)) } },
    { API(clEnqueueCopyImageToBuffer, BETWEEN), .needs = "images", .prepare = prepare_to_buffer,
      .command = CL_COMMAND_COPY_IMAGE_TO_BUFFER,
      .rows = { api_enqueue_rows, region_rows, ROWS(AREA_ROWS(from, origin), BUFFER_ROWS(to),
        { "to/past_end", CL_INVALID_VALUE,      GIVE(to, api_padded_buffer), AND(to_offset, BYTES - WIDTH * HEIGHT * PIXEL + PIXEL) },
        { "own_buffer",  CL_INVALID_MEM_OBJECT, .spoil = from_image_on_target }) } },
    { API(clEnqueueCopyBufferToImage, BETWEEN), .needs = "images", .prepare = prepare_from_buffer,
      .command = CL_COMMAND_COPY_BUFFER_TO_IMAGE,
      .rows = { api_enqueue_rows, region_rows, ROWS(BUFFER_ROWS(from), AREA_ROWS(to, to_origin),
        { "own_buffer", CL_INVALID_MEM_OBJECT, .spoil = to_image_on_source }) } },
    { API(clEnqueueFillImage, "Filling Image Objects"), .needs = "images", .prepare = prepare_fill,
      .command = CL_COMMAND_FILL_IMAGE, .rows = { api_enqueue_rows, region_rows, ROWS(AREA_ROWS(to, to_origin),
        { "null_colour", CL_INVALID_VALUE, SET(value, NULL) }) } },
    { API(clEnqueueMapImage, "Mapping Image Objects"), .needs = "images", .prepare = prepare_map,
      .check = mapping_shows_image, .command = CL_COMMAND_MAP_IMAGE,
      .rows = { api_enqueue_rows, api_blocking_rows, api_map_flag_rows, region_rows, ROWS(AREA_ROWS(from, origin),
        { "null_row_pitch",   CL_INVALID_VALUE,     SET(answer, NULL) },
        { "null_slice_pitch", CL_INVALID_VALUE,     GIVE(from, image_array) },
        { "host_write_only",  CL_INVALID_OPERATION, GIVE(from, host_write_only) },
        { "host_read_only",   CL_INVALID_OPERATION, GIVE(from, host_read_only), AND(flags, CL_MAP_WRITE) }) } },
    { API(clGetImageInfo, "Image Object Queries"), .needs = "images", .prepare = plain_image,
      .rows = { api_query_rows, ROWS(
        { "null",   CL_INVALID_MEM_OBJECT, SET(object, NULL) },
        { "buffer", CL_INVALID_MEM_OBJECT, GIVE(object, api_plain_buffer) }) },
      .subjects = SUBJECTS({ "on_buffer", .prepare = image_on_buffer }),
      .queries = QUERIES(
        { ONE(CL_IMAGE_WIDTH, size_t) },
        { ONE(CL_IMAGE_HEIGHT, size_t) },
        { ONE(CL_IMAGE_DEPTH, size_t) },
        { ONE(CL_IMAGE_FORMAT, cl_image_format) },
        { ONE(CL_IMAGE_ELEMENT_SIZE, size_t) },
        { ONE(CL_IMAGE_ROW_PITCH, size_t) },
        { ONE(CL_IMAGE_SLICE_PITCH, size_t) },
        { ONE(CL_IMAGE_ARRAY_SIZE, size_t) },
        { ONE(CL_IMAGE_BUFFER, cl_mem) },
        { ONE(CL_IMAGE_NUM_MIP_LEVELS, cl_uint) },
        { ONE(CL_IMAGE_NUM_SAMPLES, cl_uint) }) },

    { API(clCreateSampler, "Creating Sampler Objects"), OPTIONAL, .prepare = prepare_sampler, .check = sampler_has_modes,
      .rows = { api_null_context, ROWS(
        { "unknown_addressing", CL_INVALID_VALUE, SET(name, UNKNOWN_NAME) },
        { "unknown_filter",     CL_INVALID_VALUE, SET(index, UNKNOWN_NAME) }) } },
    { API(clCreateSamplerWithProperties, "Creating Sampler Objects"), .needs = "OpenCL 2.0", OPTIONAL,
      .prepare = prepare_sampler, .check = sampler_has_modes, .rows = { api_null_context, ROWS(
        { "unknown_property",   CL_INVALID_VALUE, SAMPLER_PROPERTIES(UNKNOWN_NAME, 1) },
        { "unknown_addressing", CL_INVALID_VALUE, SAMPLER_PROPERTIES(CL_SAMPLER_ADDRESSING_MODE, UNKNOWN_NAME) },
        { "unknown_filter",     CL_INVALID_VALUE, SAMPLER_PROPERTIES(CL_SAMPLER_FILTER_MODE, UNKNOWN_NAME) },
        { "repeated_property",  CL_INVALID_VALUE,
          SAMPLER_PROPERTIES(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST) }) } },
    { API(clGetSamplerInfo, "Sampler Object Queries"), .needs = "images", .prepare = plain_sampler,
      .rows = { api_query_rows, ROWS({ "null", CL_INVALID_SAMPLER, SET(object, NULL) }) },
      .subjects = SUBJECTS(
        { "with_properties", sampler_with_properties, "OpenCL 2.0" },
        { "defaults",        sampler_with_defaults,   "OpenCL 2.0" }),
      .queries = QUERIES(
        { ONE(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode) },
        { ONE(CL_SAMPLER_FILTER_MODE, cl_filter_mode) },
        { ONE(CL_SAMPLER_NORMALIZED_COORDS, cl_bool) },
        { ONE(CL_SAMPLER_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_SAMPLER_CONTEXT, cl_context) },
        { ARRAY(CL_SAMPLER_PROPERTIES, cl_sampler_properties), .needs = "OpenCL 3.0" }) })
/* clang-format on */
