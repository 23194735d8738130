#include "reference/math/bulk.h"

extern const struct bulk_isa bulk_baseline, bulk_avx2, bulk_avx512;

const struct bulk_isa *bulk_isa(unsigned index)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && index-- == 0)
        return &bulk_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && index-- == 0)
        return &bulk_avx2;
#endif
    return index == 0 ? &bulk_baseline : NULL;
}

const struct bulk_function *bulk_function(const struct bulk_isa *isa, const struct math_function *function)
{
    for (const struct bulk_function *row = isa->functions; row->name; row++)
        if (strcmp(row->name, function->name) == 0)
            return row;
    return NULL;
}
