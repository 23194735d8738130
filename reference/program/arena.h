/* Memory that is freed all at once, and text that grows in it. Running out of memory aborts. */
#pragma once

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    struct arena_block *blocks; /* start from { 0 } */
};

void *arena_allocate(struct arena *arena, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *arena_copy(struct arena *arena, const void *bytes, size_t size); /* with a NUL after it */
char *arena_format(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

struct writer {
    struct arena *arena;
    char *text; /* NULL until something is written */
    size_t length, capacity;
};

void write_bytes(struct writer *writer, const char *bytes, size_t size);
void write_text(struct writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Removes what was written from `start` on, and returns it. */
char *writer_cut(struct writer *writer, size_t start);
