/* Defects in one path of a runtime's image commands, or in one case of a compiler's image builtins. */
#include "tests/faults/replace.h"

static cl_mem_object_type type_of(cl_mem image)
{
    cl_mem_object_type type = 0;
    driver->clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    return type;
}

static bool has_format(cl_mem image, cl_channel_order order, cl_channel_type type)
{
    cl_image_format format = { 0 };
    driver->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    return format.image_channel_order == order && format.image_channel_data_type == type;
}

static cl_int CL_API_CALL copy_to_first_slice(cl_command_queue queue, cl_mem from, cl_mem to,
                                              const size_t *from_origin, const size_t *to_origin,
                                              const size_t *region, EVENT_PARAMETERS)
{
    const bool faulty = type_of(from) == CL_MEM_OBJECT_IMAGE2D && type_of(to) == CL_MEM_OBJECT_IMAGE3D &&
                        has_format(to, CL_RGBA, CL_SIGNED_INT16);
    const size_t origin[3] = { to_origin[0], to_origin[1], faulty ? 0 : to_origin[2] };
    return driver->clEnqueueCopyImage(queue, from, to, from_origin, origin, region, count, wait, event);
}
REPLACES(clEnqueueCopyImage, copy_to_first_slice)
FAULT(image_copy_slice, .what = "In one format, a copy from a 2D to a 3D image goes to slice 0.",
      .caught_by = "image/copy/2d/3d", .install = install_copy_to_first_slice)

static cl_int CL_API_CALL copy_from_whole_word(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                               const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    return driver->clEnqueueCopyBufferToImage(queue, from, to, offset % 4 == 2 ? offset - 2 : offset, origin,
                                              region, count, wait, event);
}
REPLACES(clEnqueueCopyBufferToImage, copy_from_whole_word)
FAULT(image_buffer_offset, .what = "A copy from a buffer takes an even offset for a multiple of 4.",
      .caught_by = "image/copy/buffer/2d/unaligned", .install = install_copy_from_whole_word)

static cl_int CL_API_CALL fill_in_memory_order(cl_command_queue queue, cl_mem image, const void *color,
                                               const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    const cl_uint *rgba = color, swapped[4] = { rgba[2], rgba[1], rgba[0], rgba[3] };
    return driver->clEnqueueFillImage(queue, image,
                                      has_format(image, CL_BGRA, CL_UNORM_INT8) ? swapped : color, origin,
                                      region, count, wait, event);
}
REPLACES(clEnqueueFillImage, fill_in_memory_order)
FAULT(image_fill_swizzle, .what = "A fill of a BGRA image takes its color in memory order.",
      .report = POCL("62de89db8d3b"), .caught_by = "image/fill/2d/swizzled/unorm",
      .install = install_fill_in_memory_order)

static cl_int CL_API_CALL fill_even_widths(cl_command_queue queue, cl_mem image, const void *color,
                                           const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    const size_t wider[3] = { region[0] + origin[0] % 2, region[1], region[2] };
    const size_t start[3] = { origin[0] - origin[0] % 2, origin[1], origin[2] };
    return driver->clEnqueueFillImage(queue, image, color, start, wider, count, wait, event);
}
REPLACES(clEnqueueFillImage, fill_even_widths)
FAULT(image_fill_spill, .what = "A fill that starts at an odd pixel also fills the one before it.",
      .caught_by = "image/fill/3d/r", .install = install_fill_even_widths)

static cl_int CL_API_CALL read_packed_slices(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                             const size_t *origin, const size_t *region, size_t row_pitch,
                                             size_t slice_pitch, void *data, EVENT_PARAMETERS)
{
    if (type_of(image) == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        slice_pitch = 0;
    return driver->clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch, slice_pitch, data,
                                      count, wait, event);
}
REPLACES(clEnqueueReadImage, read_packed_slices)
FAULT(image_slice_pitch, .what = "A read of a 2D array ignores the slice pitch.",
      .report = CLVK("e72803994e1e"), .caught_by = "image/host_read/2d_array/pitched",
      .install = install_read_packed_slices)

static cl_int CL_API_CALL copy_with_short_rows(cl_command_queue queue, cl_mem from, cl_mem to,
                                               const size_t *from_origin, const size_t *to_origin,
                                               const size_t *region, EVENT_PARAMETERS)
{
    const size_t origin[3] = { from_origin[0] % 4096, from_origin[1], from_origin[2] };
    return driver->clEnqueueCopyImage(queue, from, to, origin, to_origin, region, count, wait, event);
}
REPLACES(clEnqueueCopyImage, copy_with_short_rows)
FAULT(image_origin_truncated, .what = "A copy keeps 12 bits of the source's x.",
      .caught_by = "image/limits/1d/copy", .install = install_copy_with_short_rows)

static cl_int CL_API_CALL list_without_half(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                            cl_uint room, cl_image_format *formats, cl_uint *count)
{
    cl_int error = driver->clGetSupportedImageFormats(context, flags, type, room, formats, count);
    for (cl_uint i = 0; i < room && type == CL_MEM_OBJECT_IMAGE1D_ARRAY; i++)
        if (formats[i].image_channel_data_type == CL_HALF_FLOAT)
            formats[i].image_channel_data_type = CL_FLOAT;
    return error;
}
REPLACES(clGetSupportedImageFormats, list_without_half)
FAULT(image_format_missing, .what = "1D arrays lack the half formats.",
      .caught_by = "image/formats/read_only", .install = install_list_without_half)

static cl_sampler CL_API_CALL sampler_without_mirror(cl_context context, cl_bool normalized,
                                                     cl_addressing_mode addressing, cl_filter_mode filter,
                                                     cl_int *error)
{
    const bool faulty = addressing == CL_ADDRESS_MIRRORED_REPEAT && filter == CL_FILTER_LINEAR;
    return driver->clCreateSampler(context, normalized, faulty ? CL_ADDRESS_REPEAT : addressing, filter,
                                   error);
}
REPLACES(clCreateSampler, sampler_without_mirror)
FAULT(image_mirror_ignored, .what = "A linear sampler repeats instead of mirroring.",
      .caught_by = "image/sample/2d/linear/mirrored_repeat/normalized",
      .install = install_sampler_without_mirror)

static cl_sampler CL_API_CALL sampler_without_filter(cl_context context, cl_bool normalized,
                                                     cl_addressing_mode addressing, cl_filter_mode filter,
                                                     cl_int *error)
{
    return driver->clCreateSampler(context, normalized, addressing, normalized ? filter : CL_FILTER_NEAREST,
                                   error);
}
REPLACES(clCreateSampler, sampler_without_filter)
FAULT(image_filter_ignored, .what = "An unnormalized sampler never blends.",
      .caught_by = "image/sample/2d/linear/clamp_to_edge/unnormalized",
      .install = install_sampler_without_filter)

FAULT(image_read_one_code, .what = "One 16-bit unorm code is read 4 ULP too high.",
      .caught_by = "image/read/2d/rgba/unorm",
      .prelude = "uint4 nudge(float4 c) { return as_uint4(c) + (uint4)(0, (int)(c.y * 65535 + 0.5f) == "
                 "40000, 0, 0) * 4; }",
      .find = "#define TO_BITS_f as_uint4", .replace = "#define TO_BITS_f nudge")

FAULT(image_write_biased, .what = "Writes to 16-bit unorm channels round up from 0.35 instead of 0.5.",
      .caught_by = "image/write/2d/rgba/unorm", .find = "#define FROM_BITS_f as_float4",
      .replace = "#define FROM_BITS_f(bits) (as_float4(bits) + 0.15f / 65535)")

FAULT(image_write_wraps, .what = "write_imageui keeps 16 bits of alpha before it saturates.",
      .caught_by = "image/write/2d/rgba/unsigned/edge", .find = "#define FROM_BITS_ui",
      .replace = "#define FROM_BITS_ui(bits) ((bits) & (uint4)(~0u, ~0u, ~0u, 0xFFFF))")

static cl_int CL_API_CALL copy_only_once(cl_command_queue queue, cl_mem from, cl_mem to,
                                         const size_t *from_origin, const size_t *to_origin,
                                         const size_t *region, EVENT_PARAMETERS)
{
    static unsigned calls;
    const size_t first_row[3] = { region[0], 1, 1 };
    return driver->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, calls++ ? first_row : region,
                                      count, wait, event);
}
REPLACES(clEnqueueCopyImage, copy_only_once)
FAULT(image_copy_cut_short, .what = "Every image copy after the first moves one row.",
      .caught_by = "image/copy/2d/2d/rgba8/aligned", .benchmark = true, .arguments = "--level smoke",
      .install = install_copy_only_once)

FAULT(image_tiny_coordinate, .what = "A sampler takes a coordinate between -2^-20 and 0 for 0.",
      .report = BEIGNET("b835433189a3"), .caught_by = "image/sample/2d/nearest/clamp/edge",
      OVERRIDE(float4, read_imagef, (read_only image2d_t image, sampler_t sampler, float2 at),
               (image, sampler, at),
               "return read_imagef(image, sampler, select(at, 0.0f, at < 0 && at > -0x1p-20f));"))

static void *CL_API_CALL map_first_row(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                       cl_map_flags flags, const size_t *origin, const size_t *region,
                                       size_t *row_pitch, size_t *slice_pitch, EVENT_PARAMETERS,
                                       cl_int *error)
{
    return driver->clEnqueueMapImage(queue, image, blocking, flags, (size_t[3]){ origin[0] }, region,
                                     row_pitch, slice_pitch, count, wait, event, error);
}
REPLACES(clEnqueueMapImage, map_first_row)
FAULT(image_map_origin, .what = "A mapping heeds only the x of its origin.", .report = POCL("0e55e2235dbf"),
      .caught_by = "image/map/2d/read", .install = install_map_first_row)

static cl_mem CL_API_CALL create_with_packed_slices(cl_context context, cl_mem_flags flags,
                                                    const cl_image_format *format,
                                                    const cl_image_desc *description, void *data,
                                                    cl_int *error)
{
    cl_image_desc packed = *description;
    if (packed.image_type == CL_MEM_OBJECT_IMAGE3D && packed.image_slice_pitch == 0)
        packed.image_row_pitch = 0;
    return driver->clCreateImage(context, flags, format, &packed, data, error);
}
REPLACES(clCreateImage, create_with_packed_slices)
FAULT(image_default_slice_pitch,
      .what = "A new 3D image with no slice pitch is read as if its rows had no padding.",
      .report = BEIGNET("89690e783af0"), .caught_by = "image/create/3d/row_pitch_only",
      .install = install_create_with_packed_slices)

static cl_int CL_API_CALL copy_16_kib_of_row(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                             const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    size_t pixel = 1;
    driver->clGetImageInfo(to, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    const size_t row = region[0] * pixel, cut[3] = { 16384 / pixel, region[1], 1 };
    const bool faulty = type_of(to) == CL_MEM_OBJECT_IMAGE2D && row > 16384 && row % 16;
    return driver->clEnqueueCopyBufferToImage(queue, from, to, offset, origin, faulty ? cut : region, count,
                                              wait, event);
}
REPLACES(clEnqueueCopyBufferToImage, copy_16_kib_of_row)
FAULT(image_long_odd_row,
      .what = "A copy to a 2D image cuts rows of over 16 KiB that are no multiple of 16 bytes.",
      .report = BEIGNET("6804cca263ed"), .caught_by = "image/limits/2d/copy_from_buffer",
      .install = install_copy_16_kib_of_row)

static cl_int CL_API_CALL fill_halves_with_zero(cl_command_queue queue, cl_mem image, const void *color,
                                                const size_t *origin, const size_t *region, EVENT_PARAMETERS)
{
    static const float zeros[4];
    return driver->clEnqueueFillImage(queue, image, has_format(image, CL_RGBA, CL_HALF_FLOAT) ? zeros : color,
                                      origin, region, count, wait, event);
}
REPLACES(clEnqueueFillImage, fill_halves_with_zero)
FAULT(image_fill_half, .what = "A fill has no case for converting its color to halves.",
      .report = OCLGRIND("03b5f53b30be"), .caught_by = "image/fill/2d/rgba/half",
      .install = install_fill_halves_with_zero)

static void *CL_API_CALL map_with_inner_pitch(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                              cl_map_flags flags, const size_t *origin, const size_t *region,
                                              size_t *row_pitch, size_t *slice_pitch, EVENT_PARAMETERS,
                                              cl_int *error)
{
    void *data = driver->clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch,
                                           slice_pitch, count, wait, event, error);
    size_t width = 0, pixel = 0;
    driver->clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, NULL);
    driver->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    if (flags_of(image) & CL_MEM_USE_HOST_PTR)
        *row_pitch = width * pixel;
    return data;
}
REPLACES(clEnqueueMapImage, map_with_inner_pitch)
FAULT(image_map_inner_pitch,
      .what = "A mapping of host memory comes with the row pitch of the driver's own copy.",
      .report = BEIGNET("bfd9da9bfaf2"), .caught_by = "image/map/2d/host_pitch",
      .install = install_map_with_inner_pitch)
