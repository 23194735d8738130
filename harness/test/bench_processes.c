#include "harness/test/bench_processes.h"

#include "harness/test/bench.h"
#include "harness/test/state.h"

#include <math.h>

enum { MOST_FINALISTS = 3, MOST_REPEATED_SEARCHES = 2 };

bool is_first_process(const struct test *t)
{
    return !test_request(t);
}

/* One of the lists that the next process gets. It starts as the one that this process got. */
static cJSON *handed_on(struct test *t, const char *name)
{
    if (!json_member(t->metrics, NEXT_PROCESS)) {
        const cJSON *given = json_member(test_request(t), NEXT_PROCESS);
        json_set(t->metrics, NEXT_PROCESS, given ? cJSON_Duplicate(given, true) : cJSON_CreateObject());
    }
    cJSON *lists = json_member(t->metrics, NEXT_PROCESS);
    return json_member(lists, name) ? json_member(lists, name) : cJSON_AddArrayToObject(lists, name);
}

bool bench_work_is_new(struct test *t, const char *text)
{
    cJSON *verified = handed_on(t, "verified");
    const cJSON *item;
    cJSON_ArrayForEach(item, verified)
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0)
            return false;
    cJSON_AddItemToArray(verified, cJSON_CreateString(text));
    return true;
}

static size_t index_of_least(const double *costs, size_t count)
{
    size_t least = NO_CANDIDATE;
    for (size_t i = 0; i < count; i++)
        least = costs[i] < (least == NO_CANDIDATE ? INFINITY : costs[least]) ? i : least;
    return least;
}

/*
 * Those that only chance may have kept from winning. A CPU's times move with its host's other load. Over the
 * many searches of a network, chance evens out.
 */
static cJSON *list_finalists(struct test *t, double *costs, size_t count)
{
    cJSON *finalists = cJSON_CreateArray();
    const double near = test_device(t)->type & CL_DEVICE_TYPE_CPU ? 1.3 : 1.03;
    const int most = t->searches <= MOST_REPEATED_SEARCHES ? MOST_FINALISTS : 1;
    double bound = INFINITY;
    for (size_t i; cJSON_GetArraySize(finalists) < most &&
                   (i = index_of_least(costs, count)) != NO_CANDIDATE && costs[i] <= bound;) {
        bound = fmin(bound, near * costs[i]);
        cJSON_AddItemToArray(finalists, cJSON_CreateNumber((double)i));
        costs[i] = INFINITY;
    }
    return finalists;
}

static bool is_listed(const cJSON *list, size_t number)
{
    const cJSON *item;
    cJSON_ArrayForEach(item, list)
        if (item->valuedouble == (double)number)
            return true;
    return false;
}

size_t bench_search(struct test *t, size_t count, candidate_cost *cost, void *context)
{
    cJSON *searches = handed_on(t, "finalists");
    const cJSON *finalists = cJSON_GetArrayItem(searches, (int)t->searches++);
    double *costs = test_alloc(t, count * sizeof *costs);
    for (size_t i = 0; i < count; i++) {
        const bool tried = !finalists || is_listed(finalists, i);
        costs[i] = !tried ? INFINITY : cJSON_GetArraySize(finalists) == 1 ? 0 : cost(t, i, context);
    }
    const size_t best = index_of_least(costs, count);
    if (!finalists)
        cJSON_AddItemToArray(searches, list_finalists(t, costs, count));
    return best;
}

double greatest_earlier_figure(struct test *t)
{
    const cJSON *figures = handed_on(t, "figures"), *item;
    double greatest = figures->child ? 0 : INFINITY;
    cJSON_ArrayForEach(item, figures)
        greatest = fmax(greatest, item->valuedouble);
    return greatest;
}

struct interval join_processes(struct test *t, struct interval own)
{
    const cJSON *earlier = test_request(t), *item;
    cJSON_ArrayForEach(item, earlier)
        if (strcmp(item->string, NEXT_PROCESS) != 0)
            json_set(t->metrics, item->string, cJSON_Duplicate(item, true));

    cJSON *figures = handed_on(t, "figures");
    cJSON_AddItemToArray(figures, cJSON_CreateNumber(own.median));
    double *values = test_alloc(t, (size_t)cJSON_GetArraySize(figures) * sizeof *values);
    size_t count = 0;
    cJSON_ArrayForEach(item, figures)
        values[count++] = item->valuedouble;
    const struct interval joined = count == 1 ? own : interval_of_processes(values, count);
    if (count > 1) {
        cJSON *ratios = cJSON_CreateArray();
        cJSON_ArrayForEach(item, figures)
            cJSON_AddItemToArray(ratios,
                                 cJSON_CreateNumber(round(1e6 * item->valuedouble / joined.median) / 1e6));
        test_metric_json(t, "process_ratios", ratios);
    }
    if (count >= t->session->settings->repeat)
        cJSON_DeleteItemFromObjectCaseSensitive(t->metrics, NEXT_PROCESS);
    return joined;
}
