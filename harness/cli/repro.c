/* clvet repro */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"
#include "harness/repro/program.h"
#include "harness/results/results.h"
#include "harness/runner/attempt.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct request {
    const char *path, *test, *selector, *clang;
    cJSON *results;
    struct reproduction reproduction;
};

static void prepare_folder(const char *folder)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        die(EXIT_USAGE, "cannot make %s: %s", folder, strerror(errno));
    DIR *listing = access(folder, W_OK) == 0 ? opendir(folder) : NULL;
    if (!listing)
        die(EXIT_USAGE, "cannot write in %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            die(EXIT_USAGE, "%s is not empty", folder);
    closedir(listing);
}

/* The next record, from `record` on, in which the test failed. */
static const cJSON *next_failure(const cJSON *record, const char *test)
{
    while (record &&
           (strcmp(json_text(record, "test"), test) != 0 || !status_blames_driver(record_status(record))))
        record = record->next;
    return record;
}

/* The device that -d names, or else one here on which the file has the failure. */
static const struct target *choose_target(const struct request *request, struct inventory *inventory)
{
    if (request->selector)
        return inventory_select(inventory, (char *[]){ (char *)request->selector }, 1) ? NULL
                                                                                       : inventory->targets;
    const cJSON *record = json_member(request->results, "results")->child;
    for (; (record = next_failure(record, request->test)); record = record->next)
        for (const struct target *target = inventory->targets; target < inventory->targets + inventory->count;
             target++)
            if (strcmp(json_text(target->identity, "id"),
                       json_text(results_device(request->results, record), "id")) == 0)
                return target;
    return NULL;
}

/* NULL after an interrupt. */
static cJSON *run_traced(const struct request *request, struct process *worker, const struct target *target)
{
    struct attempt attempt = { .test = request->test, .threads = 1 };
    attempt_start(&attempt, worker, target);
    while (!interrupted() &&
           attempt_follow(&attempt, worker, request->reproduction.timeout) == ATTEMPT_RUNNING)
        processes_wait(&worker, 1);
    return attempt.record;
}

static enum exit_code write_out(struct request *request, cJSON *record, const cJSON *device)
{
    if (!record)
        return EXIT_INCOMPLETE;
    if (!status_blames_driver(record_status(record))) {
        complain("on %s, %s now gives \"%s\", so there is nothing to write. Is the environment as the file "
                 "records it?",
                 json_text(device, "name"), request->test, json_text(record, "status"));
        return EXIT_INCOMPLETE;
    }
    const cJSON *old = next_failure(json_member(request->results, "results")->child, request->test);
    json_set_text(record, "why", "%s", json_text(old, "why"));
    if (!json_member(record, "spec"))
        json_set_text(record, "spec", "%s", json_text(old, "spec"));
    request->reproduction.record = record;
    request->reproduction.device = device;
    const char *problem = reproduction_write(&request->reproduction);
    if (problem)
        complain("cannot write a program for this failure (%s): %s", json_text(record, "message"), problem);
    else
        printf("Wrote %s/repro.c; README.txt beside it says how to run it.\n", request->reproduction.folder);
    return problem ? EXIT_INCOMPLETE : EXIT_OK;
}

/* The file may be a stranger's, so it may choose the test's inputs but no program to run. */
static void keep_input_options(cJSON *run)
{
    const cJSON *recorded = json_member(run, "options");
    cJSON *kept = cJSON_CreateObject();
    size_t count;
    const struct suite_option *const *known = suite_options(&count);
    for (size_t i = 0; i <= count; i++) {
        const char *name = i < count ? known[i]->name : "libclc";
        if (*json_text(recorded, name))
            json_set_text(kept, name, "%s", json_text(recorded, name));
    }
    json_set(run, "options", kept);
}

static enum exit_code reproduce(struct request *request)
{
    const char *folder = request->reproduction.folder;
    struct words arguments = { 0 };
    cJSON *run = json_member(request->results, "run");
    keep_input_options(run);
    run_arguments(run, &arguments);
    if (request->clang)
        words_add(&arguments, "--clang=%s", request->clang);
    words_add(&arguments, "--reproduce-in=%s", folder);
    struct inventory inventory;
    inventory_take(&inventory, arguments.items, request->reproduction.timeout);
    const struct target *target = choose_target(request, &inventory);
    enum exit_code code = EXIT_NO_DEVICE;
    if (target) {
        struct process *worker = process_start(&inventory.drivers.items[target->driver], arguments.items);
        cJSON *record = run_traced(request, worker, target);
        process_kill(worker);
        code = write_out(request, record, target->identity);
        cJSON_Delete(record);
    } else if (interrupted()) {
        code = EXIT_INCOMPLETE;
    } else {
        show_driver_problems(inventory.problems);
        complain(
            "the test must run again, and its device is not here; choose one with -d (see clvet devices)");
    }
    inventory_free(&inventory);
    words_free(&arguments);
    reproduction_remove_trace(folder);
    return code;
}

static int repro_command(int argc, char **argv)
{
    struct request request = { 0 };
    const char *timeout = NULL;
    const struct option_spec specs[] = {
        { "output", 'o', "DIR", "a new or empty folder for the program",
          .value = &request.reproduction.folder },
        { "device", 'd', "SEL", "the faulty device (default: the file's)", .value = &request.selector },
        { "timeout", 0, "SECONDS", "how long without progress is a hang (default 120)", .value = &timeout },
        { "clang", 0, "PATH", "the compiler, for a run with --via spirv or libclc", .value = &request.clang },
        { "all-calls", 0, NULL, "keep every call up to the failure, not only those it depends on",
          .flag = &request.reproduction.all_calls },
    };
    struct words operands = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (operands.count != 2 || !request.reproduction.folder)
        die(EXIT_USAGE, "repro needs a results file, a test's name and -o DIR");
    request.reproduction.timeout = parse_timeout(timeout);
    request.path = operands.items[0];
    request.test = operands.items[1];
    request.results = results_load(request.path);
    if (!next_failure(json_member(request.results, "results")->child, request.test))
        die(EXIT_USAGE, "%s holds no failure of %s", request.path, request.test);
    if (strcmp(json_text(json_member(request.results, "run"), "kind"), "libclc") == 0)
        die(EXIT_USAGE, "%s is an audit of libclc, which makes no OpenCL call", request.path);
    prepare_folder(request.reproduction.folder);

    catch_interrupts();
    enum exit_code code = reproduce(&request);
    cJSON_Delete(request.results);
    words_free(&operands);
    return code;
}

COMMAND(repro, "FILE TEST -o DIR", "a stand-alone C program that shows one failure", .order = 60,
        .run = repro_command)
