#include "harness/base/conditions.h"

const char *const level_names[LEVEL_COUNT] = { "smoke", "standard", "exhaustive" };
const char *const via_names[VIA_COUNT] = { "source", "binary", "spirv", "libclc" };
