/* api/device_address/...: buffers that keep one address on the device. */
#include "suites/api/features/pointers.h"

enum { SIZE = 1 << 16 };

static cl_int ask_buffer(const void *buffer, cl_uint name, size_t room, void *value, size_t *size)
{
    return clGetMemObjectInfo((cl_mem)buffer, name, room, value, size);
}

static void expect_address(struct test *t, const struct memory *memory)
{
    const cl_ulong *address = expect_answer(
        t, (struct question){ ask_buffer, memory->buffer, MEM_DEVICE_ADDRESS_EXT }, NULL, sizeof *address);
    if (*address != memory->address)
        test_fail(t, "CL_MEM_DEVICE_ADDRESS_EXT is no longer the address that the buffer had at first");
}

static void keep_address(struct test *t, const void *unused)
{
    (void)unused;
    const struct memory *memory = random_memory(t, DEVICE_ADDRESS, SIZE);
    const cl_mem_migration_flags moves[] = { CL_MIGRATE_MEM_OBJECT_HOST, 0 };
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        CHECK_CL(t, clEnqueueMigrateMemObjects(test_queue(t), 1, &memory->buffer, moves[i], 0, NULL, NULL));
        test_finish(t);
        expect_address(t, memory);
    }
    expect_memory(t, "the buffer", memory);
}

static void address_sub_buffer(struct test *t, const void *unused)
{
    (void)unused;
    const cl_buffer_region region = { test_device(t)->base_alignment, 256 };
    const struct memory *memory = random_memory(t, DEVICE_ADDRESS, 2 * region.origin + region.size);
    cl_int error;
    cl_mem part = test_own_memory(
        t, clCreateSubBuffer(memory->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
    CHECK_CREATED(t, "clCreateSubBuffer", error);
    const void *bytes = test_random_bytes(t, region.size);
    test_write(t, part, 0, bytes, region.size);

    cl_kernel kernel = words_kernel(t, "copy_words");
    cl_mem out = test_buffer(t, region.size);
    TEST_ARGS(t, kernel, ARG(out));
    CHECK_CL(t, set_pointer_argument(kernel, 1, DEVICE_ADDRESS, memory->address + region.origin));
    test_launch(t, kernel, GRID_1D(region.size / sizeof(cl_uint), 0));
    expect_bytes(t, "what lies at the sub-buffer's origin", test_read(t, out), bytes, region.size);
}

static void addresses_are_fixed(struct test *t)
{
    test_case(t, keep_address, NULL, "migrated");
    test_case(t, address_sub_buffer, NULL, "sub_buffer");
}

struct fixture {
    struct test *t;
    const struct memory *memory;
    cl_kernel kernel;
    cl_ulong answer;
};

/* clang-format off */
#define ROWS(as) \
    as(info_ordinary_buffer, CL_INVALID_OPERATION, ask_buffer(test_buffer(f->t, 8), MEM_DEVICE_ADDRESS_EXT, sizeof f->answer, &f->answer, NULL)) \
    as(info_short,           CL_INVALID_VALUE,     ask_buffer(f->memory->buffer, MEM_DEVICE_ADDRESS_EXT, sizeof f->answer - 1, &f->answer, NULL)) \
    as(argument_null_kernel, CL_INVALID_KERNEL,    set_pointer_argument(NULL, 0, DEVICE_ADDRESS, f->memory->address)) \
    as(argument_index,       CL_INVALID_ARG_INDEX, set_pointer_argument(f->kernel, 3, DEVICE_ADDRESS, f->memory->address))
/* clang-format on */
REFUSALS(refusals, ROWS);

static void is_unchanged(struct fixture *f)
{
    expect_address(f->t, f->memory);
}

static void refuse(struct test *t, const void *refusal)
{
    struct fixture f = { t, random_memory(t, DEVICE_ADDRESS, SIZE), .kernel = words_kernel(t, "mix_words") };
    expect_refused(t, refusal, &f, is_unchanged);
}

static void invalid_calls_are_refused(struct test *t)
{
    REFUSAL_CASES(t, refuse, refusals);
}

/* clang-format off */
#define ABOUT(path, function, text) \
    { .name = "device_address/" path, .run = function, .spec = DEVICE_ADDRESSES, .needs = DEVICE_ADDRESSES, .cost = 0.05f, .group = "api/features", .why = text }

SUITE(api,
    ABOUT("queries", addresses_are_fixed, "A buffer has one address for its lifetime, and its sub-buffers lie within it."),
    ABOUT("errors", invalid_calls_are_refused, "An invalid call returns its error and changes nothing."))
/* clang-format on */
