/* clEnqueueFillImage. */
#include "reference/image_convert.h"
#include "suites/image/operation.h"

union fill_color {
    cl_float floats[4];
    cl_int signed_integers[4];
    cl_uint unsigned_integers[4];
};

static union fill_color color_for(struct pixel_format format, const uint8_t *pixel)
{
    double components[4] = { 0.25, 0.5, 0.75, 1 }; /* what the format does not store must not matter */
    unambiguous_color(format, pixel, components);
    union fill_color color;
    for (unsigned i = 0; i < 4; i++)
        switch (color_type(format)) {
        case I32: color.signed_integers[i] = (cl_int)components[i]; break;
        case U32: color.unsigned_integers[i] = (cl_uint)components[i]; break;
        default: color.floats[i] = (cl_float)components[i]; break;
        }
    return color;
}

static const char *color_text(struct test *t, struct pixel_format format, const union fill_color *color)
{
    struct text text = { 0 };
    for (unsigned i = 0; i < 4; i++)
        test_append(t, &text, "%s%s", i ? ", " : "",
                    scalar_format(color_type(format), color->unsigned_integers[i]).text);
    return text.data;
}

/*
 * The specification has no rule for rounding a fill's color. Each normalized component lies between the code
 * in `pixel` and the next one outward, so the pixel takes that one where the driver chose it.
 */
static void follow_rounding(struct pixel_format format, uint8_t *pixel, const uint8_t *got)
{
    if (format_encoding(format) != ENCODING_UNORM && format_encoding(format) != ENCODING_SNORM)
        return;
    for (unsigned channel = 0; channel < channel_count(format); channel++) {
        const double code = channel_number(format, pixel, channel), next = code + (code < 0 ? -1 : 1);
        if (channel_number(format, got, channel) == next)
            channel_store(format, pixel, channel, (uint32_t)(int32_t)next);
    }
}

static void fill_boxes(struct test *t, const struct shape *shape)
{
    const struct image image = random_image(t, shape);
    const size_t size = pixel_size(shape->format);
    for (enum box_style style = shape->first_style; style <= shape->last_style; style++) {
        const struct box box = pick_box(t, shape->size, style);
        uint8_t *pixel = ordinary_pixels(t, shape->format, 1);
        const union fill_color color = color_for(shape->format, pixel);
        test_doing(t, "filling %s at %s of %s with (%s)", triple_text(t, box.extent),
                   triple_text(t, ORIGIN(&image, &box)), shape_text(t, shape),
                   color_text(t, shape->format, &color));
        CHECK_CL(t, clEnqueueFillImage(test_queue(t), image.memory, &color, ORIGIN(&image, &box), box.extent,
                                       0, NULL, NULL));

        uint8_t *got = image_contents(t, &image);
        follow_rounding(shape->format, pixel, shape_view(shape, got, box.origin).data);
        const struct view same_row = { test_alloc(t, box.extent[0] * size), 0, 0 };
        pattern_fill(same_row.data, box.extent[0] * size, pixel, size);
        box_copy(model_view(&image, &box), same_row, box.extent, size);
        expect_contents(t, "the image", &image, got, &box);
    }
}

static const struct operation fill = {
    .run = fill_boxes,
    .why = "A fill converts its color to the image's format and changes only its region.",
    .spec = "API, Filling Image Objects",
};

TESTS(image_fills)
{
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (int family = 0; next_family(&family, kind, kind == IMAGE_2D);)
            catalog_add(operation_test(&fill, kind, family, SIZES_VARIED, NO_DETAILS), "image/fill/%s/%s",
                        image_kinds[kind].name, family_name(family).text);
        add_limit_test(&fill, kind, NO_DETAILS, "fill");
    }
}
