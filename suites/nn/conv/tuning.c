#include "suites/nn/conv/tuning.h"

#include "harness/base/json.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_RESULTS_MIB = 64, MOST_CANDIDATES = 128 };

static cJSON *earlier_results;

static char *parse_tuning(const char *path)
{
    cJSON_Delete(earlier_results);
    earlier_results = json_load(path, MOST_RESULTS_MIB);
    const cJSON *record;
    cJSON_ArrayForEach(record, json_member(earlier_results, "results"))
        if (cJSON_IsArray(json_member(json_member(record, "metrics"), "tuning")))
            return NULL;
    return format_text("%s: no result has a \"tuning\" metric; it must come from `clvet bench nn -o FILE`",
                       path);
}

SUITE_OPTION(tuning, .name = "tuning", .argument = "FILE", .parse = parse_tuning, .names_file = true,
             .help = "nn: reuse the algorithms and tiles in these results of `bench`")

void enqueue_schedule(struct test *t, const struct work *work, struct launch *launch)
{
    const struct schedule *schedule = work->state;
    for (const struct pipeline *p = schedule->pipelines; p < schedule->pipelines + schedule->count; p++)
        for (size_t i = 0; i < p->count; i++)
            launch_pass(t, launch, &p->steps[i]);
}

const char *choice_text(struct test *t, struct choice choice)
{
    return test_format(t, "%s/%s", choice.algorithm->name, format_tile(choice.tile).text);
}

/* A file of one device serves any device. In a file of several, the device's name must match. */
static const char *recorded_choice(struct test *t, size_t index)
{
    const cJSON *devices = json_member(earlier_results, "devices"), *record;
    char *name = device_text(test_device(t)->id, CL_DEVICE_NAME);
    test_defer(t, free, name);
    cJSON_ArrayForEach(record, json_member(earlier_results, "results")) {
        const cJSON *device =
            cJSON_GetArrayItem(devices, (int)fmin(fabs(json_number(record, "device")), INT32_MAX));
        const cJSON *choice =
            cJSON_GetArrayItem(json_member(json_member(record, "metrics"), "tuning"), (int)index);
        if (cJSON_IsString(choice) && !strcmp(json_text(record, "test"), test_definition(t)->name) &&
            (cJSON_GetArraySize(devices) == 1 || !strcmp(json_text(device, "name"), name)))
            return choice->valuestring;
    }
    test_error(t, "the file of --tuning has no choice for this benchmark on %s", name);
}

static struct choice replay(struct test *t, const struct layer *layer, struct search search)
{
    const char *recorded = recorded_choice(t, search.index);
    for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++)
        for (struct choice choice = { a, a->tiles }; choice.tile->size[0]; choice.tile++)
            if (algorithm_suits(a, layer) && (search.only ? a == search.only : a->storage == IN_BUFFERS) &&
                !strcmp(choice_text(t, choice), recorded))
                return choice;
    test_error(t, "the file of --tuning names \"%.60s\", which this version does not offer for the layer",
               recorded);
}

struct candidates {
    const struct operands *operands;
    struct search search;
    struct choice choices[MOST_CANDIDATES];
    size_t count;
};

static double time_choice(struct test *t, size_t number, void *context)
{
    const struct candidates *candidates = context;
    const struct request request = { candidates->operands, candidates->choices[number],
                                     candidates->search.fixed_shape };
    size_t mark = test_mark(t);
    struct pipeline pipeline = try_pipeline(t, &request);
    struct work work = { .state = &(struct schedule){ &pipeline, 1 }, .enqueue = enqueue_schedule };
    double seconds = pipeline.obstacle ? INFINITY : bench_estimate(t, &work);
    if (candidates->search.timings)
        json_set_number(candidates->search.timings, choice_text(t, request.choice), seconds);
    test_release_to(t, mark);
    return seconds;
}

struct choice tune(struct test *t, const struct operands *operands, struct search search)
{
    if (earlier_results)
        return replay(t, &operands->layer, search);

    struct candidates candidates = { operands, .search = search };
    for (const struct algorithm *a = algorithms; a < algorithms + algorithm_count; a++) {
        if (!algorithm_suits(a, &operands->layer) || (search.only ? a != search.only : !a->searched))
            continue;
        for (size_t i = 0; a->tiles[i].size[0] && (i == 0 || test_level(t) != LEVEL_SMOKE); i++) {
            if (candidates.count == MOST_CANDIDATES)
                test_error(t, "this layer has more than %d candidates", MOST_CANDIDATES);
            candidates.choices[candidates.count++] = (struct choice){ a, &a->tiles[i] };
        }
    }
    const size_t best = bench_search(t, candidates.count, time_choice, &candidates);
    return best != NO_CANDIDATE ? candidates.choices[best]
           : search.only        ? (struct choice){ search.only, NULL }
                                : default_choice(&operands->layer);
}

void record_choices(struct test *t, const struct request *requests, size_t count)
{
    cJSON *choices = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(choices, cJSON_CreateString(choice_text(t, requests[i].choice)));
    test_metric_json(t, "tuning", choices);
}
