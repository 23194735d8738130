#include "harness/cli/earlier.h"

#include "harness/cli/options.h"

#include <stdlib.h>
#include <string.h>

void earlier_arguments(const struct results *results, struct words *arguments)
{
    cJSON *run = cJSON_Duplicate(results->run, true), *kept = cJSON_CreateObject();
    const cJSON *recorded = json_member(results->run, "options");
    size_t count;
    const struct suite_option *const *known = suite_options(&count);
    for (size_t i = 0; i <= count; i++) {
        const char *name = i < count ? known[i]->name : "libclc";
        if (json_member(recorded, name))
            json_set(kept, name, cJSON_Duplicate(json_member(recorded, name), true));
    }
    json_set(run, "options", kept);
    run_arguments(run, arguments);
    cJSON_Delete(run);
}

struct earlier_failures earlier_failures(const char *path)
{
    struct results results = results_load(path);
    if (strcmp(json_text(results.run, "kind"), "libclc") == 0)
        die(EXIT_USAGE, "%s is an audit of libclc; run clvet libclc again", path);
    struct earlier_failures failures = { 0 };
    earlier_arguments(&results, &failures.arguments);
    bool shared_programs = false;
    const struct record *previous = NULL;
    FOR_EACH_RECORD(record, &results.records) {
        if (record->outcome.status <= STATUS_SKIP || !record_is_unexpected(record))
            continue;
        char *test = record_rerun_test(record);
        if (test)
            words_add(&failures.tests, "%s", test);
        free(test);
        shared_programs |= record->shared_program;
        if (!previous || previous->device != record->device)
            words_add(&failures.device_ids, "%s", json_text(results_device(&results, record), "id"));
        previous = record;
    }
    if (!failures.tests.count && results_exit_code(&results) != EXIT_OK)
        die(EXIT_USAGE, "the run in %s did not succeed, but no single test shows why; run it again whole",
            path);
    if (shared_programs)
        words_add(&failures.arguments, "--shared-programs");
    words_sort(&failures.tests);
    results_free(&results);
    return failures;
}

void earlier_failures_free(struct earlier_failures *failures)
{
    words_free(&failures->arguments);
    words_free(&failures->tests);
    words_free(&failures->device_ids);
}
