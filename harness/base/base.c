#include "harness/base/base.h"

#include "harness/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static void print_complaint(const char *format, va_list arguments)
{
    char *message;
    bool made = vasprintf(&message, format, arguments) >= 0; /* format_text() would come back here */
    fflush(stdout);
    fprintf(stderr, "clvet: %s\n", made ? make_printable(message) : "out of memory");
    if (made)
        free(message);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
}

void die(enum exit_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    exit(code);
}

static void *present(void *memory)
{
    if (!memory)
        die(EXIT_INCOMPLETE, "out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return present(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return present(reallocarray(memory, MAX(count, 1), MAX(size, 1)));
}

char *format_text_list(const char *format, va_list arguments)
{
    char *text;
    return present(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    return text;
}

void append_text(char **text, const char *format, ...)
{
    FORMAT_ARGUMENTS(tail, format);
    size_t length = *text ? strlen(*text) : 0, tail_size = strlen(tail) + 1;
    *text = reallocate(*text, length + tail_size, 1);
    memcpy(*text + length, tail, tail_size);
    free(tail);
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    char *data = NULL;
    size_t length = 0, capacity = 2048;
    do {
        capacity = MIN(2 * capacity, limit + 1);
        data = reallocate(data, capacity + 1, 1);
        length += fread(data + length, 1, capacity - length, file);
    } while (length == capacity && length <= limit);
    int error = ferror(file) ? errno : length > limit ? EFBIG : 0;
    fclose(file);
    if (error) {
        free(data);
        errno = error;
        return NULL;
    }
    data[length] = '\0';
    if (size)
        *size = length;
    return data;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

unsigned name_index(const char *name, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && strcasecmp(name, names[index]) != 0)
        index++;
    return index;
}
