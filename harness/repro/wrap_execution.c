/* The traced calls that build programs, launch kernels and order commands. */
#include "harness/repro/wrap.h"

#include <stdlib.h>
#include <string.h>

typedef void(CL_CALLBACK *notify)(cl_program, void *);

/* clang-format off */
WRAP_CREATE(clCreateCommandQueue, cl_command_queue, "queue", (cl_context context, cl_device_id device, cl_bitfield properties),
            (context, device, properties), NULL, OBJECT(context), OBJECT(device), BITS(properties))
WRAP_CREATE(clCreateUserEvent, cl_event, "event", (cl_context context), (context), NULL, OBJECT(context))
WRAP_CREATE(clCreateKernel, cl_kernel, "kernel", (cl_program program, const char *name), (program, name), NULL,
            OBJECT(program), TEXT(name))
WRAP_CREATE(clCreateProgramWithIL, cl_program, "program", (cl_context context, const void *il, size_t size),
            (context, il, size), NULL, OBJECT(context), HOST_IN(il, size), NUMBER(size))
WRAP_CREATE(clLinkProgram, cl_program, "program",
            (cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint parts,
             const cl_program *programs, notify done, void *data),
            (context, count, devices, options, parts, programs, done, data), NULL,
            OBJECT(context), CODE("1, &device"), TEXT(options), OBJECTS(cl_program, parts, programs), CODE("NULL, NULL"))

WRAP_CALL(clBuildProgram,
          (cl_program program, cl_uint count, const cl_device_id *devices, const char *options, notify done, void *data),
          (program, count, devices, options, done, data), (),
          CHANGED(program), CODE("1, &device"), TEXT(options), CODE("NULL, NULL"))
WRAP_CALL(clCompileProgram,
          (cl_program program, cl_uint count, const cl_device_id *devices, const char *options, cl_uint header_count,
           const cl_program *headers, const char **names, notify done, void *data),
          (program, count, devices, options, header_count, headers, names, done, data), (),
          CHANGED(program), CODE("1, &device"), TEXT(options), OBJECTS(cl_program, header_count, headers),
          { PARAMETER_TEXTS, header_count ? names : NULL, header_count, "const char *", sizeof *names }, CODE("NULL, NULL"))

WRAP_CALL(clEnqueueNDRangeKernel,
          (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
           const size_t *local, EVENT_PARAMETERS),
          (queue, kernel, dimensions, offset, global, local, EVENT_NAMES), (),
          OBJECT(queue), { PARAMETER_LAUNCHED, .pointer = kernel }, NUMBER(dimensions), NUMBERS(size_t, dimensions, offset),
          NUMBERS(size_t, dimensions, global), NUMBERS(size_t, dimensions, local), EVENTS)
WRAP_CALL(clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS), (queue, EVENT_NAMES), (.orders = true),
          OBJECT(queue), EVENTS)
WRAP_CALL(clEnqueueBarrierWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS), (queue, EVENT_NAMES), (.orders = true),
          OBJECT(queue), EVENTS)
WRAP_CALL(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events), (.orders = true, .settles = true),
          OBJECTS(cl_event, count, events))
WRAP_CALL(clFlush, (cl_command_queue queue), (queue), (.orders = true), OBJECT(queue))
WRAP_CALL(clFinish, (cl_command_queue queue), (queue), (.orders = true, .settles = true), OBJECT(queue))

WRAP_QUERY(clGetDeviceInfo, (cl_device_id device), (device), OBJECT(device))
WRAP_QUERY(clGetEventInfo, (cl_event event), (event), OBJECT(event))
WRAP_QUERY(clGetProgramInfo, (cl_program program), (program), OBJECT(program))
WRAP_QUERY(clGetProgramBuildInfo, (cl_program program, cl_device_id device), (program, device), OBJECT(program), OBJECT(device))
WRAP_QUERY(clGetKernelInfo, (cl_kernel kernel), (kernel), OBJECT(kernel))
WRAP_QUERY(clGetKernelArgInfo, (cl_kernel kernel, cl_uint index), (kernel, index), OBJECT(kernel), NUMBER(index))
WRAP_QUERY(clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device), (kernel, device), OBJECT(kernel), OBJECT(device))
/* clang-format on */

WRAP(clCreateProgramWithSource, cl_program,
     (cl_context context, cl_uint count, const char **strings, const size_t *lengths, cl_int *error_place))
{
    if (!tracing())
        return __real_clCreateProgramWithSource(context, count, strings, lengths, error_place);
    struct call call = { DESCRIBE(clCreateProgramWithSource, OBJECT(context),
                                  CODE("1, (const char *[]){ @ }, NULL")),
                         .type = "cl_program ", .made = traced_new("program", NULL), .step = step_new() };
    char *source = format_text("%s", "");
    for (cl_uint i = 0; i < count; i++)
        append_text(&source, "%.*s", lengths && lengths[i] ? (int)lengths[i] : -1, strings[i]);
    step_attach(call.step, source, strlen(source));
    cJSON_AddTrueToObject(call.step, "source");
    free(source);
    call_begin(&call);
    cl_int error = CL_SUCCESS;
    cl_program program = __real_clCreateProgramWithSource(context, count, strings, lengths, &error);
    return call_made(&call, program, error, error_place);
}

WRAP(clCreateProgramWithBinary, cl_program,
     (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
      const unsigned char **binaries, cl_int *statuses, cl_int *error_place))
{
    if (!tracing())
        return __real_clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses,
                                                error_place);
    struct call call = { DESCRIBE(clCreateProgramWithBinary, OBJECT(context), CODE("1, &device"),
                                  NUMBERS(size_t, 1, sizes), CODE("(const unsigned char *[]){ @ }, NULL")),
                         .type = "cl_program ", .made = traced_new("program", NULL), .step = step_new() };
    step_attach(call.step, binaries[0], sizes[0]);
    call_begin(&call);
    cl_int error = CL_SUCCESS;
    cl_program program =
        __real_clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, &error);
    return call_made(&call, program, error, error_place);
}

/* Each setting is a variable of its own, so that a launch depends on the current ones alone. */
static cJSON *step_for_setting(cl_kernel handle, cl_uint index, struct traced *memory)
{
    cJSON *step = step_new();
    struct traced *kernel = traced_find(handle), *setting = traced_new("setting", NULL);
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

WRAP(clSetKernelArg, cl_int, (cl_kernel kernel, cl_uint index, size_t size, const void *value))
{
    if (!tracing())
        return __real_clSetKernelArg(kernel, index, size, value);
    void *handle = NULL;
    if (value && size == sizeof handle)
        memcpy(&handle, value, size);
    struct traced *object = traced_find(handle);
    char *text = object ? format_text("&%s", object->name) : value ? c_bytes(value, size) : NULL;
    struct call call = { DESCRIBE(clSetKernelArg, OBJECT(kernel), NUMBER(index), NUMBER(size), CODE(text)),
                         .step = step_for_setting(kernel, index, object) };
    call_begin(&call);
    free(text);
    cl_int error = __real_clSetKernelArg(kernel, index, size, value);
    call_end(&call, error);
    return error;
}

WRAP_CALL(clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void *memory),
          (kernel, index, memory),
          (.step = step_for_setting(kernel, index, memory ? host_region(memory, 1) : NULL)), OBJECT(kernel),
          NUMBER(index), HOST_IN(memory, 1))
