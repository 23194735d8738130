/* Built with -mavx512f -mavx512dq. */
#ifdef __x86_64__
#define ISA bulk_avx512
#define LANES 8
#define SUFFIX avx512f
#include "reference/math/vector/isa.h"
#endif
