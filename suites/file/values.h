/* An argument's bytes, and which results its values and tolerance allow. */
#pragma once

#include "suites/file/format.h"

/* Writes the listed values over argument_size() bytes. The padding of 3-vectors is left as it is. */
void argument_fill(const struct file_argument *argument, void *bytes);

/* So many ULP that the format takes them for "any value". */
bool allows_anything(const struct file_argument *output);
/* How far a float may lie from `expected`, which is finite. */
double allowed_distance(const struct file_argument *output, double expected);
/* Both are bit patterns. Zeros are equal whatever their signs, and so are all NaNs. */
bool value_is_allowed(const struct file_argument *output, uint64_t got, uint64_t expected);

struct mismatches {
    uint64_t count;
    size_t first;      /* as a place in the array, padding included */
    uint64_t expected; /* there */
};
struct mismatches find_mismatches(const struct file_argument *output, const void *got);
