/* What the rows of calls/table.h cannot say by their parameters alone. */
#include "harness/calls/driver.h"
#include "harness/repro/call.h"

#include <stdlib.h>
#include <string.h>

static size_t image_number(cl_mem image, cl_image_info query)
{
    size_t number = 0;
    if (image)
        driver_clGetImageInfo(image, query, sizeof number, &number, NULL);
    return number;
}

size_t box_end(const size_t *origin, const size_t *region, size_t unit, size_t row, size_t slice)
{
    if (!region || !region[0] || !region[1] || !region[2])
        return 1;
    row = row ? row : region[0] * unit;
    slice = slice ? slice : region[1] * row;
    size_t start = origin ? origin[0] * unit + origin[1] * row + origin[2] * slice : 0;
    return start + (region[2] - 1) * slice + (region[1] - 1) * row + region[0] * unit;
}

/* A 1D array's layers are counted in region[1], but lie a slice pitch apart. */
size_t image_end(cl_mem image, const size_t *region, size_t row, size_t slice)
{
    const bool is_1d_array =
        image_number(image, CL_IMAGE_ARRAY_SIZE) && !image_number(image, CL_IMAGE_HEIGHT);
    return box_end(NULL, region, image_number(image, CL_IMAGE_ELEMENT_SIZE),
                   is_1d_array && slice ? slice : row, slice);
}

struct traced *used_host_memory(cl_mem_flags flags, const void *host, size_t size)
{
    return host && (flags & CL_MEM_USE_HOST_PTR) ? host_region(host, size) : NULL;
}

struct traced *image_backing(cl_mem_flags flags, const cl_image_desc *image, const void *host)
{
    return image && image->buffer ? traced_find(image->buffer) : used_host_memory(flags, host, 1);
}

bool is_whole_source(cl_uint count, const char **strings)
{
    for (cl_uint i = 0; strings && i < count; i++)
        if (!strings[i])
            return false;
    return strings && count;
}

cJSON *source_step(cl_uint count, const char **strings, const size_t *lengths)
{
    cJSON *step = step_new();
    if (!is_whole_source(count, strings))
        return step;
    char *source = format_text("%s", "");
    for (cl_uint i = 0; i < count; i++)
        append_text(&source, "%.*s", lengths && lengths[i] ? (int)lengths[i] : -1, strings[i]);
    step_attach(step, source, strlen(source));
    cJSON_AddTrueToObject(step, "source");
    free(source);
    return step;
}

struct traced *object_in(const void *value, size_t size)
{
    void *handle = NULL;
    if (value && size == sizeof handle)
        memcpy(&handle, value, size);
    return traced_find(handle);
}

/* Each setting is a variable of its own, so that a launch depends on the current ones alone. */
cJSON *setting_step(cl_kernel handle, cl_uint index, struct traced *memory)
{
    enum { MOST_ARGUMENTS = 1 << 16 }; /* past that, an index that is to be refused */
    cJSON *step = step_new();
    struct traced *kernel = index < MOST_ARGUMENTS ? traced_find(handle) : NULL,
                  *setting = traced_new("setting", NULL);
    step_mention(step, setting, true);
    step_mention(step, setting->backing = memory, false);
    while (kernel && kernel->setting_count <= index) {
        kernel->settings = reallocate(kernel->settings, kernel->setting_count + 1, sizeof *kernel->settings);
        kernel->settings[kernel->setting_count++] = NULL;
    }
    if (kernel)
        kernel->settings[index] = setting;
    return step;
}

bool makes_default_queue(const cl_queue_properties *properties)
{
    for (; properties && *properties; properties += 2)
        if (properties[0] == CL_QUEUE_PROPERTIES && properties[1] & CL_QUEUE_ON_DEVICE_DEFAULT)
            return true;
    return false;
}

bool lists_addresses(cl_kernel_exec_info setting)
{
    return setting == CL_KERNEL_EXEC_INFO_SVM_PTRS || setting == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL ||
           (setting == KERNEL_EXEC_INFO_DEVICE_PTRS_EXT && sizeof(void *) == sizeof(cl_ulong));
}

/* ---- The SPECIAL rows ---- */

static void *write_address_query(const char *call, const char *name, void *address)
{
    char *literal = name ? c_string(name) : format_text("NULL");
    struct traced *variable = traced_new("function", address);
    cJSON *step = step_new();
    step_mention(step, variable, true);
    step_write(step, "void *%s = %s%s);\n(void)%s;", variable->name, call, literal, variable->name);
    free(literal);
    return address;
}

void *trace_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return write_address_query(platform ? "clGetExtensionFunctionAddressForPlatform(platform, "
                                        : "clGetExtensionFunctionAddressForPlatform(NULL, ",
                               name, driver_clGetExtensionFunctionAddressForPlatform(platform, name));
}

void *trace_clGetExtensionFunctionAddress(const char *name)
{
    return write_address_query("clGetExtensionFunctionAddress(", name,
                               driver_clGetExtensionFunctionAddress(name));
}

/* Coarse-grained memory is read here while unmapped too, which only drivers that keep it on the host allow.
 */
void *trace_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    struct call call = { DESCRIBE(clSVMAlloc, CONTEXT, BITS(cl_svm_mem_flags, flags), SIZE(size),
                                  NUMBER(cl_uint, alignment)),
                         .type = "unsigned char *", .made = traced_new("shared", NULL) };
    call_begin(&call);
    void *memory = driver_clSVMAlloc(context, flags, size, alignment);
    call_end(&call, CL_SUCCESS);
    if (memory) {
        host_adopt(call.made, memory, size);
        host_settle_region(call.made);
    }
    return memory;
}

void trace_clSVMFree(cl_context context, void *memory)
{
    struct call call = { DESCRIBE(clSVMFree, CONTEXT, HOST_OUT(void *, memory, 1)), .type = "void",
                         .releases = memory };
    call_begin(&call);
    driver_clSVMFree(context, memory);
    call_end(&call, CL_SUCCESS);
}

static void *mapped(struct call *call, void *host, size_t size, cl_map_flags flags, cl_int error,
                    cl_int *error_place)
{
    if (!error && host)
        host_adopt(call->made, host, size);
    call->made->undefined = flags & CL_MAP_WRITE_INVALIDATE_REGION;
    return call_made(call, host, error, error_place);
}

void *trace_clEnqueueMapBuffer(DECLARATIONS(MAP_BUFFER_PARAMETERS, ERROR_PLACE))
{
    struct call call = { DESCRIBE(clEnqueueMapBuffer, MAP_BUFFER_PARAMETERS, ERROR_PLACE), .settles = blocks,
                         .type = "unsigned char *", .made = traced_new("mapped", NULL) };
    call_begin(&call);
    cl_int error = CL_SUCCESS;
    void *host = driver_clEnqueueMapBuffer(NAMES(MAP_BUFFER_PARAMETERS), &error);
    return mapped(&call, host, size, flags, error, error_place);
}

/* Another driver's pitches may differ, so they are variables of the reproducer. */
#define PITCHED                                                                                              \
    MAP_IMAGE_PARAMETERS(CODE(size_t *, row, row ? row_code : NULL),                                         \
                         CODE(size_t *, slice, slice ? slice_code : NULL))

void *trace_clEnqueueMapImage(DECLARATIONS(PITCHED, ERROR_PLACE))
{
    struct traced *made = traced_new("mapped", NULL);
    char *row_code = format_text("&%s_row", made->name), *slice_code = format_text("&%s_slice", made->name);
    struct call call = { DESCRIBE(clEnqueueMapImage, PITCHED, ERROR_PLACE), .settles = blocks,
                         .type = "unsigned char *", .made = made,
                         .declarations =
                             format_text("size_t %s = 0, %s = 0;\n(void)%s, (void)%s;\n", row_code + 1,
                                         slice_code + 1, row_code + 1, slice_code + 1) };
    call_begin(&call);
    free(row_code);
    free(slice_code);
    cl_int error = CL_SUCCESS;
    void *host = driver_clEnqueueMapImage(NAMES(PITCHED), &error);
    if (error || !row || !region)
        return mapped(&call, host, 0, flags, error, error_place);
    made->row_bytes = region[0] * image_number(image, CL_IMAGE_ELEMENT_SIZE);
    made->row_pitch = *row;
    made->slice_pitch = slice ? *slice : 0;
    return mapped(&call, host, image_end(image, region, *row, made->slice_pitch), flags, error, error_place);
}
