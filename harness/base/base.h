/* What every part of the harness needs: exit codes, memory that cannot be missing, files, the clock. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
#define ROUND_UP(a, b) (DIVIDE_UP(a, b) * (b))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

enum exit_code { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_NO_DEVICE, EXIT_INCOMPLETE };

/* Prints "clvet: MESSAGE" on stderr. Not for tests, which end through test_fail() and its kin. */
void complain(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die(enum exit_code code, const char *format, ...) PRINTF_LIKE(2);

/* These end the process when memory runs out. The caller frees the result. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *format_text_list(const char *format, va_list arguments) __attribute__((returns_nonnull));

/* In a function with printf's arguments: declares `name`, their text, for the function to free. */
#define FORMAT_ARGUMENTS(name, format)                                                                       \
    va_list name##_arguments;                                                                                \
    va_start(name##_arguments, format);                                                                      \
    char *name = format_text_list(format, name##_arguments);                                                 \
    va_end(name##_arguments)

/* Adds to *text, which is NULL or came from the functions above. */
void append_text(char **text, const char *format, ...) PRINTF_LIKE(2);

/* The whole file and a NUL, or NULL with errno set: EFBIG past `limit` bytes. `size` may be NULL. */
char *read_file(const char *path, size_t limit, size_t *size);
bool is_folder(const char *path);

/* Seconds on a clock that never jumps. */
double monotonic_seconds(void);

/* Where `name` stands among `names`, whatever its letter case; `count` if it does not. */
unsigned name_index(const char *name, const char *const *names, unsigned count);
