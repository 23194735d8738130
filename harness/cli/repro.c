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
    const char *path, *selector, *clang;
    char *test;
    const char *case_name; /* or NULL */
    struct results results;
    const struct record *failure; /* in the file */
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

static bool is_wanted(const struct request *request, const struct record *record)
{
    if (strcmp(record->test, request->test) != 0)
        return false;
    const struct case_result *named =
        request->case_name ? record_find_case(record, request->case_name) : NULL;
    if (request->case_name)
        return named && status_blames_driver(named->outcome.status);
    return status_blames_driver(record->outcome.status) || record_first_failure(record);
}

/* The device that -d names, or else one here on which the file has the failure. */
static const struct target *choose_target(struct request *request, struct inventory *inventory)
{
    if (request->selector && inventory_select(inventory, (char *[]){ (char *)request->selector }, 1))
        return NULL;
    FOR_EACH_RECORD(record, &request->results.records) {
        const char *id = json_text(results_device(&request->results, record), "id");
        for (size_t i = 0; i < inventory->count; i++) {
            if (is_wanted(request, record) &&
                strcmp(json_text(inventory->targets[i].identity, "id"), id) == 0) {
                request->failure = record;
                return &inventory->targets[i];
            }
        }
    }
    return request->selector ? inventory->targets : NULL;
}

/* NULL after an interrupt. */
static struct record *run_traced(const struct request *request, struct process *worker,
                                 const struct target *target, struct attempt attempt)
{
    attempt_run(&attempt, worker, target, request->reproduction.timeout);
    process_kill(worker);
    struct record *record = interrupted() ? NULL : attempt.record;
    attempt.record = record ? NULL : attempt.record;
    attempt_free(&attempt);
    return record;
}

/* The case alone makes the shortest program. It may need its group's program, or the cases before it. */
static struct record *trace_failure(const struct request *request, const struct driver *driver,
                                    const struct target *target, char *const *arguments)
{
    const struct case_result *first = record_first_failure(request->failure);
    const char *name = request->case_name ? request->case_name : first ? first->name : NULL;
    const char *only = name && !starts_with(name, DIAGNOSTIC_CASE) ? name : NULL;
    const bool shared = request->failure->shared_program;
    const struct {
        bool applies, shared_program;
        const char *only_cases;
    } ways[] = { { true, false, only },
                 { shared, true, only },
                 { only && !request->case_name, shared, NULL } };
    struct record *record = NULL;
    for (size_t i = 0; i < COUNT_OF(ways) && !interrupted(); i++) {
        if (!ways[i].applies || (record && status_blames_driver(record->outcome.status)))
            continue;
        record_free(record);
        record = run_traced(request, process_start(driver, arguments), target,
                            (struct attempt){ .test = request->test,
                                              .only_cases = ways[i].only_cases,
                                              .shared_program = ways[i].shared_program,
                                              .threads = 1 });
    }
    return record;
}

static enum exit_code write_out(struct request *request, struct record *record, const cJSON *device)
{
    if (!record)
        return EXIT_INCOMPLETE;
    if (!status_blames_driver(record->outcome.status)) {
        complain("on %s, %s now gives \"%s\", so there is nothing to write. Is the environment as the file "
                 "records it?",
                 json_text(device, "name"), request->test, status_names[record->outcome.status]);
        return EXIT_INCOMPLETE;
    }
    record->why = copy_text(request->failure->why);
    if (!record->outcome.spec)
        record->outcome.spec = copy_text(request->failure->outcome.spec);
    request->reproduction.record = record;
    request->reproduction.device = device;
    const char *problem = reproduction_write(&request->reproduction);
    if (problem)
        complain("cannot write a program for this failure (%s): %s", record->outcome.message, problem);
    else
        printf("Wrote %s/repro.c; README.txt beside it says how to run it.\n", request->reproduction.folder);
    return problem ? EXIT_INCOMPLETE : EXIT_OK;
}

static enum exit_code reproduce(struct request *request)
{
    const char *folder = request->reproduction.folder;
    struct words arguments = { 0 };
    earlier_arguments(&request->results, &arguments);
    if (request->clang)
        words_add(&arguments, "--clang=%s", request->clang);
    words_add(&arguments, "--reproduce-in=%s", folder);
    struct inventory inventory;
    inventory_take(&inventory, arguments.items, request->reproduction.timeout);
    const struct target *target = choose_target(request, &inventory);
    enum exit_code code = EXIT_NO_DEVICE;
    if (target) {
        struct record *record =
            trace_failure(request, &inventory.drivers.items[target->driver], target, arguments.items);
        code = write_out(request, record, target->identity);
        record_free(record);
    } else if (interrupted()) {
        code = EXIT_INCOMPLETE;
    } else {
        show_driver_problems(inventory.problems, false);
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
    char *rest = format_text("%s", operands.items[1]);
    request.test = strsep(&rest, ":");
    request.case_name = rest;
    request.results = results_load(request.path);
    FOR_EACH_RECORD(record, &request.results.records)
        if (!request.failure && is_wanted(&request, record))
            request.failure = record;
    if (!request.failure)
        die(EXIT_USAGE, "%s holds no failure of %s", request.path, operands.items[1]);
    if (is_driver_record(request.test))
        die(EXIT_USAGE,
            "%s is no test, so it has no calls to write down; its record's \"rerun\" shows it again",
            request.test);
    if (strcmp(json_text(request.results.run, "kind"), "libclc") == 0)
        die(EXIT_USAGE, "%s is an audit of libclc, which makes no OpenCL call", request.path);
    prepare_folder(request.reproduction.folder);

    catch_interrupts();
    enum exit_code code = reproduce(&request);
    results_free(&request.results);
    free(request.test);
    words_free(&operands);
    return code;
}

COMMAND(repro, "FILE TEST -o DIR", "a stand-alone C program that shows one failure", .order = 60,
        .run = repro_command)
