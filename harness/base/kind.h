/* What sort of failure a driver showed, and how steady its count of wrong results is. */
#pragma once

#include <stdint.h>

/* The weightiest first. */
enum failure_kind {
    KIND_WRONG_RESULT,
    KIND_CRASH,
    KIND_HANG,
    KIND_REFUSED,    /* a valid call or program */
    KIND_ACCEPTED,   /* an invalid one */
    KIND_WRONG_CODE, /* an invalid call was refused, with another error than the prescribed one */
    KIND_NONE,
};
extern const char *const failure_kind_names[KIND_NONE];

/* What another run on the same inputs would count. A baseline pins a count only as tightly as this allows. */
enum steadiness {
    COUNT_EXACT,
    COUNT_ROUGH,  /* stale or stray bytes are sometimes right by chance */
    COUNT_VARIES, /* a race, a size that follows the host, or a search that stopped early */
    STEADINESS_COUNT,
};
extern const char *const steadiness_names[STEADINESS_COUNT];
/* How far another run's rough count may lie from this one. */
uint64_t rough_margin(uint64_t count);
