#include "harness/cli/conclude.h"

#include "harness/base/output.h"
#include "harness/cli/terminal.h"

#include <stdlib.h>
#include <string.h>

/* The file need not exist, but its folder does. The caller frees the result. */
static char *resolved(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = format_text("%.*s.", (int)(name - path), path);
    whole = realpath(folder, NULL);
    free(folder);
    append_text(&whole, "/%s", name);
    return whole;
}

static bool same_file(const char *a, const char *b)
{
    if (!a || !b || output_is_special(a))
        return false;
    char *first = resolved(a), *second = resolved(b);
    bool same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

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
