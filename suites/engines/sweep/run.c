/* Runs a test's sweeps, part by part, on all threads. */
#include "suites/engines/sweep/engine.h"

#include <inttypes.h>
#include <pthread.h>

/* What a test's sweeps have come to so far. */
struct tally {
    uint64_t inputs, inputs_done, hash;
    atomic_size_t wrong;
    struct finding *finding;
};

struct part_run {
    struct test *t;
    struct tally *tally;
    const struct plan *plan;
    atomic_size_t next_block;
    struct stream **streams;
    struct checker *checkers;
};

/* Blocks are taken in order and all that are taken get checked, so none before a failure is missed. */
static bool send_next_block(struct part_run *run, struct stream *stream)
{
    if (is_hopeless(run->plan->sweep, &run->tally->wrong))
        return false;
    size_t number = atomic_fetch_add(&run->next_block, 1);
    return number < run->plan->block_count && stream_send(stream, run->plan, number);
}

static void check_block(struct part_run *run, struct checker *checker, struct stream *stream)
{
    const struct block *block = stream_block(stream);
    const unsigned char *first_results = stream_results(stream, run->plan, 0);
    for (unsigned k = 0; k < run->plan->compiled->width_count; k++) {
        const unsigned char *results = stream_results(stream, run->plan, k);
        if (results)
            check_width(checker, block, k, results, first_results);
    }
    test_progress(run->t, (double)(run->tally->inputs_done + block->first) / (double)run->tally->inputs);
}

/* One thread's share: it checks a block from one stream while the other is busy. */
static int work(void *context, size_t index, unsigned thread)
{
    struct part_run *run = context;
    struct checker *checker = &run->checkers[index];
    checker->plan = run->plan;
    checker->thread = thread;
    checker->wrong = &run->tally->wrong;

    struct stream **streams = &run->streams[index * STREAMS_PER_THREAD];
    bool busy = send_next_block(run, streams[0]);
    for (unsigned turn = 0; busy; turn = !turn) {
        busy = send_next_block(run, streams[!turn]);
        if (stream_wait(streams[turn]) && !stream_error(streams[turn]).code)
            check_block(run, checker, streams[turn]);
        if (stream_error(streams[0]).code || stream_error(streams[1]).code) {
            atomic_store(&run->next_block, run->plan->block_count);
            break;
        }
    }
    for (unsigned i = 0; i < STREAMS_PER_THREAD; i++) /* after an error, commands may still be running */
        stream_wait(streams[i]);
    return 0;
}

/* No more threads than blocks, nor than can have their blocks in a quarter of the device's memory. */
static unsigned useful_threads(struct test *t, const struct plan *plan)
{
    uint64_t affordable = test_device(t)->global_memory / 4 / STREAMS_PER_THREAD / plan->largest.size;
    return MAX(1, MIN(MIN(test_threads(t), plan->block_count), affordable));
}

/* Adds up the threads' findings, and returns the first failure. */
static struct failure collect(struct part_run *run, unsigned threads)
{
    for (unsigned i = 0; i < threads * STREAMS_PER_THREAD; i++) {
        struct call_error error = stream_error(run->streams[i]);
        if (error.code != CL_SUCCESS)
            test_check_call(run->t, error.code, error.call, __FILE__, __LINE__);
    }
    struct failure first = { .found = false };
    uint64_t hash = 0;
    for (const struct checker *checker = run->checkers; checker < run->checkers + threads; checker++) {
        test_checked(run->t, checker->checked);
        hash += checker->hash;
        if (checker->failure.found && (!first.found || checker->failure.block < first.block))
            first = checker->failure;
    }
    run->tally->hash = random_mix(run->tally->hash ^ hash);
    run->tally->inputs_done += run->plan->part->count;
    return first;
}

static void require_countable(struct test *t, const struct sweep_form *form, const struct sweep_part *part)
{
    unsigned size = 0;
    bool has_scalar = false;
    for (unsigned k = 0; k < form->argument_count; k++) {
        size += scalars[form->arguments[k]].size;
        has_scalar |= form->stays_scalar[k];
    }
    if (size > sizeof(uint32_t) || has_scalar || part->every_lane)
        test_error(t, "the inputs of %s cannot be counted out", form->expression);
}

static void run_part(struct test *t, struct tally *tally, const struct plan *plan, struct stream **streams)
{
    const size_t mark = test_mark(t);
    const unsigned threads = useful_threads(t, plan);
    struct part_run run = { .t = t, .tally = tally, .plan = plan, .streams = streams };
    run.checkers = test_alloc(t, threads * sizeof *run.checkers);
    for (unsigned i = 0; i < threads * STREAMS_PER_THREAD; i++)
        stream_take_kernels(t, streams[i], plan);

    test_parallel(t, threads, work, &run);
    const struct failure failure = collect(&run, threads);
    test_release_to(t, mark);
    if (failure.found && !tally->finding)
        tally->finding = report_failure(t, plan, &failure);
}

/* A sweep's plans. Pinning their memory can take as long as compiling, so a thread does it meanwhile. */
struct preparation {
    struct compiled_form compiled;
    struct plan plans[SWEEP_MAX_PARTS];
    size_t plan_count;
    struct stream **streams;
    unsigned large_streams;
    pthread_t thread;
    bool thread_runs;
};

static void *reserve_memory(void *context)
{
    const struct preparation *p = context;
    for (unsigned i = 0; i < p->large_streams; i++) /* a stream remembers its error */
        stream_reserve(p->streams[i], p->plans, p->plan_count);
    return NULL;
}

static void await_memory(void *context)
{
    struct preparation *p = context;
    if (p->thread_runs)
        pthread_join(p->thread, NULL);
    p->thread_runs = false;
}

static const struct preparation *prepare(struct test *t, const struct sweep *sweep)
{
    struct preparation *p = test_alloc(t, sizeof *p);
    p->compiled = form_choose(t, sweep);
    p->streams = streams_open(t);
    for (const struct sweep_part *part = sweep->parts; part < sweep->parts + SWEEP_MAX_PARTS; part++) {
        if (!part->count)
            continue;
        if (!part->fill)
            require_countable(t, p->compiled.form, part);
        struct plan *plan = &p->plans[p->plan_count++];
        *plan = plan_part(sweep, part, &p->compiled, test_device(t), test_seed(t));
        test_require_buffer(t, plan->largest.size);
        if (plan->compared_on_device)
            p->large_streams = MAX(p->large_streams, useful_threads(t, plan) * STREAMS_PER_THREAD);
    }
    test_defer(t, await_memory, p); /* for a build that ends the test */
    p->thread_runs = p->large_streams && pthread_create(&p->thread, NULL, reserve_memory, p) == 0;
    form_compile(t, sweep, p->large_streams > 0, &p->compiled);
    await_memory(p);
    return p;
}

const struct finding *sweep_run(struct test *t, const struct sweep *sweeps, size_t count)
{
    struct tally tally = { .inputs = 0 };
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < SWEEP_MAX_PARTS; k++)
            tally.inputs += sweeps[i].parts[k].count;

    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        const struct preparation *prepared = prepare(t, sweep);
        for (size_t k = 0; k < prepared->plan_count; k++) {
            run_part(t, &tally, &prepared->plans[k], prepared->streams);
            if (is_hopeless(sweep, &tally.wrong) || (tally.finding && test_reproducing(t)))
                return tally.finding;
        }
    }
    test_metric_text(t, "hash", "%016" PRIx64, tally.hash);
    if (tally.finding)
        tally.finding->wrong = atomic_load(&tally.wrong);
    return tally.finding;
}

void sweep_expect(struct test *t, const struct sweep *sweeps, size_t count)
{
    const struct finding *finding = sweep_run(t, sweeps, count);
    if (finding)
        test_report(t, *finding);
}
