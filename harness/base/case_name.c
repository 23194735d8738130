#include "harness/base/case_name.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

char *make_case_name(char *text)
{
    char *end = text;
    bool gap = false;
    for (const char *c = make_lower_case(text); *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr(".+-/", *c)) {
            gap = end > text;
            continue;
        }
        char kept = *c;
        if (gap)
            *end++ = '_';
        *end++ = kept;
        gap = false;
    }
    *end = '\0';
    return text;
}

bool case_is_selected(const char *patterns, const char *name)
{
    if (!patterns)
        return true;
    char *copy = format_text("%s", patterns), *rest = copy;
    bool selected = false;
    for (const char *glob; !selected && (glob = strsep(&rest, "|"));)
        selected = fnmatch(glob, name, FNM_LEADING_DIR | FNM_CASEFOLD) == 0;
    free(copy);
    return selected;
}
