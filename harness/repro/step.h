/* The inside of the trace, shared by the files that write it. */
#pragma once

#include "harness/base/json.h"
#include "harness/repro/trace.h"

/* An OpenCL object or a stretch of host memory, which is a variable of the reproducer. */
struct traced {
    char name[32];
    const void *handle;     /* for host memory, its first byte */
    struct traced *backing; /* what shares its bytes: a parent buffer, or host memory */
    struct traced *older;

    /* A kernel: for each argument, the step that set it and the memory that it names. */
    struct traced **settings;
    size_t setting_count;

    /* Host memory. */
    size_t size;
    unsigned char *known; /* what the reproducer's copy holds; NULL for zeros */
    bool gone, pending;   /* pending: the device may still be writing it */
    bool undefined;       /* mapped for overwriting, so that nothing of `known` counts */
    size_t settled_after; /* the step after which it last held the device's results; 0 if never */
    size_t row_bytes, row_pitch, slice_pitch; /* of a mapped image, since another driver's may differ */
};

bool tracing(void);

struct traced *traced_new(const char *prefix, const void *handle);
struct traced *traced_find(const void *handle);

cJSON *step_new(void);
/* Also mentions what backs the variable. `variable` may be NULL. */
void step_mention(cJSON *step, const struct traced *variable, bool changes);
void step_attach(cJSON *step, const void *data, size_t size);
/* Takes `step` over. */
void step_write(cJSON *step, const char *format, ...) PRINTF_LIKE(2);
size_t steps_written(void);
/* `settles` says that the call has waited for the device. */
void step_returned(cl_int error, bool settles);

/* A C string literal. The caller frees it. */
char *c_string(const char *text);
/* Like `"\x01\x02"`. The caller frees it. */
char *c_bytes(const void *bytes, size_t size);

/* The host memory that holds these bytes, declared now if it is new. */
struct traced *host_region(const void *pointer, size_t size);
/* The same, for a call to fill. What an allocation held before is written down. */
struct traced *host_answer(const void *pointer, size_t size);
/* Makes `region` stand for memory that a call has handed to the host. It is pending. */
void host_adopt(struct traced *region, const void *pointer, size_t size);
/* Takes the region's bytes as the device's results. */
void host_settle_region(struct traced *region);
/* The allocation itself, where a mapping may lie over it. */
struct traced *host_under_mappings(const void *pointer);
/* The host memory in which the device last left results at this address, a mapping first; or NULL. */
struct traced *host_results_at(const void *pointer);
/* Writes down what the host has changed in it. With `device_writes`, it is then pending. */
void host_update(struct traced *region, bool device_writes);
void host_settle(void);
/* The address as a C expression. The caller frees it. */
char *host_address(const struct traced *region, const void *pointer);

/*
 * Text as a C expression, which names the reproducer's own folder in place of the test's. The caller
 * frees it.
 */
char *host_text(cJSON *step, const char *text);

/* Whether the C of a check reads what kernels printed. */
bool judges_printing(const char *code);
/* A call has filled these bytes of the region. trace_number() looks among the latest answers. */
void trace_answer(struct traced *region, const void *pointer, size_t size);
