/* Rectangular reads, writes and copies. */
#include "reference/box.h"
#include "suites/buffer/store.h"

enum rect_command { RECT_READ, RECT_WRITE, RECT_COPY, RECT_COPY_WITHIN, RECT_COMMAND_COUNT };

struct rect_test {
    enum rect_command command;
};

static const struct layout {
    const char *name;
    size_t unit; /* of widths, pitches and origins */
    enum storage storage;
    bool default_pitches, default_slice_pitch;
    bool exact_end; /* the memory ends with the region's last byte, in the middle of a row */
    bool wrapped;   /* origins lie beyond the pitches, which is odd but defined: they only give an offset */
} layouts[] = {
    { "align16", 16, .storage = STORAGE_BUFFER },
    { "align4", 4, .storage = STORAGE_BUFFER },
    { "align1", 1, .storage = STORAGE_BUFFER },
    { "packed", 1, STORAGE_BUFFER, .default_pitches = true },
    { "row_pitch_only", 1, STORAGE_BUFFER, .default_slice_pitch = true },
    { "exact_end", 1, STORAGE_BUFFER, .exact_end = true },
    { "wrapped", 1, STORAGE_BUFFER, .wrapped = true },
    { "sub_buffer", 1, .storage = STORAGE_SUB_BUFFER },
    { "use_host_ptr", 1, .storage = STORAGE_USE_HOST_PTR },
};

static bool has_slice_pitch(const struct layout *layout)
{
    return !layout->default_pitches && !layout->default_slice_pitch;
}

/* One end of a transfer. */
struct side {
    size_t origin[3], row_pitch, slice_pitch;
    struct store store;
};

static size_t up_to(struct test *t, size_t greatest)
{
    return random_below(test_random(t), greatest + 1);
}

static size_t side_offset(const struct side *side)
{
    return side->origin[0] + side->origin[1] * side->row_pitch + side->origin[2] * side->slice_pitch;
}

static struct view side_model(const struct side *side)
{
    return (struct view){ side->store.model + side_offset(side), side->row_pitch, side->slice_pitch };
}

static struct side make_side(struct test *t, const size_t region[3], bool host)
{
    const struct layout *layout = test_definition(t)->row;
    const size_t spare_bytes = layout->default_pitches ? 0 : layout->unit * up_to(t, 9);
    const size_t spare_rows = has_slice_pitch(layout) ? up_to(t, 3) : 0;
    struct side side = { .row_pitch = region[0] + spare_bytes };
    side.slice_pitch = side.row_pitch * (region[1] + spare_rows);
    side.origin[0] = layout->unit * up_to(t, spare_bytes / layout->unit);
    side.origin[1] = up_to(t, spare_rows);
    side.origin[2] = up_to(t, 2);
    if (layout->wrapped) {
        side.origin[0] += up_to(t, 2 * side.row_pitch);
        side.origin[1] += up_to(t, 2 * region[1]);
    }

    size_t size =
        side_offset(&side) + box_span((struct view){ NULL, side.row_pitch, side.slice_pitch }, region, 1);
    if (!layout->exact_end)
        size += side.slice_pitch + GUARD_SIZE;
    side.store = random_store(t, host ? STORAGE_HOST : layout->storage, size);
    return side;
}

/* Two regions of one buffer that lie apart along one axis. Along the first two, their bytes interleave. */
static void make_neighbours(struct test *t, const size_t region[3], struct side *from, struct side *to)
{
    const size_t axis = up_to(t, 2);
    size_t both[3] = { region[0], region[1], region[2] };
    both[axis] *= 2;
    *from = *to = make_side(t, both, false);
    (up_to(t, 1) ? from : to)->origin[axis] += region[axis];
}

static void enqueue_rect(struct test *t, const struct side *from, const struct side *to,
                         const size_t region[3])
{
    const struct layout *layout = test_definition(t)->row;
    const size_t given = !layout->default_pitches, slice_given = has_slice_pitch(layout);
    const size_t from_row = given * from->row_pitch, from_slice = slice_given * from->slice_pitch;
    const size_t to_row = given * to->row_pitch, to_slice = slice_given * to->slice_pitch;
    const bool blocking = up_to(t, 1);
    test_doing(t,
               "%zux%zux%zu bytes from (%zu, %zu, %zu) at pitches %zu and %zu to (%zu, %zu, %zu) at pitches "
               "%zu and %zu",
               region[0], region[1], region[2], from->origin[0], from->origin[1], from->origin[2], from_row,
               from_slice, to->origin[0], to->origin[1], to->origin[2], to_row, to_slice);
    if (!to->store.memory)
        CHECK_CL(t, clEnqueueReadBufferRect(test_queue(t), from->store.memory, blocking, from->origin,
                                            to->origin, region, from_row, from_slice, to_row, to_slice,
                                            to->store.pointer, 0, NULL, NULL));
    else if (!from->store.memory)
        CHECK_CL(t, clEnqueueWriteBufferRect(test_queue(t), to->store.memory, blocking, to->origin,
                                             from->origin, region, to_row, to_slice, from_row, from_slice,
                                             from->store.pointer, 0, NULL, NULL));
    else
        CHECK_CL(t, clEnqueueCopyBufferRect(test_queue(t), from->store.memory, to->store.memory, from->origin,
                                            to->origin, region, from_row, from_slice, to_row, to_slice, 0,
                                            NULL, NULL));
}

static const struct region_shape {
    const char *name;
    bool several_rows, several_slices;
} region_shapes[] = {
    { "row", false, false },
    { "slice", true, false },
    { "row_per_slice", false, true },
    { "box", true, true },
};

static void transfer_rects(struct test *t, const void *context)
{
    const struct region_shape *shape = context;
    const struct layout *layout = test_definition(t)->row;
    const enum rect_command command = TEST_PARAMETERS(t, struct rect_test)->command;
    for (size_t round = 0; round < test_size(t, 2, 24, 1024); round++) {
        const bool wide = round % 5 == 1;
        size_t region[3] = { layout->unit * (1 + up_to(t, wide ? 600 : 40)), 1, 1 };
        region[1] += shape->several_rows ? 1 + up_to(t, 16) : 0;
        region[2] += shape->several_slices ? 1 + up_to(t, 4) : 0;

        const size_t mark = test_mark(t);
        struct side from, to;
        if (command == RECT_COPY_WITHIN) {
            make_neighbours(t, region, &from, &to);
        } else {
            from = make_side(t, region, command == RECT_WRITE);
            to = make_side(t, region, command == RECT_READ);
        }
        enqueue_rect(t, &from, &to, region);
        box_copy(side_model(&to), side_model(&from), region, 1);
        expect_store(t, "the destination", &to.store);
        expect_store(t, "the source", &from.store);
        test_release_to(t, mark);
    }
}

static void every_region_shape(struct test *t)
{
    for (size_t i = 0; i < COUNT_OF(region_shapes); i++)
        test_case(t, transfer_rects, &region_shapes[i], "%s", region_shapes[i].name);
}

TESTS(buffer_rects)
{
    static const char *const names[RECT_COMMAND_COUNT] = { "read", "write", "copy", "copy_within" };
    for (enum rect_command command = 0; command < RECT_COMMAND_COUNT; command++)
        for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++)
            if (command != RECT_COPY_WITHIN || has_slice_pitch(layout))
                catalog_add(
                    (struct test_definition){
                        .run = every_region_shape,
                        .why = "A rectangular transfer moves its rows, at both ends' pitches, and nothing "
                               "between them.",
                        .spec = "API, Reading, Writing and Copying Buffer Objects",
                        .row = layout,
                        .parameters = PARAMETERS(struct rect_test, .command = command),
                        .cost = 0.03f,
                        .exhaustive_cost = 1,
                    },
                    "buffer/rect/%s/%s", names[command], layout->name);
}
