/* Output files, replaced whole or not at all. */
#pragma once

#include "harness/base/base.h"

#include <stdio.h>

/* A device or pipe, or one of the process's own streams, like /dev/stdout. It is written in place. */
bool output_is_special(const char *path);
/* Whether writing there would replace a file that is not empty. NULL is fine. */
bool output_holds_data(const char *path);

/* Whether writing one would replace the other. Neither need exist, and either may be NULL. */
bool same_file(const char *a, const char *b);

/* Ends the program with EXIT_USAGE if output_replace() could not write there. NULL is fine. */
void output_check(const char *path);

/* Complains and returns false on failure, leaving the old file as it was. */
bool output_replace(const char *path, void (*print)(FILE *out, const void *content), const void *content);
