/* Miscompiled integer builtins and operators. */
#include "tests/faults/fault.h"

FAULT(integer_mul_hi_carry, .what = "mul_hi of ulongs loses the carry out of its middle products.",
      .caught_by = "integer/mul_hi/u64", .find = "ulong result = mul_hi(a, b)",
      .replace =
          "ulong result = (a >> 32) * (b >> 32) + ((a >> 32) * (uint)b >> 32) + ((b >> 32) * (uint)a >> 32)")

FAULT(integer_shift_promotes_lanes,
      .what = "A shift of a char4 takes its count modulo 32, as a scalar's does.",
      .caught_by = "integer/shift_right/i8", .find = "char4 result = a >> b",
      .replace = "char4 result = convert_char4(convert_int4(a) >> convert_int4(b))")

FAULT(integer_clz_of_zero, .what = "clz of a zero ushort counts 32 bits, in the last lane of a 3-vector.",
      .caught_by = "integer/clz/u16", .find = "ushort3 result = clz(a);",
      .replace = "ushort3 result = clz(a); if (!a.s2) result.s2 = 32;")

FAULT(integer_scalar_truth, .what = "A comparison of scalars gives -1, as one of vectors does.",
      .caught_by = "integer/less/i32", .find = "-(a < b)", .replace = "-((int2)a < (int2)b).x")
