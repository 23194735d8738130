/* clvet repro */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/reproduce.h"
#include "harness/cli/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct request {
    const char *folder, *selector;
    struct selection selection;
    struct results results;
    struct inventory inventory;
    struct failure_to_reproduce common;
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

static bool is_selected(const struct selection *selection, const char *test)
{
    for (size_t i = 0; i < selection->pattern_count; i++)
        if (pattern_selects(selection->patterns[i], test, selection->exact))
            return true;
    return !selection->pattern_count;
}

/* Drops the cases that were not asked for, and returns whether a failure is left. */
static bool narrow(struct record *record, const struct selection *selection)
{
    if (!is_selected(selection, record->test))
        return false;
    char *patterns = selected_cases(selection, record->test);
    FOR_EACH_CASE(c, record)
        if (!status_blames_driver(c->outcome.status) || !case_is_selected(patterns, c->name))
            c->outcome.status = STATUS_SKIP;
    const bool failed = record->case_count ? record_first_failure(record) != NULL
                                           : status_blames_driver(record->outcome.status) && !patterns;
    free(patterns);
    return failed;
}

static void keep_selected_failures(struct request *request)
{
    struct records *records = &request->results.records;
    size_t kept = 0;
    FOR_EACH_RECORD(record, records) {
        if (narrow(record, &request->selection))
            records->items[kept++] = record;
        else
            record_free(record);
    }
    records->count = kept;
}

/* The record's own device, or NULL. */
static const struct target *target_for(const struct request *request, const struct record *record)
{
    const char *id = json_text(results_device(&request->results, record), "id");
    for (size_t i = 0; i < request->inventory.count; i++)
        if (strcmp(json_text(request->inventory.targets[i].identity, "id"), id) == 0)
            return &request->inventory.targets[i];
    return NULL;
}

/* Keeps the failures of the devices that are here. With -d, another device may stand in for the file's. */
static bool keep_failures_here(struct request *request)
{
    struct records *records = &request->results.records;
    if (request->selector &&
        inventory_select(&request->inventory, (char *[]){ (char *)request->selector }, 1))
        return false;
    size_t kept = 0;
    FOR_EACH_RECORD(record, records)
        kept += target_for(request, record) != NULL;
    if (!kept)
        return request->selector != NULL;
    kept = 0;
    FOR_EACH_RECORD(record, records) {
        if (target_for(request, record))
            records->items[kept++] = record;
        else
            record_free(record);
    }
    records->count = kept;
    return true;
}

static struct reproduced reproduce_test(const struct request *request, struct finding_of_test test,
                                        const struct cause *cause, const char *folder)
{
    struct failure_to_reproduce failure = request->common;
    const struct target *own = target_for(request, test.record);
    failure.record = test.record;
    failure.failed_case = test.first;
    failure.cause = cause;
    failure.target = own ? own : request->inventory.targets;
    failure.driver = &request->inventory.drivers.items[failure.target->driver];
    return reproduce(&failure, folder);
}

/* Frees what it tells. A reproducer that could not be run here is handed over all the same. */
static bool tell(const char *folder, struct reproduced result)
{
    if (result.showing == SHOWN)
        printf("Wrote %s/%s, which shows the failure; README.txt beside it is the bug report.\n", folder,
               result.has_kernel ? "repro.cl" : "repro.c");
    else if (result.showing == NOT_WRITTEN)
        complain("%s: no reproducer: %s", folder, or_empty(result.problem));
    else if (result.showing == NOT_RUN)
        complain("%s/repro.c has not been run: %s", folder, result.problem);
    else
        complain("%s/repro.c does not show the failure when it is run", folder);
    fflush(stdout);
    free(result.problem);
    return result.showing == SHOWN || result.showing == NOT_RUN;
}

static bool reproduce_cause(const struct request *request, const struct cause *cause, size_t number)
{
    enum { MOST_EXAMPLES = 3 };
    char *name = make_case_name(copy_text(cause->tests->record->test));
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    char *folder = format_text("%s/%02zu-%s", request->folder, number, name);
    prepare_folder(folder);
    struct reproduced result = { NOT_WRITTEN };
    for (size_t i = 0; i < MIN(cause->test_count, (size_t)MOST_EXAMPLES) && !interrupted(); i++) {
        if (result.showing == SHOWN || result.showing == NOT_RUN)
            break;
        free(result.problem);
        empty_reproducer_folder(folder);
        result = reproduce_test(request, cause->tests[i], cause, folder);
    }
    const bool done = tell(folder, result);
    rmdir(folder); /* if it is empty */
    free(folder);
    free(name);
    return done;
}

static bool reproduce_all(const struct request *request)
{
    if (request->selection.exact) {
        const struct record *record = request->results.records.items[0];
        const struct finding_of_test test = { record, record_first_failure(record), 1 };
        return tell(request->folder, reproduce_test(request, test, NULL, request->folder));
    }
    struct causes causes = causes_gather(&request->results.records, true);
    size_t done = 0;
    for (size_t i = 0; i < causes.count && !interrupted(); i++)
        done += reproduce_cause(request, &causes.items[i], i + 1);
    printf("%zu of %zu causes have a reproducer.\n", done, causes.count);
    const bool all = done == causes.count;
    causes_free(&causes);
    return all;
}

/* One test's own name gets its reproducer in the folder itself. */
static bool names_one_test(const struct request *request)
{
    const char *pattern = request->selection.pattern_count == 1 ? request->selection.patterns[0] : "";
    const size_t length = strcspn(pattern, ":");
    FOR_EACH_RECORD(record, &request->results.records)
        if (strlen(record->test) == length && strncmp(record->test, pattern, length) == 0)
            return true;
    return false;
}

static void read_failures(struct request *request, const struct words *operands)
{
    const char *path = operands->items[0];
    request->results = results_load(path);
    request->selection =
        (struct selection){ .patterns = operands->items + 1, .pattern_count = operands->count - 1 };
    request->selection.exact = names_one_test(request);
    request->common.only_that_case = !request->selection.exact || strchr(operands->items[1], ':');
    keep_selected_failures(request);
    if (!request->results.records.count)
        die(EXIT_USAGE, "%s holds no failure%s%s", path, operands->count > 1 ? " of " : "",
            or_empty(operands->items[1]));
    if (strcmp(json_text(request->results.run, "kind"), "libclc") == 0)
        die(EXIT_USAGE, "%s is an audit of libclc, which makes no OpenCL call", path);
}

static int repro_command(int argc, char **argv)
{
    struct request request = { 0 };
    const char *timeout = NULL, *clang = NULL;
    const struct option_spec specs[] = {
        { "output", 'o', "DIR", "a new or empty folder for the reproducers", .value = &request.folder },
        { "device", 'd', "SEL", "the faulty device (default: the file's)", .value = &request.selector },
        { "timeout", 0, "SECONDS", "how long without progress is a hang (default 120)", .value = &timeout },
        { "clang", 0, "PATH", "the compiler, for a run with --via spirv or libclc", .value = &clang },
        { "all-calls", 0, NULL, "keep every call up to the failure, not only those it depends on",
          .flag = &request.common.all_calls },
    };
    struct words operands = parse_arguments(argc, argv, specs, COUNT_OF(specs)), arguments = { 0 };
    if (!operands.count || !request.folder)
        die(EXIT_USAGE, "repro needs a results file and -o DIR");
    request.common.timeout = parse_timeout(timeout);
    request.common.results = &request.results;
    request.common.arguments = &arguments;
    read_failures(&request, &operands);
    prepare_folder(request.folder);
    earlier_arguments(&request.results, &arguments);
    if (clang)
        words_add(&arguments, "--clang=%s", clang);

    catch_interrupts();
    inventory_take(&request.inventory, arguments.items, request.common.timeout);
    enum exit_code code = EXIT_INCOMPLETE;
    if (keep_failures_here(&request)) {
        code = reproduce_all(&request) ? EXIT_OK : EXIT_INCOMPLETE;
    } else if (!interrupted()) {
        show_driver_problems(request.inventory.problems, false);
        complain(
            "the test must run again, and its device is not here; choose one with -d (see clvet devices)");
        code = EXIT_NO_DEVICE;
    }
    inventory_free(&request.inventory);
    results_free(&request.results);
    words_free(&arguments);
    words_free(&operands);
    return code;
}

COMMAND(repro, "FILE [PATTERN...] -o DIR", "a reproducer and a bug report for each cause", .order = 60,
        .run = repro_command)
