/* Devices that answer some queries otherwise than the driver does. See tests/e2e/test_claims.py. */
#include "tests/faults/replace.h"

#include <string.h>

static struct claims {
    bool embedded;
    const char *version, *extensions;
    const char *hidden_extension;
    cl_device_info zero[3]; /* queries that give 0 */
    cl_device_info refused;
    cl_uint base_alignment;
    cl_mem_object_type unwritable; /* a type of image with no formats for writing */
    cl_mem_flags refused_formats;  /* the access whose formats cannot be listed */
} claims;

static cl_int answer_text(const char *text, size_t size, void *value, size_t *needed)
{
    if (value && size <= strlen(text))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, strlen(text) + 1);
    if (needed)
        *needed = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL claimed_info(cl_device_id device, cl_device_info query, size_t size, void *value,
                                       size_t *needed)
{
    if (query == claims.refused)
        return CL_INVALID_VALUE;
    if (query == CL_DEVICE_PROFILE && claims.embedded)
        return answer_text("EMBEDDED_PROFILE", size, value, needed);
    if (query == CL_DEVICE_VERSION && claims.version)
        return answer_text(claims.version, size, value, needed);
    if (query == CL_DEVICE_EXTENSIONS && claims.extensions)
        return answer_text(claims.extensions, size, value, needed);
    const cl_int error = driver->clGetDeviceInfo(device, query, size, value, needed);
    if (error != CL_SUCCESS || !value)
        return error;

    for (size_t i = 0; i < sizeof claims.zero / sizeof *claims.zero; i++)
        if (query == claims.zero[i])
            memset(value, 0, size);
    if (query == CL_DEVICE_MEM_BASE_ADDR_ALIGN && claims.base_alignment)
        *(cl_uint *)value = claims.base_alignment;
    char *hidden = query == CL_DEVICE_EXTENSIONS && claims.hidden_extension
                       ? strstr(value, claims.hidden_extension)
                       : NULL;
    if (hidden)
        memset(hidden, ' ', strlen(claims.hidden_extension));
    return CL_SUCCESS;
}

static cl_int CL_API_CALL claimed_formats(cl_context context, cl_mem_flags access, cl_mem_object_type type,
                                          cl_uint room, cl_image_format *formats, cl_uint *count)
{
    if (access == claims.refused_formats)
        return CL_INVALID_VALUE;
    if (type != claims.unwritable || access == CL_MEM_READ_ONLY)
        return driver->clGetSupportedImageFormats(context, access, type, room, formats, count);
    if (count)
        *count = 0;
    return CL_SUCCESS;
}

/* Defines install_NAME. */
#define CLAIMS(name, ...)                                                                                    \
    static void install_##name(cl_icd_dispatch *table)                                                       \
    {                                                                                                        \
        claims = (struct claims){ __VA_ARGS__ };                                                             \
        table->clGetDeviceInfo = claimed_info;                                                               \
        table->clGetSupportedImageFormats = claimed_formats;                                                 \
    }

#define NO_3D_IMAGES                                                                                         \
    .zero = { CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH }

CLAIMS(least_1_2, .embedded = true, .version = "OpenCL 1.2 ", NO_3D_IMAGES, .base_alignment = 512,
       .unwritable = CL_MEM_OBJECT_IMAGE2D_ARRAY)
FAULT(claims_least_embedded_1_2,
      .what = "An embedded 1.2 device lacks 3D images, writes to 2D arrays and 64-bit integers, as it may.",
      .install = install_least_1_2)

CLAIMS(no_3d, .embedded = true, NO_3D_IMAGES)
FAULT(claims_embedded_no_3d_images, "An embedded 3.0 device has images, but no 3D ones.",
      .caught_by = "program/limit/image3d_max_width", .install = install_no_3d)

CLAIMS(no_array_writes, .embedded = true, .unwritable = CL_MEM_OBJECT_IMAGE2D_ARRAY)
FAULT(claims_embedded_no_array_writes, "An embedded 3.0 device cannot write to 2D image arrays.",
      .caught_by = "image/formats/write_only", .install = install_no_array_writes)

CLAIMS(low_alignment, .embedded = true, .base_alignment = 512)
FAULT(claims_embedded_low_alignment, "An embedded device with 64-bit integers aligns buffers for int16 only.",
      .caught_by = "program/limit/mem_base_addr_align", .install = install_low_alignment)

CLAIMS(no_linker, .embedded = true, .zero = { CL_DEVICE_LINKER_AVAILABLE })
FAULT(claims_embedded_no_linker, "An embedded device has a compiler, but no linker.",
      .caught_by = "program/limit/linker_available", .install = install_no_linker)

CLAIMS(no_compiler, .embedded = true, .zero = { CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE })
FAULT(claims_embedded_no_compiler, .what = "An embedded device has neither compiler nor linker, as it may.",
      .install = install_no_compiler)

CLAIMS(complete_2_1, .version = "OpenCL 2.1 ")
FAULT(claims_2_1, .what = "The device claims OpenCL 2.1.", .install = install_complete_2_1)

CLAIMS(no_depth, .version = "OpenCL 2.1 ", .hidden_extension = "cl_khr_depth_images")
FAULT(claims_2_1_no_depth_images, "An OpenCL 2.1 device with images does not list cl_khr_depth_images.",
      .caught_by = "program/claims/required_extensions", .stack = "intel", .install = install_no_depth)

CLAIMS(lone_shuffle, .extensions = "cl_khr_subgroup_shuffle cl_khr_subgroup_extended_types")
FAULT(claims_shuffle_without_sub_groups, .what = "A device without sub-groups lists extensions of them.",
      .install = install_lone_shuffle)

CLAIMS(no_half_config, .zero = { CL_DEVICE_HALF_FP_CONFIG })
FAULT(claims_no_half_config, "A device with cl_khr_fp16 gives 0 for CL_DEVICE_HALF_FP_CONFIG.",
      .caught_by = "program/claims/float_config", .stack = "intel", .install = install_no_half_config)

CLAIMS(no_printf_size, .refused = CL_DEVICE_PRINTF_BUFFER_SIZE)
FAULT(claims_printf_size_refused, "The query of the printf buffer's size fails.",
      .caught_by = "program/limit/printf_buffer_size", .install = install_no_printf_size)

CLAIMS(no_read_write_list, .refused_formats = CL_MEM_KERNEL_READ_AND_WRITE)
FAULT(claims_read_write_formats_refused,
      .what = "The formats for CL_MEM_KERNEL_READ_AND_WRITE cannot be listed.",
      .install = install_no_read_write_list)
