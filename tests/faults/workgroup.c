#include "tests/faults/fault.h"

FAULT(workgroup_loop_limit, .what = "A loop ends silently after 65535 iterations.",
      .caught_by = "workgroup/language/long_loop", .find = "i < 100000 + a % 100000",
      .replace = "i < 100000 + a % 100000 && i < 65535")

FAULT(workgroup_mixed_offsets, .what = "The third dimension is told the global offset of the second.",
      .caught_by = "workgroup/ids/offset", .find = "= get_global_offset(dimension)",
      .replace = "= get_global_offset(dimension == 2 ? 1 : dimension)")

FAULT(workgroup_dropped_barrier, .what = "The barrier between a read and the next write is dropped.",
      .caught_by = "workgroup/barrier/straight/global", .find = "value = boxes[from];\n    BARRIER;",
      .replace = "value = boxes[from];")

FAULT(workgroup_rounded_stride, .what = "A strided copy to global memory rounds a stride of 3 up to 4.",
      .caught_by = "workgroup/async_strided_copy/u8", .find = "local_from, count, stride,",
      .replace = "local_from, count - (stride == 3) * 4, stride + (stride == 3),")

static cl_int CL_API_CALL enqueue_16_bit_groups(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                const size_t *offset, const size_t *global,
                                                const size_t *local, cl_uint wait_count,
                                                const cl_event *wait_list, cl_event *event)
{
    size_t cut[3];
    for (cl_uint i = 0; i < dimensions; i++)
        cut[i] = i == 2 && local && global[i] / local[i] > 65535 ? 65535 * local[i] : global[i];
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, cut, local, wait_count,
                                          wait_list, event);
}

static void limit_groups(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_16_bit_groups;
}

FAULT(workgroup_dropped_groups, .what = "Groups past 65535 in the third dimension never run.",
      .caught_by = "workgroup/ids/many_groups", .install = limit_groups)
