#include "suites/image/operation.h"

enum { KIND, FORMATS, SIZING, VARIANT }; /* indices into test_definition.variant */
enum { MIB = 1 << 20 };

enum image_kind operation_kind(const struct test *t)
{
    return test_definition(t)->variant[KIND];
}

enum sizing operation_sizing(const struct test *t)
{
    return test_definition(t)->variant[SIZING];
}

int operation_variant(const struct test *t)
{
    return test_definition(t)->variant[VARIANT];
}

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
    switch (operation_sizing(t)) {
    case SIZES_VARIED: return test_size(t, 1, 2, 16);
    case SIZES_LIMITS: return image_kinds[operation_kind(t)].axes;
    default: return 1;
    }
}

static void run_format(struct test *t, struct shape shape, unsigned format_number)
{
    const struct operation *operation = test_definition(t)->row;
    for (unsigned round = 0; round < round_count(t); round++) {
        if (operation_sizing(t) == SIZES_LIMITS)
            size_at_limit(t, &shape, round, format_number == 0);
        else if (operation_sizing(t) == SIZES_MANY)
            size_for_many(t, &shape);
        else
            vary_size(t, &shape, round, format_number);

        /* Each command is a round trip to the device, so the standard level shares the regions out. */
        const bool at_limits = operation_sizing(t) == SIZES_LIMITS, shared = test_level(t) == LEVEL_STANDARD;
        shape.first_style = shared && round > 0 ? BOX_FAR_CORNER : BOX_INSIDE;
        shape.last_style = shared && round == 0 && !at_limits ? BOX_FULL_ROWS : BOX_WHOLE;

        const size_t mark = test_mark(t);
        test_doing(t, "%s", shape_text(t, &shape));
        operation->run(t, &shape);
        test_release_to(t, mark);
    }
}

static void run_operation(struct test *t)
{
    const struct operation *operation = test_definition(t)->row;
    const int family = test_definition(t)->variant[FORMATS];
    struct shape shape = { .kind = operation_kind(t), .size = { 1, 1, 1 } };
    const char *kind_name = image_kinds[shape.kind].name;
    if (kind_limit(test_device(t), shape.kind, 0) == 0)
        test_skip(t, "needs %s images", kind_name);
    if (operation->prepare)
        operation->prepare(t);

    unsigned formats = 0;
    for (unsigned i = 0; i < FORMAT_COUNT; i++) {
        shape.format = format_at(i);
        shape.access =
            listed_access(t, shape.kind, shape.format, operation->access ? operation->access : ANY_ACCESS);
        if (!shape.access || !family_holds(family, shape.format) ||
            (operation->accepts && !operation->accepts(t, shape.format)))
            continue;
        if (shape.access == CL_MEM_KERNEL_READ_AND_WRITE) /* a flag for the query alone */
            shape.access = CL_MEM_READ_WRITE;
        /* A format's pixels do not depend on which others the device lists. */
        test_random(t)->state = random_mix(test_seed(t) + i);
        run_format(t, shape, formats++);
        test_progress(t, (double)i / FORMAT_COUNT);
    }
    if (formats == 0)
        test_skip(t, "needs a listed %s format for this use of %s images",
                  family == FAMILY_ALL ? "image" : family_name(family).text, kind_name);
    test_metric(t, "formats", formats);
}

struct test_definition operation_case(const struct operation *operation, enum image_kind kind, int family,
                                      enum sizing sizing, int variant)
{
    const float cost = family == FAMILY_ALL ? 0.1f : 0.03f;
    return (struct test_definition){
        .run = run_operation,
        .why = operation->why,
        .spec = operation->spec,
        .needs = operation->needs ? operation->needs : "images",
        .row = operation,
        .variant = { [KIND] = kind, [FORMATS] = family, [SIZING] = sizing, [VARIANT] = variant },
        .cost = sizing == SIZES_LIMITS ? 4 * cost : cost,
        .exhaustive_cost = 8 * cost,
    };
}

void add_limit_test(const struct operation *operation, enum image_kind kind, int family, int variant,
                    const char *name)
{
    catalog_add(operation_case(operation, kind, family, SIZES_LIMITS, variant), "image/limits/%s/%s",
                image_kinds[kind].name, name);
}
