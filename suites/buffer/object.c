/* Buffers as objects: sub-buffers that share one, migration, several maps at once, queries and lifetime. */
#include "suites/buffer/store.h"

#include <stdatomic.h>
#include <time.h>

enum { SIZE = 1021 };

static void copy_range(struct test *t, cl_mem to, size_t to_offset, cl_mem from, size_t from_offset,
                       size_t size)
{
    CHECK_CL(t, clEnqueueCopyBuffer(test_queue(t), from, to, from_offset, to_offset, size, 0, NULL, NULL));
}

static void copy_within(struct test *t)
{
    for (size_t size = 1; size <= test_size(t, 16, 1 << 16, 1 << 22); size += 1 + size / 2) {
        const size_t mark = test_mark(t), low = random_below(test_random(t), 32), high = low + size;
        const size_t from = size % 2 ? low : high, to = size % 2 ? high : low;
        const struct store store = random_store(t, STORAGE_BUFFER, high + size + GUARD_SIZE);
        test_doing(t, "copy of %zu bytes from offset %zu to offset %zu", size, from, to);
        copy_range(t, store.memory, to, store.memory, from, size);
        memcpy(store.model + to, store.model + from, size);
        expect_store(t, "the buffer", &store);
        test_release_to(t, mark);
    }
}

static void copy_between_siblings(struct test *t)
{
    const size_t stride = ROUND_UP(SIZE, test_device(t)->base_alignment);
    const struct store parent = random_store(t, STORAGE_BUFFER, 4 * stride);
    cl_mem first = create_sub_buffer(t, parent.memory, stride, SIZE);
    cl_mem second = create_sub_buffer(t, parent.memory, 2 * stride, SIZE);
    /* The offsets alone would overlap. */
    copy_range(t, second, 5, first, 2, SIZE - 5);
    memcpy(parent.model + 2 * stride + 5, parent.model + stride + 2, SIZE - 5);
    expect_store(t, "the parent", &parent);
}

/* Writes through a parent and two overlapping sub-buffers in turn, and reads each time through all three. */
static void share_storage(struct test *t)
{
    const size_t step = test_device(t)->base_alignment;
    struct store views[3] = { random_store(t, STORAGE_BUFFER, 4 * step + SIZE) };
    for (size_t i = 1; i < COUNT_OF(views); i++) {
        views[i] = views[0];
        views[i].size = step + SIZE;
        views[i].model += i * step;
        views[i].memory = create_sub_buffer(t, views[0].memory, i * step, views[i].size);
    }
    cl_kernel kernel = copy_kernel(t, "copy_bytes");
    for (size_t turn = 0; turn < 4 * COUNT_OF(views); turn++) {
        const struct store *view = &views[turn % COUNT_OF(views)];
        test_doing(t, "a write by %s through view %zu", turn % 2 ? "a kernel" : "the host",
                   turn % COUNT_OF(views));
        random_fill(test_random(t), view->model, view->size);
        if (turn % 2) {
            cl_mem source = test_input_buffer(t, view->model, view->size);
            TEST_ARGS(t, kernel, ARG(view->memory), ARG(source), ARG_VALUE(cl_uint, 0), ARG_VALUE(cl_uint, 0),
                      ARG_VALUE(cl_uint, view->size));
            test_launch(t, kernel, copy_grid(t, kernel, view->size));
        } else {
            CHECK_CL(t, clEnqueueWriteBuffer(test_queue(t), view->memory, CL_TRUE, 0, view->size, view->model,
                                             0, NULL, NULL));
        }
        for (size_t i = 0; i < COUNT_OF(views); i++)
            expect_store(t, test_format(t, "view %zu", i), &views[i]);
    }
}

static void migrate(struct test *t)
{
    const struct store a = random_store(t, STORAGE_BUFFER, SIZE),
                       b = random_store(t, STORAGE_USE_HOST_PTR, SIZE);
    const cl_mem both[] = { a.memory, b.memory };
    for (size_t turn = 0; turn < 4; turn++) {
        const struct store *from = turn < 2 ? &a : &b, *to = turn < 2 ? &b : &a;
        test_doing(t, "a migration to the %s after a copy", turn % 2 ? "device" : "host");
        copy_range(t, to->memory, turn, from->memory, 100 + 9 * turn, SIZE / 2);
        memcpy(to->model + turn, from->model + 100 + 9 * turn, SIZE / 2);
        CHECK_CL(t, clEnqueueMigrateMemObjects(test_queue(t), COUNT_OF(both), both,
                                               turn % 2 ? 0 : CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
        expect_store(t, "the first buffer", &a);
        expect_store(t, "the second buffer", &b);
    }
}

/* Maps for reading may overlap; maps for writing may only touch. */
static void map_several(struct test *t)
{
    enum { MAPS = 4, STRIDE = 201 };
    const cl_map_flags flags = test_definition(t)->variant[0];
    const size_t size = flags == CL_MAP_READ ? 2 * STRIDE : STRIDE;
    const struct store store = random_store(t, STORAGE_BUFFER, SIZE);
    uint8_t *mapped[MAPS];
    for (size_t i = 0; i < MAPS; i++)
        mapped[i] = map_store(t, &store, flags, 1 + i * STRIDE, size);
    for (size_t turn = 0; turn < MAPS; turn++) {
        const size_t i = turn * 3 % MAPS;
        uint8_t *model = store.model + 1 + i * STRIDE;
        expect_bytes(t, test_format(t, "mapped region %zu", i), mapped[i], model, size);
        if (flags != CL_MAP_READ) {
            random_fill(test_random(t), model, size);
            memcpy(mapped[i], model, size);
        }
        unmap_store(t, &store, mapped[i]);
    }
    expect_store(t, "the buffer", &store);
}

static void expect_info(struct test *t, cl_mem memory, cl_mem_info query, const char *name, size_t size,
                        uint64_t expected)
{
    uint64_t got = UINT64_MAX;
    CHECK_CL(t, clGetMemObjectInfo(memory, query, size, &got, NULL));
    expect_values(t, name, size == 4 ? U32 : U64, &got, &expected, 1);
}
#define EXPECT_INFO(t, memory, query, type, expected)                                                        \
    expect_info(t, memory, query, #query, sizeof(type), expected)

static void expect_address(struct test *t, cl_mem memory, cl_mem_info query, const char *name,
                           const void *expected)
{
    const void *got = &got;
    CHECK_CL(t, clGetMemObjectInfo(memory, query, sizeof got, &got, NULL));
    test_checked(t, 1);
    if (got != expected)
        test_report(t, (struct finding){ .input = name,
                                         .got = test_format(t, "%p", got),
                                         .allowed = test_format(t, "%p", expected),
                                         .evidence = { .code = "return check_address(*(void **)$0, $1);",
                                                       .arrays = { &got, expected } } });
}
#define EXPECT_ADDRESS(t, memory, query, expected) expect_address(t, memory, query, #query, expected)

static void query_buffers(struct test *t)
{
    for (enum storage storage = STORAGE_BUFFER; storage < STORAGE_BUFFER_OVER_SVM; storage++) {
        if (storages[storage].sub_buffer != test_definition(t)->variant[0])
            continue;
        test_doing(t, "a buffer like those of buffer/%s", storages[storage].name);
        const struct store store = random_store(t, storage, SIZE);
        EXPECT_INFO(t, store.memory, CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
        EXPECT_INFO(t, store.memory, CL_MEM_SIZE, size_t, SIZE);
        EXPECT_INFO(t, store.memory, CL_MEM_OFFSET, size_t, store.margin);
        EXPECT_ADDRESS(t, store.memory, CL_MEM_HOST_PTR, store.pointer);
        EXPECT_ADDRESS(t, store.memory, CL_MEM_CONTEXT, test_device(t)->context);
        EXPECT_ADDRESS(t, store.memory, CL_MEM_ASSOCIATED_MEMOBJECT, store.parent);

        /* A driver may or may not spell out the default access. */
        cl_mem_flags flags = 0;
        CHECK_CL(t, clGetMemObjectInfo(store.memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
        expect_number(t, "CL_MEM_FLAGS", (int64_t)(flags & ~CL_MEM_READ_WRITE),
                      (int64_t)(store.traits->flags & ~CL_MEM_READ_WRITE));
    }
}

static void CL_CALLBACK note_deletion(cl_mem memory, void *deleted)
{
    (void)memory;
    atomic_store((atomic_bool *)deleted, true);
}

static bool comes_true(atomic_bool *flag)
{
    for (double deadline = monotonic_seconds() + 10; !atomic_load(flag) && monotonic_seconds() < deadline;)
        nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
    return atomic_load(flag);
}

static void outlive_parent(struct test *t)
{
    static atomic_bool deleted; /* a late callback must find it */
    atomic_store(&deleted, false);
    const size_t origin = test_device(t)->base_alignment, mark = test_mark(t);
    uint8_t *bytes = test_random_bytes(t, origin + SIZE);
    cl_int error;
    cl_mem parent =
        clCreateBuffer(test_device(t)->context, CL_MEM_COPY_HOST_PTR, origin + SIZE, bytes, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    CHECK_CL(t, clSetMemObjectDestructorCallback(parent, note_deletion, &deleted));
    const struct store child = { &storages[STORAGE_BUFFER], SIZE, create_sub_buffer(t, parent, origin, SIZE),
                                 .model = bytes + origin };
    CHECK_CL(t, clReleaseMemObject(parent));

    expect_store(t, "the sub-buffer of a released buffer", &child);
    expect_number(t, "destructor calls while the sub-buffer lives", atomic_load(&deleted), 0);
    test_release_to(t, mark);
    test_finish(t);
    expect_number(t, "destructor calls once the sub-buffer is released too", comes_true(&deleted), 1);
}

#define CREATION "API, Creating Buffer Objects"
#define MAPPED "API, Accessing Mapped Regions of a Memory Object"

/* clang-format off */
SUITE(buffer,
    { "copy/within", copy_within, "A buffer can be copied to a part of itself that touches the source.",
      .spec = "API, Reading, Writing and Copying Buffer Objects", .cost = 0.01f },
    { "sub_buffer/siblings", copy_between_siblings, "A copy between two sub-buffers of one buffer counts from their origins.",
      .spec = CREATION, .cost = 0.01f },
    { "sub_buffer/shared", share_storage, "A buffer and its sub-buffers show one another's writes.",
      .spec = CREATION, .cost = 0.01f, .group = "buffer/copy" },
    { "sub_buffer/lifetime", outlive_parent, "A released buffer is deleted with its last sub-buffer, and no sooner.",
      .spec = "API, Retaining and Releasing Memory Objects", .cost = 0.01f },
    { "migrate", migrate, "Migration keeps a buffer's contents.",
      .spec = "API, Migrating Memory Objects", .cost = 0.01f },
    { "map_read/several", map_several, "Overlapping regions can be mapped for reading at once.",
      .spec = MAPPED, .variant = { CL_MAP_READ }, .cost = 0.01f },
    { "map_write/several", map_several, "Neighbouring regions can be mapped for writing at once.",
      .spec = MAPPED, .variant = { CL_MAP_WRITE }, .cost = 0.01f },
    { "query/buffer", query_buffers, "A buffer reports what it was made with.",
      .spec = "API, Memory Object Queries", .variant = { false }, .cost = 0.01f },
    { "query/sub_buffer", query_buffers, "A sub-buffer reports its region, its parent and what it inherits.",
      .spec = "API, Memory Object Queries", .variant = { true }, .cost = 0.01f })
/* clang-format on */
