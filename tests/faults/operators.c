/* Miscompilers that the layers around convolution must catch. */
#include "tests/faults/fault.h"

FAULT(round_ties_to_even, .what = "round() is compiled as rint().", .report = BEIGNET("d3f1eea9181b"),
      .caught_by = "nn/quantize/u8", .find = "round(quotient)", .replace = "rint(quotient)")
FAULT(fma_not_fused, .what = "fma() rounds its product.", .report = OCLGRIND("c9cb11119729"),
      .caught_by = "nn/quantize/i8",
      .prelude = "#pragma OPENCL FP_CONTRACT OFF\n#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))")
FAULT(division_by_two_shifts, .what = "A negative integer is halved by a shift, which rounds down.",
      .caught_by = "nn/pool/average/i8", .find = "(-count / 2)", .replace = "(-count >> 1)")
FAULT(reduction_loses_a_lane, .what = "The last work-item's part of a reduction in local memory is lost.",
      .caught_by = "nn/reduce/sum/channels/f32", .find = "partial[id] = own;",
      .replace = "partial[id] = id == 127 ? 0 : own;")
FAULT(exp_as_good_as_half, .what = "exp() keeps only 11 bits.", .caught_by = "nn/activation/sigmoid/f32",
      .find = "exp(-x)", .replace = "as_float4(as_uint4(exp(-x)) & 0xFFFFE000u)")
FAULT(exp_is_missing, .what = "The library lacks exp() for a vector.", .find = "exp(-x)",
      .replace = "missing_exp(-x)")
