/* The choices that, with the seed, make one run of a test unlike another. Results and baselines name them. */
#pragma once

enum level { LEVEL_SMOKE, LEVEL_STANDARD, LEVEL_EXHAUSTIVE, LEVEL_COUNT };
extern const char *const level_names[LEVEL_COUNT];

/* The route by which OpenCL C becomes a program. */
enum via { VIA_SOURCE, VIA_BINARY, VIA_SPIRV, VIA_LIBCLC, VIA_COUNT };
extern const char *const via_names[VIA_COUNT];
