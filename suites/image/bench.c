/* The speed of image copies and fills, aligned and not. Each counts the bytes that it writes. */
#include "reference/image_convert.h"
#include "suites/engines/pass.h"
#include "suites/image/image.h"

enum command { COPY, TO_BUFFER, FROM_BUFFER, FILL };
enum { UNALIGNED_OFFSET = 3 };

struct image_benchmark {
    enum command command;
    enum image_kind kind;
    enum channel_type type;
    bool unaligned;
};

static const struct image_benchmark *benchmark_of(const struct test *t)
{
    return TEST_PARAMETERS(t, struct image_benchmark);
}

struct operands {
    struct image source, target; /* the model of the target holds what a launch must leave */
    struct box from, to;
    cl_mem buffer; /* in place of one of the images */
    size_t offset;
    cl_float color[4];
    uint8_t *initial; /* the target before a launch */
};

/* Doubles each axis in turn, while the device allows, until the image has the wanted size. */
static struct shape large_shape(struct test *t, size_t wanted)
{
    struct shape shape = { benchmark_of(t)->kind,
                           { ORDER_RGBA, benchmark_of(t)->type },
                           .size = { 4, 4, 1 } };
    shape.access = listed_access(t, shape.kind, shape.format, ANY_ACCESS);
    if (!shape.access || kind_limit(test_device(t), shape.kind, 0) == 0)
        test_skip(t, "needs %s images of this format", image_kinds[shape.kind].name);
    for (unsigned turn = 0; turn < 3 * 32 && 2 * shape_bytes(&shape) <= wanted; turn++)
        if (2 * shape.size[turn % 3] <= kind_limit(test_device(t), shape.kind, turn % 3))
            shape.size[turn % 3] *= 2;
    return shape;
}

static void enqueue_command(struct test *t, const struct work *work, struct launch *launch)
{
    const struct operands *o = work->state;
    cl_command_queue queue = launch_queue(launch);
    cl_event *event = launch_event(launch);
    switch (benchmark_of(t)->command) {
    case COPY:
        CHECK_CL(t, clEnqueueCopyImage(queue, o->source.memory, o->target.memory, o->from.origin,
                                       o->to.origin, o->to.extent, 0, NULL, event));
        break;
    case TO_BUFFER:
        CHECK_CL(t, clEnqueueCopyImageToBuffer(queue, o->source.memory, o->buffer, o->from.origin,
                                               o->from.extent, o->offset, 0, NULL, event));
        break;
    case FROM_BUFFER:
        CHECK_CL(t, clEnqueueCopyBufferToImage(queue, o->buffer, o->target.memory, o->offset, o->to.origin,
                                               o->to.extent, 0, NULL, event));
        break;
    default:
        CHECK_CL(t, clEnqueueFillImage(queue, o->target.memory, o->color, o->to.origin, o->to.extent, 0, NULL,
                                       event));
        break;
    }
}

static void restore_target(struct test *t, const struct work *work)
{
    const struct operands *o = work->state;
    const struct box whole = whole_box(&o->target.shape);
    CHECK_CL(t, clEnqueueWriteImage(test_queue(t), o->target.memory, CL_TRUE, whole.origin, whole.extent, 0,
                                    0, o->initial, 0, NULL, NULL));
}

/* Makes what a command takes its pixels from, and returns a view of them. */
static struct view make_source(struct test *t, struct operands *o, const struct shape *shape)
{
    const size_t pixel = pixel_size(shape->format), size = volume(o->to.extent) * pixel;
    if (benchmark_of(t)->command == FILL) {
        const uint8_t *filler = ordinary_pixels(t, shape->format, 1);
        const struct view same_row = { test_alloc(t, shape->size[0] * pixel), 0, 0 };
        double color[4];
        unambiguous_color(shape->format, filler, color);
        for (unsigned i = 0; i < 4; i++)
            o->color[i] = (cl_float)color[i];
        pattern_fill(same_row.data, shape->size[0] * pixel, filler, pixel);
        return same_row;
    }
    if (benchmark_of(t)->command == FROM_BUFFER) {
        uint8_t *bytes = test_alloc(t, o->offset + size);
        random_pixels(test_random(t), shape->format, bytes + o->offset, volume(o->to.extent));
        o->buffer = test_input_buffer(t, bytes, o->offset + size);
        return packed_view(shape, bytes + o->offset, &o->to);
    }
    o->source = random_image(t, shape);
    return model_view(&o->source, &o->from);
}

static struct work sized_command(struct test *t, size_t bytes)
{
    const struct shape shape = large_shape(t, bytes);
    struct operands *o = test_alloc(t, sizeof *o);
    o->from = o->to = whole_box(&shape);
    if (benchmark_of(t)->unaligned) {
        o->offset = UNALIGNED_OFFSET;
        for (unsigned axis = 0; axis < image_kinds[shape.kind].axes; axis++) {
            o->from.extent[axis] = o->to.extent[axis] -= 3;
            o->from.origin[axis] = 1;
            o->to.origin[axis] = 3;
        }
    }
    test_doing(t, "%s", shape_text(t, &shape));

    const size_t size = volume(o->to.extent) * pixel_size(shape.format);
    const struct view pixels = make_source(t, o, &shape);
    struct work work = { .amount = (double)size, .state = o, .enqueue = enqueue_command };
    if (benchmark_of(t)->command == TO_BUFFER) {
        work.outputs[0] = o->buffer = test_buffer(t, o->offset + size);
        return work;
    }
    o->target = random_image(t, &shape);
    o->initial = memcpy(test_alloc(t, shape_bytes(&shape)), o->target.model, shape_bytes(&shape));
    box_copy(model_view(&o->target, &o->to), pixels, o->to.extent, pixel_size(shape.format));
    work.reset = restore_target;
    return work;
}

static struct work setup_command(struct test *t)
{
    return sized_command(t,
                         fitting_bytes(t, MIN(bench_size_beyond_cache(t), (size_t)128 << 20), sized_command));
}

static void check_command(struct test *t, const struct work *work)
{
    const struct operands *o = work->state;
    if (o->target.memory) {
        expect_image(t, "the destination", &o->target, &o->to);
        return;
    }
    const struct shape *shape = &o->source.shape;
    uint8_t *got = test_read(t, o->buffer);
    expect_poison(t, "the buffer before the offset", got, o->offset);
    expect_pixels(t, "the image, as found in the buffer", shape, &o->from,
                  packed_view(shape, got + o->offset, &o->from), model_view(&o->source, &o->from), NULL);
}

TESTS(image_benchmarks)
{
    static const struct {
        const char *name;
        enum command command;
        enum image_kind kind;
        enum channel_type type;
    } rows[] = {
        { "copy/2d/2d/rgba8", COPY, IMAGE_2D, CHANNEL_UNORM8 },
        { "copy/2d/2d/rgba32f", COPY, IMAGE_2D, CHANNEL_FLOAT },
        { "copy/3d/3d/rgba8", COPY, IMAGE_3D, CHANNEL_UNORM8 },
        { "copy/2d/buffer/rgba8", TO_BUFFER, IMAGE_2D, CHANNEL_UNORM8 },
        { "copy/buffer/2d/rgba8", FROM_BUFFER, IMAGE_2D, CHANNEL_UNORM8 },
        { "fill/2d/rgba8", FILL, IMAGE_2D, CHANNEL_UNORM8 },
        { "fill/2d/rgba32f", FILL, IMAGE_2D, CHANNEL_FLOAT },
        { "fill/3d/rgba8", FILL, IMAGE_3D, CHANNEL_UNORM8 },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (int unaligned = 0; unaligned < 2; unaligned++)
            bench_add(
                (struct test_definition){
                    .why = "Bytes written in a second by one copy or fill that is larger than the caches.",
                    .needs = "images",
                    .parameters =
                        PARAMETERS(struct image_benchmark, .command = rows[i].command, .kind = rows[i].kind,
                                   .type = rows[i].type, .unaligned = unaligned),
                    .smoke = i == 0 && !unaligned,
                    .cost = 1.5f },
                BYTES_PER_SECOND, setup_command, check_command, "image/%s/%s", rows[i].name,
                unaligned ? "unaligned" : "aligned");
}
