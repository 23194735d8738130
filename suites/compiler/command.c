/* clvet fuzz */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"
#include "harness/results/host.h"
#include "suites/compiler/campaign.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_JOBS = 256, WORKER_MIB = 1024, SECONDS_TO_FINISH_REDUCING = 60, SECONDS_BETWEEN_LOG_LINES = 10 };

struct watch {
    struct campaign *campaign;
    pid_t jobs[MAX_JOBS];
    unsigned job_count;
    double started, shown_at;
    bool announced[MAX_FINDS];
    unsigned distinct;
};

static void select_tests(struct campaign *campaign, const struct words *patterns)
{
    size_t count;
    const struct test_definition *catalog = catalog_tests(&count);
    bool *selected = allocate(count, sizeof *selected);
    for (size_t p = 0; p < MAX(patterns->count, 1); p++) {
        const char *pattern = patterns->count ? patterns->items[p] : "compiler";
        bool selects = false;
        for (size_t i = 0; i < count; i++)
            if (starts_with(catalog[i].name, "compiler/") && pattern_selects(pattern, catalog[i].name, false))
                selects = selected[i] = true;
        if (!selects)
            die(EXIT_USAGE, "\"%s\" selects no family of programs; clvet list compiler gives the names",
                pattern);
    }
    for (size_t i = 0; i < count && campaign->test_count < MAX_FUZZED_TESTS; i++)
        if (selected[i])
            campaign->tests[campaign->test_count++].name = catalog[i].name;
    free(selected);
}

static void start_jobs(struct watch *watch, unsigned count)
{
    fflush(stdout);
    while (watch->job_count < count) {
        const pid_t pid = fork();
        if (pid < 0)
            die(EXIT_INCOMPLETE, "cannot start a process: %s", strerror(errno));
        if (!pid) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            campaign_work(watch->campaign);
            _exit(EXIT_OK);
        }
        watch->jobs[watch->job_count++] = pid;
    }
}

static void reap_jobs(struct watch *watch)
{
    for (unsigned i = watch->job_count; i--;) {
        int status = 0;
        if (interrupted())
            kill(watch->jobs[i], SIGTERM);
        if (!waitpid(watch->jobs[i], &status, WNOHANG))
            continue;
        if (status != 0 && !atomic_exchange(&watch->campaign->broken, true))
            complain("one of the fuzzing processes has died");
        watch->jobs[i] = watch->jobs[--watch->job_count];
    }
}

static void show_state(struct watch *watch)
{
    const struct campaign *c = watch->campaign;
    const double now = monotonic_seconds();
    for (unsigned i = 0; i < MAX_FINDS; i++) {
        if (c->finds[i].written && !watch->announced[i]) {
            watch->announced[i] = true;
            watch->distinct++;
            hide_progress();
            print_in(RED, "found");
            print_in(PLAIN, " %s/%s.cl\n", c->folder, c->finds[i].name);
        }
    }
    char *line = format_text("%u programs, %u failed, %u distinct, %u being reduced, %.0f s left", c->judged,
                             c->failed, watch->distinct, c->reducing, MAX(c->end - now, 0));
    if (!show_status_line(line) && now - watch->shown_at > SECONDS_BETWEEN_LOG_LINES) {
        puts(line);
        watch->shown_at = now;
    }
    fflush(stdout);
    free(line);
}

static enum exit_code conclude_campaign(const struct watch *watch)
{
    const struct campaign *c = watch->campaign;
    const double seconds = MIN(monotonic_seconds(), c->end) - watch->started;
    hide_progress();
    if (watch->distinct)
        puts("\nFinds  Lines  File");
    for (const struct find *find = c->finds; find < c->finds + MAX_FINDS; find++)
        if (find->written)
            print_in(PLAIN, "%5u  %5u  %s/%s.cl\n", find->count, find->lines, c->folder, find->name);
    printf("\n%u programs in %.0f s (%.1f a second), %u skipped: %u failed, %u distinct.\n", c->judged,
           seconds, c->judged / seconds, c->skipped, c->failed, watch->distinct);
    if (c->unconfirmed)
        print_in(YELLOW, "%u did not fail again in a new process, or were interrupted: %s/unconfirmed-*.cl\n",
                 c->unconfirmed, c->folder);
    if (!c->judged && !c->broken && !interrupted())
        complain("the device ran no program");
    return c->failed ? EXIT_FAILED : c->broken || interrupted() || !c->judged ? EXIT_INCOMPLETE : EXIT_OK;
}

static enum exit_code fuzz(struct campaign *campaign, unsigned jobs, double seconds)
{
    struct watch watch = { campaign, .started = monotonic_seconds(), .shown_at = monotonic_seconds() };
    campaign->end = watch.started + seconds;
    campaign->last_reduction_end = campaign->end + SECONDS_TO_FINISH_REDUCING;
    printf("Seed %" PRIu64 ", %u at a time.\n", campaign->seed, jobs);
    start_jobs(&watch, jobs);
    while (watch.job_count) {
        nanosleep(&(struct timespec){ .tv_nsec = 100000000 }, NULL);
        reap_jobs(&watch);
        show_state(&watch);
    }
    return conclude_campaign(&watch);
}

static enum exit_code fuzz_device(struct campaign *campaign, const char *selector, unsigned jobs,
                                  double seconds)
{
    struct inventory inventory;
    inventory_take(&inventory, campaign->recipe.arguments, MAX(campaign->recipe.timeout, DEFAULT_TIMEOUT));
    const bool has_devices = inventory.count > 0;
    enum exit_code code = interrupted() ? EXIT_INCOMPLETE : EXIT_NO_DEVICE;
    if (has_devices && !(selector && inventory_select(&inventory, (char *[]){ (char *)selector }, 1))) {
        for (size_t i = 0; i < inventory.drivers.count; i++) {
            process_kill(inventory.probes[i]);
            inventory.probes[i] = NULL;
        }
        campaign->recipe.target = inventory.targets;
        campaign->recipe.driver = &inventory.drivers.items[inventory.targets->driver];
        show_device(0, inventory.targets->identity);
        code = fuzz(campaign, jobs, seconds);
    } else if (!interrupted()) {
        show_driver_problems(inventory.problems, false);
        if (has_devices)
            complain("no device matches \"%s\"; clvet devices lists them", selector);
        else
            show_no_device_advice(&inventory.drivers);
    }
    inventory_free(&inventory);
    return code;
}

static void prepare_folder(const char *folder)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        die(EXIT_USAGE, "cannot make %s: %s", folder, strerror(errno));
    if (!is_folder(folder) || access(folder, W_OK) != 0)
        die(EXIT_USAGE, "cannot write in %s: %s", folder, strerror(is_folder(folder) ? errno : ENOTDIR));
}

static int fuzz_command(int argc, char **argv)
{
    struct campaign *campaign =
        mmap(NULL, sizeof *campaign, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (campaign == MAP_FAILED)
        die(EXIT_INCOMPLETE, "out of memory");
    const char *selector = NULL, *seconds = "60", *seed = NULL, *jobs = NULL, *timeout = "20";
    const struct option_spec specs[] = {
        { "output", 'o', "DIR", "the folder for the finds", .value = &campaign->folder },
        { "device", 'd', "SEL", "a number or part of a name (default: the first device)",
          .value = &selector },
        { "seconds", 0, "N", "how long to run new programs (default 60)", .value = &seconds },
        { "seed", 0, "N", "choose the programs (default: by the clock)", .value = &seed },
        { "jobs", 'j', "N", "workers at a time (default: by cores)", .value = &jobs },
        { "timeout", 0, "SECONDS", "how long without progress is a hang (default 20)", .value = &timeout },
    };
    struct words patterns = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (!campaign->folder)
        die(EXIT_USAGE, "fuzz needs -o DIR");
    const unsigned fitting =
        MIN(host_cores(), (unsigned)MIN(host_memory_bytes() / 0x1p20 / WORKER_MIB, MAX_JOBS));
    const unsigned job_count =
        jobs ? (unsigned)parse_whole_number("--jobs", jobs, 1, MAX_JOBS) : MAX(fitting, 1);
    const uint64_t duration = parse_whole_number("--seconds", seconds, 1, UINT32_MAX);
    campaign->seed = seed ? parse_whole_number("--seed", seed, 0, UINT32_MAX)
                          : (uint32_t)random_mix((uint64_t)time(NULL) << 22 ^ getpid());
    campaign->recipe =
        (struct worker_recipe){ .arguments = (char *[]){ "run", NULL }, .timeout = parse_timeout(timeout) };
    select_tests(campaign, &patterns);
    prepare_folder(campaign->folder);

    /* No program is built twice, so these caches would only fill the disk. */
    setenv("POCL_KERNEL_CACHE", "0", 0);
    setenv("CUDA_CACHE_DISABLE", "1", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    catch_interrupts();
    const enum exit_code code = fuzz_device(campaign, selector, job_count, (double)duration);
    munmap(campaign, sizeof *campaign);
    words_free(&patterns);
    return code;
}

COMMAND(fuzz, "[PATTERN...] -o DIR", "try new generated programs, and reduce those that fail", .order = 65,
        .run = fuzz_command)
