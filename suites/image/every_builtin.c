/* image/every_builtin: each function that reads, writes or queries an image, in a format that every device
 * has. */
#include "suites/engines/call_list.h"
#include "suites/image/image.h"

/* A work-item's pixel is (item, ROW). */
enum { ROW = 1, HEIGHT = 2, DEPTH = 3 };

static const struct color {
    const char *suffix;
    enum scalar type;
    enum channel_type channels;
} colors[] = {
    { "f", F32, CHANNEL_FLOAT },
    { "i", I32, CHANNEL_SIGNED32 },
    { "ui", U32, CHANNEL_UNSIGNED32 },
    { "h", F16, CHANNEL_HALF },
};

/* clang-format off */
static const struct query {
    const char *name;
    enum image_kind kind;
    unsigned width;
    int answer[2];
} queries[] = {
    { "get_image_width",             IMAGE_2D,       1, { CALL_ITEMS } },
    { "get_image_height",            IMAGE_2D,       1, { HEIGHT } },
    { "get_image_dim",               IMAGE_2D,       2, { CALL_ITEMS, HEIGHT } },
    { "get_image_channel_data_type", IMAGE_2D,       1, { CL_FLOAT } },
    { "get_image_channel_order",     IMAGE_2D,       1, { CL_RGBA } },
    { "get_image_depth",             IMAGE_3D,       1, { DEPTH } },
    { "get_image_array_size",        IMAGE_2D_ARRAY, 1, { DEPTH } },
};
/* clang-format on */

static struct shape *new_shape(struct test *t, enum image_kind kind, enum channel_type channels, bool written)
{
    struct shape *shape = test_alloc(t, sizeof *shape);
    *shape = (struct shape){ kind,
                             { ORDER_RGBA, channels },
                             written ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY,
                             .size = { CALL_ITEMS, HEIGHT, kind == IMAGE_2D ? 1 : DEPTH } };
    return shape;
}

/* Poison, but for the colors in their row. */
static uint8_t *pixels_with(struct test *t, const struct shape *shape, const struct call_array *colors_in_row)
{
    const size_t row_size = CALL_ITEMS * pixel_size(shape->format);
    uint8_t *pixels = memset(test_alloc(t, shape_bytes(shape)), POISON_BYTE, shape_bytes(shape));
    if (colors_in_row)
        memcpy(pixels + ROW * row_size, colors_in_row->values, row_size);
    return pixels;
}

static cl_mem make_blank(struct test *t, const struct listed_call *call)
{
    return image_holding(t, call->row, pixels_with(t, call->row, NULL)).memory;
}

static cl_mem make_colored(struct test *t, const struct listed_call *call)
{
    return image_holding(t, call->row, pixels_with(t, call->row, &call->results[0])).memory;
}

static void check_written(struct test *t, const struct listed_call *call, cl_mem memory)
{
    const struct shape *shape = call->row;
    const struct image image = { *shape, memory, .model = pixels_with(t, shape, &call->operands[0]) };
    expect_image(t, "the written image", &image, NULL);
}

static void set_colors(const struct call_array *array)
{
    for (size_t i = 0; i < call_elements(array); i++)
        call_set(array, i,
                 (1.25 + 3.5 * (double)i) * (scalars[array->type].is_signed && i % 3 == 1 ? -1 : 1));
}

static void add_read_and_write(struct test *t, struct call_list *list, const struct color *color)
{
    const char *s = color->suffix;
    const struct listed_call *read = call_list_add(
        t, list,
        (struct listed_call){
            test_format(t, "read_image%s", s),
            .code =
                test_format(t, "*r = read_image%s(source_%s, nearest, (int2)((int)item, %d));", s, s, ROW),
            .results = { { color->type, .width = 4 } },
            .parameter = test_format(t, "read_only image2d_t source_%s", s), .make = make_colored,
            .row = new_shape(t, IMAGE_2D, color->channels, false) });
    set_colors(&read->results[0]);
    const struct listed_call *write = call_list_add(
        t, list,
        (struct listed_call){
            test_format(t, "write_image%s", s),
            .code = test_format(t, "write_image%s(target_%s, (int2)((int)item, %d), a);", s, s, ROW),
            .operands = { { color->type, .width = 4 } },
            .parameter = test_format(t, "write_only image2d_t target_%s", s), .make = make_blank,
            .check = check_written, .row = new_shape(t, IMAGE_2D, color->channels, true) });
    set_colors(&write->operands[0]);
}

static void add_query(struct test *t, struct call_list *list, const struct query *query)
{
    const char *type = query->kind == IMAGE_2D   ? "image2d_t"
                       : query->kind == IMAGE_3D ? "image3d_t"
                                                 : "image2d_array_t";
    /* No device has a capability of this name, so the case is skipped with it. */
    const char *missing = kind_limit(test_device(t), query->kind, 0)
                              ? NULL
                              : test_format(t, "%s images", image_kinds[query->kind].name);
    const struct listed_call *call = call_list_add(
        t, list,
        (struct listed_call){ query->name, missing, "OpenCL C, Built-in Image Query Functions",
                              .code = test_format(t, "*r = %s(for_%s);", query->name, query->name),
                              .results = { { I32, .width = query->width } },
                              .parameter = test_format(t, "read_only %s for_%s", type, query->name),
                              .make = make_blank, .row = new_shape(t, query->kind, CHANNEL_FLOAT, false) });
    for (size_t i = 0; i < call_elements(&call->results[0]); i++)
        call_set(&call->results[0], i, query->answer[i % query->width]);
}

static void run(struct test *t)
{
    struct call_list list = {
        .prelude = "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | "
                   "CLK_FILTER_NEAREST;",
        .modern = true,
        /* An embedded device may take as few as 8 and 1. */
        .apart =
            TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_READ_IMAGE_ARGS) < COUNT_OF(colors) + COUNT_OF(queries) ||
            TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_WRITE_IMAGE_ARGS) < COUNT_OF(colors),
    };
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        add_read_and_write(t, &list, &colors[i]);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        add_query(t, &list, &queries[i]);
    call_list_run(t, &list);
}

TESTS(image_every_builtin)
{
    catalog_add(
        (struct test_definition){
            .run = run,
            .why = "Each image function moves a pixel exactly, or tells what the image is.",
            .spec = "OpenCL C, Image Read and Write Functions",
            .needs = "images",
            .smoke = true },
        "image/every_builtin");
}
