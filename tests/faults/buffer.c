/* Defects in one path of a runtime's buffer commands. */
#include "tests/faults/replace.h"

static cl_int CL_API_CALL copy_without_tail(cl_command_queue queue, cl_mem from, cl_mem to,
                                            size_t from_offset, size_t to_offset, size_t size,
                                            EVENT_PARAMETERS)
{
    if (from_offset % 16 == 13 && to_offset % 16 == 6 && size > 16)
        size -= size % 4;
    return driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, wait, event);
}
REPLACES(clEnqueueCopyBuffer, copy_without_tail)
FAULT(buffer_copy_tail, .what = "For one pair of unaligned offsets, a copy leaves out its last partial word.",
      .caught_by = "buffer/copy/align1/align1", .install = install_copy_without_tail)

static cl_int CL_API_CALL fill_whole_words(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                           size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    if (pattern_size == 2 && offset % 4 == 0)
        size += size % 4;
    return driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, count, wait,
                                       event);
}
REPLACES(clEnqueueFillBuffer, fill_whole_words)
FAULT(buffer_fill_overrun, .what = "A fill with a 2-byte pattern rounds its size up to whole words.",
      .caught_by = "buffer/fill/pattern2", .install = install_fill_whole_words)

static cl_int CL_API_CALL rect_with_one_slice_pitch(cl_command_queue queue, cl_mem from, cl_mem to,
                                                    const size_t *from_origin, const size_t *to_origin,
                                                    const size_t *region, size_t from_row, size_t from_slice,
                                                    size_t to_row, size_t to_slice, EVENT_PARAMETERS)
{
    if (from_origin[2] == 0)
        from_slice = 0;
    return driver->clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row,
                                           from_slice, to_row, to_slice, count, wait, event);
}
REPLACES(clEnqueueCopyBufferRect, rect_with_one_slice_pitch)
FAULT(buffer_rect_slice_pitch,
      .what = "A rectangular copy from the first slice ignores the source's slice pitch.",
      .caught_by = "buffer/rect/copy/align4", .install = install_rect_with_one_slice_pitch)

static cl_int CL_API_CALL write_at_short_offset(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                size_t offset, size_t size, const void *data,
                                                EVENT_PARAMETERS)
{
    return driver->clEnqueueWriteBuffer(queue, buffer, blocking, offset % 4096 ? offset & 0xFFFFFF : offset,
                                        size, data, count, wait, event);
}
REPLACES(clEnqueueWriteBuffer, write_at_short_offset)
FAULT(buffer_offset_truncated, .what = "A write that is not page-aligned keeps 24 bits of its offset.",
      .caught_by = "buffer/large/write/offset", .install = install_write_at_short_offset)

static cl_int CL_API_CALL read_complete_early(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                              size_t offset, size_t size, void *data, EVENT_PARAMETERS)
{
    if (count == 1 && event) {
        cl_context context;
        driver->clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL);
        *event = driver->clCreateUserEvent(context, NULL);
        driver->clSetUserEventStatus(*event, CL_COMPLETE);
        event = NULL;
    }
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, count, wait, event);
}
REPLACES(clEnqueueReadBuffer, read_complete_early)
FAULT(buffer_event_early, .what = "A read that waits for a single event is called complete at once.",
      .caught_by = "buffer/order/out_of_order/events", .install = install_read_complete_early)

static cl_int CL_API_CALL fill_with_half_pattern(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                                 size_t pattern_size, size_t offset, size_t size,
                                                 EVENT_PARAMETERS)
{
    return driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size == 128 ? 64 : pattern_size,
                                       offset, size, count, wait, event);
}
REPLACES(clEnqueueFillBuffer, fill_with_half_pattern)
FAULT(buffer_fill_long_pattern, .what = "A fill uses only the first half of a 128-byte pattern.",
      .caught_by = "buffer/fill/pattern128", .install = install_fill_with_half_pattern)

static cl_mem CL_API_CALL sub_buffer_rounded_down(cl_mem parent, cl_mem_flags flags,
                                                  cl_buffer_create_type type, const void *info, cl_int *error)
{
    cl_buffer_region region = *(const cl_buffer_region *)info;
    region.origin -= region.origin % 4096;
    return driver->clCreateSubBuffer(parent, flags, type, &region, error);
}
REPLACES(clCreateSubBuffer, sub_buffer_rounded_down)
FAULT(buffer_sub_origin,
      .what = "A sub-buffer's origin is rounded down to a coarser alignment than the device reports.",
      .caught_by = "buffer/sub_buffer/plain/write", .install = install_sub_buffer_rounded_down)
