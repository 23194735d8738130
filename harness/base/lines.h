/* A text file that people edit, read line by line. A BOM, CRLF and spaces around a line change nothing. */
#pragma once

#include "harness/base/base.h"

enum { MAX_TEXT_FILE_MIB = 64, MAX_LINE_LENGTH = 4096 };

struct line {
    const char *raw; /* as in the file, without the line's end */
    char *text;      /* trimmed */
};

struct lines {
    const char *path;
    struct line *items;
    size_t count;
    const char *line_end; /* the file's own */
    char *raw_storage, *text_storage;
};

/* Returns NULL, or a message that names the file and, where there is one, the line. */
char *lines_read(struct lines *lines, const char *path);
void lines_free(struct lines *lines);
/* "PATH:LINE: MESSAGE" for items[index]. The caller frees it. */
char *lines_error(const struct lines *lines, size_t index, const char *format, ...) PRINTF_LIKE(3);

/* Neither empty nor a comment. */
bool line_has_content(const struct line *line);
