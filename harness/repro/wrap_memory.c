/* The traced calls that make, move and map memory. */
#include "harness/repro/wrap.h"

#include <stdlib.h>

cl_int __real_clGetImageInfo(cl_mem image, cl_uint query, size_t room, void *value, size_t *size);

static size_t pixel_size(cl_mem image)
{
    size_t size = 1;
    __real_clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL);
    return size;
}

/* The bytes up to the end of a box in host memory, where a pitch of 0 means tight. */
static size_t box_end(const size_t *origin, const size_t *region, size_t unit, size_t row, size_t slice)
{
    row = row ? row : region[0] * unit;
    slice = slice ? slice : region[1] * row;
    size_t start = origin ? origin[0] * unit + origin[1] * row + origin[2] * slice : 0;
    return start + (region[2] - 1) * slice + (region[1] - 1) * row + region[0] * unit;
}

/* A 1D array's layers are counted in region[1], but lie a slice pitch apart. */
static size_t image_end(cl_mem image, const size_t *region, size_t row, size_t slice)
{
    size_t layers = 0, height = 0;
    __real_clGetImageInfo(image, CL_IMAGE_ARRAY_SIZE, sizeof layers, &layers, NULL);
    __real_clGetImageInfo(image, CL_IMAGE_HEIGHT, sizeof height, &height, NULL);
    return box_end(NULL, region, pixel_size(image), layers && !height && slice ? slice : row, slice);
}

static struct traced *used_host_memory(cl_mem_flags flags, const void *host, size_t size)
{
    return host && (flags & CL_MEM_USE_HOST_PTR) ? host_region(host, size) : NULL;
}

/* clang-format off */
WRAP_CREATE(clCreateBuffer, cl_mem, "buffer", (cl_context context, cl_mem_flags flags, size_t size, void *host),
            (context, flags, size, host), used_host_memory(flags, host, size),
            OBJECT(context), BITS(flags), NUMBER(size), HOST_IN(host, size))
WRAP_CREATE(clCreateSubBuffer, cl_mem, "buffer", (cl_mem parent, cl_mem_flags flags, cl_uint kind, const void *region),
            (parent, flags, kind, region), traced_find(parent),
            OBJECT(parent), BITS(flags), BITS(kind), NUMBERS(size_t, 2, region))
/* An image's host memory always comes from test_alloc(), which knows its size. */
WRAP_CREATE(clCreateImage, cl_mem, "image",
            (cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *image, void *host),
            (context, flags, format, image, host),
            image->buffer ? traced_find(image->buffer) : used_host_memory(flags, host, 1),
            OBJECT(context), BITS(flags), { PARAMETER_FORMAT, .pointer = format }, { PARAMETER_IMAGE, .pointer = image },
            HOST_IN(host, 1))
WRAP_CREATE(clCreateSampler, cl_sampler, "sampler", (cl_context context, cl_bool normalized, cl_uint addressing, cl_uint filter),
            (context, normalized, addressing, filter), NULL,
            OBJECT(context), NUMBER(normalized), BITS(addressing), BITS(filter))

WRAP_CALL(clEnqueueReadBuffer,
          (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host, EVENT_PARAMETERS),
          (queue, buffer, blocks, offset, size, host, EVENT_NAMES), (.settles = blocks),
          OBJECT(queue), OBJECT(buffer), NUMBER(blocks), NUMBER(offset), NUMBER(size), HOST_OUT(host, size), EVENTS)
WRAP_CALL(clEnqueueWriteBuffer,
          (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host, EVENT_PARAMETERS),
          (queue, buffer, blocks, offset, size, host, EVENT_NAMES), (),
          OBJECT(queue), CHANGED(buffer), NUMBER(blocks), NUMBER(offset), NUMBER(size), HOST_IN(host, size), EVENTS)
WRAP_CALL(clEnqueueCopyBuffer,
          (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENT_PARAMETERS),
          (queue, from, to, from_offset, to_offset, size, EVENT_NAMES), (),
          OBJECT(queue), OBJECT(from), CHANGED(to), NUMBER(from_offset), NUMBER(to_offset), NUMBER(size), EVENTS)
WRAP_CALL(clEnqueueFillBuffer,
          (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period, size_t offset, size_t size, EVENT_PARAMETERS),
          (queue, buffer, pattern, period, offset, size, EVENT_NAMES), (),
          OBJECT(queue), CHANGED(buffer), BYTES(pattern, period), NUMBER(period), NUMBER(offset), NUMBER(size), EVENTS)
WRAP_CALL(clEnqueueMigrateMemObjects,
          (cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_mem_migration_flags flags, EVENT_PARAMETERS),
          (queue, count, objects, flags, EVENT_NAMES), (.orders = true),
          OBJECT(queue), OBJECTS(cl_mem, count, objects), BITS(flags), EVENTS)

#define BOX_PARAMETERS const size_t *a, const size_t *b, const size_t *region, size_t a_row, size_t a_slice, size_t b_row, size_t b_slice
#define BOX_NAMES a, b, region, a_row, a_slice, b_row, b_slice
#define BOX TRIPLE(a), TRIPLE(b), TRIPLE(region), NUMBER(a_row), NUMBER(a_slice), NUMBER(b_row), NUMBER(b_slice)

WRAP_CALL(clEnqueueReadBufferRect,
          (cl_command_queue queue, cl_mem buffer, cl_bool blocks, BOX_PARAMETERS, void *host, EVENT_PARAMETERS),
          (queue, buffer, blocks, BOX_NAMES, host, EVENT_NAMES), (.settles = blocks),
          OBJECT(queue), OBJECT(buffer), NUMBER(blocks), BOX, HOST_OUT(host, box_end(b, region, 1, b_row, b_slice)), EVENTS)
WRAP_CALL(clEnqueueWriteBufferRect,
          (cl_command_queue queue, cl_mem buffer, cl_bool blocks, BOX_PARAMETERS, const void *host, EVENT_PARAMETERS),
          (queue, buffer, blocks, BOX_NAMES, host, EVENT_NAMES), (),
          OBJECT(queue), CHANGED(buffer), NUMBER(blocks), BOX, HOST_IN(host, box_end(b, region, 1, b_row, b_slice)), EVENTS)
WRAP_CALL(clEnqueueCopyBufferRect, (cl_command_queue queue, cl_mem from, cl_mem to, BOX_PARAMETERS, EVENT_PARAMETERS),
          (queue, from, to, BOX_NAMES, EVENT_NAMES), (),
          OBJECT(queue), OBJECT(from), CHANGED(to), BOX, EVENTS)

#define AREA_PARAMETERS const size_t *origin, const size_t *region
#define AREA TRIPLE(origin), TRIPLE(region)

WRAP_CALL(clEnqueueReadImage,
          (cl_command_queue queue, cl_mem image, cl_bool blocks, AREA_PARAMETERS, size_t row, size_t slice, void *host, EVENT_PARAMETERS),
          (queue, image, blocks, origin, region, row, slice, host, EVENT_NAMES), (.settles = blocks),
          OBJECT(queue), OBJECT(image), NUMBER(blocks), AREA, NUMBER(row), NUMBER(slice),
          HOST_OUT(host, image_end(image, region, row, slice)), EVENTS)
WRAP_CALL(clEnqueueWriteImage,
          (cl_command_queue queue, cl_mem image, cl_bool blocks, AREA_PARAMETERS, size_t row, size_t slice, const void *host, EVENT_PARAMETERS),
          (queue, image, blocks, origin, region, row, slice, host, EVENT_NAMES), (),
          OBJECT(queue), CHANGED(image), NUMBER(blocks), AREA, NUMBER(row), NUMBER(slice),
          HOST_IN(host, image_end(image, region, row, slice)), EVENTS)
WRAP_CALL(clEnqueueCopyImage,
          (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin, AREA_PARAMETERS, EVENT_PARAMETERS),
          (queue, from, to, from_origin, origin, region, EVENT_NAMES), (),
          OBJECT(queue), OBJECT(from), CHANGED(to), TRIPLE(from_origin), AREA, EVENTS)
WRAP_CALL(clEnqueueCopyImageToBuffer,
          (cl_command_queue queue, cl_mem from, cl_mem to, AREA_PARAMETERS, size_t offset, EVENT_PARAMETERS),
          (queue, from, to, origin, region, offset, EVENT_NAMES), (),
          OBJECT(queue), OBJECT(from), CHANGED(to), AREA, NUMBER(offset), EVENTS)
WRAP_CALL(clEnqueueCopyBufferToImage,
          (cl_command_queue queue, cl_mem from, cl_mem to, size_t offset, AREA_PARAMETERS, EVENT_PARAMETERS),
          (queue, from, to, offset, origin, region, EVENT_NAMES), (),
          OBJECT(queue), OBJECT(from), CHANGED(to), NUMBER(offset), AREA, EVENTS)
WRAP_CALL(clEnqueueFillImage, (cl_command_queue queue, cl_mem image, const void *colour, AREA_PARAMETERS, EVENT_PARAMETERS),
          (queue, image, colour, origin, region, EVENT_NAMES), (),
          OBJECT(queue), CHANGED(image), NUMBERS(cl_uint, 4, colour), AREA, EVENTS)

WRAP_QUERY(clGetMemObjectInfo, (cl_mem memory), (memory), OBJECT(memory))
WRAP_QUERY(clGetImageInfo, (cl_mem image), (image), OBJECT(image))
WRAP_QUERY(clGetSamplerInfo, (cl_sampler sampler), (sampler), OBJECT(sampler))

WRAP_CALL(clEnqueueSVMMemcpy,
          (cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t size, EVENT_PARAMETERS),
          (queue, blocks, to, from, size, EVENT_NAMES), (.settles = blocks),
          OBJECT(queue), NUMBER(blocks), HOST_OUT(to, size), HOST_IN(from, size), NUMBER(size), EVENTS)
WRAP_CALL(clEnqueueSVMMemFill,
          (cl_command_queue queue, void *to, const void *pattern, size_t period, size_t size, EVENT_PARAMETERS),
          (queue, to, pattern, period, size, EVENT_NAMES), (),
          OBJECT(queue), HOST_OUT(to, size), BYTES(pattern, period), NUMBER(period), NUMBER(size), EVENTS)
WRAP_CALL(clEnqueueSVMMap,
          (cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *memory, size_t size, EVENT_PARAMETERS),
          (queue, blocks, flags, memory, size, EVENT_NAMES), (.settles = blocks),
          OBJECT(queue), NUMBER(blocks), BITS(flags), HOST_OUT(memory, size), NUMBER(size), EVENTS)
WRAP_CALL(clEnqueueSVMUnmap, (cl_command_queue queue, void *memory, EVENT_PARAMETERS), (queue, memory, EVENT_NAMES), (),
          OBJECT(queue), HOST_OUT(memory, 1), EVENTS)
/* clang-format on */

/*
 * Coarse-grained memory is read here while unmapped too, which only drivers that keep it on the host
 * allow.
 */
WRAP(clSVMAlloc, void *, (cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment))
{
    void *memory = __real_clSVMAlloc(context, flags, size, alignment);
    if (tracing() && memory) {
        struct traced *region = traced_new("shared", NULL);
        cJSON *step = step_new();
        step_mention(step, region, true);
        step_write(step, "unsigned char *%s = clSVMAlloc(context, 0x%x, %zu, %u);", region->name,
                   (unsigned)flags, size, alignment);
        host_adopt(region, memory, size);
        host_settle_region(region);
    }
    return memory;
}

WRAP(clSVMFree, void, (cl_context context, void *memory))
{
    trace_release(memory);
    __real_clSVMFree(context, memory);
}

static void *mapped(struct call *call, void *host, size_t size, cl_map_flags flags, cl_int error,
                    cl_int *error_place)
{
    if (!error && host)
        host_adopt(call->made, host, size);
    call->made->undefined = flags & CL_MAP_WRITE_INVALIDATE_REGION;
    return call_made(call, host, error, error_place);
}

WRAP(clEnqueueMapBuffer, void *,
     (cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
      EVENT_PARAMETERS, cl_int *error_place))
{
    if (!tracing())
        return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, EVENT_NAMES,
                                         error_place);
    struct call call = { DESCRIBE(clEnqueueMapBuffer, OBJECT(queue), CHANGED(buffer), NUMBER(blocks),
                                  BITS(flags), NUMBER(offset), NUMBER(size), EVENTS),
                         .settles = blocks, .type = "unsigned char *", .made = traced_new("mapped", NULL) };
    call_begin(&call);
    cl_int error = CL_SUCCESS;
    void *host = __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, EVENT_NAMES, &error);
    return mapped(&call, host, size, flags, error, error_place);
}

WRAP(clEnqueueMapImage, void *,
     (cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags, AREA_PARAMETERS, size_t *row,
      size_t *slice, EVENT_PARAMETERS, cl_int *error_place))
{
    if (!tracing())
        return __real_clEnqueueMapImage(queue, image, blocks, flags, origin, region, row, slice, EVENT_NAMES,
                                        error_place);
    struct traced *made = traced_new("mapped", NULL);
    char *declaration = format_text("size_t %s_row, %s_slice;\n", made->name, made->name);
    char *pitches = format_text("&%s_row, &%s_slice", made->name, made->name);
    struct call call = { DESCRIBE(clEnqueueMapImage, OBJECT(queue), CHANGED(image), NUMBER(blocks),
                                  BITS(flags), AREA, CODE(pitches), EVENTS),
                         .settles = blocks, .type = "unsigned char *", .made = made, .before = declaration };
    call_begin(&call);
    free(declaration);
    free(pitches);
    cl_int error = CL_SUCCESS;
    void *host = __real_clEnqueueMapImage(queue, image, blocks, flags, origin, region, row, slice,
                                          EVENT_NAMES, &error);
    if (error)
        return mapped(&call, host, 0, flags, error, error_place);
    made->row_bytes = region[0] * pixel_size(image);
    made->row_pitch = *row;
    made->slice_pitch = slice ? *slice : 0;
    return mapped(&call, host, image_end(image, region, *row, made->slice_pitch), flags, error, error_place);
}

WRAP(clEnqueueUnmapMemObject, cl_int, (cl_command_queue queue, cl_mem memory, void *host, EVENT_PARAMETERS))
{
    if (!tracing())
        return __real_clEnqueueUnmapMemObject(queue, memory, host, EVENT_NAMES);
    struct call call = { DESCRIBE(clEnqueueUnmapMemObject, OBJECT(queue), CHANGED(memory), HOST_IN(host, 1),
                                  EVENTS) };
    call_begin(&call);
    trace_release(host);
    cl_int error = __real_clEnqueueUnmapMemObject(queue, memory, host, EVENT_NAMES);
    call_end(&call, error);
    return error;
}
