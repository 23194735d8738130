/* clvet libclc: each target of a libclc package becomes a device in an ordinary results file. */
#include "harness/cli/command.h"
#include "harness/base/text.h"
#include "harness/cli/arguments.h"
#include "harness/cli/conclude.h"
#include "harness/device/build.h"
#include "harness/results/host.h"
#include "harness/results/results.h"
#include "harness/runner/process.h"
#include "libclc/audit.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_JOBS = 256 };

struct options {
    struct words folders, devices;
    struct outputs outputs;
    const char *clang, *baseline, *jobs;
    bool update_baseline;
};

struct job {
    const struct libclc_target *target;
    char *baseline_path;
    struct gate gate;
    struct libclc_audit audit;
};

struct work {
    struct libclc_package package;
    struct audit_tools tools;
    struct job *jobs;
    size_t count;
    atomic_size_t next;
};

static struct options parse(int argc, char **argv)
{
    struct options o = { 0 };
    /* clang-format off */
    const struct option_spec specs[] = {
        { "device", 'd', "SEL", "a target's number, name or part of it; may be repeated (default: all)", .list = &o.devices },
        { "output", 'o', "FILE", "write the results as JSON", .value = &o.outputs.json },
        { "junit", 0, "FILE", "write the results as JUnit XML", .value = &o.outputs.junit },
        { "jobs", 'j', "N", "targets at a time (default: the cores)", .value = &o.jobs },
        { "baseline", 0, "PATH", "what is known to be lacking: a file for one target, or a folder/ for all", .value = &o.baseline },
        { "update-baseline", 0, NULL, "rewrite the baseline to match this run", .flag = &o.update_baseline },
        { "clang", 0, "PATH", "the clang to audit with (default: the one that matches the files)", .value = &o.clang },
    };
    /* clang-format on */
    o.folders = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (o.folders.count > 1)
        die(EXIT_USAGE, "libclc takes one folder, not %zu", o.folders.count);
    return o;
}

/* ---- Choosing targets ---- */

/* A whole name or id selects that target alone: "nvptx64--" is also the start of another's name. */
static bool selects(const char *selector, const struct libclc_package *package, size_t index)
{
    char *end;
    unsigned long number = strtoul(selector, &end, 10);
    if (!*end)
        return end != selector && number == index;
    if (starts_with(selector, "libclc-"))
        selector += strlen("libclc-");
    for (size_t i = 0; i < package->count; i++)
        if (strcasecmp(selector, package->targets[i].name) == 0)
            return i == index;
    return strcasestr(package->targets[index].name, selector) != NULL;
}

static void choose_targets(struct work *work, const struct words *selectors)
{
    const struct libclc_package *package = &work->package;
    bool *chosen = allocate(package->count, sizeof *chosen);
    for (size_t s = 0; s < selectors->count; s++) {
        bool matched = false;
        for (size_t i = 0; i < package->count; i++)
            if (selects(selectors->items[s], package, i))
                matched = chosen[i] = true;
        if (!matched)
            die(EXIT_NO_DEVICE, "no target in %s matches \"%s\"", package->folder, selectors->items[s]);
    }
    work->jobs = allocate(package->count, sizeof *work->jobs);
    for (size_t i = 0; i < package->count; i++)
        if (chosen[i] || !selectors->count)
            work->jobs[work->count++].target = &package->targets[i];
    free(chosen);
}

/* ---- Baselines ---- */

static bool names_folder(const char *path)
{
    return path && *path && (path[strlen(path) - 1] == '/' || is_folder(path));
}

static char *baseline_in(const char *folder, const struct libclc_target *target)
{
    return format_text("%s%s%s.csv", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", target->name);
}

/* A target that has a baseline and no file has been lost, and must fail rather than vanish. */
static void expect_baselined_targets(struct libclc_package *package, const char *folder)
{
    struct words files = folder_entries(folder);
    for (size_t i = 0; i < files.count; i++) {
        char *extension = strrchr(files.items[i], '.');
        if (extension && strcmp(extension, ".csv") == 0) {
            *extension = '\0';
            libclc_package_expect(package, files.items[i]);
        }
    }
    words_free(&files);
}

static void open_gates(struct work *work, const struct options *options, const cJSON *run)
{
    const char *baseline = options->baseline;
    bool folder = names_folder(baseline);
    if (baseline && !folder && work->count > 1)
        die(EXIT_USAGE,
            "a baseline file belongs to one target, and there are %zu; choose one with -d, or name a "
            "folder, like --baseline known/",
            work->count);
    if (folder && options->update_baseline && mkdir(baseline, 0777) != 0 && errno != EEXIST)
        die(EXIT_USAGE, "cannot create %s: %s", baseline, strerror(errno));

    struct words inputs = { 0 };
    for (struct job *job = work->jobs; job < work->jobs + work->count; job++) {
        job->baseline_path = folder ? baseline_in(baseline, job->target) : NULL;
        /* An optional builtin that goes missing becomes a skip, so skips are held to the baseline too. */
        job->gate = (struct gate){ .baseline_path = folder ? job->baseline_path : baseline,
                                   .update_baseline = options->update_baseline,
                                   .strict_skips = baseline != NULL };
        if (baseline)
            words_add(&inputs, "%s", job->gate.baseline_path);
        gate_open(&job->gate, run);
        cJSON *device = libclc_device(job->target);
        gate_check_device(&job->gate, device);
        cJSON_Delete(device);
    }
    check_outputs(&options->outputs, &inputs);
    words_free(&inputs);
}

/* ---- The audit ---- */

static void *take_jobs(void *argument)
{
    struct work *work = argument;
    for (size_t i; !interrupted() && (i = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->jobs[i].audit = libclc_audit(&work->package, work->jobs[i].target, &work->tools);
    return NULL;
}

static void audit_all(struct work *work, size_t thread_count)
{
    pthread_t threads[MAX_JOBS];
    size_t started = 0;
    while (started + 1 < MIN(thread_count, work->count) &&
           pthread_create(&threads[started], NULL, take_jobs, work) == 0)
        started++;
    take_jobs(work);
    while (started)
        pthread_join(threads[--started], NULL);
    if (interrupted()) /* the signal may have ended a tool too, which says nothing of its file */
        die(EXIT_INCOMPLETE, "the audit was interrupted; nothing was written");
}

/* Judges the job's records by its baseline and moves them into `results`. False if an update failed. */
static bool collect(struct job *job, struct results *results)
{
    struct results alone = { .run = results->run,
                             .devices = cJSON_CreateArray(),
                             .records = job->audit.records };
    cJSON_AddItemReferenceToArray(alone.devices, job->audit.device);
    records_sort(&alone.records);
    bool written = gate_finish(&job->gate, &alone);

    FOR_EACH_RECORD(record, &alone.records)
        records_add(&results->records, record)->device = (size_t)cJSON_GetArraySize(results->devices);
    cJSON_AddItemToArray(results->devices, job->audit.device);
    cJSON_Delete(alone.devices);
    free(alone.records.items);
    gate_close(&job->gate);
    free(job->baseline_path);
    return written;
}

static int libclc_command(int argc, char **argv)
{
    double started = monotonic_seconds();
    struct options options = parse(argc, argv);
    size_t threads =
        options.jobs ? parse_whole_number("--jobs", options.jobs, 1, MAX_JOBS) : MIN(host_cores(), MAX_JOBS);

    struct results results = results_new("libclc", level_names[LEVEL_STANDARD], via_names[VIA_LIBCLC], 0);
    cJSON *run = results.run;
    struct work work = { 0 };
    libclc_package_open(&work.package, options.folders.count ? options.folders.items[0] : NULL);
    if (names_folder(options.baseline))
        expect_baselined_targets(&work.package, options.baseline);
    choose_targets(&work, &options.devices);
    audit_tools_find(&work.tools, &work.package, options.clang);
    open_gates(&work, &options, run);
    json_set_text(cJSON_AddObjectToObject(run, "options"), "clang", "%s", work.tools.clang.path);

    catch_interrupts();
    audit_all(&work, threads);
    json_set(run, "complete", cJSON_CreateTrue());
    json_set_seconds(run, monotonic_seconds() - started);
    bool written = true;
    for (size_t i = 0; i < work.count; i++)
        written = collect(&work.jobs[i], &results) && written;
    enum exit_code code = conclude(&results, NULL, &options.outputs);
    code = !written ? EXIT_INCOMPLETE : code ? code : results_exit_code(&results);

    results_free(&results);
    free(work.jobs);
    audit_tools_free(&work.tools);
    libclc_package_free(&work.package);
    words_free(&options.folders);
    words_free(&options.devices);
    return code;
}

COMMAND(libclc, "[DIR]", "audit a libclc package; needs no device", .order = 50, .run = libclc_command)
