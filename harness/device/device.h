/* One OpenCL device: its limits, what it can do, and its context. */
#pragma once

#include "harness/calls/calls.h"

struct failed_query {
    const char *name;
    cl_int error;
};

struct device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context; /* lives as long as the worker */

    cl_device_type type;
    unsigned version;    /* of the API: 120, 200, 300, 310 */
    unsigned c_version;  /* the highest OpenCL C, likewise */
    bool embedded;       /* the embedded profile */
    bool runs_host_code; /* it has CL_EXEC_NATIVE_KERNEL */
    char *capabilities;  /* see device_has() */

    cl_uint compute_units, address_bits;
    cl_uint base_alignment; /* of sub-buffers, in bytes */
    cl_ulong max_allocation, global_memory, local_memory, constant_memory, cache_size;
    size_t max_group_size, max_item_sizes[3];
    size_t image2d_max[2], image3d_max[3], image_buffer_max, image_array_max; /* 0 without images */
    cl_device_fp_config fp16, fp32, fp64;                                     /* 0 without the type */

    struct failed_query failed_queries[40]; /* of those above, each of which every such device must answer */
    size_t failed_query_count;
};

/* Reads the limits and capabilities. device_open() also creates the context. */
void device_read(struct device *device, cl_platform_id platform, cl_device_id id);
cl_int device_open(struct device *device, cl_platform_id platform, cl_device_id id);
cl_int device_close(struct device *device);
/* Whether the context still takes a small transfer. */
cl_int device_check_health(const struct device *device);

/*
 * A capability is one of:
 *   an extension           "cl_khr_fp16"
 *   an OpenCL C feature    "__opencl_c_generic_address_space" (also where OpenCL C 2.0 implies it)
 *   a least version        "OpenCL 2.0", "OpenCL C 2.0" (a later one satisfies it)
 *   a word                 "images", "int64", "compiler", "linker"
 *   alternatives           "cl_khr_subgroups or cl_intel_subgroups"
 */
bool device_has(const struct device *device, const char *capability);

/* A text query's answer, which the caller frees. Empty if the query fails. */
char *device_text(cl_device_id device, cl_device_info query);
char *platform_text(cl_platform_id platform, cl_platform_info query);
/* Likewise for an array, with its size in bytes. */
void *device_array(cl_device_id device, cl_device_info query, size_t *size);

/* Like "CL_INVALID_VALUE". */
const char *opencl_error_name(cl_int error);
