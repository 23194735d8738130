/* Miscompiled conversions. */
#include "tests/faults/fault.h"

FAULT(convert_rounds_twice, .what = "A long becomes a float by way of a double.",
      .caught_by = "convert/f32_rte/i64", .find = "convert_float8_rte(a)",
      .replace = "convert_float8_rte(convert_double8_rte(a))")

FAULT(convert_saturates_late, .what = "The float 2^31 escapes saturation to int.",
      .caught_by = "convert/i32_sat/f32", .find = "convert_int_sat(a)",
      .replace = "a == 0x1p31f ? INT_MIN : convert_int_sat(a)")

FAULT(convert_flushes_stored_half, .what = "vstore_half4_rtp flushes what would be a subnormal half.",
      .caught_by = "convert/vstore_half_rtp/f32", .find = "vstore_half4_rtp(a,",
      .replace = "vstore_half4_rtp(fabs(a) < 0x1p-14f ? copysign((float4)0, a) : a,")

FAULT(convert_aligned_half3_step, .what = "vloada_half3 steps by three halves.",
      .caught_by = "convert/vloada_half/f16/local", .find = "vloada_half3", .replace = "vload_half3")
