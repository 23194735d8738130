/* What every reproducer shares: finding the device, its files, and judging. It needs OpenCL alone. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RIGHT, WRONG, CANNOT_RUN };
enum { MOST_HELD = 1 << 16 };
enum { OWN_EXIT = 90 }; /* added to those by the child, so that no exit of the driver's looks like one */

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_int error;
static cl_int refusal, other_refusal; /* set where a right driver refuses one of the calls that follow */
static bool any_error;                /* around a call that is to be refused, and is not what is judged */
static const char *program_path;
static FILE *printed; /* what kernels print, where that is to be judged */
static char folder[64];
static char file_in_folder[128];
static pid_t child;

#define CHECK(call) succeed(call, #call)
#define MADE(function, object) made(object, #function)

/* The queues and user events that the program holds, with one entry for each reference. */
struct held {
    void *objects[MOST_HELD];
    size_t count;
};
static struct held queues, user_events;

static inline void *hold(struct held *held, void *object)
{
    if (object && held->count < MOST_HELD)
        held->objects[held->count++] = object;
    return object;
}

static inline void *drop(struct held *held, void *object)
{
    for (size_t i = 0; i < held->count; i++) {
        if (held->objects[i] == object) {
            held->objects[i] = held->objects[--held->count];
            break;
        }
    }
    return object;
}

#define clCreateCommandQueue(...) hold(&queues, clCreateCommandQueue(__VA_ARGS__))
#define clCreateCommandQueueWithProperties(...) hold(&queues, clCreateCommandQueueWithProperties(__VA_ARGS__))
#define clRetainCommandQueue(queue) clRetainCommandQueue(hold(&queues, queue))
#define clReleaseCommandQueue(queue) clReleaseCommandQueue(drop(&queues, queue))
#define clCreateUserEvent(...) hold(&user_events, clCreateUserEvent(__VA_ARGS__))
#define clReleaseEvent(event) clReleaseEvent(drop(&user_events, event))

static inline bool is_on_device(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties & CL_QUEUE_ON_DEVICE;
}

/* A command may run, and crash, long after the call that enqueued it. */
static inline bool queues_finish(void)
{
    for (size_t i = 0; i < user_events.count; i++)
        clSetUserEventStatus(user_events.objects[i], CL_COMPLETE); /* refused if it has a status already */
    for (size_t i = 0; i < queues.count; i++)
        clFlush(queues.objects[i]);
    for (size_t i = 0; i < queues.count; i++) {
        cl_int code = clFinish(queues.objects[i]);
        /* A user event may have been failed on purpose, and a queue on the device cannot be finished. */
        if (code != CL_SUCCESS && !user_events.count && !is_on_device(queues.objects[i])) {
            fprintf(stderr, "clFinish\ngot:      error %d\nexpected: CL_SUCCESS\n", code);
            return false;
        }
    }
    return true;
}

static inline int verdict(bool right)
{
    right = right && queues_finish();
    if (*folder) {
        remove(file_in_folder);
        remove(folder);
    }
    fprintf(stderr, "%s\n", right ? "right" : "WRONG");
    _exit(OWN_EXIT + (right ? RIGHT : WRONG));
}

static inline void succeed(cl_int code, const char *call)
{
    if (code == CL_SUCCESS || any_error)
        return;
    fprintf(stderr, "%s\ngot:      error %d\n", call, code);
    fprintf(stderr, refusal ? "expected: error %d\n" : "expected: CL_SUCCESS\n", refusal);
    verdict(code == refusal || code == other_refusal);
}

static inline void made(const void *object, const char *function)
{
    if (object && error && error != CL_LINK_PROGRAM_FAILURE) {
        fprintf(stderr, "%s\ngot:      error %d, but not NULL\n", function, error);
        verdict(false);
    }
    succeed(error, function);
}

static inline int not_refused(void)
{
    fprintf(stderr, "got:      CL_SUCCESS\nexpected: error %d\n", refusal);
    return verdict(false);
}

static inline void give_up(const char *problem, const char *subject)
{
    fprintf(stderr, "%s %s\n", problem, subject);
    _exit(OWN_EXIT + CANNOT_RUN);
}

static inline bool text_matches(const char *text, const char *pattern)
{
    regex_t compiled;
    fprintf(stderr, "got:      \"%s\"\nexpected: %s\n", text, pattern);
    return regcomp(&compiled, pattern, REG_EXTENDED) == 0 && regexec(&compiled, text, 0, NULL, 0) == 0;
}

static inline void *extension(const char *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, function);
    if (!address)
        give_up("the platform lacks", function);
    return address;
}

static inline cl_version extension_revision(const char *name)
{
    static cl_name_version listed[1024];
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof listed, listed, NULL);
    for (size_t i = 0; i < sizeof listed / sizeof *listed; i++)
        if (strcmp(listed[i].name, name) == 0)
            return listed[i].version;
    return 0;
}

/* Of cl_ext_buffer_device_address. */
static inline unsigned char *device_address(cl_mem buffer)
{
    cl_ulong address = 0;
    CHECK(clGetMemObjectInfo(buffer, 0x5001, sizeof address, &address, NULL));
    return (unsigned char *)(uintptr_t)address;
}

/* cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_config_khr, which differ between headers. */
struct dispatch_setting {
    cl_uint which;
    size_t size;
    const void *value;
};

struct dispatch_update {
    void *command;
    cl_uint argument_count, svm_count, exec_info_count, dimensions;
    const struct dispatch_setting *arguments, *svm_arguments, *exec_infos;
    const size_t *offset, *global, *local;
};

/* Room for the one binary of a program. */
static inline unsigned char **binary_places(cl_program program)
{
    static unsigned char *place;
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    place = malloc(size + 1);
    return &place;
}

static inline void CL_CALLBACK ignore_context_notice(const char *message, const void *data, size_t size,
                                                     void *user)
{
}

static inline void CL_CALLBACK ignore_context_callback(cl_context object, void *user)
{
}

static inline void CL_CALLBACK ignore_memory_callback(cl_mem object, void *user)
{
}

static inline void CL_CALLBACK ignore_program_callback(cl_program object, void *user)
{
}

static inline void CL_CALLBACK ignore_event_callback(cl_event object, cl_int status, void *user)
{
}

static inline void CL_CALLBACK ignore_free_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                                                    void *user)
{
}

static inline void end_child(int signal_number)
{
    (void)signal_number;
    kill(child, SIGKILL);
}

/* Returns in a child process. A handler could not be sure to see a crash, since drivers install their own. */
static inline void watch_for_crash(unsigned seconds)
{
    if ((child = fork()) == 0)
        return;
    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = end_child, .sa_flags = SA_RESTART }, NULL);
    alarm(seconds);
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("cannot start a process");
        exit(CANNOT_RUN);
    }
    int own = WIFEXITED(status) ? WEXITSTATUS(status) - OWN_EXIT : -1;
    if (own >= RIGHT && own <= CANNOT_RUN)
        exit(own);
    if (WIFEXITED(status))
        fprintf(stderr, "got:      an exit, with status %d\nWRONG\n", WEXITSTATUS(status));
    else if (alarm(0) == 0)
        fprintf(stderr, "got:      a hang of %u s\nWRONG\n", seconds);
    else
        fprintf(stderr, "got:      a crash (%s)\nWRONG\n", strsignal(WTERMSIG(status)));
    exit(WRONG);
}

static inline void pause_for(long milliseconds)
{
    nanosleep(&(struct timespec){ milliseconds / 1000, milliseconds % 1000 * 1000000 }, NULL);
}

/* The program or a watchdog thread completes the user event, whichever comes first. */
static inline void complete_event(cl_event event)
{
    cl_int code = clSetUserEventStatus(event, CL_COMPLETE);
    succeed(code == CL_INVALID_OPERATION ? CL_SUCCESS : code, "clSetUserEventStatus");
}

struct watchdog {
    cl_event event;
    long timeout_ms;
};

static inline void *run_watchdog(void *argument)
{
    const struct watchdog *watchdog = argument;
    pause_for(watchdog->timeout_ms);
    complete_event(watchdog->event);
    return NULL;
}

static inline void start_watchdog(struct watchdog *watchdog)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_watchdog, watchdog) != 0)
        give_up("cannot start", "a thread");
}

static inline void *fail_event(void *event)
{
    pause_for(500);
    clSetUserEventStatus(event, -1);
    return NULL;
}

static inline void fail_event_soon(cl_event event)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, fail_event, event) != 0)
        give_up("cannot start", "a thread");
}

/* `pattern` ends in XXXXXX. The folder holds one file, and goes with the verdict. */
static inline void make_folder(const char *pattern)
{
    snprintf(folder, sizeof folder, "/tmp/%s", pattern);
    if (!mkdtemp(folder))
        give_up("cannot make", folder);
}

static inline void write_in_folder(const char *name, const char *text)
{
    snprintf(file_in_folder, sizeof file_in_folder, "%s/%s", folder, name);
    FILE *file = fopen(file_in_folder, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        give_up("cannot write", file_in_folder);
}

static inline const char *around_folder(const char *before, const char *after)
{
    static char text[4096];
    snprintf(text, sizeof text, "%s%s%s", before, folder, after);
    return text;
}

/* A file beside the program, with a NUL after it. */
static inline void *load(const char *name)
{
    char path[4096];
    const char *slash = strrchr(program_path, '/');
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - program_path) : 0, program_path, name);
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *data = size >= 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (!data || fseek(file, 0, SEEK_SET) != 0 || fread(data, 1, (size_t)size, file) != (size_t)size)
        give_up("cannot read", path);
    fclose(file);
    return data;
}

/*
 * Zeroed, and as far into a page as the test's memory was: some faults depend on alignment. The page after it
 * is unreadable, for those that read too far.
 */
static inline unsigned char *host_memory(size_t size, size_t offset_in_page)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE),
                 whole = (offset_in_page + size + page - 1) / page * page;
    unsigned char *memory = calloc(whole + 2 * page, 1);
    if (!memory)
        give_up("out of", "memory");
    memory += page - (uintptr_t)memory % page;
    mprotect(memory + whole, page, PROT_NONE);
    return memory + offset_in_page;
}

/* The first device with `part` in its name or in its platform's. */
static inline bool find_device(const char *part)
{
    cl_platform_id platforms[32];
    cl_uint platform_count = 0;
    clGetPlatformIDs(32, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < 32; p++) {
        cl_device_id devices[32];
        cl_uint count = 0;
        char platform_name[256] = "", name[256] = "";
        clGetPlatformInfo(platform = platforms[p], CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name,
                          NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 32, devices, &count);
        for (cl_uint d = 0; d < count && d < 32; d++) {
            clGetDeviceInfo(device = devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            if (strstr(name, part) || strstr(platform_name, part))
                return fprintf(stderr, "device:   %s (%s)\n", name, platform_name) > 0;
        }
    }
    return false;
}

static inline void begin(int argc, char **argv, const char *usual_device, unsigned seconds,
                         bool judges_printing)
{
    watch_for_crash(seconds);
    program_path = argv[0];
    if (judges_printing && (!(printed = tmpfile()) || dup2(fileno(printed), STDOUT_FILENO) < 0))
        give_up("cannot redirect", "stdout");
    if (argc > 1 ? !find_device(argv[1]) : !find_device(usual_device) && !find_device(""))
        give_up("found no device", argc > 1 ? argv[1] : "");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        give_up("cannot create", "a context");
}

/* An extension, or a feature of OpenCL C. A device from before OpenCL 3.0 lists no features. */
static inline bool device_lists(const char *name)
{
    static char extensions[1 << 16];
    static cl_name_version features[256];
    bool listed = false;
    if (name[0] != '_') {
        clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions - 1, extensions, NULL);
        for (const char *word = strtok(extensions, " "); word; word = strtok(NULL, " "))
            listed |= strcmp(word, name) == 0;
        return listed;
    }
    if (clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, sizeof features, features, NULL) != CL_SUCCESS)
        return true;
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        listed |= strcmp(features[i].name, name) == 0;
    return listed;
}

static inline void print_bytes(const char *label, const void *bytes, size_t size)
{
    fprintf(stderr, "%-9s", label);
    for (size_t i = 0; i < size; i++)
        fprintf(stderr, " %02x", ((const unsigned char *)bytes)[i]);
    fprintf(stderr, " (bytes, in memory order)\n");
}

static inline int check_bytes(const void *got, const void *expected, size_t size)
{
    print_bytes("got:", got, size);
    print_bytes("expected:", expected, size);
    return verdict(memcmp(got, expected, size) == 0);
}

static inline int check_address(const void *got, const void *expected)
{
    fprintf(stderr, "got:      %p\nexpected: %p\n", got, expected);
    return verdict(got == expected);
}

static inline double from_half(cl_half bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

static inline int check_range(double got, double low, double high, bool nan_is_right)
{
    fprintf(stderr, "got:      %a (%.17g)\nexpected: from %a to %a%s\n", got, got, low, high,
            nan_is_right ? ", or NaN" : "");
    return verdict(isnan(got) ? nan_is_right : got >= low && got <= high);
}

/* For the other results that a rule allows, as where a subnormal may be flushed. A NaN `low` allows NaNs. */
static inline void also_allow(double got, double low, double high)
{
    fprintf(stderr, "allowed:  also from %a to %a\n", low, high);
    if (isnan(low) ? isnan(got) : got >= low && got <= high)
        verdict(true);
}

static inline const char *read_printed(void)
{
    static char got[1 << 20];
    fflush(stdout);
    rewind(printed);
    got[fread(got, 1, sizeof got - 1, printed)] = '\0';
    fprintf(stderr, "got:      %s\n", got);
    return got;
}

/* Several lines may come from several work-items, which may mix their characters in any order. */
static inline int check_printed(const char *expected)
{
    const char *got = read_printed();
    fprintf(stderr, "expected: %s\n", expected);
    if (strchr(expected, '\n') == strrchr(expected, '\n'))
        return verdict(strcmp(got, expected) == 0);
    static size_t counts[2][256];
    for (int which = 0; which < 2; which++)
        for (const char *c = which ? got : expected; *c; c++)
            counts[which][(unsigned char)*c]++;
    return verdict(memcmp(counts[0], counts[1], sizeof counts[0]) == 0);
}
