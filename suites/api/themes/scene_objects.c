/* The objects, events and callbacks that scenarios share. */
#include "harness/calls/calls.h"
#include "suites/api/themes/scene.h"

#include <time.h>

void scene_new_context(struct scene *s, cl_uint count, const cl_device_id *devices)
{
    s->context = CREATE(s, A_CONTEXT, clCreateContext, NULL, count, devices, NULL, NULL);
    s->device = devices[0];
    s->queue = NULL;
}

cl_command_queue scene_queue(struct scene *s)
{
    if (!s->queue)
        s->queue = scene_new_queue(s, 0);
    return s->queue;
}

cl_command_queue scene_new_queue(struct scene *s, cl_command_queue_properties properties)
{
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        scene_needs(s,
                    ASK_DEVICE(s, cl_command_queue_properties, CL_DEVICE_QUEUE_PROPERTIES) &
                        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                    "out-of-order queues");
    return CREATE(s, A_QUEUE, clCreateCommandQueue, s->context, s->device, properties);
}

cl_uint *scene_words(struct scene *s, cl_uint seed)
{
    cl_uint *words = scene_memory(s, WORDS_SIZE);
    for (cl_uint i = 0; i < WORDS; i++)
        words[i] = (seed * WORDS + i + 1) * 0x9E3779B1u;
    return words;
}

cl_mem scene_buffer(struct scene *s, cl_uint seed)
{
    return CREATE(s, A_MEMORY, clCreateBuffer, s->context, CL_MEM_COPY_HOST_PTR, WORDS_SIZE,
                  scene_words(s, seed));
}

cl_mem scene_image(struct scene *s, cl_uint seed)
{
    const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = WORDS,
                                  .image_height = 1 };
    scene_needs(s, ASK_DEVICE(s, cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
    return CREATE(s, A_MEMORY, clCreateImage, s->context, CL_MEM_COPY_HOST_PTR, &format, &shape,
                  scene_words(s, seed));
}

void must_hold(struct scene *s, const char *what, cl_command_queue queue, cl_mem buffer,
               const cl_uint *expected)
{
    cl_uint *got = memset(scene_memory(s, WORDS_SIZE), 0x7B, WORDS_SIZE);
    OK(s, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, WORDS_SIZE, got, 0, NULL, NULL));
    must_match(s, what, got, expected, WORDS);
    scene_release(s, got);
}

cl_device_id *scene_sub_devices(struct scene *s, cl_uint count)
{
    const cl_device_partition_property equally[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
    size_t size;
    const cl_device_partition_property *ways =
        ASK_ARRAY(s, &size, clGetDeviceInfo, s->device, CL_DEVICE_PARTITION_PROPERTIES);
    bool offered = false;
    for (size_t i = 0; i < size / sizeof *ways; i++)
        offered |= ways[i] == CL_DEVICE_PARTITION_EQUALLY;
    cl_uint made = ASK_DEVICE(s, cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS);
    scene_needs(s, offered && made >= 2 && made >= count, "sub-devices");
    cl_device_id *parts = scene_memory(s, made * sizeof *parts);
    OK(s, clCreateSubDevices(s->device, equally, made, parts, &made));
    for (cl_uint i = 0; i < made; i++)
        scene_own(s, A_DEVICE, parts[i]);
    must_lie_in(s, "the number of sub-devices", made, count, INT64_MAX);
    return parts;
}

cl_program scene_source(struct scene *s, const char *source)
{
    scene_needs(s, ASK_DEVICE(s, cl_bool, CL_DEVICE_COMPILER_AVAILABLE), "compiler");
    return CREATE(s, A_PROGRAM, clCreateProgramWithSource, s->context, 1, &source, NULL);
}

cl_program scene_program(struct scene *s, const char *source, const char *options)
{
    cl_program program = scene_source(s, source);
    const cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (error == CL_BUILD_PROGRAM_FAILURE)
        fprintf(stderr, "%s\n", ASK_TEXT(s, clGetProgramBuildInfo, program, s->device, CL_PROGRAM_BUILD_LOG));
    must_succeed(s, "clBuildProgram", error);
    return program;
}

cl_kernel scene_kernel(struct scene *s, cl_program program, const char *name)
{
    return CREATE(s, A_KERNEL, clCreateKernel, program, name);
}

const char advance_source[] = "kernel void advance(global uint *words, uint add)\n"
                              "{ words[get_global_id(0)] = 3 * words[get_global_id(0)] + add; }\n";

cl_kernel advance_kernel(struct scene *s, cl_program program, cl_mem buffer, cl_uint add)
{
    cl_kernel kernel = scene_kernel(s, program ? program : scene_program(s, advance_source, ""), "advance");
    SET_ARGUMENT(s, kernel, 0, buffer);
    SET_ARGUMENT(s, kernel, 1, add);
    return kernel;
}

cl_event advance_launch(struct scene *s, cl_command_queue queue, cl_kernel kernel, cl_event after)
{
    cl_event event;
    OK(s, clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ WORDS }, NULL, after != NULL,
                                 after ? &after : NULL, &event));
    return scene_own(s, AN_EVENT, event);
}

cl_uint *advance_words(cl_uint *words, cl_uint add)
{
    for (size_t i = 0; i < WORDS; i++)
        words[i] = 3 * words[i] + add;
    return words;
}

void scene_sleep(unsigned milliseconds)
{
    struct timespec left = { milliseconds / 1000, milliseconds % 1000 * 1000000L };
    while (nanosleep(&left, &left) != 0) {
    }
}

static void *open_in_time(void *argument)
{
    static atomic_int timeouts;
    struct gate *gate = argument;
    /* A driver that has blocked several times always will. */
    for (int left = timeouts < 3 ? 1000 : 100; left > 0 && !gate->hurried; left--)
        scene_sleep(1);
    timeouts += !gate->hurried;
    if (!atomic_exchange(&gate->opened, true))
        gate->error = clSetUserEventStatus(gate->event, gate->status);
    return NULL;
}

struct gate *scene_gate(struct scene *s, cl_int status)
{
    cl_event event = CREATE(s, AN_EVENT, clCreateUserEvent, s->context);
    struct gate *gate = scene_disown(s, scene_memory(s, sizeof *gate));
    gate->event = event;
    gate->status = status;
    s->terminated |= status < 0;
    if (pthread_create(&gate->opener, NULL, open_in_time, gate) != 0) {
        free(gate);
        scene_fail(s, ENDS_UNABLE, "start a thread", "", "none");
    }
    return scene_own(s, A_GATE, gate);
}

cl_int event_status(struct scene *s, cl_event event)
{
    return ASK(s, cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static const char *status_text(struct scene *s, cl_int status)
{
    static const char *const names[] = { "CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED" };
    return status >= CL_COMPLETE && status <= CL_QUEUED ? names[status] : scene_text(s, "%d", status);
}

void must_be_held(struct scene *s, const char *what, const struct gate *gate, cl_event event)
{
    const cl_int status = event_status(s, event);
    if (gate->opened)
        return;
    s->outcome.checked++;
    if (status != CL_QUEUED && status != CL_SUBMITTED)
        scene_fail(s, ENDS_WRONG, scene_text(s, "the status of %s, before the user event is set", what),
                   "CL_QUEUED or CL_SUBMITTED", "%s", status_text(s, status));
}

cl_int await_status(struct scene *s, const char *what, cl_event event, cl_int status)
{
    s->outcome.checked++;
    for (int waited = 0;; waited++) {
        const cl_int now = event_status(s, event);
        if (now <= status)
            return now;
        if (waited == PATIENCE)
            scene_fail(s, ENDS_HUNG, scene_text(s, "the status of %s, after %d s", what, PATIENCE / 1000),
                       scene_text(s, "%s, or what comes later", status_text(s, status)), "%s",
                       status_text(s, now));
        scene_sleep(1);
    }
}

struct calls *scene_calls(struct scene *s)
{
    static struct calls *_Atomic newest;
    struct calls *calls = calloc(1, sizeof *calls);
    if (!calls && !s->end)
        abort();
    if (!calls)
        scene_fail(s, ENDS_UNABLE, "allocate memory", "", "none");
    calls->older = atomic_exchange(&newest, calls);
    return calls;
}

void note_call(struct calls *calls, void *object, cl_int status)
{
    static atomic_uint turns;
    calls->object = object;
    calls->status = status;
    calls->turn = ++turns;
    calls->count++;
}

void CL_CALLBACK note_event(cl_event event, cl_int status, void *calls)
{
    note_call(calls, event, status);
}

void CL_CALLBACK note_memory(cl_mem memory, void *calls)
{
    note_call(calls, memory, 0);
}

void CL_CALLBACK note_program(cl_program program, void *calls)
{
    note_call(calls, program, 0);
}

void await_calls(struct scene *s, const char *what, const struct calls *calls, int count)
{
    for (int waited = 0, seen = 0; seen < count && waited < PATIENCE; waited++) {
        const int now = calls->count;
        waited = now == seen ? waited : 0;
        if ((seen = now) < count)
            scene_sleep(1);
    }
    s->outcome.checked++;
    const int seen = calls->count;
    if (seen != count)
        scene_fail(s, ENDS_WRONG, scene_text(s, "the calls of %s", what), scene_text(s, "%d", count), "%d",
                   seen);
}
