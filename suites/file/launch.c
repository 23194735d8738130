/* One [test] section: its arguments, its launch, and reading the results. */
#include "harness/test/expect.h"
#include "suites/file/run.h"
#include "suites/file/values.h"

#include <string.h>

/* A driver may refuse a launch with CL_OUT_OF_RESOURCES. For a group up to this size, that is a failure. */
enum { MODEST_GROUP = 256 };

static void *host_bytes(struct test *t, const struct file_argument *a)
{
    if (a->contents == CONTENTS_RANDOM)
        return test_random_bytes(t, argument_size(a));
    void *bytes = memset(test_alloc(t, argument_size(a)), POISON_BYTE, argument_size(a));
    if (!a->is_output)
        argument_fill(a, bytes);
    return bytes;
}

/* Unlike poison, and unlike the other arguments' guards, so that a copy that runs past both ends shows. */
static void *guard_bytes(struct test *t, unsigned index)
{
    void *bytes = test_alloc(t, GUARD_SIZE);
    random_fill(&(struct random){ index }, bytes, GUARD_SIZE);
    return bytes;
}

static cl_mem make_buffer(struct test *t, const struct file_argument *a)
{
    const size_t size = argument_size(a);
    cl_mem buffer = a->is_output ? test_buffer(t, size) : test_input_buffer(t, host_bytes(t, a), size);
    test_write(t, buffer, size, guard_bytes(t, a->index), GUARD_SIZE);
    return buffer;
}

static void *read_buffer(struct test *t, const struct file_argument *a, cl_mem buffer)
{
    const size_t size = argument_size(a);
    char *bytes = test_alloc(t, size + GUARD_SIZE);
    CHECK_CL(t,
             clEnqueueReadBuffer(test_queue(t), buffer, CL_TRUE, 0, size + GUARD_SIZE, bytes, 0, NULL, NULL));
    const void *guard = guard_bytes(t, a->index);
    if (memcmp(bytes + size, guard, GUARD_SIZE) != 0) /* an intact guard is no input that was judged */
        expect_bytes(t, test_format(t, "the guard after argument %u", a->index), bytes + size, guard,
                     GUARD_SIZE);
    return bytes;
}

static void require_image(struct test *t, const struct file_argument *a, cl_mem_flags access,
                          cl_mem_object_type type)
{
    const struct device *device = test_device(t);
    const bool flat = type == CL_MEM_OBJECT_IMAGE2D;
    for (int axis = 0; axis < (flat ? 2 : 3); axis++)
        if (a->extent[axis] > (flat ? device->image2d_max : device->image3d_max)[axis])
            test_skip(t, "needs an image of %zu pixels along axis %d", a->extent[axis], axis);
    test_require_buffer(t, argument_size(a));

    cl_uint count = 0;
    CHECK_CL(t, clGetSupportedImageFormats(device->context, access, type, 0, NULL, &count));
    cl_image_format *formats = test_alloc(t, (count + (size_t)1) * sizeof *formats);
    if (count)
        CHECK_CL(t, clGetSupportedImageFormats(device->context, access, type, count, formats, NULL));
    for (cl_uint i = 0; i < count; i++)
        if (memcmp(&formats[i], &a->format, sizeof *formats) == 0)
            return;
    test_skip(t, "needs the image format of argument %u", a->index);
}

static cl_mem make_image(struct test *t, const struct file_argument *a)
{
    const cl_mem_flags access = a->is_output ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    const bool flat = a->extent[2] == 1;
    const cl_image_desc description = { .image_type = flat ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D,
                                        .image_width = a->extent[0],
                                        .image_height = a->extent[1],
                                        .image_depth = a->extent[2] };
    require_image(t, a, access, description.image_type);
    cl_int error = CL_SUCCESS;
    cl_mem image = clCreateImage(test_device(t)->context, access | CL_MEM_COPY_HOST_PTR, &a->format,
                                 &description, host_bytes(t, a), &error);
    CHECK_CREATED(t, "clCreateImage", error);
    return test_own_memory(t, image);
}

static cl_sampler make_sampler(struct test *t, const struct file_argument *a)
{
    cl_int error = CL_SUCCESS;
    cl_sampler sampler =
        clCreateSampler(test_device(t)->context, a->normalized, a->addressing, a->filter, &error);
    CHECK_CREATED(t, "clCreateSampler", error);
    return test_own_sampler(t, sampler);
}

/*
 * A NULL buffer is local memory or a null pointer, as the kernel has it. piglit gives both the size of a
 * cl_mem. Local memory gets all that the file asks for, and a pointer refuses any more.
 */
static cl_int set_null(cl_kernel kernel, const struct file_argument *a, uint64_t *local_bytes)
{
    const size_t size = a->kind == ARGUMENT_VALUE ? argument_size(a) : MAX(argument_size(a), sizeof(cl_mem));
    const cl_int error = clSetKernelArg(kernel, a->index, size, NULL);
    if (error == CL_INVALID_ARG_SIZE && a->kind == ARGUMENT_BUFFER)
        return clSetKernelArg(kernel, a->index, sizeof(cl_mem), NULL);
    *local_bytes += size;
    return error;
}

/* `memory` is the argument's buffer or image, if it has one. */
static void set_argument(struct test *t, cl_kernel kernel, const struct file_argument *a, cl_mem *memory,
                         uint64_t *local_bytes)
{
    cl_int error;
    if (a->contents == CONTENTS_NULL) {
        error = set_null(kernel, a, local_bytes);
    } else if (a->kind == ARGUMENT_VALUE) {
        error = clSetKernelArg(kernel, a->index, argument_size(a), host_bytes(t, a));
    } else if (a->kind == ARGUMENT_SAMPLER) {
        error = clSetKernelArg(kernel, a->index, sizeof(cl_sampler), &(cl_sampler){ make_sampler(t, a) });
    } else {
        *memory = a->kind == ARGUMENT_IMAGE ? make_image(t, a) : make_buffer(t, a);
        error = clSetKernelArg(kernel, a->index, sizeof(cl_mem), memory);
    }
    if (error)
        CHECK_CREATED(t, test_format(t, "clSetKernelArg of argument %u", a->index), error);
}

static void require_local_memory(struct test *t, uint64_t bytes)
{
    if (bytes > test_device(t)->local_memory)
        test_skip(t, "needs %llu bytes of local memory", (unsigned long long)bytes);
}

/* Returns the buffers and images by their indices. */
static cl_mem *set_arguments(struct test *t, const struct launch *launch, cl_kernel kernel)
{
    const struct section *section = launch->section;
    const struct file_argument *given[MAX_ARGUMENTS + 1] = { 0 }; /* the input, where there are two */
    cl_uint count = 0;
    CHECK_CL(t, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (size_t i = 0; i < section->argument_count; i++) {
        const struct file_argument *a = &section->arguments[i];
        if (a->index >= count)
            test_error(t, "%s:%zu: the kernel %s has no argument %u", launch->file->path, a->line,
                       section->kernel, a->index);
        if (!given[a->index] || !a->is_output)
            given[a->index] = a;
    }
    cl_mem *memory = test_alloc(t, MAX_ARGUMENTS * sizeof(cl_mem));
    uint64_t local_bytes = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!given[i])
            test_error(t, "%s:%zu: argument %u of the kernel %s is not given", launch->file->path,
                       section->line, i, section->kernel);
        set_argument(t, kernel, given[i], &memory[i], &local_bytes);
    }
    require_local_memory(t, local_bytes);
    return memory;
}

/* Returns the work-items of a group, or 0 if the driver chooses. */
static size_t require_grid(struct test *t, const struct launch *launch, cl_kernel kernel)
{
    const struct device *device = test_device(t);
    const struct grid *grid = &launch->section->grid;
    const uint64_t greatest_id = device->address_bits == 32 ? UINT32_MAX : SIZE_MAX;
    for (unsigned d = 0; d < launch->section->dimensions; d++)
        if (grid->global[d] > greatest_id || grid->offset[d] > greatest_id - grid->global[d])
            test_skip(t, "needs global ids of more than %u bits", device->address_bits);
    if (launch->section->driver_chooses_groups)
        return 0;

    size_t items = 1, limit = 0;
    CHECK_CL(t, clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                         NULL));
    limit = MAX(MIN(limit, device->max_group_size), 1);
    for (unsigned d = 0; d < launch->section->dimensions; d++) {
        if (grid->local[d] > MAX(device->max_item_sizes[d], 1) || grid->local[d] > limit / items)
            test_skip(t, "needs work-groups of %zu x %zu x %zu", grid->local[0], MAX(grid->local[1], 1),
                      MAX(grid->local[2], 1));
        if (grid->global[d] % grid->local[d] && !launch->non_uniform)
            test_skip(t, "needs non-uniform work-groups");
        items *= grid->local[d];
    }
    return items;
}

static void excuse_lack_of_resources(struct test *t, cl_kernel kernel, size_t group)
{
    if (group > MODEST_GROUP)
        test_skip(t, "needs the resources for a work-group of %zu", group);
    cl_ulong local_bytes = 0;
    trace_by_hand(true); /* the launch stays the call to blame */
    clGetKernelWorkGroupInfo(kernel, test_device(t)->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    trace_by_hand(false);
    require_local_memory(t, local_bytes);
}

static void run_kernel(struct test *t, cl_kernel kernel, const struct grid *grid, size_t group)
{
    cl_event event = NULL;
    const cl_int error = enqueue_grid(test_queue(t), kernel, grid, &event);
    if (error == CL_OUT_OF_RESOURCES)
        excuse_lack_of_resources(t, kernel, group);
    CHECK_CREATED(t, "clEnqueueNDRangeKernel", error);
    test_own_event(t, event);
    CHECK_CL(t, clWaitForEvents(1, &event));
}

static void *read_image(struct test *t, const struct file_argument *a, cl_mem image)
{
    void *pixels = host_bytes(t, a);
    CHECK_CL(t, clEnqueueReadImage(test_queue(t), image, CL_TRUE, (size_t[3]){ 0 }, a->extent, 0, 0, pixels,
                                   0, NULL, NULL));
    return pixels;
}

void launch_section(struct test *t, const void *context)
{
    const struct launch *launch = context;
    const struct section *section = launch->section;
    for (size_t i = 0; i < section->argument_count; i++)
        test_require(t, argument_needs(&section->arguments[i]));
    offer_excerpt(t, launch->file, section);
    if (launch->file->hangs) /* a driver may generate code only now, and its build has shown how fast it is */
        test_ends_soon(t, 25 * launch->build_seconds);
    test_doing(t, "%s:%zu", launch->file->path, section->line);
    cl_kernel kernel = test_kernel(t, launch->program, section->kernel);
    const size_t group = require_grid(t, launch, kernel);
    const cl_mem *memory = set_arguments(t, launch, kernel);
    run_kernel(t, kernel, &section->grid, group);

    void **results = test_alloc(t, (section->argument_count + 1) * sizeof *results);
    for (size_t i = 0; i < section->argument_count; i++) {
        const struct file_argument *a = &section->arguments[i];
        test_doing(t, "%s:%zu", launch->file->path, a->line);
        if (a->kind == ARGUMENT_BUFFER && memory[a->index]) /* an input too, for its guard */
            results[i] = read_buffer(t, a, memory[a->index]);
        else if (a->is_output)
            results[i] = read_image(t, a, memory[a->index]);
    }
    test_doing(t, "%s:%zu", launch->file->path, section->line);
    judge_section(t, section, results);
}
