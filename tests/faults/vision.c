/* Miscompilers that the vision suite must catch. */
#include "tests/faults/fault.h"

FAULT(swizzle_repeats_top_lane, .what = "A rotation of 16 lanes loses the last one.",
      .caught_by = "vision/filter/9x9/replicate", .find = ".s123456789ABCDEF0",
      .replace = ".s123456789ABCDEE0")
FAULT(saturation_to_bytes_wraps, .what = "convert_uchar8_sat() does not saturate.",
      .report = "https://github.com/doe300/VC4CL/issues/29", .caught_by = "vision/filter/3x3/mirror",
      .find = "convert_uchar8_sat(", .replace = "convert_uchar8(")
FAULT(local_increments_coalesced, .what = "Two increments of one local counter in a row count once.",
      .caught_by = "vision/histogram/noise", .find = "atomic_inc(&counts[four.y]);",
      .replace = "if (four.y != four.x) atomic_inc(&counts[four.y]);")
FAULT(bilinear_weights_8_bits, .what = "Blending weights have 8 bits, as in a texture unit.",
      .caught_by = "vision/scale/bilinear", .find = "(b - a) * share",
      .replace = "(b - a) * (rint(share * 256) / 256)")
