#include "harness/runner/worker.h"

#include "harness/device/identity.h"
#include "harness/repro/trace.h"
#include "harness/results/record.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 256, PROGRESS_PER_SECOND = 10 };

struct found_devices {
    cl_platform_id platforms[MAX_DEVICES];
    cl_device_id ids[MAX_DEVICES];
    cJSON *identities;
};

static void send_message(cJSON *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!json_write_line(WORKER_CHANNEL, message))
        _exit(EXIT_INCOMPLETE);
    pthread_mutex_unlock(&lock);
    cJSON_Delete(message);
}

static void send_member(const char *name, cJSON *value)
{
    cJSON *message = cJSON_CreateObject();
    json_set(message, name, value);
    send_message(message);
}

static void send_progress(double fraction)
{
    /* Separate clocks, so that frequent signs of life do not crowd out the fractions. */
    static atomic_uint last_ticks[2];
    unsigned tick = (unsigned)(uint64_t)(monotonic_seconds() * PROGRESS_PER_SECOND);
    if (atomic_exchange(&last_ticks[fraction >= 0], tick) != tick)
        send_member("progress", cJSON_CreateNumber(fraction));
}

static void send_doing(const char *text)
{
    send_member("doing", json_clean_string(text));
}

static void send_group_build(bool begins)
{
    send_member("group_build", cJSON_CreateBool(begins));
}

/* The loader hides why a driver is missing. Loading the library here gives the dynamic linker's reason. */
static void explain_no_platform(cJSON *hello, const char *library, cl_int error)
{
    void *handle = library ? dlopen(library, RTLD_LAZY) : NULL;
    if (library && !handle)
        json_set_text(hello, "problem", "%s", dlerror());
    else if (handle && !dlsym(handle, "clGetExtensionFunctionAddress") &&
             !dlsym(handle, "clIcdGetPlatformIDsKHR"))
        json_set_text(hello, "problem", "%s is not an OpenCL driver", library);
    else
        json_set_text(hello, "problem", "%s offers no platform: clGetPlatformIDs gave %s (%d)",
                      library ? library : "the loader", opencl_error_name(error), error);
}

static void add_platform(struct found_devices *found, cl_platform_id platform, const char *library,
                         cJSON *hello)
{
    cl_uint known = (cl_uint)cJSON_GetArraySize(found->identities), count = 0;
    cl_int error =
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES - known, found->ids + known, &count);
    char *name = platform_text(platform, CL_PLATFORM_NAME);
    if (error == CL_DEVICE_NOT_FOUND || (!error && !count))
        cJSON_AddItemToArray(json_member(hello, "empty_platforms"), json_clean_string(name));
    else if (error)
        json_set_text(hello, "problem", "clGetDeviceIDs on %s gave %s (%d)", name, opencl_error_name(error),
                      error);
    free(name);
    for (cl_uint i = known; !error && i < MIN(known + count, (cl_uint)MAX_DEVICES); i++) {
        found->platforms[i] = platform;
        cJSON_AddItemToArray(found->identities, device_identity(platform, found->ids[i], library));
    }
}

static void announce_devices(struct found_devices *found, const char *library)
{
    cJSON *hello = cJSON_CreateObject();
    cJSON_AddArrayToObject(hello, "empty_platforms");
    found->identities = cJSON_CreateArray();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int error = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (error || !count)
        explain_no_platform(hello, library, error);
    for (cl_uint i = 0; !error && i < MIN(count, (cl_uint)MAX_PLATFORMS); i++)
        add_platform(found, platforms[i], library, hello);
    cJSON_AddItemReferenceToObject(hello, "devices", found->identities);
    send_message(hello);
}

static bool open_device(struct session *session, const struct found_devices *found, const cJSON *request)
{
    int index = (int)json_number(request, "device");
    const char *problem = "the driver no longer lists the device";
    if (strcmp(json_text(cJSON_GetArrayItem(found->identities, index), "id"),
               json_text(request, "device_id")) == 0) {
        cl_int error = device_open(&session->device, found->platforms[index], found->ids[index]);
        if (!error)
            error = device_check_health(&session->device);
        problem = error ? opencl_error_name(error) : NULL;
    }
    send_member(problem ? "unusable" : "ready", problem ? cJSON_CreateString(problem) : cJSON_CreateTrue());
    if (!problem && session->settings->repro_folder)
        trace_start(session->settings->repro_folder, &session->device);
    return !problem;
}

static void serve(struct session *session, const cJSON *request)
{
    const char *name = json_text(request, "test");
    session->with_group = json_flag(request, "with_group");
    const struct test_definition *definition = catalog_find(name, session->settings->benchmark);
    cJSON *record = definition ? session_run(session, definition, (unsigned)json_number(request, "threads"))
                               : record_new(name, STATUS_ERROR, "the worker has no such test");
    cJSON *message = cJSON_CreateObject();
    if (record_status(record) > STATUS_SKIP && device_check_health(&session->device) != CL_SUCCESS)
        cJSON_AddTrueToObject(message, "context_lost");
    json_set(message, "record", record);
    struct rusage usage = { 0 };
    getrusage(RUSAGE_SELF, &usage);
    json_set_number(message, "peak_mib", (double)(usage.ru_maxrss >> 10));
    fflush(stdout); /* what the driver printed belongs to this test's log */
    fflush(stderr);
    send_message(message);
}

void worker_main(const struct settings *settings, const char *library)
{
    FILE *requests = fdopen(WORKER_CHANNEL, "r");
    if (!requests)
        die(EXIT_USAGE, "a worker is started by clvet itself");
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash loses no line */

    struct found_devices found;
    announce_devices(&found, library);
    struct session session = { .settings = settings,
                               .on_progress = send_progress,
                               .on_doing = send_doing,
                               .on_group_build = send_group_build };
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, requests) > 0;) {
        cJSON *request = cJSON_Parse(line);
        if (!session.device.context && !open_device(&session, &found, request))
            _exit(EXIT_NO_DEVICE);
        serve(&session, request);
        cJSON_Delete(request);
    }
    session_close(&session);
    _exit(EXIT_OK); /* drivers' exit handlers are slow, and some crash */
}
