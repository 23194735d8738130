/* clvet run, clvet bench, and the workers that they start. */
#include "harness/cli/command.h"
#include "harness/cli/conclude.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"
#include "harness/runner/supervisor.h"
#include "harness/runner/worker.h"

#include <stdio.h>
#include <stdlib.h>

struct sitting {
    struct run_options options;
    struct plan plan;
    struct gate gate;
    struct words worker_arguments;
    struct inventory inventory;
    struct journal journal;
    cJSON *results;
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
        if (!catalog_find(entry->name, false) && !catalog_find(entry->name, true)) {
            complain("%s:%zu: note: no test is named %s", baseline->lines.path, entry->line + 1, entry->name);
            notes++;
        }
    }
}

/* All that can be wrong with the command line and its files shows here, before any driver is loaded. */
static void prepare(struct sitting *s)
{
    const struct run_options *options = &s->options;
    s->plan = run_options_plan(options);
    const char *lack = route_problem(&options->settings.route);
    if (lack)
        die(EXIT_USAGE, "%s", lack);
    s->results = run_options_results(options);
    run_arguments(json_member(s->results, "run"), &s->worker_arguments);
    s->gate = (struct gate){ .baseline_path = options->baselines.count ? options->baselines.items[0] : NULL,
                             .update_baseline = options->update_baseline,
                             .strict_skips = options->strict_skips };
    read_filters(&s->gate.skips, &options->skips);
    read_filters(&s->gate.flakes, &options->flakes);
    gate_open(&s->gate, json_member(s->results, "run"));
    check_outputs(options->output, options->junit, s->gate.baseline_path);
    note_stale_entries(&s->gate.baseline);
    if (s->gate.baseline.other_conditions)
        printf("note: %s is of another level, seed or route, so a pass is not held against it\n",
               s->gate.baseline_path);
}

static bool choose_devices(struct sitting *s)
{
    struct inventory *inventory = &s->inventory;
    inventory_take(inventory, s->worker_arguments.items, s->options.timeout);
    const char *unmatched = inventory_select(inventory, s->options.devices.items, s->options.devices.count);
    json_set(s->results, "driver_problems", cJSON_Duplicate(inventory->problems, true));
    if (interrupted())
        return false;
    for (size_t i = 0; i < inventory->count; i++)
        show_device(i, inventory->targets[i].identity);
    show_driver_problems(inventory->problems);
    if (!inventory->count)
        show_no_device_advice(&inventory->drivers);
    else if (unmatched)
        complain("no device matches \"%s\"", unmatched);
    if (!inventory->count || unmatched)
        return false;
    for (size_t i = 0; i < inventory->count; i++)
        cJSON_AddItemToArray(json_member(s->results, "devices"),
                             cJSON_Duplicate(inventory->targets[i].identity, true));
    return true;
}

/* Makes the record of anything but a plain pass or skip a bug report. */
static void add_report_fields(const struct sitting *s, cJSON *record, const struct test_definition *test)
{
    if (test->why)
        json_set_text(record, "why", "%s", test->why);
    if (test->spec && !json_member(record, "spec"))
        json_set_text(record, "spec", "%s", test->spec);
    struct words command = { 0 };
    const char *head[] = { "clvet",    s->worker_arguments.items[0],
                           test->name, "--exact",
                           "-d",       json_text(results_device(s->results, record), "id") };
    for (size_t i = 0; i < COUNT_OF(head); i++)
        words_add(&command, "%s", head[i]);
    for (size_t i = 1; i < s->worker_arguments.count; i++)
        words_add(&command, "%s", s->worker_arguments.items[i]);
    char *line = words_quote(&command);
    json_set_text(record, "rerun", "%s", line);
    free(line);
    words_free(&command);
}

static void on_record(void *context, cJSON *record, const struct test_definition *test,
                      const struct progress *progress)
{
    const struct sitting *s = context;
    if (record_status(record) > STATUS_SKIP || record_is_unexpected(record))
        add_report_fields(s, record, test);
    show_record(s->results, record, progress);
}

static void on_tick(void *context, const struct progress *progress)
{
    const struct sitting *s = context;
    show_progress(progress, monotonic_seconds() - s->started);
}

static bool run_tests(struct sitting *s)
{
    const struct run_options *options = &s->options;
    journal_open(&s->journal, options->output, s->results, options->resume);
    int earlier = cJSON_GetArraySize(json_member(s->results, "results"));
    if (earlier)
        printf("resuming after %d results\n", earlier);
    fflush(stdout);
    bool complete = supervise(&(struct run){
        .plan = &s->plan,
        .level = options->settings.level,
        .inventory = &s->inventory,
        .worker_arguments = s->worker_arguments.items,
        .jobs = options->settings.benchmark ? 1 : options->jobs,
        .timeout = options->timeout,
        .rerun = !options->no_rerun,
        .gate = &s->gate,
        .journal = &s->journal,
        .results = s->results,
        .on_record = on_record,
        .on_tick = on_tick,
        .context = s,
    });
    hide_progress();
    return complete;
}

static bool lost_a_device(const cJSON *results)
{
    const cJSON *record;
    cJSON_ArrayForEach(record, json_member(results, "results"))
        if (json_flag(record, "device_lost"))
            return true;
    return false;
}

static enum exit_code carry_out(struct sitting *s)
{
    bool has_devices = choose_devices(s);
    if (has_devices && s->gate.baseline_path && s->inventory.count > 1) {
        complain("a baseline belongs to one device, and there are %zu; choose one with -d",
                 s->inventory.count);
        return EXIT_USAGE;
    }
    bool complete = has_devices ? run_tests(s) : !interrupted();
    cJSON *run = json_member(s->results, "run");
    json_set(run, "complete", cJSON_CreateBool(complete));
    json_set_seconds(run, s->journal.earlier_seconds + monotonic_seconds() - s->started);
    bool written = conclude(s->results, &s->gate, s->options.output, s->options.junit);
    bool resumable = !complete || !written || lost_a_device(s->results);
    if (resumable && s->journal.path)
        printf("The same command with --resume continues it.\n");
    journal_close(&s->journal, !resumable);
    return written ? results_exit_code(s->results) : EXIT_INCOMPLETE;
}

static int run_command(int argc, char **argv)
{
    struct sitting s = { .started = monotonic_seconds() };
    run_options_parse(&s.options, argc, argv);
    prepare(&s);
    catch_interrupts();
    enum exit_code code = carry_out(&s);

    inventory_free(&s.inventory);
    cJSON_Delete(s.results);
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
