#include "harness/calls/flight.h"

#include "harness/base/base.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static struct flight unshared, *flight = &unshared;
static int wake_channel = -1;
static pid_t worker;
static atomic_bool exit_expected;

static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGFPE };
static struct sigaction displaced[NSIG];

static atomic_int *own_call(void)
{
    static _Thread_local atomic_int *call;
    if (!call) {
        /* The first place is the main thread's for good. */
        const unsigned number = atomic_fetch_add(&flight->thread_count, 1);
        const unsigned place = number ? 1 + (number - 1) % (FLIGHT_THREADS - 1) : 0;
        flight->threads[place].id = gettid();
        call = &flight->threads[place].call;
    }
    return call;
}

enum call_id flight_enter(enum call_id call)
{
    return atomic_exchange_explicit(own_call(), (int)call, memory_order_relaxed);
}

void flight_leave(const enum call_id *outer)
{
    atomic_store_explicit(own_call(), (int)*outer, memory_order_relaxed);
}

const char *flight_call(const struct flight *shared, int thread_id)
{
    for (int any = 0; any <= 1; any++) {
        for (size_t i = 0; i < FLIGHT_THREADS; i++) {
            const int call = shared->threads[i].call; /* a driver may have overwritten the page */
            if (call > NO_CALL && call < CALL_COUNT && (any || shared->threads[i].id == thread_id))
                return call_names[call];
        }
    }
    return NULL;
}

/* Safe in a signal handler. Of several threads that die at once, the first is reported. */
static void show_stack(void)
{
    enum { MOST_MILLISECONDS = 10000 };
    if (getpid() != worker) /* a child of the driver's */
        return;
    if (atomic_compare_exchange_strong(&flight->dying_thread, &(int){ 0 }, gettid()) &&
        write(wake_channel, "\n", 1) < 0)
        return;
    for (int waited = 0; flight->dying_thread && waited < MOST_MILLISECONDS; waited++)
        nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
}

/* The signal then takes the course that it would have taken without clvet. A driver may well handle it. */
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int error = errno;
    show_stack();
    sigaction(number, &displaced[number], NULL);
    displaced[number] =
        (struct sigaction){ .sa_handler = SIG_DFL }; /* in case that handler puts this one back */
    if (info->si_code <= 0 || number == SIGTRAP)     /* a faulting instruction raises it again by itself */
        raise(number);
    errno = error;
}

static void watch_signal(int number)
{
    const struct sigaction own = { .sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK };
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_sigaction != on_fatal_signal) {
        displaced[number] = old;
        sigaction(number, &own, NULL);
    }
}

void flight_watch_signals(void)
{
    /* CPU drivers handle SIGFPE for each integer division by zero, so theirs stays on top. */
    for (size_t i = 0; worker && i < COUNT_OF(fatal_signals); i++)
        if (fatal_signals[i] != SIGFPE)
            watch_signal(fatal_signals[i]);
}

static void on_exit_call(void)
{
    if (!exit_expected)
        show_stack();
}

void flight_expect_exit(void)
{
    exit_expected = true;
}

void flight_start(int descriptor, int channel)
{
    static char stack[1 << 16]; /* for the handler, after the main thread has overflowed its own */
    void *page = mmap(NULL, sizeof *flight, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (page == MAP_FAILED)
        die(EXIT_USAGE, "a worker is started by clvet itself");
    flight = page;
    wake_channel = channel;
    worker = getpid();
    own_call();
    stack_t old;
    if (sigaltstack(NULL, &old) == 0 && old.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    watch_signal(SIGFPE);
    flight_watch_signals();
    atexit(on_exit_call);
}
