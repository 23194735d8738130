/* Faults of lifetimes, events and threads. Those that name no test are for tests/e2e/test_api_themes.py. */
#include "tests/faults/replace.h"

#include <stdatomic.h>
#include <time.h>

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);

static void sleep_milliseconds(long milliseconds)
{
    nanosleep(&(struct timespec){ .tv_nsec = milliseconds * 1000000 }, NULL);
}

/* ---- Lifetimes ---- */

static cl_int CL_API_CALL short_count(cl_sampler sampler, cl_sampler_info query, size_t size, void *value,
                                      size_t *needed)
{
    const cl_int error = driver->clGetSamplerInfo(sampler, query, size, value, needed);
    if (!error && value && query == CL_SAMPLER_REFERENCE_COUNT)
        *(cl_uint *)value &= 0xFFFF;
    return error;
}
REPLACES(clGetSamplerInfo, short_count)
FAULT(api_count_of_16_bits, "A sampler's reference count has 16 bits.", .caught_by = "api/lifetimes/counts",
      .costly = true, .install = install_short_count)

/* Whatever is still to run on it sees other contents. */
static cl_int CL_API_CALL free_at_once(cl_mem memory)
{
    size_t size = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    cl_context context = NULL;
    cl_device_id device = NULL;
    driver->clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    driver->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_command_queue queue = driver->clCreateCommandQueue(context, device, 0, NULL);
    driver->clEnqueueFillBuffer(queue, memory, &(char){ 0 }, 1, 0, size, 0, NULL, NULL);
    driver->clFinish(queue);
    driver->clReleaseCommandQueue(queue);
    return driver->clReleaseMemObject(memory);
}
REPLACES(clReleaseMemObject, free_at_once)
FAULT(api_buffer_freed_at_once, "A released buffer is reused before its commands have run.",
      .caught_by = "api/lifetimes/orders", .costly = true, .install = install_free_at_once)

static cl_int CL_API_CALL forget_name(cl_kernel kernel, cl_kernel_info query, size_t size, void *value,
                                      size_t *needed)
{
    cl_program program = NULL;
    cl_uint count = 0;
    driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    driver->clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof count, &count, NULL);
    const cl_int error = driver->clGetKernelInfo(kernel, query, size, value, needed);
    if (!error && value && query == CL_KERNEL_FUNCTION_NAME && count == 1)
        *(char *)value = '?';
    return error;
}
REPLACES(clGetKernelInfo, forget_name)
FAULT(api_name_dies_with_program, "A kernel's name is freed when its program is released.",
      .caught_by = "api/lifetimes/kept_alive", .stack = "pocl7", .costly = true,
      .install = install_forget_name)

static cl_int CL_API_CALL swap_destructors(cl_mem memory, memory_callback callback, void *data)
{
    static struct {
        cl_mem memory;
        void *data;
        int seen;
    } first;
    if (first.memory != memory)
        first.seen = 0;
    first.memory = memory;
    if (++first.seen == 2) {
        first.data = data;
        return CL_SUCCESS;
    }
    const cl_int error = driver->clSetMemObjectDestructorCallback(memory, callback, data);
    if (first.seen == 3)
        driver->clSetMemObjectDestructorCallback(memory, callback, first.data);
    return error;
}
REPLACES(clSetMemObjectDestructorCallback, swap_destructors)
FAULT(api_destructors_out_of_order,
      "The second and third destructors of an object are called in the order in which they were set.",
      .caught_by = "api/lifetimes/destructors", .costly = true, .install = install_swap_destructors)

static cl_int CL_API_CALL keep_sampler(cl_sampler sampler)
{
    (void)sampler;
    return CL_SUCCESS;
}
REPLACES(clReleaseSampler, keep_sampler)
FAULT(api_samplers_leak, "Samplers are never deleted.", .caught_by = "api/lifetimes/leaks",
      .install = install_keep_sampler)

/* ---- Events ---- */

static cl_int CL_API_CALL short_wait_list(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                          size_t offset, size_t size, void *host, EVENT_PARAMETERS)
{
    return driver->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, count < 256 ? count : 256,
                                       wait, event);
}
REPLACES(clEnqueueReadBuffer, short_wait_list)
FAULT(api_wait_list_cut, "A read waits for only the first 256 events of its list.",
      .caught_by = "api/events/user", .costly = true, .install = install_short_wait_list)

static cl_int CL_API_CALL copy_ignoring_other_queues(cl_command_queue queue, cl_mem from, cl_mem to,
                                                     size_t from_offset, size_t to_offset, size_t size,
                                                     EVENT_PARAMETERS)
{
    cl_command_queue other = NULL;
    if (count)
        driver->clGetEventInfo(*wait, CL_EVENT_COMMAND_QUEUE, sizeof other, &other, NULL);
    const bool waits = !other || other == queue;
    return driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, waits ? count : 0,
                                       waits ? wait : NULL, event);
}
REPLACES(clEnqueueCopyBuffer, copy_ignoring_other_queues)
FAULT(api_other_queue_ignored, "A copy does not wait for another queue's event.",
      .caught_by = "api/events/chains", .costly = true, .install = install_copy_ignoring_other_queues)

static void install_barrier_as_marker(cl_icd_dispatch *table)
{
    table->clEnqueueBarrierWithWaitList = driver->clEnqueueMarkerWithWaitList;
}
FAULT(api_barrier_is_marker, "A barrier blocks no later command.", .install = install_barrier_as_marker)

static cl_int CL_API_CALL wait_for_last(cl_uint count, const cl_event *events)
{
    return driver->clWaitForEvents(1, events + count - 1);
}
REPLACES(clWaitForEvents, wait_for_last)
FAULT(api_waits_for_last_event, "clWaitForEvents waits for only the last event of its list.",
      .caught_by = "api/events/finish", .install = install_wait_for_last)

static cl_int CL_API_CALL status_goes_back(cl_event event, cl_event_info query, size_t size, void *value,
                                           size_t *needed)
{
    static _Thread_local unsigned asked;
    const cl_int error = driver->clGetEventInfo(event, query, size, value, needed);
    if (!error && value && query == CL_EVENT_COMMAND_EXECUTION_STATUS && ++asked % 7 == 0)
        *(cl_int *)value = CL_QUEUED;
    return error;
}
REPLACES(clGetEventInfo, status_goes_back)
FAULT(api_status_goes_back, "Now and then an event's status reads as CL_QUEUED.",
      .caught_by = "api/events/status", .costly = true, .install = install_status_goes_back)

static cl_int CL_API_CALL stays_queued(cl_event event, cl_event_info query, size_t size, void *value,
                                       size_t *needed)
{
    const cl_int error = driver->clGetEventInfo(event, query, size, value, needed);
    if (!error && value && query == CL_EVENT_COMMAND_EXECUTION_STATUS)
        *(cl_int *)value = CL_QUEUED;
    return error;
}
REPLACES(clGetEventInfo, stays_queued)
FAULT(api_never_submitted, "A flushed command stays queued.", .caught_by = "api/events/flush", .costly = true,
      .install = install_stays_queued)

static cl_int CL_API_CALL call_back_early(cl_event event, cl_int status, event_callback callback, void *data)
{
    callback(event, status, data);
    return CL_SUCCESS;
}
REPLACES(clSetEventCallback, call_back_early)
FAULT(api_callback_at_once, "A callback is called as soon as it is set.", .install = install_call_back_early)

static cl_int CL_API_CALL complete_instead(cl_event event, cl_int status)
{
    (void)status;
    return driver->clSetUserEventStatus(event, CL_COMPLETE);
}
REPLACES(clSetUserEventStatus, complete_instead)
FAULT(api_failure_is_success, "A user event that is set to an error completes.",
      .install = install_complete_instead)

static _Thread_local bool setting_status;

static cl_int CL_API_CALL set_under_lock(cl_event event, cl_int status)
{
    if (setting_status)
        stall();
    setting_status = true;
    const cl_int error = driver->clSetUserEventStatus(event, status);
    setting_status = false;
    return error;
}
REPLACES(clSetUserEventStatus, set_under_lock)
FAULT(api_callback_deadlocks,
      "Setting a user event from the callback of another waits for a lock that the thread holds.",
      .install = install_set_under_lock)

static cl_int CL_API_CALL stamps_in_microseconds(cl_event event, cl_profiling_info query, size_t size,
                                                 void *value, size_t *needed)
{
    const cl_int error = driver->clGetEventProfilingInfo(event, query, size, value, needed);
    if (!error && value)
        *(cl_ulong *)value /= 1000;
    return error;
}
REPLACES(clGetEventProfilingInfo, stamps_in_microseconds)
FAULT(api_stamps_in_microseconds, "Timestamps count microseconds.", .install = install_stamps_in_microseconds)

static cl_int CL_API_CALL no_submit_stamp(cl_event event, cl_profiling_info query, size_t size, void *value,
                                          size_t *needed)
{
    const cl_int error = driver->clGetEventProfilingInfo(event, query, size, value, needed);
    if (!error && value && query == CL_PROFILING_COMMAND_SUBMIT)
        *(cl_ulong *)value = 0;
    return error;
}
REPLACES(clGetEventProfilingInfo, no_submit_stamp)
FAULT(api_no_submit_stamp, "The time of submission is 0.", .install = install_no_submit_stamp)

/* ---- Threads ---- */

static cl_context CL_API_CALL slow_first_context(
    const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    static atomic_int inside;
    const bool alone = inside++ == 0;
    sleep_milliseconds(100);
    inside--;
    if (alone)
        return driver->clCreateContext(properties, count, devices, notify, data, error);
    *error = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}
REPLACES(clCreateContext, slow_first_context)
FAULT(api_one_context_at_a_time, "A context is refused while another thread makes one.",
      .caught_by = "api/threads/contexts", .costly = true, .install = install_slow_first_context)

static cl_int CL_API_CALL unready_while_starting(cl_device_id device, cl_device_info query, size_t size,
                                                 void *value, size_t *needed)
{
    static atomic_bool begun, ready;
    if (!atomic_exchange(&begun, true)) {
        sleep_milliseconds(200);
        ready = true;
    }
    return ready ? driver->clGetDeviceInfo(device, query, size, value, needed) : CL_INVALID_DEVICE;
}
REPLACES(clGetDeviceInfo, unready_while_starting)
FAULT(api_start_unguarded, "While one thread starts the driver, the others find its device invalid.",
      .install = install_unready_while_starting)

static cl_int CL_API_CALL build_with_shared_options(cl_program program, cl_uint count,
                                                    const cl_device_id *devices, const char *options,
                                                    void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    static const char *_Atomic latest;
    latest = options;
    sleep_milliseconds(100);
    return driver->clBuildProgram(program, count, devices, latest, notify, data);
}
REPLACES(clBuildProgram, build_with_shared_options)
FAULT(api_options_are_global, "A build takes the options of the latest one to begin.",
      .caught_by = "api/threads/builds", .costly = true, .install = install_build_with_shared_options)

/* Whether another thread is in the same call. The pause makes that likely on one core too. */
static bool collides(void)
{
    static atomic_int inside;
    const bool alone = inside++ == 0;
    nanosleep(&(struct timespec){ .tv_nsec = 20000 }, NULL);
    inside--;
    return !alone;
}

ON_LAUNCH(lost_launch, if (collides()) return DO_NOTHING)
FAULT(api_launch_lost, "A launch is lost when two threads enqueue at once.",
      .caught_by = "api/threads/launches", .costly = true, .install = install_lost_launch)

static cl_int CL_API_CALL lose_write(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                     size_t size, const void *host, EVENT_PARAMETERS)
{
    return collides()
               ? DO_NOTHING
               : driver->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, count, wait, event);
}
REPLACES(clEnqueueWriteBuffer, lose_write)
FAULT(api_write_lost, "A write is lost when two threads enqueue at once.",
      .caught_by = "api/threads/transfers", .install = install_lose_write)

static cl_int CL_API_CALL lose_release(cl_kernel kernel)
{
    return collides() ? CL_SUCCESS : driver->clReleaseKernel(kernel);
}
REPLACES(clReleaseKernel, lose_release)
FAULT(api_release_lost, "A kernel's reference count is not atomic.", .caught_by = "api/threads/releases",
      .costly = true, .install = install_lose_release)

static cl_int CL_API_CALL lose_callback(cl_event event, cl_int status, event_callback callback, void *data)
{
    return collides() ? CL_SUCCESS : driver->clSetEventCallback(event, status, callback, data);
}
REPLACES(clSetEventCallback, lose_callback)
FAULT(api_callback_lost, "A callback is lost when two threads set one at once.",
      .caught_by = "api/threads/events", .costly = true, .install = install_lose_callback)
