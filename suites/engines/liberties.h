/* What build options allow a compiler to do with floats (API, "Optimization Options"). */
#pragma once

#include <stdbool.h>

/* Each is also set by the options that imply it. */
struct liberties {
    bool unsafe, finite_only, flushes, unsigned_zeros, mad;
    bool rounded; /* the one option that takes a liberty away: division and sqrt are correctly rounded */
};

struct liberties liberties_of(const char *options);
