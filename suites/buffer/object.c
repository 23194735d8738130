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

static void copy_to_neighbour(struct test *t, const void *context)
{
    const bool *upward = context;
    for (size_t size = 1; size <= test_size(t, 16, 1 << 16, 1 << 22); size += 1 + size / 2) {
        const size_t mark = test_mark(t), low = random_below(test_random(t), 32), high = low + size;
        const size_t from = *upward ? low : high, to = *upward ? high : low;
        const struct store store = random_store(t, STORAGE_BUFFER, high + size + GUARD_SIZE);
        test_doing(t, "copy of %zu bytes from offset %zu to offset %zu", size, from, to);
        copy_range(t, store.memory, to, store.memory, from, size);
        memcpy(store.model + to, store.model + from, size);
        expect_store(t, "the buffer", &store);
        test_release_to(t, mark);
    }
}

static void copy_within(struct test *t)
{
    test_case(t, copy_to_neighbour, &(bool){ true }, "upward");
    test_case(t, copy_to_neighbour, &(bool){ false }, "downward");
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

/* Which side acts on each turn. */
enum turns { HOST_ONLY, DEVICE_ONLY, ALTERNATING };

static bool device_turn(const enum turns *turns, size_t turn)
{
    return *turns == ALTERNATING ? turn % 2 : *turns == DEVICE_ONLY;
}

static void each_order_of_turns(struct test *t, case_function *run)
{
    static const char *const names[] = { "host", "device", "alternating" };
    for (enum turns turns = HOST_ONLY; turns <= ALTERNATING; turns++)
        test_case(t, run, &turns, "%s", names[turns]);
}

/* Writes through a parent and two overlapping sub-buffers in turn, and reads each time through all three. */
static void write_through_views(struct test *t, const void *turns)
{
    const size_t step = test_device(t)->base_alignment;
    struct store views[3] = { random_store(t, STORAGE_BUFFER, 4 * step + SIZE) };
    for (size_t i = 1; i < COUNT_OF(views); i++) {
        views[i] = views[0];
        views[i].size = step + SIZE;
        views[i].model += i * step;
        views[i].memory = create_sub_buffer(t, views[0].memory, i * step, views[i].size);
    }
    for (size_t turn = 0; turn < 4 * COUNT_OF(views); turn++) {
        const struct store *view = &views[turn % COUNT_OF(views)];
        test_doing(t, "a write by %s through view %zu", device_turn(turns, turn) ? "a kernel" : "the host",
                   turn % COUNT_OF(views));
        random_fill(test_random(t), view->model, view->size);
        if (device_turn(turns, turn)) {
            cl_kernel kernel = copy_kernel(t, "copy_bytes");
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

static void share_storage(struct test *t)
{
    each_order_of_turns(t, write_through_views);
}

static void migrate_after_copies(struct test *t, const void *turns)
{
    const struct store a = random_store(t, STORAGE_BUFFER, SIZE),
                       b = random_store(t, STORAGE_USE_HOST_PTR, SIZE);
    const cl_mem both[] = { a.memory, b.memory };
    for (size_t turn = 0; turn < 4; turn++) {
        const struct store *from = turn < 2 ? &a : &b, *to = turn < 2 ? &b : &a;
        test_doing(t, "a migration to the %s after a copy", device_turn(turns, turn) ? "device" : "host");
        copy_range(t, to->memory, turn, from->memory, 100 + 9 * turn, SIZE / 2);
        memcpy(to->model + turn, from->model + 100 + 9 * turn, SIZE / 2);
        CHECK_CL(t, clEnqueueMigrateMemObjects(test_queue(t), COUNT_OF(both), both,
                                               device_turn(turns, turn) ? 0 : CL_MIGRATE_MEM_OBJECT_HOST, 0,
                                               NULL, NULL));
        expect_store(t, "the first buffer", &a);
        expect_store(t, "the second buffer", &b);
    }
}

static void migrate(struct test *t)
{
    each_order_of_turns(t, migrate_after_copies);
}

/* Maps for reading may overlap; maps for writing may only touch. */
static void map_several(struct test *t, cl_map_flags flags)
{
    enum { MAPS = 4, STRIDE = 201 };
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

static void map_several_to_read(struct test *t)
{
    map_several(t, CL_MAP_READ);
}

static void map_several_to_write(struct test *t)
{
    map_several(t, CL_MAP_WRITE);
}

struct query {
    cl_mem memory;
    struct answer {
        cl_mem_info query;
        const char *name;
        case_function *check;
        size_t size;
        uint64_t number;
        const void *address;
    } expected;
};

static void check_number(struct test *t, const void *context)
{
    const struct query *q = context;
    uint64_t got = UINT64_MAX;
    CHECK_CL(t, clGetMemObjectInfo(q->memory, q->expected.query, q->expected.size, &got, NULL));
    expect_values(t, q->expected.name, q->expected.size == 4 ? U32 : U64, &got, &q->expected.number, 1);
}

/* A driver may or may not spell out the default access. */
static void check_flags(struct test *t, const void *context)
{
    const struct query *q = context;
    cl_mem_flags flags = 0;
    CHECK_CL(t, clGetMemObjectInfo(q->memory, q->expected.query, sizeof flags, &flags, NULL));
    expect_number(t, q->expected.name, (int64_t)(flags & ~CL_MEM_READ_WRITE),
                  (int64_t)(q->expected.number & ~CL_MEM_READ_WRITE));
}

static void check_address(struct test *t, const void *context)
{
    const struct query *q = context;
    const void *got = &got, *expected = q->expected.address;
    CHECK_CL(t, clGetMemObjectInfo(q->memory, q->expected.query, sizeof got, &got, NULL));
    test_checked(t, 1);
    if (got != expected)
        test_report(t, (struct finding){ .input = q->expected.name,
                                         .got = test_format(t, "%p", got),
                                         .allowed = test_format(t, "%p", expected),
                                         .evidence = { .code = "return check_address(*(void **)$0, $1);",
                                                       .arrays = { &got, expected } } });
}

#define NAMED(query) query, #query

static void query_storage(struct test *t, enum storage storage)
{
    const struct store store = random_store(t, storage, SIZE);
    const struct answer answers[] = {
        { NAMED(CL_MEM_TYPE), check_number, sizeof(cl_mem_object_type), .number = CL_MEM_OBJECT_BUFFER },
        { NAMED(CL_MEM_SIZE), check_number, sizeof(size_t), .number = SIZE },
        { NAMED(CL_MEM_OFFSET), check_number, sizeof(size_t), .number = store.margin },
        { NAMED(CL_MEM_FLAGS), check_flags, .number = store.traits->flags },
        { NAMED(CL_MEM_HOST_PTR), check_address, .address = store.pointer },
        { NAMED(CL_MEM_CONTEXT), check_address, .address = test_device(t)->context },
        { NAMED(CL_MEM_ASSOCIATED_MEMOBJECT), check_address, .address = store.parent },
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        test_case(t, answers[i].check, &(struct query){ store.memory, answers[i] }, "%s/%s",
                  strchr(store.traits->name, '/') + 1, answers[i].name + strlen("CL_MEM_"));
}

static void query_buffers(struct test *t)
{
    for (enum storage storage = STORAGE_BUFFER; storage < STORAGE_SUB_BUFFER; storage++)
        query_storage(t, storage);
}

static void query_sub_buffers(struct test *t)
{
    query_storage(t, STORAGE_SUB_BUFFER);
    query_storage(t, STORAGE_SUB_OF_HOST_PTR);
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

/* A sub-buffer whose parent is released. Unless `deleted` is NULL, the parent's destructor sets it. */
static struct store orphan(struct test *t, atomic_bool *deleted)
{
    const size_t origin = test_device(t)->base_alignment;
    uint8_t *bytes = test_random_bytes(t, origin + SIZE);
    cl_int error;
    cl_mem parent =
        clCreateBuffer(test_device(t)->context, CL_MEM_COPY_HOST_PTR, origin + SIZE, bytes, &error);
    CHECK_CREATED(t, "clCreateBuffer", error);
    if (deleted)
        CHECK_CL(t, clSetMemObjectDestructorCallback(parent, note_deletion, deleted));
    const struct store child = { &storages[STORAGE_BUFFER], SIZE, create_sub_buffer(t, parent, origin, SIZE),
                                 .model = bytes + origin };
    CHECK_CL(t, clReleaseMemObject(parent));
    return child;
}

static void orphan_keeps_contents(struct test *t, const void *unused)
{
    (void)unused;
    const struct store child = orphan(t, NULL);
    expect_store(t, "the sub-buffer of a released buffer", &child);
}

static void parent_is_deleted_last(struct test *t, const void *unused)
{
    (void)unused;
    static atomic_bool deleted; /* a late callback must find it */
    atomic_store(&deleted, false);
    const size_t mark = test_mark(t);
    const struct store child = orphan(t, &deleted);
    test_write(t, child.memory, 0, child.model, SIZE);
    test_finish(t);
    expect_number(t, "destructor calls while the sub-buffer lives", atomic_load(&deleted), 0);
    test_release_to(t, mark);
    test_finish(t);
    if (!comes_true(&deleted))
        test_fail_as(t, KIND_HANG, "the destructor was not called once the sub-buffer was released too");
}

static void outlive_parent(struct test *t)
{
    test_case(t, orphan_keeps_contents, NULL, "contents");
    test_case(t, parent_is_deleted_last, NULL, "destructor");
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
    { "map_read/several", map_several_to_read, "Overlapping regions can be mapped for reading at once.",
      .spec = MAPPED, .cost = 0.01f },
    { "map_write/several", map_several_to_write, "Neighbouring regions can be mapped for writing at once.",
      .spec = MAPPED, .cost = 0.01f },
    { "query/buffer", query_buffers, "A buffer reports what it was made with.",
      .spec = "API, Memory Object Queries", .cost = 0.01f },
    { "query/sub_buffer", query_sub_buffers, "A sub-buffer reports its region, its parent and what it inherits.",
      .spec = "API, Memory Object Queries", .cost = 0.01f })
/* clang-format on */
