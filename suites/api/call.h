/*
 * A core entry point as data: one valid call, its effect, and the ways to spoil it. Each gives the tests
 *
 *   api/CALL/valid    the call has its effect; without its optional feature, it returns the prescribed error
 *   api/CALL/errors   a case for each row: the spoiled call is refused, nothing changes, the valid call works
 *   api/CALL/queries  for a clGet*Info: see query.h
 */
#pragma once

#include "harness/test/expect.h"

#include <string.h>

/* Every buffer, image and block of host memory here has BYTES bytes. An image is SIDE by SIDE. */
enum { BYTES = 256, SIDE = 8, PIXEL = 4 };
/* Values to which no version or extension gives a meaning. */
enum { UNKNOWN_NAME = 0x7FF0, UNKNOWN_BIT = 1 << 15 };
/* What an error code holds until the driver sets it. */
enum { ERROR_UNSET = 1 };

/* Memory that a refused call leaves as `before`, and the valid call as `after`. */
struct watched {
    enum watched_kind { WATCHED_BUFFER, WATCHED_IMAGE, WATCHED_HOST, WATCHED_SVM } kind;
    void *object;
    uint8_t *before, *after;
};

/* The arguments of all calls. Each call uses a few. */
struct arguments {
    /* These four are valid before `prepare` runs. */
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;

    void *object; /* what is retained, released, mapped, queried or given a callback */
    cl_mem from, to;
    cl_program program;
    cl_kernel kernel;

    cl_bitfield flags;
    cl_uint name, index; /* an enumerant, such as a query; the number of an argument */
    cl_int status;
    const void *properties, *value;
    const char *text;
    void *host, *other_host;
    size_t offset, to_offset, size, unit;

    const size_t *origin, *to_origin, *region, *local;
    size_t row, slice, to_row, to_slice;
    const cl_image_format *format;
    cl_image_desc image;
    bool no_image;

    cl_uint count, device_count, wait_count;
    void *list, *other_list;
    const cl_device_id *devices;
    const cl_event *wait_list;
    bool callback, user_data; /* whether there is one */

    /* Where the call leaves its results. */
    void *answer, *answer_size;
    cl_event *event;
    void *made;

    /* Not arguments: what the checks need. */
    struct watched watched[4];
    const struct known *known;
    size_t mark;
};

typedef void argument_function(struct test *t, struct arguments *a);

/* One argument gets a constant, or what a function makes. */
struct change {
    size_t offset, size;
    const void *value;
    void *(*make)(struct test *t, struct arguments *a);
};

struct row {
    const char *name;
    cl_int error;
    struct change first, second;
    argument_function *spoil; /* after those */
    cl_int other;             /* an error whose condition holds too */
    const char *needs;        /* see api_has() */
    /* A command is terminated, after which the specification promises nothing about its context. */
    bool ends_context;
    /*
     * A driver that misses the condition goes on with stale memory, so chance decides whether it takes the
     * call or gives another error. A baseline holds a case to one kind, and both count as a wrong code.
     */
    bool erratic;
};

struct api_call {
    enum call_id id;
    cl_int (*make)(struct test *t, struct arguments *a);
    const char *spec;
    const char *needs;   /* as in a test_definition; without it, the call may not even exist */
    const char *feature; /* see api_has(); without it, the call must return ... */
    cl_int absent[2];    /* ... one of these */

    argument_function *prepare; /* makes the arguments valid */
    argument_function *check;   /* the effect beyond the watched memory; the queue is not finished yet */
    cl_command_type command;    /* of its event */
    const struct row *rows[5];

    const struct query *queries;
    const struct subject *subjects;

    bool own_context; /* it changes its context for good */
    bool costly;      /* the valid call is not repeated after each refusal */
    bool compiles;    /* such calls go to one worker, which builds their programs once */
    bool of_context;  /* and these to one that makes their api_lasting_context() once */
};

/* clang-format off */
#define FIELD(field) offsetof(struct arguments, field), sizeof(((struct arguments *)0)->field)
#define CONSTANT(field, ...) { FIELD(field), .value = &(__typeof__(((struct arguments *)0)->field)){ __VA_ARGS__ } }

/* In a row, after the name and the error. */
#define SET(field, ...) .first = CONSTANT(field, __VA_ARGS__)
#define AND(field, ...) .second = CONSTANT(field, __VA_ARGS__)
#define GIVE(field, function) .first = { FIELD(field), .make = function }
#define SINCE_3_1 .needs = "OpenCL 3.1" /* earlier versions of the text do not have the condition */
#define SIZES(...) ((const size_t[3]){ __VA_ARGS__ })
#define LIST(type, ...) ((type[]){ __VA_ARGS__ })
#define ROWS(...) ((const struct row[]){ __VA_ARGS__, { 0 } })

/* Each defines make_FUNCTION, which calls the function with these expressions in `a`. */
#define RETURNS_ERROR(function, ...)                                                                         \
    static cl_int make_##function(struct test *t, struct arguments *a)                                       \
    {                                                                                                        \
        (void)t, (void)a;                                                                                    \
        return function(__VA_ARGS__);                                                                        \
    }
#define RETURNS_OBJECT(own, function, ...)                                                                   \
    static cl_int make_##function(struct test *t, struct arguments *a)                                       \
    {                                                                                                        \
        cl_int error = ERROR_UNSET;                                                                          \
        a->made = function(__VA_ARGS__, &error);                                                             \
        if (error == CL_SUCCESS || error == CL_LINK_PROGRAM_FAILURE)                                                                             \
            own(t, a->made);                                                                                 \
        return error;                                                                                        \
    }
#define UNOWNED(t, object) (void)t
#define EVENT_ARGUMENTS a->wait_count, a->wait_list, a->event
#define ENQUEUES(function, ...) RETURNS_ERROR(function, a->queue, __VA_ARGS__, EVENT_ARGUMENTS)

/* The start of a struct api_call. */
#define API(function, section) .id = CALL_##function, .make = make_##function, .spec = "API, " section

#define API_CALLS(area, ...)                                                                                 \
    static const struct api_call area##_calls[] = { __VA_ARGS__ };                                           \
    TESTS(api_##area##_calls)                                                                                \
    {                                                                                                        \
        for (size_t i = 0; i < COUNT_OF(area##_calls); i++)                                                  \
            api_add_call(&area##_calls[i], #area);                                                           \
    }
/* clang-format on */

void api_add_call(const struct api_call *call, const char *area);
/* The call that a test api/CALL/valid makes, or NULL for any other test. */
const struct api_call *api_call_of(const struct test_definition *test);

/* The arguments that every call starts from, with a queue of its own. */
struct arguments api_arguments(struct test *t, bool own_context);
/* Makes the call, which must succeed. */
void api_make(struct test *t, const struct api_call *call, struct arguments *a);
/* Makes the call, which must return `error`, or `other` unless that is 0. */
void api_expect_refusal(struct test *t, const struct api_call *call, struct arguments *a, cl_int error,
                        cl_int other);

/*
 * As device_has(), with the optional features of the API that needs.c lists. "no FEATURE" is the opposite,
 * and NULL holds everywhere.
 */
bool api_has(struct test *t, const char *capability);
void api_require(struct test *t, const char *capability);
