#include "suites/buffer/store.h"

/* clang-format off */
const struct storage_traits storages[STORAGE_COUNT] = {
    [STORAGE_HOST]            = { .name = "host" },
    [STORAGE_BUFFER]          = { "flags/copy_host_ptr",       .flags = CL_MEM_COPY_HOST_PTR },
    [STORAGE_NO_HOST_PTR]     = { "flags/no_host_ptr",         .flags = CL_MEM_READ_WRITE },
    [STORAGE_ALLOC_HOST_PTR]  = { "flags/alloc_host_ptr",      .flags = CL_MEM_ALLOC_HOST_PTR },
    [STORAGE_ALLOC_AND_COPY]  = { "flags/alloc_copy_host_ptr", .flags = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR },
    [STORAGE_USE_HOST_PTR]    = { "flags/use_host_ptr",        .flags = CL_MEM_USE_HOST_PTR },
    [STORAGE_USE_UNALIGNED]   = { "flags/use_host_ptr_odd",    .flags = CL_MEM_USE_HOST_PTR, .misalignment = 3 },
    [STORAGE_READ_ONLY]       = { "flags/read_only",           .flags = CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY },
    [STORAGE_WRITE_ONLY]      = { "flags/write_only",          .flags = CL_MEM_COPY_HOST_PTR | CL_MEM_WRITE_ONLY },
    [STORAGE_SUB_BUFFER]      = { "sub_buffer/plain",          .flags = CL_MEM_COPY_HOST_PTR, .sub_buffer = true },
    [STORAGE_SUB_OF_HOST_PTR] = { "sub_buffer/use_host_ptr",   .flags = CL_MEM_USE_HOST_PTR, .sub_buffer = true },
    [STORAGE_BUFFER_OVER_SVM] = { "svm/as_buffer",             .flags = CL_MEM_USE_HOST_PTR,
                                                               .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER },
    [STORAGE_SVM_COARSE]      = { "svm/coarse",                .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER },
    [STORAGE_SVM_FINE]        = { "svm/fine",                  .svm = CL_DEVICE_SVM_FINE_GRAIN_BUFFER },
    [STORAGE_SVM_SYSTEM]      = { "svm/system",                .svm = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM },
};
/* clang-format on */

cl_mem create_buffer(struct test *t, cl_mem_flags flags, size_t size, void *host)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(test_device(t)->context, flags, size, host, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    return test_own_memory(t, buffer);
}

cl_mem create_sub_buffer(struct test *t, cl_mem parent, size_t origin, size_t size)
{
    cl_int error;
    cl_mem buffer = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){ origin, size }, &error);
    CHECK_CREATED(t, "clCreateSubBuffer", error);
    return test_own_memory(t, buffer);
}

static uint8_t *page_aligned(struct test *t, size_t size)
{
    enum { PAGE = 4096 };
    uint8_t *memory = test_alloc(t, size + PAGE);
    return memory + -(uintptr_t)memory % PAGE;
}

struct svm_allocation {
    cl_context context;
    void *pointer;
};

static void free_svm(void *object)
{
    struct svm_allocation *allocation = object;
    clSVMFree(allocation->context, allocation->pointer);
}

static void require_svm(struct test *t, cl_device_svm_capabilities kind)
{
    const bool atomics = kind & CL_DEVICE_SVM_ATOMICS, fine = kind & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    test_require(t, "OpenCL 2.0");
    if ((TEST_QUERY(t, cl_device_svm_capabilities, CL_DEVICE_SVM_CAPABILITIES) & kind) != kind)
        test_skip(t, "needs %s",
                  atomics                                   ? "CL_DEVICE_SVM_ATOMICS"
                  : fine                                    ? "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"
                  : kind == CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ? "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"
                                                            : "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER");
}

void require_storage(struct test *t, enum storage storage)
{
    if (storages[storage].svm)
        require_svm(t, storages[storage].svm);
}

void *allocate_svm(struct test *t, cl_device_svm_capabilities kind, size_t size)
{
    const bool atomics = kind & CL_DEVICE_SVM_ATOMICS, fine = kind & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    require_svm(t, kind);
    if (kind == CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)
        return page_aligned(t, size);

    const cl_svm_mem_flags flags =
        CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0) | (atomics ? CL_MEM_SVM_ATOMICS : 0);
    struct svm_allocation *allocation = test_alloc(t, sizeof *allocation);
    allocation->context = test_device(t)->context;
    allocation->pointer = clSVMAlloc(allocation->context, flags, size, 0);
    if (!allocation->pointer)
        test_fail_as(t, KIND_REFUSED, "clSVMAlloc returned NULL for %zu bytes", size);
    test_defer(t, free_svm, allocation);
    return allocation->pointer;
}

static bool needs_svm_map(const struct store *store)
{
    return store->traits->svm == CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
}

uint8_t *map_store(struct test *t, const struct store *store, cl_map_flags flags, size_t offset, size_t size)
{
    if (!store->memory) {
        if (needs_svm_map(store))
            CHECK_CL(t, clEnqueueSVMMap(test_queue(t), CL_TRUE, flags, store->pointer + offset, size, 0, NULL,
                                        NULL));
        else
            test_finish(t);
        return store->pointer + offset;
    }

    const bool blocking = random_below(test_random(t), 2);
    cl_int error;
    uint8_t *mapped = clEnqueueMapBuffer(test_queue(t), store->memory, blocking, flags, offset, size, 0, NULL,
                                         NULL, &error);
    CHECK_CREATED(t, "clEnqueueMapBuffer", error);
    if (!blocking)
        test_finish(t);
    if (!mapped)
        test_fail(t, "clEnqueueMapBuffer succeeded and returned NULL");
    if (store->pointer)
        expect_mapped_at(t, mapped, store->pointer, offset);
    return mapped;
}

void unmap_store(struct test *t, const struct store *store, void *mapped)
{
    if (store->memory)
        CHECK_CL(t, clEnqueueUnmapMemObject(test_queue(t), store->memory, mapped, 0, NULL, NULL));
    else if (needs_svm_map(store))
        CHECK_CL(t, clEnqueueSVMUnmap(test_queue(t), mapped, 0, NULL, NULL));
    test_finish(t);
}

static void create_memory(struct test *t, struct store *store)
{
    const cl_mem_flags flags = store->traits->flags;
    const bool from_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    store->memory = create_buffer(t, flags, store->size, from_host ? store->pointer : NULL);
    if (!from_host)
        CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), store->memory, CL_TRUE, 0, store->size,
                                         store->pointer, 0, NULL, NULL));
    if (!(flags & CL_MEM_USE_HOST_PTR)) { /* the driver must have taken a copy */
        memset(store->pointer, POISON_BYTE, store->size);
        store->pointer = NULL;
    }
}

struct store random_store(struct test *t, enum storage storage, size_t size)
{
    const struct storage_traits *traits = &storages[storage];
    const size_t margin = traits->sub_buffer ? 3 * (size_t)test_device(t)->base_alignment : 0;
    struct store store = { traits, .size = margin + size + margin };
    store.model = test_random_bytes(t, store.size);
    store.pointer = traits->svm ? allocate_svm(t, traits->svm, store.size)
                                : page_aligned(t, store.size + traits->misalignment) + traits->misalignment;

    if (needs_svm_map(&store)) {
        void *mapped = map_store(t, &store, CL_MAP_WRITE, 0, store.size);
        unmap_store(t, &store, memcpy(mapped, store.model, store.size));
    } else {
        memcpy(store.pointer, store.model, store.size);
    }
    if (traits->flags)
        create_memory(t, &store);
    if (!traits->sub_buffer)
        return store;
    return (struct store){ traits,
                           size,
                           create_sub_buffer(t, store.memory, margin, size),
                           store.pointer ? store.pointer + margin : NULL,
                           store.model + margin,
                           .parent = store.memory,
                           .margin = margin };
}

void expect_store(struct test *t, const char *what, const struct store *store)
{
    if (!store->memory) {
        uint8_t *mapped = map_store(t, store, CL_MAP_READ, 0, store->size);
        expect_bytes(t, what, mapped, store->model, store->size);
        unmap_store(t, store, mapped);
        return;
    }

    const size_t mark = test_mark(t), size = store->size + 2 * store->margin;
    uint8_t *got = memset(test_alloc(t, size), POISON_BYTE, size);
    CHECK_CL(t, clEnqueueReadBuffer(test_queue(t), store->parent ? store->parent : store->memory, CL_TRUE, 0,
                                    size, got, 0, NULL, NULL));
    if (store->parent)
        what = test_format(t, "the parent of %s, which starts at byte %zu", what, store->margin);
    expect_bytes(t, what, got, store->model - store->margin, size);
    test_release_to(t, mark);
}

cl_kernel copy_kernel(struct test *t, const char *name)
{
    return test_kernel(t, test_program(t, (struct source){ .files = { "buffer/copy.cl" } }), name);
}

struct grid copy_grid(struct test *t, cl_kernel kernel, size_t items)
{
    const size_t group = test_group_size(t, kernel, 64);
    return GRID_1D(ROUND_UP(items, group), group);
}
