/* A scenario in a new process, which sends its outcome back through a pipe. */
#include "harness/calls/calls.h"
#include "suites/api/themes/scene.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LISTED = 256, PIPE_DESCRIPTOR = 9 };

extern char **environ;

/* Handles mean nothing in another process, so the device is named by its place in the lists. */
static struct {
    cl_uint platform, device;
} place_of_device;

void scene_find_device(struct scene *s)
{
    cl_platform_id platforms[MOST_LISTED];
    cl_device_id devices[MOST_LISTED];
    cl_uint count = 0;
    OK(s, clGetPlatformIDs(MOST_LISTED, platforms, &count));
    must_lie_in(s, "the number of platforms", count, place_of_device.platform + 1, INT64_MAX);
    s->platform = platforms[place_of_device.platform];
    OK(s, clGetDeviceIDs(s->platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, devices, &count));
    must_lie_in(s, "the number of devices", count, place_of_device.device + 1, INT64_MAX);
    s->device = devices[place_of_device.device];
}

static char *describe_request(struct scene *s, int variant)
{
    cl_platform_id platforms[MOST_LISTED] = { 0 };
    cl_device_id devices[MOST_LISTED] = { 0 };
    OK(s, clGetPlatformIDs(MOST_LISTED, platforms, NULL));
    OK(s, clGetDeviceIDs(s->platform, CL_DEVICE_TYPE_ALL, MOST_LISTED, devices, NULL));
    unsigned p = 0, d = 0;
    while (p + 1 < MOST_LISTED && platforms[p] != s->platform)
        p++;
    while (d + 1 < MOST_LISTED && devices[d] != s->device)
        d++;
    return scene_text(s, "%d %u %u %u", variant, p, d, s->version);
}

int scene_serve(scenario_function *run, const char *argument)
{
    struct scene s = { .effort = 1 };
    char *rest;
    const int variant = (int)strtol(argument, &rest, 10);
    place_of_device.platform = strtoul(rest, &rest, 10) % MOST_LISTED;
    place_of_device.device = strtoul(rest, &rest, 10) % MOST_LISTED;
    s.version = strtoul(rest, &rest, 10);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(PIPE_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    scene_run(&s, run, variant);
    scene_close(&s);
    /* What a driver does at exit is judged in every worker. */
    _exit(write(PIPE_DESCRIPTOR, &s.outcome, sizeof s.outcome) != sizeof s.outcome);
}

static void run_one_process(struct scene *s, char *const *arguments)
{
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        scene_fail(s, ENDS_UNABLE, "make a pipe", "", "none");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], PIPE_DESCRIPTOR);
    pid_t process;
    const int problem = posix_spawn(&process, "/proc/self/exe", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    while (!problem && waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    struct scene_outcome outcome;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    const bool answered = read(ends[0], &outcome, sizeof outcome) == sizeof outcome;
    close(ends[0]);
    if (problem)
        scene_fail(s, ENDS_UNABLE, "start a process", "", "none");
    if (!answered)
        scene_fail(s, ENDS_CRASHED, "the end of a new process", "an ordinary one", "%s",
                   WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                       : scene_text(s, "an exit with status %d", WEXITSTATUS(status)));
    /* Chance decides how a race shows, and a baseline holds a case to one kind of failure. */
    if (outcome.kind == ENDS_CALL_FAILED)
        outcome.kind = ENDS_WRONG;
    if (s->alive)
        s->alive(s->listener);
    outcome.checked += s->outcome.checked;
    s->outcome = outcome;
}

static double seconds_of_children(void)
{
    struct rusage usage = { 0 };
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* A race needs many tries, but a GPU's driver is slow to start. The budget is CPU time, which load does not
 * change. */
static void run_processes(struct scene *s, int variant)
{
    char *arguments[8] = { 0 };
    size_t count = 0;
    for (char *const *word = s->subject; *word && count + 2 < LENGTH(arguments); word++)
        arguments[count++] = *word;
    arguments[count] = describe_request(s, variant);
    const double end = seconds_of_children() + 0.2 * s->effort;
    for (unsigned round = 0; round < 10 * s->effort && !s->outcome.kind && seconds_of_children() < end;
         round++)
        run_one_process(s, arguments);
}

bool scene_run_fresh(struct scene *s, const char *const *command, int variant)
{
    s->subject = (void *)command;
    return scene_run(s, run_processes, variant);
}
