/* clvet list */
#include "harness/cli/command.h"
#include "harness/cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(const struct test_definition *const *)left)->name,
                  (*(const struct test_definition *const *)right)->name);
}

static int list_command(int argc, char **argv)
{
    struct run_options options;
    run_options_parse(&options, argc, argv);
    struct plan plan = run_options_plan(&options);
    qsort(plan.tests, plan.count, sizeof *plan.tests, compare_names);
    for (size_t i = 0; i < plan.count; i++)
        puts(plan.tests[i]->name);
    free(plan.tests);
    run_options_free(&options);
    return EXIT_OK;
}

COMMAND(list, "[PATTERN...]", "the tests' names; needs no device", .order = 20, .run = list_command)
