/*
 * A skips or flakes file: one unanchored regular expression a line, as deqp-runner has them. Letter case
 * changes nothing, since no test's name has a capital.
 */
#pragma once

#include "harness/base/base.h"

struct expression {
    char *text;
    void *compiled; /* NULL for a plain name, which most lines are */
};

struct filter {
    struct expression *expressions; /* start from { 0 } */
    size_t count;
};

/* Adds the file's lines. Returns NULL, or a message with the file and line. */
char *filter_read(struct filter *filter, const char *path);
/* Adds one expression. Returns NULL, or what is wrong with it. */
char *filter_add(struct filter *filter, const char *text);
void filter_free(struct filter *filter);

bool filter_matches(const struct filter *filter, const char *test);
/* Whether an expression names the case: what it matches in TEST:CASE includes the colon. */
bool filter_matches_case(const struct filter *filter, const char *test, const char *name);
/* Those two end the program if a match passes its limits. This one sets *problem, for the caller to free. */
bool filter_search_case(const struct filter *filter, const char *test, const char *name, char **problem);
/* Whether an expression spells out TEST:main, without which no case can run. */
bool filter_names_main(const struct filter *filter, const char *test);
