#include "harness/base/lines.h"

#include "harness/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool line_has_content(const struct line *line)
{
    return line->text[0] && line->text[0] != '#';
}

char *lines_error(const struct lines *lines, size_t index, const char *format, ...)
{
    FORMAT_ARGUMENTS(cause, format);
    char *message = format_text("%s:%zu: %s", lines->path, index + 1, cause);
    free(cause);
    return message;
}

char *lines_read(struct lines *lines, const char *path)
{
    *lines = (struct lines){ .path = path, .line_end = "\n" };
    size_t size, capacity = 0;
    char *raw = lines->raw_storage = read_file(path, (size_t)MAX_TEXT_FILE_MIB << 20, &size);
    if (!raw && errno == EFBIG)
        return format_text("%s: larger than the limit of %d MiB", path, MAX_TEXT_FILE_MIB);
    if (!raw)
        return format_text("cannot read %s: %s", path, strerror(errno));
    char *text = lines->text_storage = memcpy(allocate(size + 1, 1), raw, size);

    for (size_t at = (size_t)(after_bom(raw) - raw); at < size; lines->count++) {
        size_t length = strcspn(raw + at, "\r\n"), end = at + length;
        if (end < size && !raw[end])
            return lines_error(lines, lines->count, "holds a NUL byte; save the file as UTF-8 text");
        if (length > MAX_LINE_LENGTH)
            return lines_error(lines, lines->count, "longer than the limit of %d bytes", MAX_LINE_LENGTH);
        bool crlf = raw[end] == '\r' && raw[end + 1] == '\n';
        if (crlf)
            lines->line_end = "\r\n";
        raw[end] = text[end] = '\0';
        if (lines->count == capacity)
            lines->items = reallocate(lines->items, capacity = 2 * capacity + 64, sizeof *lines->items);
        lines->items[lines->count] = (struct line){ raw + at, trim(text + at) };
        at = end + 1 + crlf;
    }
    return NULL;
}

void lines_free(struct lines *lines)
{
    free(lines->items);
    free(lines->raw_storage);
    free(lines->text_storage);
}
