/*
 * A skips or flakes file: one unanchored regular expression a line, as deqp-runner has them. Letter case
 * changes nothing, since no test's name has a capital.
 */
#pragma once

#include "harness/base/base.h"

struct filter {
    struct expression *expressions; /* start from { 0 } */
    size_t count;
};

/* Adds the file's lines. Returns NULL, or a message with the file and line. */
char *filter_read(struct filter *filter, const char *path);
bool filter_matches(const struct filter *filter, const char *name);
void filter_free(struct filter *filter);

/*
 * deqp-runner reads Rust's syntax and regcomp() reads POSIX's. This rewrites what has an equivalent into
 * *posix, which the caller frees, and returns why not for what would otherwise be misread.
 */
const char *regex_to_posix(const char *rust, char **posix);
