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

static cl_mem parent_of(cl_mem buffer)
{
    cl_mem parent = NULL;
    driver->clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
    return parent;
}

static cl_int CL_API_CALL read_rect_of_parent(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                              const size_t *origin, const size_t *host_origin,
                                              const size_t *region, size_t row, size_t slice, size_t host_row,
                                              size_t host_slice, void *data, EVENT_PARAMETERS)
{
    cl_mem parent = parent_of(buffer);
    return driver->clEnqueueReadBufferRect(queue, parent ? parent : buffer, blocking, origin, host_origin,
                                           region, row, slice, host_row, host_slice, data, count, wait,
                                           event);
}
REPLACES(clEnqueueReadBufferRect, read_rect_of_parent)
FAULT(buffer_rect_sub_origin, .what = "A rectangular read forgets where a sub-buffer starts.",
      .report = BEIGNET("385ddca3e7c4"), .caught_by = "buffer/rect/read/sub_buffer",
      .install = install_read_rect_of_parent)

static cl_int CL_API_CALL write_rect_one_row(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                             const size_t *origin, const size_t *host_origin,
                                             const size_t *region, size_t row, size_t slice, size_t host_row,
                                             size_t host_slice, const void *data, EVENT_PARAMETERS)
{
    const size_t one_row[3] = { region[0], 1, 1 };
    return driver->clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin,
                                            row ? region : one_row, row, slice, host_row, host_slice, data,
                                            count, wait, event);
}
REPLACES(clEnqueueWriteBufferRect, write_rect_one_row)
FAULT(buffer_rect_zero_pitch,
      .what = "A rectangular write takes a row pitch of 0 at its word, and so fills one row.",
      .report = CLVK("e0630327e3fd"), .caught_by = "buffer/rect/write/packed",
      .install = install_write_rect_one_row)

static cl_int CL_API_CALL copy_between_siblings(cl_command_queue queue, cl_mem from, cl_mem to,
                                                size_t from_offset, size_t to_offset, size_t size,
                                                EVENT_PARAMETERS)
{
    cl_int error =
        driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, wait, event);
    return error == CL_MEM_COPY_OVERLAP && from != to ? DO_NOTHING : error;
}
REPLACES(clEnqueueCopyBuffer, copy_between_siblings)
FAULT(buffer_sibling_overlap, .what = "A copy between overlapping parts of two sub-buffers is not refused.",
      .report = POCL("734ed6e9bd25"), .caught_by = "buffer/error/copy/sibling_overlap",
      .install = install_copy_between_siblings)

static void *CL_API_CALL map_start_for_writing(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                               cl_map_flags flags, size_t offset, size_t size,
                                               EVENT_PARAMETERS, cl_int *error)
{
    if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
        offset = 0;
    return driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, count, wait, event,
                                      error);
}
REPLACES(clEnqueueMapBuffer, map_start_for_writing)
FAULT(buffer_unmap_offset,
      .what = "What is written to an invalidated mapping lands at the start of the buffer.",
      .report = POCL("4a420b4a26bb"), .caught_by = "buffer/map_invalidate/align16",
      .install = install_map_start_for_writing)

static cl_command_queue flushed;

static cl_int CL_API_CALL notice_flush(cl_command_queue queue)
{
    flushed = queue;
    return driver->clFlush(queue);
}

static cl_int CL_API_CALL finish_unless_flushed(cl_command_queue queue)
{
    const bool handed_over = queue == flushed;
    flushed = NULL;
    return handed_over ? CL_SUCCESS : driver->clFinish(queue);
}

static void install_early_finish(cl_icd_dispatch *table)
{
    table->clFlush = notice_flush;
    table->clFinish = finish_unless_flushed;
}

FAULT(buffer_finish_after_flush, .what = "After clFlush, clFinish finds nothing left to wait for.",
      .report = CLVK("68b32d7207a2"), .caught_by = "buffer/order/wait/flush_and_finish",
      .install = install_early_finish)

static cl_int CL_API_CALL read_unless_host_memory(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                  size_t offset, size_t size, void *data, EVENT_PARAMETERS)
{
    if (flags_of(buffer) & CL_MEM_USE_HOST_PTR)
        return CL_INVALID_OPERATION;
    return driver->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, count, wait, event);
}
REPLACES(clEnqueueReadBuffer, read_unless_host_memory)
FAULT(buffer_host_memory_unread, .what = "A buffer that lies in the application's memory cannot be read.",
      .report = BEIGNET("6560fe7f774d"), .caught_by = "buffer/flags/use_host_ptr/read",
      .install = install_read_unless_host_memory)
