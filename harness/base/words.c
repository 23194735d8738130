#include "harness/base/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void words_add(struct words *words, const char *format, ...)
{
    FORMAT_ARGUMENTS(word, format);
    words->items = reallocate(words->items, words->count + 2, sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_split(struct words *words, const char *text)
{
    char *word = allocate(strlen(text) + 1, 1);
    size_t length = 0;
    bool quoted = false;
    for (const char *c = text;; c++) {
        if (*c == '"') {
            quoted = !quoted;
        } else if (*c && (quoted || !isspace((unsigned char)*c))) {
            word[length++] = *c;
        } else if (length) {
            words_add(words, "%.*s", (int)length, word);
            length = 0;
        }
        if (!*c)
            break;
    }
    free(word);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, compare_words);
}

bool words_contain(const struct words *sorted, const char *word)
{
    return sorted->count && bsearch(&word, sorted->items, sorted->count, sizeof word, compare_words);
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){ 0 };
}

char *words_quote(const struct words *words)
{
    char *line = format_text("%s", "");
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        bool plain = *word;
        for (const char *c = word; *c; c++)
            plain &= isalnum((unsigned char)*c) || strchr("_-+./:=,", *c);
        append_text(&line, "%s%s", i ? " " : "", plain ? "" : "'");
        for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
            append_text(&line, "%.*s'\\''", (int)(quote - word), word);
        append_text(&line, "%s%s", word, plain ? "" : "'");
    }
    return line;
}
