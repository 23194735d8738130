#include "suites/image/operation.h"

enum { MIB = 1 << 20 };

/* The row of every test here. */
struct image_test {
    const struct operation *operation;
    enum image_kind kind;
    int family;
    enum sizing sizing;
};

struct format_case {
    struct shape shape;
    unsigned number; /* in its family, whichever other formats the device lists */
    bool first;      /* of those listed */
};

static size_t random_odd(struct test *t, size_t least, size_t greatest)
{
    return (least + random_below(test_random(t), greatest - least)) | 1;
}

/* Every format gets an odd image first; the other styles follow, from a start that moves with the format. */
static void vary_size(struct test *t, struct shape *shape, unsigned round, unsigned format_number)
{
    enum { ODD, ALIGNED, WIDE, SINGLE };
    static const unsigned later[] = { ALIGNED, WIDE, ODD, ALIGNED, SINGLE };
    const unsigned style = round == 0 ? ODD : later[(round + format_number) % COUNT_OF(later)];
    for (unsigned axis = 0; axis < image_kinds[shape->kind].axes; axis++) {
        size_t odd = axis == 0 ? random_odd(t, 5, 71) : random_odd(t, 3, axis == 1 ? 19 : 9);
        shape->size[axis] = style == SINGLE              ? 1
                            : style == ALIGNED           ? (size_t)64 >> (2 * axis)
                            : style == WIDE && axis == 0 ? random_odd(t, 257, 601)
                                                         : odd;
    }
}

/* Conversion does not depend on the type of image, so only 2D images try every code. */
static void size_for_many(struct test *t, struct shape *shape)
{
    static const size_t few[3][3] = { { 37, 1, 1 }, { 9, 5, 1 }, { 5, 3, 3 } };
    static const size_t some[3][3] = { { 2047, 1, 1 }, { 67, 31, 1 }, { 23, 13, 7 } };
    const unsigned axes = image_kinds[shape->kind].axes;
    memcpy(shape->size, (test_level(t) == LEVEL_SMOKE ? few : some)[axes - 1], sizeof shape->size);
    if (shape->kind == IMAGE_2D && test_level(t) != LEVEL_SMOKE) {
        shape->size[0] = test_size(t, 0, 257, 1025);
        shape->size[1] = channel_bits(shape->format, 0) > 8 ? shape->size[0] : 17;
    }
}

/*
 * A 1D buffer image may be gigabytes long. The first format, which has the smallest pixels, goes as far as
 * memory allows, and only its end is used.
 */
static void size_at_limit(struct test *t, struct shape *shape, unsigned axis, bool first_format)
{
    enum { SEEN_PIXELS = 4099 };
    const struct device *device = test_device(t);
    for (unsigned other = 0; other < image_kinds[shape->kind].axes; other++)
        shape->size[other] = other == axis ? kind_limit(device, shape->kind, axis) : 2;
    if (shape->kind != IMAGE_1D_BUFFER)
        return;

    uint64_t budget = first_format ? test_size(t, MIB, 512 * MIB, SIZE_MAX / 4) : MIB;
    budget = MIN(budget, MIN(device->max_allocation - GUARD_SIZE, device->global_memory / 4));
    size_t width = MIN(MIN(shape->size[0], INT32_MAX), budget / pixel_size(shape->format)); /* x is an int */
    shape->size[0] = MIN(width, SEEN_PIXELS);
    shape->unseen = width - shape->size[0];
    if (first_format)
        test_metric(t, "greatest_width", (double)width);
}

static unsigned round_count(struct test *t)
{
    const struct image_test *test = test_definition(t)->row;
    switch (test->sizing) {
    case SIZES_VARIED: return test_size(t, 1, 2, 16);
    case SIZES_LIMITS: return image_kinds[test->kind].axes;
    default: return 1;
    }
}

static void run_format(struct test *t, const void *context)
{
    const struct image_test *test = test_definition(t)->row;
    const struct format_case *format = context;
    struct shape shape = format->shape;
    for (unsigned round = 0; round < round_count(t); round++) {
        if (shape.at_limit)
            size_at_limit(t, &shape, round, format->first);
        else if (test->sizing == SIZES_MANY)
            size_for_many(t, &shape);
        else
            vary_size(t, &shape, round, format->number);

        /* Each command is a round trip to the device, so the standard level shares the regions out. */
        const bool shared = test_level(t) == LEVEL_STANDARD;
        shape.first_style = shared && round > 0 ? BOX_FAR_CORNER : BOX_INSIDE;
        shape.last_style = shared && round == 0 && !shape.at_limit ? BOX_FULL_ROWS : BOX_WHOLE;

        const size_t mark = test_mark(t);
        test_doing(t, "%s", shape_text(t, &shape));
        test->operation->run(t, &shape);
        test_release_to(t, mark);
    }
}

static size_t list_formats(struct test *t, struct format_case formats[FORMAT_COUNT])
{
    const struct image_test *test = test_definition(t)->row;
    const struct operation *operation = test->operation;
    struct shape shape = { .kind = test->kind,
                           .size = { 1, 1, 1 },
                           .at_limit = test->sizing == SIZES_LIMITS };
    size_t count = 0;
    for (unsigned i = 0, number = 0; i < FORMAT_COUNT; i++) {
        shape.format = format_at(i);
        if (!format_defined(shape.format) || !family_holds(test->family, shape.format))
            continue;
        shape.access =
            listed_access(t, shape.kind, shape.format, operation->access ? operation->access : ANY_ACCESS);
        if (shape.access == CL_MEM_KERNEL_READ_AND_WRITE) /* a flag for the query alone */
            shape.access = CL_MEM_READ_WRITE;
        if (shape.access && (!operation->accepts || operation->accepts(t, shape.format))) {
            formats[count] = (struct format_case){ shape, number, .first = count == 0 };
            count++;
        }
        number++;
    }
    return count;
}

static void run_formats_together(struct test *t, const struct format_case *formats, size_t count)
{
    const struct image_test *test = test_definition(t)->row;
    struct shape *shapes = test_alloc(t, count * sizeof *shapes);
    for (size_t i = 0; i < count; i++) {
        shapes[i] = formats[i].shape;
        vary_size(t, &shapes[i], 0, formats[i].number);
    }
    test->operation->run_all(t, shapes, count);
}

static void run_operation(struct test *t)
{
    const struct image_test *test = test_definition(t)->row;
    const struct operation *operation = test->operation;
    const char *kind_name = image_kinds[test->kind].name;
    if (kind_limit(test_device(t), test->kind, 0) == 0)
        test_skip(t, "needs %s images", kind_name);
    const char *write_extension = kind_write_extension(test_device(t), test->kind);
    if (write_extension && operation->access & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE))
        test_require(t, write_extension);

    struct format_case formats[FORMAT_COUNT];
    const size_t count = list_formats(t, formats);
    if (count == 0)
        test_skip(t, "needs a listed %s format for this use of %s images",
                  test->family == FAMILY_ALL ? "image" : family_name(test->family).text, kind_name);
    test_metric(t, "formats", (double)count);
    if (operation->run_all) {
        run_formats_together(t, formats, count);
        return;
    }

    if (operation->program)
        operation->program(t, &formats[0].shape);
    for (size_t i = 0; i < count; i++) {
        const struct pixel_format format = formats[i].shape.format;
        test_case(t, run_format, &formats[i], "%s/%s", channel_orders[format.order].name + strlen("CL_"),
                  channel_types[format.type].name + strlen("CL_"));
        test_progress(t, (double)(i + 1) / (double)count);
    }
}

struct test_definition operation_test(const struct operation *operation, enum image_kind kind, int family,
                                      enum sizing sizing, struct parameters details)
{
    const float cost = family == FAMILY_ALL ? 0.1f : 0.03f;
    return (struct test_definition){
        .run = run_operation,
        .why = operation->why,
        .spec = operation->spec,
        .needs = operation->needs ? operation->needs : "images",
        .row = PARAMETERS(struct image_test, operation, kind, family, sizing).value,
        .parameters = details,
        .cost = sizing == SIZES_LIMITS ? 4 * cost : cost,
        .exhaustive_cost = 8 * cost,
    };
}

void add_limit_test(const struct operation *operation, enum image_kind kind, struct parameters details,
                    const char *name)
{
    catalog_add(operation_test(operation, kind, FAMILY_ALL, SIZES_LIMITS, details), "image/limits/%s/%s",
                image_kinds[kind].name, name);
}
