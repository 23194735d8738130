/* Suggestions for a name that selects nothing. */
#pragma once

#include <stdbool.h>

/* Like "; the nearest are math/sin, math/sinh", or "". The caller frees it. */
char *nearest_names(const char *pattern, bool benchmark);
