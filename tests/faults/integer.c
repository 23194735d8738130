/* Miscompiled integer builtins and operators. */
#include "tests/faults/fault.h"

FAULT(integer_mul_hi_carry,
      .what = "mul_hi of longs is one too low where the low halves' product fills 64 bits.",
      .report = OCLGRIND("97a25a99f9e5"), .caught_by = "integer/mul_hi/i64",
      OVERRIDE(long, mul_hi, (long a, long b), (a, b),
               "return mul_hi(a, b) - ((ulong)(uint)a * (uint)b >> 63);"))

FAULT(integer_shift_promotes_lanes,
      .what = "A shift of a char4 takes its count modulo 32, as a scalar's does.",
      .report = OCLGRIND("857bad651aa0"), .caught_by = "integer/shift_right/i8",
      .find = "char4 result = a >> b",
      .replace = "char4 result = convert_char4(convert_int4(a) >> convert_int4(b))")

FAULT(integer_clz_of_zero, .what = "clz of a zero ushort counts 32 bits, in the last lane of a 3-vector.",
      .report = CLSPV("cc2bafb7553a"), .caught_by = "integer/clz/u16", .find = "ushort3 result = clz(a);",
      .replace = "ushort3 result = clz(a); if (!a.s2) result.s2 = 32;")

FAULT(integer_scalar_truth, .what = "A comparison of scalars gives -1, as one of vectors does.",
      .caught_by = "integer/less/i32", .find = "-(a < b)", .replace = "-((int2)a < (int2)b).x")

FAULT(integer_sub_sat_least, .what = "sub_sat of ints only clears the sign when it subtracts the least int.",
      .report = BEIGNET("d1854ddacdf7"), .caught_by = "integer/sub_sat/i32",
      OVERRIDE(int, sub_sat, (int a, int b), (a, b), "return b == INT_MIN ? a & INT_MAX : sub_sat(a, b);"))

FAULT(integer_mad_sat_no_carry,
      .what = "mad_sat of longs misses a sum below the least long that still fits 65 bits.",
      .report = BEIGNET("ae65bed62f81"), .caught_by = "integer/mad_sat/i64",
      OVERRIDE(long, mad_sat, (long a, long b, long c), (a, b, c),
               "ulong product = (ulong)a * b, low = product + c;"
               "return mul_hi(a, b) + (c >> 63) + (low < product) == -1 ? low : mad_sat(a, b, c);"))
