/* atomic/litmus/SHAPE/MODE/PLACEMENT: counts what each instance saw, and fails on what the model forbids. */
#include "suites/atomic/litmus.h"

#include "harness/test/expect.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CELLS_OF_INSTANCE = 3 }; /* x, y and the gate */

struct job {
    cl_uint code, instance;
};

struct experiment {
    const struct litmus_shape *shape;
    const struct litmus_mode *mode;
    enum placement placement;
    cl_kernel kernel;
    unsigned threads;
    bool sequential[LITMUS_OUTCOMES];
    uint64_t counts[LITMUS_OUTCOMES];
    uint64_t forbidden;
    struct finding first; /* of those */
};

/* All are powers of two. A domain is the work-items that share memory: a group, or all of them. */
struct arrangement {
    size_t items, group_size, rounds;
    size_t domain_size;
    size_t distance; /* between the work-items that run the threads of one instance */
    enum scope scope;
};

static const char *outcome_text(struct test *t, const struct litmus *litmus, const struct outcome *outcome)
{
    struct text text = { 0 };
    for (unsigned i = 0; i < LITMUS_THREADS * LITMUS_ACCESSES; i++) {
        const struct access *access = &litmus->threads[i / LITMUS_ACCESSES][i % LITMUS_ACCESSES];
        if (access->kind == ACCESS_LOAD)
            test_append(t, &text, "r%u=%" PRIu32 " ", access->number, outcome->registers[access->number]);
    }
    test_append(t, &text, "x=%" PRIu32 " y=%" PRIu32, outcome->memory[0], outcome->memory[1]);
    return text.data;
}

static const char *litmus_text(struct test *t, const struct experiment *experiment, enum scope scope)
{
    struct text text = { 0 };
    for (unsigned i = 0; i < experiment->threads * LITMUS_ACCESSES; i++) {
        const struct access *access =
            &experiment->shape->litmus.threads[i / LITMUS_ACCESSES][i % LITMUS_ACCESSES];
        const char *before = i == 0 ? "" : i % LITMUS_ACCESSES ? "; " : " | ";
        const char location = "xy"[access->location];
        if (access->kind == ACCESS_LOAD)
            test_append(t, &text, "%sr%u = %c", before, access->number, location);
        else if (access->kind == ACCESS_STORE)
            test_append(t, &text, "%s%c = %u", before, location, access->number);
    }
    test_append(t, &text, ", ordered by %s at %s", experiment->mode->name, memory_scopes[scope].opencl);
    return text.data;
}

/* Every version promises a single order of seq_cst operations only for global memory at device scope. */
static bool must_be_sequential(const struct experiment *experiment, enum scope scope)
{
    const bool single_order = scope == SCOPE_DEVICE && experiment->placement != IN_LOCAL;
    const enum strength strength =
        single_order ? experiment->mode->strength : MIN(experiment->mode->strength, CAUSAL);
    return strength >= experiment->shape->sequential_from;
}

struct instances {
    size_t count;
    const cl_uint *seen, *memory;
    /*
     * For each instance, where its values are: 1 + an index into `seen`, or 0 for none; an index into
     * `memory`.
     */
    const struct outcome *places;
};

static struct outcome outcome_of(const struct instances *instances, size_t number)
{
    struct outcome outcome = instances->places[number];
    for (unsigned i = 0; i < LITMUS_LOADS; i++)
        outcome.registers[i] = outcome.registers[i] ? instances->seen[outcome.registers[i] - 1] : 0;
    for (unsigned i = 0; i < LITMUS_LOCATIONS; i++)
        outcome.memory[i] = instances->memory[outcome.memory[i]];
    return outcome;
}

/* A race need not hit the same instance again, so a reproducer looks for the outcome in all of them. */
static struct evidence outcome_evidence(struct test *t, const struct instances *instances,
                                        const struct outcome *outcome)
{
    static const char search[] =
        "const cl_uint *seen = (cl_uint *)$0, *memory = (cl_uint *)$1, *place = (cl_uint *)$2;\n"
        "for (size_t instance = 0; instance < INSTANCES; instance++, place += 6) {\n"
        "    cl_uint outcome[6];\n"
        "    for (int i = 0; i < 6; i++)\n"
        "        outcome[i] = i >= 4 ? memory[place[i]] : place[i] ? seen[place[i] - 1] : 0;\n"
        "    if (memcmp(outcome, $3, sizeof outcome) == 0) /* the forbidden one */\n"
        "        return verdict(false);\n"
        "}\n"
        "return verdict(true);";
    struct outcome *forbidden = test_alloc(t, sizeof *forbidden);
    *forbidden = *outcome;
    return (
        struct evidence){ .code = test_format(t, "enum { INSTANCES = %zu };\n%s", instances->count, search),
                          .arrays = { instances->seen, instances->memory, instances->places, forbidden } };
}

static void judge_instances(struct test *t, struct experiment *experiment, enum scope scope,
                            const struct instances *instances)
{
    const struct litmus *litmus = &experiment->shape->litmus;
    const bool strict = must_be_sequential(experiment, scope);
    for (size_t i = 0; i < instances->count; i++) {
        const struct outcome outcome = outcome_of(instances, i);
        const bool plausible = outcome_is_plausible(litmus, &outcome);
        if (plausible)
            experiment->counts[outcome_number(&outcome)]++;
        if ((plausible && (!strict || experiment->sequential[outcome_number(&outcome)])) ||
            experiment->forbidden++)
            continue;
        experiment->first = (struct finding){
            .input = litmus_text(t, experiment, scope),
            .got = outcome_text(t, litmus, &outcome),
            .allowed =
                plausible ? "the outcome of an interleaving of the threads" : "values that were stored",
            .evidence = outcome_evidence(t, instances, &outcome),
        };
    }
    test_checked(t, instances->count);
}

/* Each round, the work-items of an instance pass the threads on to one another. */
static struct job *plan_jobs(struct test *t, const struct experiment *experiment,
                             const struct arrangement *plan)
{
    struct job *jobs = test_alloc(t, plan->items * plan->rounds * sizeof *jobs);
    for (size_t n = 0; n < plan->items * plan->rounds; n++) {
        const size_t member = n % plan->domain_size, round = n / plan->items;
        const size_t team =
            member / (plan->distance * experiment->threads) * plan->distance + member % plan->distance;
        const unsigned thread = (member / plan->distance + round) % experiment->threads;
        jobs[n] =
            (struct job){ litmus_code(experiment->shape, plan->scope, thread), team * plan->rounds + round };
    }
    return jobs;
}

static void run_arrangement(struct test *t, struct experiment *experiment, const struct arrangement *plan)
{
    const size_t job_count = plan->items * plan->rounds, total = job_count / experiment->threads;
    const size_t instances = plan->domain_size * plan->rounds / experiment->threads; /* of a domain */
    const size_t memory_size = total * CELLS_OF_INSTANCE * sizeof(cl_uint);
    const size_t stride = experiment->placement == CROSS_GROUP ? 0 : instances * CELLS_OF_INSTANCE;
    const struct job *jobs = plan_jobs(t, experiment, plan);

    cl_mem cells = test_input_buffer(t, test_alloc(t, memory_size), memory_size);
    cl_mem job_buffer = test_input_buffer(t, jobs, job_count * sizeof *jobs);
    cl_mem seen_buffer = test_buffer(t, job_count * LITMUS_ACCESSES * sizeof(cl_uint));
    TEST_ARGS(t, experiment->kernel, ARG(cells), ARG_LOCAL(MAX(stride, 1) * sizeof(cl_uint)), ARG(job_buffer),
              ARG(seen_buffer), ARG_VALUE(cl_uint, plan->rounds), ARG_VALUE(cl_uint, instances),
              ARG_VALUE(cl_uint, stride), ARG_VALUE(cl_uint, experiment->placement == CROSS_GROUP ? 200 : 4));
    test_launch(t, experiment->kernel, GRID_1D(plan->items, plan->group_size));
    const cl_uint *memory = test_read(t, cells), *seen = test_read(t, seen_buffer);

    struct outcome *places = test_alloc(t, total * sizeof *places);
    for (size_t n = 0; n < job_count; n++) {
        const size_t domain = n % plan->items / plan->domain_size;
        struct outcome *place = &places[domain * instances + jobs[n].instance];
        const struct access *accesses = experiment->shape->litmus.threads[jobs[n].code % LITMUS_THREADS];
        for (unsigned i = 0; i < LITMUS_ACCESSES; i++)
            if (accesses[i].kind == ACCESS_LOAD)
                place->registers[accesses[i].number] = 1 + n * LITMUS_ACCESSES + i;
        for (unsigned location = 0; location < LITMUS_LOCATIONS; location++)
            place->memory[location] = domain * stride + location * instances + jobs[n].instance;
    }
    judge_instances(t, experiment, plan->scope, &(struct instances){ total, seen, memory, places });
}

static size_t choose_group_size(struct test *t, const struct experiment *experiment)
{
    const size_t most = test_group_size(t, experiment->kernel, MIN(128, test_device(t)->local_memory / 32));
    size_t size = 1;
    while (2 * size <= most)
        size *= 2;
    if (experiment->placement != CROSS_GROUP && size < experiment->threads)
        test_skip(t, "needs work-groups of %u", experiment->threads);
    return size;
}

/* Neighbours, and those far apart; across groups also a few long-lived ones, for a CPU's cores. */
static void run_scope(struct test *t, struct experiment *experiment, enum scope scope)
{
    const bool across = experiment->placement == CROSS_GROUP;
    const size_t group_size = choose_group_size(t, experiment), items = test_size(t, 512, 1 << 12, 1 << 13);
    const size_t domain_size = across ? items : group_size, few = group_size * experiment->threads;
    const struct arrangement plans[] = {
        { items, group_size, 4, domain_size, across ? group_size : 1, scope },
        { items, group_size, 4, domain_size, domain_size / experiment->threads, scope },
        { few, group_size, test_size(t, 4, 256, 256), few, group_size, scope },
    };
    for (uint64_t repeat = 0; repeat < test_size(t, 1, 1, 64); repeat++) {
        for (size_t i = 0; i < (across ? 3 : 2) && !experiment->forbidden; i++) {
            const size_t mark = test_mark(t);
            run_arrangement(t, experiment, &plans[i]);
            if (!experiment->forbidden)
                test_release_to(t, mark);
        }
    }
}

static void record_counts(struct test *t, const struct experiment *experiment)
{
    cJSON *counts = cJSON_CreateObject();
    uint64_t weak = 0;
    for (unsigned number = 0; number < LITMUS_OUTCOMES; number++) {
        const struct outcome outcome = numbered_outcome(number);
        if (experiment->counts[number] || experiment->sequential[number])
            cJSON_AddNumberToObject(counts, outcome_text(t, &experiment->shape->litmus, &outcome),
                                    (double)experiment->counts[number]);
        weak += experiment->sequential[number] ? 0 : experiment->counts[number];
    }
    test_metric_json(t, "outcomes", counts);
    test_metric(t, "weak_outcomes", (double)weak);
}

static void test_litmus(struct test *t)
{
    const struct test_definition *about = test_definition(t);
    struct experiment *experiment = test_alloc(t, sizeof *experiment);
    experiment->shape = about->row;
    experiment->mode = &litmus_modes[about->variant[0]];
    experiment->placement = about->variant[1];
    if (experiment->placement == CROSS_GROUP)
        test_require(t, memory_scopes[SCOPE_DEVICE].needs);
    experiment->kernel = litmus_kernel(t, experiment->mode, experiment->placement);
    experiment->threads = litmus_thread_count(&experiment->shape->litmus);
    litmus_interleave(&experiment->shape->litmus, experiment->sequential);

    const enum scope narrowest = experiment->placement == CROSS_GROUP ? SCOPE_DEVICE : SCOPE_WORK_GROUP;
    for (enum scope scope = narrowest; scope < SCOPE_COUNT; scope++)
        if (litmus_has_scope(test_device(t), experiment->mode, scope))
            run_scope(t, experiment, scope);

    record_counts(t, experiment);
    experiment->first.wrong = experiment->forbidden;
    if (experiment->forbidden)
        test_report(t, experiment->first);
}

static void add_shapes(int mode, enum placement placement)
{
    char *group = format_text("atomic/litmus/%s/%s", litmus_modes[mode].name, placement_space(placement));
    for (size_t shape = 0; shape < LITMUS_SHAPE_COUNT; shape++)
        catalog_add(
            (struct test_definition){ .run = test_litmus,
                                      .why = "No instance sees an outcome that the memory model forbids.",
                                      .spec = "API, Memory Ordering Rules",
                                      .needs = litmus_modes[mode].needs,
                                      .row = &litmus_shapes[shape],
                                      .variant = { mode, placement },
                                      .cost = 0.1f,
                                      .exhaustive_cost = 3,
                                      .group = group },
            "atomic/litmus/%s/%s/%s", litmus_shapes[shape].name, litmus_modes[mode].name,
            placement_names[placement]);
    free(group);
}

TESTS(atomic_litmus)
{
    for (int mode = 0; mode < LITMUS_MODE_COUNT; mode++)
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            if (placement != CROSS_GROUP || litmus_modes[mode].means != BY_LEGACY_FENCES)
                add_shapes(mode, placement);
}
