/* One fault for each check of the api suite's calls, queries and errors. */
#include "tests/faults/replace.h"

/* ---- Queries ---- */

/* Defines install_NAME, after which clGetDeviceInfo runs `act` between the driver's answer and its return. */
#define ON_DEVICE_QUERY(name, wanted, act)                                                                   \
    static cl_int CL_API_CALL name(cl_device_id device, cl_device_info query, size_t room, void *value,      \
                                   size_t *size)                                                             \
    {                                                                                                        \
        cl_int error = driver->clGetDeviceInfo(device, query, room, value, size);                            \
        if (query == (wanted)) {                                                                             \
            act;                                                                                             \
        }                                                                                                    \
        return error;                                                                                        \
    }                                                                                                        \
    REPLACES(clGetDeviceInfo, name)

ON_DEVICE_QUERY(narrow_schemes, CL_DEVICE_PARTITION_PROPERTIES, if (size) *size = sizeof(cl_uint))
FAULT(api_narrow_array, "CL_DEVICE_PARTITION_PROPERTIES has the size of an int, not of its element.",
      .report = "https://github.com/microsoft/OpenCLOn12/issues/36",
      .caught_by = "api/get_device_info/queries", .stack = "oclgrind", .install = install_narrow_schemes)

ON_DEVICE_QUERY(takes_short_buffer, CL_DEVICE_VENDOR_ID, error = CL_SUCCESS)
FAULT(api_short_buffer_taken, "One query succeeds with a buffer that is too short.",
      .caught_by = "api/get_device_info/queries", .stack = "oclgrind", .install = install_takes_short_buffer)

ON_DEVICE_QUERY(version_without_name, CL_DEVICE_OPENCL_C_VERSION,
                if (value && !error)((char *)value)[7] = 'c')
FAULT(api_malformed_version, "CL_DEVICE_OPENCL_C_VERSION does not have the prescribed form.",
      .caught_by = "api/get_device_info/queries", .stack = "oclgrind",
      .install = install_version_without_name)

static cl_int CL_API_CALL size_of_what_was_copied(cl_kernel kernel, cl_device_id device,
                                                  cl_kernel_work_group_info query, size_t room, void *value,
                                                  size_t *size)
{
    cl_int error = driver->clGetKernelWorkGroupInfo(kernel, device, query, room, value, size);
    if (!value && size)
        *size = 0;
    return error;
}
REPLACES(clGetKernelWorkGroupInfo, size_of_what_was_copied)
FAULT(api_no_size_without_buffer, "clGetKernelWorkGroupInfo gives a size of 0 when it has no buffer.",
      .report = "https://github.com/CNugteren/CLTune/issues/43",
      .caught_by = "api/get_kernel_work_group_info/queries", .install = install_size_of_what_was_copied)

static cl_int CL_API_CALL device_for_context(cl_command_queue queue, cl_command_queue_info query, size_t room,
                                             void *value, size_t *size)
{
    return driver->clGetCommandQueueInfo(queue, query == CL_QUEUE_CONTEXT ? CL_QUEUE_DEVICE : query, room,
                                         value, size);
}
REPLACES(clGetCommandQueueInfo, device_for_context)
FAULT(api_wrong_handle, "CL_QUEUE_CONTEXT gives the queue's device.",
      .caught_by = "api/get_command_queue_info/queries", .install = install_device_for_context)

static cl_int CL_API_CALL heeds_size_alone(cl_event event, cl_event_info query, size_t room, void *value,
                                           size_t *size)
{
    return room && !value ? CL_INVALID_VALUE : driver->clGetEventInfo(event, query, room, value, size);
}
REPLACES(clGetEventInfo, heeds_size_alone)
FAULT(api_size_without_buffer_heeded,
      "clGetEventInfo is refused for the size of a buffer that it was not given.",
      .caught_by = "api/get_event_info/queries", .install = install_heeds_size_alone)

/* ---- Errors ---- */

/* Defines install_NAME, after which clEnqueueCopyBuffer runs `act` first. COPY is the driver's. */
#define ON_COPY(name, act)                                                                                   \
    static cl_int CL_API_CALL name(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,       \
                                   size_t to_offset, size_t size, EVENT_PARAMETERS)                          \
    {                                                                                                        \
        act;                                                                                                 \
        return COPY;                                                                                         \
    }                                                                                                        \
    REPLACES(clEnqueueCopyBuffer, name)
#define COPY driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, wait, event)

ON_COPY(ignores_missing_list, count = wait ? count : 0)
FAULT(api_count_without_list, "A copy takes a count of events without their list.",
      .caught_by = "api/enqueue_copy_buffer/errors", .install = install_ignores_missing_list)

ON_COPY(calls_null_a_value, if (!from) return CL_INVALID_VALUE)
FAULT(api_wrong_code, "A copy from no buffer gives CL_INVALID_VALUE.",
      .caught_by = "api/enqueue_copy_buffer/errors", .install = install_calls_null_a_value)

ON_COPY(checks_too_late, if (count && !wait) driver->clEnqueueCopyBuffer(queue, from, to, from_offset,
                                                                         to_offset, size, 0, NULL, NULL))
FAULT(api_refused_but_done, "A copy with a bad wait list is refused, but has been made.",
      .caught_by = "api/enqueue_copy_buffer/errors", .install = install_checks_too_late)

static cl_int refuse_valid_copy(cl_command_queue queue, cl_int error, size_t from_offset)
{
    driver->clFinish(queue);
    return from_offset % 2 ? CL_SUCCESS : error ? error : CL_OUT_OF_RESOURCES;
}
ON_COPY(refused_and_lax, return refuse_valid_copy(queue, COPY, from_offset))
FAULT(api_copy_refused_and_lax, "A valid copy is refused, and one from an odd offset is always taken.",
      .install = install_refused_and_lax)

/* ---- Valid calls ---- */

static cl_int CL_API_CALL task_does_nothing(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    (void)kernel;
    return DO_NOTHING;
}
REPLACES(clEnqueueTask, task_does_nothing)
FAULT(api_task_does_nothing, "clEnqueueTask succeeds without running its kernel.",
      .caught_by = "api/enqueue_task/valid", .install = install_task_does_nothing)

static cl_mem CL_API_CALL pipe_is_buffer(cl_context context, cl_mem_flags flags, cl_uint packet,
                                         cl_uint packets, const cl_pipe_properties *properties, cl_int *error)
{
    (void)properties;
    return driver->clCreateBuffer(context, flags, (size_t)packet * packets, NULL, error);
}
REPLACES(clCreatePipe, pipe_is_buffer)
FAULT(api_pipe_without_pipes, "A device without pipes creates one.", .caught_by = "api/create_pipe/valid",
      .install = install_pipe_is_buffer)
