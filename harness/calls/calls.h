/*
 * OpenCL as clvet calls it. Each clFoo of table.h is a function of clvet's own, which finds the real one at
 * its first use, notes the call for the report of a crash, and writes it down under `clvet repro`. So clvet
 * starts beside a loader that lacks later versions' symbols.
 */
#pragma once

#include "harness/calls/extensions.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>

typedef void(CL_CALLBACK *context_notice)(const char *message, const void *data, size_t size, void *user);
typedef void(CL_CALLBACK *context_callback)(cl_context context, void *user);
typedef void(CL_CALLBACK *memory_callback)(cl_mem memory, void *user);
typedef void(CL_CALLBACK *program_callback)(cl_program program, void *user);
typedef void(CL_CALLBACK *event_callback)(cl_event event, cl_int status, void *user);
typedef void(CL_CALLBACK *free_callback)(cl_command_queue queue, cl_uint count, void *pointers[], void *user);
typedef void(CL_CALLBACK *native_function)(void *arguments);

/* Under the symbol clFoo, a driver's calls of its own clFoo would come here too. */
#define REDIRECTED(name) extern __typeof__(name) name __asm__("clvet_" #name);
#define CALL(name, ...) REDIRECTED(name)
#define MAKE(name, ...) REDIRECTED(name)
#define SPECIAL(name, ...) REDIRECTED(name)
#define NULLARY(name) REDIRECTED(name)
#include "harness/calls/table.h"
#undef REDIRECTED
#define REDIRECTED(name) CALL_##name,
enum call_id {
    NO_CALL,
#include "harness/calls/table.h"
    CALL_COUNT
};
#undef REDIRECTED
#undef CALL
#undef MAKE
#undef SPECIAL
#undef NULLARY

extern const char *const call_names[CALL_COUNT];
/* Whether the function of that name is looked up on the platform, and not in the loader. */
bool is_extension_call(const char *name);

/* Where extensions' functions are looked up from now on. */
void calls_use_platform(cl_platform_id platform);
/* Whether the loader, or for an extension the platform, has the function. */
bool call_is_available(enum call_id call);
/*
 * What this thread does about a call that does not exist; it must not return. With NULL, the process ends
 * with a message.
 */
void calls_on_missing(void (*handle)(void *context, const char *name), void *context);
