#include "reference/program/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 32768 };

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    max_align_t bytes[];
};

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    struct arena_block *block = arena->blocks;
    if (!block || block->used + size > block->size) {
        const size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        block = calloc(1, sizeof *block + room);
        if (!block)
            abort();
        block->size = room;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    block->used += size;
    return (char *)block->bytes + block->used - size;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

static char *format_list(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena)
{
    for (struct arena_block *block; (block = arena->blocks); free(block))
        arena->blocks = block->next;
}

void write_bytes(struct writer *writer, const char *bytes, size_t size)
{
    if (writer->length + size >= writer->capacity) {
        writer->capacity = 2 * (writer->length + size) + 64;
        char *larger = arena_allocate(writer->arena, writer->capacity);
        writer->text = writer->length ? memcpy(larger, writer->text, writer->length) : larger;
    }
    memcpy(writer->text + writer->length, bytes, size);
    writer->text[writer->length += size] = '\0';
}

void write_text(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(writer->arena, format, arguments);
    va_end(arguments);
    write_bytes(writer, text, strlen(text));
}

char *writer_cut(struct writer *writer, size_t start)
{
    write_bytes(writer, "", 0);
    char *text = arena_copy(writer->arena, writer->text + start, writer->length - start);
    writer->text[writer->length = start] = '\0';
    return text;
}
