/* Runs one form, part by part, on all threads. */
#include "suites/engines/pass.h"
#include "suites/engines/sweep/engine.h"

/*
 * The exhaustive level gives a width up once this share of a part is wrong. All the subnormals and NaNs among
 * the floats are half of that, so a defect in them leaves the other inputs judged.
 */
enum { BUDGET_SHARE = 64, LEAST_BUDGET = 1000 };

struct part_run {
    struct test *t;
    struct form_run *form;
    const struct partition *partition;
    atomic_size_t next_block;
    struct wrong_counts counts;
    struct checker *checkers;
};

static bool is_given_up(struct part_run *run, unsigned k)
{
    return atomic_load(&run->counts.of[k]) >= run->counts.budget;
}

/* Blocks are taken in order and all that are taken get checked, so none before a failure is missed. */
static bool send_next_block(struct part_run *run, struct stream *stream)
{
    bool wanted = false;
    for (unsigned k = 0; k < run->partition->compiled->width_count; k++)
        wanted |= !is_given_up(run, k);
    if (!wanted)
        return false;
    size_t number = atomic_fetch_add(&run->next_block, 1);
    return number < run->partition->block_count && stream_send(stream, run->partition, number);
}

static void check_block(struct part_run *run, struct checker *checker, struct stream *stream)
{
    const struct block *block = stream_block(stream);
    const unsigned char *first_results = stream_results(stream, run->partition, 0);
    check_width(checker, block, 0, first_results, first_results);
    for (unsigned k = 1; k < run->partition->compiled->width_count; k++) {
        /* A thread without a failure of its own must go on: its block may hold the first. */
        if (checker->failures[k].found && is_given_up(run, k))
            continue;
        const unsigned char *results = stream_results(stream, run->partition, k);
        if (results)
            check_width(checker, block, k, results, first_results);
    }
    const struct totals *totals = run->form->totals;
    test_progress(run->t, MIN((double)(totals->inputs_done + block->first) / (double)totals->inputs, 1));
}

/* One thread's share: it checks a block from one stream while the other is busy. */
static int work(void *context, size_t index, unsigned thread)
{
    struct part_run *run = context;
    struct checker *checker = &run->checkers[index];
    checker->partition = run->partition;
    checker->thread = thread;
    checker->counts = &run->counts;

    struct stream **streams = &run->form->streams[index * STREAMS_PER_THREAD];
    bool busy = send_next_block(run, streams[0]);
    for (unsigned turn = 0; busy; turn = !turn) {
        busy = send_next_block(run, streams[!turn]);
        if (stream_wait(streams[turn]) && !stream_error(streams[turn]).code)
            check_block(run, checker, streams[turn]);
        if (stream_error(streams[0]).code || stream_error(streams[1]).code) {
            atomic_store(&run->next_block, run->partition->block_count);
            break;
        }
    }
    for (unsigned i = 0; i < STREAMS_PER_THREAD; i++) /* after an error, commands may still be running */
        stream_wait(streams[i]);
    return 0;
}

/* No more threads than blocks, nor than can have their blocks in a quarter of the device's memory. */
static unsigned useful_threads(struct test *t, const struct partition *partition)
{
    uint64_t affordable = test_device(t)->global_memory / 4 / STREAMS_PER_THREAD / partition->largest.size;
    return MAX(1, MIN(MIN(test_threads(t), partition->block_count), affordable));
}

static void collect_width(struct part_run *run, unsigned threads, unsigned k)
{
    struct width_findings *findings = &run->form->findings[k];
    findings->wrong += atomic_load(&run->counts.of[k]);
    findings->stopped_early |= is_given_up(run, k);
    run->form->totals->incomplete |= findings->stopped_early;
    for (const struct checker *checker = run->checkers; checker < run->checkers + threads; checker++) {
        const struct failure *failure = &checker->failures[k];
        findings->strayed |= checker->strayed[k];
        if (failure->found && (!findings->first.found || (findings->partition == run->partition &&
                                                          failure->block < findings->first.block))) {
            findings->first = *failure;
            findings->partition = run->partition;
        }
    }
}

static void check_stream(struct test *t, const struct stream *stream)
{
    const struct call_error error = stream_error(stream);
    if (error.code != CL_SUCCESS)
        test_check_call(t, error.code, error.call, __FILE__, __LINE__);
}

/* Adds up the threads' findings. */
static void collect(struct part_run *run, unsigned threads)
{
    for (unsigned i = 0; i < threads * STREAMS_PER_THREAD; i++)
        check_stream(run->t, run->form->streams[i]);
    uint64_t hash = 0;
    for (const struct checker *checker = run->checkers; checker < run->checkers + threads; checker++) {
        test_checked(run->t, checker->checked);
        hash += checker->hash;
    }
    struct totals *totals = run->form->totals;
    totals->hash = random_mix(totals->hash ^ hash);
    totals->inputs_done += run->partition->part->count;
    for (unsigned k = 0; k < run->partition->compiled->width_count; k++)
        collect_width(run, threads, k);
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

struct block_trial {
    const struct partition *partition;
    struct stream *stream;
};

/* Three eighths through all floats lie large numbers, which cost builtins the most. */
static double time_block(struct test *t, size_t batches, const void *context)
{
    const struct block_trial *trial = context;
    struct partition partition = *trial->partition;
    partition_resize(&partition, batches);
    stream_take_helpers(t, trial->stream, &partition);
    const double begin = monotonic_seconds();
    stream_send(trial->stream, &partition, partition.block_count * 3 / 8);
    stream_wait(trial->stream);
    check_stream(t, trial->stream);
    return monotonic_seconds() - begin;
}

/* A block no larger than one with mixed copies, which cannot shrink, is not worth a trial. */
static void fit_blocks(struct test *t, struct form_run *form, struct partition *partition)
{
    enum { TRIED_BATCHES = 4 };
    const size_t batches = partition->block_inputs / SWEEP_BATCH;
    if (batches > 1 + MIXED_COPIES)
        partition_resize(partition, fitting_size(t, TRIED_BATCHES, batches, time_block,
                                                 &(struct block_trial){ partition, form->streams[0] }));
}

static void run_part(struct test *t, struct form_run *form, struct partition *partition)
{
    fit_blocks(t, form, partition);
    const size_t mark = test_mark(t);
    const unsigned threads = useful_threads(t, partition);
    struct part_run run = { .t = t, .form = form, .partition = partition, .counts.budget = UINT64_MAX };
    if (test_level(t) == LEVEL_EXHAUSTIVE)
        run.counts.budget = MAX(partition->part->count / BUDGET_SHARE, LEAST_BUDGET);
    run.checkers = test_alloc(t, threads * sizeof *run.checkers);
    for (struct checker *checker = run.checkers; checker < run.checkers + threads; checker++) {
        checker->first_width.set = test_alloc(t, partition->largest.inputs);
        checker->other_width.set = test_alloc(t, partition->largest.inputs);
    }
    for (unsigned i = 0; i < threads * STREAMS_PER_THREAD; i++)
        stream_take_helpers(t, form->streams[i], partition);

    test_parallel(t, threads, work, &run);
    collect(&run, threads);
    test_release_to(t, mark);
}

static void *reserve_memory(void *context)
{
    const struct form_run *run = context;
    for (unsigned i = 0; i < run->large_streams; i++) /* a stream remembers its error */
        stream_reserve(run->streams[i], run->partitions, run->partition_count);
    return NULL;
}

void form_run_settle(void *context)
{
    struct form_run *run = context;
    if (run->thread_runs)
        pthread_join(run->thread, NULL);
    run->thread_runs = false;
}

static void prepare(struct test *t, struct form_run *run)
{
    const struct sweep *sweep = run->sweep;
    run->streams = streams_open(t);
    for (const struct sweep_part *part = sweep->parts; part < sweep->parts + SWEEP_MAX_PARTS; part++) {
        if (!part->count)
            continue;
        if (!part->fill)
            require_countable(t, run->compiled.form, part);
        struct partition *partition = &run->partitions[run->partition_count++];
        *partition = partition_part(sweep, part, &run->compiled, test_device(t), test_level(t), run->seed);
        test_require_buffer(t, partition->largest.size);
        if (partition->compared_on_device)
            run->large_streams = MAX(run->large_streams, useful_threads(t, partition) * STREAMS_PER_THREAD);
    }
    test_defer(t, form_run_settle, run); /* for a build that fails */
    /* A reproducer has only the calls of the test's own thread. */
    run->thread_runs = run->large_streams && !test_reproducing(t) &&
                       pthread_create(&run->thread, NULL, reserve_memory, run) == 0;
    form_compile(t, sweep, run->large_streams > 0, &run->compiled);
    form_run_settle(run);
}

bool form_run_has_reproduced(struct test *t, const struct form_run *run)
{
    for (unsigned k = 0; test_reproducing(t) && k < run->compiled.width_count; k++)
        if (run->findings[k].first.found && test_case_selected(t, run->findings[k].case_name))
            return true;
    return false;
}

void form_run_all(struct test *t, struct form_run *run)
{
    prepare(t, run);
    for (size_t i = 0; i < run->partition_count && !form_run_has_reproduced(t, run); i++)
        run_part(t, run, &run->partitions[i]);
}
