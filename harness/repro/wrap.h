/*
 * The linker sends clvet's calls of clFoo to __wrap_clFoo, for each function that one of these macros names
 * at the start of a line in a wrap_*.c file. __real_clFoo is the loader's.
 */
#pragma once

#include "harness/repro/call.h"

#define NUMBER(value)                                                                                        \
    {                                                                                                        \
        .kind = PARAMETER_NUMBER, .number = (uint64_t)(value)                                                \
    }
#define BITS(value)                                                                                          \
    {                                                                                                        \
        .kind = PARAMETER_NUMBER, .number = (uint64_t)(value), .type = "bits"                                \
    }
#define TEXT(text)                                                                                           \
    {                                                                                                        \
        .kind = PARAMETER_TEXT, .pointer = text                                                              \
    }
#define CODE(text)                                                                                           \
    {                                                                                                        \
        .kind = PARAMETER_CODE, .pointer = text                                                              \
    }
#define OBJECT(handle)                                                                                       \
    {                                                                                                        \
        .kind = PARAMETER_OBJECT, .pointer = handle                                                          \
    }
#define CHANGED(handle)                                                                                      \
    {                                                                                                        \
        .kind = PARAMETER_CHANGED, .pointer = handle                                                         \
    }
#define OBJECTS(type, count, array)                                                                          \
    NUMBER(count),                                                                                           \
    {                                                                                                        \
        PARAMETER_OBJECTS, (count) ? (array) : NULL, count, #type, sizeof(type)                              \
    }
#define NUMBERS(type, count, array)                                                                          \
    {                                                                                                        \
        PARAMETER_NUMBERS, array, count, #type, sizeof(type)                                                 \
    }
#define TRIPLE(array) NUMBERS(size_t, 3, array)
#define BYTES(bytes, size)                                                                                   \
    {                                                                                                        \
        .kind = PARAMETER_BYTES, .pointer = bytes, .number = size                                            \
    }
#define HOST_IN(bytes, size)                                                                                 \
    {                                                                                                        \
        .kind = PARAMETER_HOST_IN, .pointer = bytes, .number = size                                          \
    }
#define HOST_OUT(bytes, size)                                                                                \
    {                                                                                                        \
        .kind = PARAMETER_HOST_OUT, .pointer = bytes, .number = size                                         \
    }

/* How every command ends. */
#define EVENT_PARAMETERS cl_uint waits, const cl_event *wait_list, cl_event *event
#define EVENT_NAMES waits, wait_list, event
#define EVENTS                                                                                               \
    OBJECTS(cl_event, waits, wait_list),                                                                     \
    {                                                                                                        \
        .kind = PARAMETER_EVENT, .pointer = event                                                            \
    }

#define DESCRIBE(function, ...)                                                                              \
    .name = #function, .parameters = (const struct parameter[]){ __VA_ARGS__ },                              \
    .parameter_count = sizeof((const struct parameter[]){ __VA_ARGS__ }) / sizeof(struct parameter)
#define UNPACK(...) __VA_ARGS__

/* The head of a wrapper whose body is written out. */
#define WRAP(function, type, parameters)                                                                     \
    type __real_##function parameters;                                                                       \
    type __wrap_##function parameters

/* A call that returns an error code. `traits` are more fields of its struct call. */
#define WRAP_CALL(function, parameters, names, traits, ...)                                                  \
    WRAP(function, cl_int, parameters)                                                                       \
    {                                                                                                        \
        if (!tracing())                                                                                      \
            return __real_##function names;                                                                  \
        struct call call = { DESCRIBE(function, __VA_ARGS__), UNPACK traits };                               \
        call_begin(&call);                                                                                   \
        cl_int error = __real_##function names;                                                              \
        call_end(&call, error);                                                                              \
        return error;                                                                                        \
    }

/* A call that makes an object, given without its last parameter. `backed_by` shares the object's bytes. */
#define WRAP_CREATE(function, object_type, prefix, parameters, names, backed_by, ...)                        \
    WRAP(function, object_type, (UNPACK parameters, cl_int * error_place))                                   \
    {                                                                                                        \
        if (!tracing())                                                                                      \
            return __real_##function(UNPACK names, error_place);                                             \
        struct call call = { DESCRIBE(function, __VA_ARGS__), .type = #object_type " ",                      \
                             .made = traced_new(prefix, NULL) };                                             \
        call_begin(&call);                                                                                   \
        cl_int error = CL_SUCCESS;                                                                           \
        object_type object = __real_##function(UNPACK names, &error);                                        \
        call.made->backing = backed_by;                                                                      \
        return call_made(&call, object, error, error_place);                                                 \
    }

static inline void *call_made(struct call *call, void *object, cl_int error, cl_int *error_place)
{
    call->made->handle = object;
    call_end(call, error);
    if (error_place)
        *error_place = error;
    return object;
}

/* `parameters` are those before the query's own. A binary is carried as data where it is loaded again. */
#define WRAP_QUERY(function, parameters, names, ...)                                                         \
    WRAP(function, cl_int, (UNPACK parameters, cl_uint query, size_t room, void *value, size_t *size))       \
    {                                                                                                        \
        if (!tracing() || !value || query == CL_PROGRAM_BINARIES)                                            \
            return __real_##function(UNPACK names, query, room, value, size);                                \
        struct traced *answer = host_declare(value, room);                                                   \
        struct call call = { DESCRIBE(function, __VA_ARGS__, BITS(query), NUMBER(room), CODE(answer->name),  \
                                      CODE("NULL")),                                                         \
                             .step = step_new() };                                                           \
        step_mention(call.step, answer, true);                                                               \
        call_begin(&call);                                                                                   \
        cl_int error = __real_##function(UNPACK names, query, room, value, size);                            \
        call_end(&call, error);                                                                              \
        trace_query(answer);                                                                                 \
        return error;                                                                                        \
    }
