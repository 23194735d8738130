/* The routes that need the driver alone, and the choice between all four. */
#include "harness/device/build_route.h"

#include <stdlib.h>

struct build build_refusal(enum build_status status, const char *format, ...)
{
    FORMAT_ARGUMENTS(message, format);
    return (struct build){ .status = status, .message = message };
}

char *build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS)
        size = 0;
    char *log = allocate(size + 1, 1);
    if (size && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) != CL_SUCCESS)
        log[0] = '\0';
    return log;
}

struct build build_created(const struct device *device, cl_program program, cl_int error, const char *call,
                           const char *options)
{
    if (error != CL_SUCCESS || !program)
        return build_refusal(BUILD_FAILED, "%s made no program: %s", call, opencl_error_name(error));
    error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (error == CL_SUCCESS)
        return (struct build){ .status = BUILD_OK, .program = program };

    char *log = build_log(program, device->id);
    struct build build = build_refusal(BUILD_FAILED, "clBuildProgram returned %s after %s%s%s",
                                       opencl_error_name(error), call, *log ? ":\n" : "", log);
    free(log);
    clReleaseProgram(program);
    return build;
}

struct build build_from_binary(const struct device *device, const void *binary, size_t size,
                               const char *options)
{
    const unsigned char *bytes = binary;
    cl_int error;
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &bytes, NULL, &error);
    return build_created(device, program, error, "clCreateProgramWithBinary", options);
}

static struct build build_via_source(const struct device *device, const char *source, const char *options)
{
    if (!device_has(device, "compiler"))
        return build_refusal(BUILD_UNSUPPORTED, "needs a compiler");
    cl_int error;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    return build_created(device, program, error, "clCreateProgramWithSource", options);
}

static struct build build_via_binary(const struct device *device, const char *source, const char *options)
{
    struct build first = build_via_source(device, source, options);
    if (first.status != BUILD_OK)
        return first;

    size_t size = 0;
    cl_int error = clGetProgramInfo(first.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = allocate(size + 1, 1);
    if (error == CL_SUCCESS && size)
        error = clGetProgramInfo(first.program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    /* Released first, so that the binary cannot lean on the program that it came from. */
    clReleaseProgram(first.program);

    struct build build;
    if (error != CL_SUCCESS)
        build = build_refusal(BUILD_FAILED, "clGetProgramInfo gave no binary: %s", opencl_error_name(error));
    else if (!size)
        build = build_refusal(BUILD_FAILED, "CL_PROGRAM_BINARY_SIZES is 0 for a program that was built");
    else
        build = build_from_binary(device, binary, size, options);
    free(binary);
    return build;
}

struct build build_program(const struct device *device, const struct route *route, const char *source,
                           const char *options)
{
    if (!options)
        options = "";
    switch (route->via) {
    case VIA_BINARY: return build_via_binary(device, source, options);
    case VIA_SPIRV: return build_via_spirv(device, route, source, options);
    case VIA_LIBCLC: return build_via_libclc(device, route, source, options);
    default: return build_via_source(device, source, options);
    }
}

char *route_problem(const struct route *route)
{
    switch (route->via) {
    case VIA_SPIRV: return spirv_route_problem(route);
    case VIA_LIBCLC: return libclc_route_problem(route);
    default: return NULL;
    }
}
