/* clvet merge */
#include "harness/results/merge.h"

#include "harness/cli/arguments.h"
#include "harness/cli/command.h"
#include "harness/cli/conclude.h"

static int merge_command(int argc, char **argv)
{
    struct outputs outputs = { .of_merge = true };
    bool partial = false, gate = false;
    const struct option_spec specs[] = {
        { "output", 'o', "FILE", "write the joined results as JSON", .value = &outputs.json },
        { "junit", 0, "FILE", "write them as JUnit XML too", .value = &outputs.junit },
        { "partial", 0, NULL, "write what there is, though parts are missing", .flag = &partial },
        { "gate", 0, NULL, "exit as one run with these results would have", .flag = &gate },
    };
    struct words paths = parse_arguments(argc, argv, specs, COUNT_OF(specs));
    if (!paths.count || !outputs.json)
        die(EXIT_USAGE, "merge needs results files and -o FILE");
    check_outputs(&outputs, &paths);

    struct merge_problems problems;
    struct results results = results_merge(paths.items, paths.count, &problems);
    enum exit_code code = EXIT_USAGE;
    if (problems.conflicts || (problems.gaps && !partial))
        complain("nothing was written%s", problems.conflicts ? "" : "; --partial joins what there is");
    else if ((code = conclude(&results, NULL, &outputs)) == EXIT_OK && gate)
        code = results_exit_code(&results);
    results_free(&results);
    words_free(&paths);
    return code;
}

COMMAND(merge, "FILE... -o FILE", "join shards, or devices", .order = 70, .run = merge_command)
