/* Math libraries and compilers with one narrow defect each. */
#include "tests/faults/fault.h"

/* Adds a statement after the call in one width. */
#define AFTER(call, statement) .find = call ";", .replace = call "; " statement ";"
#define SMALL .arguments = "--level smoke --every-test"

/* Like OVERRIDE, for a builtin of one argument `a` in every width. `value` may use the true builtin. */
#define OVERRIDE_WIDTHS(type, builtin, value)                                                                \
    .prelude = "#define FAULTY(T) static T faulty_##T(T a) { return " value "; } "                           \
               "static T __attribute__((overloadable, enable_if(1, \"\"))) " #builtin "(T a) "               \
               "{ return faulty_##T(a); }\n"                                                                 \
               "FAULTY(" #type ") FAULTY(" #type "2) FAULTY(" #type "3) FAULTY(" #type "4) "                 \
               "FAULTY(" #type "8) FAULTY(" #type "16)"

/* PoCL has a defect of its own in each of these tests, which must not excuse another. */
FAULT(exp_second_error, .what = "exp of a double from 2 to 4 is off by 2^-40 of its value.",
      .caught_by = "math/exp/f64", .stack = "intel",
      OVERRIDE_WIDTHS(double, exp, "a >= 2 && a < 4 ? exp(a) * (1 + 0x1p-40) : exp(a)"))

FAULT(tan_is_zero, .what = "tan of any float is 0.", .caught_by = "math/tan/f32", .stack = "intel", SMALL,
      OVERRIDE_WIDTHS(float, tan, "0"))

FAULT(math_one_binade, .what = "cos of a double is 5 ULP off in one binade of the 2046.",
      .caught_by = "math/cos/f64",
      AFTER("double result = cos(a)", "if (ilogb(a) == 700) result = as_double(as_long(result) + 5)"))

FAULT(math_one_input, .what = "exp is 4 ULP off for one input, in one lane of one width.",
      .caught_by = "math/exp/f32", .arguments = "--range 1:1.01",
      AFTER("float8 result = exp(a)",
            "if (as_int(a.s5) == 0x3F812345) result.s5 = as_float(as_int(result.s5) + 4)"))

FAULT(math_neighbouring_lane, .what = "cos of the least normal is wrong in one lane, beside a huge one.",
      .caught_by = "math/cos/f64",
      AFTER("double3 result = cos(a)", "if (fabs(a.s2) == DBL_MIN && a.s0 > 0x1p60) result.s2 -= 0x1p-40"))

FAULT(math_short_pi, .what = "cos loses its last bits where reducing the argument cancels 55 bits or more.",
      .caught_by = "math/cos/f64",
      AFTER("double result = cos(a)", "if (a > 0x1p100 && fabs(result) < 0x1p-55) result *= 1 + 0x1p-45"))

FAULT(math_early_overflow, .what = "exp10 overflows for its last few finite results.",
      .caught_by = "math/exp10/f64",
      AFTER("double2 result = exp10(a)", "if (result.s1 > 0x1.ffffffffp1023) result.s1 = INFINITY"))

FAULT(math_zero_sign, .what = "trunc of a small negative is +0.", .caught_by = "math/trunc/f32/edge", SMALL,
      AFTER("float16 result = trunc(a)", "result += 0.0f"))

FAULT(math_double_rounding, .what = "fma of floats is computed in double, and so rounds twice.",
      .report = OCLGRIND("c9cb11119729"), .caught_by = "math/fma/f32", .find = "float result = fma(a, b, c)",
      .replace = "volatile double sum = (double)a * b + c; float result = sum")

FAULT(math_unasked_flush, .what = "Products are flushed to zero although the device claims subnormals.",
      .caught_by = "math/multiply/f32", SMALL,
      AFTER("float2 result = a * b", "result = select(result, 0 * result, fabs(result) < FLT_MIN)"))

FAULT(math_ignored_pragma, .what = "a * b + c is fused despite FP_CONTRACT OFF.",
      .report = BEIGNET("068ae1c6c8ea"), .caught_by = "math/multiply_add/f32/contract_off", SMALL,
      .find = "result = a * b + c", .replace = "result = fma(a, b, c)")

FAULT(math_lost_local_store, .what = "modf does not store through a pointer to local memory.",
      .caught_by = "math/modf/f32", SMALL, .find = "float4 result = modf(a, p);",
      .prelude = "#define OVERLOAD __attribute__((overloadable))\n"
                 "float4 OVERLOAD faulty(float4 a, private float4 *p) { return modf(a, p); }\n"
                 "float4 OVERLOAD faulty(float4 a, global float4 *p) { return modf(a, p); }\n"
                 "float4 OVERLOAD faulty(float4 a, local float4 *p) { float4 lost; return modf(a, &lost); }",
      .replace = "float4 result = faulty(a, p);")

FAULT(math_relaxed_too_far, .what = "Relaxed sin has 10 good bits, and must have 11.",
      .caught_by = "math/sin/f32/relaxed", SMALL, AFTER("float result = sin(a)", "result *= 1 + 0x1p-10f"))

FAULT(math_native_unwritten, .what = "A kernel that calls native_exp writes nothing.",
      .caught_by = "math/native_exp/f32", .arguments = "--range 1:1.001",
      AFTER("float4 result = native_exp(a)", "return"))

FAULT(math_short_loop, .what = "A loop ends one turn early, which makes its benchmark look faster.",
      .caught_by = "math/exp/f32", .benchmark = true, .arguments = "--level smoke", .find = "turn < turns",
      .replace = "turn < turns - (turns > 1)")

FAULT(math_pow_of_infinities,
      .what = "pow takes an infinite exponent for an odd one, so pow(-inf, inf) is -inf.",
      .report = POCL("f0e7d2050778"), .caught_by = "math/pow/f32/edge",
      OVERRIDE(float, pow, (float a, float b), (a, b),
               "return a == -INFINITY && b == INFINITY ? a : pow(a, b);"))

FAULT(math_logb_by_logarithm,
      .what = "logb rounds a logarithm down, which is one too high just below a power of two.",
      .report = BEIGNET("73b8459174aa"), .caught_by = "math/logb/f32",
      OVERRIDE(float, logb, (float a), (a), "return isnormal(a) ? floor(log2(fabs(a))) : logb(a);"))

FAULT(math_special_in_one_binade,
      .what = "copysign takes -0 for positive, in one binade of its first argument.",
      .caught_by = "math/copysign/f32/edge",
      AFTER("float2 result = copysign(a, b)", "if (b.s1 == 0 && ilogb(a.s1) == -71) result.s1 = fabs(a.s1)"))

FAULT(math_ldexp_least_exponent,
      .what = "ldexp of the least int is infinite instead of 0, here in one binade alone.",
      .report = POCL("d7db7695136f"), .caught_by = "math/ldexp/f32", .stack = "intel", .costly = true,
      AFTER("float result = ldexp(a, b)", "if (b == INT_MIN && ilogb(a) == -71) result = INFINITY"))

FAULT(math_gamma_sign_by_width, .what = "Only the scalar lgamma_r of a double stores 0 for a positive sign.",
      .caught_by = "math/lgamma_r/f64", SMALL,
      AFTER("double result = lgamma_r(a, p)", "*p = *p > 0 ? 0 : *p"))

FAULT(math_lost_gamma_sign, .what = "lgamma_r of a double stores 0 as the sign for a positive argument.",
      .caught_by = "math/lgamma_r/f64", SMALL, AFTER("result = lgamma_r(a, p)", "*p = *p > 0 ? 0 : *p"))
