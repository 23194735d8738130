/* The supervisor's hold on a worker. Nothing here blocks on one for long. */
#pragma once

#include "harness/base/json.h"
#include "harness/calls/flight.h"
#include "harness/device/diagnostics.h"
#include "harness/runner/backtrace.h"
#include "harness/runner/drivers.h"

#include <sys/types.h>

/* What a driver printed: its start and its end, where there was too much. */
struct log {
    char head[6144], tail[2048];
    size_t total;
};

struct process {
    pid_t pid;
    int channel, output;
    char *vendors; /* the folder that shows the loader one driver */
    char *inbox;
    size_t inbox_size;
    struct log log;
    struct flight *flight;
    /* Of a thread that met a fatal signal or called exit(), since the last test began. */
    struct backtrace backtrace;
    const char *dying_call;
    struct diagnostics diagnostics; /* in all of that; the caller may clear them */
    double silence; /* the seconds for which it has been listened to since the last message, either way */
    double listened_at, core_wait;
    bool ended; /* it has exited or closed its channel */
    bool channel_closed;
    bool dismissed; /* only its exit then ends it */
};

/* `arguments`, ended by NULL, are the options of the run. Ends the program if no process can be made. */
struct process *process_start(const struct driver *driver, char *const *arguments);
void process_send(struct process *process, const cJSON *message);

/* Waits a short while for any of the processes, and takes in what they sent. Entries may be NULL. */
void processes_wait(struct process *const *processes, size_t count);
/* The next message that has arrived, for the caller to delete, or NULL. */
cJSON *process_receive(struct process *process);
/* What was printed since the last call, for the caller to free; NULL if nothing was. */
char *process_take_log(struct process *process);

struct ending {
    char *how;       /* like "was killed by signal 11 (Segmentation fault)"; the caller frees it */
    bool by_sigkill; /* not ours */
    bool clean;      /* it exited with 0 */
};
/* For a worker that has ended. */
struct ending process_ending(struct process *process);

/* Tells the worker that no more requests come. It then releases its device and exits. */
void process_dismiss(struct process *process);
/* Frees `process`, which may be NULL. */
void process_kill(struct process *process);
/* Waits a moment for killed workers to go. */
void processes_finish(void);

/* Under valgrind, /proc/self/exe would start valgrind's own program. */
void processes_start_by_path(void);

/* After this, SIGINT, SIGTERM and SIGHUP only make interrupted() true. */
void catch_interrupts(void);
bool interrupted(void);
