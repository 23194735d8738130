/* Small operations on text. */
#pragma once

#include <stdbool.h>

bool starts_with(const char *text, const char *start);

/* These two work in place, and return what they made. */
char *trim(char *text);
/* Puts '?' for control characters other than a newline or a tab, and for bytes that are not UTF-8. */
char *make_printable(char *text);
