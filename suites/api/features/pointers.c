#include "suites/api/features/pointers.h"

#include <string.h>

const char *const memory_kind_names[MEMORY_KINDS] = {
    "coarse", "fine", "host", "device", "shared", "buffer"
};

static void free_usm(void *object)
{
    const struct memory *memory = object;
    if (memory->context)
        test_note_release("clMemFreeINTEL", clMemFreeINTEL(memory->context, memory->pointer));
}

static void allocate_usm(struct test *t, struct memory *memory, cl_uint alignment)
{
    const struct device *device = test_device(t);
    cl_int error;
    test_require(t, USM);
    if (memory->kind == USM_HOST) {
        REQUIRE_BITS(t, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
        memory->pointer = clHostMemAllocINTEL(device->context, NULL, memory->size, alignment, &error);
    } else if (memory->kind == USM_DEVICE) {
        REQUIRE_BITS(t, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
        memory->pointer =
            clDeviceMemAllocINTEL(device->context, device->id, NULL, memory->size, alignment, &error);
    } else {
        REQUIRE_BITS(t, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
                     CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
        memory->pointer =
            clSharedMemAllocINTEL(device->context, device->id, NULL, memory->size, alignment, &error);
    }
    CHECK_CREATED(t, test_format(t, "allocating %s memory", memory_kind_names[memory->kind]), error);
    if (!memory->pointer)
        test_fail(t, "an allocation succeeded and returned NULL");
    memory->context = device->context;
    test_defer(t, free_usm, memory);
}

static void allocate_buffer(struct test *t, struct memory *memory)
{
    test_require(t, DEVICE_ADDRESSES);
    if (extension_revision(t, DEVICE_ADDRESSES) < CL_MAKE_VERSION(1, 0, 2))
        test_skip(t, "needs revision 1.0.2 of " DEVICE_ADDRESSES);
    const cl_mem_properties properties[] = { MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0 };
    cl_int error;
    memory->buffer =
        test_own_memory(t, clCreateBufferWithProperties(test_device(t)->context, properties,
                                                        CL_MEM_READ_WRITE, memory->size, NULL, &error));
    CHECK_CREATED(t, "clCreateBufferWithProperties", error);
    CHECK_CL(t, clGetMemObjectInfo(memory->buffer, MEM_DEVICE_ADDRESS_EXT, sizeof memory->address,
                                   &memory->address, NULL));
    trace_device_address(memory->buffer, memory->address, memory->size);
}

struct memory *allocate_memory(struct test *t, enum memory_kind kind, size_t size, cl_uint alignment)
{
    struct memory *memory = test_alloc(t, sizeof *memory);
    *memory = (struct memory){ kind, .size = size };
    if (kind == DEVICE_ADDRESS)
        allocate_buffer(t, memory);
    else if (kind >= USM_HOST)
        allocate_usm(t, memory, alignment);
    else
        memory->pointer = svm_allocation(
            t, CL_MEM_READ_WRITE | (kind == SVM_FINE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), size, alignment);
    if (memory->pointer)
        memory->address = (uintptr_t)memory->pointer;
    return memory;
}

/* The host uses memory directly where it may. */
static bool is_open_to_host(const struct memory *memory)
{
    return memory->kind == SVM_FINE || memory->kind == USM_HOST || memory->kind == USM_SHARED;
}

static void copy(struct test *t, const struct memory *memory, void *to, const void *from)
{
    if (memory->kind == SVM_COARSE)
        CHECK_CL(t, clEnqueueSVMMemcpy(test_queue(t), CL_TRUE, to, from, memory->size, 0, NULL, NULL));
    else
        CHECK_CL(t, clEnqueueMemcpyINTEL(test_queue(t), CL_TRUE, to, from, memory->size, 0, NULL, NULL));
}

struct memory *random_memory(struct test *t, enum memory_kind kind, size_t size)
{
    struct memory *memory = allocate_memory(t, kind, size, 0);
    memory->model = test_random_bytes(t, size);
    if (is_open_to_host(memory))
        memcpy(memory->pointer, memory->model, size);
    else if (memory->buffer)
        test_write(t, memory->buffer, 0, memory->model, size);
    else
        copy(t, memory, memory->pointer, memory->model);
    return memory;
}

void expect_memory(struct test *t, const char *what, const struct memory *memory)
{
    uint8_t *got = is_open_to_host(memory) ? memory->pointer : test_alloc(t, memory->size);
    if (is_open_to_host(memory))
        test_finish(t);
    else if (memory->buffer)
        CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), memory->buffer, CL_TRUE, 0, memory->size, got, 0, NULL,
                                        NULL));
    else
        copy(t, memory, got, memory->pointer);
    expect_bytes(t, what, got, memory->model, memory->size);
}

cl_int set_pointer_argument(cl_kernel kernel, cl_uint index, enum memory_kind kind, cl_ulong address)
{
    const void *pointer = (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    return kind == DEVICE_ADDRESS ? clSetKernelArgDevicePointerEXT_1_0_2(kernel, index, address)
           : kind >= USM_HOST     ? clSetKernelArgMemPointerINTEL(kernel, index, pointer)
                                  : clSetKernelArgSVMPointer(kernel, index, pointer);
}
