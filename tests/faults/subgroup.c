/* PoCL 3.1 has no sub-groups, so these name no test here: tests/e2e/test_execution.py runs them elsewhere. */
#include "tests/faults/fault.h"

FAULT(subgroup_zero_identity, .what = "An exclusive minimum gives the first lane 0.",
      .find = "sub_group_scan_exclusive_min(a)",
      .replace = "(get_sub_group_local_id() != 0) * sub_group_scan_exclusive_min(a)")

FAULT(subgroup_narrow_shuffle, .what = "A shuffle of 64 bits moves only the low 32.",
      .find = "intel_sub_group_shuffle(a, index)",
      .replace = "upsample((uint)(a >> 32), intel_sub_group_shuffle((uint)a, index))")

FAULT(subgroup_narrow_predicate, .what = "A vote looks only at the low byte of its predicate.",
      .find = "sub_group_any(a)", .replace = "sub_group_any(a & 255)")

FAULT(subgroup_repeated_lane, .what = "Lane 2 of a sub-group takes itself for lane 3.",
      .find = "out[1] = get_sub_group_local_id()",
      .replace = "out[1] = get_sub_group_local_id() + (get_sub_group_local_id() == 2)")
