/* Catches what kernels print. */
#pragma once

#include "harness/test/expect.h"

/* Sends this process's stdout to a file in memory until the case ends. */
struct capture *capture_start(struct test *t);

/* What has arrived since the last call. It does not wait for the device. A NUL in it fails the case. */
char *capture_take(struct test *t, struct capture *capture);

/* The size of the device's printf buffer, past which a kernel may lose output. */
size_t printf_buffer_size(struct test *t);

/* The start of `text` as a C string literal, for a report. */
char *quoted(struct test *t, const char *text);
