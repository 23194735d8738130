/* Moving pixels between the host and an image: creation, reads, writes and maps, with and without pitches. */
#include "suites/image/operation.h"

/* A 1D array's two pitches are equal under PITCHED, since many drivers take one for the other. */
enum pitching { PACKED, PITCHED, LAYER_PITCH };

struct host_transfer {
    enum pitching pitching;
    cl_bitfield flags; /* of the map, or of the new image */
};

static const struct host_transfer *transfer_of(const struct test *t)
{
    return TEST_PARAMETERS(t, struct host_transfer);
}

/* Random host memory that holds a box of ordinary pixels, with room before and after it. */
struct host_box {
    uint8_t *memory;
    size_t size;
    struct view view;
    size_t row_pitch, slice_pitch; /* as OpenCL takes them */
};

static bool has_slices(enum image_kind kind)
{
    return kind == IMAGE_3D || image_kinds[kind].layered;
}

/* A 1D array's layers are its second axis, yet they lie a slice pitch apart. */
static struct view pitched_view(enum image_kind kind, void *data, size_t row_pitch, size_t slice_pitch)
{
    return (struct view){ data, kind == IMAGE_1D_ARRAY ? slice_pitch : row_pitch, slice_pitch };
}

static struct host_box host_box(struct test *t, const struct shape *shape, const struct box *box,
                                enum pitching pitching)
{
    const size_t pixel = pixel_size(shape->format);
    const size_t rows = shape->kind == IMAGE_1D_ARRAY ? 1 : box->extent[1];
    const bool equal_pitches = pitching == PACKED || (pitching == PITCHED && shape->kind == IMAGE_1D_ARRAY);
    const size_t spare_pixels = pitching != PACKED ? 1 + random_below(test_random(t), 7) : 0;
    const size_t spare_rows = equal_pitches ? 0 : 1 + random_below(test_random(t), 2);
    const size_t row_pitch = (box->extent[0] + spare_pixels) * pixel;
    const size_t slice_pitch = has_slices(shape->kind) ? (rows + spare_rows) * row_pitch : 0;

    struct host_box host = { .view = pitched_view(shape->kind, NULL, row_pitch, slice_pitch) };
    if (pitching != PACKED) {
        host.row_pitch = row_pitch;
        host.slice_pitch = slice_pitch;
    }
    /* The last row and slice are as long as the others, which a driver may count on. */
    size_t padded = MAX(host.view.row_pitch * box->extent[1], slice_pitch * box->extent[2]);
    host.size = GUARD_SIZE + padded + GUARD_SIZE;
    host.memory = ordinary_pixels(t, shape->format, host.size / pixel);
    host.view.data = host.memory + GUARD_SIZE;
    return host;
}

static void describe(struct test *t, const char *verb, const struct image *image, const struct box *box,
                     size_t row_pitch, size_t slice_pitch)
{
    test_doing(t, "%s %s at %s of %s, row pitch %zu, slice pitch %zu", verb, triple_text(t, box->extent),
               triple_text(t, ORIGIN(image, box)), shape_text(t, &image->shape), row_pitch, slice_pitch);
}

static void read_boxes(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        const struct host_box host = host_box(t, shape, &box, transfer_of(t)->pitching);
        uint8_t *before = memcpy(test_alloc(t, host.size), host.memory, host.size);
        const bool blocking = style % 2;
        describe(t, "reading", &image, &box, host.row_pitch, host.slice_pitch);
        CHECK_CL(t,
                 clEnqueueReadImage(test_queue(t), image.memory, blocking, ORIGIN(&image, &box), box.extent,
                                    host.row_pitch, host.slice_pitch, host.view.data, 0, NULL, NULL));
        if (!blocking)
            test_finish(t);
        expect_read_out(t, "host memory", &image, &box, host.view, host.memory, before, host.size);
    }
}

static void write_box(struct test *t, const struct image *image, const struct box *box,
                      enum pitching pitching, bool blocking)
{
    const struct host_box host = host_box(t, &image->shape, box, pitching);
    box_copy(model_view(image, box), host.view, box->extent, pixel_size(image->shape.format));
    describe(t, "writing", image, box, host.row_pitch, host.slice_pitch);
    CHECK_CL(t, clEnqueueWriteImage(test_queue(t), image->memory, blocking, ORIGIN(image, box), box->extent,
                                    host.row_pitch, host.slice_pitch, host.view.data, 0, NULL, NULL));
    if (blocking) /* the memory is the application's again */
        memset(host.memory, POISON_BYTE, host.size);
}

static void write_boxes(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        write_box(t, &image, &box, transfer_of(t)->pitching, style % 2);
        expect_image(t, "the image", &image, &box);
    }
}

static struct view map_box(struct test *t, const struct image *image, const struct box *box,
                           cl_map_flags flags)
{
    const enum image_kind kind = image->shape.kind;
    const bool blocking = random_below(test_random(t), 2);
    size_t row_pitch = 0, slice_pitch = 0;
    cl_int error;
    describe(t, "mapping", image, box, row_pitch, slice_pitch);
    void *data = clEnqueueMapImage(test_queue(t), image->memory, blocking, flags, ORIGIN(image, box),
                                   box->extent, &row_pitch, &slice_pitch, 0, NULL, NULL, &error);
    CHECK_CREATED(t, "clEnqueueMapImage", error);
    if (!blocking)
        test_finish(t);
    describe(t, "mapping", image, box, row_pitch, slice_pitch);

    const struct view view = pitched_view(kind, data, row_pitch, slice_pitch);
    const size_t row = box->extent[0] * pixel_size(image->shape.format);
    const size_t slice = box_span(view, (size_t[]){ row, box->extent[1], 1 }, 1);
    if (!data)
        test_fail(t, "clEnqueueMapImage succeeded and returned NULL");
    if ((box->extent[1] > 1 && view.row_pitch < row) || (box->extent[2] > 1 && slice_pitch < slice))
        test_fail(t, "clEnqueueMapImage returned pitches at which rows or slices overlap");
    return view;
}

static void unmap(struct test *t, const struct image *image, struct view mapped)
{
    CHECK_CL(t, clEnqueueUnmapMemObject(test_queue(t), image->memory, mapped.data, 0, NULL, NULL));
}

static void map_boxes(struct test *t, const struct shape *shape)
{
    const cl_map_flags flags = transfer_of(t)->flags;
    const struct image image = random_image(t, shape);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        const struct view mapped = map_box(t, &image, &box, flags), model = model_view(&image, &box);
        if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
            expect_pixels(t, "the mapped image", shape, &box, mapped, model, NULL);
        if (flags != CL_MAP_READ) {
            uint8_t *pixels = ordinary_pixels(t, shape->format, volume(box.extent));
            box_copy(model, packed_view(shape, pixels, &box), box.extent, pixel_size(shape->format));
            box_copy(mapped, model, box.extent, pixel_size(shape->format));
        }
        unmap(t, &image, mapped);
        if (flags != CL_MAP_READ || style == BOX_WHOLE)
            expect_image(t, "the unmapped image", &image, &box);
    }
}

static struct image image_from_host(struct test *t, const struct shape *shape, struct host_box *host)
{
    const struct box whole = whole_box(shape);
    struct image image = { .shape = *shape, .model = test_alloc(t, shape_bytes(shape)) };
    *host = host_box(t, shape, &whole, transfer_of(t)->pitching);
    box_copy(model_view(&image, &whole), host->view, whole.extent, pixel_size(shape->format));

    cl_image_desc description = shape_description(shape);
    description.image_row_pitch = host->row_pitch;
    description.image_slice_pitch = host->slice_pitch;
    describe(t, "creating", &image, &whole, host->row_pitch, host->slice_pitch);
    image.memory = create_image(t, shape, transfer_of(t)->flags, &description, host->view.data);
    return image;
}

static void create_with_pitches(struct test *t, const struct shape *shape)
{
    struct host_box host;
    const struct image image = image_from_host(t, shape, &host);
    if (transfer_of(t)->flags & CL_MEM_COPY_HOST_PTR)
        memset(host.memory, POISON_BYTE, host.size);
    expect_image(t, "the new image", &image, NULL);
}

static void map_host_pointer(struct test *t, const struct shape *shape)
{
    struct host_box host;
    const struct image image = image_from_host(t, shape, &host);
    const struct box box = pick_box(t, shape->size, BOX_INSIDE);
    write_box(t, &image, &box, PACKED, true);

    const struct view mapped = map_box(t, &image, &box, CL_MAP_READ);
    struct view own = host.view;
    own.data = view_row(own, box.origin[1], box.origin[2]) + box.origin[0] * pixel_size(shape->format);
    expect_mapped_at(t, mapped.data, host.view.data, (size_t)(own.data - host.view.data));
    expect_pixels(t, "the memory at host_ptr", shape, &box, own, model_view(&image, &box), NULL);
    unmap(t, &image, mapped);
    test_finish(t);
}

/* Pixels written through the image appear in its buffer, at its pitch, and the other way round. */
static void share_with_buffer(struct test *t, const struct shape *shape)
{
    const size_t pixel = pixel_size(shape->format);
    const size_t alignment = MAX(TEST_QUERY(t, cl_uint, CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1);
    const size_t pitch = ROUND_UP(shape->size[0] + 1, alignment) * pixel, size = pitch * shape->size[1];
    const struct box whole = whole_box(shape), box = pick_box(t, shape->size, BOX_INSIDE);
    uint8_t *bytes = ordinary_pixels(t, shape->format, size / pixel);

    cl_image_desc description = shape_description(shape);
    description.image_row_pitch = pitch;
    description.buffer = test_buffer(t, size);
    const struct image image = { .shape = *shape,
                                 .memory = create_image(t, shape, 0, &description, NULL),
                                 .model = test_alloc(t, shape_bytes(shape)) };
    test_write(t, description.buffer, 0, bytes, size);
    box_copy(model_view(&image, &whole), (struct view){ bytes, pitch, 0 }, whole.extent, pixel);
    expect_image(t, "the image, after a write to its buffer", &image, NULL);

    write_box(t, &image, &box, PACKED, true);
    uint8_t *got = test_read(t, description.buffer);
    expect_read_out(t, "its buffer", &image, &whole, (struct view){ got, pitch, 0 }, got, bytes, size);
}

static bool holds_color(struct test *t, struct pixel_format format)
{
    (void)t;
    return format.order != ORDER_DEPTH;
}

static const struct operation host_read = {
    .run = read_boxes,
    .why = "A read puts the region's pixels at the given pitches and changes no other byte.",
    .spec = "API, Reading, Writing and Copying Image Objects",
};
static const struct operation host_write = {
    .run = write_boxes,
    .why = "A write takes pixels at the given pitches and changes only its region.",
    .spec = "API, Reading, Writing and Copying Image Objects",
};
static const struct operation map = {
    .run = map_boxes,
    .why = "A map shows the region at the pitches it returns, and unmapping keeps what was written there.",
    .spec = "API, Mapping Image Objects",
};
static const struct operation map_own_memory = {
    .run = map_host_pointer,
    .why = "Mapping an image made with CL_MEM_USE_HOST_PTR brings that memory up to date and points into it.",
    .spec = "API, Mapping Image Objects",
};
static const struct operation create = {
    .run = create_with_pitches,
    .why = "A new image holds the pixels at its host pointer, taken at the given pitches.",
    .spec = "API, Image Descriptor",
};
static const struct operation from_buffer = {
    .run = share_with_buffer,
    .accepts = holds_color,
    .needs = "images, cl_khr_image2d_from_buffer",
    .why = "A 2D image made from a buffer shares its bytes.",
    .spec = "API, Image Descriptor",
};

static const struct host_test {
    const char *command, *mode;
    const struct operation *operation;
    enum pitching pitching;
    cl_bitfield flags;
    const char *at_limits; /* its name under image/limits, if it has a test there */
} host_tests[] = {
    /* clang-format off */
    { "host_read",  "packed",         &host_read,      PACKED,      0, "host_read" },
    { "host_read",  "pitched",        &host_read,      PITCHED,     0, NULL },
    { "host_read",  "layer_pitch",    &host_read,      LAYER_PITCH, 0, NULL },
    { "host_write", "packed",         &host_write,     PACKED,      0, "host_write" },
    { "host_write", "pitched",        &host_write,     PITCHED,     0, NULL },
    { "host_write", "layer_pitch",    &host_write,     LAYER_PITCH, 0, NULL },
    { "map",        "read",           &map,            PACKED,      CL_MAP_READ, NULL },
    { "map",        "write",          &map,            PACKED,      CL_MAP_WRITE, "map" },
    { "map",        "invalidate",     &map,            PACKED,      CL_MAP_WRITE_INVALIDATE_REGION, NULL },
    { "map",        "use_host_ptr",   &map_own_memory, PITCHED,     CL_MEM_USE_HOST_PTR, NULL },
    { "create",     "use_host_ptr",   &create,         PITCHED,     CL_MEM_USE_HOST_PTR, NULL },
    { "create",     "copy_host_ptr",  &create,         PITCHED,     CL_MEM_COPY_HOST_PTR, NULL },
    { "create",     "alloc_host_ptr", &create,         PITCHED,     CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, NULL },
    { "create",     "layer_pitch",    &create,         LAYER_PITCH, CL_MEM_COPY_HOST_PTR, NULL },
    /* clang-format on */
};

static bool applies(const struct host_test *row, enum image_kind kind)
{
    if (row->pitching == LAYER_PITCH)
        return kind == IMAGE_1D_ARRAY;
    return kind != IMAGE_1D_BUFFER || (row->operation != &create && row->operation != &map_own_memory);
}

TESTS(image_host_access)
{
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++)
        for (const struct host_test *row = host_tests; row < host_tests + COUNT_OF(host_tests); row++) {
            if (!applies(row, kind))
                continue;
            const struct parameters details =
                PARAMETERS(struct host_transfer, .pitching = row->pitching, .flags = row->flags);
            catalog_add(operation_test(row->operation, kind, FAMILY_ALL, SIZES_VARIED, details),
                        "image/%s/%s/%s", row->command, image_kinds[kind].name, row->mode);
            if (row->at_limits)
                add_limit_test(row->operation, kind, details, row->at_limits);
        }
    catalog_add(operation_test(&from_buffer, IMAGE_2D, FAMILY_ALL, SIZES_VARIED, NO_DETAILS),
                "image/create/2d/from_buffer");
}
