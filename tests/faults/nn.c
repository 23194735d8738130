/* Miscompilations and lost work that the convolution tests must catch. */
#include "tests/faults/replace.h"

FAULT(nn_edge_is_padding, .what = "The last column of an image counts as padding.",
      .caught_by = "nn/conv/direct/f32/nhwc", .arguments = "--level smoke",
      .find = "((uint)in.x < (uint)s->x.in)", .replace = "((uint)in.x + 1 < (uint)s->x.in)")

FAULT(nn_one_lost_product,
      .what = "A loop skips one iteration of a long sum, which the rounding bound would allow.",
      .caught_by = "nn/fully_connected/gemv/f32/nhwc", .find = "c += SLICES)",
      .replace = "c += SLICES) if (c != 4200)")

FAULT(nn_short_significand, .what = "Operands keep 11 bits of their significand, as in a tensor core.",
      .caught_by = "nn/depthwise/direct/f32/nhwc", .arguments = "--level smoke",
      .find = "#define WIDEN(value, zero) CONVERT(SUM, value)",
      .replace = "#define WIDEN(value, zero) as_float((as_uint(value) + 0x1000) & ~0x1FFFu)")

FAULT(nn_shift_ties_toward_zero, .what = "A rounding shift takes ties toward zero.",
      .caught_by = "nn/depthwise/direct/u8/nhwc", .find = "(((words)1 << right) >> 1)",
      .replace = "((((words)1 << right) - 1) >> 1)")

FAULT(nn_mul_hi_unsigned, .what = "A signed mul_hi treats its first operand as unsigned.",
      .caught_by = "nn/depthwise/direct/i8/nhwc",
      .find = "mul_hi(REINTERPRET(int, scaled), ending->multiplier)",
      .replace = "(int)mul_hi(scaled, (uint)ending->multiplier)")

FAULT(nn_padding_is_zero, .what = "A load that is masked off gives 0 instead of the zero point.",
      .caught_by = "nn/depthwise/direct/u8/nhwc", .find = "(ELEMENT)s.in_zero;", .replace = "(ELEMENT)0;")

FAULT(nn_store_past_tail, .what = "A partial vector is stored with one lane too many.",
      .caught_by = "nn/conv/direct/f32/nhwc", .arguments = "--level smoke", .find = "if (i < count)",
      .replace = "if (i <= count)")

FAULT(nn_reduction_lost_barrier, .what = "The barrier in a loop is dropped.", .report = POCL("8fa40e98a381"),
      .caught_by = "nn/fully_connected/gemv/f32/nhwc", .find = "barrier(CLK_LOCAL_MEM_FENCE);", .replace = "")

FAULT(nn_winograd_short_constant, .what = "A float constant is rounded to 12 bits.",
      .caught_by = "nn/conv/winograd_4x4/f32/nhwc", .arguments = "--level smoke --every-test",
      .find = "0x1.555556p-3f", .replace = "0x1.556p-3f")

static const size_t *without_last_group(cl_kernel kernel, const size_t *global, const size_t *local)
{
    static _Thread_local size_t fewer;
    if (!kernel_named(kernel, "conv_") || !local || global[0] <= 64 * local[0])
        return global;
    fewer = global[0] - local[0];
    return &fewer;
}
ON_LAUNCH(drop_last_group, global = without_last_group(kernel, global, local))
FAULT(nn_last_group_dropped, .what = "A launch of more than 64 work-groups loses its last one.",
      .caught_by = "nn/depthwise/direct/f32/nchw", .install = install_drop_last_group)

FAULT(nn_tuned_kernel_wrong, .what = "Kernels are wrong only when the shape is a compile-time constant.",
      .caught_by = "nn/depthwise/layer/14x14x384_k3s1_384/f32", .benchmark = true,
      .arguments = "--level smoke --every-test", .find = "return CONVERT(ELEMENT, sum);",
      .replace = "\n#ifdef FIXED_SHAPE\nsum *= 1.001f;\n#endif\nreturn CONVERT(ELEMENT, sum);")

FAULT(nn_image_border_is_opaque, .what = "Outside an RGBA image, alpha reads as 1.",
      .caught_by = "nn/conv/image/f32/nhwc",
      OVERRIDE(float4, read_imagef, (read_only image2d_t image, sampler_t sampler, int2 place),
               (image, sampler, place),
               "float4 v = read_imagef(image, sampler, place); if (place.x < 0) v.w = 1; return v;"))

FAULT(nn_image_half_write_short, .what = "What is written to a half image keeps 9 bits of its significand.",
      .caught_by = "nn/depthwise/image_as_float/f16/nhwc", .find = "return CONVERT(ELEMENT, sum);",
      .replace = "return as_float4(as_uint4(sum) & ~0x7FFFu);")

static bool repeats_image_layer(cl_kernel kernel)
{
    static int launches;
    return kernel_named(kernel, "conv_image") && ++launches > 11;
}
ON_LAUNCH(drop_repeated_image_layer, if (repeats_image_layer(kernel)) return DO_NOTHING)
FAULT(nn_image_launch_dropped,
      .what = "From its twelfth launch on, a kernel that writes an image does nothing.",
      .caught_by = "nn/depthwise/image/f32", .benchmark = true, .arguments = "--level smoke --every-test",
      .install = install_drop_repeated_image_layer)
