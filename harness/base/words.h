/* A list of texts: a command line, or a set of names. */
#pragma once

#include "harness/base/base.h"

/* Owns its words. A NULL follows the last, as in argv. Start from { 0 }. */
struct words {
    char **items;
    size_t count;
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2);
/* Adds each word of `text`. As in clBuildProgram's options, double quotes keep spaces inside a word. */
void words_split(struct words *words, const char *text);
void words_sort(struct words *words);
bool words_contain(const struct words *sorted, const char *word);
void words_free(struct words *words);

/* As a shell would need them typed. The caller frees it. */
char *words_quote(const struct words *words);
