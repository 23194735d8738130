/* What every processor of the architecture has. 32-bit NEON lacks doubles, so it takes the last branch. */
#define ISA bulk_baseline
#if defined(__x86_64__)
#define LANES 2
#define SUFFIX sse2
#elif defined(__aarch64__)
#define LANES 2
#define SUFFIX advsimd
#else
#define LANES 1
#define SUFFIX scalar
#endif
#include "reference/math/vector/isa.h"
