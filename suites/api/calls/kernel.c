/* Kernels: creating them, their arguments, launches and queries. */
#include "suites/api/objects.h"
#include "suites/api/query.h"

enum { ITEMS = 4 };

static void prepare_creation(struct test *t, struct arguments *a)
{
    a->program = api_built_program(t, a);
    a->text = "add";
    a->count = 1;
    a->list = KEPT(t, cl_kernel, NULL);
    a->answer_size = KEPT(t, cl_uint, 0);
}

RETURNS_OBJECT(test_own_kernel, clCreateKernel, a->program, a->text)

static cl_int make_clCreateKernelsInProgram(struct test *t, struct arguments *a)
{
    const cl_int error = clCreateKernelsInProgram(a->program, a->count, a->list, a->answer_size);
    if (!error)
        a->made = test_own_kernel(t, *(cl_kernel *)a->list);
    return error;
}

static void new_kernel_runs(struct test *t, struct arguments *a)
{
    api_set_add_arguments(t, a, a->made, 1, ADDEND);
    api_launch_one(t, a, a->made);
}

static void only_kernel_runs(struct test *t, struct arguments *a)
{
    expect_number(t, "the number of kernels", *(cl_uint *)a->answer_size, 1);
    new_kernel_runs(t, a);
}

/* A kernel whose arguments are set, and whose model expects one work-item. */
static void prepare_task(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    api_set_add_arguments(t, a, a->kernel, 1, ADDEND);
}

RETURNS_OBJECT(test_own_kernel, clCloneKernel, a->kernel)

static void clone_has_own_arguments(struct test *t, struct arguments *a)
{
    CHECK_CL(t, clSetKernelArg(a->kernel, 1, sizeof(cl_uint), &(cl_uint){ 1 }));
    api_launch_one(t, a, a->made);
}

/* ---- Arguments ---- */

static void prepare_argument(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    api_set_add_arguments(t, a, a->kernel, 1, 2 * ADDEND);
    a->index = 1;
    a->value = KEPT(t, cl_uint, 2 * ADDEND, 0);
    a->size = sizeof(cl_uint);
}

RETURNS_ERROR(clSetKernelArg, a->kernel, a->index, a->size, a->value)

static void kernel_runs(struct test *t, struct arguments *a)
{
    api_launch_one(t, a, a->kernel);
}

/* Defines a row's `spoil` that gives `object` to an argument of another kernel, which is never launched. */
#define GIVES(name, kernel_name, argument, object, bytes)                                                    \
    static void name(struct test *t, struct arguments *a)                                                    \
    {                                                                                                        \
        a->kernel = api_kernel_named(t, kernel_name);                                                        \
        a->index = argument;                                                                                 \
        a->value = KEPT(t, void *, object, NULL);                                                            \
        a->size = bytes;                                                                                     \
    }
#define HANDLE sizeof(void *)
GIVES(buffer_of_wrong_size, "with_local", 0, api_plain_buffer(t, a), HANDLE + 1)
GIVES(foreign_buffer, "with_local", 0, api_foreign_buffer(t, a), HANDLE)
GIVES(image_for_buffer, "with_local", 0, api_plain_image(t, a), HANDLE)
GIVES(buffer_for_image, "with_images", 0, api_plain_buffer(t, a), HANDLE)
GIVES(null_for_image, "with_images", 0, NULL, HANDLE)
GIVES(write_only_for_reading, "with_images", 0, api_image_with(t, a, CL_MEM_WRITE_ONLY), HANDLE)
GIVES(read_only_for_writing, "with_images", 1, api_image_with(t, a, CL_MEM_READ_ONLY), HANDLE)
GIVES(null_for_sampler, "with_images", 2, NULL, HANDLE)
GIVES(sampler_of_wrong_size, "with_images", 2, api_sampler(t, a), HANDLE + 1)

static void no_value_for_image(struct test *t, struct arguments *a)
{
    null_for_image(t, a);
    a->value = NULL;
}

static void empty_local(struct test *t, struct arguments *a)
{
    a->kernel = api_kernel_named(t, "with_local");
    a->value = NULL;
    a->size = 0;
}

static void null_for_queue(struct test *t, struct arguments *a)
{
    const unsigned version = test_device(t)->c_version;
    cl_program program = api_source_program(t, a, test_kernel_text(t, "api/queue_argument.cl"));
    const char *options = test_format(t, "-cl-std=CL%u.%u", version / 100, version / 10 % 10);
    CHECK_CL(t, clBuildProgram(program, 1, &a->device, options, NULL, NULL));
    a->kernel = test_kernel(t, program, "with_queue");
    a->value = KEPT(t, cl_command_queue, NULL);
    a->size = sizeof(cl_command_queue);
}

/* ---- Launches ---- */

static void prepare_launch(struct test *t, struct arguments *a)
{
    a->kernel = api_add_kernel(t, a);
    api_set_add_arguments(t, a, a->kernel, ITEMS, ADDEND);
    a->count = 1;
    a->region = KEPT(t, size_t, ITEMS);
    a->local = KEPT(t, size_t, 1);
}

ENQUEUES(clEnqueueNDRangeKernel, a->kernel, a->count, a->origin, a->region, a->local)
ENQUEUES(clEnqueueTask, a->kernel)

static void *half_set_kernel(struct test *t, struct arguments *a)
{
    cl_kernel kernel = api_add_kernel(t, a);
    cl_mem data = api_plain_buffer(t, a);
    TEST_ARGS(t, kernel, ARG(data));
    return kernel;
}

static void *kernel_in_pairs(struct test *t, struct arguments *a)
{
    cl_kernel kernel = api_kernel_named(t, "in_pairs");
    cl_mem data = api_plain_buffer(t, a);
    TEST_ARGS(t, kernel, ARG(data), ARG_VALUE(cl_uint, 0));
    return kernel;
}

static void too_many_dimensions(struct test *t, struct arguments *a)
{
    a->count = TEST_QUERY(t, cl_uint, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1;
    size_t *ones = test_alloc(t, a->count * sizeof *ones);
    for (cl_uint i = 0; i < a->count; i++)
        ones[i] = 1;
    a->region = a->local = ones;
}

/* Each side is allowed, but not their product. */
static void group_too_large(struct test *t, struct arguments *a)
{
    const size_t *sides = test_device(t)->max_item_sizes;
    const size_t most =
        (size_t)NUMBER_OF(t, clGetKernelWorkGroupInfo, a->kernel, a->device, CL_KERNEL_WORK_GROUP_SIZE);
    const size_t width = MAX(MIN(most, sides[0]), 1U), height = most / width + 1;
    if (height > sides[1])
        test_skip(t, "needs work-item sizes whose product exceeds the largest work-group");
    a->count = 2;
    a->region = a->local = KEPT(t, size_t, width, height);
}

static void side_too_long(struct test *t, struct arguments *a)
{
    a->count = 3;
    a->region = a->local = KEPT(t, size_t, 1, 1, test_device(t)->max_item_sizes[2] + 1);
}

static void *last_offset(struct test *t, struct arguments *a)
{
    (void)a;
    return KEPT(t, size_t, test_device(t)->address_bits == 32 ? UINT32_MAX : SIZE_MAX);
}

/* ---- Native kernels ---- */

struct native_arguments {
    void *data; /* a cl_mem, which the driver replaces with its address */
    cl_uint addend;
};

static void CL_CALLBACK add_on_host(void *arguments)
{
    const struct native_arguments *native = arguments;
    *(cl_uint *)native->data += native->addend;
}

/* A driver that takes a spoiled call runs this one, whatever its arguments are. */
static void CL_CALLBACK do_nothing(void *arguments)
{
    (void)arguments;
}

static void prepare_native(struct test *t, struct arguments *a)
{
    cl_mem data = api_buffer(t, a);
    struct native_arguments *native = KEPT(t, struct native_arguments, { data, ADDEND });
    *(cl_uint *)api_model(t, a, data) += ADDEND;
    a->callback = true;
    a->host = native;
    a->size = sizeof *native;
    a->count = 1;
    a->list = KEPT(t, cl_mem, data);
    a->other_list = KEPT(t, void *, &native->data);
}

static cl_int make_clEnqueueNativeKernel(struct test *t, struct arguments *a)
{
    (void)t;
    const bool whole = a->host && a->size && a->count && a->list && a->other_list && *(cl_mem *)a->list;
    native_function function = whole ? add_on_host : do_nothing;
    return clEnqueueNativeKernel(a->queue, a->callback ? function : NULL, a->host, a->size, a->count, a->list,
                                 a->other_list, EVENT_ARGUMENTS);
}

/* ---- Queries ---- */

static void plain_kernel(struct test *t, struct arguments *a)
{
    a->object = api_add_kernel(t, a);
    KNOW_TEXT(CL_KERNEL_FUNCTION_NAME, "add");
    KNOW(CL_KERNEL_NUM_ARGS, cl_uint, 2);
    KNOW(CL_KERNEL_REFERENCE_COUNT, cl_uint, 1);
    KNOW_HANDLE(CL_KERNEL_CONTEXT, a->context);
    KNOW_HANDLE(CL_KERNEL_PROGRAM, api_built_program(t, a));
    KNOW_TEXT(CL_KERNEL_ATTRIBUTES, "");

    KNOW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, 0, 0, 0);

    KNOW(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier, CL_KERNEL_ARG_ADDRESS_GLOBAL);
    KNOW(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    KNOW(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier, CL_KERNEL_ARG_TYPE_NONE);
    KNOW_TEXT(CL_KERNEL_ARG_TYPE_NAME, "uint*");
    KNOW_TEXT(CL_KERNEL_ARG_NAME, "data");
}

static void kernel_with_size(struct test *t, struct arguments *a)
{
    a->object = api_kernel_named(t, "in_pairs");
    KNOW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, 2, 1, 1);
}

static void image_argument(struct test *t, struct arguments *a, cl_uint index, cl_uint access)
{
    a->object = api_kernel_named(t, "with_images");
    a->index = index;
    KNOW(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier, access);
    KNOW_TEXT(CL_KERNEL_ARG_TYPE_NAME, index < 2 ? "image2d_t" : "sampler_t");
}

static void image_to_read(struct test *t, struct arguments *a)
{
    image_argument(t, a, 0, CL_KERNEL_ARG_ACCESS_READ_ONLY);
}

static void image_to_write(struct test *t, struct arguments *a)
{
    image_argument(t, a, 1, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
}

static void sampler_argument(struct test *t, struct arguments *a)
{
    image_argument(t, a, 2, CL_KERNEL_ARG_ACCESS_NONE);
}

/* A NULL device stands for the only one. */
static void kernel_of_only_device(struct test *t, struct arguments *a)
{
    a->object = api_add_kernel(t, a);
    a->device = NULL;
    KNOW(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, 0, 0, 0);
}

static void at_most_a_group(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, 1, test_device(t)->max_group_size);
}

static void within_local_memory(struct test *t, const struct answer *answer)
{
    api_expect_between(t, answer, 0, test_device(t)->local_memory);
}

/* The input is a group of one work-item, or one sub-group. The subgroup suite compares with kernels. */
static void kernel_of_one_item(struct test *t, struct arguments *a)
{
    a->object = api_add_kernel(t, a);
    a->value = KEPT(t, size_t, 1);
    a->unit = sizeof(size_t);
    KNOW(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t, 1);
    KNOW(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0);
}

ASKS(clGetKernelInfo, a->object)
ASKS(clGetKernelArgInfo, a->object, a->index)
ASKS(clGetKernelWorkGroupInfo, a->object, a->device)
RETURNS_ERROR(clGetKernelSubGroupInfo, a->object, a->device, a->name, a->unit, a->value, a->size, a->answer,
              a->answer_size)

/* clang-format off */
#define CREATING "Creating Kernel Objects"
#define EXECUTING "Executing Kernels"
#define QUERYING "Kernel Object Queries"
#define COMPILES .needs = "compiler", .compiles = true
#define NULL_KERNEL(field) { "null_kernel", CL_INVALID_KERNEL, SET(field, NULL) }
/* Before OpenCL 3.1's text, any value that does not suit its argument could give CL_INVALID_ARG_VALUE. */
#define UNSUITED(function) .spoil = function, .other = CL_INVALID_ARG_VALUE

static const struct row program_rows[] = {
    { "null_program", CL_INVALID_PROGRAM,            SET(program, NULL) },
    { "unbuilt",      CL_INVALID_PROGRAM_EXECUTABLE, GIVE(program, api_unbuilt_program) },
    { 0 },
};

static const struct row launch_rows[] = {
    NULL_KERNEL(kernel),
    FOREIGN_QUEUE,
    { "no_argument_set",  CL_INVALID_KERNEL_ARGS,     GIVE(kernel, api_add_kernel) },
    { "one_argument_set", CL_INVALID_KERNEL_ARGS,     GIVE(kernel, half_set_kernel) },
    { "required_size",    CL_INVALID_WORK_GROUP_SIZE, GIVE(kernel, kernel_in_pairs) },
    { 0 },
};

API_CALLS(kernel,
    { API(clCreateKernel, CREATING), COMPILES, .prepare = prepare_creation, .check = new_kernel_runs,
      .rows = { program_rows, ROWS(
        { "null_name",   CL_INVALID_VALUE,       SET(text, NULL) },
        { "prefix",      CL_INVALID_KERNEL_NAME, SET(text, "ad") },
        { "longer_name", CL_INVALID_KERNEL_NAME, SET(text, "adder") }) } },
    { API(clCreateKernelsInProgram, CREATING), COMPILES, .prepare = prepare_creation, .check = only_kernel_runs,
      .rows = { program_rows, ROWS({ "no_room", CL_INVALID_VALUE, SET(count, 0) }) } },
    { API(clCloneKernel, "Copying Kernel Objects"), .needs = "OpenCL 2.1, compiler", .compiles = true,
      .prepare = prepare_task, .check = clone_has_own_arguments, .rows = { ROWS(NULL_KERNEL(kernel)) } },
    { API(clSetKernelArg, "Setting Kernel Arguments"), COMPILES, .prepare = prepare_argument, .check = kernel_runs,
      .rows = { ROWS(NULL_KERNEL(kernel),
        { "index_past_end",     CL_INVALID_ARG_INDEX,  SET(index, 2) },
        { "scalar/too_short",   CL_INVALID_ARG_SIZE,   SET(size, sizeof(cl_ushort)) },
        { "scalar/too_long",    CL_INVALID_ARG_SIZE,   SET(size, sizeof(cl_ulong)) },
        { "buffer/wrong_size",  CL_INVALID_ARG_SIZE,   .spoil = buffer_of_wrong_size },
        { "buffer/foreign",     CL_INVALID_CONTEXT,    .spoil = foreign_buffer, .other = CL_INVALID_MEM_OBJECT, SINCE_3_1 },
        { "buffer/image",       CL_INVALID_MEM_OBJECT, UNSUITED(image_for_buffer), .needs = "images" },
        { "local/empty",        CL_INVALID_ARG_SIZE,   .spoil = empty_local, .needs = "no OpenCL 3.1" },
        { "image/buffer",       CL_INVALID_MEM_OBJECT, UNSUITED(buffer_for_image), .needs = "images" },
        { "image/null",         CL_INVALID_MEM_OBJECT, UNSUITED(null_for_image), .needs = "images" },
        { "image/no_value",     CL_INVALID_MEM_OBJECT, UNSUITED(no_value_for_image), .needs = "images" },
        { "image/write_only",   CL_INVALID_ARG_VALUE,  .spoil = write_only_for_reading, .needs = "images" },
        { "image/read_only",    CL_INVALID_ARG_VALUE,  .spoil = read_only_for_writing, .needs = "images" },
        { "queue/null",         CL_INVALID_DEVICE_QUEUE, UNSUITED(null_for_queue), .needs = "device queues" },
        { "sampler/null",       CL_INVALID_SAMPLER,    UNSUITED(null_for_sampler), .needs = "images" },
        { "sampler/wrong_size", CL_INVALID_ARG_SIZE,   .spoil = sampler_of_wrong_size, .needs = "images" }) } },

    { API(clEnqueueNDRangeKernel, EXECUTING), COMPILES, .prepare = prepare_launch, .command = CL_COMMAND_NDRANGE_KERNEL,
      .rows = { api_enqueue_rows, launch_rows, ROWS(
        { "no_dimensions",       CL_INVALID_WORK_DIMENSION,   SET(count, 0) },
        { "too_many_dimensions", CL_INVALID_WORK_DIMENSION,   .spoil = too_many_dimensions },
        { "null_global_size",    CL_INVALID_GLOBAL_WORK_SIZE, SET(region, NULL), .needs = "no OpenCL 2.1" },
        { "no_items",            CL_INVALID_GLOBAL_WORK_SIZE, SET(region, SIZES(0)), .needs = "no OpenCL 2.1" },
        { "offset_overflows",    CL_INVALID_GLOBAL_OFFSET,    GIVE(origin, last_offset) },
        { "uneven_groups",       CL_INVALID_WORK_GROUP_SIZE,  SET(local, SIZES(ITEMS - 1)) },
        { "empty_group",         CL_INVALID_WORK_GROUP_SIZE,  SET(local, SIZES(0)), SINCE_3_1 },
        { "group_too_large",     CL_INVALID_WORK_GROUP_SIZE,  .spoil = group_too_large },
        { "side_too_long",       CL_INVALID_WORK_ITEM_SIZE,   .spoil = side_too_long, .other = CL_INVALID_WORK_GROUP_SIZE }) } },
    { API(clEnqueueTask, EXECUTING), COMPILES, .prepare = prepare_task, .rows = { api_enqueue_rows, launch_rows } },
    { API(clEnqueueNativeKernel, EXECUTING), .feature = "native kernels", .absent = { CL_INVALID_OPERATION },
      .prepare = prepare_native, .command = CL_COMMAND_NATIVE_KERNEL, .rows = { api_enqueue_rows, ROWS(
        { "null_function", CL_INVALID_VALUE,      SET(callback, false) },
        { "no_arguments",  CL_INVALID_VALUE,      SET(host, NULL) },
        { "no_size",       CL_INVALID_VALUE,      SET(size, 0) },
        { "no_buffers",    CL_INVALID_VALUE,      SET(list, NULL) },
        { "no_places",     CL_INVALID_VALUE,      SET(other_list, NULL) },
        { "no_count",      CL_INVALID_VALUE,      SET(count, 0) },
        { "null_buffer",   CL_INVALID_MEM_OBJECT, SET(list, LIST(cl_mem, NULL)) }) } },

    { API(clGetKernelInfo, QUERYING), COMPILES, .prepare = plain_kernel, .rows = { api_query_rows, ROWS(NULL_KERNEL(object)) },
      .queries = QUERIES(
        { TEXT(CL_KERNEL_FUNCTION_NAME) },
        { ONE(CL_KERNEL_NUM_ARGS, cl_uint) },
        { ONE(CL_KERNEL_REFERENCE_COUNT, cl_uint) },
        { ONE(CL_KERNEL_CONTEXT, cl_context) },
        { ONE(CL_KERNEL_PROGRAM, cl_program) },
        { TEXT(CL_KERNEL_ATTRIBUTES) }) },
    { API(clGetKernelArgInfo, QUERYING), COMPILES, .prepare = plain_kernel,
      .rows = { api_query_rows, ROWS(NULL_KERNEL(object), { "index_past_end", CL_INVALID_ARG_INDEX, SET(index, 2) }) },
      .subjects = SUBJECTS(
        { "read_image",  image_to_read,    "images" },
        { "write_image", image_to_write,   "images" },
        { "sampler",     sampler_argument, "images" }),
      .queries = QUERIES(
        { TEXT(CL_KERNEL_ARG_NAME) },
        { TEXT(CL_KERNEL_ARG_TYPE_NAME) },
        { ONE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier) },
        { ONE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier) },
        { ONE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier) }) },
    { API(clGetKernelWorkGroupInfo, QUERYING), COMPILES, .prepare = plain_kernel,
      .rows = { api_query_rows, ROWS(NULL_KERNEL(object),
        { "global_work_size", CL_INVALID_VALUE, SET(name, CL_KERNEL_GLOBAL_WORK_SIZE) }) },
      .subjects = SUBJECTS({ "required", .prepare = kernel_with_size }, { "null_device", .prepare = kernel_of_only_device }),
      .queries = QUERIES(
        { ONE(CL_KERNEL_WORK_GROUP_SIZE, size_t), .rule = at_most_a_group },
        { ONE(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t[3]) },
        { ONE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong), .rule = within_local_memory },
        { ONE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t), POSITIVE },
        { FREE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong) }) },
    { API(clGetKernelSubGroupInfo, QUERYING), .needs = "OpenCL 2.1, compiler", .compiles = true, .feature = "sub-groups",
      .absent = { CL_INVALID_OPERATION }, .prepare = kernel_of_one_item,
      .rows = { api_query_rows, ROWS(NULL_KERNEL(object),
        { "null_input", CL_INVALID_VALUE, SET(value, NULL) },
        { "odd_input",  CL_INVALID_VALUE, SET(unit, sizeof(size_t) - 1) }) },
      .queries = QUERIES(
        { ONE(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t) },
        { ONE(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t), .rule = at_most_a_group },
        { ONE(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t), .rule = at_most_a_group },
        { ONE(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t) }) })
/* clang-format on */
