/* Faults of devices, programs and kernels. Those that name no test are for tests/e2e/test_api_themes.py. */
#include "tests/faults/replace.h"

#include <string.h>

typedef void(CL_CALLBACK *build_callback)(cl_program, void *);

static cl_int CL_API_CALL no_default_device(cl_platform_id platform, cl_device_type type, cl_uint room,
                                            cl_device_id *devices, cl_uint *count)
{
    return type == CL_DEVICE_TYPE_DEFAULT ? CL_DEVICE_NOT_FOUND
                                          : driver->clGetDeviceIDs(platform, type, room, devices, count);
}
REPLACES(clGetDeviceIDs, no_default_device)
FAULT(api_no_default_device, "No device is the default.", .install = install_no_default_device)

static cl_context CL_API_CALL refuse_doubled_device(
    const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *error)
{
    if (count != 2 || devices[0] != devices[1])
        return driver->clCreateContext(properties, count, devices, notify, data, error);
    *error = CL_INVALID_DEVICE;
    return NULL;
}
REPLACES(clCreateContext, refuse_doubled_device)
FAULT(api_doubled_device_refused, "A context cannot list a device twice.",
      .caught_by = "api/devices/contexts", .costly = true, .install = install_refuse_doubled_device)

static cl_int CL_API_CALL units_of_parent(cl_device_id device, cl_device_info query, size_t size, void *value,
                                          size_t *needed)
{
    cl_device_id parent = NULL;
    if (query == CL_DEVICE_MAX_COMPUTE_UNITS)
        driver->clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof parent, &parent, NULL);
    return driver->clGetDeviceInfo(parent ? parent : device, query, size, value, needed);
}
REPLACES(clGetDeviceInfo, units_of_parent)
FAULT(api_sub_device_has_all_units, "A sub-device reports its parent's compute units.",
      .install = install_units_of_parent)

static cl_int CL_API_CALL migrate_without_contents(cl_command_queue queue, cl_uint object_count,
                                                   const cl_mem *objects, cl_mem_migration_flags flags,
                                                   EVENT_PARAMETERS)
{
    if (flags == CL_MIGRATE_MEM_OBJECT_HOST &&
        !driver->clEnqueueFillBuffer(queue, *objects, &(cl_uint){ 0 }, 4, 0, 4, count, wait, event))
        return CL_SUCCESS;
    return driver->clEnqueueMigrateMemObjects(queue, object_count, objects, flags, count, wait, event);
}
REPLACES(clEnqueueMigrateMemObjects, migrate_without_contents)
FAULT(api_migration_loses_word, "A buffer that moves to the host loses its first word.",
      .caught_by = "api/devices/migration", .install = install_migrate_without_contents)

static cl_int CL_API_CALL forget_options(cl_program program, cl_device_id device, cl_program_build_info query,
                                         size_t size, void *value, size_t *needed)
{
    const cl_int error = driver->clGetProgramBuildInfo(program, device, query, size, value, needed);
    if (!error && value && query == CL_PROGRAM_BUILD_OPTIONS)
        *(char *)value = '\0';
    return error;
}
REPLACES(clGetProgramBuildInfo, forget_options)
FAULT(api_options_forgotten, "A program does not tell its options.", .install = install_forget_options)

static cl_int CL_API_CALL call_back_before_compiling(cl_program program, cl_uint count,
                                                     const cl_device_id *devices, const char *options,
                                                     cl_uint header_count, const cl_program *headers,
                                                     const char **names, build_callback notify, void *data)
{
    if (notify)
        notify(program, data);
    return driver->clCompileProgram(program, count, devices, options, header_count, headers, names, NULL,
                                    NULL);
}
REPLACES(clCompileProgram, call_back_before_compiling)
FAULT(api_compile_calls_back_early, "A compilation calls back before it begins.",
      .install = install_call_back_before_compiling)

static cl_program CL_API_CALL link_four_at_most(cl_context context, cl_uint count,
                                                const cl_device_id *devices, const char *options,
                                                cl_uint input_count, const cl_program *inputs,
                                                build_callback notify, void *data, cl_int *error)
{
    return driver->clLinkProgram(context, count, devices, options, input_count < 4 ? input_count : 4, inputs,
                                 notify, data, error);
}
REPLACES(clLinkProgram, link_four_at_most)
FAULT(api_fifth_unit_dropped, "The linker takes only four inputs.", .caught_by = "api/programs/links",
      .costly = true, .install = install_link_four_at_most)

static cl_int CL_API_CALL cut_long_answer(cl_program program, cl_program_info query, size_t size, void *value,
                                          size_t *needed)
{
    const cl_int error = driver->clGetProgramInfo(program, query, size, value, needed);
    if (!error && value && query == CL_PROGRAM_KERNEL_NAMES && size > 64)
        ((char *)value)[64] = '\0';
    return error;
}
REPLACES(clGetProgramInfo, cut_long_answer)
FAULT(api_kernel_names_cut, "The list of kernel names ends after 64 characters.",
      .caught_by = "api/programs/sizes", .costly = true, .install = install_cut_long_answer)

static cl_int CL_API_CALL copy_whole_words(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    unsigned char copy[64] = { 0 };
    if (value && size > 4 && size < sizeof copy)
        value = memcpy(copy, value, size / 4 * 4);
    return driver->clSetKernelArg(kernel, index, size, value);
}
REPLACES(clSetKernelArg, copy_whole_words)
FAULT(api_argument_tail_lost, "An argument loses the bytes after its last whole word.",
      .install = install_copy_whole_words)

static cl_kernel CL_API_CALL clone_is_alias(cl_kernel kernel, cl_int *error)
{
    *error = driver->clRetainKernel(kernel);
    return kernel;
}
REPLACES(clCloneKernel, clone_is_alias)
FAULT(api_clone_is_alias, "A clone is the kernel itself.", .caught_by = "api/kernels/clones", .costly = true,
      .install = install_clone_is_alias)

static cl_int CL_API_CALL first_attribute_only(cl_kernel kernel, cl_kernel_info query, size_t size,
                                               void *value, size_t *needed)
{
    const cl_int error = driver->clGetKernelInfo(kernel, query, size, value, needed);
    char *second = !error && value && query == CL_KERNEL_ATTRIBUTES ? strchr(value, ')') : NULL;
    if (second)
        second[1] = '\0';
    return error;
}
REPLACES(clGetKernelInfo, first_attribute_only)
FAULT(api_first_attribute_only, "A kernel quotes only its first attribute.",

      .install = install_first_attribute_only)

static cl_int CL_API_CALL one_sub_group(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info query,
                                        size_t input_size, const void *input, size_t size, void *value,
                                        size_t *needed)
{
    const cl_int error =
        driver->clGetKernelSubGroupInfo(kernel, device, query, input_size, input, size, value, needed);
    if (!error && value && query == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
        *(size_t *)value = 1;
    return error;
}
REPLACES(clGetKernelSubGroupInfo, one_sub_group)
FAULT(api_one_sub_group, "The host is told that a work-group is one sub-group.",

      .install = install_one_sub_group)

static cl_int CL_API_CALL no_local_memory(cl_kernel kernel, cl_device_id device,
                                          cl_kernel_work_group_info query, size_t size, void *value,
                                          size_t *needed)
{
    const cl_int error = driver->clGetKernelWorkGroupInfo(kernel, device, query, size, value, needed);
    if (!error && value && query == CL_KERNEL_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = 0;
    return error;
}
REPLACES(clGetKernelWorkGroupInfo, no_local_memory)
FAULT(api_no_local_memory, "CL_KERNEL_LOCAL_MEM_SIZE is 0.", .caught_by = "api/kernels/local_memory_size",
      .costly = true, .install = install_no_local_memory)

ON_LAUNCH(largest_group_skipped, if (local && *local > 256) return DO_NOTHING)
FAULT(api_large_group_skipped, "A launch in groups of more than 256 does nothing.",
      .install = install_largest_group_skipped)
