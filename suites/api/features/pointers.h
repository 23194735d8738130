/* The kinds of memory that a kernel is given by address: SVM, Intel's unified shared memory, and buffers with
 * device addresses. */
#pragma once

#include "suites/api/features/features.h"

#define USM "cl_intel_unified_shared_memory"
#define DEVICE_ADDRESSES "cl_ext_buffer_device_address"

enum memory_kind { SVM_COARSE, SVM_FINE, USM_HOST, USM_DEVICE, USM_SHARED, DEVICE_ADDRESS, MEMORY_KINDS };
/* Within their family, such as "coarse" and "host". */
extern const char *const memory_kind_names[MEMORY_KINDS];

struct memory {
    enum memory_kind kind;
    size_t size;
    cl_ulong address;
    uint8_t *pointer; /* the same, but NULL for a device address */
    cl_mem buffer;    /* of a device address */
    uint8_t *model;
    cl_context context; /* which frees USM with the case, unless the test has set this to NULL */
};

/* Skips unless the device has that kind. The contents are undefined. */
struct memory *allocate_memory(struct test *t, enum memory_kind kind, size_t size, cl_uint alignment);
/* With random bytes, which are the model's too. */
struct memory *random_memory(struct test *t, enum memory_kind kind, size_t size);
/* Waits for test_queue(), then compares all of it with its model. */
void expect_memory(struct test *t, const char *what, const struct memory *memory);
cl_int set_pointer_argument(cl_kernel kernel, cl_uint index, enum memory_kind kind, cl_ulong address);
