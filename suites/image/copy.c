/* Copies between every pair of image types, and between images and buffers. */
#include "reference/image_convert.h"
#include "suites/image/operation.h"

#define COPY_CLAUSE "API, Reading, Writing and Copying Image Objects"
#define BUFFER_CLAUSE "API, Copying Between Image and Buffer Objects"

struct image_copy {
    enum image_kind to;
};

struct buffer_copy {
    bool aligned;
};

static void enqueue_copy(struct test *t, const struct image *from, const struct box *source,
                         const struct image *to, const struct box *target)
{
    test_doing(t, "copying %s from %s of %s to %s of %s", triple_text(t, source->extent),
               triple_text(t, ORIGIN(from, source)), shape_text(t, &from->shape),
               triple_text(t, ORIGIN(to, target)), to == from ? "itself" : shape_text(t, &to->shape));
    CHECK_CL(t, clEnqueueCopyImage(test_queue(t), from->memory, to->memory, ORIGIN(from, source),
                                   ORIGIN(to, target), source->extent, 0, NULL, NULL));
}

static void check_copy(struct test *t, const struct image *from, const struct box *source,
                       const struct image *to, const struct box *target)
{
    enqueue_copy(t, from, source, to, target);
    box_copy(model_view(to, target), model_view(from, source), source->extent, pixel_size(to->shape.format));
    expect_image(t, "the destination", to, target);
}

static bool destination_lists(struct test *t, struct pixel_format format)
{
    const enum image_kind to = TEST_PARAMETERS(t, struct image_copy)->to;
    return kind_limit(test_device(t), to, 0) && listed_access(t, to, format, ANY_ACCESS);
}

/* An odd source gets a destination with other pitches; an even one the same size, for whole-image paths. */
static struct shape destination_shape(struct test *t, const struct shape *source)
{
    struct shape shape = *source;
    shape.kind = TEST_PARAMETERS(t, struct image_copy)->to;
    shape.access = listed_access(t, shape.kind, shape.format, ANY_ACCESS);
    if (shape.at_limit)
        return shape;
    for (unsigned axis = 0; axis < 3; axis++)
        if (axis >= image_kinds[shape.kind].axes)
            shape.size[axis] = 1;
        else if (source->size[0] % 2 || axis >= image_kinds[source->kind].axes)
            shape.size[axis] += 2 + random_below(test_random(t), 3);
    return shape;
}

static void copy_between(struct test *t, const struct shape *shape)
{
    const struct shape other = destination_shape(t, shape);
    const struct image from = random_image(t, shape), to = random_image(t, &other);
    size_t common[3];
    for (unsigned axis = 0; axis < 3; axis++)
        common[axis] = MIN(shape->size[axis], other.size[axis]);
    /* The specification does not say what several layers of a 1D array are in another type of image. */
    if ((shape->kind == IMAGE_1D_ARRAY) != (other.kind == IMAGE_1D_ARRAY))
        common[1] = 1;

    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, common, style);
        const struct box source = place_box(t, &box, shape->size, style);
        const struct box target = place_box(t, &box, other.size, style);
        check_copy(t, &from, &source, &to, &target);
    }
    expect_image(t, "the source", &from, NULL);
}

/* Two regions lie apart along one axis, and may share their range along the others. */
static void copy_within(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t half[3] = { shape->size[0], shape->size[1], shape->size[2] };
        half[axis] /= 2;
        if (half[axis] == 0)
            continue;
        struct box source = pick_box(t, half, BOX_INSIDE), target = place_box(t, &source, half, BOX_INSIDE);
        (random_below(test_random(t), 2) ? &source : &target)->origin[axis] += half[axis];
        check_copy(t, &image, &source, &image, &target);
    }
}

/* Whether a read and then a write by a kernel could have made `got` of `original`. */
static bool survives_conversion(struct pixel_format format, const uint8_t *original, const uint8_t *got)
{
    double color[4];
    pixel_color(format, original, color);
    for (unsigned channel = 0; channel < channel_count(format); channel++) {
        double number = channel_number(format, got, channel);
        if (!allows(allow_only(channel_number(format, original, channel)), number) &&
            !allows(allowed_write(format, channel, color[channel_component(format, channel)]), number))
            return false;
    }
    return true;
}

/* A copy is not promised to keep every bit of these pixels, so an equivalent passes. */
static void copy_edges(struct test *t, const struct shape *shape)
{
    const size_t size = pixel_size(shape->format);
    const struct box whole = whole_box(shape);
    uint8_t *pixels = test_alloc(t, shape_bytes(shape));
    edge_pixels(test_random(t), shape->format, pixels, volume(shape->size));
    const struct image from = image_holding(t, shape, pixels), to = random_image(t, shape);
    enqueue_copy(t, &from, &whole, &to, &whole);

    uint8_t *got = image_contents(t, &to);
    for (size_t at = 0; at < shape_bytes(shape); at += size)
        memcpy(to.model + at, (survives_conversion(shape->format, pixels + at, got + at) ? got : pixels) + at,
               size);
    expect_contents(t, "the destination", &to, got, NULL);
}

enum { GREATEST_OFFSET = 128 };

/* Unaligned offsets take turns at being odd, twice an odd number, and so on up to 8 times. */
static size_t buffer_offset(struct test *t, enum box_style style)
{
    size_t aligned = 16 * random_below(test_random(t), GREATEST_OFFSET / 16);
    if (TEST_PARAMETERS(t, struct buffer_copy)->aligned)
        return style == BOX_WHOLE ? 0 : aligned;
    return aligned + ((random_next(test_random(t)) | 1) << style) % 16;
}

static void copy_to_buffer(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const size_t size = shape_bytes(shape) + GREATEST_OFFSET;
    uint8_t *model = test_random_bytes(t, size);
    cl_mem buffer = test_input_buffer(t, model, size);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        const size_t offset = buffer_offset(t, style);
        test_doing(t, "copying %s from %s of %s to byte %zu of a buffer", triple_text(t, box.extent),
                   triple_text(t, ORIGIN(&image, &box)), shape_text(t, shape), offset);
        CHECK_CL(t, clEnqueueCopyImageToBuffer(test_queue(t), image.memory, buffer, ORIGIN(&image, &box),
                                               box.extent, offset, 0, NULL, NULL));
        uint8_t *got = test_read(t, buffer);
        expect_read_out(t, "the buffer", &image, &box, packed_view(shape, got + offset, &box), got, model,
                        size);
    }
}

static void copy_from_buffer(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        const size_t offset = buffer_offset(t, style);
        const size_t size = offset + volume(box.extent) * pixel_size(shape->format);
        uint8_t *data = test_random_bytes(t, size);
        make_ordinary(shape->format, data + offset, volume(box.extent));
        test_doing(t, "copying %s from byte %zu of a buffer to %s of %s", triple_text(t, box.extent), offset,
                   triple_text(t, ORIGIN(&image, &box)), shape_text(t, shape));
        CHECK_CL(t, clEnqueueCopyBufferToImage(test_queue(t), test_input_buffer(t, data, size), image.memory,
                                               offset, ORIGIN(&image, &box), box.extent, 0, NULL, NULL));
        box_copy(model_view(&image, &box), packed_view(shape, data + offset, &box), box.extent,
                 pixel_size(shape->format));
        expect_image(t, "the image", &image, &box);
    }
}

static const struct operation between = {
    .run = copy_between,
    .accepts = destination_lists,
    .why = "A copy between images moves the pixels of its region and changes no others.",
    .spec = COPY_CLAUSE,
};
static const struct operation within = {
    .run = copy_within,
    .why = "A copy between separate regions of one image moves their pixels and changes no others.",
    .spec = COPY_CLAUSE,
};
static const struct operation edges = {
    .run = copy_edges,
    .why = "A copy keeps the meaning of zeros, subnormals, infinities, NaNs and the least snorm code.",
    .spec = COPY_CLAUSE,
};
static const struct operation to_buffer = {
    .run = copy_to_buffer,
    .why = "A copy to a buffer packs the region's pixels at the offset and changes no other byte.",
    .spec = BUFFER_CLAUSE,
};
static const struct operation from_buffer = {
    .run = copy_from_buffer,
    .why = "A copy from a buffer puts packed pixels into its region and changes no others.",
    .spec = BUFFER_CLAUSE,
};

static void add_buffer_copies(enum image_kind kind)
{
    const char *name = image_kinds[kind].name;
    for (int aligned = 0; aligned <= 1; aligned++) {
        const struct parameters details = PARAMETERS(struct buffer_copy, .aligned = aligned);
        const char *alignment = aligned ? "aligned" : "unaligned";
        struct test_definition out = operation_test(&to_buffer, kind, FAMILY_ALL, SIZES_VARIED, details);
        out.smoke = kind == IMAGE_2D && aligned;
        catalog_add(out, "image/copy/%s/buffer/%s", name, alignment);
        catalog_add(operation_test(&from_buffer, kind, FAMILY_ALL, SIZES_VARIED, details),
                    "image/copy/buffer/%s/%s", name, alignment);
        if (aligned) {
            add_limit_test(&to_buffer, kind, details, "copy_to_buffer");
            add_limit_test(&from_buffer, kind, details, "copy_from_buffer");
        }
    }
}

TESTS(image_copies)
{
    for (enum image_kind from = 0; from < KIND_COUNT; from++) {
        const char *name = image_kinds[from].name;
        for (enum image_kind to = 0; to < KIND_COUNT; to++) {
            struct test_definition pair = operation_test(&between, from, FAMILY_ALL, SIZES_VARIED,
                                                         PARAMETERS(struct image_copy, .to = to));
            pair.smoke = from == IMAGE_2D && to == IMAGE_3D;
            catalog_add(pair, "image/copy/%s/%s", name, image_kinds[to].name);
        }
        catalog_add(operation_test(&within, from, FAMILY_ALL, SIZES_VARIED, NO_DETAILS),
                    "image/copy/%s/itself", name);
        add_limit_test(&between, from, PARAMETERS(struct image_copy, .to = from), "copy");
        add_buffer_copies(from);
    }
    static const int with_edges[] = { FAMILY(GROUP_RGBA, CLASS_SNORM), FAMILY(GROUP_RGBA, CLASS_HALF),
                                      FAMILY(GROUP_RGBA, CLASS_FLOAT) };
    for (size_t i = 0; i < COUNT_OF(with_edges); i++) {
        struct test_definition test =
            operation_test(&edges, IMAGE_2D, with_edges[i], SIZES_SMALL, NO_DETAILS);
        test.never_smoke = true;
        catalog_add(test, "image/copy/2d/%s/edge", family_name(with_edges[i]).text);
    }
}
