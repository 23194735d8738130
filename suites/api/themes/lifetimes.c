/* Reference counts, what keeps an object alive, and its deletion. */
#include "suites/api/themes/theme.h"

#include <malloc.h>
#include <time.h>

enum sort { BUFFER, SUB_BUFFER, IMAGE, SAMPLER, QUEUE, PROGRAM, KERNEL, USER_EVENT, CONTEXT, SUB_DEVICE };

static const char *const sort_names[] = { "buffer",  "sub_buffer", "image",      "sampler", "queue",
                                          "program", "kernel",     "user_event", "context", "sub_device" };

static cl_mem whole_sub_buffer(struct scene *s, cl_mem parent)
{
    return CREATE(s, A_MEMORY, clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                  &(cl_buffer_region){ 0, WORDS_SIZE });
}

/* What an object of that sort is made from, if anything. */
static void *make_parent(struct scene *s, enum sort sort)
{
    if (sort == IMAGE || sort == SAMPLER)
        scene_needs(s, ASK_DEVICE(s, cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    return sort == SUB_BUFFER ? (void *)scene_buffer(s, 1)
           : sort == KERNEL   ? scene_program(s, advance_source, "")
                              : NULL;
}

static void *make_object(struct scene *s, enum sort sort, void *parent)
{
    static cl_uint contents[WORDS];
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = 16,
                                  .image_height = WORDS / 16 };
    switch (sort) {
    case BUFFER:
        return CREATE(s, A_MEMORY, clCreateBuffer, s->context, CL_MEM_COPY_HOST_PTR, WORDS_SIZE, contents);
    case SUB_BUFFER: return whole_sub_buffer(s, parent);
    case IMAGE:
        return CREATE(s, A_MEMORY, clCreateImage, s->context, CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 }, &shape, contents);
    case SAMPLER:
        return CREATE(s, A_SAMPLER, clCreateSampler, s->context, CL_FALSE, CL_ADDRESS_NONE,
                      CL_FILTER_NEAREST);
    case QUEUE: return scene_new_queue(s, 0);
    case PROGRAM: return scene_source(s, advance_source);
    case KERNEL: return scene_kernel(s, parent, "advance");
    case USER_EVENT: {
        cl_event event = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
        OK(s, clSetUserEventStatus(event, CL_COMPLETE));
        return event;
    }
    case CONTEXT: return CREATE(s, A_CONTEXT, clCreateContext, NULL, 1, &s->device, NULL, NULL);
    default: return *scene_sub_devices(s, 1);
    }
}

/* Retains or releases it, or neither for a `change` of 0, and returns its count. */
static cl_uint change_count(struct scene *s, enum sort sort, void *object, int change)
{
#define CHANGE(Type, query)                                                                                  \
    if (change)                                                                                              \
        must_succeed(s, change > 0 ? "clRetain" #Type : "clRelease" #Type,                                   \
                     (change > 0 ? clRetain##Type : clRelease##Type)(object));                               \
    return ASK(s, cl_uint, clGet##Type##Info, object, query)
    switch (sort) {
    case SAMPLER: CHANGE(Sampler, CL_SAMPLER_REFERENCE_COUNT);
    case QUEUE: CHANGE(CommandQueue, CL_QUEUE_REFERENCE_COUNT);
    case PROGRAM: CHANGE(Program, CL_PROGRAM_REFERENCE_COUNT);
    case KERNEL: CHANGE(Kernel, CL_KERNEL_REFERENCE_COUNT);
    case USER_EVENT: CHANGE(Event, CL_EVENT_REFERENCE_COUNT);
    case CONTEXT: CHANGE(Context, CL_CONTEXT_REFERENCE_COUNT);
    case SUB_DEVICE: CHANGE(Device, CL_DEVICE_REFERENCE_COUNT);
    default: CHANGE(MemObject, CL_MEM_REFERENCE_COUNT);
    }
}

static void count_follows_calls(struct scene *s, int sort)
{
    enum { RETAINS = 66000 }; /* past 16 bits */
    void *object = make_object(s, sort, make_parent(s, sort));
    must_equal(s, "the reference count of a new object", change_count(s, sort, object, 0), 1);
    for (int count = 2; count <= RETAINS; count++)
        must_equal(s, "the reference count after a retain", change_count(s, sort, object, 1), count);
    for (int count = RETAINS - 1; count >= 1; count--)
        must_equal(s, "the reference count after a release", change_count(s, sort, object, -1), count);
}

static void root_device_is_not_counted(struct scene *s, int unused)
{
    (void)unused;
    must_equal(s, "a root device's count after a retain", change_count(s, SUB_DEVICE, s->device, 1), 1);
    for (int i = 0; i < 3; i++)
        must_equal(s, "a root device's count after a release", change_count(s, SUB_DEVICE, s->device, -1), 1);
    must_hold(s, "a buffer after that", scene_queue(s), scene_buffer(s, 1), scene_words(s, 1));
}

/* New objects take the place of any that were freed too soon. */
static void reuse_freed_memory(struct scene *s)
{
    for (cl_uint i = 0; i < 4; i++)
        scene_buffer(s, 100 + i);
    for (size_t size = 16; size <= 2048; size += size / 2)
        memset(scene_memory(s, size), 0x7B, size);
}

enum { LAUNCHES = 8, PARTS = 5 };

/*
 * Releases a queue, a buffer, its sub-buffer, a kernel on that, and an event, in the order of that number.
 * Unless the queue is `idle`, their commands have only just been let go. `extra` objects go in at random.
 */
static void release_in_order(struct scene *s, cl_program program, unsigned order, bool idle, void **extra,
                             unsigned extra_count)
{
    cl_command_queue queue = scene_new_queue(s, 0);
    cl_mem buffer = scene_buffer(s, order), part = whole_sub_buffer(s, buffer);
    cl_kernel kernel = advance_kernel(s, program, part, order);
    cl_uint *got = scene_words(s, 0), *expected = scene_words(s, order);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event launched = gate->event, read;
    for (int i = 0; i < LAUNCHES; i++, advance_words(expected, order))
        launched = advance_launch(s, queue, kernel, i ? NULL : launched);
    OK(s, clEnqueueReadBuffer(queue, part, CL_FALSE, 0, WORDS_SIZE, got, 0, NULL, &read));
    scene_own(s, AN_EVENT, read);
    if (!atomic_exchange(&gate->opened, true)) /* scene_open_gate() would wait for a thread */
        OK(s, clSetUserEventStatus(gate->event, CL_COMPLETE));
    gate->hurried = true;
    if (idle)
        OK(s, clFinish(queue));

    void *left[PARTS] = { queue, buffer, part, kernel, launched };
    for (unsigned count = PARTS; count > 0; order /= count--) {
        for (unsigned i = 0; i < extra_count; i++) {
            if (extra[i] && scene_random(s, count) == 0) {
                scene_release(s, extra[i]);
                extra[i] = NULL;
            }
        }
        scene_release(s, left[order % count]);
        left[order % count] = left[count - 1];
    }
    if (!extra_count)
        reuse_freed_memory(s);
    OK(s, clWaitForEvents(1, &read));
    must_match(s, "the result of commands whose objects were released", got, expected, WORDS);
}

static const char *const queue_states[] = { "busy", "idle" };

static void release_in_every_order(struct scene *s, int idle)
{
    cl_program program = scene_program(s, advance_source, "");
    for (unsigned order = 0; order < 5 * 4 * 3 * 2; order++) {
        scene_doing(s, "order %u", order);
        release_in_order(s, program, order, idle, NULL, 0);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* For rounds that only repeat an earlier one: 0.2 s at the standard level, and 20 s at the exhaustive. */
static double seconds_to_spare(const struct scene *s)
{
    return s->effort * s->effort / 80.0;
}

/* Contexts are slow to make, on a GPU above all, so these two take their places in a few random orders. */
static void release_context_and_program_too(struct scene *s, int idle)
{
    double spent = 0;
    for (unsigned round = 0; round < (s->effort + 1) / 2 && spent < seconds_to_spare(s); round++) {
        const double began = seconds_now();
        scene_new_context(s, 1, &s->device);
        spent += seconds_now() - began;
        void *extra[] = { s->context, scene_program(s, advance_source, "") };
        release_in_order(s, extra[1], scene_random(s, 120), idle, extra, LENGTH(extra));
    }
}

static void context_outlives_its_handle(struct scene *s, int unused)
{
    (void)unused;
    scene_new_context(s, 1, &s->device);
    cl_command_queue queue = scene_queue(s);
    cl_mem buffer = scene_buffer(s, 1);
    cl_program program = scene_source(s, advance_source);
    cl_event user = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    scene_release(s, s->context);
    OK(s, clSetUserEventStatus(user, CL_COMPLETE));
    OK(s, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    advance_launch(s, queue, advance_kernel(s, program, buffer, 5), user);
    must_hold(s, "a buffer of a released context", queue, buffer, advance_words(scene_words(s, 1), 5));
    must_be(s, "CL_MEM_CONTEXT", ASK(s, cl_context, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT), s->context,
            "the released context");
}

static void kernel_keeps_program(struct scene *s, int unused)
{
    (void)unused;
    cl_program program = scene_program(s, advance_source, "");
    cl_mem buffer = scene_buffer(s, 1);
    cl_kernel kernel = advance_kernel(s, program, buffer, 5);
    scene_release(s, program);
    reuse_freed_memory(s);
    must_say(s, "CL_KERNEL_FUNCTION_NAME", ASK_TEXT(s, clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
             "advance");
    must_be(s, "CL_KERNEL_PROGRAM", ASK(s, cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program,
            "the released program");
    advance_launch(s, scene_queue(s), kernel, NULL);
    must_hold(s, "the result of a released program's kernel", scene_queue(s), buffer,
              advance_words(scene_words(s, 1), 5));
}

static void event_outlives_queue(struct scene *s, int unused)
{
    (void)unused;
    cl_command_queue queue = scene_new_queue(s, 0);
    cl_mem buffer = scene_buffer(s, 1);
    cl_event written;
    OK(s, clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, WORDS_SIZE, scene_words(s, 2), 0, NULL, &written));
    scene_own(s, AN_EVENT, written);
    OK(s, clFinish(queue));
    scene_release(s, queue);
    reuse_freed_memory(s);
    must_equal(s, "the status of an event of a released queue", event_status(s, written), CL_COMPLETE);
    must_be(s, "CL_EVENT_CONTEXT", ASK(s, cl_context, clGetEventInfo, written, CL_EVENT_CONTEXT), s->context,
            "the queue's context");
    OK(s, clWaitForEvents(1, &written));
    OK(s, clEnqueueMarkerWithWaitList(scene_queue(s), 1, &written, NULL));
    must_hold(s, "what a released queue wrote", scene_queue(s), buffer, scene_words(s, 2));
}

static void command_keeps_awaited_event(struct scene *s, int unused)
{
    (void)unused;
    cl_command_queue first = scene_new_queue(s, 0), second = scene_queue(s);
    cl_mem buffer = scene_buffer(s, 1);
    cl_uint *got = scene_words(s, 3);
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event written, read;
    OK(s, clEnqueueWriteBuffer(first, buffer, CL_FALSE, 0, WORDS_SIZE, scene_words(s, 2), 1, &gate->event,
                               &written));
    OK(s, clEnqueueReadBuffer(second, buffer, CL_FALSE, 0, WORDS_SIZE, got, 1, &written, &read));
    scene_own(s, AN_EVENT, read);
    OK(s, clReleaseEvent(written));
    reuse_freed_memory(s);
    must_be_held(s, "a read that waits for a released event", gate, read);
    scene_open_gate(s, gate);
    OK(s, clFlush(first));
    OK(s, clWaitForEvents(1, &read));
    must_match(s, "what it read", got, scene_words(s, 2), WORDS);
}

static void queue_keeps_sub_device(struct scene *s, int unused)
{
    (void)unused;
    scene_new_context(s, 1, scene_sub_devices(s, 1));
    cl_command_queue queue = scene_queue(s);
    cl_mem buffer = scene_buffer(s, 1);
    cl_kernel kernel = advance_kernel(s, NULL, buffer, 5);
    /* A device is too large to be overwritten by chance, so the allocator spoils it if it is freed. */
#ifdef M_PERTURB
    mallopt(M_PERTURB, 0x5a);
    scene_release(s, s->device);
    mallopt(M_PERTURB, 0);
#else
    scene_release(s, s->device);
#endif
    reuse_freed_memory(s);
    advance_launch(s, queue, kernel, NULL);
    must_hold(s, "the result on a released sub-device", queue, buffer, advance_words(scene_words(s, 1), 5));
}

static void CL_CALLBACK note_context(cl_context object, void *calls)
{
    note_call(calls, object, 0);
}

static void set_destructor(struct scene *s, enum sort sort, void *object, struct calls *calls)
{
    if (sort == CONTEXT) {
        scene_needs(s, s->version >= 300, "OpenCL 3.0");
        OK(s, clSetContextDestructorCallback(object, note_context, calls));
    } else if (sort == PROGRAM) {
        const cl_int code = s->version >= 220 ? clSetProgramReleaseCallback(object, note_program, calls)
                                              : CL_INVALID_OPERATION;
        scene_needs(s, code != CL_INVALID_OPERATION, "destructors at program scope");
        must_succeed(s, "clSetProgramReleaseCallback", code);
    } else {
        OK(s, clSetMemObjectDestructorCallback(object, note_memory, calls));
    }
}

struct mortal {
    const char *name;
    enum sort sort;
};

static const struct mortal mortals[] = { { "buffer", BUFFER },
                                         { "sub_buffer", SUB_BUFFER },
                                         { "image", IMAGE },
                                         { "context", CONTEXT },
                                         { "program", PROGRAM } };

static void destructors_come_in_reverse(struct scene *s, int variant)
{
    const enum sort sort = mortals[variant].sort;
    void *object = make_object(s, sort, make_parent(s, sort));
    struct calls *calls[3];
    for (size_t i = 0; i < LENGTH(calls); i++)
        set_destructor(s, sort, object, calls[i] = scene_calls(s));
    change_count(s, sort, object, 1);
    change_count(s, sort, object, -1);
    scene_sleep(HEAD_START);
    must_equal(s, "the calls of a destructor while a reference is left", calls[2]->count, 0);
    scene_release(s, object);
    for (size_t i = 0; i < LENGTH(calls); i++) {
        await_calls(s, "a destructor", calls[i], 1);
        must_be(s, "a destructor's object", calls[i]->object, object, "the one that it was set on");
    }
    for (size_t i = 1; i < LENGTH(calls); i++)
        must_lie_in(s, "how many calls after a later destructor an earlier one comes",
                    (int64_t)calls[i - 1]->turn - calls[i]->turn, 1, INT64_MAX);
}

static void context_is_deleted_last(struct scene *s, int unused)
{
    (void)unused;
    scene_needs(s, s->version >= 300, "OpenCL 3.0");
    scene_new_context(s, 1, &s->device);
    void *attached[] = { make_object(s, BUFFER, NULL), make_object(s, QUEUE, NULL) };
    const unsigned first = scene_random(s, 2);
    struct calls *calls = scene_calls(s);
    set_destructor(s, CONTEXT, s->context, calls);
    scene_release(s, s->context);
    for (unsigned i = 0; i < LENGTH(attached); i++) {
        scene_sleep(HEAD_START);
        must_equal(s, "the calls of a context's destructor while its buffer or queue lives", calls->count, 0);
        scene_release(s, attached[(first + i) % 2]);
    }
    await_calls(s, "the context's destructor", calls, 1);
}

static void CL_CALLBACK overwrite_host_memory(cl_mem memory, void *calls)
{
    memset(((struct calls *)calls)->data[0], 0x7B, WORDS_SIZE);
    note_call(calls, memory, 0);
}

/* The source is released once its copy may start, but many other commands come first. */
static void destructor_waits_for_commands(struct scene *s, int unused)
{
    (void)unused;
    enum { DELAYS = 200 };
    cl_command_queue queue = scene_queue(s);
    struct calls *calls = scene_calls(s);
    cl_mem source = CREATE(s, A_MEMORY, clCreateBuffer, s->context, CL_MEM_USE_HOST_PTR, WORDS_SIZE,
                           calls->data[0] = scene_words(s, 1));
    cl_mem copy = scene_buffer(s, 2), other = scene_buffer(s, 3);
    OK(s, clSetMemObjectDestructorCallback(source, overwrite_host_memory, calls));
    for (int i = 0; i <= DELAYS; i++)
        OK(s, clEnqueueCopyBuffer(queue, i < DELAYS ? other : source, copy, 0, 0, WORDS_SIZE, 0, NULL, NULL));
    scene_release(s, source);
    OK(s, clFinish(queue));
    scene_release(s, queue);
    await_calls(s, "the destructor", calls, 1);
    must_hold(s, "a copy of memory that its destructor overwrites", scene_queue(s), copy, scene_words(s, 1));
}

static void kernel_does_not_keep_argument(struct scene *s, int unused)
{
    (void)unused;
    cl_mem buffer = scene_buffer(s, 1), next = scene_buffer(s, 2);
    cl_kernel kernel = advance_kernel(s, NULL, buffer, 5);
    struct calls *calls = scene_calls(s);
    set_destructor(s, BUFFER, buffer, calls);
    scene_release(s, buffer);
    await_calls(s, "the destructor of a released buffer that is still a kernel's argument", calls, 1);
    SET_ARGUMENT(s, kernel, 0, next);
    advance_launch(s, scene_queue(s), kernel, NULL);
    must_hold(s, "the kernel's next buffer", scene_queue(s), next, advance_words(scene_words(s, 2), 5));
}

/* 0 where the C library does not tell. */
static int64_t heap_in_use(void)
{
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}

enum use { UNUSED, IN_COMMAND, MAPPED, IN_WAIT_LIST, LAUNCHED };

struct cycle {
    const char *name;
    enum sort sort;
    enum use use;
    int count; /* in a round */
};

static const struct cycle cycles[] = {
    { "buffer", BUFFER, IN_COMMAND, 500 },         { "mapped_buffer", BUFFER, MAPPED, 500 },
    { "sub_buffer", SUB_BUFFER, IN_COMMAND, 500 }, { "image", IMAGE, UNUSED, 500 },
    { "sampler", SAMPLER, UNUSED, 500 },           { "queue", QUEUE, UNUSED, 100 },
    { "program", PROGRAM, UNUSED, 500 },           { "kernel", KERNEL, LAUNCHED, 500 },
    { "event", USER_EVENT, IN_WAIT_LIST, 500 },
};

static void use_once(struct scene *s, enum use use, void *object, cl_mem buffer)
{
    static const cl_uint word = 1;
    cl_command_queue queue = scene_queue(s);
    cl_event event = NULL;
    if (use == IN_COMMAND)
        OK(s, clEnqueueWriteBuffer(queue, object, CL_FALSE, 0, sizeof word, &word, 0, NULL, &event));
    if (use == IN_WAIT_LIST)
        OK(s, clEnqueueMarkerWithWaitList(queue, 1, (cl_event[]){ object }, &event));
    if (use == MAPPED) {
        void *mapped =
            clEnqueueMapBuffer(queue, object, CL_TRUE, CL_MAP_READ, 0, WORDS_SIZE, 0, NULL, NULL, &s->error);
        must_succeed(s, "clEnqueueMapBuffer", s->error);
        OK(s, clEnqueueUnmapMemObject(queue, object, mapped, 0, NULL, &event));
    }
    if (use == LAUNCHED) {
        SET_ARGUMENT(s, object, 0, buffer);
        SET_ARGUMENT(s, object, 1, word);
        OK(s, clEnqueueNDRangeKernel(queue, object, 1, NULL, &(size_t){ WORDS }, NULL, 0, NULL, &event));
    }
    if (event)
        OK(s, clReleaseEvent(event));
}

/*
 * Pools and caches grow for a while, so only growth in every one of many rounds is a leak. The least that
 * counts is less than the smallest block of the heap. One round without growth settles it, so a slow driver
 * is spared the rest.
 */
static void cycles_leak_nothing(struct scene *s, int variant)
{
    enum { MOST_ROUNDS = 12, LEAKED_BYTES = 16 };
    const struct cycle *cycle = &cycles[variant];
    const bool is_memory = cycle->sort <= IMAGE;
    void *parent = make_parent(s, cycle->sort);
    cl_mem buffer = scene_buffer(s, 1);
    struct calls *deletions = scene_calls(s);
    int64_t least = INT64_MAX;
    const double end = seconds_now() + seconds_to_spare(s);
    for (int round = 1; least >= LEAKED_BYTES ? round <= MOST_ROUNDS || round <= (int)s->effort
                                              : round <= (int)s->effort && seconds_now() < end;
         round++) {
        const int64_t before = heap_in_use();
        for (int i = 0; i < cycle->count; i++) {
            void *object = make_object(s, cycle->sort, parent);
            if (is_memory)
                set_destructor(s, cycle->sort, object, deletions);
            use_once(s, cycle->use, object, buffer);
            scene_release(s, object);
        }
        OK(s, clFinish(scene_queue(s)));
        scene_release(s, scene_queue(s)); /* which may hold on to its latest commands */
        if (is_memory)
            await_calls(s, "destructors", deletions, round * cycle->count);
        const int64_t growth = (heap_in_use() - before) / cycle->count;
        least = growth < least ? growth : least;
    }
    must_lie_in(s,
                "the bytes that stay on the heap for each object made and released, in the best of 12 rounds",
                least, INT64_MIN, LEAKED_BYTES - 1);
}

/* clang-format off */
THEME(lifetimes,
    { { "counts", .why = "A reference count starts at 1, and each retain and release changes it by 1.",
        .spec = "API, Glossary: Reference Count", .cost = 0.3f },
      .scenarios = { EACH("", count_follows_calls, sort_names), ONE("root_device", root_device_is_not_counted) } },
    { { "orders", .why = "Objects may be released in any order, even before their commands have run.",
        .spec = "API, Retaining and Releasing Memory Objects; Command-Queues; Kernel Objects; Contexts", .races = true, .cost = 2 },
      .scenarios = { EACH("every/", release_in_every_order, queue_states), EACH("with_context/", release_context_and_program_too, queue_states) } },
    { { "kept_alive", .why = "A released object lives on while others need it.",
        .spec = "API, Contexts; Retaining and Releasing Program Objects; Event Objects; Partitioning a Device", .cost = 1 },
      .scenarios = { ONE("context", context_outlives_its_handle), ONE("program", kernel_keeps_program), ONE("queue", event_outlives_queue),
        ONE("event", command_keeps_awaited_event), ONE("sub_device", queue_keeps_sub_device) } },
    { { "destructors", .why = "Destructor callbacks come once, the latest first, when nothing needs their object any more.",
        .spec = "API, Retaining and Releasing Memory Objects; Contexts; Setting Kernel Arguments", .cost = 1 },
      .scenarios = { EACH("", destructors_come_in_reverse, mortals), ONE("context_last", context_is_deleted_last),
        ONE("after_commands", destructor_waits_for_commands), ONE("kernel_argument", kernel_does_not_keep_argument) } },
    { { "leaks", .why = "An object whose last reference is released is deleted.",
        .spec = "API, Glossary: Reference Count", .cost = 5, .exhaustive_cost = 10 },
      .scenarios = { EACH("", cycles_leak_nothing, cycles) } })
/* clang-format on */
