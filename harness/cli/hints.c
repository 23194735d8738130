#include "harness/cli/hints.h"

#include "harness/base/text.h"
#include "harness/test/catalog.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST = 100, HINTS = 3 };

/* Insertions, deletions, substitutions and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    static unsigned char d[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = i && j
                           ? MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
                           : (int)(i + j);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, d[i - 2][j - 2] + 1);
            d[i][j] = (unsigned char)best;
        }
    }
    return d[a_length][b_length];
}

struct hint {
    const char *name;
    size_t length, distance;
};

static void consider(struct hint *hints, struct hint new)
{
    size_t place = HINTS;
    for (size_t i = HINTS; i-- > 0;) {
        if (hints[i].name &&
            hints[i].length == new.length &&strncmp(hints[i].name, new.name, new.length) == 0)
            return;
        if (!hints[i].name || new.distance < hints[i].distance)
            place = i;
    }
    if (place < HINTS) {
        memmove(&hints[place + 1], &hints[place], (HINTS - 1 - place) * sizeof *hints);
        hints[place] = new;
    }
}

/* The pattern is held against each run of whole parts, since people leave out the suite: sin for math/sin. */
char *nearest_names(const char *pattern, bool benchmark)
{
    char *typed =
        make_lower_case(format_text("%.*s", (int)MIN(strcspn(pattern, ":"), (size_t)LONGEST), pattern));
    const size_t length = strlen(typed);
    struct hint hints[HINTS] = { 0 };
    size_t count;
    const struct test_definition *tests = catalog_tests(&count);
    for (const struct test_definition *test = tests; test < tests + count; test++) {
        const char *name = test->name;
        for (size_t end = 1; test->benchmark == benchmark && end <= MIN(strlen(name), (size_t)LONGEST);
             end++) {
            size_t best = SIZE_MAX;
            for (size_t start = 0; (name[end] == '/' || !name[end]) && start < end; start++)
                if (!start || name[start - 1] == '/')
                    best = MIN(best, edit_distance(typed, length, name + start, end - start));
            if (best <= 1 + length / 4)
                consider(hints, (struct hint){ name, end, best });
        }
    }
    char *text = format_text("%s", "");
    for (size_t i = 0; i < HINTS && hints[i].name; i++)
        append_text(&text, "%s%.*s", i ? ", " : "; the nearest: ", (int)hints[i].length, hints[i].name);
    free(typed);
    return text;
}
