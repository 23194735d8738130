/* What build options allow a compiler to do with floats (API, "Optimization Options"). */
#pragma once

#include <stdbool.h>

/* Each is also set by the options that imply it. */
struct fp_options {
    bool unsafe, finite_only, flushes, unsigned_zeros, mad;
    bool rounded; /* the one option that demands more: division and sqrt are correctly rounded */
};

struct fp_options fp_options_of(const char *options);
