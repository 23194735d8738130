/* Pitches that the driver must work out: a slice pitch from a row pitch, and those of mapped host memory. */
#include "suites/image/operation.h"

/* Ordinary pixels on the host for a box, with padding after each row. */
struct padded {
    struct view view;
    size_t size;
};

static struct padded padded_pixels(struct test *t, const struct shape *shape, const struct box *box)
{
    const size_t pixel = pixel_size(shape->format);
    const size_t row_pitch = (box->extent[0] + 1 + random_below(test_random(t), 7)) * pixel;
    const size_t slice_pitch = row_pitch * box->extent[1], size = slice_pitch * box->extent[2];
    test_doing(t, "%s at %s of %s, row pitch %zu, slice pitch 0", triple_text(t, box->extent),
               triple_text(t, box->origin), shape_text(t, shape), row_pitch);
    return (struct padded){ { ordinary_pixels(t, shape->format, size / pixel), row_pitch, slice_pitch },
                            size };
}

static struct image padded_image(struct test *t, const struct shape *shape, cl_mem_flags flags)
{
    const struct box whole = whole_box(shape);
    const struct view host = padded_pixels(t, shape, &whole).view;
    struct image image = { .shape = *shape, .model = test_alloc(t, shape_bytes(shape)) };
    box_copy(model_view(&image, &whole), host, whole.extent, pixel_size(shape->format));

    cl_image_desc description = shape_description(shape);
    description.image_row_pitch = host.row_pitch;
    image.memory = create_image(t, shape, flags, &description, host.data);
    return image;
}

static void create(struct test *t, const struct shape *shape)
{
    const struct image image = padded_image(t, shape, CL_MEM_COPY_HOST_PTR);
    expect_image(t, "the new image", &image, NULL);
}

static void map_host_memory(struct test *t, const struct shape *shape)
{
    const struct image image = padded_image(t, shape, CL_MEM_USE_HOST_PTR);
    const struct box box = pick_box(t, shape->size, BOX_INSIDE);
    struct view mapped = { 0 };
    cl_int error;
    mapped.data = clEnqueueMapImage(test_queue(t), image.memory, CL_TRUE, CL_MAP_READ, box.origin, box.extent,
                                    &mapped.row_pitch, &mapped.slice_pitch, 0, NULL, NULL, &error);
    CHECK_CREATED(t, "clEnqueueMapImage", error);
    expect_pixels(t, "the mapped image", shape, &box, mapped, model_view(&image, &box), NULL);
    CHECK_CL(t, clEnqueueUnmapMemObject(test_queue(t), image.memory, mapped.data, 0, NULL, NULL));
    test_finish(t);
}

static void read_box(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const struct box box = pick_box(t, shape->size, BOX_INSIDE);
    const struct padded host = padded_pixels(t, shape, &box);
    uint8_t *before = memcpy(test_alloc(t, host.size), host.view.data, host.size);
    CHECK_CL(t, clEnqueueReadImage(test_queue(t), image.memory, CL_TRUE, box.origin, box.extent,
                                   host.view.row_pitch, 0, host.view.data, 0, NULL, NULL));
    expect_read_out(t, "host memory", &image, &box, host.view, host.view.data, before, host.size);
}

static void write_box(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const struct box box = pick_box(t, shape->size, BOX_INSIDE);
    const struct view host = padded_pixels(t, shape, &box).view;
    box_copy(model_view(&image, &box), host, box.extent, pixel_size(shape->format));
    CHECK_CL(t, clEnqueueWriteImage(test_queue(t), image.memory, CL_TRUE, box.origin, box.extent,
                                    host.row_pitch, 0, host.data, 0, NULL, NULL));
    expect_image(t, "the image", &image, &box);
}

#define WHY "A slice pitch of 0 stands for the given row pitch times the height."
#define TRANSFERS "API, Reading, Writing and Copying Image Objects"

TESTS(image_pitches)
{
    static const struct {
        const char *name;
        struct operation operation;
    } commands[] = {
        { "create", { .run = create, .why = WHY, .spec = "API, Image Descriptor" } },
        { "host_read", { .run = read_box, .why = WHY, .spec = TRANSFERS } },
        { "host_write", { .run = write_box, .why = WHY, .spec = TRANSFERS } },
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        for (enum image_kind kind = IMAGE_2D_ARRAY; kind <= IMAGE_3D; kind++)
            catalog_add(operation_test(&commands[i].operation, kind, FAMILY_ALL, SIZES_SMALL, NO_DETAILS),
                        "image/%s/%s/row_pitch_only", commands[i].name, image_kinds[kind].name);

    static const struct operation map = {
        .run = map_host_memory,
        .why = "A map of host memory shows the region at the pitches that it returns.",
        .spec = "API, Mapping Image Objects"
    };
    for (enum image_kind kind = IMAGE_2D; kind <= IMAGE_3D; kind++)
        catalog_add(operation_test(&map, kind, FAMILY_ALL, SIZES_SMALL, NO_DETAILS),
                    "image/map/%s/host_pitch", image_kinds[kind].name);
}
