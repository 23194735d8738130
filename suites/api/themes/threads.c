/* Calls from several threads at once. Only setting one kernel's arguments is left to the application to
 * guard. */
#include "suites/api/themes/theme.h"

enum first_call { FIRST_DISCOVERY, FIRST_CONTEXT };

static const char *const first_calls[] = { "find_device", "context" };

static void make_first_calls(struct scene *s, unsigned thread, void *seen)
{
    if (!s->device)
        scene_find_device(s);
    ((cl_device_id *)seen)[thread] = s->device;
    must_lie_in(s, "CL_DEVICE_MAX_COMPUTE_UNITS", ASK_DEVICE(s, cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1,
                INT64_MAX);
    /* Contexts are slow to make on a GPU, and two are enough for a race. */
    if (s->subject && thread < 2) {
        scene_new_context(s, 1, &s->device);
        must_hold(s, "a first buffer", scene_queue(s), scene_buffer(s, thread), scene_words(s, thread));
    }
}

/* In a process that has made no call yet. */
static void first_calls_come_together(struct scene *s, int first_call)
{
    cl_device_id seen[CREW];
    if (first_call == FIRST_CONTEXT) {
        scene_find_device(s);
        s->subject = seen;
    }
    scene_together(s, make_first_calls, seen);
    scene_find_device(s);
    for (size_t i = 0; i < CREW; i++)
        must_be(s, "the device that a thread found", seen[i], s->device, "the one that is found afterwards");
}

static void use_own_context(struct scene *s, unsigned thread, void *unused)
{
    (void)unused;
    if (thread >= 3)
        return;
    scene_new_context(s, 1, &s->device);
    cl_mem buffer = scene_buffer(s, thread);
    advance_launch(s, scene_queue(s), advance_kernel(s, NULL, buffer, thread), NULL);
    must_hold(s, "a buffer of the thread's own context", scene_queue(s), buffer,
              advance_words(scene_words(s, thread), thread));
    scene_release(s, s->context);
}

static void contexts_are_made_together(struct scene *s, int unused)
{
    (void)unused;
    scene_together(s, use_own_context, NULL);
}

enum build_mix { OTHER_OPTIONS, SAME_SOURCE, WITH_ERRORS };

static const char *const build_mixes[] = { "other_options", "same_source", "with_errors" };

static void build_and_run(struct scene *s, unsigned thread, void *shared)
{
    const enum build_mix mix = *(const int *)shared;
    const cl_uint number = mix == OTHER_OPTIONS ? thread / 2 : 0;
    if (mix == WITH_ERRORS && thread % 2) {
        const char *mark = scene_text(s, "planted_by_thread_%u", thread);
        cl_program wrong = scene_source(s, scene_text(s, "#error %s\n", mark));
        must_give(s, "clBuildProgram of bad source", clBuildProgram(wrong, 0, NULL, "", NULL, NULL),
                  CL_BUILD_PROGRAM_FAILURE);
        const char *text = ASK_TEXT(s, clGetProgramBuildInfo, wrong, s->device, CL_PROGRAM_BUILD_LOG);
        for (const char *found = text; (found = strstr(found, "planted_by_thread_")); found++)
            must_say(s, "the error in a thread's own log", scene_text(s, "%.*s", (int)strlen(mark), found),
                     mark);
        return;
    }
    const char *source = "kernel void advance(global uint *words, uint add)\n"
                         "{ words[get_global_id(0)] = 3 * words[get_global_id(0)] + add + NUMBER; }\n";
    cl_mem buffer = scene_buffer(s, thread);
    cl_program program = scene_program(s, source, scene_text(s, "-D NUMBER=%u", number));
    advance_launch(s, scene_queue(s), advance_kernel(s, program, buffer, thread), NULL);
    must_hold(s, "the result of the thread's own program", scene_queue(s), buffer,
              advance_words(scene_words(s, thread), thread + number));
}

static void programs_are_built_together(struct scene *s, int mix)
{
    scene_together(s, build_and_run, &mix);
}

struct sharing {
    const char *name;
    bool queue, object; /* the kernel, or the buffer */
};

static const struct sharing sharings[] = {
    { "separate", false, false },
    { "shared_queue", true, false },
    { "shared_queue_and_object", true, true },
};

struct commons {
    const struct sharing *sharing;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
};

static unsigned launches_of(const struct scene *s)
{
    return 50 * s->effort;
}

static void launch_many(struct scene *s, unsigned thread, void *shared)
{
    const struct commons *commons = shared;
    cl_command_queue queue = commons->sharing->queue ? commons->queue : scene_queue(s);
    cl_mem buffer = scene_buffer(s, thread);
    cl_uint *expected = scene_words(s, thread);
    cl_kernel kernel =
        commons->sharing->object ? commons->kernel : advance_kernel(s, commons->program, buffer, 0);
    scene_meet(s);
    for (unsigned i = 0; i < launches_of(s); i++) {
        if (!commons->sharing->object) {
            const cl_uint add = scene_random(s, UINT32_MAX);
            SET_ARGUMENT(s, kernel, 1, add);
            advance_words(expected, add);
        }
        cl_event event = advance_launch(s, queue, kernel, NULL);
        if (i % 16 == thread)
            OK(s, i & 16 ? clFinish(queue) : clWaitForEvents(1, &event));
        scene_release(s, event);
    }
    if (!commons->sharing->object)
        must_hold(s, "the result of the thread's launches", queue, buffer, expected);
}

static void kernels_are_launched_together(struct scene *s, int variant)
{
    struct commons commons = { &sharings[variant], scene_queue(s),
                               .program = scene_program(s, advance_source, "") };
    commons.buffer = scene_buffer(s, CREW);
    commons.kernel = advance_kernel(s, commons.program, commons.buffer, 7);
    scene_together(s, launch_many, &commons);
    cl_uint *expected = scene_words(s, CREW);
    for (unsigned i = 0; commons.sharing->object && i < CREW * launches_of(s); i++)
        advance_words(expected, 7);
    must_hold(s, "the result of all threads' launches", commons.queue, commons.buffer, expected);
}

/* A shared buffer gives each thread a region of its own. */
static void transfer_many(struct scene *s, unsigned thread, void *shared)
{
    const struct commons *commons = shared;
    cl_command_queue queue = commons->sharing->queue ? commons->queue : scene_queue(s);
    const size_t offset = commons->sharing->object ? thread * WORDS_SIZE : 0;
    cl_mem buffer = commons->sharing->object ? commons->buffer : scene_buffer(s, 0),
           copy = scene_buffer(s, 0);
    scene_meet(s);
    for (unsigned round = 0; round < 25 * s->effort; round++) {
        const cl_uint *words = scene_words(s, round * CREW + thread + 1);
        if (round % 2) {
            void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, offset, WORDS_SIZE, 0,
                                              NULL, NULL, &s->error);
            must_succeed(s, "clEnqueueMapBuffer", s->error);
            OK(s, clEnqueueUnmapMemObject(queue, buffer, memcpy(mapped, words, WORDS_SIZE), 0, NULL, NULL));
        } else {
            OK(s,
               clEnqueueWriteBuffer(queue, buffer, round % 4 == 0, offset, WORDS_SIZE, words, 0, NULL, NULL));
        }
        /* No command may read a buffer while a part of it is mapped for writing. */
        if (commons->sharing->object)
            scene_meet(s);
        OK(s, clEnqueueCopyBuffer(queue, buffer, copy, offset, 0, WORDS_SIZE, 0, NULL, NULL));
        must_hold(s, "what the thread wrote and copied", queue, copy, words);
        if (commons->sharing->object)
            scene_meet(s);
    }
}

static void transfers_are_made_together(struct scene *s, int variant)
{
    struct commons commons = { &sharings[variant], .queue = scene_queue(s) };
    commons.buffer = CREATE(s, A_MEMORY, clCreateBuffer, s->context, 0, CREW * WORDS_SIZE, NULL);
    scene_together(s, transfer_many, &commons);
}

static void read_many(struct scene *s, unsigned thread, void *buffer)
{
    (void)thread;
    const cl_uint *expected = scene_words(s, 1);
    for (unsigned round = 0; round < 25 * s->effort; round++)
        must_hold(s, "a buffer that all threads read", scene_queue(s), buffer, expected);
}

static void one_buffer_is_read_together(struct scene *s, int unused)
{
    (void)unused;
    scene_together(s, read_many, scene_buffer(s, 1));
}

static void retain_and_release(struct scene *s, unsigned thread, void *shared)
{
    (void)thread;
    const struct commons *commons = shared;
    for (unsigned round = 0; round < 2000 * s->effort; round++) {
        OK(s, clRetainContext(s->context));
        OK(s, clRetainCommandQueue(commons->queue));
        OK(s, clRetainMemObject(commons->buffer));
        OK(s, clRetainProgram(commons->program));
        OK(s, clRetainKernel(commons->kernel));
        OK(s, clRetainEvent(s->subject));
        OK(s, clReleaseEvent(s->subject));
        OK(s, clReleaseKernel(commons->kernel));
        OK(s, clReleaseProgram(commons->program));
        OK(s, clReleaseMemObject(commons->buffer));
        OK(s, clReleaseCommandQueue(commons->queue));
        OK(s, clReleaseContext(s->context));
    }
}

static void read_counts(struct scene *s, const struct commons *commons, cl_uint *counts)
{
    counts[0] = ASK(s, cl_uint, clGetContextInfo, s->context, CL_CONTEXT_REFERENCE_COUNT);
    counts[1] = ASK(s, cl_uint, clGetCommandQueueInfo, commons->queue, CL_QUEUE_REFERENCE_COUNT);
    counts[2] = ASK(s, cl_uint, clGetMemObjectInfo, commons->buffer, CL_MEM_REFERENCE_COUNT);
    counts[3] = ASK(s, cl_uint, clGetProgramInfo, commons->program, CL_PROGRAM_REFERENCE_COUNT);
    counts[4] = ASK(s, cl_uint, clGetKernelInfo, commons->kernel, CL_KERNEL_REFERENCE_COUNT);
    counts[5] = ASK(s, cl_uint, clGetEventInfo, s->subject, CL_EVENT_REFERENCE_COUNT);
}

/* In a context of its own, whose count no late deletion from another case changes. */
static void counts_survive_threads(struct scene *s, int unused)
{
    (void)unused;
    scene_new_context(s, 1, &s->device);
    struct commons commons = { .queue = scene_queue(s),
                               .buffer = scene_buffer(s, 1),
                               .program = scene_program(s, advance_source, "") };
    commons.kernel = scene_kernel(s, commons.program, "advance");
    s->subject = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    OK(s, clSetUserEventStatus(s->subject, CL_COMPLETE));
    cl_uint before[6], after[6];
    /* A driver may drop a reference of its own late, as that of a build's thread. So only a second fall
     * counts. */
    bool fell = true;
    for (int round = 0; round < 2 && fell; round++) {
        read_counts(s, &commons, before);
        scene_together(s, retain_and_release, &commons);
        read_counts(s, &commons, after);
        fell = false;
        for (size_t i = 0; i < LENGTH(after); i++)
            fell |= after[i] < before[i];
    }
    must_match(s, "the counts of a context, queue, buffer, program, kernel and event", after, before,
               LENGTH(after));
}

struct heap_of_objects {
    unsigned count;
    cl_mem *buffers;
    cl_event *events;
    struct calls *calls;
};

static void release_each(struct scene *s, unsigned thread, void *shared)
{
    (void)thread;
    const struct heap_of_objects *all = shared;
    for (unsigned i = 0; i < all->count; i++) {
        if (i % 16 == 0)
            scene_meet(s);
        OK(s, clReleaseMemObject(all->buffers[i]));
    }
}

static void last_release_deletes_once(struct scene *s, int unused)
{
    (void)unused;
    struct heap_of_objects all = { 250 * s->effort, .calls = scene_calls(s) };
    all.buffers = scene_memory(s, all.count * sizeof *all.buffers);
    for (unsigned i = 0; i < all.count; i++) {
        all.buffers[i] = scene_buffer(s, i);
        OK(s, clSetMemObjectDestructorCallback(all.buffers[i], note_memory, all.calls));
        for (int thread = 1; thread < CREW; thread++)
            OK(s, clRetainMemObject(all.buffers[i]));
        scene_disown(s, all.buffers[i]);
    }
    scene_together(s, release_each, &all);
    await_calls(s, "the destructors of buffers that all threads released", all.calls, (int)all.count);
}

static void create_and_release(struct scene *s, unsigned thread, void *shared)
{
    const struct commons *commons = shared;
    for (unsigned round = 0; round < 10 * s->effort; round++) {
        cl_command_queue queue = scene_new_queue(s, 0);
        cl_mem part = CREATE(s, A_MEMORY, clCreateSubBuffer, commons->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){ 0, 4 + 4 * thread });
        cl_mem buffer = scene_buffer(s, thread);
        cl_kernel kernel = advance_kernel(s, commons->program, buffer, round);
        cl_event event = advance_launch(s, queue, kernel, NULL);
        must_equal(s, "the size of the thread's sub-buffer",
                   (int64_t)ASK(s, size_t, clGetMemObjectInfo, part, CL_MEM_SIZE), 4 + 4 * thread);
        must_hold(s, "the result of short-lived objects", queue, buffer,
                  advance_words(scene_words(s, thread), round));
        void *made[] = { queue, part, buffer, kernel, event };
        for (size_t i = 0; i < LENGTH(made); i++)
            scene_release(s, made[(i + round) % LENGTH(made)]);
    }
}

static void objects_come_and_go_together(struct scene *s, int unused)
{
    (void)unused;
    scene_together(
        s, create_and_release,
        &(struct commons){ .program = scene_program(s, advance_source, ""), .buffer = scene_buffer(s, 1) });
}

enum event_race { WAIT_RACE, CALLBACK_RACE, ENQUEUE_RACE };

static const char *const event_races[] = { "wait", "set_callback", "enqueue" };

/* Thread 0 sets each user event while the others do their part on it. It never waits for them to. */
static void race_with_completion(struct scene *s, unsigned thread, void *shared)
{
    const struct heap_of_objects *all = shared;
    const enum event_race race = *(const int *)s->subject;
    const cl_uint *expected = scene_words(s, thread);
    cl_uint *got = scene_memory(s, WORDS_SIZE);
    cl_mem buffer = scene_buffer(s, thread);
    for (unsigned i = 0; i < all->count; i++) {
        scene_meet(s);
        if (thread == 0) {
            OK(s, clSetUserEventStatus(all->events[i], CL_COMPLETE));
        } else if (race == CALLBACK_RACE) {
            OK(s, clSetEventCallback(all->events[i], CL_COMPLETE, note_event, all->calls));
        } else if (race == WAIT_RACE) {
            OK(s, clWaitForEvents(1, &all->events[i]));
            must_equal(s, "the status after clWaitForEvents", event_status(s, all->events[i]), CL_COMPLETE);
        } else {
            OK(s, clEnqueueReadBuffer(scene_queue(s), buffer, CL_TRUE, 0, WORDS_SIZE,
                                      memset(got, 0, WORDS_SIZE), 1, &all->events[i], NULL));
            must_match(s, "what was read after the user event", got, expected, WORDS);
        }
    }
}

static void events_are_used_together(struct scene *s, int race)
{
    struct heap_of_objects all = { 50 * s->effort, .calls = scene_calls(s) };
    all.events = scene_memory(s, all.count * sizeof *all.events);
    for (unsigned i = 0; i < all.count; i++)
        all.events[i] = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    s->subject = &race;
    scene_together(s, race_with_completion, &all);
    if (race == CALLBACK_RACE)
        await_calls(s, "callbacks that were set while their events completed", all.calls,
                    (int)all.count * (CREW - 1));
}

#define THREAD_SAFE .spec = "API, Multiple Host Threads", .races = true

/* clang-format off */
THEME(threads,
    { { "first_calls", .why = "Several threads may make a process's first calls together.", THREAD_SAFE, .cost = 4, .exhaustive_cost = 10 },
      .scenarios = { EACH("", first_calls_come_together, first_calls) }, .fresh = true },
    { { "contexts", .why = "Threads may each make and use a context at once.", THREAD_SAFE, .cost = 2 },
      .scenarios = { ONE("separate", contexts_are_made_together) } },
    { { "builds", .why = "Threads may build programs at once, and each gets its own result and log.", THREAD_SAFE, .cost = 3 },
      .scenarios = { EACH("", programs_are_built_together, build_mixes) } },
    { { "launches", .why = "Threads may launch kernels at once, on their own queues or on one.", THREAD_SAFE },
      .scenarios = { EACH("", kernels_are_launched_together, sharings) } },
    { { "transfers", .why = "Threads may write, map, copy and read at once.", THREAD_SAFE, .cost = 0.3f },
      .scenarios = { EACH("", transfers_are_made_together, sharings), ONE("shared_source", one_buffer_is_read_together) } },
    { { "releases", .why = "Threads may make, retain and release objects at once.", THREAD_SAFE, .cost = 1 },
      .scenarios = { ONE("counts", counts_survive_threads), ONE("last_release", last_release_deletes_once), ONE("short_lived", objects_come_and_go_together) } },
    { { "events", .why = "An event may complete while other threads begin to wait for it.", THREAD_SAFE, .cost = 0.3f },
      .scenarios = { EACH("", events_are_used_together, event_races) } })
/* clang-format on */
