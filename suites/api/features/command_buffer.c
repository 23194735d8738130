#include "suites/api/features/command_buffer.h"

#include "reference/box.h"

#include <string.h>

static void release_commands(void *recording)
{
    const struct recording *r = recording;
    if (r->commands)
        RELEASE(clReleaseCommandBufferKHR_0_9_0, r->commands);
}

static void require_out_of_order(struct test *t, cl_version revision)
{
    REQUIRE_BITS(t, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (revision >= REVISION(6))
        REQUIRE_BITS(t, DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES,
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    else
        REQUIRE_BITS(t, DEVICE_COMMAND_BUFFER_CAPABILITIES, CAPABILITY_OUT_OF_ORDER);
}

struct recording *start_recording(struct test *t, struct recording wanted)
{
    struct recording *r = memcpy(test_alloc(t, sizeof *r), &wanted, sizeof *r);
    r->t = t;
    r->revision = extension_revision(t, COMMAND_BUFFERS);
    trace_statement(NULL,
                    "if (extension_revision(\"" COMMAND_BUFFERS
                    "\") %s CL_MAKE_VERSION(0, 9, 5))\n    give_up(\"the device has other parameters for\", "
                    "\"" COMMAND_BUFFERS "\");",
                    r->revision < REVISION(5) ? ">=" : "<");
    r->points = test_alloc(t, MOST_COMMANDS * sizeof *r->points);
    if (r->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        require_out_of_order(t, r->revision);
    if (r->flags & FLAG_SIMULTANEOUS_USE)
        REQUIRE_BITS(t, DEVICE_COMMAND_BUFFER_CAPABILITIES, CAPABILITY_SIMULTANEOUS_USE);
    if (r->reruns &&
        TEST_QUERY(t, cl_bitfield, DEVICE_COMMAND_BUFFER_CAPABILITIES) & CAPABILITY_SIMULTANEOUS_USE)
        r->flags |= FLAG_SIMULTANEOUS_USE;
    if (r->two_queues) {
        test_require(t, "cl_khr_command_buffer_multi_device");
        REQUIRE_BITS(t, DEVICE_COMMAND_BUFFER_CAPABILITIES, CAPABILITY_MULTIPLE_QUEUE);
    }
    r->queue_properties |= TEST_QUERY(t, cl_bitfield, DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES);
    if (r->ordering == BY_THE_QUEUE && r->queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        test_skip(t, "needs command buffers on an in-order queue");
    for (size_t i = 0; i < COUNT_OF(r->queues); i++)
        r->queues[i] = test_new_queue(t, r->queue_properties);

    cl_int error;
    const cl_ulong properties[] = { COMMAND_BUFFER_FLAGS, r->flags, 0 };
    r->commands =
        clCreateCommandBufferKHR_0_9_0(1 + r->two_queues, r->queues, r->flags ? properties : NULL, &error);
    CHECK_CREATED(t, "clCreateCommandBufferKHR", error);
    test_defer(t, release_commands, r);
    return r;
}

/* ---- Memory ---- */

static bool is_image(enum place place)
{
    return place == IMAGE_A || place == IMAGE_B;
}

static void transfer(struct recording *r, enum place place, uint8_t *host, bool reads)
{
    static const size_t origin[3], region[3] = { SIDE, SIDE, 1 };
    struct test *t = r->t;
    cl_command_queue queue = test_queue(t);
    void *memory = r->memory[place];
    if (place >= SVM_A)
        CHECK_CL(t, clEnqueueSVMMemcpy(queue, CL_TRUE, reads ? host : memory, reads ? memory : host, SIZE, 0,
                                       NULL, NULL));
    else if (is_image(place) && reads)
        CHECK_CL(t, clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
    else if (is_image(place))
        CHECK_CL(t, clEnqueueWriteImage(queue, memory, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL));
    else if (reads)
        CHECK_CL(t, clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, SIZE, host, 0, NULL, NULL));
    else
        CHECK_CL(t, clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, SIZE, host, 0, NULL, NULL));
    test_finish(t);
}

static void renew_place(struct recording *r, enum place place)
{
    r->model[place] = test_random_bytes(r->t, SIZE);
    transfer(r, place, r->model[place], false);
}

static cl_mem create_image(struct test *t)
{
    test_require(t, "images");
    const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = SIDE,
                                  .image_height = SIDE };
    cl_int error;
    cl_mem image = clCreateImage(test_device(t)->context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error);
    CHECK_CREATED(t, "clCreateImage", error);
    return test_own_memory(t, image);
}

void *memory_at(struct recording *r, enum place place)
{
    if (!r->memory[place]) {
        r->memory[place] = place >= SVM_A    ? svm_allocation(r->t, CL_MEM_READ_WRITE, SIZE, 0)
                           : is_image(place) ? create_image(r->t)
                                             : test_buffer(r->t, SIZE);
        renew_place(r, place);
    }
    return r->memory[place];
}

void renew_memory(struct recording *r)
{
    for (enum place place = 0; place < PLACE_COUNT; place++)
        if (r->memory[place])
            renew_place(r, place);
}

void expect_model(struct recording *r)
{
    static const char *const names[PLACE_COUNT] = { "buffer A", "buffer B", "buffer C", "image A",
                                                    "image B",  "SVM A",    "SVM B" };
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        if (!r->memory[place])
            continue;
        uint8_t *got = place < IMAGE_A ? test_read(r->t, r->memory[place]) : test_alloc(r->t, SIZE);
        if (place >= IMAGE_A)
            transfer(r, place, got, true);
        expect_bytes(r->t, names[place], got, r->model[place], SIZE);
    }
}

/* ---- Commands ---- */

static size_t below(struct recording *r, size_t limit)
{
    return random_below(test_random(r->t), limit);
}

/* A range of whole units along one axis, at its own place in the source and in the target. */
static void choose_range(struct recording *r, struct command *c, unsigned axis, size_t length, size_t unit)
{
    const size_t units = length / unit, count = 1 + below(r, units);
    c->region[axis] = count * unit;
    c->from_origin[axis] = below(r, units - count + 1) * unit;
    c->to_origin[axis] = below(r, units - count + 1) * unit;
}

struct command random_command(struct recording *r, enum command_kind kind)
{
    struct command c = { kind, .from = below(r, 3), .region = { 1, 1, 1 },
                         .period = (size_t)1 << below(r, 8) };
    c.to = (c.from + 1 + below(r, 2)) % 3;
    random_fill(test_random(r->t), c.pattern, sizeof c.pattern);
    for (size_t i = 0; i < COUNT_OF(c.colour); i++)
        c.colour[i] = c.pattern[i];
    const bool flipped = below(r, 2);
    if (kind >= SVM_COPY || kind == COPY_IMAGE || kind == FROM_IMAGE)
        c.from = (kind >= SVM_COPY ? SVM_A : IMAGE_A) + flipped;
    if (kind >= TO_IMAGE && kind != FROM_IMAGE)
        c.to = (kind >= SVM_COPY ? SVM_A : IMAGE_A) + !flipped;

    if (kind == KERNEL) {
        c.factor = (cl_uint)below(r, UINT32_MAX);
        if (!r->kernel || !r->one_kernel)
            r->kernel = words_kernel(r->t, "mix_words");
        c.group = test_group_size(r->t, r->kernel, 4);
        c.items = c.group * (1 + below(r, WORDS / 2 / c.group));
        c.offset = 1 + below(r, WORDS / 2);
    } else if (kind >= COPY_RECT && kind <= FILL_IMAGE) {
        choose_range(r, &c, 0, kind == COPY_RECT ? ROW : SIDE, 1);
        choose_range(r, &c, 1, SIDE, 1);
    } else {
        choose_range(r, &c, 0, SIZE, kind == FILL || kind == SVM_FILL ? c.period : 1);
    }
    if (kind == TO_IMAGE || kind == FROM_IMAGE) { /* the buffer's pixels are packed */
        size_t *origin = kind == TO_IMAGE ? c.from_origin : c.to_origin;
        origin[0] = PIXEL * below(r, WORDS - c.region[0] * c.region[1] + 1);
        origin[1] = 0;
    }
    return c;
}

static void set_memory_argument(struct recording *r, cl_uint index, enum place place)
{
    void *memory = memory_at(r, place);
    if (place >= SVM_A)
        CHECK_CL(r->t, clSetKernelArgSVMPointer(r->kernel, index, memory));
    else
        CHECK_CL(r->t, clSetKernelArg(r->kernel, index, sizeof memory, &memory));
}

static cl_int record_command(struct recording *r, const struct command *c, cl_command_queue queue)
{
    if (c->kind >= SVM_COPY && r->revision < REVISION(5))
        test_skip(r->t, "needs revision 0.9.5 of " COMMAND_BUFFERS);
    void *from = memory_at(r, c->from), *to = memory_at(r, c->to);
    const size_t *a = c->from_origin, *b = c->to_origin, *region = c->region;
    const cl_uint waits = r->ordering == BY_SYNC_POINTS && r->count;
    cl_uint *point = &r->points[r->count];
#define SYNC waits, waits ? point - 1 : NULL, point, c->handle
#define RECORD(name, ...) RECORD_IN(r, r->commands, queue, name, __VA_ARGS__, SYNC)
    switch (c->kind) {
    case COPY: return RECORD(CopyBuffer, from, to, *a, *b, *region);
    case FILL: return RECORD(FillBuffer, to, c->pattern, c->period, *b, *region);
    case COPY_RECT: return RECORD(CopyBufferRect, from, to, a, b, region, ROW, SIZE, ROW, SIZE);
    case TO_IMAGE: return RECORD(CopyBufferToImage, from, to, *a, b, region);
    case COPY_IMAGE: return RECORD(CopyImage, from, to, a, b, region);
    case FROM_IMAGE: return RECORD(CopyImageToBuffer, from, to, a, region, *b);
    case FILL_IMAGE: return RECORD(FillImage, to, c->colour, b, region);
    case SVM_COPY:
        return clCommandSVMMemcpyKHR_0_9_5(r->commands, queue, NULL, (char *)to + *b, (char *)from + *a,
                                           *region, SYNC);
    case SVM_FILL:
        return clCommandSVMMemFillKHR_0_9_5(r->commands, queue, NULL, (char *)to + *b, c->pattern, c->period,
                                            *region, SYNC);
    default:
        set_memory_argument(r, 0, c->to);
        set_memory_argument(r, 1, c->from);
        CHECK_CL(r->t, clSetKernelArg(r->kernel, 2, sizeof c->factor, &c->factor));
        return clCommandNDRangeKernelKHR_0_9_0(r->commands, queue, c->properties, r->kernel, 1, &c->offset,
                                               &c->items, &c->group, SYNC);
    }
#undef RECORD
#undef SYNC
}

struct command *record(struct recording *r, struct command command)
{
    cl_command_queue queue = r->two_queues ? r->queues[r->count % 2] : NULL;
    if (r->ordering == BY_BARRIERS && r->count)
        CHECK_CREATED(r->t, "clCommandBarrierWithWaitListKHR",
                      RECORD_IN(r, r->commands, queue, BarrierWithWaitList, 0, NULL, NULL, NULL));
    /* The driver must have copied the pattern and the sizes when the call returns. */
    struct command *given = memcpy(test_alloc(r->t, sizeof *given), &command, sizeof *given);
    CHECK_CREATED(r->t, "recording a command", record_command(r, given, queue));
    memset(given, 0, sizeof *given);
    r->list[r->count] = command;
    return &r->list[r->count++];
}

void finalize(struct recording *r)
{
    CHECK_CL(r->t, clFinalizeCommandBufferKHR_0_9_0(r->commands));
}

struct recording *finalized_sample(struct test *t, struct recording wanted)
{
    struct recording *r = start_recording(t, wanted);
    for (enum command_kind kind = FILL + 1; kind-- > KERNEL;)
        record(r, random_command(r, kind));
    finalize(r);
    return r;
}

/* ---- The model ---- */

static struct view view_of(const struct recording *r, const struct command *c, enum place place,
                           const size_t *origin)
{
    const bool packed = (c->kind == TO_IMAGE || c->kind == FROM_IMAGE) && !is_image(place);
    return (struct view){ r->model[place] + origin[0] * (is_image(place) ? PIXEL : 1) + origin[1] * ROW,
                          packed ? c->region[0] * PIXEL : ROW, SIZE };
}

static void run_command(struct recording *r, const struct command *c)
{
    const struct view to = view_of(r, c, c->to, c->to_origin);
    if (c->kind == KERNEL) {
        cl_uint *words = (cl_uint *)r->model[c->to];
        for (size_t i = c->offset; i < c->offset + c->items; i++)
            words[i] = 3 * words[i] + c->factor * ((const cl_uint *)r->model[c->from])[i] + (cl_uint)c->group;
    } else if (c->kind == FILL || c->kind == SVM_FILL) {
        pattern_fill(to.data, c->region[0], c->pattern, c->period);
    } else if (c->kind == FILL_IMAGE) {
        for (size_t y = 0; y < c->region[1]; y++)
            pattern_fill(view_row(to, y, 0), c->region[0] * PIXEL, c->pattern, PIXEL);
    } else {
        box_copy(to, view_of(r, c, c->from, c->from_origin), c->region,
                 is_image(c->from) || is_image(c->to) ? PIXEL : 1);
    }
}

void run_model(struct recording *r)
{
    for (size_t i = 0; i < r->count; i++)
        run_command(r, &r->list[i]);
}

void run_and_compare(struct recording *r)
{
    cl_event event;
    CHECK_CL(r->t, clEnqueueCommandBufferKHR_0_9_0(0, NULL, r->commands, 0, NULL, &event));
    test_own_event(r->t, event);
    CHECK_CL(r->t, clWaitForEvents(1, &event));
    for (size_t i = 0; i <= r->two_queues; i++)
        CHECK_CL(r->t, clFinish(r->queues[i]));
    run_model(r);
    expect_model(r);
}
