#include "suites/image/image.h"

size_t volume(const size_t size[3])
{
    return size[0] * size[1] * size[2];
}

size_t shape_bytes(const struct shape *shape)
{
    return volume(shape->size) * pixel_size(shape->format);
}

const char *shape_text(struct test *t, const struct shape *shape)
{
    struct text text = { 0 };
    test_append(t, &text, "a %s image of %zu", image_kinds[shape->kind].name, shape->unseen + shape->size[0]);
    for (unsigned axis = 1; axis < image_kinds[shape->kind].axes; axis++)
        test_append(t, &text, "x%zu", shape->size[axis]);
    test_append(t, &text, " in %s, %s", channel_orders[shape->format.order].name,
                channel_types[shape->format.type].name);
    return text.data;
}

const char *triple_text(struct test *t, const size_t values[3])
{
    return test_format(t, "(%zu, %zu, %zu)", values[0], values[1], values[2]);
}

enum steadiness pixel_steadiness(const struct shape *shape)
{
    return shape->at_limit ? COUNT_VARIES : COUNT_ROUGH;
}

cl_image_desc shape_description(const struct shape *shape)
{
    const struct kind_traits *kind = &image_kinds[shape->kind];
    const unsigned dimensions = kind->axes - kind->layered;
    return (cl_image_desc){ .image_type = kind->type,
                            .image_width = shape->unseen + shape->size[0],
                            .image_height = dimensions > 1 ? shape->size[1] : 0,
                            .image_depth = dimensions > 2 ? shape->size[2] : 0,
                            .image_array_size = kind->layered ? shape->size[dimensions] : 0 };
}

cl_mem create_image(struct test *t, const struct shape *shape, cl_mem_flags flags,
                    const cl_image_desc *description, void *host)
{
    const cl_image_format format = opencl_format(shape->format);
    cl_int error;
    cl_mem image =
        clCreateImage(test_device(t)->context, shape->access | flags, &format, description, host, &error);
    CHECK_CREATED(t, "clCreateImage", error);
    return test_own_memory(t, image);
}

static size_t unseen_bytes(const struct shape *shape)
{
    return shape->unseen * pixel_size(shape->format);
}

/* The buffer goes on past the image, with poison that image_contents() checks. */
static cl_mem backing_buffer(struct test *t, const struct shape *shape, const uint8_t *pixels)
{
    const size_t size = shape_bytes(shape);
    uint8_t *guarded = test_alloc(t, size + GUARD_SIZE);
    memcpy(guarded, pixels, size);
    memset(guarded + size, POISON_BYTE, GUARD_SIZE);

    cl_int error;
    cl_mem buffer = clCreateBuffer(test_device(t)->context, CL_MEM_READ_WRITE,
                                   unseen_bytes(shape) + size + GUARD_SIZE, NULL, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    test_own_memory(t, buffer);
    CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), buffer, CL_TRUE, unseen_bytes(shape), size + GUARD_SIZE,
                                     guarded, 0, NULL, NULL));
    return buffer;
}

struct image image_holding(struct test *t, const struct shape *shape, uint8_t *pixels)
{
    struct image image = { .shape = *shape, .model = pixels };
    cl_image_desc description = shape_description(shape);
    if (shape->kind == IMAGE_1D_BUFFER) {
        description.buffer = image.buffer = backing_buffer(t, shape, pixels);
        image.memory = create_image(t, shape, 0, &description, NULL);
    } else {
        /* A copy, lest a driver that wrongly keeps the pointer write to the model. */
        void *initial = memcpy(test_alloc(t, shape_bytes(shape)), pixels, shape_bytes(shape));
        image.memory = create_image(t, shape, CL_MEM_COPY_HOST_PTR, &description, initial);
    }
    return image;
}

uint8_t *ordinary_pixels(struct test *t, struct pixel_format format, size_t count)
{
    uint8_t *pixels = test_alloc(t, count * pixel_size(format));
    random_pixels(test_random(t), format, pixels, count);
    return pixels;
}

struct image random_image(struct test *t, const struct shape *shape)
{
    return image_holding(t, shape, ordinary_pixels(t, shape->format, volume(shape->size)));
}

struct view shape_view(const struct shape *shape, uint8_t *pixels, const size_t origin[3])
{
    const struct box whole = whole_box(shape);
    struct view view = packed_view(shape, pixels, &whole);
    view.data = view_row(view, origin[1], origin[2]) + origin[0] * pixel_size(shape->format);
    return view;
}

struct view model_view(const struct image *image, const struct box *box)
{
    return shape_view(&image->shape, image->model, box->origin);
}

struct view packed_view(const struct shape *shape, uint8_t *data, const struct box *box)
{
    size_t row = box->extent[0] * pixel_size(shape->format);
    return (struct view){ data, row, row * box->extent[1] };
}

struct box whole_box(const struct shape *shape)
{
    return (struct box){ .extent = { shape->size[0], shape->size[1], shape->size[2] } };
}

struct box pick_box(struct test *t, const size_t size[3], enum box_style style)
{
    enum { CORNER_EXTENT = 3 };
    struct box box = { 0 };
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t room = style == BOX_FAR_CORNER ? MIN(size[axis], CORNER_EXTENT) : MAX(size[axis], 3) - 2;
        bool full = style == BOX_WHOLE || (style == BOX_FULL_ROWS && axis == 0);
        box.extent[axis] = full ? size[axis] : 1 + random_below(test_random(t), room);
    }
    return place_box(t, &box, size, style);
}

struct box place_box(struct test *t, const struct box *box, const size_t size[3], enum box_style style)
{
    struct box placed = *box;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t spare = size[axis] - box->extent[axis];
        placed.origin[axis] = style == BOX_WHOLE ? 0
                              : style == BOX_FAR_CORNER || spare < 2
                                  ? spare
                                  : 1 + random_below(test_random(t), spare - 1);
    }
    return placed;
}

uint8_t *image_contents(struct test *t, const struct image *image)
{
    const struct box whole = whole_box(&image->shape);
    const size_t size = shape_bytes(&image->shape);
    uint8_t *got = memset(test_alloc(t, size + GUARD_SIZE), POISON_BYTE, size + GUARD_SIZE);
    if (image->buffer)
        CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), image->buffer, CL_TRUE, unseen_bytes(&image->shape),
                                        size + GUARD_SIZE, got, 0, NULL, NULL));
    else
        CHECK_CL(t, clEnqueueReadImage(test_queue(t), image->memory, CL_TRUE, whole.origin, whole.extent, 0,
                                       0, got, 0, NULL, NULL));
    for (size_t i = size; i < size + GUARD_SIZE; i++)
        if (got[i] != POISON_BYTE) /* only then, as the guard is not to count as checked pixels */
            expect_poison(t, "the bytes after the image", got + size, GUARD_SIZE);
    return got;
}

static const char *pixel_text(struct test *t, struct pixel_format format, const uint8_t *pixel)
{
    struct text text = { 0 };
    for (unsigned channel = 0; channel < channel_count(format); channel++)
        test_append(t, &text, format_encoding(format) == ENCODING_FLOAT ? "%s%c = %a" : "%s%c = %.0f",
                    channel ? ", " : "", channel_orders[format.order].channels[channel],
                    channel_number(format, pixel, channel));
    return text.data;
}

static bool box_holds(const struct box *box, const size_t place[3])
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (place[axis] - box->origin[axis] >= box->extent[axis])
            return false;
    return true;
}

struct difference {
    uint64_t count;
    size_t place[3]; /* the first, and its two values */
    const uint8_t *got, *expected;
};

static struct difference compare(struct pixel_format format, const struct box *box, struct view got,
                                 struct view expected)
{
    const size_t size = pixel_size(format);
    struct difference difference = { 0 };
    for (size_t z = 0; z < box->extent[2]; z++)
        for (size_t y = 0; y < box->extent[1]; y++) {
            const uint8_t *a = view_row(got, y, z), *b = view_row(expected, y, z);
            if (memcmp(a, b, box->extent[0] * size) == 0)
                continue;
            for (size_t x = 0; x < box->extent[0]; x++, a += size, b += size)
                if (!pixels_equal(format, a, b) && difference.count++ == 0)
                    difference = (struct difference){
                        1, { box->origin[0] + x, box->origin[1] + y, box->origin[2] + z }, a, b
                    };
        }
    return difference;
}

void expect_pixels(struct test *t, const char *what, const struct shape *shape, const struct box *box,
                   struct view got, struct view expected, const struct box *changed)
{
    struct difference first = compare(shape->format, box, got, expected);
    test_checked(t, volume(box->extent));
    if (first.count == 0)
        return;
    const char *side = changed && !box_holds(changed, first.place) ? ", outside the region" : "";
    first.place[0] += shape->unseen;
    test_report(t, (struct finding){
                       .input = test_format(t, "pixel %s of %s%s", triple_text(t, first.place), what, side),
                       .got = pixel_text(t, shape->format, first.got),
                       .allowed = pixel_text(t, shape->format, first.expected),
                       .wrong = first.count,
                       .count = pixel_steadiness(shape),
                       .evidence = { first.got, first.expected, .size = pixel_size(shape->format) },
                   });
}

void expect_contents(struct test *t, const char *what, const struct image *image, uint8_t *contents,
                     const struct box *changed)
{
    const struct box whole = whole_box(&image->shape);
    expect_pixels(t, what, &image->shape, &whole, packed_view(&image->shape, contents, &whole),
                  model_view(image, &whole), changed);
}

void expect_image(struct test *t, const char *what, const struct image *image, const struct box *changed)
{
    const size_t mark = test_mark(t);
    expect_contents(t, what, image, image_contents(t, image), changed);
    test_release_to(t, mark);
}

void expect_read_out(struct test *t, const char *what, const struct image *image, const struct box *box,
                     struct view region, const uint8_t *got, uint8_t *before, size_t size)
{
    expect_pixels(t, test_format(t, "the image, as found in %s", what), &image->shape, box, region,
                  model_view(image, box), NULL);
    struct view known = { before + (region.data - got), region.row_pitch, region.slice_pitch };
    box_copy(known, region, box->extent, pixel_size(image->shape.format));
    expect_bytes(t, test_format(t, "%s around the region", what), got, before, size);
}
