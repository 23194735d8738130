/* clvet merge */
#include "harness/results/merge.h"

#include "harness/base/output.h"
#include "harness/cli/arguments.h"
#include "harness/cli/command.h"
#include "harness/cli/conclude.h"

static int merge_command(int argc, char **argv)
{
    const char *output = NULL, *junit = NULL;
    bool partial = false, gate = false;
    const struct option_spec specs[] = {
        { "output", 'o', "FILE", "write the joined results as JSON", .value = &output },
        { "junit", 0, "FILE", "write them as JUnit XML too", .value = &junit },
        { "partial", 0, NULL, "write what there is, though parts are missing", .flag = &partial },
        { "gate", 0, NULL, "exit as one run with these results would have", .flag = &gate },
    };
    struct words paths = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (!paths.count || !output)
        die(EXIT_USAGE, "merge needs results files and -o FILE");
    check_outputs(output, junit, NULL);
    for (size_t i = 0; i < paths.count; i++)
        if (same_file(junit, paths.items[i]))
            die(EXIT_USAGE, "--junit would overwrite %s, which is to be merged", junit);

    struct merge_problems problems;
    cJSON *results = results_merge(paths.items, paths.count, &problems);
    enum exit_code code = EXIT_USAGE;
    if (problems.conflicts || (problems.gaps && !partial))
        complain("nothing was written%s", problems.conflicts ? "" : "; --partial joins what there is");
    else if (!conclude(results, NULL, output, junit))
        code = EXIT_INCOMPLETE;
    else
        code = gate ? results_exit_code(results) : EXIT_OK;
    cJSON_Delete(results);
    words_free(&paths);
    return code;
}

COMMAND(merge, "FILE... -o FILE", "join shards, or devices", .order = 70, .run = merge_command)
