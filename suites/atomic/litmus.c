/* atomic/litmus/SHAPE/MODE/PLACEMENT: counts what each instance saw, and fails on what the model forbids. */
#include "suites/atomic/litmus.h"

#include "harness/test/expect.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CELLS_OF_INSTANCE = 3 }; /* x, y and the count of threads that have arrived */

struct job {
    cl_uint code, instance;
};

struct litmus_test {
    const struct litmus_shape *shape;
    const struct litmus_mode *mode;
    enum placement placement;
};

/* The case of one scope. */
struct experiment {
    const struct litmus_test *test;
    enum scope scope;
    cl_kernel kernel;
    unsigned threads;
    size_t group_size;
    bool sequential[LITMUS_OUTCOMES];
    uint64_t *counts; /* by outcome, of all scopes */
};

/* All are powers of two. A domain is the work-items that share memory: a group, or all of them. */
struct arrangement {
    size_t items, group_size, rounds;
    size_t domain_size;
    size_t distance; /* between the work-items that run the threads of one instance */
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

static const char *litmus_text(struct test *t, const struct experiment *experiment)
{
    struct text text = { 0 };
    for (unsigned i = 0; i < experiment->threads * LITMUS_ACCESSES; i++) {
        const struct access *access =
            &experiment->test->shape->litmus.threads[i / LITMUS_ACCESSES][i % LITMUS_ACCESSES];
        const char *before = i == 0 ? "" : i % LITMUS_ACCESSES ? "; " : " | ";
        const char location = "xy"[access->location];
        if (access->kind == ACCESS_LOAD)
            test_append(t, &text, "%sr%u = %c", before, access->number, location);
        else if (access->kind == ACCESS_STORE)
            test_append(t, &text, "%s%c = %u", before, location, access->number);
    }
    test_append(t, &text, ", ordered by %s at %s", experiment->test->mode->name,
                memory_scopes[experiment->scope].opencl);
    return text.data;
}

/* Every version promises a single order of seq_cst operations only for global memory at device scope. */
static bool must_be_sequential(const struct litmus_test *test, enum scope scope)
{
    const bool single_order = scope == SCOPE_DEVICE && test->placement != IN_LOCAL;
    const enum strength strength = single_order ? test->mode->strength : MIN(test->mode->strength, CAUSAL);
    return strength >= test->shape->sequential_from;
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

static void judge_instances(struct test *t, const struct experiment *experiment,
                            const struct instances *instances)
{
    const struct litmus *litmus = &experiment->test->shape->litmus;
    const bool strict = must_be_sequential(experiment->test, experiment->scope);
    struct finding finding = { .count = COUNT_VARIES };
    for (size_t i = 0; i < instances->count; i++) {
        const struct outcome outcome = outcome_of(instances, i);
        const bool plausible = outcome_is_plausible(litmus, &outcome);
        if (plausible)
            experiment->counts[outcome_number(&outcome)]++;
        if ((plausible && (!strict || experiment->sequential[outcome_number(&outcome)])) || finding.wrong++)
            continue;
        finding.input = litmus_text(t, experiment);
        finding.got = outcome_text(t, litmus, &outcome);
        finding.allowed =
            plausible ? "the outcome of an interleaving of the threads" : "values that were stored";
        finding.evidence = outcome_evidence(t, instances, &outcome);
    }
    test_checked(t, instances->count);
    if (finding.wrong)
        test_report(t, finding);
}

/* Each round, the work-items of an instance pass the threads on to one another. */
static struct job *assign_jobs(struct test *t, const struct experiment *experiment,
                               const struct arrangement *arrangement)
{
    struct job *jobs = test_alloc(t, arrangement->items * arrangement->rounds * sizeof *jobs);
    for (size_t n = 0; n < arrangement->items * arrangement->rounds; n++) {
        const size_t member = n % arrangement->domain_size, round = n / arrangement->items;
        const size_t team = member / (arrangement->distance * experiment->threads) * arrangement->distance +
                            member % arrangement->distance;
        const unsigned thread = (member / arrangement->distance + round) % experiment->threads;
        jobs[n] = (struct job){ litmus_code(experiment->test->shape, experiment->scope, thread),
                                team * arrangement->rounds + round };
    }
    return jobs;
}

static void run_arrangement(struct test *t, const struct experiment *experiment,
                            const struct arrangement *arrangement)
{
    const size_t job_count = arrangement->items * arrangement->rounds,
                 total = job_count / experiment->threads;
    const size_t instances =
        arrangement->domain_size * arrangement->rounds / experiment->threads; /* of a domain */
    const size_t memory_size = total * CELLS_OF_INSTANCE * sizeof(cl_uint);
    const size_t stride = experiment->test->placement == CROSS_GROUP ? 0 : instances * CELLS_OF_INSTANCE;
    const struct job *jobs = assign_jobs(t, experiment, arrangement);

    cl_mem cells = test_input_buffer(t, test_alloc(t, memory_size), memory_size);
    cl_mem job_buffer = test_input_buffer(t, jobs, job_count * sizeof *jobs);
    cl_mem seen_buffer = test_buffer(t, job_count * LITMUS_ACCESSES * sizeof(cl_uint));
    TEST_ARGS(t, experiment->kernel, ARG(cells), ARG_LOCAL(MAX(stride, 1) * sizeof(cl_uint)), ARG(job_buffer),
              ARG(seen_buffer), ARG_VALUE(cl_uint, arrangement->rounds), ARG_VALUE(cl_uint, instances),
              ARG_VALUE(cl_uint, stride),
              ARG_VALUE(cl_uint, experiment->test->placement == CROSS_GROUP ? 200 : 4));
    test_launch(t, experiment->kernel, GRID_1D(arrangement->items, arrangement->group_size));
    const cl_uint *memory = test_read(t, cells), *seen = test_read(t, seen_buffer);

    struct outcome *places = test_alloc(t, total * sizeof *places);
    for (size_t n = 0; n < job_count; n++) {
        const size_t domain = n % arrangement->items / arrangement->domain_size;
        struct outcome *place = &places[domain * instances + jobs[n].instance];
        const struct access *accesses =
            experiment->test->shape->litmus.threads[jobs[n].code % LITMUS_THREADS];
        for (unsigned i = 0; i < LITMUS_ACCESSES; i++)
            if (accesses[i].kind == ACCESS_LOAD)
                place->registers[accesses[i].number] = 1 + n * LITMUS_ACCESSES + i;
        for (unsigned location = 0; location < LITMUS_LOCATIONS; location++)
            place->memory[location] = domain * stride + location * instances + jobs[n].instance;
    }
    judge_instances(t, experiment, &(struct instances){ total, seen, memory, places });
}

static size_t choose_group_size(struct test *t, const struct experiment *experiment)
{
    const size_t most = test_group_size(t, experiment->kernel, MIN(128, test_device(t)->local_memory / 32));
    size_t size = 1;
    while (2 * size <= most)
        size *= 2;
    if (experiment->test->placement != CROSS_GROUP && size < experiment->threads)
        test_skip(t, "needs work-groups of %u", experiment->threads);
    return size;
}

/* Neighbours, and those far apart; across groups also a few long-lived ones, for a CPU's cores. */
static void run_scope(struct test *t, const void *context)
{
    const struct experiment *experiment = context;
    const bool across = experiment->test->placement == CROSS_GROUP;
    const size_t group_size = experiment->group_size, items = test_size(t, 512, 1 << 12, 1 << 13);
    const size_t domain_size = across ? items : group_size, few = group_size * experiment->threads;
    const struct arrangement arrangements[] = {
        { items, group_size, 4, domain_size, across ? group_size : 1 },
        { items, group_size, 4, domain_size, domain_size / experiment->threads },
        { few, group_size, test_size(t, 4, 256, 256), few, group_size },
    };
    for (uint64_t repeat = 0; repeat < test_size(t, 1, 1, 64); repeat++) {
        for (size_t i = 0; i < (across ? 3 : 2); i++) {
            const size_t mark = test_mark(t);
            run_arrangement(t, experiment, &arrangements[i]);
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
            cJSON_AddNumberToObject(counts, outcome_text(t, &experiment->test->shape->litmus, &outcome),
                                    (double)experiment->counts[number]);
        weak += experiment->sequential[number] ? 0 : experiment->counts[number];
    }
    test_metric_json(t, "outcomes", counts);
    test_metric(t, "weak_outcomes", (double)weak);
    test_summary(t, "weak outcomes: %" PRIu64, weak);
}

static bool runs_at(struct test *t, const struct litmus_test *test, enum scope scope)
{
    return (test->placement != CROSS_GROUP || scope >= SCOPE_DEVICE) &&
           litmus_has_scope(test_device(t), test->mode, scope);
}

static bool forbids_an_outcome(struct test *t, const struct litmus_test *test)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (runs_at(t, test, scope) && must_be_sequential(test, scope) &&
            test_case_selected(t, memory_scopes[scope].name))
            return true;
    return false;
}

static void test_litmus(struct test *t)
{
    const struct litmus_test *test = TEST_PARAMETERS(t, struct litmus_test);
    if (test->placement == CROSS_GROUP)
        test_require(t, memory_scopes[SCOPE_DEVICE].needs);
    struct experiment experiment = { .test = test,
                                     .kernel = litmus_kernel(t, test->mode, test->placement),
                                     .threads = litmus_thread_count(&test->shape->litmus),
                                     .counts = test_alloc(t, LITMUS_OUTCOMES * sizeof(uint64_t)) };
    experiment.group_size = choose_group_size(t, &experiment);
    litmus_interleave(&test->shape->litmus, experiment.sequential);
    if (!forbids_an_outcome(t, test))
        test_only_measures(t);

    for (experiment.scope = 0; experiment.scope < SCOPE_COUNT; experiment.scope++)
        if (runs_at(t, test, experiment.scope))
            test_case(t, run_scope, &experiment, "%s", memory_scopes[experiment.scope].name);
    record_counts(t, &experiment);
}

static void add_shapes(const struct litmus_mode *mode, enum placement placement)
{
    char *group = format_text("atomic/litmus/%s/%s", mode->name, placement_space(placement));
    for (const struct litmus_shape *shape = litmus_shapes; shape < litmus_shapes + LITMUS_SHAPE_COUNT;
         shape++) {
        const bool forbids =
            must_be_sequential(&(struct litmus_test){ shape, mode, placement }, SCOPE_DEVICE);
        catalog_add(
            (struct test_definition){
                .run = test_litmus,
                .why = forbids ? "No instance sees an outcome that the memory model forbids."
                               : "The memory model allows every outcome here, so they are only counted.",
                .spec = "API, Memory Ordering Rules",
                .needs = mode->needs,
                .parameters = PARAMETERS(struct litmus_test, shape, mode, placement),
                .races = true,
                .cost = 0.1f,
                .exhaustive_cost = 3,
                .group = group },
            "atomic/litmus/%s/%s/%s", shape->name, mode->name, placement_names[placement]);
    }
    free(group);
}

TESTS(atomic_litmus)
{
    for (int mode = 0; mode < LITMUS_MODE_COUNT; mode++)
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            if (placement != CROSS_GROUP || litmus_modes[mode].means != BY_LEGACY_FENCES)
                add_shapes(&litmus_modes[mode], placement);
}
