#include "harness/runner/worker.h"

#include "harness/calls/flight.h"
#include "harness/device/identity.h"
#include "harness/repro/trace.h"
#include "harness/results/record_json.h"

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

struct worker {
    struct found_devices found;
    struct session session;
};

static void (*deliver)(const cJSON *message);

static void write_to_channel(const cJSON *message)
{
    if (!json_write_line(WORKER_CHANNEL, message))
        _exit(EXIT_INCOMPLETE);
}

static void send_message(cJSON *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    deliver(message);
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

static void send_case_begins(const char *name)
{
    send_member("case_begins", cJSON_CreateString(name));
}

static void send_case_result(const struct case_result *result)
{
    send_member("case", case_to_json(result));
}

static void send_case_ends(uint64_t checked, uint64_t cases_passed)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddTrueToObject(message, "case_ends");
    json_set_number(message, "checked", (double)checked);
    json_set_number(message, "cases_passed", (double)cases_passed);
    send_message(message);
}

static void send_shared_build_begins(void)
{
    send_member("shared_build", cJSON_CreateTrue());
}

static void send_shared_build_ends(const struct outcome *refusal)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddFalseToObject(message, "shared_build");
    if (refusal)
        json_set(message, "refusal", case_to_json(&(struct case_result){ MAIN_CASE, .outcome = *refusal }));
    send_message(message);
}

static void send_build(const char *source, const char *options)
{
    cJSON *message = cJSON_CreateObject();
    json_set(message, "source", json_clean_string(source));
    json_set(message, "options", json_clean_string(options));
    send_message(message);
}

static void send_reply(const cJSON *value)
{
    send_member("reply", cJSON_Duplicate(value, true));
}

static void send_ends_soon(double seconds)
{
    send_member("ends_soon", cJSON_CreateNumber(seconds));
}

static const struct listener supervisor = { send_progress,          send_doing,     send_case_begins,
                                            send_case_result,       send_case_ends, send_shared_build_begins,
                                            send_shared_build_ends, send_build,     send_reply,
                                            send_ends_soon };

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
        /* as a driver may, where it finds none of its hardware */
        json_set_text(hello, error == CL_PLATFORM_NOT_FOUND_KHR || !error ? "note" : "problem",
                      "%s offers no platform: clGetPlatformIDs gave %s (%d)",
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

static cJSON *refusal_to_json(const char *name, const char *call, cl_int error)
{
    struct case_result result = { make_case_name(copy_text(name)),
                                  .outcome = { .status = STATUS_FAIL, .kind = KIND_REFUSED } };
    set_text(&result.outcome.cause, "%s gave %s", call, opencl_error_name(error));
    set_text(&result.outcome.message, "%s (%d)", result.outcome.cause, error);
    cJSON *json = case_to_json(&result);
    outcome_free(&result.outcome);
    free(result.name);
    return json;
}

static void send_ready(const struct device *device)
{
    cJSON *cases = cJSON_CreateArray();
    for (size_t i = 0; i < device->failed_query_count; i++) {
        const struct failed_query *query = &device->failed_queries[i];
        char *call = format_text("clGetDeviceInfo of %s", query->name);
        cJSON_AddItemToArray(cases, refusal_to_json(query->name, call, query->error));
        free(call);
    }
    send_member("ready", cases);
}

static bool open_device(struct session *session, const struct found_devices *found, const cJSON *request)
{
    const int index = (int)json_number(request, "device");
    const char *step = "looking for the device again";
    cl_int error = CL_DEVICE_NOT_FOUND;
    if (strcmp(json_text(cJSON_GetArrayItem(found->identities, index), "id"),
               json_text(request, "device_id")) == 0) {
        step = "clCreateContext";
        error = device_open(&session->device, found->platforms[index], found->ids[index]);
    }
    if (!error) {
        step = "a first small transfer";
        error = device_check_health(&session->device);
    }
    if (error) {
        send_member("unusable", refusal_to_json(MAIN_CASE, step, error));
        return false;
    }
    send_ready(&session->device);
    if (session->settings->repro_folder)
        trace_start(session->settings->repro_folder, &session->device);
    return true;
}

static struct record *run_request(struct session *session, const cJSON *request, bool *cut_short)
{
    const char *name = json_text(request, "test");
    struct assignment assignment = { .purpose = (enum purpose)json_number(request, "purpose"),
                                     .test = catalog_find(name, session->settings->benchmark),
                                     .threads = (unsigned)json_number(request, "threads"),
                                     .shared_program = json_flag(request, "shared_program"),
                                     .only_cases = cJSON_GetStringValue(json_member(request, "only_cases")),
                                     .earlier_cases = json_member(request, "earlier_cases"),
                                     .request = json_member(request, "request") };
    if (!assignment.test)
        return record_new(name, STATUS_ERROR, "the worker has no such test");
    const cJSON *expression;
    cJSON_ArrayForEach(expression, json_member(request, "skips"))
        free(filter_add(&assignment.skips, expression->valuestring));
    struct record *record = session_run(session, &assignment, cut_short);
    filter_free(&assignment.skips);
    return record;
}

static void serve(struct session *session, const cJSON *request)
{
    bool cut_short = false;
    struct record *record = run_request(session, request, &cut_short);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddBoolToObject(message, "cut_short", cut_short);
    cJSON_AddBoolToObject(message, "context_lost",
                          cut_short || (record->outcome.status > STATUS_SKIP &&
                                        device_check_health(&session->device) != CL_SUCCESS));
    json_set(message, "record", record_to_json(record));
    record_free(record);
    struct rusage usage = { 0 };
    getrusage(RUSAGE_SELF, &usage);
    json_set_number(message, "peak_mib", (double)(usage.ru_maxrss >> 10));
    fflush(stdout); /* what the driver printed belongs to this test's log */
    fflush(stderr);
    send_message(message);
}

struct worker *worker_open(const struct settings *settings, const char *library,
                           void (*send)(const cJSON *message))
{
    struct worker *worker = allocate(1, sizeof *worker);
    worker->session = (struct session){ .settings = settings, .listener = &supervisor, .library = library };
    deliver = send;
    announce_devices(&worker->found, library);
    return worker;
}

bool worker_serve(struct worker *worker, const cJSON *request)
{
    if (!worker->session.device.context && !open_device(&worker->session, &worker->found, request))
        return false;
    serve(&worker->session, request);
    return true;
}

cl_int worker_close_device(struct worker *worker)
{
    return session_close(&worker->session);
}

void worker_free(struct worker *worker)
{
    cJSON_Delete(worker->found.identities);
    free(worker);
}

/* LeakSanitizer asks this at exit. In a worker it would report the driver's leaks as a failed exit. */
int __lsan_is_turned_off(void); // NOLINT
int __lsan_is_turned_off(void)  // NOLINT
{
    return deliver != NULL;
}

void worker_main(const struct settings *settings, const char *library)
{
    FILE *requests = fdopen(WORKER_CHANNEL, "r");
    if (!requests)
        die(EXIT_USAGE, "a worker is started by clvet itself");
    flight_start(WORKER_FLIGHT, WORKER_CHANNEL);
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash loses no line */

    struct worker *worker = worker_open(settings, library, write_to_channel);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, requests) > 0;) {
        cJSON *request = cJSON_Parse(line);
        if (!worker_serve(worker, request))
            _exit(EXIT_NO_DEVICE);
        cJSON_Delete(request);
    }
    send_member("released", cJSON_CreateNumber(worker_close_device(worker)));
    flight_expect_exit();
    exit(EXIT_OK); /* through the driver's exit handlers, as any program ends */
}
