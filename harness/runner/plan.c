#include "harness/runner/plan.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool pattern_selects(const char *pattern, const char *name, bool exact)
{
    char *glob = format_text("%.*s", (int)strcspn(pattern, ":"), pattern);
    size_t length = strlen(glob);
    if (!exact && length > 1 && glob[length - 1] == '/')
        glob[length - 1] = '\0';
    bool selected = fnmatch(glob, name, FNM_PATHNAME | (exact ? 0 : FNM_LEADING_DIR)) == 0;
    free(glob);
    return selected;
}

char *selected_cases(const struct selection *selection, const char *test)
{
    char *cases = NULL;
    for (size_t i = 0; i < selection->pattern_count; i++) {
        const char *pattern = selection->patterns[i], *colon = strchr(pattern, ':');
        if (!pattern_selects(pattern, test, selection->exact))
            continue;
        if (!colon) {
            free(cases);
            return NULL;
        }
        append_text(&cases, "%s%s", cases ? "|" : "", colon + 1);
    }
    return cases;
}

double expected_cost(const struct test_definition *test, enum level level)
{
    return level == LEVEL_EXHAUSTIVE && test->exhaustive_cost ? test->exhaustive_cost : test->cost;
}

bool same_group(const struct test_definition *a, const struct test_definition *b)
{
    return a->group && b->group && strcmp(a->group, b->group) == 0;
}

/* At the smoke level, a pattern that names none of its few tests gets those that it does name, kept small. */
static bool mark_selected(bool *selected, const char *pattern, const struct selection *selection,
                          const struct test_definition *tests, size_t count)
{
    bool few = selection->level == LEVEL_SMOKE && !selection->every_test && !selection->among, any = false;
    for (int attempt = 0; attempt <= few && !any; attempt++) {
        for (size_t i = 0; i < count; i++) {
            const struct test_definition *test = &tests[i];
            bool in_level = !few || (attempt == 0 ? test->smoke : !test->never_smoke);
            if (test->benchmark == selection->benchmark && in_level &&
                (!pattern || pattern_selects(pattern, test->name, selection->exact)))
                any = selected[i] = true;
        }
    }
    return any;
}

static int compare_by_hash(const void *left, const void *right)
{
    const char *a = (*(const struct test_definition *const *)left)->name,
               *b = (*(const struct test_definition *const *)right)->name;
    const uint64_t a_hash = hash_bytes(0, a, strlen(a)), b_hash = hash_bytes(0, b, strlen(b));
    return a_hash != b_hash ? (a_hash < b_hash ? -1 : 1) : strcmp(a, b);
}

/* By hash, since every second name would be of one type. `tests` are sorted by name. */
static size_t keep_fraction(const struct test_definition **tests, size_t count, unsigned fraction)
{
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const char *suite = tests[first]->name;
        while (end < count && strncmp(tests[end]->name, suite, strcspn(suite, "/") + 1) == 0)
            end++;
        qsort(tests + first, end - first, sizeof *tests, compare_by_hash);
        const size_t share = DIVIDE_UP(end - first, fraction);
        memmove(tests + kept, tests + first, share * sizeof *tests);
        kept += share;
    }
    return kept;
}

/* Tests that go to one worker, and so to one shard. */
struct batch {
    const struct test_definition **tests;
    size_t count;
    uint64_t milliseconds; /* whole numbers add up alike on every host */
};

static int compare_by_group(const void *left, const void *right)
{
    const struct test_definition *a = *(const struct test_definition *const *)left,
                                 *b = *(const struct test_definition *const *)right;
    int order = strcmp(a->group ? a->group : "", b->group ? b->group : "");
    return order ? order : strcmp(a->name, b->name);
}

static int compare_by_cost(const void *left, const void *right)
{
    const struct batch *a = left, *b = right;
    if (a->milliseconds != b->milliseconds)
        return a->milliseconds > b->milliseconds ? -1 : 1;
    return strcmp(a->tests[0]->name, b->tests[0]->name);
}

static size_t make_batches(struct batch *batches, const struct test_definition **tests, size_t count,
                           enum level level)
{
    qsort(tests, count, sizeof *tests, compare_by_group);
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !same_group(tests[i - 1], tests[i]))
            batches[made++].tests = &tests[i];
        batches[made - 1].count++;
        batches[made - 1].milliseconds += 1 + (uint64_t)llround(1e3 * expected_cost(tests[i], level));
    }
    qsort(batches, made, sizeof *batches, compare_by_cost);
    return made;
}

/* Each batch, the costliest first, goes to the shard that has least so far. */
static void keep_own_shard(struct plan *plan, const struct batch *batches, size_t count,
                           const struct selection *selection)
{
    size_t shards = MAX(selection->shard_count, 1U),
           own = selection->shard_count ? selection->shard_index - 1 : 0;
    uint64_t *loads = allocate(shards, sizeof *loads);
    for (size_t b = 0; b < count; b++) {
        size_t lightest = 0;
        for (size_t s = 1; s < shards; s++)
            if (loads[s] < loads[lightest])
                lightest = s;
        loads[lightest] += batches[b].milliseconds;
        for (size_t i = 0; lightest == own && i < batches[b].count; i++)
            plan->tests[plan->count++] = batches[b].tests[i];
    }
    free(loads);
}

const char *plan_make(struct plan *plan, const struct selection *selection,
                      const struct test_definition *catalog, size_t count)
{
    *plan = (struct plan){ .tests = allocate(count, sizeof *plan->tests) };
    const char *empty_pattern = NULL;
    bool *selected = allocate(count, sizeof *selected);
    if (!selection->pattern_count)
        mark_selected(selected, NULL, selection, catalog, count);
    for (size_t i = 0; i < selection->pattern_count && !empty_pattern; i++)
        if (!mark_selected(selected, selection->patterns[i], selection, catalog, count))
            empty_pattern = selection->patterns[i];

    const struct test_definition **tests = allocate(count, sizeof *tests);
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++)
        if (selected[i] && (!selection->among || words_contain(selection->among, catalog[i].name)))
            tests[chosen++] = &catalog[i];
    if (selection->fraction)
        chosen = keep_fraction(tests, chosen, selection->fraction);
    struct batch *batches = allocate(chosen, sizeof *batches);
    keep_own_shard(plan, batches, make_batches(batches, tests, chosen, selection->level), selection);
    free(batches);
    free(tests);
    free(selected);
    return empty_pattern;
}
