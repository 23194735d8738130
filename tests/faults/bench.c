/* Drivers that would look faster than they are, and one that is really slower. */
#include "tests/faults/replace.h"

#include <string.h>

/* ---- Timers. These cost only the use of the device's clock: see tests/e2e/test_bench.py. ---- */

static cl_ulong (*false_time)(cl_event event, cl_profiling_info moment);

static cl_ulong true_time(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    driver->clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return time;
}

static cl_int CL_API_CALL get_false_time(cl_event event, cl_profiling_info moment, size_t size, void *value,
                                         size_t *size_ret)
{
    cl_int error = driver->clGetEventProfilingInfo(event, moment, size, value, size_ret);
    if (error == CL_SUCCESS && value)
        *(cl_ulong *)value = false_time(event, moment);
    return error;
}

#define TIMER_FAULT(name, ...)                                                                               \
    static void install_##name(cl_icd_dispatch *table)                                                       \
    {                                                                                                        \
        false_time = name;                                                                                   \
        table->clGetEventProfilingInfo = get_false_time;                                                     \
    }                                                                                                        \
    FAULT(name, __VA_ARGS__, .install = install_##name)

static cl_ulong timer_counts_ticks(cl_event event, cl_profiling_info moment)
{
    return true_time(event, moment) / 52;
}
TIMER_FAULT(timer_counts_ticks, "Timestamps are ticks of a 19.2 MHz counter, not nanoseconds.")

static cl_ulong timer_stops_early(cl_event event, cl_profiling_info moment)
{
    return moment == CL_PROFILING_COMMAND_END ? true_time(event, CL_PROFILING_COMMAND_START) + 1000
                                              : true_time(event, moment);
}
TIMER_FAULT(timer_stops_early,
            "A command's end is stamped when it has been handed over, not when it is done.",
            .report = CLVK("2de7810b46f8"))

static cl_ulong timer_is_a_stub(cl_event event, cl_profiling_info moment)
{
    (void)event;
    return moment - CL_PROFILING_COMMAND_QUEUED;
}
TIMER_FAULT(timer_is_a_stub, "Every command is queued, submitted, started and ended at 0, 1, 2 and 3 ns.")

/* ---- One bad launch among the timed ones, between the two full checks ---- */

/* Only a launch that follows a read counts: nothing is read between those of the warm-up. */
static bool just_read, cut_short;
static unsigned counted;

static cl_int CL_API_CALL notice_check(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t size, void *to, EVENT_PARAMETERS)
{
    just_read = true;
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, wait, event);
}

/* The global size that really runs, or NULL for nothing. */
static const size_t *spoiled_if_third(const size_t *global, const size_t *local)
{
    static size_t fewer;
    const bool third = just_read && ++counted == 3;
    just_read = false;
    if (!third)
        return global;
    if (!cut_short || global[0] == local[0])
        return NULL;
    fewer = global[0] - local[0];
    return &fewer;
}
ON_LAUNCH(spoil_third, if (!(global = spoiled_if_third(global, local))) return DO_NOTHING)

static void install_dropped(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = notice_check;
    install_spoil_third(table);
}

static void install_cut_short(cl_icd_dispatch *table)
{
    cut_short = true;
    install_dropped(table);
}

FAULT(timed_launch_dropped, .what = "One repeated launch completes without running.", .benchmark = true,
      .caught_by = "peak/compute/f32", .arguments = "--level smoke", .install = install_dropped)
FAULT(timed_launch_cut_short, .what = "One repeated launch leaves out its last work-group.",
      .benchmark = true, .caught_by = "peak/compute/f32", .arguments = "--level smoke",
      .install = install_cut_short)
FAULT(queued_launch_merged, .what = "One of many equal launches in a queue is lost.", .benchmark = true,
      .caught_by = "peak/launch/rate", .arguments = "--level smoke", .install = install_dropped)

/* ---- Work left undone ---- */

FAULT(long_loop_ends_early, .what = "A loop ends silently after 99 rounds, as llvmpipe's do after 65,535.",
      .report = "https://github.com/ggml-org/llama.cpp/pull/13813", .benchmark = true,
      .caught_by = "peak/compute/f32", .find = "round < rounds;", .replace = "round < min(rounds, 99u);")

static cl_int CL_API_CALL skip_repeated_read(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                             size_t offset, size_t size, void *to, EVENT_PARAMETERS)
{
    static const void *latest;
    if (to == latest)
        return DO_NOTHING;
    latest = to;
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, wait, event);
}
REPLACES(clEnqueueReadBuffer, skip_repeated_read)
FAULT(repeated_read_skipped,
      .what = "A read to the same host memory as the last is taken to be done already.", .benchmark = true,
      .caught_by = "peak/transfer/to_host/pageable", .arguments = "--level smoke",
      .install = install_skip_repeated_read)

static cl_program CL_API_CALL create_first_again(cl_context context, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *error)
{
    static const char *first;
    if (!strstr(strings[0], "peak_stamped"))
        return driver->clCreateProgramWithSource(context, count, strings, lengths, error);
    if (!first)
        first = strdup(strings[0]);
    return driver->clCreateProgramWithSource(context, 1, &first, NULL, error);
}
REPLACES(clCreateProgramWithSource, create_first_again)
FAULT(compiler_cache_ignores_macros,
      .what = "The cache of programs takes two sources that differ in a macro for the same.",
      .report = POCL("c9b6bcd4dae4"), .benchmark = true, .caught_by = "peak/compile/cold",
      .arguments = "--level smoke", .install = install_create_first_again)

/* The first process passes, so the later ones know the hash of a right output. */
static bool in_later_process(void)
{
    static int first = -1;
    first = first < 0 ? is_first_time() : first;
    return !first;
}
ON_LAUNCH(add_two_later,
          if (in_later_process()) driver->clSetKernelArg(kernel, 4, sizeof(cl_uint), &(cl_uint){ 2 }))
FAULT(wrong_in_later_processes, .what = "In every process but the first, a kernel's fifth argument is 2.",
      .install = install_add_two_later)

static unsigned launches;
ON_LAUNCH(mostly_held_up, if (++launches % 3) usleep(200000))
FAULT(most_launches_held_up, .what = "Two launches in three wait 0.2 s, as on a busy host.",
      .install = install_mostly_held_up)

/* For measuring `clvet compare`. The extra chains are multiplied by a zero that the compiler cannot see. */
#define MORE_ROUNDS(divisor)                                                                                 \
    .find = "out[id] = id + ",                                                                               \
    .replace = "out[id] = id + (rounds >> 30) * run_chains(seeds + id % 7, a, b, rounds / " #divisor ") + "
FAULT(compute_fifth_slower, .what = "The peak/compute kernels do a quarter more work.", MORE_ROUNDS(4))
FAULT(compute_twentieth_slower, .what = "The peak/compute kernels do a twentieth more work.", MORE_ROUNDS(20))
