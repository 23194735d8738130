/* clvet run, clvet bench, and the workers that they start. */
#include "harness/cli/command.h"
#include "harness/cli/conclude.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"
#include "harness/runner/foreground.h"
#include "harness/runner/supervisor.h"
#include "harness/runner/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct invocation {
    struct run_options options;
    struct plan plan;
    struct gate gate;
    struct words worker_arguments;
    struct inventory inventory;
    struct journal journal;
    struct results results;
    double started;
};

static void read_filters(struct filter *filter, const struct words *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *error = filter_read(filter, paths->items[i]);
        if (error)
            die(EXIT_USAGE, "%s", error);
    }
}

static void note_stale_entries(const struct baseline *baseline)
{
    enum { MOST_NOTES = 10 };
    size_t notes = 0;
    for (size_t i = 0; i < baseline->count && notes < MOST_NOTES; i++) {
        const struct baseline_entry *entry = &baseline->entries[i];
        if (!is_driver_record(entry->test) && !catalog_find(entry->test, false) &&
            !catalog_find(entry->test, true)) {
            complain("%s:%zu: note: no test is named %s", baseline->lines.path, entry->line + 1, entry->test);
            notes++;
        }
    }
}

/* All that can be wrong with the command line and its files shows here, before any driver is loaded. */
static void prepare(struct invocation *s)
{
    const struct run_options *options = &s->options;
    s->plan = run_options_plan(options);
    if (options->failed_path && !s->plan.count && !options->selection.shard_count)
        die(EXIT_USAGE, "none of the tests that failed in %s is selected here", options->failed_path);
    const char *lack = route_problem(&options->settings.route);
    if (lack)
        die(EXIT_USAGE, "%s", lack);
    s->results = run_options_results(options);
    run_arguments(s->results.run, &s->worker_arguments);
    s->gate = (struct gate){ .baseline_path = options->baselines.count ? options->baselines.items[0] : NULL,
                             .update_baseline = options->update_baseline,
                             .strict_skips = options->strict_skips,
                             .allow_flaky = options->allow_flaky };
    struct words inputs = run_options_inputs(options);
    check_outputs(&options->outputs, &inputs);
    words_free(&inputs);
    read_filters(&s->gate.skips, &options->skips);
    read_filters(&s->gate.flakes, &options->flakes);
    gate_open(&s->gate, s->results.run);
    note_stale_entries(&s->gate.baseline);
    if (s->gate.likeness == OTHER_PROCESSOR)
        printf("note: %s is of another processor, so a pass is not held against it, and a count may be a "
               "third larger\n",
               s->gate.baseline_path);
    else if (s->gate.likeness != SAME_INPUTS)
        printf("note: %s is of another level, seed, route or options, so a pass is not held against it, and "
               "its counts are only bounds\n",
               s->gate.baseline_path);
}

/* The devices of those failures that are here. A rebuilt driver may have another id, so none means any. */
static void prefer_failed_devices(struct invocation *s)
{
    const struct words *ids = &s->options.failed.device_ids;
    for (size_t i = 0; i < s->inventory.count; i++)
        for (size_t k = 0; k < ids->count; k++)
            if (strcmp(json_text(s->inventory.targets[i].identity, "id"), ids->items[k]) == 0)
                words_add(&s->options.devices, "%s", ids->items[k]);
}

static bool choose_devices(struct invocation *s)
{
    struct inventory *inventory = &s->inventory;
    inventory_take(inventory, s->worker_arguments.items, s->options.timeout);
    if (!s->options.devices.count)
        prefer_failed_devices(s);
    const char *unmatched = inventory_select(inventory, s->options.devices.items, s->options.devices.count);
    cJSON_Delete(s->results.driver_problems);
    s->results.driver_problems = cJSON_Duplicate(inventory->problems, true);
    if (interrupted())
        return false;
    for (size_t i = 0; i < inventory->count && !s->options.quiet; i++)
        show_device(i, inventory->targets[i].identity);
    show_driver_problems(inventory->problems, s->options.quiet && inventory->count && !unmatched);
    if (!inventory->count)
        show_no_device_advice(&inventory->drivers);
    else if (unmatched)
        complain("no device matches \"%s\"", unmatched);
    if (!inventory->count || unmatched)
        return false;
    for (size_t i = 0; i < inventory->count; i++)
        cJSON_AddItemToArray(s->results.devices, cJSON_Duplicate(inventory->targets[i].identity, true));
    return true;
}

/* The one case that is news, or NULL. */
static const char *sole_new_case(const struct record *record)
{
    const char *name = NULL;
    FOR_EACH_CASE(c, record) {
        if (c->outcome.status == STATUS_SKIP || c->known)
            continue;
        if (name || strcmp(c->name, MAIN_CASE) == 0 || starts_with(c->name, DIAGNOSTIC_CASE))
            return NULL;
        name = c->name;
    }
    return is_driver_record(record->test) ? NULL : name;
}

static char *rerun_line(const struct invocation *s, const struct record *record,
                        const struct test_definition *test)
{
    const char *name = sole_new_case(record);
    struct words command = { 0 };
    words_add(&command, "clvet");
    words_add(&command, "%s", s->worker_arguments.items[0]);
    words_add(&command, "%s%s%s", test->name, name ? ":" : "", or_empty(name));
    words_add(&command, "--exact");
    words_add(&command, "-d");
    words_add(&command, "%s", json_text(results_device(&s->results, record), "id"));
    for (size_t i = 1; i < s->worker_arguments.count; i++)
        words_add(&command, "%s", s->worker_arguments.items[i]);
    if (record->shared_program)
        words_add(&command, "--shared-programs");
    char *line = words_quote(&command);
    words_free(&command);
    return line;
}

static void on_record(void *context, struct record *record, const struct test_definition *test,
                      const struct progress *progress)
{
    const struct invocation *s = context;
    /* The record of anything but a plain pass or skip is a bug report. */
    if (record->outcome.status > STATUS_SKIP || record_is_unexpected(record)) {
        record->rerun = rerun_line(s, record, test);
        if (!is_driver_record(record->test)) {
            record->why = copy_text(test->why);
            record->outcome.spec = record->outcome.spec ? record->outcome.spec : copy_text(test->spec);
        }
    } else {
        record->shared_program = false;
    }
    if (!s->options.quiet || record_is_unexpected(record))
        show_record(&s->results, record, progress);
}

static void on_tick(void *context, const struct progress *progress)
{
    const struct invocation *s = context;
    if (!s->options.quiet)
        show_progress(progress, monotonic_seconds() - s->started);
}

static bool run_tests(struct invocation *s)
{
    const struct run_options *options = &s->options;
    journal_open(&s->journal, options->outputs.json, &s->results, options->resume);
    if (s->results.records.count)
        printf("resuming after %zu results\n", s->results.records.count);
    fflush(stdout);
    const struct run run = {
        .plan = &s->plan,
        .selection = &options->selection,
        .inventory = &s->inventory,
        .worker_arguments = s->worker_arguments.items,
        .jobs = options->settings.benchmark ? 1 : options->jobs,
        .timeout = options->timeout,
        .processes = options->settings.benchmark ? options->settings.repeat : 1,
        .max_fails = options->max_fails,
        .rerun = !options->no_rerun && !options->foreground,
        .shared_programs = options->shared_programs,
        .gate = &s->gate,
        .journal = &s->journal,
        .results = &s->results,
        .on_record = on_record,
        .on_tick = on_tick,
        .context = s,
    };
    const bool complete = options->foreground ? run_in_foreground(&run, &options->settings) : supervise(&run);
    hide_progress();
    if (!complete && options->max_fails && !interrupted() && !s->journal.broken)
        cJSON_AddTrueToObject(s->results.run, "reached_max_fails");
    return complete;
}

static bool lost_a_device(const struct results *results)
{
    FOR_EACH_RECORD(record, &results->records)
        if (record->device_lost)
            return true;
    return false;
}

static enum exit_code carry_out(struct invocation *s)
{
    bool has_devices = choose_devices(s);
    if (has_devices && s->gate.baseline_path && s->inventory.count > 1) {
        complain("a baseline belongs to one device, and there are %zu; choose one with -d",
                 s->inventory.count);
        return EXIT_USAGE;
    }
    if (has_devices && s->options.foreground && s->inventory.count > 1) {
        complain("--foreground runs on one device, and there are %zu; choose one with -d",
                 s->inventory.count);
        return EXIT_USAGE;
    }
    if (has_devices)
        gate_check_device(&s->gate, s->results.devices->child);
    bool complete = has_devices ? run_tests(s) : !interrupted();
    cJSON *run = s->results.run;
    json_set(run, "complete", cJSON_CreateBool(complete));
    json_set_seconds(run, s->journal.earlier_seconds + monotonic_seconds() - s->started);
    enum exit_code problem = conclude(&s->results, &s->gate, &s->options.outputs);
    bool resumable = !complete || problem == EXIT_INCOMPLETE || lost_a_device(&s->results);
    if (resumable && s->journal.path)
        printf("The same command with --resume continues it.\n");
    journal_close(&s->journal, !resumable);
    return problem ? problem : results_exit_code(&s->results);
}

static int run_command(int argc, char **argv)
{
    struct invocation s = { .started = monotonic_seconds() };
    run_options_parse(&s.options, argc, argv);
    if (s.options.failed_path && !s.options.failed.tests.count) {
        printf("No test failed in %s.\n", s.options.failed_path);
        run_options_free(&s.options);
        return EXIT_OK;
    }
    prepare(&s);
    if (s.options.foreground) /* Ctrl-C must end a test that hangs */
        processes_start_by_path();
    else
        catch_interrupts();
    enum exit_code code = carry_out(&s);

    inventory_free(&s.inventory);
    results_free(&s.results);
    words_free(&s.worker_arguments);
    gate_close(&s.gate);
    free(s.plan.tests);
    run_options_free(&s.options);
    return code;
}

/* clvet worker LIBRARY run|bench [OPTION...], with an empty LIBRARY where the loader chooses. */
static int worker_command(int argc, char **argv)
{
    if (argc < 3 || !command_find(argv[2]))
        die(EXIT_USAGE, "a worker is started by clvet itself");
    struct run_options options;
    run_options_parse(&options, argc - 2, argv + 2);
    worker_main(&options.settings, *argv[1] ? argv[1] : NULL);
}

COMMAND(run, "[PATTERN...]", "conformance; the default level is standard", .order = 30, .run = run_command)
COMMAND(bench, "[PATTERN...]", "benchmarks, each with its output checked", .order = 40, .run = run_command)
COMMAND(worker, .run = worker_command)
