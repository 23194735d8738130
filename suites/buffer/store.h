/*
 * Random bytes in some kind of memory, beside a host model of them. A test applies each command to both, and
 * compares everything, so bytes around a region are always checked. So that one broken call fails only its
 * own tests, an ordinary buffer gets its bytes when it is created and gives them back through one whole read.
 */
#pragma once

#include "harness/test/expect.h"

enum storage {
    STORAGE_HOST,   /* the other end of a read or a write */
    STORAGE_BUFFER, /* the ordinary one, with CL_MEM_COPY_HOST_PTR */
    STORAGE_NO_HOST_PTR,
    STORAGE_ALLOC_HOST_PTR,
    STORAGE_ALLOC_AND_COPY,
    STORAGE_USE_HOST_PTR,
    STORAGE_USE_UNALIGNED,
    STORAGE_READ_ONLY,
    STORAGE_WRITE_ONLY,
    STORAGE_SUB_BUFFER,
    STORAGE_SUB_OF_HOST_PTR,
    STORAGE_BUFFER_OVER_SVM,
    STORAGE_SVM_COARSE,
    STORAGE_SVM_FINE,
    STORAGE_SVM_SYSTEM,
    STORAGE_COUNT
};

struct storage_traits {
    const char *name;   /* in test names */
    cl_mem_flags flags; /* 0 where there is no buffer object */
    bool sub_buffer;
    unsigned misalignment;          /* of the host pointer */
    cl_device_svm_capabilities svm; /* one bit, or 0 */
};
extern const struct storage_traits storages[STORAGE_COUNT];

struct store {
    const struct storage_traits *traits;
    size_t size;
    cl_mem memory;    /* NULL for host memory and plain SVM */
    uint8_t *pointer; /* the host's address, where the memory has one */
    uint8_t *model;

    /* A sub-buffer is checked through its parent, which has `margin` bytes on either side of it. */
    cl_mem parent;
    size_t margin;
};

/* Skips unless the device has this kind of memory. */
void require_storage(struct test *t, enum storage storage);
struct store random_store(struct test *t, enum storage storage, size_t size);
/* Waits for test_queue(), then compares all of the store with its model. */
void expect_store(struct test *t, const char *what, const struct store *store);

cl_mem create_buffer(struct test *t, cl_mem_flags flags, size_t size, void *host);
cl_mem create_sub_buffer(struct test *t, cl_mem parent, size_t origin, size_t size);
/* Skips unless the device has this kind of SVM. CL_DEVICE_SVM_ATOMICS may be added to fine grain. */
void *allocate_svm(struct test *t, cl_device_svm_capabilities kind, size_t size);

/* Both return when the command is complete, and serve buffers and SVM alike. */
uint8_t *map_store(struct test *t, const struct store *store, cl_map_flags flags, size_t offset, size_t size);
void unmap_store(struct test *t, const struct store *store, void *mapped);

/* A kernel of buffer/copy.cl, and its grid for so many work-items. */
cl_kernel copy_kernel(struct test *t, const char *name);
struct grid copy_grid(struct test *t, cl_kernel kernel, size_t items);
