/* Coarse-grained shared virtual memory. Without it, the same calls are made on host memory. */
#include "suites/api/calls/memory.h"

enum { PART = 64 };

static void prepare_allocation(struct test *t, struct arguments *a)
{
    (void)t;
    a->flags = CL_MEM_READ_WRITE;
    a->size = BYTES;
    a->index = 128;
}

/* It has no error code, so the checks judge its address. */
static cl_int make_clSVMAlloc(struct test *t, struct arguments *a)
{
    (void)t;
    a->object = clSVMAlloc(a->context, a->flags, a->size, a->index);
    return CL_SUCCESS;
}

static void expect_address(struct test *t, const struct arguments *a, const char *what, bool wanted)
{
    test_checked(t, 1);
    if (wanted == (a->object != NULL))
        return;
    if (a->object)
        clSVMFree(a->context, a->object);
    const char *code = test_format(t, "return verdict(clSVMAlloc(context, %#x, %zu, %u) %s NULL);",
                                   (unsigned)a->flags, a->size, a->index, wanted ? "!=" : "==");
    test_report(t, (struct finding){ .input = test_format(t, "clSVMAlloc %s", what),
                                     .got = wanted ? "NULL" : "an address",
                                     .allowed = wanted ? "an address" : "NULL",
                                     .kind = wanted ? KIND_REFUSED : KIND_ACCEPTED,
                                     .evidence.code = code });
}

static void allocation_holds_bytes(struct test *t, struct arguments *a)
{
    const bool offered = api_has(t, "SVM");
    expect_address(t, a, offered ? "of a few bytes" : "on a device without SVM", offered);
    if (!offered)
        return;
    api_own_svm(t, a, a->object);
    expect_number(t, "the address modulo its alignment", (int64_t)((uintptr_t)a->object % a->index), 0);
    api_watch(t, a, WATCHED_SVM, a->object);
}

struct bad_allocation {
    const char *name;
    cl_svm_mem_flags flags;
    size_t size;
    cl_uint alignment;
};

static void allocation_is_refused(struct test *t, const void *context)
{
    const struct bad_allocation *bad = context;
    struct arguments a = api_arguments(t, false);
    a.flags = bad->flags;
    a.size = bad->size;
    a.index = bad->alignment;
    make_clSVMAlloc(t, &a);
    expect_address(t, &a, test_format(t, "in the case %s", bad->name), false);
}

static void bad_allocations_are_refused(struct test *t)
{
    static const struct bad_allocation rows[] = {
        { "empty", CL_MEM_READ_WRITE, 0, 0 },
        { "odd_alignment", CL_MEM_READ_WRITE, BYTES, 24 },
        { "unknown_flag", UNKNOWN_BIT, BYTES, 0 },
        { "two_accesses", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, BYTES, 0 },
        { "coarse_atomics", CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, BYTES, 0 },
    };
    api_require(t, "SVM");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        test_case(t, allocation_is_refused, &rows[i], "%s", rows[i].name);
}

SUITE(api, { .name = "svm_alloc/errors",
             .run = bad_allocations_are_refused,
             .why = "An invalid allocation returns NULL.",
             .spec = "API, Shared Virtual Memory",
             .cost = 0.01f })

/* All that can be seen of a free is that it leaves another allocation alone. */
static void prepare_free(struct test *t, struct arguments *a)
{
    a->object = api_has(t, "SVM") ? clSVMAlloc(a->context, CL_MEM_READ_WRITE, BYTES, 0) : NULL;
    api_svm(t, a);
}

static cl_int make_clSVMFree(struct test *t, struct arguments *a)
{
    (void)t;
    clSVMFree(a->context, a->object);
    return CL_SUCCESS;
}

/* The callback stands in for the free, which is left to the test's end. */
static void CL_CALLBACK count_free(cl_command_queue queue, cl_uint count, void *pointers[], void *calls)
{
    (void)queue, (void)pointers;
    while (count--)
        api_count_callback(calls);
}

static void prepare_list(struct test *t, struct arguments *a)
{
    a->count = 1;
    a->list = KEPT(t, void *, api_svm(t, a));
}

ENQUEUES(clEnqueueSVMFree, a->count, a->list, count_free, api_callback_count())
ENQUEUES(clEnqueueSVMMigrateMem, a->count, a->list, NULL, a->flags)

static void free_calls_back(struct test *t, struct arguments *a)
{
    CHECK_CL(t, clFinish(a->queue));
    api_expect_callbacks(t, 1);
}

static void copy_part(struct test *t, struct arguments *a, const void *from, const void *to)
{
    a->size = PART;
    memcpy(api_model(t, a, to), api_model(t, a, from), PART);
}

TRANSFER(prepare_copy, copy_part, other_host, api_svm, host, api_svm)
ENQUEUES(clEnqueueSVMMemcpy, CL_TRUE, a->host, a->other_host, a->size)

static void *one_byte_on(struct test *t, struct arguments *a)
{
    (void)t;
    return (char *)a->host + 1;
}

static void prepare_fill(struct test *t, struct arguments *a)
{
    a->host = api_svm(t, a);
    api_prepare_fill(t, a, api_model(t, a, a->host));
}

ENQUEUES(clEnqueueSVMMemFill, a->host, a->value, a->unit, a->size)

static void prepare_map(struct test *t, struct arguments *a)
{
    a->host = api_svm(t, a);
    a->flags = CL_MAP_READ;
    a->size = BYTES;
}

ENQUEUES(clEnqueueSVMMap, CL_TRUE, a->flags, a->host, a->size)
ENQUEUES(clEnqueueSVMUnmap, a->host)

static void mapping_shows_memory(struct test *t, struct arguments *a)
{
    expect_values(t, "the mapping", U32, a->host, api_model(t, a, a->host), BYTES / sizeof(cl_uint));
    CHECK_CL(t, clEnqueueSVMUnmap(a->queue, a->host, 0, NULL, NULL));
}

/* Mapped memory cannot be mapped again to be read, so it is watched only from the unmap on. */
static void prepare_unmap(struct test *t, struct arguments *a)
{
    a->host = api_svm(t, a);
    a->other_list = api_copy(t, a->watched, sizeof *a->watched);
    if (api_has(t, "SVM"))
        CHECK_CL(t, clEnqueueSVMMap(a->queue, CL_TRUE, CL_MAP_WRITE, a->host, BYTES, 0, NULL, NULL));
    memcpy(a->host, memcpy(api_model(t, a, a->host), test_random_bytes(t, BYTES), BYTES), BYTES);
    a->watched[0].object = NULL;
}

static void watch_again(struct test *t, struct arguments *a)
{
    (void)t;
    a->watched[0] = *(struct watched *)a->other_list;
}

/* ---- In kernels ---- */

static void prepare_argument(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    a->host = api_svm(t, a);
    CHECK_CL(t, clSetKernelArg(a->kernel, 1, sizeof(cl_uint), &(cl_uint){ ADDEND }));
    *(cl_uint *)api_model(t, a, a->host) += ADDEND;
}

RETURNS_ERROR(clSetKernelArgSVMPointer, a->kernel, a->index, a->host)

static void prepare_exec_info(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    api_set_add_arguments(t, a, a->kernel, 1, ADDEND);
    a->name = CL_KERNEL_EXEC_INFO_SVM_PTRS;
    a->value = KEPT(t, void *, api_svm(t, a));
    a->size = sizeof(void *);
}

RETURNS_ERROR(clSetKernelExecInfo, a->kernel, a->name, a->size, a->value)

static void kernel_runs(struct test *t, struct arguments *a)
{
    api_launch_one(t, a, a->kernel);
}

static void ask_for_system_svm(struct test *t, struct arguments *a)
{
    a->name = CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM;
    a->value = KEPT(t, cl_bool, CL_TRUE);
    a->size = sizeof(cl_bool);
}

/* clang-format off */
#define SHARING "Shared Virtual Memory"
#define OPTIONAL .feature = "SVM", .absent = { CL_INVALID_OPERATION }
#define COMMAND(function, type) API(function, SHARING), .needs = "OpenCL 2.0", OPTIONAL, .command = type
#define IN_KERNEL(function) \
    API(function, "Setting Kernel Arguments"), .needs = "OpenCL 2.0, compiler", OPTIONAL, .compiles = true, .check = kernel_runs
#define NULL_POINTER { "null_pointer", CL_INVALID_VALUE, SET(host, NULL) }
#define NULL_KERNEL { "null_kernel", CL_INVALID_KERNEL, SET(kernel, NULL) }

API_CALLS(svm,
    { API(clSVMAlloc, SHARING), .needs = "OpenCL 2.0", .prepare = prepare_allocation, .check = allocation_holds_bytes },
    { API(clSVMFree, SHARING), .needs = "OpenCL 2.0", .prepare = prepare_free },
    { COMMAND(clEnqueueSVMFree, CL_COMMAND_SVM_FREE), .prepare = prepare_list, .check = free_calls_back,
      .rows = { api_null_queue, api_wait_list_rows, api_list_rows } },
    { COMMAND(clEnqueueSVMMemcpy, CL_COMMAND_SVM_MEMCPY), .prepare = prepare_copy,
      .rows = { api_enqueue_rows, api_blocking_rows, ROWS(NULL_POINTER,
        { "null_source", CL_INVALID_VALUE,    SET(other_host, NULL) },
        { "overlap",     CL_MEM_COPY_OVERLAP, GIVE(other_host, one_byte_on) }) } },
    { COMMAND(clEnqueueSVMMemFill, CL_COMMAND_SVM_MEMFILL), .prepare = prepare_fill,
      .rows = { api_enqueue_rows, ROWS(NULL_POINTER, PATTERN_ROWS,
        { "odd_pattern",  CL_INVALID_VALUE, SET(unit, 3), AND(size, 12) },
        { "long_pattern", CL_INVALID_VALUE, SET(unit, 256), AND(size, 256) },
        { "odd_size",     CL_INVALID_VALUE, SET(size, 6) },
        { "misaligned",   CL_INVALID_VALUE, GIVE(host, one_byte_on) }) } },
    { COMMAND(clEnqueueSVMMap, CL_COMMAND_SVM_MAP), .prepare = prepare_map, .check = mapping_shows_memory,
      .rows = { api_enqueue_rows, api_blocking_rows, api_map_flag_rows, ROWS(NULL_POINTER,
        { "empty", CL_INVALID_VALUE, SET(size, 0) }) } },
    { COMMAND(clEnqueueSVMUnmap, CL_COMMAND_SVM_UNMAP), .prepare = prepare_unmap, .check = watch_again,
      .rows = { api_enqueue_rows, ROWS(NULL_POINTER) } },
    /* Before OpenCL 3.0 its command had no type. */
    { API(clEnqueueSVMMigrateMem, SHARING), .needs = "OpenCL 2.1", OPTIONAL, .prepare = prepare_list,
      .rows = { api_enqueue_rows, api_list_rows, ROWS(
        { "unknown_flag", CL_INVALID_VALUE, SET(flags, UNKNOWN_BIT), SINCE_3_1 }) } },
    { IN_KERNEL(clSetKernelArgSVMPointer), .prepare = prepare_argument, .rows = { ROWS(NULL_KERNEL,
        { "index_past_end", CL_INVALID_ARG_INDEX, SET(index, 2) }) } },
    { IN_KERNEL(clSetKernelExecInfo), .prepare = prepare_exec_info, .rows = { ROWS(NULL_KERNEL,
        { "unknown_name", CL_INVALID_VALUE,     SET(name, UNKNOWN_NAME) },
        { "null_value",   CL_INVALID_VALUE,     SET(value, NULL) },
        { "odd_size",     CL_INVALID_VALUE,     SET(size, sizeof(void *) - 1) },
        { "system_svm",   CL_INVALID_OPERATION, .spoil = ask_for_system_svm, .needs = "no system SVM" }) } })
/* clang-format on */
