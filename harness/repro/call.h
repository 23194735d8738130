/* Writes one OpenCL call as a step, from a description of its arguments. */
#pragma once

#include "harness/repro/step.h"

enum parameter_kind {
    PARAMETER_NUMBER,
    PARAMETER_SIGNED,
    PARAMETER_BITS,
    /* The others are written as NULL where `pointer` is. */
    PARAMETER_TEXT,
    PARAMETER_TEXTS,
    PARAMETER_CODE,            /* C that the row gives */
    PARAMETER_DATA,            /* the source that is attached to the step */
    PARAMETER_BYTES,           /* a short value, copied by the call */
    PARAMETER_NUMBERS,         /* an array of `type`, each `size` bytes */
    PARAMETER_PROPERTIES,      /* pairs of `type`, up to a zero */
    PARAMETER_FORMAT,          /* a cl_image_format */
    PARAMETER_IMAGE,           /* a cl_image_desc */
    PARAMETER_OBJECT,          /* that the call only needs */
    PARAMETER_CHANGED,         /* an object whose contents it changes */
    PARAMETER_COUNTED,         /* an object that it retains or releases */
    PARAMETER_CONFIGURED,      /* a kernel with its arguments */
    PARAMETER_LAUNCHED,        /* the same, which then changes them */
    PARAMETER_ARGUMENT,        /* of a kernel: bytes, or the address of an object */
    PARAMETER_OBJECTS,         /* an array of `type` */
    PARAMETER_CHANGED_OBJECTS, /* one whose objects it changes */
    PARAMETER_OUT_OBJECTS,     /* one that the call fills */
    PARAMETER_EVENT,           /* where the call leaves its event */
    PARAMETER_HOST_IN,         /* host memory that the device reads */
    PARAMETER_HOST_OUT,        /* or writes */
    PARAMETER_ANSWER,          /* or that the call has filled when it returns */
    PARAMETER_ADDRESSES,       /* an array of pointers to host memory, of `sizes` bytes if given */
    PARAMETER_BINARY_PLACES,   /* for the binaries of the program `object` */
    PARAMETER_UNTRACEABLE,
};

struct parameter {
    enum parameter_kind kind;
    const void *pointer;
    uint64_t number; /* or a count, or a size */
    const char *type;
    size_t size;
    const size_t *sizes;
    const void *object;
};

enum { MOST_PARAMETERS = 16 };

struct call {
    const char *name;
    const struct parameter *parameters;
    const char *const *types; /* of each parameter, and then NULL */

    /* Traits. */
    bool orders;                /* it only orders or awaits commands */
    bool settles;               /* it has waited for the device when it returns */
    void *releases;             /* host memory that is no longer the host's after it */
    struct traced *backing;     /* what shares its bytes with the object that is made */
    struct traced *cloned;      /* the kernel whose arguments it takes over */
    struct traced *recorded_in; /* the command buffer that will later use the memory that it names */
    cJSON *step;                /* with variables or data in it already */

    /* For a call that returns an object, and gives its error through a last parameter. */
    const char *type;
    struct traced *made;

    char *declarations;                      /* that the call needs */
    struct traced *outputs[MOST_PARAMETERS]; /* for each parameter that the call fills */
};

/* Whether to write this call down. One that another thread makes cannot be, and the trace then says so. */
bool tracing_call(const char *name);
void call_begin(struct call *call);
/* Each returns what the call did. */
cl_int call_end(struct call *call, cl_int error);
void *call_made(struct call *call, void *object, cl_int error, cl_int *error_place);
/* One argument as C, for a part of a struct. The caller frees it. */
char *call_argument(struct call *call, struct parameter parameter);

/* ---- For the rows of calls/table.h ---- */

/* The bytes up to the end of a box in host memory, where a pitch of 0 means tight. */
size_t box_end(const size_t *origin, const size_t *region, size_t unit, size_t row, size_t slice);
size_t image_end(cl_mem image, const size_t *region, size_t row, size_t slice);
struct traced *used_host_memory(cl_mem_flags flags, const void *host, size_t size);
struct traced *image_backing(cl_mem_flags flags, const cl_image_desc *image, const void *host);
bool is_whole_source(cl_uint count, const char **strings);
cJSON *source_step(cl_uint count, const char **strings, const size_t *lengths);
/* The object that a kernel's argument names, or NULL. */
struct traced *object_in(const void *value, size_t size);
cJSON *setting_step(cl_kernel handle, cl_uint index, struct traced *memory);
/* Kernels use the default queue on the device without being given it. */
bool makes_default_queue(const cl_queue_properties *properties);
bool lists_addresses(cl_kernel_exec_info setting);
