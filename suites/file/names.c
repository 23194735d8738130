#include "suites/file/names.h"

#include "harness/base/base.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct claim {
    unsigned times;
    char name[];
};

static int compare_claims(const void *a, const void *b)
{
    return strcmp(((const struct claim *)a)->name, ((const struct claim *)b)->name);
}

/* Returns how often the name has been asked for. */
static unsigned count_claim(struct name_set *set, const char *name)
{
    struct claim *claim = allocate(1, sizeof *claim + strlen(name) + 1);
    memcpy(claim->name, name, strlen(name));
    struct claim **found = tsearch(claim, &set->tree, compare_claims);
    if (!found)
        die(EXIT_INCOMPLETE, "out of memory");
    if (*found != claim)
        free(claim);
    return ++(*found)->times;
}

char *name_set_claim(struct name_set *set, const char *wanted)
{
    char *name = format_text("%s", wanted);
    for (unsigned times; (times = count_claim(set, name)) > 1;)
        append_text(&name, ".%u", times);
    return name;
}

void name_set_free(struct name_set *set)
{
    tdestroy(set->tree, free);
    set->tree = NULL;
}
