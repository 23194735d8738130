/* A simulator such as Oclgrind only prints what it finds in a kernel, and lets every call succeed. */
#pragma once

#include <stddef.h>

#define DIAGNOSTIC_CASE "diagnostic/"
enum { DIAGNOSTIC_KINDS = 14 };

/* Reads what a driver prints, however much that is. Start from { 0 }. */
struct diagnostics {
    char line[160];
    size_t length;
    char first[DIAGNOSTIC_KINDS][160]; /* the first line of each kind, or "" */
};

void diagnostics_scan(struct diagnostics *diagnostics, const char *bytes, size_t size);
/* Like "invalid_read". */
const char *diagnostic_name(size_t kind);
