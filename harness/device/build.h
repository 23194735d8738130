/* Turns OpenCL C into a program by one of the routes of --via. */
#pragma once

#include "harness/base/conditions.h"
#include "harness/device/device.h"

struct route {
    enum via via;
    const char *clang;  /* --clang, or NULL to search PATH */
    const char *libclc; /* --libclc, or NULL for the installed one */
};

enum build_status {
    BUILD_OK,
    BUILD_FAILED,      /* the stack under test refused valid source */
    BUILD_UNSUPPORTED, /* the device or route lacks a capability: a skip */
    BUILD_ERROR,       /* clvet could not try, for instance for want of a tool */
};

struct build {
    enum build_status status;
    cl_program program; /* built, for BUILD_OK alone */
    char *message;      /* otherwise why not, with the compiler's log; the caller frees it */
};

struct build build_program(const struct device *device, const struct route *route, const char *source,
                           const char *options);

/* The compiler's log, which the caller frees. Empty if the query fails. */
char *build_log(cl_program program, cl_device_id device);

/* NULL, or the tool or file that the route lacks on this host, which the caller frees. Calls no OpenCL. */
char *route_problem(const struct route *route);
