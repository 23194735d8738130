/* api/{svm,usm,device_address}/...: what the three families have in common. */
#include "suites/api/features/pointers.h"

#include <string.h>

enum { ITEMS = 64, SPAN = ITEMS * sizeof(cl_uint), SIZE = 5 * SPAN };

struct family {
    const char *name, *needs, *spec;
    enum memory_kind first, last;
    cl_kernel_exec_info indirect_pointers;
};

static const struct family *family_of(struct test *t)
{
    return test_definition(t)->row;
}

static size_t random_offset(struct test *t)
{
    return sizeof(cl_uint) * (1 + random_below(test_random(t), (SIZE - SPAN) / sizeof(cl_uint)));
}

static void launch(struct test *t, cl_kernel kernel)
{
    test_launch(t, kernel, GRID_1D(ITEMS, 0));
}

/* ---- Arguments ---- */

static void pass_inner_pointers(struct test *t, const void *context)
{
    const enum memory_kind kind = *(const enum memory_kind *)context;
    const struct memory *to = random_memory(t, kind, SIZE), *from = random_memory(t, kind, SIZE);
    cl_kernel kernel = words_kernel(t, "copy_words");
    for (unsigned round = 0; round < test_size(t, 2, 8, 200); round++) {
        const size_t to_offset = round ? random_offset(t) : 0, from_offset = round ? random_offset(t) : 0;
        test_doing(t, "from byte %zu to byte %zu", from_offset, to_offset);
        CHECK_CL(t, set_pointer_argument(kernel, 0, kind, to->address + to_offset));
        CHECK_CL(t, set_pointer_argument(kernel, 1, kind, from->address + from_offset));
        launch(t, kernel);
        memcpy(to->model + to_offset, from->model + from_offset, SPAN);
        expect_memory(t, "the destination", to);
    }
    expect_memory(t, "the source", from);
}

static void pass_constant_pointer(struct test *t, const void *context)
{
    const struct memory *from = random_memory(t, *(const enum memory_kind *)context, SIZE);
    const size_t offset = random_offset(t);
    cl_kernel kernel = words_kernel(t, "copy_constant_words");
    cl_mem out = test_buffer(t, SPAN);
    TEST_ARGS(t, kernel, ARG(out));
    CHECK_CL(t, set_pointer_argument(kernel, 1, from->kind, from->address + offset));
    launch(t, kernel);
    expect_bytes(t, "the copy", test_read(t, out), from->model + offset, SPAN);
}

/* One argument is a pointer and a buffer in turn, and the latest setting holds. */
static void replace_argument(struct test *t, const void *context)
{
    const struct memory *from = random_memory(t, *(const enum memory_kind *)context, SIZE);
    const uint8_t *bytes = test_random_bytes(t, SPAN);
    cl_kernel kernel = words_kernel(t, "copy_words");
    cl_mem buffer = test_input_buffer(t, bytes, SPAN), out = test_buffer(t, SPAN);
    for (unsigned turn = 0; turn < 3; turn++) {
        TEST_ARGS(t, kernel, ARG(out), ARG(buffer));
        if (turn != 1)
            CHECK_CL(t, set_pointer_argument(kernel, 1, from->kind, from->address));
        launch(t, kernel);
        expect_bytes(t, turn != 1 ? "the copy from the pointer" : "the copy from the buffer",
                     test_read(t, out), turn != 1 ? from->model : bytes, SPAN);
    }
}

static void pass_null(struct test *t, const void *context)
{
    const struct memory *earlier = random_memory(t, *(const enum memory_kind *)context, SIZE);
    cl_kernel kernel = words_kernel(t, "copy_words");
    cl_mem out = test_buffer(t, SPAN);
    TEST_ARGS(t, kernel, ARG(out));
    CHECK_CL(t, set_pointer_argument(kernel, 1, earlier->kind, earlier->address));
    CHECK_CL(t, set_pointer_argument(kernel, 1, earlier->kind, 0));
    launch(t, kernel);
    cl_uint ids[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        ids[i] = i;
    expect_values(t, "the ids, which the kernel writes for a null pointer", U32, test_read(t, out), ids,
                  ITEMS);
}

struct indirect_use {
    enum memory_kind kind;
    bool by_kind; /* USM lets a kernel use all allocations of a kind */
};

/* One kernel leaves a pointer in memory, and another follows it. */
static void follow_link(struct test *t, const void *context)
{
    const struct indirect_use *use = context;
    const struct memory *from = random_memory(t, use->kind, SIZE);
    const size_t offset = random_offset(t);
    cl_kernel store = words_kernel(t, "store_link"), follow = words_kernel(t, "copy_linked_words");
    cl_mem link = test_buffer(t, sizeof(cl_ulong)), out = test_buffer(t, SPAN);
    TEST_ARGS(t, store, ARG(link));
    CHECK_CL(t, set_pointer_argument(store, 1, from->kind, from->address + offset));
    test_launch(t, store, GRID_1D(1, 0));

    TEST_ARGS(t, follow, ARG(out), ARG(link));
    if (use->by_kind)
        CHECK_CL(t, clSetKernelExecInfo(follow,
                                        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL + use->kind - USM_HOST,
                                        sizeof(cl_bool), &(cl_bool){ CL_TRUE }));
    else if (from->buffer)
        CHECK_CL(t, clSetKernelExecInfo(follow, family_of(t)->indirect_pointers, sizeof from->address,
                                        &from->address));
    else
        CHECK_CL(t, clSetKernelExecInfo(follow, family_of(t)->indirect_pointers, sizeof from->pointer,
                                        &from->pointer));
    launch(t, follow);
    expect_bytes(t, "the copy", test_read(t, out), from->model + offset, SPAN);
}

static void kernels_take_pointers(struct test *t)
{
    for (enum memory_kind kind = family_of(t)->first; kind <= family_of(t)->last; kind++) {
        const char *name = memory_kind_names[kind];
        const bool is_usm = family_of(t)->first == USM_HOST;
        test_case(t, pass_inner_pointers, &kind, "%s/offsets", name);
        test_case(t, replace_argument, &kind, "%s/replaced", name);
        test_case(t, follow_link, &(struct indirect_use){ kind, false }, "%s/indirect", name);
        if (kind != DEVICE_ADDRESS)
            test_case(t, pass_constant_pointer, &kind, "%s/constant", name);
        if (kind >= USM_HOST) /* for SVM, the specification does not say that NULL is valid */
            test_case(t, pass_null, &kind, "%s/null", name);
        if (is_usm)
            test_case(t, follow_link, &(struct indirect_use){ kind, true }, "%s/indirect_by_kind", name);
    }
}

/* ---- Allocations ---- */

/* All stay allocated, so that they cannot all be one lucky address. */
static void allocate_aligned(struct test *t, const void *context)
{
    for (cl_uint alignment = 0; alignment <= largest_type_size(t); alignment = MAX(2 * alignment, 1)) {
        const cl_uint due = alignment ? alignment : largest_type_size(t);
        for (size_t size = 1; size <= 4097; size = 4 * size + 1) {
            const struct memory *memory =
                allocate_memory(t, *(const enum memory_kind *)context, size, alignment);
            test_checked(t, 1);
            if (memory->address % due)
                test_report(t,
                            (struct finding){
                                .input = test_format(t, "the address of %zu bytes, with an alignment of %u",
                                                     size, alignment),
                                .got = "one that is not aligned",
                                .allowed = test_format(t, "a multiple of %u", due),
                                .evidence = {
                                    .code = test_format(t, "return verdict((uintptr_t)$0 %% %u == 0);", due),
                                    .arrays = { memory->pointer } } });
        }
    }
}

static void allocations_are_aligned(struct test *t)
{
    for (enum memory_kind kind = family_of(t)->first; kind <= family_of(t)->last; kind++)
        test_case(t, allocate_aligned, &kind, "%s", memory_kind_names[kind]);
}

TESTS(api_pointers)
{
    static const struct family families[] = {
        { "svm", "OpenCL 2.0", "API, Shared Virtual Memory", SVM_COARSE, SVM_FINE,
          CL_KERNEL_EXEC_INFO_SVM_PTRS },
        { "usm", USM, USM, USM_HOST, USM_SHARED, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL },
        { "device_address", DEVICE_ADDRESSES, DEVICE_ADDRESSES, DEVICE_ADDRESS, DEVICE_ADDRESS,
          KERNEL_EXEC_INFO_DEVICE_PTRS_EXT },
    };
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        struct test_definition about = {
            .run = kernels_take_pointers,
            .why = "A kernel reaches memory through any pointer into it, as an argument or from memory.",
            .spec = family->spec,
            .needs = family->needs,
            .row = family,
            .cost = 0.2f,
            .group = "api/features"
        };
        catalog_add(about, "api/%s/arguments", family->name);
        about.run = allocations_are_aligned;
        about.why = "An allocation has the alignment that was asked for, or else that of the largest type.";
        about.cost = 0.01f;
        if (family->first != DEVICE_ADDRESS)
            catalog_add(about, "api/%s/alignment", family->name);
    }
}
