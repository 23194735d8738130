/* Miscompiled sub-group functions, which PoCL 3.1 lacks. */
#include "tests/faults/fault.h"

FAULT(subgroup_zero_identity, .what = "An exclusive minimum gives the first lane 0.",
      .caught_by = "subgroup/scan_exclusive_min/i32", .stack = "intel",
      .find = "sub_group_scan_exclusive_min(a)",
      .replace = "(get_sub_group_local_id() != 0) * sub_group_scan_exclusive_min(a)")

FAULT(subgroup_narrow_shuffle, .what = "A shuffle of 64 bits moves only the low 32.",
      .caught_by = "subgroup/intel_shuffle/u64", .stack = "intel",
      .find = "intel_sub_group_shuffle(a, index)",
      .replace = "upsample((uint)(a >> 32), intel_sub_group_shuffle((uint)a, index))")

FAULT(subgroup_narrow_predicate, .what = "A vote looks only at the low byte of its predicate.",
      .caught_by = "subgroup/any/i32", .stack = "intel", .find = "sub_group_any(a)",
      .replace = "sub_group_any(a & 255)")

FAULT(subgroup_repeated_lane, .what = "Lane 2 of a sub-group takes itself for lane 3.",
      .caught_by = "subgroup/queries/one_dimension", .stack = "intel",
      .find = "out[1] = get_sub_group_local_id()",
      .replace = "out[1] = get_sub_group_local_id() + (get_sub_group_local_id() == 2)")

FAULT(subgroup_last_one_full,
      .what = "The last sub-group of a work-group claims the full size when it is smaller.",
      .report = POCL("24bcdbad8355"), .caught_by = "subgroup/queries/size", .stack = "intel",
      .prelude = "#define get_sub_group_size get_max_sub_group_size")

FAULT(
    subgroup_shuffle_up_wraps, .what = "A shuffle up never reaches into its first operand.",
    .report = POCL("a5fb51e63168"), .caught_by = "subgroup/intel_shuffle_up/u32", .stack = "intel",
    .prelude =
        "#define intel_sub_group_shuffle_up(before, own, delta) intel_sub_group_shuffle_up(own, own, delta)")

FAULT(subgroup_last_one_empty, .what = "The last of several sub-groups claims the size 0 when it is full.",
      .report = BEIGNET("ef8b65e528ff"), .caught_by = "subgroup/queries/size", .stack = "intel",
      .prelude =
          "#define get_sub_group_size() (get_sub_group_id() && get_sub_group_id() + 1 == get_num_sub_groups()"
          " ? get_sub_group_size() % get_max_sub_group_size() : get_sub_group_size())")
