#include "tests/faults/fault.h"

#include <string.h>

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

static cl_int CL_API_CALL build_without_relaxed_math(cl_program program, cl_uint count,
                                                     const cl_device_id *devices, const char *options,
                                                     build_callback notify, void *data)
{
    bool relaxed = options && strcmp(options, "-cl-fast-relaxed-math") == 0;
    return driver->clBuildProgram(program, count, devices, relaxed ? "" : options, notify, data);
}

static void install_ignored_option(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_without_relaxed_math;
}

FAULT(program_ignores_option, "-cl-fast-relaxed-math is taken and ignored.",
      .caught_by = "program/options/fast_relaxed_math", .install = install_ignored_option)

static cl_int CL_API_CALL empty_log(cl_program program, cl_device_id device, cl_program_build_info query,
                                    size_t size, void *value, size_t *needed)
{
    cl_int error = driver->clGetProgramBuildInfo(program, device, query, size, value, needed);
    if (query == CL_PROGRAM_BUILD_LOG && value && size)
        *(char *)value = '\0';
    return error;
}

static void install_empty_log(cl_icd_dispatch *table)
{
    table->clGetProgramBuildInfo = empty_log;
}

FAULT(program_empty_log, "A failed build leaves no log.", .caught_by = "program/error/log",
      .install = install_empty_log)

static cl_int CL_API_CALL low_limit(cl_device_id device, cl_device_info query, size_t size, void *value,
                                    size_t *needed)
{
    cl_int error = driver->clGetDeviceInfo(device, query, size, value, needed);
    if (error == CL_SUCCESS && value && query == CL_DEVICE_MAX_CONSTANT_ARGS)
        *(cl_uint *)value = 7;
    return error;
}

static void install_low_limit(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = low_limit;
}

FAULT(program_low_limit, "One limit is one below its minimum.",
      .caught_by = "program/limit/max_constant_args", .install = install_low_limit)

FAULT(program_statics_merge, "The linker takes another unit's static function of the same name.",
      .caught_by = "program/link/objects", .find = "return 7 * x;", .replace = "return 100 * x;")

static cl_program CL_API_CALL refuse_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                            const size_t *sizes, const unsigned char **binaries,
                                            cl_int *status, cl_int *error)
{
    static const unsigned char zeros[64];
    (void)sizes;
    (void)binaries;
    return driver->clCreateProgramWithBinary(context, count, devices, &(size_t){ sizeof zeros },
                                             &(const unsigned char *){ zeros }, status, error);
}

static void install_refused_binary(cl_icd_dispatch *table)
{
    table->clCreateProgramWithBinary = refuse_binary;
}

FAULT(program_binary_refused, "The driver cannot load its own binaries.",
      .caught_by = "program/binary/executable", .install = install_refused_binary)

FAULT(route_binary_refused, "The driver cannot load its own binaries, which --via binary needs.",
      .caught_by = "printf/stream/event", .arguments = "--via binary", .install = install_refused_binary)
