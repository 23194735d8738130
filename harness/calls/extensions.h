/*
 * Extensions that some supported headers lack, hide, or declare in another revision. A function's suffix is
 * the first revision with its parameters. Constants have no CL_ in front, so that no header's macro meets
 * them.
 */
#pragma once

#include <CL/cl.h>

/* ---- cl_khr_command_buffer and the extensions on top of it. Their handles are plain pointers here. ---- */

enum {
    INVALID_COMMAND_BUFFER_KHR = -1138,
    INVALID_SYNC_POINT_WAIT_LIST_KHR = -1139,
    INCOMPATIBLE_COMMAND_QUEUE_KHR = -1140,
    INVALID_MUTABLE_COMMAND_KHR = -1141,
};

void *clCreateCommandBufferKHR_0_9_0(cl_uint count, const cl_command_queue *queues,
                                     const cl_ulong *properties, cl_int *error);
void *clRemapCommandBufferKHR_0_9_0(void *commands, cl_bool automatic, cl_uint count,
                                    const cl_command_queue *queues, cl_uint handle_count,
                                    void *const *handles, void **new_handles, cl_int *error);
cl_int clFinalizeCommandBufferKHR_0_9_0(void *commands);
cl_int clRetainCommandBufferKHR_0_9_0(void *commands);
cl_int clReleaseCommandBufferKHR_0_9_0(void *commands);
cl_int clEnqueueCommandBufferKHR_0_9_0(cl_uint count, const cl_command_queue *queues, void *commands,
                                       cl_uint waits, const cl_event *wait_list, cl_event *event);
cl_int clGetCommandBufferInfoKHR_0_9_0(void *commands, cl_uint query, size_t room, void *value, size_t *size);

/* Revision 0.9.5 gave properties to every command. A sync point is a cl_uint. */
#define SYNC_POINTS_AND_HANDLE cl_uint waits, const void *wait_list, cl_uint *point, void **handle
#define WITH_PROPERTIES(name, ...)                                                                           \
    cl_int name(void *commands, cl_command_queue queue, const cl_ulong *properties, __VA_ARGS__)
#define IN_BOTH_REVISIONS(name, ...)                                                                         \
    cl_int name##_0_9_0(void *commands, cl_command_queue queue, __VA_ARGS__);                                \
    WITH_PROPERTIES(name##_0_9_5, __VA_ARGS__)

IN_BOTH_REVISIONS(clCommandBarrierWithWaitListKHR, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandCopyBufferKHR, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                  size_t size, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandCopyBufferRectKHR, cl_mem from, cl_mem to, const size_t *a, const size_t *b,
                  const size_t *region, size_t a_row, size_t a_slice, size_t b_row, size_t b_slice,
                  SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandCopyBufferToImageKHR, cl_mem from, cl_mem to, size_t offset, const size_t *origin,
                  const size_t *region, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandCopyImageKHR, cl_mem from, cl_mem to, const size_t *from_origin,
                  const size_t *origin, const size_t *region, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandCopyImageToBufferKHR, cl_mem from, cl_mem to, const size_t *origin,
                  const size_t *region, size_t offset, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandFillBufferKHR, cl_mem buffer, const void *pattern, size_t period, size_t offset,
                  size_t size, SYNC_POINTS_AND_HANDLE);
IN_BOTH_REVISIONS(clCommandFillImageKHR, cl_mem image, const void *colour, const size_t *origin,
                  const size_t *region, SYNC_POINTS_AND_HANDLE);
WITH_PROPERTIES(clCommandNDRangeKernelKHR_0_9_0, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                const size_t *global, const size_t *local, SYNC_POINTS_AND_HANDLE);
WITH_PROPERTIES(clCommandSVMMemcpyKHR_0_9_5, void *to, const void *from, size_t size, SYNC_POINTS_AND_HANDLE);
WITH_PROPERTIES(clCommandSVMMemFillKHR_0_9_5, void *to, const void *pattern, size_t period, size_t size,
                SYNC_POINTS_AND_HANDLE);

#undef IN_BOTH_REVISIONS
#undef WITH_PROPERTIES
#undef SYNC_POINTS_AND_HANDLE

/* An argument by its index, or execution information by its name. repro/replay.h has both structs too. */
struct dispatch_setting {
    cl_uint which;
    size_t size;
    const void *value;
};

struct dispatch_update {
    void *command;
    cl_uint argument_count, svm_count, exec_info_count, dimensions;
    const struct dispatch_setting *arguments, *svm_arguments, *exec_infos;
    const size_t *offset, *global, *local;
};

cl_int clUpdateMutableCommandsKHR_0_9_2(void *commands, cl_uint count, const cl_uint *types,
                                        const struct dispatch_update *const *updates);
cl_int clGetMutableCommandInfoKHR_0_9_0(void *command, cl_uint query, size_t room, void *value, size_t *size);

/* ---- cl_ext_buffer_device_address ---- */

enum {
    MEM_DEVICE_PRIVATE_ADDRESS_EXT = 0x5000,
    MEM_DEVICE_ADDRESS_EXT = 0x5001,
    KERNEL_EXEC_INFO_DEVICE_PTRS_EXT = 0x5002,
};

cl_int clSetKernelArgDevicePointerEXT_1_0_2(cl_kernel kernel, cl_uint index, cl_ulong address);
