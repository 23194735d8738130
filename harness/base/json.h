/* Shorthands over cJSON. */
#pragma once

#include "harness/base/base.h"

#include <cJSON.h>

/* A missing or mistyped member, or a NULL object, reads as NULL, "", 0 or false. */
cJSON *json_member(const cJSON *object, const char *name);
const char *json_text(const cJSON *object, const char *name) __attribute__((returns_nonnull));
double json_number(const cJSON *object, const char *name);
bool json_flag(const cJSON *object, const char *name);

/* Adds or replaces a member, and takes `value` over. */
void json_set(cJSON *object, const char *name, cJSON *value);
void json_set_text(cJSON *object, const char *name, const char *format, ...) PRINTF_LIKE(3);
/* Infinities and NaN, which JSON lacks, become "inf", "-inf" and "nan". */
void json_set_number(cJSON *object, const char *name, double value);
/* Sets "seconds", to the millisecond. */
void json_set_seconds(cJSON *object, double seconds);
/* Sets the number if it is larger than the member. */
void json_raise(cJSON *object, const char *name, double value);

/* After make_printable(). A driver's text enters a record only this way, and is then fit for JSON and XML. */
cJSON *json_clean_string(const char *text);

/* The first of the NULL-terminated names whose member differs between the objects, or NULL. */
const char *json_first_difference(const cJSON *a, const cJSON *b, const char *const *names);
/* For a message, like `seed is 2, not 1`. The caller frees it. */
char *json_describe_difference(const cJSON *found, const cJSON *wanted, const char *name);

/* Writes the value and a newline. False, with errno set, if not all of it was written. */
bool json_write_line(int descriptor, const cJSON *value);

/* Ends the program with EXIT_USAGE, naming the file and line, unless the file is JSON within the limit. */
cJSON *json_load(const char *path, int limit_mib);
/* Its parts. Each returns a message for the caller to free; the first returns NULL if all is well. */
char *json_read_text(const char *path, int limit_mib, char **text, size_t *size);
char *json_syntax_error(const char *path, const char *text, const char *place);
