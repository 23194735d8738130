/* Drivers that go wrong outside any test: at start-up, in a group's program, in a query or at teardown. */
#include "tests/faults/replace.h"

#include <stdlib.h>
#include <string.h>

/* ---- Start-up and teardown ---- */

typedef void(CL_CALLBACK *notify_function)(const char *, const void *, size_t, void *);

#define ON_FIRST_CONTEXT(name, act)                                                                          \
    static cl_context CL_API_CALL name(const cl_context_properties *properties, cl_uint count,               \
                                       const cl_device_id *devices, notify_function notify, void *user,      \
                                       cl_int *error)                                                        \
    {                                                                                                        \
        if (!is_first_time())                                                                                \
            return driver->clCreateContext(properties, count, devices, notify, user, error);                 \
        act;                                                                                                 \
        return NULL;                                                                                         \
    }                                                                                                        \
    REPLACES(clCreateContext, name)

ON_FIRST_CONTEXT(crash_at_first, segfault())
ON_FIRST_CONTEXT(refuse_at_first, *error = CL_INVALID_DEVICE)
FAULT(first_context_crashes, "The first clCreateContext crashes, and the next works.",
      .install = install_crash_at_first)
FAULT(first_context_is_refused, "The first clCreateContext fails, and the next works.",
      .install = install_refuse_at_first)

#define ON_CONTEXT_RELEASE(name, act)                                                                        \
    static cl_int CL_API_CALL name(cl_context context)                                                       \
    {                                                                                                        \
        cl_int error = driver->clReleaseContext(context);                                                    \
        act;                                                                                                 \
        return error;                                                                                        \
    }                                                                                                        \
    REPLACES(clReleaseContext, name)

ON_CONTEXT_RELEASE(crash_in_release, segfault())
ON_CONTEXT_RELEASE(hang_in_release, stall())
ON_CONTEXT_RELEASE(refuse_release, error = CL_INVALID_CONTEXT)
FAULT(context_release_crashes, "clReleaseContext crashes.", .install = install_crash_in_release)
FAULT(context_release_hangs, "clReleaseContext never returns.", .install = install_hang_in_release)
FAULT(context_release_is_refused, "clReleaseContext gives an error.", .install = install_refuse_release)

static void install_exit_crash(cl_icd_dispatch *table)
{
    (void)table;
    atexit(segfault);
}
FAULT(exit_handler_crashes, "An exit handler of the driver crashes.", .install = install_exit_crash)

static cl_int CL_API_CALL refuse_memory_release(cl_mem memory)
{
    driver->clReleaseMemObject(memory);
    return CL_INVALID_MEM_OBJECT;
}
REPLACES(clReleaseMemObject, refuse_memory_release)
FAULT(memory_release_is_refused, "clReleaseMemObject gives an error.",
      .install = install_refuse_memory_release)

/* ---- Large programs ---- */

static bool is_large(cl_program program)
{
    const char *limit = getenv("CLVET_FAULT_BYTES");
    size_t size = 0;
    driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    return size > (limit ? strtoul(limit, NULL, 10) : 1 << 20);
}

#define ON_LARGE_BUILD(name, act)                                                                            \
    static cl_int CL_API_CALL name(cl_program program, cl_uint count, const cl_device_id *devices,           \
                                   const char *options, void(CL_CALLBACK * notify)(cl_program, void *),      \
                                   void *user)                                                               \
    {                                                                                                        \
        if (is_large(program))                                                                               \
            act;                                                                                             \
        return driver->clBuildProgram(program, count, devices, options, notify, user);                       \
    }                                                                                                        \
    REPLACES(clBuildProgram, name)

ON_LARGE_BUILD(crash_on_large, segfault())
ON_LARGE_BUILD(refuse_large, return CL_BUILD_PROGRAM_FAILURE)
FAULT(large_program_crashes, "The compiler crashes on a large program.", .install = install_crash_on_large)
FAULT(large_program_is_refused, "The compiler refuses a large program.", .install = install_refuse_large)

static bool is_of_large_program(cl_kernel kernel)
{
    cl_program program = NULL;
    driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    return is_large(program);
}

ON_LAUNCH(idle_in_large, if (is_of_large_program(kernel)) return DO_NOTHING)
FAULT(large_program_is_miscompiled, "The kernels of a large program do nothing.",
      .install = install_idle_in_large)

ON_LAUNCH(crash_in_large, if (is_of_large_program(kernel)) segfault())
FAULT(large_program_crashes_at_launch, "The compiler crashes at a launch of a large program's kernel.",
      .install = install_crash_in_large)

ON_LAUNCH(refuse_in_large, if (is_of_large_program(kernel)) return CL_OUT_OF_RESOURCES)
FAULT(large_program_is_refused_at_launch, "A launch of a large program's kernel is refused.",
      .install = install_refuse_in_large)

/* ---- What the device says of itself ---- */

#define ON_DEVICE_QUERY(name, which, act)                                                                    \
    static cl_int CL_API_CALL name(cl_device_id device, cl_device_info query, size_t room, void *value,      \
                                   size_t *size)                                                             \
    {                                                                                                        \
        cl_int error = driver->clGetDeviceInfo(device, query, room, value, size);                            \
        if (query == (which) && value)                                                                       \
            act;                                                                                             \
        return error;                                                                                        \
    }                                                                                                        \
    REPLACES(clGetDeviceInfo, name)

ON_DEVICE_QUERY(fail_images, CL_DEVICE_IMAGE_SUPPORT, error = CL_INVALID_VALUE)
ON_DEVICE_QUERY(fail_compiler, CL_DEVICE_COMPILER_AVAILABLE, error = CL_INVALID_VALUE)
ON_DEVICE_QUERY(deny_images, CL_DEVICE_IMAGE_SUPPORT, memset(value, 0, sizeof(cl_bool)))
ON_DEVICE_QUERY(be_old, CL_DEVICE_VERSION, memcpy(value, "OpenCL 1.1", 10))
FAULT(image_query_fails, "CL_DEVICE_IMAGE_SUPPORT gives an error.", .install = install_fail_images)
FAULT(compiler_query_fails, "CL_DEVICE_COMPILER_AVAILABLE gives an error.", .install = install_fail_compiler)
FAULT(images_are_gone, "The device no longer claims images.", .install = install_deny_images)
FAULT(device_is_1_1, "The device has OpenCL 1.1.", .install = install_be_old)
