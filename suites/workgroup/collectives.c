/* workgroup/FUNCTION/TYPE: reductions, scans, votes and broadcasts. */
#include "suites/engines/collective.h"

/* clang-format off */
static const struct collective broadcasts[] = {
    { "broadcast",    "a, index",                     { .kind = BROADCAST }, NULL,                   1 },
    { "broadcast_2d", "a, INDEX_X, INDEX_Y",          { .kind = BROADCAST }, "work_group_broadcast", 2 },
    { "broadcast_3d", "a, INDEX_X, INDEX_Y, INDEX_Z", { .kind = BROADCAST }, "work_group_broadcast", 3 },
    { 0 },
};

static const struct collective_family families[] = {
    { "workgroup/", "work_group_", { collective_sums, collective_votes, broadcasts }, TYPES_CORE,
      .needs = "__opencl_c_work_group_collective_functions",
      .spec = "OpenCL C, Work-group Collective Functions" },
    { "workgroup/", "work_group_", { collective_products }, TYPES_CORE,
      .needs = "cl_khr_work_group_uniform_arithmetic",
      .spec = "OpenCL C, Work-group Collective Uniform Arithmetic Functions" },
};
/* clang-format on */

TESTS(workgroup_collectives)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        collective_add_tests(&families[i]);
    collective_add_smoke_test(families, COUNT_OF(families));
}
