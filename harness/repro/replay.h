/* What every reproducer shares: finding the device, its files, and judging. It needs OpenCL alone. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>

#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RIGHT, WRONG, CANNOT_RUN };

static cl_device_id device;
static cl_context context;
static cl_int error;
static const char *program_path;
static FILE *printed; /* what kernels print, where that is to be judged */

#define CHECK(call) succeed(call, #call)
#define MADE(function, object) ((void)(object), succeed(error, #function))

static inline int verdict(bool right)
{
    fprintf(stderr, "%s\n", right ? "right" : "WRONG");
    _exit(right ? RIGHT : WRONG);
}

static inline void succeed(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%s\ngot:      error %d\nexpected: CL_SUCCESS\n", call, code);
    verdict(false);
}

static inline void give_up(const char *problem, const char *subject)
{
    fprintf(stderr, "%s %s\n", problem, subject);
    _exit(CANNOT_RUN);
}

static inline void ended_early(int signal_number)
{
    static const char hang[] = "got:      a hang\nWRONG\n", crash[] = "got:      a crash or an exit\nWRONG\n";
    ssize_t written =
        signal_number == SIGALRM ? write(2, hang, sizeof hang - 1) : write(2, crash, sizeof crash - 1);
    (void)written;
    _exit(WRONG);
}

static inline void exited_early(void)
{
    ended_early(0);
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

/* Zeroed, and as far into a page as the test's memory was: some faults depend on alignment. */
static inline unsigned char *host_memory(size_t size, size_t offset_in_page)
{
    unsigned char *memory = calloc(size + 8192, 1);
    if (!memory)
        give_up("out of", "memory");
    return memory + (4096 - (uintptr_t)memory % 4096) + offset_in_page;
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
        char platform[256] = "", name[256] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 32, devices, &count);
        for (cl_uint d = 0; d < count && d < 32; d++) {
            clGetDeviceInfo(device = devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            if (strstr(name, part) || strstr(platform, part))
                return fprintf(stderr, "device:   %s (%s)\n", name, platform) > 0;
        }
    }
    return false;
}

static inline void begin(int argc, char **argv, const char *usual_device, unsigned seconds,
                         bool judges_printing)
{
    static const int signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM };
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], ended_early);
    program_path = argv[0];
    if (judges_printing && (!(printed = tmpfile()) || dup2(fileno(printed), STDOUT_FILENO) < 0))
        give_up("cannot redirect", "stdout");
    if (argc > 1 ? !find_device(argv[1]) : !find_device(usual_device) && !find_device(""))
        give_up("found no device", argc > 1 ? argv[1] : "");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        give_up("cannot create", "a context");
    atexit(exited_early);
    alarm(seconds);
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

/* Several lines may come from several work-items, which may mix their characters in any order. */
static inline int check_printed(const char *expected)
{
    static char got[1 << 20];
    fflush(stdout);
    rewind(printed);
    got[fread(got, 1, sizeof got - 1, printed)] = '\0';
    fprintf(stderr, "got:      %s\nexpected: %s\n", got, expected);
    if (strchr(expected, '\n') == strrchr(expected, '\n'))
        return verdict(strcmp(got, expected) == 0);
    static size_t counts[2][256];
    for (int which = 0; which < 2; which++)
        for (const char *c = which ? got : expected; *c; c++)
            counts[which][(unsigned char)*c]++;
    return verdict(memcmp(counts[0], counts[1], sizeof counts[0]) == 0);
}
