#include "harness/cli/conclude.h"

#include "harness/base/output.h"
#include "harness/cli/terminal.h"

void check_outputs(const char *output, const char *junit, const char *baseline)
{
    if (same_file(output, junit) || same_file(output, baseline) || same_file(junit, baseline))
        die(EXIT_USAGE, "-o, --junit and --baseline must name different files");
    output_check(output);
    output_check(junit);
}

bool conclude(cJSON *results, struct gate *gate, const char *output, const char *junit)
{
    results_sort(results);
    bool written = !gate || gate_finish(gate, results);
    fflush(stdout); /* a file may be the same terminal or pipe */
    written = (!output || results_save(results, output)) && written;
    written = (!junit || results_save_junit(results, junit)) && written;
    show_summary(results);
    return written;
}
