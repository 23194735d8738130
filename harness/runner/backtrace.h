/* The stacks of a worker that is dying or hangs, read from outside it. */
#pragma once

#include <sys/types.h>

struct backtrace {
    char *text;  /* a line for each frame, the innermost first; or why there are none */
    char *place; /* the first frames outside the C library, for a failure's cause; may be NULL */
};

/* Of that thread, or of every thread if `thread_id` is 0. `call` is the one in flight, or NULL. */
struct backtrace backtrace_take(pid_t process, pid_t thread_id, const char *call);
void backtrace_free(struct backtrace *backtrace);
