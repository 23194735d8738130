/* Defects in one case of a runtime's buffer fills. */
#include "tests/faults/replace.h"

/* A fault whose fills begin with `act`, which may change their arguments. */
#define FILL_FAULT(name, act, ...)                                                                           \
    static cl_int CL_API_CALL name(cl_command_queue queue, cl_mem buffer, const void *pattern,               \
                                   size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)        \
    {                                                                                                        \
        act;                                                                                                 \
        return driver->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, count, wait,  \
                                           event);                                                           \
    }                                                                                                        \
    REPLACES(clEnqueueFillBuffer, name)                                                                      \
    FAULT(name, __VA_ARGS__, .install = install_##name)

FILL_FAULT(buffer_fill_overrun, if (pattern_size == 2 && offset % 4 == 0) size += size % 4,
           .what = "A fill with a 2-byte pattern rounds its size up to whole words.",
           .caught_by = "buffer/fill/pattern2")

FILL_FAULT(buffer_fill_long_pattern, if (pattern_size == 128) pattern_size = 64,
           .what = "A fill uses only the first half of a 128-byte pattern.",
           .caught_by = "buffer/fill/pattern128")

FILL_FAULT(buffer_fill_odd_halfword, if (pattern_size == 2 && offset == 2) return DO_NOTHING,
           .what = "A fill with a 2-byte pattern does nothing if it starts at byte 2.",
           .report = "https://github.com/intel/compute-runtime/issues/567",
           .caught_by = "buffer/fill/pattern2")

FILL_FAULT(buffer_fill_wide_offset, if (pattern_size == 16) offset = offset / 32 * 16,
           .what = "A fill with a 16-byte pattern counts its offset in 8-byte patterns.",
           .report = POCL("1a0582d10157"), .caught_by = "buffer/fill/pattern16")

FILL_FAULT(buffer_fill_read_only, if (flags_of(buffer) & CL_MEM_READ_ONLY) return CL_INVALID_MEM_OBJECT,
           .what = "A buffer that kernels may only read cannot be filled.", .report = POCL("15d118834ff6"),
           .caught_by = "buffer/flags/read_only/fill")

FILL_FAULT(buffer_fill_2_gib, if (size >= 1U << 31) return CL_OUT_OF_RESOURCES,
           .what = "A fill of 2 GiB or more fails.",
           .report = "https://github.com/inducer/pyopencl/issues/395", .caught_by = "buffer/large/fill/size",
           .arguments = "--level exhaustive", .costly = true)
