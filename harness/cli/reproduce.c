#include "harness/cli/reproduce.h"

#include "harness/base/output.h"
#include "harness/device/build_tool.h"
#include "harness/device/vendors.h"
#include "harness/repro/bundle.h"
#include "harness/repro/program.h"
#include "harness/repro/trace.h"
#include "harness/runner/attempt.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void remove_file(const char *folder, const char *name)
{
    char *path = format_text("%s/%s", folder, name);
    unlink(path);
    free(path);
}

void empty_reproducer_folder(const char *folder)
{
    static const char *const names[] = { "repro.c", "inputs.bin", "README.txt", TRACE_KERNEL };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        remove_file(folder, names[i]);
}

/* Takes `option` over, which the worker gets besides the run's. */
static struct record *run_in_worker(const struct failure_to_reproduce *f, struct attempt attempt,
                                    char *option)
{
    struct words arguments = { 0 };
    for (size_t i = 0; i < f->arguments->count; i++)
        words_add(&arguments, "%s", f->arguments->items[i]);
    words_add(&arguments, "%s", option);
    struct process *worker = process_start(f->driver, arguments.items);
    attempt.threads = 1;
    attempt_run(&attempt, worker, f->target, f->timeout);
    process_kill(worker);
    struct record *record = attempt.record;
    attempt.record = NULL;
    attempt_free(&attempt);
    words_free(&arguments);
    free(option);
    return record;
}

static bool fails(const struct record *record)
{
    return record && status_blames_driver(record->outcome.status);
}

/* The case alone makes the shortest program. It may need its group's program, or the cases before it. */
static struct record *trace_failure(const struct failure_to_reproduce *f, const char *folder)
{
    const bool of_driver = is_driver_record(f->record->test), shared = f->record->shared_program;
    const char *name = f->failed_case && !of_driver ? f->failed_case->name : NULL;
    const char *only = name && !starts_with(name, DIAGNOSTIC_CASE) ? name : NULL;
    const struct {
        bool applies, shared_program;
        const char *only_cases;
    } ways[] = { { !of_driver, false, only },
                 { shared, true, only },
                 { only && !f->only_that_case, shared, NULL } };
    char *test = record_rerun_test(f->record);
    cJSON *fatal = cJSON_CreateObject(); /* other cases that would end the worker first */
    FOR_EACH_CASE(c, f->record)
        if (only && (c->outcome.kind == KIND_CRASH || c->outcome.kind == KIND_HANG) &&
            strcmp(c->name, only) != 0 && strcmp(c->name, MAIN_CASE) != 0)
            json_set(fatal, c->name, cJSON_CreateFalse());
    struct record *record = NULL;
    for (size_t i = 0; i < COUNT_OF(ways) && test && !interrupted() && !fails(record); i++) {
        if (!ways[i].applies)
            continue;
        record_free(record);
        remove_file(folder, TRACE_KERNEL);
        const struct attempt attempt = { .test = test,
                                         .earlier_cases = fatal,
                                         .only_cases = ways[i].only_cases,
                                         .shared_program = ways[i].shared_program };
        record = run_in_worker(f, attempt, format_text("--reproduce-in=%s", folder));
    }
    cJSON_Delete(fatal);
    free(test);
    return record;
}

static void print_text(FILE *out, const void *text)
{
    fputs(text, out);
}

static void reduce_kernel(const struct failure_to_reproduce *f, const char *folder,
                          const struct record *record)
{
    const struct test_definition *test = catalog_find(record->test, false);
    const struct case_result *failed = record_first_failure(record);
    if (!test || !test->reduce || !failed)
        return;
    const struct worker_recipe recipe = { f->driver, f->target, f->arguments->items, f->timeout };
    char *text = test->reduce(test, failed->name, &recipe), *path = format_text("%s/" TRACE_KERNEL, folder);
    if (text)
        output_replace(path, print_text, text);
    free(path);
    free(text);
}

/* A file that does not fail in the same way is removed. */
static enum showing try_kernel(const struct failure_to_reproduce *f, const char *folder,
                               enum failure_kind kind)
{
    char *path = format_text("%s/" TRACE_KERNEL, folder);
    struct record *record =
        access(path, F_OK) == 0
            ? run_in_worker(f, (struct attempt){ .test = "file/repro" }, format_text("--tests=%s", path))
            : NULL;
    const bool shown = fails(record) && record->outcome.kind == kind;
    if (!shown)
        unlink(path);
    record_free(record);
    free(path);
    return shown ? SHOWN : NOT_WRITTEN;
}

/* The reproducer prints its verdict last. */
static enum showing run_program(const struct failure_to_reproduce *f, const char *program, char **output)
{
    static const char script[] = "\"$0\" 2>&1 >/dev/null | tail -n 12";
    char *vendors = vendors_folder_make(f->driver->library);
    vendors_folder_use(vendors); /* workers set their own */
    struct words command = { 0 };
    const char *words[] = { "sh", "-c", script, program };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words_add(&command, "%s", words[i]);
    struct tool_output run = tool_run(&command, NULL, 0);
    vendors_folder_remove(vendors);
    set_text(output, "%s", run.data);
    const bool shown = strstr(run.data, "WRONG\n") != NULL;
    tool_output_free(&run);
    return shown ? SHOWN : NOT_SHOWN;
}

static enum showing try_program(const struct failure_to_reproduce *f, const char *folder, char **output)
{
    char *program = format_text("%s%s/repro", *folder == '/' ? "" : "./", folder);
    struct words command = { 0 };
    words_split(&command, "cc -o");
    words_add(&command, "%s", program);
    words_add(&command, "%s.c", program);
    words_split(&command, "-lOpenCL -pthread");
    struct tool_output compiler = tool_run(&command, NULL, 0);
    enum showing showing = NOT_SHOWN;
    if (!compiler.problem) {
        showing = run_program(f, program, output);
    } else if (!compiler.started || strstr(compiler.problem, "CL/cl.h") ||
               strstr(compiler.problem, "-lOpenCL")) {
        showing = NOT_RUN;
        set_text(output, "it needs cc and the OpenCL headers, and %s", compiler.problem);
    } else {
        set_text(output, "%s", compiler.problem);
    }
    tool_output_free(&compiler);
    unlink(program);
    free(program);
    return showing;
}

/* First with only the calls that the failure seems to depend on. */
static enum showing write_program(const struct failure_to_reproduce *f, const char *folder,
                                  const struct record *record, char **output)
{
    enum showing showing = NOT_WRITTEN;
    for (int all_calls = f->all_calls; all_calls <= 1 && !interrupted(); all_calls++) {
        const char *problem = reproduction_write(
            &(struct reproduction){ folder, record, f->target->identity, f->timeout, all_calls });
        if (problem) {
            if (showing == NOT_WRITTEN)
                set_text(output, "%s", problem);
            break;
        }
        bundle_program(folder);
        if ((showing = try_program(f, folder, output)) != NOT_SHOWN)
            break;
    }
    return showing;
}

struct reproduced reproduce(const struct failure_to_reproduce *f, const char *folder)
{
    struct record *record = trace_failure(f, folder);
    struct reproduced result = { NOT_WRITTEN };
    if (fails(record) && !interrupted()) {
        record->why = copy_text(f->record->why);
        if (!record->outcome.spec)
            record->outcome.spec = copy_text(f->record->outcome.spec);
        struct bug_report report = { folder, record, f->target->identity, f->results->run,
                                     .cause = f->cause };
        reduce_kernel(f, folder, record);
        report.kernel = try_kernel(f, folder, record->outcome.kind);
        report.program = write_program(f, folder, record, &result.problem);
        report.output = result.problem;
        bug_report_write(&report);
        result.showing = MAX(report.kernel, report.program);
        result.has_kernel = report.kernel == SHOWN;
    } else {
        remove_file(folder, TRACE_KERNEL);
        if (record)
            set_text(
                &result.problem, "on %s, %s now gives \"%s\". Is the environment as the file records it?",
                json_text(f->target->identity, "name"), record->test, status_names[record->outcome.status]);
        else
            set_text(&result.problem, "it happens outside any test; its record's \"rerun\" shows it again");
    }
    reproduction_remove_trace(folder);
    record_free(record);
    return result;
}
