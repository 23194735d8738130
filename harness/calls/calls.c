#include "harness/calls/driver.h"
#include "harness/calls/flight.h"
#include "harness/repro/call.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define CALL(name, ...) [CALL_##name] = #name,
#define MAKE(name, ...) [CALL_##name] = #name,
#define SPECIAL(name, ...) [CALL_##name] = #name,
#define NULLARY(name) [CALL_##name] = #name,
const char *const call_names[CALL_COUNT] = {
#include "harness/calls/table.h"
};
#undef CALL
#undef MAKE
#undef SPECIAL
#undef NULLARY

static void *_Atomic entries[CALL_COUNT];
static cl_platform_id extension_platform;

static _Thread_local struct {
    void (*handle)(void *context, const char *name);
    void *context;
} on_missing;

bool is_extension_call(const char *name)
{
    static const char *const endings[] = { "KHR", "EXT", "INTEL" };
    const size_t length = strcspn(name, "_");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (length > strlen(endings[i]) &&
            strncmp(name + length - strlen(endings[i]), endings[i], strlen(endings[i])) == 0)
            return true;
    return false;
}

void calls_use_platform(cl_platform_id platform)
{
    extension_platform = platform;
}

void calls_on_missing(void (*handle)(void *context, const char *name), void *context)
{
    on_missing.handle = handle;
    on_missing.context = context;
}

bool call_is_available(enum call_id call)
{
    if (!entries[call]) {
        char *symbol = format_text("%.*s", (int)strcspn(call_names[call], "_"), call_names[call]);
        entries[call] = is_extension_call(symbol)
                            ? driver_clGetExtensionFunctionAddressForPlatform(extension_platform, symbol)
                            : dlsym(RTLD_DEFAULT, symbol);
        free(symbol);
    }
    return entries[call] != NULL;
}

static void *entry_of(enum call_id call)
{
    if (call_is_available(call))
        return entries[call];
    if (on_missing.handle)
        on_missing.handle(on_missing.context, call_names[call]);
    die(EXIT_INCOMPLETE, "the OpenCL library has no %s", call_names[call]);
}

#define DRIVER_FUNCTION(name, type, declarations, names)                                                     \
    type driver_##name declarations                                                                          \
    {                                                                                                        \
        __typeof__(name) *entry = entry_of(CALL_##name);                                                     \
        __attribute__((cleanup(flight_leave), unused)) const enum call_id outer = flight_enter(CALL_##name); \
        return entry names;                                                                                  \
    }

#define CALL(name, traits, ...)                                                                              \
    DRIVER_FUNCTION(name, cl_int, (DECLARATIONS(__VA_ARGS__)), (NAMES(__VA_ARGS__)))                         \
    cl_int name(DECLARATIONS(__VA_ARGS__))                                                                   \
    {                                                                                                        \
        if (!tracing_call(#name))                                                                            \
            return driver_##name(NAMES(__VA_ARGS__));                                                        \
        struct call call = { DESCRIBE(name, __VA_ARGS__), UNPACK traits };                                   \
        call_begin(&call);                                                                                   \
        return call_end(&call, driver_##name(NAMES(__VA_ARGS__)));                                           \
    }

#define MAKE(name, object_type, object_prefix, traits, ...)                                                  \
    DRIVER_FUNCTION(name, object_type, (DECLARATIONS(__VA_ARGS__), cl_int * error_place),                    \
                    (NAMES(__VA_ARGS__), error_place))                                                       \
    object_type name(DECLARATIONS(__VA_ARGS__), cl_int *error_place)                                         \
    {                                                                                                        \
        if (!tracing_call(#name))                                                                            \
            return driver_##name(NAMES(__VA_ARGS__), error_place);                                           \
        struct call call = { DESCRIBE(name, __VA_ARGS__, ERROR_PLACE), .type = #object_type,                 \
                             .made = traced_new(object_prefix, NULL), UNPACK traits };                       \
        call_begin(&call);                                                                                   \
        cl_int error = CL_SUCCESS;                                                                           \
        object_type made = driver_##name(NAMES(__VA_ARGS__), &error);                                        \
        return call_made(&call, made, error, error_place);                                                   \
    }

#define SPECIAL(name, type, ...)                                                                             \
    DRIVER_FUNCTION(name, type, (DECLARATIONS(__VA_ARGS__)), (NAMES(__VA_ARGS__)))                           \
    type name(DECLARATIONS(__VA_ARGS__))                                                                     \
    {                                                                                                        \
        return (tracing_call(#name) ? trace_##name : driver_##name)(NAMES(__VA_ARGS__));                     \
    }

#define NULLARY(name)                                                                                        \
    DRIVER_FUNCTION(name, cl_int, (void), ())                                                                \
    cl_int name(void)                                                                                        \
    {                                                                                                        \
        if (tracing_call(#name))                                                                             \
            trace_statement(NULL, "CHECK(" #name "());");                                                    \
        return driver_##name();                                                                              \
    }

#include "harness/calls/table.h"
