/* Miscompiled conversions. */
#include "tests/faults/fault.h"

FAULT(convert_rounds_twice, .what = "A long becomes a float by way of a double.",
      .report = OCLGRIND("014f8582f7c1"), .caught_by = "convert/f32_rte/i64", .find = "convert_float8_rte(a)",
      .replace = "convert_float8_rte(convert_double8_rte(a))")

FAULT(convert_saturates_late, .what = "The float 2^63 escapes saturation to long.",
      .report = BEIGNET("99041b53d94d"), .caught_by = "convert/i64_sat/f32",
      OVERRIDE(long, convert_long_sat, (float a), (a),
               "return a == 0x1p63f ? LONG_MIN : convert_long_sat(a);"))

FAULT(convert_greatest_ints,
      .what = "The four greatest ints round up to 2^31, although rounding toward zero.",
      .report = POCL("76816f7e3502"), .caught_by = "convert/f32_rtz/i32",
      OVERRIDE(float, convert_float_rtz, (int a), (a),
               "return a >= 0x7FFFFFFC ? 0x1p31f : convert_float_rtz(a);"))

FAULT(convert_flushes_stored_half, .what = "vstore_half4_rtp flushes what would be a subnormal half.",
      .caught_by = "convert/vstore_half_rtp/f32", .find = "vstore_half4_rtp(a,",
      .replace = "vstore_half4_rtp(fabs(a) < 0x1p-14f ? copysign((float4)0, a) : a,")

FAULT(convert_half_overflows,
      .what = "vstore_half_rtp takes a large negative float to infinity, not the least half.",
      .report = OCLGRIND("61c7359c7b45"), .caught_by = "convert/vstore_half_rtp/f32",
      OVERRIDE(void, vstore_half_rtp, (float a, size_t i, global half *p), (a, i, p),
               "vstore_half_rtp(a <= -0x1p16f ? -INFINITY : a, i, p);"))

FAULT(convert_aligned_half3_step, .what = "vloada_half3 steps by three halves.",
      .report = OCLGRIND("cf53897290bd"), .caught_by = "convert/vloada_half/f16/local",
      .find = "vloada_half3", .replace = "vload_half3")
