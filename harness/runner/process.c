#include "harness/runner/process.h"

#include "harness/device/vendors.h"
#include "harness/runner/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 100,
    EXIT_POLL_MILLISECONDS = 2,
    READ_SIZE = 65536,
    MAX_MESSAGE = 64 << 20,
    SEND_SECONDS = 10
};
static const double grace_seconds = 2, longest_listening_seconds = 0.5;

static volatile sig_atomic_t interrupt_seen;
/* The link still leads to this program after its file has been replaced. */
static const char *own_program = "/proc/self/exe";

/* Killed and not yet reaped. One that is stuck in the kernel stays here, and is left behind at exit. */
static pid_t *killed;
static size_t killed_count;

static void note_interrupt(int signal_number)
{
    interrupt_seen = signal_number;
}

void catch_interrupts(void)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        sigaction(signals[i], NULL, &old);
        if (signals[i] != SIGHUP || old.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &(struct sigaction){ .sa_handler = note_interrupt, .sa_flags = SA_RESTART },
                      NULL);
    }
    /* A closed pipe or a full file must come back as an error, so that the results are still saved. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, it would hide how a worker ended */
}

void processes_start_by_path(void)
{
    static char path[PATH_MAX];
    if (readlink(own_program, path, sizeof path - 1) > 0)
        own_program = path;
}

bool interrupted(void)
{
    return interrupt_seen != 0;
}

static void remove_vendors_folder(struct process *process)
{
    vendors_folder_remove(process->vendors);
    process->vendors = NULL;
}

static _Noreturn void become_worker(const struct driver *driver, char *const *arguments, const char *vendors,
                                    int channel, int output, int flight, pid_t supervisor)
{
    setpgid(0, 0); /* out of reach of the terminal's Ctrl-C, and killable together with its children */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(EXIT_INCOMPLETE);
    signal(SIGPIPE, SIG_DFL);
    channel = fcntl(channel, F_DUPFD_CLOEXEC, WORKER_FLIGHT + 1);
    flight = fcntl(flight, F_DUPFD_CLOEXEC, WORKER_FLIGHT + 1);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(channel, WORKER_CHANNEL);
    dup2(flight, WORKER_FLIGHT);
    vendors_folder_use(vendors);

    size_t count = 0;
    while (arguments[count])
        count++;
    char *head[] = { "clvet", "worker", driver->library ? driver->library : "" };
    char **argv = memcpy(allocate(COUNT_OF(head) + count + 1, sizeof *argv), head, sizeof head);
    memcpy(argv + COUNT_OF(head), arguments, count * sizeof *argv);
    execv(own_program, argv);
    perror("cannot start a worker");
    _exit(EXIT_INCOMPLETE);
}

static void restart_silence(struct process *process)
{
    process->silence = 0;
    process->core_wait = 0;
    process->listened_at = monotonic_seconds();
}

/* For how long the worker's own thread has been ready to run and had no core; 0 if the kernel does not say.
 */
static double read_core_wait(pid_t pid)
{
    char *path = format_text("/proc/%d/schedstat", (int)pid), *text = read_file(path, 256, NULL);
    const char *second = text ? strchr(text, ' ') : NULL;
    const double seconds = second ? strtod(second, NULL) * 1e-9 : 0;
    free(text);
    free(path);
    return seconds;
}

/*
 * A long gap means that the supervisor was suspended, or blocked on its output: that is no worker's hang. Nor
 * is a busy host, on which a slow build would otherwise pass or fail by chance.
 */
static void count_silence(struct process *process)
{
    const double now = monotonic_seconds(),
                 core_wait = process->silence > 1 ? read_core_wait(process->pid) : 0;
    process->silence += MIN(now - process->listened_at, longest_listening_seconds);
    process->listened_at = now;
    if (core_wait > 0) {
        process->silence -= process->core_wait > 0 ? core_wait - process->core_wait : 0;
        process->core_wait = core_wait;
    }
}

struct process *process_start(const struct driver *driver, char *const *arguments)
{
    struct process *process = allocate(1, sizeof *process);
    process->vendors = vendors_folder_make(driver->library);
    int channel[2], output[2], flight = memfd_create("clvet", MFD_CLOEXEC);
    pid_t supervisor = getpid();
    if (flight < 0 || ftruncate(flight, sizeof *process->flight) != 0 ||
        (process->flight = mmap(NULL, sizeof *process->flight, PROT_READ | PROT_WRITE, MAP_SHARED, flight,
                                0)) == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        (process->pid = fork()) < 0)
        die(EXIT_INCOMPLETE, "cannot start a worker: %s", strerror(errno));
    if (process->pid == 0)
        become_worker(driver, arguments, process->vendors, channel[1], output[1], flight, supervisor);
    close(flight);
    close(channel[1]);
    close(output[1]);
    process->channel = channel[0];
    process->output = output[0];
    setsockopt(process->channel, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){ .tv_sec = SEND_SECONDS },
               sizeof(struct timeval));
    fcntl(process->output, F_SETFL, O_NONBLOCK);
    restart_silence(process);
    return process;
}

void process_send(struct process *process, const cJSON *message)
{
    backtrace_free(&process->backtrace); /* the driver has handled that signal */
    process->dying_call = NULL;
    json_write_line(process->channel, message); /* a dead worker shows when its channel is read */
    restart_silence(process);
}

static void log_add(struct log *log, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, log->total++) {
        char c = bytes[i] ? bytes[i] : '?';
        if (log->total < sizeof log->head)
            log->head[log->total] = c;
        else
            log->tail[(log->total - sizeof log->head) % sizeof log->tail] = c;
    }
}

/* One read empties a pipe, and a driver that prints without end cannot hold the supervisor here. */
static void read_output(struct process *process)
{
    char bytes[READ_SIZE];
    ssize_t size = process->output < 0 ? -1 : read(process->output, bytes, sizeof bytes);
    if (size > 0) {
        log_add(&process->log, bytes, (size_t)size);
        diagnostics_scan(&process->diagnostics, bytes, (size_t)size);
    }
    if (size == 0) {
        close(process->output);
        process->output = -1;
    }
}

char *process_take_log(struct process *process)
{
    read_output(process);
    struct log *log = &process->log;
    if (!log->total)
        return NULL;
    size_t head = MIN(log->total, sizeof log->head), rest = log->total - head;
    char *text = format_text("%.*s", (int)head, log->head);
    int newest = (int)(rest > sizeof log->tail ? rest % sizeof log->tail : rest);
    if (rest > sizeof log->tail)
        append_text(&text, "\n[%zu bytes left out]\n%.*s", rest - sizeof log->tail,
                    (int)sizeof log->tail - newest, log->tail + newest);
    append_text(&text, "%.*s", newest, log->tail);
    log->total = 0;
    return text;
}

/* Leaves the process unreaped, so that its id, which is also its group's, cannot be given to another. */
static bool has_exited(pid_t pid, siginfo_t *info)
{
    info->si_pid = 0;
    return waitid(P_PID, (id_t)pid, info, WEXITED | WNOHANG | WNOWAIT) != 0 || info->si_pid != 0;
}

static void read_channel(struct process *process)
{
    /* The channel need not close with the worker: a child of the driver may keep it open. */
    bool exited = has_exited(process->pid, &(siginfo_t){ 0 });
    process->inbox = reallocate(process->inbox, process->inbox_size + READ_SIZE, 1);
    ssize_t size = recv(process->channel, process->inbox + process->inbox_size, READ_SIZE, MSG_DONTWAIT);
    if (size > 0)
        process->inbox_size += (size_t)size;
    else
        process->ended = exited || (!process->dismissed && (size == 0 || errno != EAGAIN));
    process->channel_closed = size == 0;
    process->ended |= process->inbox_size > MAX_MESSAGE;
}

static void kill_group(pid_t pid)
{
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL); /* it may not have made its group yet */
}

static void reap_killed(void)
{
    for (size_t i = killed_count; i-- > 0;)
        if (waitpid(killed[i], NULL, WNOHANG) != 0)
            killed[i] = killed[--killed_count];
}

static void see_to_dying_thread(struct process *process)
{
    const pid_t thread = process->flight->dying_thread;
    if (!thread)
        return;
    if (!process->backtrace.text) { /* later ones are of handlers that pass the signal on */
        process->dying_call = flight_call(process->flight, thread);
        process->backtrace = backtrace_take(process->pid, thread, process->dying_call);
    }
    process->flight->dying_thread = 0;
}

void processes_wait(struct process *const *processes, size_t count)
{
    struct pollfd *watched = allocate(2 * count, sizeof *watched);
    int milliseconds = POLL_MILLISECONDS;
    for (size_t i = 0; i < count; i++) {
        const struct process *process = processes[i];
        const bool is_exiting = process && process->channel_closed && !process->ended;
        milliseconds = is_exiting ? EXIT_POLL_MILLISECONDS : milliseconds;
        watched[2 * i] =
            (struct pollfd){ process && !process->ended && !is_exiting ? process->channel : -1, POLLIN, 0 };
        watched[2 * i + 1] = (struct pollfd){ process ? process->output : -1, POLLIN, 0 };
    }
    poll(watched, 2 * count, milliseconds);
    free(watched);
    for (size_t i = 0; i < count; i++) {
        if (processes[i] && !processes[i]->ended) {
            read_channel(processes[i]);
            read_output(processes[i]);
            see_to_dying_thread(processes[i]);
            count_silence(processes[i]);
        }
    }
    reap_killed();
}

cJSON *process_receive(struct process *process)
{
    cJSON *message = NULL;
    for (char *end;
         !message && process->inbox_size && (end = memchr(process->inbox, '\n', process->inbox_size));) {
        size_t length = (size_t)(end + 1 - process->inbox);
        message = cJSON_ParseWithLength(process->inbox, length);
        process->inbox_size -= length;
        memmove(process->inbox, end + 1, process->inbox_size);
    }
    if (message) {
        restart_silence(process);
        remove_vendors_folder(process); /* the loader has read it by the first message */
    }
    return message;
}

static void pause_briefly(void)
{
    poll(NULL, 0, EXIT_POLL_MILLISECONDS);
}

struct ending process_ending(struct process *process)
{
    siginfo_t info = { 0 };
    double deadline = monotonic_seconds() + grace_seconds;
    while (!has_exited(process->pid, &info) && monotonic_seconds() < deadline)
        pause_briefly();
    if (!info.si_pid)
        return (struct ending){ .how = format_text("closed its channel") };
    if (info.si_code == CLD_EXITED)
        return (struct ending){ format_text("exited with status %d", info.si_status),
                                .clean = !info.si_status };
    return (struct ending){ format_text("was killed by signal %d (%s)", info.si_status,
                                        strsignal(info.si_status)),
                            .by_sigkill = info.si_status == SIGKILL };
}

void process_dismiss(struct process *process)
{
    shutdown(process->channel, SHUT_WR);
    process->dismissed = true;
    restart_silence(process);
}

void process_kill(struct process *process)
{
    if (!process)
        return;
    kill_group(process->pid);
    killed = reallocate(killed, killed_count + 1, sizeof *killed);
    killed[killed_count++] = process->pid;
    close(process->channel);
    if (process->output >= 0)
        close(process->output);
    remove_vendors_folder(process);
    munmap(process->flight, sizeof *process->flight);
    backtrace_free(&process->backtrace);
    free(process->inbox);
    free(process);
}

void processes_finish(void)
{
    /* A GPU's kernel driver takes tenths of a second to clear up after a worker, and needs no watching. */
    double end = monotonic_seconds() + (interrupted() ? grace_seconds : 0.05);
    for (reap_killed(); killed_count && monotonic_seconds() < end; reap_killed())
        pause_briefly();
}
