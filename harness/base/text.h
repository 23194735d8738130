/* Small operations on text. */
#pragma once

#include "harness/base/base.h"

bool starts_with(const char *text, const char *start);

/* These three work in place, and return what they made. */
char *trim(char *text);
/* Puts '?' for control characters other than a newline or a tab, and for bytes that are not UTF-8. */
char *make_printable(char *text);
char *make_lower_case(char *text);

/* Replaces *text, which is NULL or allocated, with printable text. The arguments may point into the old. */
void set_text(char **text, const char *format, ...) PRINTF_LIKE(2);
/* A printable copy, or NULL for NULL. */
char *copy_text(const char *text);
const char *or_empty(const char *text) __attribute__((returns_nonnull));
const char *after_bom(const char *text);
