/* The SPECIAL rows of extensions. */
#include "harness/calls/driver.h"
#include "harness/repro/call.h"

#include <stdlib.h>

/* Addresses into it are written down as into host memory, but the tracer never reads it. */
static void adopt_device_memory(struct traced *region, const void *address, size_t size)
{
    host_adopt(region, address, size);
    region->pending = false;
    region->gone = true;
}

/* ---- Unified shared memory ---- */

#define TRACE_ALLOCATION(function, prefix, on_host, ...)                                                     \
    void *trace_##function(DECLARATIONS(__VA_ARGS__, ERROR_PLACE))                                           \
    {                                                                                                        \
        struct call call = { DESCRIBE(function, __VA_ARGS__, ERROR_PLACE), .type = "unsigned char *",        \
                             .made = traced_new(prefix, NULL) };                                             \
        call_begin(&call);                                                                                   \
        cl_int error = CL_SUCCESS;                                                                           \
        void *memory = driver_##function(NAMES(__VA_ARGS__), &error);                                        \
        adopt_allocation(call.made, memory, size, on_host);                                                  \
        return call_made(&call, memory, error, error_place);                                                 \
    }

static void adopt_allocation(struct traced *region, const void *memory, size_t size, bool on_host)
{
    if (memory && on_host) {
        host_adopt(region, memory, size);
        host_settle_region(region);
    } else if (memory) {
        adopt_device_memory(region, memory, size);
    }
}

TRACE_ALLOCATION(clHostMemAllocINTEL, "on_host", true, CONTEXT, ALLOCATION)
TRACE_ALLOCATION(clDeviceMemAllocINTEL, "on_device", false, CONTEXT, DEVICE, ALLOCATION)
TRACE_ALLOCATION(clSharedMemAllocINTEL, "shared", true, CONTEXT, DEVICE, ALLOCATION)

/* ---- Device addresses ---- */

void trace_device_address(cl_mem buffer, cl_ulong address, size_t size)
{
    struct traced *object = tracing() ? traced_find(buffer) : NULL;
    if (!object)
        return;
    struct traced *region = traced_new("address", NULL);
    adopt_device_memory(region, (const void *)(uintptr_t)address, size);
    region->backing = object;
    cJSON *step = step_new();
    step_mention(step, region, true);
    step_write(step, "unsigned char *%s = device_address(%s);\n(void)%s;", region->name, object->name,
               region->name);
}

cl_int trace_clSetKernelArgDevicePointerEXT_1_0_2(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    const void *pointer = (const void *)(uintptr_t)address;
    struct traced *region = pointer ? host_region(pointer, 1) : NULL;
    char *place = region ? host_address(region, pointer) : NULL;
    char *code = format_text("(uintptr_t)(%s)", place ? place : "0");
    struct call call = { DESCRIBE(clSetKernelArgDevicePointerEXT_1_0_2, KERNEL, NUMBER(cl_uint, index),
                                  CODE(cl_ulong, address, code)),
                         .step = setting_step(kernel, index, region) };
    call_begin(&call);
    free(place);
    free(code);
    return call_end(&call, driver_clSetKernelArgDevicePointerEXT_1_0_2(kernel, index, address));
}

/* ---- Mutable dispatch ---- */

#define AS_PARAMETER(type, name, ...) ((struct parameter){ __VA_ARGS__ })
#define PARAMETER_OF(description) AS_PARAMETER description

static void append_argument(char **code, struct call *call, struct parameter parameter)
{
    char *text = call_argument(call, parameter);
    append_text(code, "%s, ", text);
    free(text);
}

enum setting_list { ARGUMENTS, SVM_ARGUMENTS, EXEC_INFOS };

static void append_settings(char **code, struct call *call, enum setting_list list,
                            const struct dispatch_setting *settings, cl_uint count)
{
    append_text(code, settings ? "(struct dispatch_setting[]){ %s" : "NULL, ", count ? "" : "{ 0 } ");
    for (cl_uint i = 0; settings && i < count; i++) {
        const cl_uint setting = settings[i].which;
        const size_t size = settings[i].size;
        const void *value = settings[i].value;
        const struct traced *object = list == ARGUMENTS ? object_in(value, size) : NULL;
        append_text(code, "{ %u, %zu, ", setting, size);
        if (object) /* so that the command buffer is known to use it */
            free(call_argument(call, PARAMETER_OF(OBJECT(cl_mem, object->handle))));
        append_argument(code, call,
                        list == ARGUMENTS       ? PARAMETER_OF(ARGUMENT(value, size))
                        : list == SVM_ARGUMENTS ? PARAMETER_OF(HOST_IN(const void *, value, 1))
                                                : PARAMETER_OF(EXEC_INFO));
        append_text(code, "}, ");
    }
    append_text(code, "%s", settings ? "}, " : "");
}

/* Without `dimensions` they are the command's own, which the driver knows. */
static void append_update(char **code, struct call *call, const struct dispatch_update *update)
{
    enum { MUTABLE_DISPATCH_DIMENSIONS = 0x12A4 };
    cl_uint dimensions = update->dimensions;
    if (!dimensions && update->command)
        driver_clGetMutableCommandInfoKHR_0_9_0(update->command, MUTABLE_DISPATCH_DIMENSIONS,
                                                sizeof dimensions, &dimensions, NULL);
    append_text(code, "&(struct dispatch_update){ ");
    append_argument(code, call, PARAMETER_OF(CHANGED(void *, update->command)));
    append_text(code, "%u, %u, %u, %u, ", update->argument_count, update->svm_count, update->exec_info_count,
                update->dimensions);
    append_settings(code, call, ARGUMENTS, update->arguments, update->argument_count);
    append_settings(code, call, SVM_ARGUMENTS, update->svm_arguments, update->svm_count);
    append_settings(code, call, EXEC_INFOS, update->exec_infos, update->exec_info_count);
    const size_t *const sizes[] = { update->offset, update->global, update->local };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        append_argument(code, call, PARAMETER_OF(NUMBERS(size_t, sizes[i], MIN(dimensions, 3))));
    append_text(code, "}, ");
}

cl_int trace_clUpdateMutableCommandsKHR_0_9_2(DECLARATIONS(UPDATE_PARAMETERS(NULL)))
{
    struct call parts = { .step = step_new(), .recorded_in = traced_find(commands) };
    char *code = format_text("(const struct dispatch_update *[]){ %s", count ? "" : "NULL ");
    for (cl_uint i = 0; updates && i < count; i++) {
        if (updates[i])
            append_update(&code, &parts, updates[i]);
        else
            append_text(&code, "NULL, ");
    }
    append_text(&code, "}");
    struct call call = { DESCRIBE(clUpdateMutableCommandsKHR_0_9_2, UPDATE_PARAMETERS(updates ? code : NULL)),
                         .step = parts.step };
    call_begin(&call);
    free(code);
    return call_end(&call, driver_clUpdateMutableCommandsKHR_0_9_2(commands, count, types, updates));
}
