/* Built with -mavx2 -mfma. */
#ifdef __x86_64__
#define ISA bulk_avx2
#define LANES 4
#define SUFFIX avx2
#include "reference/math/vector/isa.h"
#endif
