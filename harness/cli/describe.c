/* clvet describe */
#include "harness/cli/clauses.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/terminal.h"
#include "harness/results/host.h"
#include "harness/runner/attempt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void show_field(const char *label, const char *text)
{
    if (text && *text)
        print_in(PLAIN, "  %-9s %s\n", label, text);
}

static void show_definition(const struct test_definition *test)
{
    print_in(BOLD, "%s\n", test->name);
    show_field("rule:", test->why);
    show_field("limit:", test->limit ? test->limit : "as the rule says");
    show_field("clause:", test->spec);
    char *link = clause_link(test->spec);
    show_field("link:", link);
    free(link);
    show_field("needs:", test->needs ? test->needs : "nothing optional");
    show_field("group:", test->group);
}

static void show_cases(const cJSON *cases)
{
    enum { WIDTH = 100 };
    char *line = NULL;
    const char *label = "cases:";
    const cJSON *item;
    cJSON_ArrayForEach(item, cases) {
        append_text(&line, "%s%s", line ? " " : "", item->string);
        if (!item->next || strlen(line) + strlen(item->next->string) >= WIDTH) {
            show_field(label, line);
            free(line);
            line = NULL;
            label = "";
        }
    }
    if (!cases->child)
        show_field(label, MAIN_CASE);
}

static void show_builds(const cJSON *builds)
{
    if (!builds)
        printf("\n// It builds no kernel, or does so by calls of its own; clvet repro writes those down.\n");
    const cJSON *build;
    cJSON_ArrayForEach(build, builds) {
        print_in(BOLD, "\n// Options: %s\n", json_text(build, "options"));
        print_in(PLAIN, "%s", json_text(build, "source"));
    }
}

/* Which cases a test has, and what it compiles, depends on the device. */
static void survey(const struct run_options *options, const struct test_definition *test,
                   const struct inventory *inventory, char *const *arguments)
{
    const struct target *target = inventory->targets;
    char *only = selected_cases(&options->selection, test->name);
    cJSON *cases = cJSON_CreateObject(), *builds = NULL;
    show_field("device:", json_text(target->identity, "name"));
    for (enum attempt_end end = ATTEMPT_CUT_SHORT; end == ATTEMPT_CUT_SHORT && !interrupted();) {
        struct process *worker = process_start(&inventory->drivers.items[target->driver], arguments);
        struct attempt attempt = { .test = test->name,
                                   .only_cases = only,
                                   .earlier_cases = cases,
                                   .threads = host_cores(),
                                   .shared_program = options->shared_programs && test->group,
                                   .purpose = options->source ? SHOW_SOURCES : LIST_CASES,
                                   .builds = builds };
        end = attempt_run(&attempt, worker, target, options->timeout);
        process_kill(worker);
        const cJSON *item;
        cJSON_ArrayForEach(item, attempt.cases)
            json_set(cases, item->string, cJSON_Duplicate(item, false));
        if (attempt.record->outcome.status == STATUS_SKIP || end == ATTEMPT_UNUSABLE)
            show_field("skipped:", attempt.record->outcome.message);
        builds = attempt.builds;
        attempt.builds = NULL;
        attempt_free(&attempt);
    }
    show_cases(cases);
    if (options->source)
        show_builds(builds);
    cJSON_Delete(builds);
    cJSON_Delete(cases);
    free(only);
}

static const struct test_definition *find_test(struct run_options *options)
{
    if (options->patterns.count != 1)
        die(EXIT_USAGE, "describe takes one test's name");
    options->selection.every_test = true;
    char *name =
        format_text("%.*s", (int)strcspn(options->patterns.items[0], ":"), options->patterns.items[0]);
    if (!catalog_find(name, false) && catalog_find(name, true))
        options->settings.benchmark = options->selection.benchmark = true;
    options->selection.exact = catalog_find(name, options->selection.benchmark) != NULL;
    free(name);
    struct plan plan = run_options_plan(options);
    if (plan.count != 1)
        die(EXIT_USAGE, "describe takes one test's name, and %s selects %zu", options->patterns.items[0],
            plan.count);
    const struct test_definition *test = plan.tests[0];
    free(plan.tests);
    return test;
}

static int describe_command(int argc, char **argv)
{
    struct run_options options;
    run_options_parse(&options, argc, argv);
    const struct test_definition *test = find_test(&options);
    show_definition(test);
    fflush(stdout);

    struct results results = run_options_results(&options);
    struct words arguments = { 0 };
    run_arguments(results.run, &arguments);
    catch_interrupts();
    struct inventory inventory;
    inventory_take(&inventory, arguments.items, options.timeout);
    const char *unmatched = inventory_select(&inventory, options.devices.items, options.devices.count);
    enum exit_code code = EXIT_OK;
    if (inventory.count && !unmatched) {
        survey(&options, test, &inventory, arguments.items);
    } else if (unmatched || options.source) {
        complain("a test's cases and kernels depend on the device, and none %s",
                 unmatched ? "matches" : "was found");
        code = EXIT_NO_DEVICE;
    } else {
        show_field("cases:", "they depend on the device, and none was found");
    }
    inventory_free(&inventory);
    words_free(&arguments);
    results_free(&results);
    run_options_free(&options);
    return interrupted() ? EXIT_INCOMPLETE : (int)code;
}

COMMAND(describe, "TEST [--source]", "a test's rule, clause, needs and cases", .order = 25,
        .run = describe_command)
