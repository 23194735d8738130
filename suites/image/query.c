/*
 * What the device says of images: the formats that it lists, and an image's properties on both sides. A query
 * that is wrong is usually so in every format, so here the cases are the queries.
 */
#include "suites/image/probe.h"

#include <string.h>

/* The wrong answers to one query, over all formats. */
struct tally {
    const char *query;
    struct finding finding;
};

static void tally_answer(struct test *t, struct tally *tally, const struct shape *shape, enum scalar type,
                         const void *got, const void *expected)
{
    const size_t size = scalars[type].size;
    test_checked(t, 1);
    if (memcmp(got, expected, size) == 0 || tally->finding.wrong++)
        return;
    tally->finding.input = test_format(t, "%s of %s", tally->query, shape_text(t, shape));
    tally->finding.got = test_format(t, "%s", scalar_format(type, scalar_load(type, got, 0)).text);
    tally->finding.allowed = test_format(t, "%s", scalar_format(type, scalar_load(type, expected, 0)).text);
    tally->finding.evidence =
        (struct evidence){ got, memcpy(test_alloc(t, size), expected, size), .size = size };
}

static void report_tally(struct test *t, const struct tally *tally)
{
    if (tally->finding.wrong)
        test_report(t, tally->finding);
}

struct host_query {
    cl_uint query;
    const char *name;
};
#define NAMED(query) query, #query

static size_t expected_size(const struct shape *shape, cl_image_info query)
{
    const cl_image_desc description = shape_description(shape);
    const size_t row = shape->size[0] * pixel_size(shape->format);
    switch (query) {
    case CL_IMAGE_ELEMENT_SIZE: return pixel_size(shape->format);
    case CL_IMAGE_WIDTH: return description.image_width;
    case CL_IMAGE_HEIGHT: return description.image_height;
    case CL_IMAGE_DEPTH: return description.image_depth;
    case CL_IMAGE_ARRAY_SIZE: return description.image_array_size;
    case CL_IMAGE_ROW_PITCH: return row;
    default: /* the slice pitch */
        return shape->kind == IMAGE_1D_ARRAY        ? row
               : image_kinds[shape->kind].axes == 3 ? row * shape->size[1]
                                                    : 0;
    }
}

static void ask_host(struct test *t, struct tally *tally, const struct image *image, cl_uint query)
{
    const struct shape *shape = &image->shape;
    void *got = memset(test_alloc(t, sizeof(uint64_t)), POISON_BYTE, sizeof(uint64_t));
    if (query == CL_MEM_TYPE) {
        CHECK_CL(t, clGetMemObjectInfo(image->memory, query, sizeof(cl_mem_object_type), got, NULL));
        tally_answer(t, tally, shape, U32, got, &image_kinds[shape->kind].type);
    } else if (query == CL_IMAGE_FORMAT) {
        const cl_image_format *listed = got, format = opencl_format(shape->format);
        CHECK_CL(t, clGetImageInfo(image->memory, query, sizeof format, got, NULL));
        tally_answer(t, tally, shape, U32, &listed->image_channel_order, &format.image_channel_order);
        tally_answer(t, tally, shape, U32, &listed->image_channel_data_type, &format.image_channel_data_type);
    } else {
        const size_t expected = expected_size(shape, query);
        CHECK_CL(t, clGetImageInfo(image->memory, query, sizeof expected, got, NULL));
        tally_answer(t, tally, shape, sizeof expected == 4 ? U32 : U64, got, &expected);
    }
}

struct host_case {
    const struct host_query *query;
    const struct image *images;
    size_t count;
};

static void check_host_query(struct test *t, const void *context)
{
    const struct host_case *c = context;
    struct tally tally = { .query = c->query->name };
    for (size_t i = 0; i < c->count; i++)
        ask_host(t, &tally, &c->images[i], c->query->query);
    report_tally(t, &tally);
}

/* `queries` ends with one that has no name. */
static void check_host_queries(struct test *t, const struct shape *shapes, size_t count,
                               const struct host_query *queries)
{
    struct image *images = test_alloc(t, count * sizeof *images);
    for (size_t i = 0; i < count; i++) {
        test_doing(t, "%s", shape_text(t, &shapes[i]));
        images[i] = random_image(t, &shapes[i]);
    }
    for (const struct host_query *query = queries; query->name; query++)
        test_case(t, check_host_query, &(struct host_case){ query, images, count }, "%s",
                  strchr(query->name + strlen("CL_"), '_') + 1);
}

static void query_from_host(struct test *t, const struct shape *shapes, size_t count)
{
    static const struct host_query queries[] = {
        { NAMED(CL_IMAGE_ELEMENT_SIZE) }, { NAMED(CL_IMAGE_WIDTH) },
        { NAMED(CL_IMAGE_HEIGHT) },       { NAMED(CL_IMAGE_DEPTH) },
        { NAMED(CL_IMAGE_ARRAY_SIZE) },   { NAMED(CL_IMAGE_FORMAT) },
        { NAMED(CL_MEM_TYPE) },           { 0 },
    };
    check_host_queries(t, shapes, count, queries);
}

static void query_pitches(struct test *t, const struct shape *shapes, size_t count)
{
    static const struct host_query queries[] = { { NAMED(CL_IMAGE_ROW_PITCH) },
                                                 { NAMED(CL_IMAGE_SLICE_PITCH) },
                                                 { 0 } };
    check_host_queries(t, shapes, count, queries);
}

#define KIND_BIT(kind) (1u << (kind))
#define FLAT_KINDS (KIND_BIT(IMAGE_2D) | KIND_BIT(IMAGE_2D_ARRAY))
enum { NO_AXIS = 3 };

static const struct size_query {
    const char *name, *call;
    unsigned kinds, axis;
} size_queries[] = {
    { "width", "get_image_width(image)", ~0u, 0 },
    { "height", "get_image_height(image)", FLAT_KINDS | KIND_BIT(IMAGE_3D), 1 },
    { "depth", "get_image_depth(image)", KIND_BIT(IMAGE_3D), 2 },
    { "array_size", "get_image_array_size(image)", KIND_BIT(IMAGE_1D_ARRAY), 1 },
    { "array_size", "get_image_array_size(image)", KIND_BIT(IMAGE_2D_ARRAY), 2 },
    { "dim.x", "get_image_dim(image).x", FLAT_KINDS | KIND_BIT(IMAGE_3D), 0 },
    { "dim.y", "get_image_dim(image).y", FLAT_KINDS | KIND_BIT(IMAGE_3D), 1 },
    { "dim.z", "get_image_dim(image).z", KIND_BIT(IMAGE_3D), 2 },
    { "dim.w", "get_image_dim(image).w", KIND_BIT(IMAGE_3D), NO_AXIS },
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

/* As query.cl writes them. */
struct answers {
    struct named_value {
        cl_int expected, got;
    } order, type;
    cl_int sizes[COUNT_OF(size_queries)];
};

struct kernel_case {
    const struct shape *shapes;
    const struct answers **answers;
    size_t count;
    const struct size_query *size; /* which size is asked for, or ... */
    bool order;                    /* ... whether the channel order rather than the type */
};

static void check_size_query(struct test *t, const void *context)
{
    const struct kernel_case *c = context;
    struct tally tally = { .query = c->size->call };
    for (size_t i = 0; i < c->count; i++) {
        const uint64_t expected = c->size->axis == NO_AXIS ? 0 : c->shapes[i].size[c->size->axis];
        tally_answer(t, &tally, &c->shapes[i], I32, &c->answers[i]->sizes[c->size - size_queries], &expected);
    }
    report_tally(t, &tally);
}

static void check_format_query(struct test *t, const void *context)
{
    const struct kernel_case *c = context;
    struct tally tally = { .query = c->order ? "get_image_channel_order(image)"
                                             : "get_image_channel_data_type(image)" };
    for (size_t i = 0; i < c->count; i++) {
        const struct named_value *value = c->order ? &c->answers[i]->order : &c->answers[i]->type;
        if (value->expected == POISON_BYTE * 0x01010101)
            test_fail(t, "the kernel stored nothing for %s", shape_text(t, &c->shapes[i]));
        tally_answer(t, &tally, &c->shapes[i], I32, &value->got, &value->expected);
    }
    report_tally(t, &tally);
}

static const struct answers *ask_kernel(struct test *t, cl_program program, const struct shape *shape)
{
    test_doing(t, "%s", shape_text(t, shape));
    cl_mem image = random_image(t, shape).memory, out = test_buffer(t, sizeof(struct answers));
    cl_kernel kernel = test_kernel(t, program, "query");
    TEST_ARGS(t, kernel, ARG(image), ARG_VALUE(cl_uint, shape->format.order),
              ARG_VALUE(cl_uint, shape->format.type), ARG(out));
    test_launch(t, kernel, GRID_1D(1, 1));
    return test_read(t, out);
}

static void query_from_kernel(struct test *t, const struct shape *shapes, size_t count)
{
    const struct source source = { query_prelude(t, shapes), .files = { "image/query.cl" }, .modern = true };
    cl_program program = test_program(t, source);
    struct kernel_case c = { shapes, test_alloc(t, count * sizeof(void *)), .count = count };
    for (size_t i = 0; i < count; i++)
        c.answers[i] = ask_kernel(t, program, &shapes[i]);

    for (c.size = size_queries; c.size < size_queries + COUNT_OF(size_queries); c.size++)
        if (c.size->kinds & KIND_BIT(shapes->kind))
            test_case(t, check_size_query, &c, "%s", c.size->name);
    test_case(t, check_format_query, &c, "channel_data_type");
    c.order = true;
    test_case(t, check_format_query, &c, "channel_order");
}

struct format_list {
    cl_mem_flags access;
};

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
        return required_for_read_write(format);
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

/* Whether a device may lack 3D images is for program/limit/image3d_max_width to say. */
static bool kind_offered(const struct device *device, enum image_kind kind, cl_mem_flags access)
{
    const char *extension = kind_write_extension(device, kind);
    if (access != CL_MEM_READ_ONLY && extension && !device_has(device, extension))
        return false;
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

static void formats_of_kind(struct test *t, const void *context)
{
    const enum image_kind kind = *(const enum image_kind *)context;
    const cl_mem_flags access = TEST_PARAMETERS(t, struct format_list)->access;
    test_queue(t); /* a reproducer needs one call before its check */
    if (kind == IMAGE_2D)
        test_metric(t, "formats_not_judged", unknown_formats(t, kind, access));

    unsigned listed = 0;
    for (unsigned i = 0; i < FORMAT_COUNT; i++)
        listed += format_defined(format_at(i)) && listed_access(t, kind, format_at(i), access);
    const char *use = strrchr(test_definition(t)->name, '/') + 1;
    test_capability(t, test_format(t, "formats_%s_%s", image_kinds[kind].name, use), listed);

    struct finding finding = { .got = "absent", .allowed = "listed" };
    for (unsigned i = 0; i < FORMAT_COUNT; i++) {
        const struct pixel_format format = format_at(i);
        if (!format_defined(format) || !required(test_device(t), kind, format, access))
            continue;
        test_checked(t, 1);
        if (!listed_access(t, kind, format, access) && finding.wrong++ == 0)
            describe_absence(t, &finding, kind, format, access);
    }
    if (finding.wrong)
        test_report(t, finding);
}

static void required_formats(struct test *t)
{
    const cl_mem_flags access = TEST_PARAMETERS(t, struct format_list)->access;
    if (access == CL_MEM_KERNEL_READ_AND_WRITE && test_device(t)->embedded)
        test_skip(t, "needs the full profile");
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind_offered(test_device(t), kind, access))
            test_case(t, formats_of_kind, &kind, "%s", image_kinds[kind].name);
}

static const struct operation from_host = {
    .run_all = query_from_host,
    .why = "An image reports the type, format and size that it was made with.",
    .spec = "API, Image Object Queries",
};
static const struct operation pitches = {
    .run_all = query_pitches,
    .why = "An image made without pitches reports those of packed pixels.",
    .spec = "API, Image Object Queries",
};
static const struct operation from_kernel = {
    .run_all = query_from_kernel,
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
                                  .parameters = PARAMETERS(struct format_list, .access = access),
                                  .cost = 0.01f },
        "image/formats/%s", name);
}

TESTS(image_queries)
{
    for (enum image_kind kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = image_kinds[kind].name;
        catalog_add(operation_test(&from_host, kind, FAMILY_ALL, SIZES_SMALL, NO_DETAILS),
                    "image/query/%s/host", name);
        catalog_add(operation_test(&pitches, kind, FAMILY_ALL, SIZES_SMALL, NO_DETAILS),
                    "image/query/%s/pitch", name);
        struct test_definition kernel =
            operation_test(&from_kernel, kind, FAMILY_ALL, SIZES_SMALL, NO_DETAILS);
        kernel.cost = 0.5f;
        catalog_add(kernel, "image/query/%s/kernel", name);
    }
    add_format_list("read_only", CL_MEM_READ_ONLY, "images");
    add_format_list("write_only", CL_MEM_WRITE_ONLY, "images");
    add_format_list("read_write", CL_MEM_KERNEL_READ_AND_WRITE, "images, __opencl_c_read_write_images");
}
