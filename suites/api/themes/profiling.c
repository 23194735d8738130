/* Timestamps. Every bound is one that a true clock keeps however slow or loaded the host is. */
#include "suites/api/themes/commands.h"

#include <time.h>

enum { MILLISECOND = 1000000, PAUSE = 40 };

struct stamps {
    int64_t queued, submit, start, end;
};

static int64_t host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

static int64_t stamp_of(struct scene *s, cl_event event, cl_profiling_info query)
{
    return (int64_t)ASK(s, cl_ulong, clGetEventProfilingInfo, event, query);
}

static struct stamps await_stamps(struct scene *s, cl_event event)
{
    OK(s, clWaitForEvents(1, &event));
    struct stamps stamps = { .queued = stamp_of(s, event, CL_PROFILING_COMMAND_QUEUED) };
    stamps.submit = stamp_of(s, event, CL_PROFILING_COMMAND_SUBMIT);
    stamps.start = stamp_of(s, event, CL_PROFILING_COMMAND_START);
    stamps.end = stamp_of(s, event, CL_PROFILING_COMMAND_END);
    return stamps;
}

static int64_t since(int64_t later, int64_t earlier)
{
    return (int64_t)((uint64_t)later - (uint64_t)earlier);
}

static int64_t tick(struct scene *s)
{
    return (int64_t)ASK_DEVICE(s, size_t, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
}

/* The most that the device's clock may count meanwhile. The two clocks need not run at quite one rate. */
static int64_t most_since(struct scene *s, int64_t host_start)
{
    return (host_nanoseconds() - host_start) * 5 / 4 + MILLISECOND + 2 * tick(s);
}

static void stamps_are_in_order(struct scene *s, int command)
{
    struct job job = prepare_job(s, command, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    const int64_t began = host_nanoseconds();
    cl_event event = enqueue_job(s, &job, NULL);
    const struct stamps at = await_stamps(s, event);
    const int64_t most = most_since(s, began);
    must_lie_in(s, "the nanoseconds from QUEUED to SUBMIT", since(at.submit, at.queued), 0, most);
    must_lie_in(s, "the nanoseconds from SUBMIT to START", since(at.start, at.submit), 0, most);
    must_lie_in(s, "the nanoseconds from START to END", since(at.end, at.start), 0, most);
    must_have_run(s, &job);
    must_equal(s, "the change of END when it is asked again",
               since(stamp_of(s, event, CL_PROFILING_COMMAND_END), at.end), 0);
}

static void complete_follows_end(struct scene *s, int unused)
{
    (void)unused;
    scene_needs(s, s->version >= 200, "OpenCL 2.0");
    struct job job = prepare_job(s, LAUNCH, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    const int64_t began = host_nanoseconds();
    cl_event event = enqueue_job(s, &job, NULL);
    const struct stamps at = await_stamps(s, event);
    must_lie_in(s, "the nanoseconds from END to COMPLETE",
                since(stamp_of(s, event, CL_PROFILING_COMMAND_COMPLETE), at.end), 0, most_since(s, began));
}

struct timed_command {
    const char *name;
    enum command command;
};

static const struct timed_command timed_commands[] = { { "write", WRITE },
                                                       { "copy", COPY },
                                                       { "kernel", LAUNCH } };

static void clock_counts_a_pause(struct scene *s, int variant)
{
    struct job job =
        prepare_job(s, timed_commands[variant].command, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    await_stamps(s, enqueue_job(s, &job, NULL)); /* a first launch may compile, and so widen the bound */
    const int64_t began = host_nanoseconds();
    const struct stamps first = await_stamps(s, enqueue_job(s, &job, NULL));
    scene_sleep(PAUSE);
    const struct stamps second = await_stamps(s, enqueue_job(s, &job, NULL));
    must_lie_in(s, "the nanoseconds from one command's END to the next one's START, 40 ms later",
                since(second.start, first.end), PAUSE * MILLISECOND * 3 / 4 - 2 * tick(s),
                most_since(s, began));
}

static void start_comes_after_the_wait(struct scene *s, int variant)
{
    struct job job =
        prepare_job(s, timed_commands[variant].command, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    const int64_t began = host_nanoseconds();
    struct gate *gate = scene_gate(s, CL_COMPLETE);
    cl_event event = enqueue_job(s, &job, gate->event);
    scene_sleep(PAUSE);
    const int64_t least = gate->opened ? 0 : PAUSE * MILLISECOND * 3 / 4 - 2 * tick(s);
    scene_open_gate(s, gate);
    const struct stamps at = await_stamps(s, event);
    must_lie_in(s, "the nanoseconds from QUEUED to START of a command that was held for 40 ms",
                since(at.start, at.queued), least, most_since(s, began));
}

static void commands_do_not_overlap(struct scene *s, int variant)
{
    enum { COMMANDS = 50 };
    struct job job =
        prepare_job(s, timed_commands[variant].command, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    cl_event events[COMMANDS];
    for (size_t i = 0; i < COMMANDS; i++)
        events[i] = enqueue_job(s, &job, NULL);
    OK(s, clFinish(job.queue));
    for (size_t i = 1; i < COMMANDS; i++) {
        const struct stamps earlier = await_stamps(s, events[i - 1]), later = await_stamps(s, events[i]);
        must_lie_in(s, "the nanoseconds from one command's QUEUED to the next one's",
                    since(later.queued, earlier.queued), -tick(s), INT64_MAX);
        must_lie_in(s, "the nanoseconds from one command's END to the next one's START, in order",
                    since(later.start, earlier.end), -tick(s), INT64_MAX);
    }
}

/* No device makes ten dependent multiplications in a nanosecond. The loop is short for those that cut loops.
 */
static void long_kernel_takes_time(struct scene *s, int unused)
{
    (void)unused;
    const cl_uint steps = 30000;
    const char *source =
        "kernel void spin(global uint *words, uint steps)\n"
        "{ uint x = *words; for (uint i = 0; i < steps; i++) x = x * x + (i ^ x >> 7); *words = x; }\n";
    cl_command_queue queue = scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = scene_kernel(s, scene_program(s, source, ""), "spin");
    cl_mem buffer = scene_buffer(s, 1);
    SET_ARGUMENT(s, kernel, 0, buffer);
    SET_ARGUMENT(s, kernel, 1, steps);
    const int64_t began = host_nanoseconds();
    cl_event event;
    OK(s, clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ 1 }, NULL, 0, NULL, &event));
    const struct stamps at = await_stamps(s, scene_own(s, AN_EVENT, event));
    must_lie_in(s, "the nanoseconds from START to END of 30,000 dependent steps", since(at.end, at.start),
                steps / 10 - 2 * tick(s), most_since(s, began));
    cl_uint *expected = scene_words(s, 1);
    for (cl_uint i = 0; i < steps; i++)
        *expected = *expected * *expected + (i ^ *expected >> 7);
    must_hold(s, "the kernel's result", queue, buffer, expected);
}

static void stamps_are_of_the_device_timer(struct scene *s, int unused)
{
    (void)unused;
    scene_needs(s,
                s->version >= 210 &&
                    ASK(s, cl_ulong, clGetPlatformInfo, s->platform, CL_PLATFORM_HOST_TIMER_RESOLUTION),
                "a host timer");
    struct job job = prepare_job(s, COPY, scene_new_queue(s, CL_QUEUE_PROFILING_ENABLE));
    cl_ulong before, after, host;
    OK(s, clGetDeviceAndHostTimer(s->device, &before, &host));
    scene_sleep(HEAD_START);
    const struct stamps at = await_stamps(s, enqueue_job(s, &job, NULL));
    scene_sleep(HEAD_START);
    OK(s, clGetDeviceAndHostTimer(s->device, &after, &host));
    must_lie_in(s, "the nanoseconds from the device's timer to a later START",
                since(at.start, (int64_t)before), 0, since((int64_t)after, (int64_t)before));
}

/* clang-format off */
THEME(events,
    { { "profiling/order", .why = "A command is queued, submitted, started and ended in that order, within the time that it took.",
        .spec = "API, Profiling Operations on Memory Objects and Kernels" },
      .scenarios = { EACH("", stamps_are_in_order, command_names), ONE("complete", complete_follows_end),
        EACH("in_order/", commands_do_not_overlap, timed_commands) } },
    { { "profiling/clock", .why = "Timestamps count the nanoseconds that pass.",
        .spec = "API, Profiling Operations on Memory Objects and Kernels", .cost = 1 },
      .scenarios = { EACH("pause/", clock_counts_a_pause, timed_commands), EACH("held/", start_comes_after_the_wait, timed_commands),
        ONE("long_kernel", long_kernel_takes_time), ONE("device_timer", stamps_are_of_the_device_timer) } })
/* clang-format on */
