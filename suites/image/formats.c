#include "suites/image/formats.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
const struct kind_traits image_kinds[KIND_COUNT] = {
    [IMAGE_1D]        = { "1d",        CL_MEM_OBJECT_IMAGE1D,        1, false },
    [IMAGE_1D_BUFFER] = { "1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false },
    [IMAGE_1D_ARRAY]  = { "1d_array",  CL_MEM_OBJECT_IMAGE1D_ARRAY,  2, true },
    [IMAGE_2D]        = { "2d",        CL_MEM_OBJECT_IMAGE2D,        2, false },
    [IMAGE_2D_ARRAY]  = { "2d_array",  CL_MEM_OBJECT_IMAGE2D_ARRAY,  3, true },
    [IMAGE_3D]        = { "3d",        CL_MEM_OBJECT_IMAGE3D,        3, false },
};

static const char *const group_names[GROUP_COUNT] = {
    "any", "rgba", "r", "rg", "alpha", "swizzled", "gray", "packed", "srgb", "depth",
};
static const char *const class_names[CLASS_COUNT] = {
    "", "/unorm", "/snorm", "/signed", "/unsigned", "/half", "/float",
};

static const enum order_group order_groups[ORDER_COUNT] = {
    [ORDER_R] = GROUP_R, [ORDER_RG] = GROUP_RG, [ORDER_RGBA] = GROUP_RGBA,
    [ORDER_A] = GROUP_ALPHA, [ORDER_RA] = GROUP_ALPHA,
    [ORDER_BGRA] = GROUP_SWIZZLED, [ORDER_ARGB] = GROUP_SWIZZLED, [ORDER_ABGR] = GROUP_SWIZZLED,
    [ORDER_INTENSITY] = GROUP_GRAY, [ORDER_LUMINANCE] = GROUP_GRAY,
    [ORDER_RGB] = GROUP_PACKED, [ORDER_RGBX] = GROUP_PACKED,
    [ORDER_SRGBA] = GROUP_SRGB, [ORDER_SBGRA] = GROUP_SRGB, [ORDER_DEPTH] = GROUP_DEPTH,
};

static const cl_channel_order opencl_orders[ORDER_COUNT] = {
    [ORDER_R] = CL_R, [ORDER_RG] = CL_RG, [ORDER_RGBA] = CL_RGBA, [ORDER_A] = CL_A, [ORDER_RA] = CL_RA,
    [ORDER_BGRA] = CL_BGRA, [ORDER_ARGB] = CL_ARGB, [ORDER_ABGR] = CL_ABGR, [ORDER_INTENSITY] = CL_INTENSITY,
    [ORDER_LUMINANCE] = CL_LUMINANCE, [ORDER_RGB] = CL_RGB, [ORDER_RGBX] = CL_RGBx, [ORDER_SRGBA] = CL_sRGBA,
    [ORDER_SBGRA] = CL_sBGRA, [ORDER_DEPTH] = CL_DEPTH,
};

static const cl_channel_type opencl_types[CHANNEL_TYPE_COUNT] = {
    [CHANNEL_UNORM8] = CL_UNORM_INT8,         [CHANNEL_UNORM16] = CL_UNORM_INT16,
    [CHANNEL_SNORM8] = CL_SNORM_INT8,         [CHANNEL_SNORM16] = CL_SNORM_INT16,
    [CHANNEL_SIGNED8] = CL_SIGNED_INT8,       [CHANNEL_UNSIGNED8] = CL_UNSIGNED_INT8,
    [CHANNEL_SIGNED16] = CL_SIGNED_INT16,     [CHANNEL_UNSIGNED16] = CL_UNSIGNED_INT16,
    [CHANNEL_SIGNED32] = CL_SIGNED_INT32,     [CHANNEL_UNSIGNED32] = CL_UNSIGNED_INT32,
    [CHANNEL_HALF] = CL_HALF_FLOAT,           [CHANNEL_FLOAT] = CL_FLOAT,
    [CHANNEL_565] = CL_UNORM_SHORT_565,       [CHANNEL_555] = CL_UNORM_SHORT_555,
    [CHANNEL_101010] = CL_UNORM_INT_101010,   [CHANNEL_101010_2] = CL_UNORM_INT_101010_2,
};
/* clang-format on */

size_t kind_limit(const struct device *device, enum image_kind kind, unsigned axis)
{
    if (axis >= image_kinds[kind].axes)
        return 1;
    if (image_kinds[kind].layered && axis == image_kinds[kind].axes - 1)
        return device->image_array_max;
    return kind == IMAGE_1D_BUFFER ? device->image_buffer_max
           : kind == IMAGE_3D      ? device->image3d_max[axis]
                                   : device->image2d_max[axis];
}

const char *kind_write_extension(const struct device *device, enum image_kind kind)
{
    if (kind == IMAGE_2D_ARRAY && device->embedded && device->version < 200)
        return "cles_khr_2d_image_array_writes";
    return kind == IMAGE_3D ? "cl_khr_3d_image_writes" : NULL;
}

struct family_name family_name(int family)
{
    struct family_name name;
    snprintf(name.text, sizeof name.text, "%s%s", group_names[family / CLASS_COUNT],
             class_names[family % CLASS_COUNT]);
    return name;
}

static enum type_class class_of(struct pixel_format format)
{
    switch (format_encoding(format)) {
    case ENCODING_UNORM: return CLASS_UNORM;
    case ENCODING_SNORM: return CLASS_SNORM;
    case ENCODING_SIGNED: return CLASS_SIGNED;
    case ENCODING_UNSIGNED: return CLASS_UNSIGNED;
    default: return format.type == CHANNEL_HALF ? CLASS_HALF : CLASS_FLOAT;
    }
}

bool family_holds(int family, struct pixel_format format)
{
    const enum order_group group = format_packed(format) ? GROUP_PACKED : order_groups[format.order];
    return family == FAMILY_ALL || family == (int)FAMILY(group, ANY_TYPE) ||
           family == (int)FAMILY(group, class_of(format));
}

bool family_of_integers(int family)
{
    return family % CLASS_COUNT == CLASS_SIGNED || family % CLASS_COUNT == CLASS_UNSIGNED;
}

bool next_family(int *family, enum image_kind kind, bool fine)
{
    /* Depth images have two dimensions, whatever the device. */
    const int end = FAMILY(kind == IMAGE_2D || kind == IMAGE_2D_ARRAY ? GROUP_COUNT : GROUP_DEPTH, ANY_TYPE);
    while (++*family < end) {
        const enum order_group group = *family / CLASS_COUNT;
        const bool split = group == GROUP_RGBA || (fine && group < GROUP_PACKED);
        if (group != ANY_ORDER && split == (*family % CLASS_COUNT != ANY_TYPE))
            return true;
    }
    return false;
}

struct pixel_format format_at(unsigned index)
{
    return (struct pixel_format){ index / CHANNEL_TYPE_COUNT, index % CHANNEL_TYPE_COUNT };
}

cl_image_format opencl_format(struct pixel_format format)
{
    return (cl_image_format){ opencl_orders[format.order], opencl_types[format.type] };
}

/* The formats of one type of image for one kind of access. */
struct listing {
    bool known;
    bool listed[FORMAT_COUNT];
    unsigned unknown;
};

/* In the order in which listed_access() prefers them. */
static const cl_mem_flags accesses[] = { CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY,
                                         CL_MEM_KERNEL_READ_AND_WRITE };

static void note_format(struct listing *listing, cl_image_format listed)
{
    for (unsigned i = 0; i < FORMAT_COUNT; i++) {
        cl_image_format format = opencl_format(format_at(i));
        if (format.image_channel_order == listed.image_channel_order &&
            format.image_channel_data_type == listed.image_channel_data_type &&
            format_defined(format_at(i))) {
            listing->listed[i] = true;
            return;
        }
    }
    listing->unknown++;
}

static void ask_device(struct test *t, enum image_kind kind, cl_mem_flags access, struct listing *listing)
{
    cl_context context = test_device(t)->context;
    cl_uint count = 0;
    CHECK_CL(t, clGetSupportedImageFormats(context, access, image_kinds[kind].type, 0, NULL, &count));
    if (count == 0)
        return;
    cl_image_format *formats = test_alloc(t, count * sizeof *formats);
    CHECK_CL(t, clGetSupportedImageFormats(context, access, image_kinds[kind].type, count, formats, NULL));
    for (cl_uint i = 0; i < count; i++)
        note_format(listing, formats[i]);
}

/* Each list is fetched when it is first needed, so a query that fails costs only the tests that use it. */
static const struct listing *device_listing(struct test *t, enum image_kind kind, cl_mem_flags access)
{
    static const char key;
    void **slot = test_worker_cache(t, &key, free);
    if (!*slot)
        *slot = allocate(KIND_COUNT * COUNT_OF(accesses), sizeof(struct listing));
    struct listing *cached = (struct listing *)*slot + kind * COUNT_OF(accesses);
    for (size_t i = 0; accesses[i] != access; i++)
        cached++;
    if (!cached->known) {
        struct listing listing = { .known = true };
        ask_device(t, kind, access, &listing);
        *cached = listing;
    }
    return cached;
}

cl_mem_flags listed_access(struct test *t, enum image_kind kind, struct pixel_format format,
                           cl_mem_flags wanted)
{
    const size_t index = format.order * CHANNEL_TYPE_COUNT + format.type;
    for (size_t i = 0; i < COUNT_OF(accesses); i++)
        if (wanted & accesses[i] && device_listing(t, kind, accesses[i])->listed[index])
            return accesses[i];
    return 0;
}

unsigned unknown_formats(struct test *t, enum image_kind kind, cl_mem_flags access)
{
    return device_listing(t, kind, access)->unknown;
}
