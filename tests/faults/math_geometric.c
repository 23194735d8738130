/* Miscompiled geometric, common and relational functions. */
#include "tests/faults/fault.h"

FAULT(math_cross_fourth_lane, .what = "cross of 4-vectors passes the first operand's last lane through.",
      .caught_by = "math/cross/f64", .find = "double4 result = cross(a, b);",
      .replace = "double4 result = cross(a, b); result.w = a.w;")

FAULT(math_normalize_estimate,
      .what = "normalize of 3-vectors is off by 2^-48, as from one Newton step too few.",
      .caught_by = "math/normalize/f64", .find = "double3 result = normalize(a);",
      .replace = "double3 result = normalize(a) * (1 - 0x1p-48);")

FAULT(math_isnormal_boundary, .what = "isnormal of 8-vectors takes the least normal number for a subnormal.",
      .caught_by = "math/isnormal/f64", .find = "long8 result = isnormal(a);",
      .replace = "long8 result = isfinite(a) & (fabs(a) > DBL_MIN);")

FAULT(math_step_at_edge, .what = "step of 2-vectors gives 0 where x equals the edge.",
      .caught_by = "math/step/f64", .find = "double2 result = step(a, b);",
      .replace = "double2 result = 1 - step(b, a);")

FAULT(math_mix_not_stored, .what = "mix, which has no limit in double, stores nothing for 8-vectors.",
      .caught_by = "math/mix/f64", .find = "double8 result = mix(a, b, c);",
      .replace = "double8 result = a; return;")

FAULT(math_length_overflows, .what = "length of doubles overflows where only the sum of squares does.",
      .report = OCLGRIND("6e3168f78948"), .caught_by = "math/length/f64/extreme",
      OVERRIDE(double, length, (double3 a), (a), "return isinf(dot(a, a)) ? INFINITY : length(a);"))
