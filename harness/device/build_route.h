/* What the routes behind build_program() share. */
#pragma once

#include "harness/device/build.h"
#include "harness/device/build_tool.h"

struct build build_refusal(enum build_status status, const char *format, ...) PRINTF_LIKE(2);

/* Builds a program that `call` has just made, or reports the `error` that it gave instead. */
struct build build_created(const struct device *device, cl_program program, cl_int error, const char *call,
                           const char *options);
struct build build_from_binary(const struct device *device, const void *binary, size_t size,
                               const char *options);

/*
 * Starts a command that compiles OpenCL C from stdin to stdout as the device's own compiler would: with its
 * extensions, features and macros, and with the options of clBuildProgram.
 */
struct words clang_command(const char *clang, const struct device *device, const char *options);

struct build build_via_spirv(const struct device *device, const struct route *route, const char *source,
                             const char *options);
struct build build_via_libclc(const struct device *device, const struct route *route, const char *source,
                              const char *options);
char *spirv_route_problem(const struct route *route);
char *libclc_route_problem(const struct route *route);
