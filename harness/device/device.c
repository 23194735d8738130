#include "harness/device/device.h"

#include "harness/base/base.h"
#include "harness/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define READ(device, query, field) read_value(device, query, #query, &(field), sizeof(field))
#define READ_ARRAY(device, query, size) read_array(device, query, #query, size)

/* What OpenCL C 2.0 always has, and 3.0 made optional. */
static const char features_of_2_0[] =
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
    "__opencl_c_atomic_scope_all_devices __opencl_c_generic_address_space __opencl_c_device_enqueue "
    "__opencl_c_program_scope_global_variables __opencl_c_work_group_collective_functions __opencl_c_pipes";

/* Zeroed and a byte longer than the answer, so that even an unterminated text ends. */
static void *query_array(cl_device_id device, cl_device_info query, size_t *size, cl_int *error)
{
    if ((*error = clGetDeviceInfo(device, query, 0, NULL, size)))
        *size = 0;
    void *answer = allocate(*size + 1, 1);
    if (*size && (*error = clGetDeviceInfo(device, query, *size, answer, NULL)))
        *size = 0;
    return answer;
}

static void note_failed_query(struct device *device, const char *name, cl_int error)
{
    if (error && device->failed_query_count < COUNT_OF(device->failed_queries))
        device->failed_queries[device->failed_query_count++] = (struct failed_query){ name, error };
}

/* A failed query leaves the value as it was. */
static void read_value(struct device *device, cl_device_info query, const char *name, void *value,
                       size_t size)
{
    note_failed_query(device, name, clGetDeviceInfo(device->id, query, size, value, NULL));
}

static void *read_array(struct device *device, cl_device_info query, const char *name, size_t *size)
{
    cl_int error;
    void *answer = query_array(device->id, query, size, &error);
    note_failed_query(device, name, error);
    return answer;
}

void *device_array(cl_device_id device, cl_device_info query, size_t *size)
{
    return query_array(device, query, size, &(cl_int){ 0 });
}

char *device_text(cl_device_id device, cl_device_info query)
{
    size_t size;
    return device_array(device, query, &size);
}

char *platform_text(cl_platform_id platform, cl_platform_info query)
{
    size_t size = 0;
    clGetPlatformInfo(platform, query, 0, NULL, &size);
    char *text = allocate(size + 1, 1);
    if (size)
        clGetPlatformInfo(platform, query, size, text, NULL);
    return text;
}

/* 120 for "OpenCL 1.2 ..." or "OpenCL C 1.2 ...". */
static unsigned parse_version(const char *text)
{
    unsigned major = 0, minor = 0;
    sscanf(text + strcspn(text, "0123456789"), "%u.%u", &major, &minor);
    return major * 100 + minor * 10;
}

/* Frees the text. */
static unsigned take_version(char *text)
{
    unsigned version = parse_version(text);
    free(text);
    return version;
}

static void read_limits(struct device *device)
{
    READ(device, CL_DEVICE_TYPE, device->type);
    cl_device_exec_capabilities execution = 0;
    READ(device, CL_DEVICE_EXECUTION_CAPABILITIES, execution);
    device->runs_host_code = execution & CL_EXEC_NATIVE_KERNEL;
    READ(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units);
    READ(device, CL_DEVICE_ADDRESS_BITS, device->address_bits);
    READ(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, device->base_alignment);
    device->base_alignment /= 8;
    READ(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation);
    READ(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->global_memory);
    READ(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
    READ(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, device->constant_memory);
    READ(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, device->cache_size);
    READ(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size);

    size_t size;
    void *item_sizes = READ_ARRAY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size);
    memcpy(device->max_item_sizes, item_sizes, MIN(size, sizeof device->max_item_sizes));
    free(item_sizes);

    if (device_has(device, "images")) {
        READ(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, device->image2d_max[0]);
        READ(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, device->image2d_max[1]);
        READ(device, CL_DEVICE_IMAGE3D_MAX_WIDTH, device->image3d_max[0]);
        READ(device, CL_DEVICE_IMAGE3D_MAX_HEIGHT, device->image3d_max[1]);
        READ(device, CL_DEVICE_IMAGE3D_MAX_DEPTH, device->image3d_max[2]);
        READ(device, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, device->image_buffer_max);
        READ(device, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, device->image_array_max);
    }
    READ(device, CL_DEVICE_SINGLE_FP_CONFIG, device->fp32);
    if (device_has(device, "cl_khr_fp16"))
        READ(device, CL_DEVICE_HALF_FP_CONFIG, device->fp16);
    if (device_has(device, "cl_khr_fp64"))
        READ(device, CL_DEVICE_DOUBLE_FP_CONFIG, device->fp64);
}

static void read_language(struct device *device)
{
    size_t size;
    device->c_version = take_version(READ_ARRAY(device, CL_DEVICE_OPENCL_C_VERSION, &size));
    if (device->version < 300) {
        if (device->c_version >= 200)
            append_text(&device->capabilities, " %s%s", features_of_2_0,
                        device_has(device, "images") ? " __opencl_c_read_write_images" : "");
        return;
    }
    cl_name_version *list = READ_ARRAY(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &size);
    for (size_t i = 0; i < size / sizeof *list; i++) {
        unsigned version = CL_VERSION_MAJOR(list[i].version) * 100 + CL_VERSION_MINOR(list[i].version) * 10;
        device->c_version = MAX(device->c_version, version);
    }
    free(list);
    list = READ_ARRAY(device, CL_DEVICE_OPENCL_C_FEATURES, &size);
    for (size_t i = 0; i < size / sizeof *list; i++)
        append_text(&device->capabilities, " %.*s", CL_NAME_VERSION_MAX_NAME_SIZE, list[i].name);
    free(list);
}

void device_read(struct device *device, cl_platform_id platform, cl_device_id id)
{
    *device = (struct device){ .platform = platform, .id = id };
    size_t size;
    free(READ_ARRAY(device, CL_DEVICE_NAME, &size));
    free(READ_ARRAY(device, CL_DEVICE_VENDOR, &size));
    free(READ_ARRAY(device, CL_DRIVER_VERSION, &size));
    device->version = take_version(READ_ARRAY(device, CL_DEVICE_VERSION, &size));
    device->capabilities = READ_ARRAY(device, CL_DEVICE_EXTENSIONS, &size);
    char *profile = READ_ARRAY(device, CL_DEVICE_PROFILE, &size);
    device->embedded = strcmp(profile, "EMBEDDED_PROFILE") == 0;
    free(profile);

    /* The full profile has a compiler and a linker, so a failed query need not cost their tests. */
    cl_bool images = CL_FALSE, compiler = !device->embedded, linker = !device->embedded;
    READ(device, CL_DEVICE_IMAGE_SUPPORT, images);
    READ(device, CL_DEVICE_COMPILER_AVAILABLE, compiler);
    READ(device, CL_DEVICE_LINKER_AVAILABLE, linker);
    append_text(&device->capabilities, "%s%s%s", images ? " images" : "", compiler ? " compiler" : "",
                linker ? " linker" : "");
    read_language(device);
    if (!device->embedded || device_has(device, "cles_khr_int64 or __opencl_c_int64"))
        append_text(&device->capabilities, " int64");
    read_limits(device);
}

static void CL_CALLBACK log_driver_message(const char *message, const void *data, size_t size, void *user)
{
    (void)data, (void)size, (void)user;
    fprintf(stderr, "%s\n", message);
}

cl_int device_open(struct device *device, cl_platform_id platform, cl_device_id id)
{
    calls_use_platform(platform);
    device_read(device, platform, id);
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0 };
    cl_int error = CL_SUCCESS;
    device->context = clCreateContext(properties, 1, &id, log_driver_message, NULL, &error);
    return error;
}

cl_int device_close(struct device *device)
{
    cl_int error = device->context ? clReleaseContext(device->context) : CL_SUCCESS;
    free(device->capabilities);
    *device = (struct device){ 0 };
    return error;
}

cl_int device_check_health(const struct device *device)
{
    cl_int error = CL_SUCCESS;
    cl_uint words[16] = { 0 };
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, 0, &error);
    if (error)
        return error;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, sizeof words, NULL, &error);
    if (!error) {
        error = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL);
        if (!error)
            error = clFinish(queue);
        clReleaseMemObject(buffer);
    }
    clReleaseCommandQueue(queue);
    return error;
}

static bool has_one(const struct device *device, const char *name, size_t length)
{
    if (starts_with(name, "OpenCL "))
        return (name[7] == 'C' ? device->c_version : device->version) >= parse_version(name);
    for (const char *word = device->capabilities; *(word += strspn(word, " "));) {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && memcmp(word, name, length) == 0)
            return true;
        word += word_length;
    }
    return false;
}

bool device_has(const struct device *device, const char *capability)
{
    for (const char *end; (end = strstr(capability, " or ")); capability = end + 4)
        if (has_one(device, capability, (size_t)(end - capability)))
            return true;
    return has_one(device, capability, strlen(capability));
}
