/* Puts a block's results before the judge in batches, sparing it those that it has seen, and hashes them. */
#include "suites/engines/sweep/engine.h"

/* One width of one block, under examination. */
struct view {
    struct checker *checker;
    const struct block *block;
    const struct sweep_form *form;
    unsigned k, width;
    const unsigned char *results;
    struct flags *wrong;
};

static const void *advance(const void *array, enum scalar type, size_t count)
{
    return (const char *)array + count * scalars[type].size;
}

/* Results `first` to `first + count - 1`, with their inputs, which only the device may have had. */
static struct sweep_batch batch_at(const struct view *view, size_t first, size_t count)
{
    const struct sweep_form *form = view->form;
    struct checker *checker = view->checker;
    struct sweep_batch batch = { .count = count, .width = view->width, .thread = checker->thread };
    const size_t inputs_per_result = form_inputs_per_result(form, view->width);
    const struct sweep_part *part = checker->partition->part;
    const bool unpadded = (first + count) * inputs_per_result <= view->block->count;
    batch.consecutive = unpadded && !part->fill;
    batch.varied = unpadded && part->varied && first % SWEEP_BATCH == 0;

    void *const counted[] = { checker->counted[0], checker->counted[1], checker->counted[2] };
    if (checker->partition->counted_on_device)
        block_count_out(checker->partition, view->block, first, count, counted);
    if (checker->partition->varied_on_device)
        block_vary(checker->partition, view->block, first, count, counted);
    for (unsigned k = 0; k < form->argument_count; k++)
        batch.arguments[k] =
            checker->partition->counted_on_device || checker->partition->varied_on_device
                ? counted[k]
                : advance(view->block->arguments[k], form->arguments[k], first * inputs_per_result);
    for (unsigned k = 0; k < form_result_count(form); k++)
        batch.results[k] = advance(view->results + view->block->layout.results[k], form->results[k], first);
    return batch;
}

/* Whether a mixed copy is the same call as its origin. Other neighbours bring other scalar arguments. */
static bool copies_repeat_origins(const struct sweep_form *form)
{
    return form->shape == SWEEP_LANEWISE && !form->stays_scalar[0] && !form->stays_scalar[1] &&
           !form->stays_scalar[2];
}

/* ---- Failures ---- */

/* Returns where to describe a failure, if the thread had none before in this width. */
static struct failure *first_failure(const struct view *view)
{
    struct failure *failure = &view->checker->failures[view->k];
    if (failure->found)
        return NULL;
    *failure = (struct failure){ .found = true, .block = view->block->number, .width = view->width };
    return failure;
}

static void note_wrong_result(const struct view *view, size_t position)
{
    struct failure *failure = first_failure(view);
    if (!failure)
        return;
    const struct sweep_form *form = view->form;
    const size_t lanes = view->width / form_inputs_per_result(form, view->width);
    failure->position = position;
    failure->lane = position % lanes;
    struct sweep_batch vector = batch_at(view, position - failure->lane, lanes);
    for (unsigned k = 0; k < form->argument_count; k++)
        memcpy(failure->arguments[k], vector.arguments[k], view->width * scalars[form->arguments[k]].size);
    for (unsigned k = 0; k < SWEEP_MAX_RESULTS && vector.results[k]; k++)
        memcpy(failure->results[k], vector.results[k], lanes * scalars[form->results[k]].size);
}

/* Whether the mixed copy at `position` has the wrong results of its origin, which are counted there. */
static bool is_wrong_like_origin(const struct view *view, size_t position)
{
    const size_t origin = view->block->origins[position - view->block->mixed];
    if (!copies_repeat_origins(view->form) || !view->wrong->set[origin])
        return false;
    for (unsigned k = 0; k < form_result_count(view->form); k++) {
        const enum scalar type = view->form->results[k];
        const void *results = view->results + view->block->layout.results[k];
        if (scalar_load(type, results, position) != scalar_load(type, results, origin))
            return false;
    }
    return true;
}

static void count_wrong_results(const struct view *view)
{
    const struct block *block = view->block;
    const bool *wrong = view->wrong->set, *first = memchr(wrong, true, block->layout.inputs);
    if (!first)
        return;
    note_wrong_result(view, (size_t)(first - wrong));
    uint64_t count = 0;
    for (size_t i = 0; i < block->mixed; i++)
        count += wrong[i];
    for (size_t i = block->mixed; i < block->layout.inputs; i++)
        count += wrong[i] && !is_wrong_like_origin(view, i);
    atomic_fetch_add(&view->checker->counts->of[view->k], count);
}

const unsigned char *find_stray_write(const struct sweep_form *form, unsigned width,
                                      const struct layout *layout, const unsigned char *results)
{
    const size_t count = layout->inputs / form_inputs_per_result(form, width);
    for (unsigned k = 0; k < form_result_count(form); k++) {
        const unsigned char *guard = results + layout->results[k] + count * scalars[form->results[k]].size;
        if (is_poison(guard, (size_t)(results + layout->results[k + 1] - guard)))
            continue;
        while (*guard == POISON_BYTE)
            guard++;
        return guard;
    }
    return NULL;
}

static void check_guards(const struct view *view)
{
    if (!find_stray_write(view->form, view->width, &view->block->layout, view->results))
        return;
    view->checker->strayed[view->k] = true;
    struct failure *failure = first_failure(view);
    if (failure)
        failure->stray_write = true;
}

/* ---- Judging ---- */

/*
 * Sets or clears the flags of a batch whose result i is the block's `first + i`, or its `positions[i]`.
 * Returns how many results were judged.
 */
static size_t judge_batch(const struct view *view, struct sweep_batch batch, size_t first,
                          const size_t *positions)
{
    const struct sweep *sweep = view->checker->partition->sweep;
    bool wrong[SWEEP_BATCH];
    batch.wrong = memset(wrong, false, batch.count);
    sweep->judge(sweep->context, &batch);
    view->wrong->dirty = view->wrong->dirty || memchr(wrong, true, batch.count);
    for (size_t i = 0, count = view->wrong->dirty ? batch.count : 0; i < count; i++)
        view->wrong->set[positions ? positions[i] : first + i] = wrong[i];
    return batch.count - batch.unjudged;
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
    for (size_t first = 0; first < inputs; first += SWEEP_BATCH) {
        struct sweep_batch batch =
            batch_at(view, first / inputs_per_result, MIN(SWEEP_BATCH, inputs - first) / inputs_per_result);
        size_t judged = judge_batch(view, batch, first / inputs_per_result, NULL);
        hash_batch(view, &batch, first);
        if (view->k == 0)
            view->checker->checked += judged * inputs_per_result;
    }
}

/* Sets a flag for each value that differs from its counterpart, which is at `origins` or else in the same
 * place. */
static void flag_differences(unsigned char *restrict flags, enum scalar type, const void *own,
                             const void *counterparts, const uint16_t *origins, size_t count)
{
#define FLAG(T)                                                                                              \
    for (size_t i = 0; i < count; i++)                                                                       \
    flags[i] |= ((const T *)own)[i] != ((const T *)counterparts)[origins ? origins[i] : i]
    switch (scalars[type].size) {
    case 1: FLAG(uint8_t); break;
    case 2: FLAG(uint16_t); break;
    case 4: FLAG(uint32_t); break;
    default: FLAG(uint64_t); break;
    }
#undef FLAG
}

/* Lists in the checker's `positions` the results from `first` on that differ from their counterparts. */
static size_t find_differences(const struct view *view, size_t first, size_t count,
                               const unsigned char *counterparts, const uint16_t *origins)
{
    unsigned char flags[SWEEP_BATCH] = { 0 };
    for (unsigned k = 0; k < form_result_count(view->form); k++) {
        const enum scalar type = view->form->results[k];
        const void *own = advance(view->results + view->block->layout.results[k], type, first);
        const void *other = advance(counterparts + view->block->layout.results[k], type, origins ? 0 : first);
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

/* Judges, of the results from `start` to `end`, those that differ from their counterparts. */
static void judge_differences(const struct view *view, size_t start, size_t end,
                              const unsigned char *counterparts, const uint16_t *origins)
{
    struct checker *checker = view->checker;
    const struct sweep_form *form = view->form;
    for (size_t first = start; first < end; first += SWEEP_BATCH) {
        size_t count = MIN(SWEEP_BATCH, end - first);
        size_t found =
            find_differences(view, first, count, counterparts, origins ? origins + (first - start) : NULL);
        if (!found)
            continue;
        struct sweep_batch batch = batch_at(view, first, count);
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
            batch.consecutive = batch.varied = false;
        }
        judge_batch(view, batch, first, whole ? NULL : checker->positions);
    }
}

/* Starts the view's flags as a copy of others, or with none set. */
static void start_flags(const struct view *view, const struct flags *from)
{
    const size_t size = view->checker->partition->largest.inputs;
    const bool copies = from && from->dirty;
    if (copies)
        memcpy(view->wrong->set, from->set, size);
    else if (view->wrong->dirty)
        memset(view->wrong->set, false, size);
    view->wrong->dirty = copies;
}

/* A result that equals its counterpart is not judged again, and keeps the counterpart's flag. */
static void flag_wrong_results(const struct view *view, const unsigned char *first_results)
{
    const struct block *block = view->block;
    const size_t used = block->mixed < block->layout.inputs ? block->layout.inputs : block->count;
    if (view->k > 0 && view->form->shape == SWEEP_LANEWISE) {
        start_flags(view, &view->checker->first_width);
        if (view->results != first_results)
            judge_differences(view, 0, used, first_results, NULL);
        return;
    }
    start_flags(view, NULL);
    if (!copies_repeat_origins(view->form)) {
        judge_all(view, used);
        return;
    }
    judge_all(view, block->count);
    for (size_t i = block->mixed; view->wrong->dirty && i < used; i++)
        view->wrong->set[i] = view->wrong->set[block->origins[i - block->mixed]];
    judge_differences(view, block->mixed, used, view->results, block->origins);
}

void check_width(struct checker *checker, const struct block *block, unsigned k, const unsigned char *results,
                 const unsigned char *first_results)
{
    const struct compiled_form *compiled = checker->partition->compiled;
    struct flags *wrong = k == 0 ? &checker->first_width : &checker->other_width;
    const struct view view = { checker, block, compiled->form, k, compiled->widths[k], results, wrong };
    flag_wrong_results(&view, first_results);
    if (wrong->dirty)
        count_wrong_results(&view);
    check_guards(&view);
}
