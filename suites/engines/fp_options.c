#include "suites/engines/fp_options.h"

#include <string.h>

struct fp_options fp_options_of(const char *options)
{
    const bool fast = strstr(options, "-cl-fast-relaxed-math");
    const bool unsafe = fast || strstr(options, "-cl-unsafe-math-optimizations");
    return (struct fp_options){
        .unsafe = unsafe,
        .finite_only = fast || strstr(options, "-cl-finite-math-only"),
        .flushes = unsafe || strstr(options, "-cl-denorms-are-zero"),
        .unsigned_zeros = unsafe || strstr(options, "-cl-no-signed-zeros"),
        .mad = unsafe || strstr(options, "-cl-mad-enable"),
        .rounded = !unsafe && strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt"),
    };
}

cl_device_fp_config fp_config(const struct device *device, enum scalar type)
{
    return type == F16 ? device->fp16 : type == F32 ? device->fp32 : type == F64 ? device->fp64 : 0;
}

bool fp_rounds_toward_zero(const struct device *device, enum scalar type)
{
    const bool may = type == F16 || (type == F32 && device->embedded);
    return may &&
           (fp_config(device, type) & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO)) == CL_FP_ROUND_TO_ZERO;
}
