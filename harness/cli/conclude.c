#include "harness/cli/conclude.h"

#include "harness/base/output.h"
#include "harness/cli/terminal.h"

#include <stdlib.h>

static void check_replaces_results(const char *path, bool only_merged)
{
    struct results old;
    char *error = results_read(&old, path);
    if (error)
        die(EXIT_USAGE,
            "-o would replace %s, which holds no results of clvet; choose another name, or delete it (%s)",
            path, error);
    if (only_merged && !json_flag(old.run, "merged"))
        die(EXIT_USAGE,
            "-o would replace %s, which holds a run's own results; choose another name, or delete it", path);
    results_free(&old);
}

void check_outputs(const struct outputs *outputs, const struct words *inputs)
{
    const char *json = outputs->json, *junit = outputs->junit;
    char *journal =
        json && !outputs->of_merge && !output_is_special(json) ? format_text("%s.journal", json) : NULL;
    if (same_file(json, junit) || same_file(journal, junit))
        die(EXIT_USAGE, "-o and --junit must name different files, not both %s", junit);
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        if (same_file(json, input) || same_file(journal, input) || same_file(junit, input))
            die(EXIT_USAGE, "%s would replace %s, which this command reads",
                same_file(junit, input) ? "--junit" : "-o", input);
    }
    free(journal);
    output_check(json);
    output_check(junit);
    if (output_holds_data(json))
        check_replaces_results(json, outputs->of_merge);
    if (output_holds_data(junit) && !is_junit_file(junit))
        die(EXIT_USAGE,
            "--junit would replace %s, which is no JUnit file of clvet; choose another name, or delete it",
            junit);
}

static bool holds_verdicts(const struct results *results)
{
    FOR_EACH_RECORD(record, &results->records)
        if ((record->checked && record->outcome.status != STATUS_SKIP) ||
            status_blames_driver(record->outcome.status) || record_first_failure(record))
            return true;
    return false;
}

/* Whether the outputs hold verdicts, as far as the JSON tells. */
static bool would_lose_verdicts(const struct outputs *outputs)
{
    if (!output_holds_data(outputs->json))
        return output_holds_data(outputs->junit);
    struct results old;
    char *error = results_read(&old, outputs->json);
    const bool judged = error || holds_verdicts(&old);
    results_free(&old);
    free(error);
    return judged;
}

static bool save(const struct results *results, const char *path, bool keep_old,
                 bool (*write)(const struct results *, const char *))
{
    if (keep_old && output_holds_data(path)) {
        complain("this run judged nothing, so %s is left as it was", path);
        return true;
    }
    return !path || write(results, path);
}

enum exit_code conclude(struct results *results, struct gate *gate, const struct outputs *outputs)
{
    records_sort(&results->records);
    bool written = !gate || gate_finish(gate, results);
    fflush(stdout); /* a file may be the same terminal or pipe */
    const bool keep_old = !holds_verdicts(results) && would_lose_verdicts(outputs);
    written = save(results, outputs->json, keep_old, results_save) && written;
    written = save(results, outputs->junit, keep_old, results_save_junit) && written;
    show_summary(results);
    /* An old file must not pass for this run's. */
    return !written                                            ? EXIT_INCOMPLETE
           : keep_old && results_exit_code(results) == EXIT_OK ? EXIT_NO_DEVICE
                                                               : EXIT_OK;
}
