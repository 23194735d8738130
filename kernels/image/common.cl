/*
 * The prelude defines IMAGE, the image's type; AT(c), which takes that type's coordinates from a vector of
 * four; and DEPTH or HALF where they apply. Colors travel as the bits of a float4, int4 or uint4.
 */
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#if defined(DEPTH) && defined(cl_khr_depth_images)
#pragma OPENCL EXTENSION cl_khr_depth_images : enable
#endif

#ifdef DEPTH
#define TO_BITS_f(depth) as_uint4((float4)(depth, 0.0f, 0.0f, 1.0f))
#define FROM_BITS_f(bits) as_float((bits).x)
#else
#define TO_BITS_f as_uint4
#define FROM_BITS_f as_float4
#endif
#define TO_BITS_i as_uint4
#define FROM_BITS_i as_int4
#define TO_BITS_ui
#define FROM_BITS_ui
#define TO_BITS_h(color) as_uint4(convert_float4(color))
#define FROM_BITS_h(bits) convert_half4(as_float4(bits))

/* Makes a kernel for each suffix of read_image and write_image. */
#if defined(HALF)
#define FOR_EACH_SUFFIX(KERNEL) KERNEL(h)
#elif defined(DEPTH)
#define FOR_EACH_SUFFIX(KERNEL) KERNEL(f)
#else
#define FOR_EACH_SUFFIX(KERNEL) KERNEL(f) KERNEL(i) KERNEL(ui)
#endif
