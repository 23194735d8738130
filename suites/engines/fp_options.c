#include "suites/engines/fp_options.h"

#include <string.h>

struct fp_options fp_options_of(const char *options)
{
    const bool fast = strstr(options, "-cl-fast-relaxed-math");
    const bool unsafe = fast || strstr(options, "-cl-unsafe-math-optimizations");
    return (struct fp_options){
        .unsafe = unsafe,
        .finite_only = fast || strstr(options, "-cl-finite-math-only"),
        .flushes = unsafe || strstr(options, "-cl-denorms-are-zero"),
        .unsigned_zeros = unsafe || strstr(options, "-cl-no-signed-zeros"),
        .mad = unsafe || strstr(options, "-cl-mad-enable"),
        .rounded = !unsafe && strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt"),
    };
}
