/* Miscompiled casts and assignments. CI has other faults for the checkers that these tests share. */
#include "tests/faults/fault.h"

FAULT(cast_truncates, .what = "A cast of a long to float rounds toward zero.",
      .caught_by = "convert/cast_f32/i64", .costly = true, .find = "float result = (float)a;",
      .replace = "float result = convert_float_rtz(a);")

FAULT(cast_implicit_rounds, .what = "An implicit conversion to int rounds to nearest.",
      .caught_by = "convert/cast_i32/f32/implicit", .costly = true, .find = "int result = a;",
      .replace = "int result = convert_int_rte(a);")

FAULT(cast_extends_sign, .what = "A uchar that is widened to a float4 is taken as signed.",
      .caught_by = "convert/cast_f32/u8/widened", .costly = true, .find = "float4 result = (float4)a;",
      .replace = "float4 result = (float4)(char)a;")

FAULT(cast_bool_is_one, .what = "A true bool is widened to lanes of 1 instead of -1.",
      .caught_by = "integer/cast_bool/i32", .costly = true, .find = "(int4)(bool)b",
      .replace = "(int4)(int)(bool)b")

FAULT(assigned_shift_promotes, .what = ">>= on a char4 takes its count modulo 32.",
      .caught_by = "integer/shift_right/i8/assign", .costly = true, .find = "char4 result = (a >>= b, a);",
      .replace = "char4 result = convert_char4(convert_int4(a) >> convert_int4(b));")

FAULT(assigned_increment_early, .what = "a++ of a uint4 gives the new value.",
      .caught_by = "integer/increment/u32/old_value", .costly = true, .find = "uint4 result = a++;",
      .replace = "uint4 result = ++a;")

FAULT(assigned_difference_reversed, .what = "-= on a float8 swaps its operands.",
      .caught_by = "math/subtract/f32/assign", .costly = true, .find = "float8 result = (a -= b, a);",
      .replace = "float8 result = b - a;")

FAULT(assigned_subnormal_flushed, .what = "Assigning a float2 flushes subnormals.",
      .caught_by = "math/assignment/f32", .costly = true, .find = "float2 result = a;",
      .replace = "float2 result = select(a, 0 * a, fabs(a) < FLT_MIN);")
