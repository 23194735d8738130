#include "tests/faults/replace.h"

#include <string.h>

FAULT(workgroup_loop_limit, .what = "A loop ends silently after 65535 iterations.",
      .report = "https://github.com/ggml-org/llama.cpp/pull/13813",
      .caught_by = "workgroup/language/long_loop", .find = "i < 100000 + a % 100000",
      .replace = "i < 100000 + a % 100000 && i < 65535")

FAULT(workgroup_mixed_offsets, .what = "The third dimension is told the global offset of the second.",
      .caught_by = "workgroup/ids/offset", .find = "= get_global_offset(dimension)",
      .replace = "= get_global_offset(dimension == 2 ? 1 : dimension)")

FAULT(workgroup_dropped_barrier, .what = "The barrier between a read and the next write is dropped.",
      .report = POCL("8fa40e98a381"), .caught_by = "workgroup/barrier/straight/global",
      .find = "value = boxes[from];\n    BARRIER;", .replace = "value = boxes[from];")

FAULT(workgroup_all_is_none, .what = "work_group_all is the negation of work_group_any.",
      .report = POCL("672c07444054"), .caught_by = "workgroup/all/i32", .stack = "pocl7",
      .prelude = "#define work_group_all !work_group_any")

FAULT(workgroup_rounded_stride, .what = "A strided copy to global memory rounds a stride of 3 up to 4.",
      .caught_by = "workgroup/async_strided_copy/u8", .find = "local_from, count, stride,",
      .replace = "local_from, count - (stride == 3) * 4, stride + (stride == 3),")

static const size_t *with_16_bit_depth(cl_uint dimensions, const size_t *global, const size_t *local)
{
    static _Thread_local size_t cut[3];
    if (dimensions < 3 || !local || global[2] / local[2] <= 65535)
        return global;
    memcpy(cut, (size_t[]){ global[0], global[1], 65535 * local[2] }, sizeof cut);
    return cut;
}
ON_LAUNCH(limit_groups, global = with_16_bit_depth(dimensions, global, local))
FAULT(workgroup_dropped_groups, .what = "Groups past 65535 in the third dimension never run.",
      .caught_by = "workgroup/ids/many_groups", .install = install_limit_groups)

static const size_t *offset_of_first_launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                            const size_t *local)
{
    static struct launch {
        cl_kernel kernel;
        size_t local[3], offset[3];
    } loaded;
    struct launch next = { .kernel = kernel };
    for (cl_uint i = 0; i < dimensions; i++) {
        next.local[i] = local ? local[i] : 0;
        next.offset[i] = offset ? offset[i] : 0;
    }
    if (kernel != loaded.kernel || memcmp(next.local, loaded.local, sizeof next.local) != 0)
        loaded = next;
    return loaded.offset;
}
ON_LAUNCH(stale_offset, offset = offset_of_first_launch(kernel, dimensions, offset, local))
FAULT(workgroup_stale_offset,
      .what = "A kernel launched again with the same local size keeps its earlier global offset.",
      .report = POCL("a2ec5b48c7d6"), .caught_by = "workgroup/launch/again", .install = install_stale_offset)

ON_LAUNCH(crash_if_empty, if (global && global[0] == 0) segfault())
FAULT(workgroup_empty_launch, .what = "A launch of no work-groups crashes.", .report = POCL("a4869212af65"),
      .caught_by = "workgroup/launch/zero_size", .status = "crash", .install = install_crash_if_empty)

FAULT(workgroup_last_one_full, .what = "A narrower last work-group claims the enqueued local size.",
      .caught_by = "workgroup/ids/non_uniform", .stack = "intel",
      .prelude = "#if __OPENCL_C_VERSION__ >= 200\n#define get_local_size get_enqueued_local_size\n#endif")

static cl_int CL_API_CALL refuse_non_uniform_query(cl_device_id device, cl_device_info query, size_t size,
                                                   void *value, size_t *size_out)
{
    if (query == CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)
        return CL_INVALID_VALUE;
    return driver->clGetDeviceInfo(device, query, size, value, size_out);
}
REPLACES(clGetDeviceInfo, refuse_non_uniform_query)
FAULT(workgroup_non_uniform_query, .what = "The query for non-uniform work-groups fails.",
      .install = install_refuse_non_uniform_query)
