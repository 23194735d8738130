/* subgroup/FUNCTION/TYPE: reductions, scans, votes, broadcasts, shuffles and ballots. */
#include "suites/engines/collective.h"
#include "suites/subgroup/offered.h"

/* clang-format off */
#define MOVES(name, arguments, how) { name, arguments, .rule = { .kind = how } }
#define ANSWERS(name, arguments, how) { name, arguments, .rule = { .kind = how, .logical = true } }
#define MASK(name, how) { name "_mask", "", { .kind = how }, .callee = "get_sub_group_" name "_mask" }
#define CLUSTERED(name, combiner, logical) { "clustered_reduce_" name, "a", .rule = { CLUSTERED_REDUCE, combiner, logical } }

static const struct collective
    broadcast[]             = { MOVES("broadcast", "a, index", BROADCAST), { 0 } },
    non_uniform_broadcast[] = { MOVES("non_uniform_broadcast", "a, index", BROADCAST), { 0 } },
    broadcast_first[]       = { MOVES("broadcast_first", "a", BROADCAST_FIRST), { 0 } },
    all_equal[]             = { ANSWERS("all_equal", "a", ALL_EQUAL), { 0 } },
    elect[]                 = { ANSWERS("elect", "", ELECT), { 0 } },
    shuffles[]              = { MOVES("shuffle", "a, index", SHUFFLE),
                                MOVES("shuffle_xor", "a, index", SHUFFLE_XOR), { 0 } },
    relative_shuffles[]     = { MOVES("shuffle_up", "a, index", SHUFFLE_UP),
                                MOVES("shuffle_down", "a, index", SHUFFLE_DOWN), { 0 } },
    intel_shuffles[]        = { MOVES("shuffle_up", "a, b, index", SHUFFLE_UP_TWO),
                                MOVES("shuffle_down", "a, b, index", SHUFFLE_DOWN_TWO), { 0 } },
    rotations[]             = { MOVES("rotate", "a, (int)index", ROTATE),
                                MOVES("clustered_rotate", "a, (int)index", CLUSTERED_ROTATE), { 0 } };

static const struct collective clustered[] = {
    CLUSTERED("add", COMBINE_ADD, false), CLUSTERED("mul", COMBINE_MUL, false),
    CLUSTERED("min", COMBINE_MIN, false), CLUSTERED("max", COMBINE_MAX, false),
    CLUSTERED("and", COMBINE_AND, false), CLUSTERED("logical_and", COMBINE_AND, true),
    CLUSTERED("or",  COMBINE_OR,  false), CLUSTERED("logical_or",  COMBINE_OR,  true),
    CLUSTERED("xor", COMBINE_XOR, false), CLUSTERED("logical_xor", COMBINE_XOR, true),
    { 0 },
};

static const struct collective ballots[] = {
    MOVES("ballot",                "as_int(a.x)", BALLOT),
    ANSWERS("inverse_ballot",      "a",           BALLOT_INVERSE),
    ANSWERS("ballot_bit_extract",  "a, index",    BALLOT_EXTRACT),
    MOVES("ballot_bit_count",      "a",           BALLOT_COUNT),
    MOVES("ballot_inclusive_scan", "a",           BALLOT_COUNT_INCLUSIVE),
    MOVES("ballot_exclusive_scan", "a",           BALLOT_COUNT_EXCLUSIVE),
    MOVES("ballot_find_lsb",       "a",           BALLOT_LOWEST),
    MOVES("ballot_find_msb",       "a",           BALLOT_HIGHEST),
    MASK("eq", MASK_EQUAL), MASK("ge", MASK_FROM), MASK("gt", MASK_ABOVE), MASK("le", MASK_UP_TO), MASK("lt", MASK_BELOW),
    { 0 },
};

#define KHRONOS     "subgroup/", "sub_group_"
#define NON_UNIFORM "subgroup/non_uniform_", "sub_group_non_uniform_"
#define INTEL       "subgroup/intel_", "intel_sub_group_"
#define CORE(need)      .needs = need, .spec = "OpenCL C, Sub-Group Functions", .sub_groups = true
/* The kernels ask for their ids, which an extension alone does not offer. */
#define ADDED(need)     CORE(need ", " NEEDS_SUB_GROUPS)
#define DIVERGENT(need) ADDED(need), .divergent = true
#define VENDOR(name)    .needs = name, .spec = name, .sub_groups = true
#define EXTENDED_TYPES  "cl_khr_subgroup_extended_types or OpenCL C 3.1"

static const struct collective_family families[] = {
    { KHRONOS, { collective_sums, collective_votes, broadcast }, TYPES_CORE,         CORE(NEEDS_SUB_GROUPS) },
    { KHRONOS, { collective_sums, broadcast },                   TYPES_8 | TYPES_16, ADDED(EXTENDED_TYPES) },
    { KHRONOS, { broadcast },                                    TYPES_EVERY, WIDTHS_VECTOR, ADDED(EXTENDED_TYPES) },

    { KHRONOS, { shuffles },              TYPES_EVERY, DIVERGENT("cl_khr_subgroup_shuffle or OpenCL C 3.1") },
    { KHRONOS, { relative_shuffles },     TYPES_EVERY, DIVERGENT("cl_khr_subgroup_shuffle_relative or OpenCL C 3.1") },
    { KHRONOS, { rotations },             TYPES_EVERY, DIVERGENT("cl_khr_subgroup_rotate or OpenCL C 3.1") },
    { KHRONOS, { clustered },             TYPES_EVERY, DIVERGENT("cl_khr_subgroup_clustered_reduce") },
    { KHRONOS, { ballots },               TYPES_EVERY, DIVERGENT("cl_khr_subgroup_ballot") },
    { KHRONOS, { non_uniform_broadcast, broadcast_first }, TYPES_EVERY, DIVERGENT("cl_khr_subgroup_ballot") },
    { KHRONOS, { non_uniform_broadcast }, TYPES_EVERY, WIDTHS_VECTOR, DIVERGENT("cl_khr_subgroup_ballot") },
    { KHRONOS, { elect },                 TYPES_EVERY, DIVERGENT("cl_khr_subgroup_non_uniform_vote") },

    { NON_UNIFORM, { all_equal, collective_votes },          TYPES_EVERY, DIVERGENT("cl_khr_subgroup_non_uniform_vote") },
    { NON_UNIFORM, { collective_sums, collective_products }, TYPES_EVERY, DIVERGENT("cl_khr_subgroup_non_uniform_arithmetic") },

    { INTEL, { shuffles, intel_shuffles },   TYPES_CORE,              VENDOR("cl_intel_subgroups") },
    { INTEL, { shuffles, intel_shuffles },   TYPES_32, WIDTHS_VECTOR, VENDOR("cl_intel_subgroups") },
    { INTEL, { shuffles, intel_shuffles },   TYPES_8,                 VENDOR("cl_intel_subgroups_char") },
    { INTEL, { shuffles, intel_shuffles },   TYPES_8, WIDTHS_EVEN,    VENDOR("cl_intel_subgroups_char") },
    { INTEL, { collective_sums, broadcast }, TYPES_8,                 VENDOR("cl_intel_subgroups_char") },
    { INTEL, { shuffles, intel_shuffles },   TYPES_16,                VENDOR("cl_intel_subgroups_short") },
    { INTEL, { shuffles, intel_shuffles },   TYPES_16, WIDTHS_VECTOR, VENDOR("cl_intel_subgroups_short") },
    { INTEL, { collective_sums, broadcast }, TYPES_16,                VENDOR("cl_intel_subgroups_short") },
};
/* clang-format on */

TESTS(subgroup_collectives)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        collective_add_tests(&families[i]);
    collective_add_smoke_test(families, COUNT_OF(families));
}
