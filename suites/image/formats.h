/* The types of image, and which formats the device lists for each. */
#pragma once

#include "harness/test/test.h"
#include "reference/image_format.h"

enum image_kind { IMAGE_1D, IMAGE_1D_BUFFER, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D, KIND_COUNT };

struct kind_traits {
    const char *name;
    cl_mem_object_type type;
    unsigned axes; /* coordinates in use, an array's layer being the last */
    bool layered;
};
extern const struct kind_traits image_kinds[KIND_COUNT];

/* The greatest size along an axis; 0 where the device has no such images. */
size_t kind_limit(const struct device *device, enum image_kind kind, unsigned axis);
/* The extension without which a kernel cannot write to such an image, or NULL. */
const char *kind_write_extension(const struct device *device, enum image_kind kind);

/*
 * A family is the formats that share a test: those of some channel orders, perhaps of one class of channel
 * type only. Drivers' conversions differ along both.
 */
/* clang-format off */
enum order_group {
    ANY_ORDER, GROUP_RGBA, GROUP_R, GROUP_RG, GROUP_ALPHA, GROUP_SWIZZLED, GROUP_GRAY,
    GROUP_PACKED, GROUP_SRGB, GROUP_DEPTH, GROUP_COUNT
};
enum type_class {
    ANY_TYPE, CLASS_UNORM, CLASS_SNORM, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_HALF, CLASS_FLOAT, CLASS_COUNT
};
/* clang-format on */
#define FAMILY(group, class) ((group) * CLASS_COUNT + (class))
enum { FAMILY_ALL = FAMILY(ANY_ORDER, ANY_TYPE), FAMILY_RGBA = FAMILY(GROUP_RGBA, ANY_TYPE) };

struct family_name {
    char text[24]; /* "srgb", "rgba/half" */
};
struct family_name family_name(int family);
bool family_holds(int family, struct pixel_format format);
bool family_of_integers(int family);

/*
 * for (int family = 0; next_family(&family, kind, fine);) visits families that hold each format once. RGBA
 * is always split by class of type; with `fine`, so are the other orders.
 */
bool next_family(int *family, enum image_kind kind, bool fine);

enum { FORMAT_COUNT = ORDER_COUNT * CHANNEL_TYPE_COUNT };
/* Every pair of order and type, defined or not, for an index below FORMAT_COUNT. */
struct pixel_format format_at(unsigned index);
cl_image_format opencl_format(struct pixel_format format);

#define ANY_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
/* One of the flags in `wanted` for which the device lists the format, or 0. */
cl_mem_flags listed_access(struct test *t, enum image_kind kind, struct pixel_format format,
                           cl_mem_flags wanted);
/* How many entries of the device's list have no defined layout, so that no test can judge them. */
unsigned unknown_formats(struct test *t, enum image_kind kind, cl_mem_flags access);
