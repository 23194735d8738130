/*
 * Right drivers for devices unlike the host: see tests/e2e/test_small_gpus.py. Each calls itself a GPU, but
 * for the fast one.
 */
#include "tests/faults/replace.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

static cl_device_type claimed_type = CL_DEVICE_TYPE_GPU;
static cl_ulong memory_size = (cl_ulong)4 << 30;
static atomic_size_t memory_used;

static cl_int CL_API_CALL describe_device(cl_device_id device, cl_device_info query, size_t size, void *value,
                                          size_t *needed)
{
    const cl_int error = driver->clGetDeviceInfo(device, query, size, value, needed);
    if (error != CL_SUCCESS || !value)
        return error;
    if (query == CL_DEVICE_TYPE)
        *(cl_device_type *)value = claimed_type;
    if (query == CL_DEVICE_MAX_COMPUTE_UNITS)
        *(cl_uint *)value = 4;
    if (query == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)
        *(cl_ulong *)value = 1 << 20;
    if (query == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)value = memory_size;
    if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE && memory_size / 2 < *(cl_ulong *)value)
        *(cl_ulong *)value = memory_size / 2;
    return error;
}
REPLACES(clGetDeviceInfo, describe_device)

/* ---- Little memory ---- */

static void CL_CALLBACK return_memory(cl_mem buffer, void *size)
{
    (void)buffer;
    memory_used -= (uintptr_t)size;
}

static cl_mem CL_API_CALL create_within_memory(cl_context context, cl_mem_flags flags, size_t size,
                                               void *host, cl_int *error)
{
    if (memory_used + size > memory_size) {
        if (error)
            *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    cl_mem buffer = driver->clCreateBuffer(context, flags, size, host, error);
    if (buffer) {
        memory_used += size;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        driver->clSetMemObjectDestructorCallback(buffer, return_memory, (void *)(uintptr_t)size);
    }
    return buffer;
}

static void limit_memory(cl_icd_dispatch *table, cl_ulong size)
{
    memory_size = size;
    install_describe_device(table);
    table->clCreateBuffer = create_within_memory;
}

static void install_small_memory(cl_icd_dispatch *table)
{
    limit_memory(table, 24 << 20);
}
FAULT(small_memory, .what = "A GPU has 24 MiB, and refuses to allocate more.",
      .install = install_small_memory)

/* ---- The outcome of the trial of speed, whatever the host is ---- */

ON_LAUNCH(skip_speed_trial, if (kernel_named(kernel, "speed_trial")) return DO_NOTHING)

static void install_fast_cpu(cl_icd_dispatch *table)
{
    claimed_type = CL_DEVICE_TYPE_CPU;
    install_describe_device(table);
    install_skip_speed_trial(table);
}
FAULT(fast_cpu, .what = "A CPU finishes the trial of its speed at once.", .install = install_fast_cpu)

ON_LAUNCH(delay_speed_trial, if (kernel_named(kernel, "speed_trial")) usleep(10000))

static void install_modest_gpu(cl_icd_dispatch *table)
{
    install_describe_device(table);
    install_delay_speed_trial(table);
}
FAULT(modest_gpu, .what = "A GPU with ample memory is slow in the trial of its speed.",
      .install = install_modest_gpu)

static void install_fast_with_small_memory(cl_icd_dispatch *table)
{
    install_small_memory(table);
    install_skip_speed_trial(table);
}
FAULT(fast_with_small_memory, .what = "A GPU of 24 MiB finishes the trial of its speed at once.",
      .install = install_fast_with_small_memory)

/* ---- Slow. A launch's time follows from its size, so a busy host cannot make the watchdog fire. ---- */

enum { ITEM_MICROSECONDS = 8, WATCHDOG_MICROSECONDS = 500000, ROUNDS_ARGUMENT = 5 };

static struct {
    cl_kernel kernel;
    cl_uint rounds;
} computes[16];

/* The rounds that this peak_compute kernel was last given. */
static cl_uint *rounds_of(cl_kernel kernel)
{
    size_t i = 0;
    while (i + 1 < sizeof computes / sizeof *computes && computes[i].kernel && computes[i].kernel != kernel)
        i++;
    computes[i].kernel = kernel;
    return &computes[i].rounds;
}

static cl_int CL_API_CALL notice_rounds(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (index == ROUNDS_ARGUMENT && kernel_named(kernel, "peak_compute"))
        memcpy(rounds_of(kernel), value, sizeof(cl_uint));
    return driver->clSetKernelArg(kernel, index, size, value);
}

static uint64_t volume(cl_uint dimensions, const size_t *sizes)
{
    uint64_t product = 1;
    for (cl_uint i = 0; i < dimensions; i++)
        product *= sizes[i];
    return product;
}

static bool outlasts_watchdog(cl_kernel kernel, cl_uint dimensions, const size_t *global)
{
    uint64_t time = ITEM_MICROSECONDS * volume(dimensions, global);
    if (kernel_named(kernel, "peak_compute"))
        time *= *rounds_of(kernel);
    if (time > WATCHDOG_MICROSECONDS)
        return true;
    usleep((useconds_t)time);
    return false;
}
ON_LAUNCH(watchdog, if (outlasts_watchdog(kernel, dimensions, global)) return CL_OUT_OF_RESOURCES)

/* The driver's timestamps leave out the delay, so there are none, and clvet uses the host's clock. */
static cl_int CL_API_CALL no_timestamp(cl_event event, cl_profiling_info moment, size_t size, void *value,
                                       size_t *needed)
{
    const cl_int error = driver->clGetEventProfilingInfo(event, moment, size, value, needed);
    if (error == CL_SUCCESS && value)
        *(cl_ulong *)value = 0;
    return error;
}

static void install_slow_gpu(cl_icd_dispatch *table)
{
    limit_memory(table, 256 << 20);
    install_watchdog(table);
    table->clSetKernelArg = notice_rounds;
    table->clGetEventProfilingInfo = no_timestamp;
}
FAULT(slow_gpu,
      .what = "A GPU of 256 MiB takes 8 microseconds a work-item, and refuses a launch of over 500 ms, where "
              "Panfrost would reset it.",
      .install = install_slow_gpu)

/* ---- Slow for long runs. Only the first few commands of a size take their time, which is all that a trial
 * sees. ---- */

enum { LONG_RUN_ITEM_NANOSECONDS = 2000, BYTE_NANOSECONDS = 20, TIMED_REPEATS = 6 };

static bool is_too_long(uint64_t nanoseconds)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        uint64_t nanoseconds;
        unsigned repeats;
    } seen[256];
    if (nanoseconds / 1000 > WATCHDOG_MICROSECONDS)
        return true;
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i + 1 < sizeof seen / sizeof *seen && seen[i].repeats && seen[i].nanoseconds != nanoseconds)
        i++;
    seen[i].nanoseconds = nanoseconds;
    const bool is_timed = seen[i].repeats++ < TIMED_REPEATS;
    pthread_mutex_unlock(&lock);
    if (is_timed)
        usleep((useconds_t)(nanoseconds / 1000));
    return false;
}

ON_LAUNCH(long_run_watchdog,
          if (is_too_long(volume(dimensions, global) * LONG_RUN_ITEM_NANOSECONDS)) return CL_OUT_OF_RESOURCES)

static cl_int CL_API_CALL copy_slowly(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    if (is_too_long((uint64_t)size * BYTE_NANOSECONDS))
        return CL_OUT_OF_RESOURCES;
    return driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, wait, event);
}

static cl_int CL_API_CALL fill_slowly(cl_command_queue queue, cl_mem image, const void *colour,
                                      const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    if (is_too_long(volume(3, region) * sizeof(cl_uchar4) * BYTE_NANOSECONDS))
        return CL_OUT_OF_RESOURCES;
    return driver->clEnqueueFillImage(queue, image, colour, origin, region, count, wait, event);
}

static void install_long_run_gpu(cl_icd_dispatch *table)
{
    install_describe_device(table);
    install_long_run_watchdog(table);
    table->clEnqueueCopyBuffer = copy_slowly;
    table->clEnqueueFillImage = fill_slowly;
    table->clGetEventProfilingInfo = no_timestamp;
}
FAULT(
    long_run_gpu,
    .what =
        "A GPU takes 2 microseconds a work-item, moves 50 MB a second, and refuses a command of over 500 ms.",
    .install = install_long_run_gpu)
