/* A stand-in for NVIDIA's driver, with which tests/e2e/test_routes.py sees what --via libclc would load. */
#include "tests/faults/fault.h"

#include <stdio.h>
#include <stdlib.h>

static cl_int CL_API_CALL claim_nvidia(cl_device_id device, cl_device_info query, size_t size, void *value,
                                       size_t *needed)
{
    static const char extensions[] = "cl_khr_fp64 cl_nv_device_attribute_query";
    if (query != CL_DEVICE_EXTENSIONS)
        return driver->clGetDeviceInfo(device, query, size, value, needed);
    if (value)
        snprintf(value, size, "%s", extensions);
    if (needed)
        *needed = sizeof extensions;
    return CL_SUCCESS;
}

static cl_program CL_API_CALL save_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                          const size_t *sizes, const unsigned char **binaries, cl_int *status,
                                          cl_int *error)
{
    FILE *file = fopen("loaded.ptx", "w");
    if (!file || fwrite(binaries[0], 1, sizes[0], file) != sizes[0] || fclose(file) != 0)
        abort();
    return driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries, status, error);
}

static void install_nvidia(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = claim_nvidia;
    table->clCreateProgramWithBinary = save_binary;
}

FAULT(route_takes_ptx, "The device claims to be NVIDIA's, and saves the binary that it is given.",
      .install = install_nvidia)
