/* Puts a block's results before the judge in batches, sparing it those that it has seen, and hashes them. */
#include "suites/engines/sweep/engine.h"

/* One width of one block, under examination. */
struct view {
    struct checker *checker;
    const struct block *block;
    const struct sweep_form *form;
    unsigned width;
    bool is_first_width;
    const unsigned char *results;
};

static const void *advance(const void *array, enum scalar type, size_t count)
{
    return (const char *)array + count * scalars[type].size;
}

/* Results `first` to `first + count - 1`, with their inputs: in `room`, if only the device has them. */
static struct sweep_batch batch_at(const struct view *view, size_t first, size_t count,
                                   uint64_t room[][SWEEP_BATCH])
{
    const struct sweep_form *form = view->form;
    struct checker *checker = view->checker;
    struct sweep_batch batch = { .count = count, .width = view->width, .thread = checker->thread };
    const size_t inputs_per_result = form_inputs_per_result(form, view->width);
    batch.consecutive =
        !checker->plan->part->fill && (first + count) * inputs_per_result <= view->block->count;

    void *const counted[] = { room[0], room[1], room[2] };
    if (checker->plan->counted_on_device)
        block_count_out(checker->plan, view->block, first, count, counted);
    for (unsigned k = 0; k < form->argument_count; k++)
        batch.arguments[k] =
            checker->plan->counted_on_device
                ? counted[k]
                : advance(view->block->arguments[k], form->arguments[k], first * inputs_per_result);
    for (unsigned k = 0; k < form_result_count(form); k++)
        batch.results[k] = advance(view->results + view->block->layout.results[k], form->results[k], first);
    return batch;
}

static struct sweep_batch batch_from(const struct view *view, struct sweep_batch batch, size_t first)
{
    const struct sweep_form *form = view->form;
    for (unsigned k = 0; k < form->argument_count; k++)
        batch.arguments[k] = advance(batch.arguments[k], form->arguments[k],
                                     first * form_inputs_per_result(form, view->width));
    for (unsigned k = 0; k < form_result_count(form); k++)
        batch.results[k] = advance(batch.results[k], form->results[k], first);
    batch.count -= first;

    return batch;
}

/* ---- Failures ---- */

/* Counts wrong results. Returns where to describe the first, if the thread had none before. */
static struct failure *note_wrong(const struct view *view, size_t count)
{
    struct checker *checker = view->checker;
    atomic_fetch_add(checker->wrong, count);
    if (checker->failure.found)
        return NULL;
    checker->failure = (struct failure){ .found = true, .block = view->block->number, .width = view->width };
    return &checker->failure;
}

static void note_wrong_result(const struct view *view, size_t position, size_t count)
{
    struct failure *failure = note_wrong(view, count);
    if (!failure)
        return;
    const struct sweep_form *form = view->form;
    const size_t lanes = view->width / form_inputs_per_result(form, view->width);
    failure->position = position;
    failure->lane = position % lanes;
    struct sweep_batch vector =
        batch_at(view, position - failure->lane, lanes, view->checker->counted_vector);
    for (unsigned k = 0; k < form->argument_count; k++)
        memcpy(failure->arguments[k], vector.arguments[k], view->width * scalars[form->arguments[k]].size);
    for (unsigned k = 0; k < SWEEP_MAX_RESULTS && vector.results[k]; k++)
        memcpy(failure->results[k], vector.results[k], lanes * scalars[form->results[k]].size);
}

/* A thread without a failure of its own must go on: its block may hold the first. */
static bool gave_up(const struct checker *checker)
{
    return checker->failure.found && is_hopeless(checker->plan->sweep, checker->wrong);
}

const unsigned char *find_stray_write(const struct sweep_form *form, unsigned width,
                                      const struct layout *layout, const unsigned char *results)
{
    const size_t count = layout->inputs / form_inputs_per_result(form, width);
    for (unsigned k = 0; k < form_result_count(form); k++) {
        const unsigned char *guard = results + layout->results[k] + count * scalars[form->results[k]].size;
        if (*guard == POISON_BYTE &&
            memcmp(guard, guard + 1, (size_t)(results + layout->results[k + 1] - guard) - 1) == 0)
            continue;
        while (*guard == POISON_BYTE)
            guard++;
        return guard;
    }
    return NULL;
}

static void check_guards(const struct view *view)
{
    const bool strayed = find_stray_write(view->form, view->width, &view->block->layout, view->results);
    struct failure *failure = strayed ? note_wrong(view, 1) : NULL;
    if (failure)
        failure->stray_write = true;
}

/* ---- Judging ---- */

/*
 * Judges all of a batch whose result i is the block's `first + i`, or its `positions[i]`. Returns how many
 * results were judged.
 */
static size_t judge_batch(const struct view *view, struct sweep_batch batch, size_t first,
                          const size_t *positions)
{
    const struct sweep *sweep = view->checker->plan->sweep;
    const size_t step = view->form->shape == SWEEP_PER_WIDTH ? view->width : 1;
    size_t judged = 0;
    for (size_t done = 0; done < batch.count && !gave_up(view->checker);) {
        struct sweep_batch rest = batch_from(view, batch, done);
        size_t wrong = sweep->judge(sweep->context, &rest);
        if (wrong < rest.count)
            note_wrong_result(view, positions ? positions[done + wrong] : first + done + wrong,
                              MAX(1, rest.wrong));
        if (wrong == rest.count || rest.wrong)
            return judged + rest.count - rest.unjudged;
        judged += wrong + 1 - MIN(wrong, rest.unjudged);
        done += ROUND_UP(wrong + 1, step);
    }
    return judged;
}

/* Four chains that each take two words a multiplication: hash_bytes() cannot keep up with the bus. */
static uint64_t hash_quickly(uint64_t seed, const unsigned char *bytes, size_t size)
{
    const size_t next_batch = size;
    uint64_t chains[4] = { 0 }, pair[2];
    for (; size >= COUNT_OF(chains) * sizeof pair; size -= COUNT_OF(chains) * sizeof pair) {
        /* The device wrote the results past the cache, and the judge would wait for them. */
        __builtin_prefetch((const void *)((uintptr_t)bytes + next_batch), 0, 2);
        for (size_t k = 0; k < COUNT_OF(chains); k++, bytes += sizeof pair) {
            memcpy(pair, bytes, sizeof pair);
            chains[k] = ((chains[k] << 29 | chains[k] >> 35) ^ pair[0]) * 0x9E3779B97F4A7C15u + pair[1];
        }
    }
    return hash_bytes(hash_bytes(seed, chains, sizeof chains), bytes, size);
}

/* Batches start at the same inputs whatever the size of a block, and a sum takes them in any order. */
static void hash_batch(const struct view *view, const struct sweep_batch *batch, size_t first)
{
    uint64_t hash = random_mix(random_mix(view->block->first + first) + view->width);
    for (unsigned k = 0; k < form_result_count(view->form); k++)
        hash = hash_quickly(hash, batch->results[k], batch->count * scalars[view->form->results[k]].size);
    view->checker->hash += hash;
}

/* Judges the results of the first `inputs` inputs. */
static void judge_all(const struct view *view, size_t inputs)
{
    const size_t inputs_per_result = form_inputs_per_result(view->form, view->width);
    if (view->form->shape != SWEEP_LANEWISE)
        inputs = ROUND_UP(inputs, view->width);
    for (size_t first = 0; first < inputs && !gave_up(view->checker); first += SWEEP_BATCH) {
        struct sweep_batch batch =
            batch_at(view, first / inputs_per_result, MIN(SWEEP_BATCH, inputs - first) / inputs_per_result,
                     view->checker->counted);
        size_t judged = judge_batch(view, batch, first / inputs_per_result, NULL);
        hash_batch(view, &batch, first);
        if (view->is_first_width)
            view->checker->checked += judged * inputs_per_result;
    }
}

/* Sets a flag for each value that differs from its twin, which is at `origins` or else in the same place. */
static void flag_differences(unsigned char *restrict flags, enum scalar type, const void *own,
                             const void *twins, const uint16_t *origins, size_t count)
{
#define FLAG(T)                                                                                              \
    for (size_t i = 0; i < count; i++)                                                                       \
    flags[i] |= ((const T *)own)[i] != ((const T *)twins)[origins ? origins[i] : i]
    switch (scalars[type].size) {
    case 1: FLAG(uint8_t); break;
    case 2: FLAG(uint16_t); break;
    case 4: FLAG(uint32_t); break;
    default: FLAG(uint64_t); break;
    }
#undef FLAG
}

/* Lists in the checker's `positions` the results from `first` on that differ from their twins. */
static size_t find_differences(const struct view *view, size_t first, size_t count,
                               const unsigned char *twins, const uint16_t *origins)
{
    unsigned char flags[SWEEP_BATCH] = { 0 };
    for (unsigned k = 0; k < form_result_count(view->form); k++) {
        const enum scalar type = view->form->results[k];
        const void *own = advance(view->results + view->block->layout.results[k], type, first);
        const void *other = advance(twins + view->block->layout.results[k], type, origins ? 0 : first);
        if (origins || memcmp(own, other, count * scalars[type].size) != 0)
            flag_differences(flags, type, own, other, origins, count);
    }
    size_t found = 0;
    for (size_t i = 0; i < count; i += sizeof(uint64_t)) /* eight flags at a time */
        for (uint64_t set = scalar_load(U64, flags + i, 0); set; set &= set - 1)
            view->checker->positions[found++] = first + i + (size_t)__builtin_ctzll(set) / 8;
    return found;
}

static const void *gather(void *to, enum scalar type, const void *from, const size_t *positions, size_t first,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        scalar_store(type, to, i, scalar_load(type, from, positions[i] - first));
    return to;
}

/* Judges, of the results from `start` to `end`, those that differ from their twins. */
static void judge_differences(const struct view *view, size_t start, size_t end, const unsigned char *twins,
                              const uint16_t *origins)
{
    struct checker *checker = view->checker;
    const struct sweep_form *form = view->form;
    for (size_t first = start; first < end && !gave_up(checker); first += SWEEP_BATCH) {
        size_t count = MIN(SWEEP_BATCH, end - first);
        size_t found =
            find_differences(view, first, count, twins, origins ? origins + (first - start) : NULL);
        if (!found)
            continue;
        struct sweep_batch batch = batch_at(view, first, count, checker->counted);
        hash_batch(view, &batch, first);
        /* A judge is much quicker on consecutive inputs, so those stay together unless few differ. */
        const bool whole = found == count || (batch.consecutive && found > count / 8);
        if (!whole) {
            for (unsigned k = 0; k < form->argument_count; k++)
                batch.arguments[k] = gather(checker->arguments[k], form->arguments[k], batch.arguments[k],
                                            checker->positions, first, found);
            for (unsigned k = 0; k < form_result_count(form); k++)
                batch.results[k] = gather(checker->results[k], form->results[k], batch.results[k],
                                          checker->positions, first, found);
            batch.count = found;
            batch.consecutive = false;
        }
        judge_batch(view, batch, first, whole ? NULL : checker->positions);
    }
}

void check_width(struct checker *checker, const struct block *block, unsigned k, const unsigned char *results,
                 const unsigned char *first_results)
{
    const struct compiled_form *compiled = checker->plan->compiled;
    const struct sweep_form *form = compiled->form;
    const struct view view = { checker, block, form, compiled->widths[k], k == 0, results };
    const bool mixed = block->mixed < block->layout.inputs;
    const size_t used = mixed ? block->layout.inputs : block->count;
    /* Other neighbours bring other scalar arguments, so such a mixed copy has no twin. */
    const bool has_scalar = form->stays_scalar[0] || form->stays_scalar[1] || form->stays_scalar[2];

    if (form->shape != SWEEP_LANEWISE || (k == 0 && has_scalar)) {
        judge_all(&view, used);
    } else if (k == 0) {
        judge_all(&view, block->count);
        if (mixed)
            judge_differences(&view, block->mixed, used, results, block->origins);
    } else {
        judge_differences(&view, 0, used, first_results, NULL);
    }
    check_guards(&view);
}
