#include "harness/base/kind.h"

const char *const failure_kind_names[KIND_NONE] = { "wrong_result", "crash",    "hang",
                                                    "refused",      "accepted", "wrong_code" };
const char *const steadiness_names[STEADINESS_COUNT] = { "exact", "rough", "varies" };

uint64_t rough_margin(uint64_t count)
{
    return count / 4 + 2;
}
