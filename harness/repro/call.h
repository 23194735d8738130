/* Writes one OpenCL call as a step, from a description of its arguments. */
#pragma once

#include "harness/repro/step.h"

enum parameter_kind {
    PARAMETER_NUMBER,
    PARAMETER_TEXT,
    PARAMETER_CODE,     /* the same C in every call */
    PARAMETER_OBJECT,   /* that the call only needs */
    PARAMETER_CHANGED,  /* an object that it changes */
    PARAMETER_LAUNCHED, /* a kernel, and so its arguments */
    PARAMETER_OBJECTS,  /* an array of `type` */
    PARAMETER_NUMBERS,  /* an array of `type`, each `size` bytes */
    PARAMETER_BYTES,    /* a short value, copied by the call */
    PARAMETER_HOST_IN,  /* host memory that the device reads */
    PARAMETER_HOST_OUT, /* or writes */
    PARAMETER_EVENT,    /* where the call leaves its event */
    PARAMETER_TEXTS,    /* an array of strings */
    PARAMETER_FORMAT,   /* a cl_image_format */
    PARAMETER_IMAGE,    /* a cl_image_desc */
};

struct parameter {
    enum parameter_kind kind;
    const void *pointer;
    uint64_t number; /* or a count, or a size */
    const char *type;
    size_t size;
};

struct call {
    const char *name;
    const struct parameter *parameters;
    size_t parameter_count;
    bool settles, orders;
    /* For a call that returns an object, and gives its error through a last parameter: */
    const char *type;
    struct traced *made;
    const char *before; /* declarations that the call needs */

    cJSON *step; /* may be given, with variables or data in it already */
    struct traced *event;
    const cl_event *event_place;
};

void call_begin(struct call *call);
void call_end(struct call *call, cl_int error);
