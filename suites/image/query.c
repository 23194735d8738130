/* What the device says of images: the formats that it lists, and an image's properties on both sides. */
#include "suites/image/probe.h"

static void expect_info(struct test *t, cl_mem image, cl_image_info query, const char *name, size_t expected)
{
    size_t got = SIZE_MAX;
    CHECK_CL(t, clGetImageInfo(image, query, sizeof got, &got, NULL));
    expect_number(t, name, (int64_t)got, (int64_t)expected);
}
#define EXPECT_INFO(t, image, query, expected) expect_info(t, image, query, #query, expected)

static void query_from_host(struct test *t, const struct shape *shape)
{
    cl_mem image = random_image(t, shape).memory;
    const cl_image_desc description = shape_description(shape);
    EXPECT_INFO(t, image, CL_IMAGE_ELEMENT_SIZE, pixel_size(shape->format));
    EXPECT_INFO(t, image, CL_IMAGE_WIDTH, description.image_width);
    EXPECT_INFO(t, image, CL_IMAGE_HEIGHT, description.image_height);
    EXPECT_INFO(t, image, CL_IMAGE_DEPTH, description.image_depth);
    EXPECT_INFO(t, image, CL_IMAGE_ARRAY_SIZE, description.image_array_size);

    cl_image_format format = { 0 };
    CHECK_CL(t, clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    expect_number(t, "the channel order", format.image_channel_order,
                  opencl_format(shape->format).image_channel_order);
    expect_number(t, "the channel type", format.image_channel_data_type,
                  opencl_format(shape->format).image_channel_data_type);

    cl_mem_object_type type = 0;
    CHECK_CL(t, clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL));
    expect_number(t, "CL_MEM_TYPE", type, description.image_type);
}

static void query_pitches(struct test *t, const struct shape *shape)
{
    cl_mem image = random_image(t, shape).memory;
    const size_t row = shape->size[0] * pixel_size(shape->format);
    EXPECT_INFO(t, image, CL_IMAGE_ROW_PITCH, row);
    EXPECT_INFO(t, image, CL_IMAGE_SLICE_PITCH,
                shape->kind == IMAGE_1D_ARRAY        ? row
                : image_kinds[shape->kind].axes == 3 ? row * shape->size[1]
                                                     : 0);
}

#define KIND_BIT(kind) (1u << (kind))
#define FLAT_KINDS (KIND_BIT(IMAGE_2D) | KIND_BIT(IMAGE_2D_ARRAY))
enum { NO_AXIS = 3 };

static const struct {
    const char *call;
    unsigned kinds, axis;
} size_queries[] = {
    { "get_image_width(image)", ~0u, 0 },
    { "get_image_height(image)", FLAT_KINDS | KIND_BIT(IMAGE_3D), 1 },
    { "get_image_depth(image)", KIND_BIT(IMAGE_3D), 2 },
    { "get_image_array_size(image)", KIND_BIT(IMAGE_1D_ARRAY), 1 },
    { "get_image_array_size(image)", KIND_BIT(IMAGE_2D_ARRAY), 2 },
    { "get_image_dim(image).x", FLAT_KINDS | KIND_BIT(IMAGE_3D), 0 },
    { "get_image_dim(image).y", FLAT_KINDS | KIND_BIT(IMAGE_3D), 1 },
    { "get_image_dim(image).z", KIND_BIT(IMAGE_3D), 2 },
    { "get_image_dim(image).w", KIND_BIT(IMAGE_3D), NO_AXIS },
};

static bool order_in_c_1_2(enum channel_order order)
{
    return order != ORDER_ABGR && order != ORDER_DEPTH && !channel_orders[order].srgb;
}

static bool named_in_c_1_2(struct test *t, struct pixel_format format)
{
    (void)t;
    return order_in_c_1_2(format.order) && format.type != CHANNEL_101010_2;
}

static const char *query_prelude(struct test *t, const struct shape *shape)
{
    const size_t prefix = strlen("CL_");
    struct text text = { 0 };
    test_append(t, &text, "%s#define ORDERS", image_prelude(t, shape, false));
    for (enum channel_order order = 0; order < ORDER_COUNT; order++)
        test_append(t, &text, " CLK_%s,", order_in_c_1_2(order) ? channel_orders[order].name + prefix : "R");
    test_append(t, &text, "\n#define TYPES");
    for (enum channel_type type = 0; type < CHANNEL_101010_2; type++)
        test_append(t, &text, " CLK_%s,", channel_types[type].name + prefix);
    test_append(t, &text, "\n#define QUERIES");
    for (size_t i = 0; i < COUNT_OF(size_queries); i++)
        test_append(t, &text, " (int)%s,",
                    size_queries[i].kinds & KIND_BIT(shape->kind) ? size_queries[i].call : "0");
    test_append(t, &text, "\n");
    return text.data;
}

static void query_from_kernel(struct test *t, const struct shape *shape)
{
    struct answers {
        cl_int expected_order, order, expected_type, type, sizes[COUNT_OF(size_queries)];
    };
    cl_mem image = random_image(t, shape).memory, out = test_buffer(t, sizeof(struct answers));
    const struct source source = { query_prelude(t, shape), .files = { "image/query.cl" }, .modern = true };
    cl_kernel kernel = test_kernel(t, test_program(t, source), "query");
    TEST_ARGS(t, kernel, ARG(image), ARG_VALUE(cl_uint, shape->format.order),
              ARG_VALUE(cl_uint, shape->format.type), ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));

    const struct answers *got = test_read(t, out);
    for (size_t i = 0; i < COUNT_OF(size_queries); i++) {
        const cl_int expected =
            size_queries[i].axis == NO_AXIS ? 0 : (cl_int)shape->size[size_queries[i].axis];
        if (size_queries[i].kinds & KIND_BIT(shape->kind))
            expect_values(t, size_queries[i].call, I32, &got->sizes[i], &expected, 1);
    }
    expect_values(t, "get_image_channel_order(image)", I32, &got->order, &got->expected_order, 1);
    expect_values(t, "get_image_channel_data_type(image)", I32, &got->type, &got->expected_type, 1);
}

static bool required_for_read_write(struct pixel_format format)
{
    return (format.order == ORDER_R || format.order == ORDER_RGBA) && !format_packed(format) &&
           format.type != CHANNEL_UNORM16 && format_encoding(format) != ENCODING_SNORM;
}

static bool required(const struct device *device, enum image_kind kind, struct pixel_format format,
                     cl_mem_flags access)
{
    const bool version_2 = device->version / 100 == 2 && !device->embedded;
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return !device->embedded && required_for_read_write(format);
    switch (format.order) {
    case ORDER_R:
    case ORDER_RG: return version_2;
    case ORDER_RGBA:
        return !format_packed(format) && (version_2 || format_encoding(format) != ENCODING_SNORM);
    case ORDER_BGRA: return !device->embedded && format.type == CHANNEL_UNORM8;
    case ORDER_SRGBA: return version_2 && access == CL_MEM_READ_ONLY && kind != IMAGE_1D_BUFFER;
    case ORDER_DEPTH:
        return (KIND_BIT(kind) & FLAT_KINDS) && (version_2 || device_has(device, "cl_khr_depth_images"));
    default: return false;
    }
}

static bool kind_offered(const struct device *device, enum image_kind kind, cl_mem_flags access)
{
    if (access != CL_MEM_READ_ONLY && kind == IMAGE_3D)
        return device_has(device, "cl_khr_3d_image_writes");
    if (access != CL_MEM_READ_ONLY && kind == IMAGE_2D_ARRAY && device->embedded)
        return device_has(device, "cles_khr_2d_image_array_writes");
    return kind != IMAGE_3D || kind_limit(device, kind, 0) != 0;
}

static void describe_absence(struct test *t, struct finding *finding, enum image_kind kind,
                             struct pixel_format format, cl_mem_flags access)
{
    const char *order = channel_orders[format.order].name, *type = channel_types[format.type].name;
    finding->input =
        test_format(t, "%s, %s among the formats of %s images", order, type, image_kinds[kind].name);
    finding->evidence.code = test_format(
        t,
        "cl_image_format formats[1024] = { { 0 } };\n"
        "CHECK(clGetSupportedImageFormats(context, %#x, %#x, 1024, formats, NULL));\n"
        "bool listed = false;\n"
        "for (int i = 0; i < 1024; i++)\n"
        "    listed |= formats[i].image_channel_order == %s && formats[i].image_channel_data_type == %s;\n"
        "return verdict(listed);",
        (unsigned)access, image_kinds[kind].type, order, type);
}

static void required_formats(struct test *t)
{
    const struct device *device = test_device(t);
    const cl_mem_flags access = test_definition(t)->variant[0];
    if (access == CL_MEM_KERNEL_READ_AND_WRITE && device->embedded)
        test_skip(t, "needs the full profile");
    test_queue(t); /* a reproducer needs one call before its check */
    test_metric(t, "formats_not_judged", unknown_formats(t, IMAGE_2D));

    struct finding finding = { .got = "absent", .allowed = "listed" };
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++)
        for (unsigned i = 0; i < FORMAT_COUNT && kind_offered(device, kind, access); i++) {
            const struct pixel_format format = format_at(i);
            if (!format_defined(format) || !required(device, kind, format, access))
                continue;
            test_checked(t, 1);
            if (!listed_access(t, kind, format, access) && finding.wrong++ == 0)
                describe_absence(t, &finding, kind, format, access);
        }
    if (finding.wrong)
        test_report(t, finding);
}

static const struct operation from_host = {
    .run = query_from_host,
    .why = "An image reports the type, format and size that it was made with.",
    .spec = "API, Image Object Queries",
};
static const struct operation pitches = {
    .run = query_pitches,
    .why = "An image made without pitches reports those of packed pixels.",
    .spec = "API, Image Object Queries",
};
static const struct operation from_kernel = {
    .run = query_from_kernel,
    .accepts = named_in_c_1_2,
    .access = CL_MEM_READ_ONLY,
    .why = "A kernel learns the format and size that an image was made with.",
    .spec = "OpenCL C, Built-in Image Query Functions",
};

static void add_format_list(const char *name, cl_mem_flags access, const char *needs)
{
    catalog_add(
        (struct test_definition){ .run = required_formats,
                                  .why =
                                      "The device lists every format that its version and profile require.",
                                  .spec = "API, Minimum List of Supported Image Formats",
                                  .needs = needs,
                                  .variant = { (int)access },
                                  .cost = 0.01f },
        "image/formats/%s", name);
}

TESTS(image_queries)
{
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = image_kinds[kind].name;
        catalog_add(operation_case(&from_host, kind, FAMILY_ALL, SIZES_SMALL, 0), "image/query/%s/host",
                    name);
        catalog_add(operation_case(&pitches, kind, FAMILY_ALL, SIZES_SMALL, 0), "image/query/%s/pitch", name);
        struct test_definition kernel = operation_case(&from_kernel, kind, FAMILY_ALL, SIZES_SMALL, 0);
        kernel.cost = 0.5f;
        catalog_add(kernel, "image/query/%s/kernel", name);
    }
    add_format_list("read_only", CL_MEM_READ_ONLY, "images");
    add_format_list("write_only", CL_MEM_WRITE_ONLY, "images");
    add_format_list("read_write", CL_MEM_KERNEL_READ_AND_WRITE, "images, __opencl_c_read_write_images");
}
