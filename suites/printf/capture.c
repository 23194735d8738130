#include "suites/printf/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CAPTURE_LIMIT = 64 << 20, QUOTE_LIMIT = 200 };

struct capture {
    int file, original;
    off_t taken;
};

static void restore_stdout(void *object)
{
    struct capture *capture = object;
    fflush(stdout);
    dup2(capture->original, STDOUT_FILENO);
    close(capture->original);
    close(capture->file);
}

struct capture *capture_start(struct test *t)
{
    struct capture *capture = test_alloc(t, sizeof *capture);
    fflush(stdout);
    capture->file = memfd_create("clvet-printf", MFD_CLOEXEC);
    capture->original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    test_defer(t, restore_stdout, capture);
    /* Without O_APPEND, two of the driver's threads could write at the same offset. */
    if (capture->file < 0 || capture->original < 0 || fcntl(capture->file, F_SETFL, O_APPEND) < 0 ||
        dup2(capture->file, STDOUT_FILENO) < 0)
        test_error(t, "cannot redirect stdout: %s", strerror(errno));
    return capture;
}

char *capture_take(struct test *t, struct capture *capture)
{
    fflush(stdout); /* The driver's stream may be C's, and then it has done its part. */
    struct stat status;
    if (fstat(capture->file, &status) < 0)
        test_error(t, "cannot read the captured output: %s", strerror(errno));
    if (status.st_size - capture->taken > CAPTURE_LIMIT)
        test_fail(t, "the kernel printed more than %d MiB", CAPTURE_LIMIT >> 20);

    size_t size = (size_t)(status.st_size - capture->taken);
    char *text = test_alloc(t, size + 1);
    if (pread(capture->file, text, size, capture->taken) != (ssize_t)size)
        test_error(t, "cannot read the captured output: %s", strerror(errno));
    capture->taken = status.st_size;
    if (strlen(text) != size)
        test_fail(t, "the output has a NUL byte after %s", quoted(t, text));
    return text;
}

/* A failure of this query belongs to program/limit/printf_buffer_size. Here it only makes launches smaller.
 */
size_t printf_buffer_size(struct test *t)
{
    enum { LEAST_OF_ANY_PROFILE = 1024 };
    size_t size = 0;
    const cl_int error =
        clGetDeviceInfo(test_device(t)->id, CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof size, &size, NULL);
    return error == CL_SUCCESS ? size : LEAST_OF_ANY_PROFILE;
}

char *quoted(struct test *t, const char *text)
{
    struct text literal = { 0 };
    test_append(t, &literal, "\"");
    for (size_t i = 0; i < QUOTE_LIMIT && *text; i++, text++) {
        unsigned char c = *text;
        if (c == '\n')
            test_append(t, &literal, "\\n");
        else if (c < ' ' || c > '~')
            test_append(t, &literal, "\\%03o", c);
        else
            test_append(t, &literal, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
    }
    test_append(t, &literal, "\"%s", *text ? "..." : "");
    return literal.data;
}
