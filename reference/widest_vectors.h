/* Builds a function for each width of x86's vectors. Products are never fused, so its results stay the same.
 */
#pragma once

#include <stdint.h> /* for __GLIBC__, whose loader picks among them */

#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif
