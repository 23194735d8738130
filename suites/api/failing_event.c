/*
 * A user event that fails while a blocking call waits for it. With one that had failed before, some drivers
 * never return, and every blocking call would cost a whole timeout.
 */
#include "suites/api/objects.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/*
 * The caller has blocked once it sleeps for QUIET_POLLS, or has spun for SPIN_NS of its own time. Neither
 * happens early on a busy host. Where neither can be seen, the event fails after MOST_POLLS.
 */
enum { POLL_NS = 2000000, QUIET_POLLS = 4, SPIN_NS = 50000000, MOST_POLLS = 2000 };

struct failing_event {
    cl_event event;
    const char *caller_stat; /* the path of the blocking thread's state */
    clockid_t caller_clock;
    atomic_bool stop;
    pthread_t thread;
};

static bool is_asleep(const char *stat_path)
{
    char *stat = read_file(stat_path, 4096, NULL);
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    const bool asleep = name_end && strncmp(name_end, ") S", 3) == 0;
    free(stat);
    return asleep;
}

static int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now = { 0 };
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void *fail_when_blocked(void *context)
{
    struct failing_event *failing = context;
    const int64_t start = nanoseconds_on(failing->caller_clock);
    for (int polls = 0, quiet = 0; polls < MOST_POLLS && quiet < QUIET_POLLS && !failing->stop; polls++) {
        nanosleep(&(struct timespec){ .tv_nsec = POLL_NS }, NULL);
        quiet = is_asleep(failing->caller_stat) ? quiet + 1 : 0;
        if (nanoseconds_on(failing->caller_clock) - start > SPIN_NS)
            break;
    }
    trace_by_hand(true);
    clSetUserEventStatus(failing->event, -1);
    return NULL;
}

static void join(void *context)
{
    struct failing_event *failing = context;
    failing->stop = true;
    pthread_join(failing->thread, NULL);
}

void *api_failing_event(struct test *t, struct arguments *a)
{
    struct failing_event *failing = test_alloc(t, sizeof *failing);
    failing->event = api_user_event(t, a);
    failing->caller_stat = test_format(t, "/proc/self/task/%d/stat", (int)gettid());
    trace_statement(failing->event, "fail_event_soon($);");
    if (pthread_getcpuclockid(pthread_self(), &failing->caller_clock) != 0 ||
        pthread_create(&failing->thread, NULL, fail_when_blocked, failing) != 0)
        test_error(t, "cannot start a thread");
    test_defer(t, join, failing);
    return failing->event;
}
