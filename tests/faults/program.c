#include "tests/faults/replace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

static cl_int CL_API_CALL build_without_relaxed_math(cl_program program, cl_uint count,
                                                     const cl_device_id *devices, const char *options,
                                                     build_callback notify, void *data)
{
    bool relaxed = options && strcmp(options, "-cl-fast-relaxed-math") == 0;
    return driver->clBuildProgram(program, count, devices, relaxed ? "" : options, notify, data);
}
REPLACES(clBuildProgram, build_without_relaxed_math)
FAULT(program_ignores_option, "-cl-fast-relaxed-math is taken and ignored.",
      .report = OCLGRIND("500a821114be"), .caught_by = "program/options/fast_relaxed_math",
      .install = install_build_without_relaxed_math)

static cl_int CL_API_CALL empty_log(cl_program program, cl_device_id device, cl_program_build_info query,
                                    size_t size, void *value, size_t *needed)
{
    cl_int error = driver->clGetProgramBuildInfo(program, device, query, size, value, needed);
    if (query == CL_PROGRAM_BUILD_LOG && value && size)
        *(char *)value = '\0';
    return error;
}
REPLACES(clGetProgramBuildInfo, empty_log)
FAULT(program_empty_log, "A failed build leaves no log.", .caught_by = "program/error/log",
      .install = install_empty_log)

static cl_int CL_API_CALL low_limit(cl_device_id device, cl_device_info query, size_t size, void *value,
                                    size_t *needed)
{
    cl_int error = driver->clGetDeviceInfo(device, query, size, value, needed);
    if (error == CL_SUCCESS && value && query == CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)
        *(cl_ulong *)value = 32768;
    return error;
}
REPLACES(clGetDeviceInfo, low_limit)
FAULT(program_low_limit, "The size of constant buffers is that of a 32 KiB cache, half the minimum.",
      .report = POCL("3426fc709439"), .caught_by = "program/limit/max_constant_buffer_size",
      .install = install_low_limit)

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
REPLACES(clCreateProgramWithBinary, refuse_binary)
FAULT(program_binary_refused, "The driver cannot load its own binaries.",
      .caught_by = "program/binary/executable", .install = install_refuse_binary)

FAULT(route_binary_refused, "The driver cannot load its own binaries, which --via binary needs.",
      .caught_by = "printf/stream/event", .arguments = "--via binary", .install = install_refuse_binary)

static cl_int CL_API_CALL hang_on_empty_option(cl_program program, cl_uint count, const cl_device_id *devices,
                                               const char *options, build_callback notify, void *data)
{
    if (options && strstr(options, "  "))
        stall();
    return driver->clBuildProgram(program, count, devices, options, notify, data);
}
REPLACES(clBuildProgram, hang_on_empty_option)
FAULT(program_spaces_hang, "Two spaces in a row send the parser of options into an endless loop.",
      .report = BEIGNET("c14d3d4a4498"), .caught_by = "program/options/spaces", .status = "timeout",
      .install = install_hang_on_empty_option)

static cl_int CL_API_CALL compile_once(cl_program program, cl_uint count, const cl_device_id *devices,
                                       const char *options, cl_uint header_count, const cl_program *headers,
                                       const char **names, build_callback notify, void *data)
{
    cl_device_id device = NULL;
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    driver->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, &device, NULL);
    driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
        return CL_COMPILE_PROGRAM_FAILURE;
    return driver->clCompileProgram(program, count, devices, options, header_count, headers, names, notify,
                                    data);
}
REPLACES(clCompileProgram, compile_once)
FAULT(program_compiles_once, "A program that has been compiled cannot be compiled again.",
      .report = CLVK("8cd638b3c7c0"), .caught_by = "program/link/compile_again",
      .install = install_compile_once)

static cl_int CL_API_CALL end_names_with_separator(cl_program program, cl_program_info query, size_t size,
                                                   void *value, size_t *needed)
{
    if (query != CL_PROGRAM_KERNEL_NAMES)
        return driver->clGetProgramInfo(program, query, size, value, needed);
    char names[4096] = "";
    cl_int error = driver->clGetProgramInfo(program, query, sizeof names, names, NULL);
    const int length = snprintf(value, value ? size : 0, "%s;", names);
    if (needed)
        *needed = (size_t)length + 1;
    return error;
}
REPLACES(clGetProgramInfo, end_names_with_separator)
FAULT(program_names_separator, "The list of kernel names ends in a semicolon.",
      .report = OCLGRIND("9023c01d35cd"), .caught_by = "program/kernels/names",
      .install = install_end_names_with_separator)

/* The first binary that it is given stands for every later one with the same kernel names. */
static cl_program CL_API_CALL load_first_of_that_name(cl_context context, cl_uint count,
                                                      const cl_device_id *devices, const size_t *sizes,
                                                      const unsigned char **binaries, cl_int *status,
                                                      cl_int *error)
{
    static const unsigned char *first;
    static size_t first_size;
    static char first_names[256];
    char names[sizeof first_names] = "";
    cl_program trial =
        driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, status, error);
    if (!trial)
        return NULL;
    driver->clBuildProgram(trial, 0, NULL, NULL, NULL, NULL);
    driver->clGetProgramInfo(trial, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    driver->clReleaseProgram(trial);
    if (*names && !first) {
        first_size = sizes[0];
        first = memcpy(malloc(first_size), binaries[0], first_size);
        memcpy(first_names, names, sizeof names);
    }
    const bool confused = *names && strcmp(names, first_names) == 0;
    return driver->clCreateProgramWithBinary(context, count, devices, confused ? &first_size : sizes,
                                             confused ? &first : binaries, status, error);
}
REPLACES(clCreateProgramWithBinary, load_first_of_that_name)
FAULT(program_binaries_confused,
      "A binary is taken for the one before it if their kernels have the same names.",
      .report = POCL("c9b6bcd4dae4"), .caught_by = "program/binary/same_names",
      .install = install_load_first_of_that_name)

static cl_int CL_API_CALL keep_kernel(cl_kernel kernel)
{
    (void)kernel;
    return CL_SUCCESS;
}
REPLACES(clReleaseKernel, keep_kernel)
FAULT(program_kernel_leaks, .what = "A released kernel stays attached, so its program cannot be built again.",
      .install = install_keep_kernel)
