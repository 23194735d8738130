#include "reference/math/judge.h"

#include "reference/random.h"

#include <float.h>

/* A bulk error this near its limit, in ULP, is left to MPFR. It is 16 times what the bulk may be off by. */
static const double margin = 0x1p-8;

/* ---- The tally ---- */

void math_tally_clear(struct math_tally *tally)
{
    tally->worst = (struct math_sample){ .error = -1 };
    for (size_t i = 0; i < MATH_BINADES; i++)
        tally->binades[i] = -1;
}

/* A NaN counts as infinite. */
static double first_magnitude(const struct math_sample *sample)
{
    return fmin(fabs(sample->x[0]), INFINITY);
}

/* Of equal errors, that of the smaller first operand stays, which settle() can tell in bulk. */
static void keep_worse(struct math_sample *worst, const struct math_sample *sample)
{
    unsigned char ours[sizeof worst->x], theirs[sizeof worst->x];
    memcpy(ours, worst->x, sizeof ours);
    memcpy(theirs, sample->x, sizeof theirs);
    const double held = first_magnitude(worst), size = first_magnitude(sample);
    if (sample->error != worst->error ? sample->error > worst->error
        : size != held                ? size < held
                                      : memcmp(theirs, ours, sizeof ours) < 0)
        *worst = *sample;
}

static void record(struct math_tally *tally, const struct math_sample *sample)
{
    double *binade = &tally->binades[math_binade(sample->x[0])];
    if (sample->error > *binade)
        *binade = sample->error;
    if (sample->error >= tally->worst.error)
        keep_worse(&tally->worst, sample);
}

void math_tally_merge(struct math_tally *into, const struct math_tally *from)
{
    keep_worse(&into->worst, &from->worst);
    for (size_t i = 0; i < MATH_BINADES; i++)
        into->binades[i] = fmax(into->binades[i], from->binades[i]);
}

/* ---- One call of math_judge() ---- */

struct job {
    struct math_judge *judge;
    const struct math_rule *rule;
    const struct math_results *results;
    const struct bulk_function *function;
    unsigned arity;
    double cleared; /* a bulk error up to this is right */
    size_t start;   /* of the block in hand */
    bool *wrong;
    bool confirmed; /* MPFR has found a wrong result */
    size_t unjudged;
};

struct math_sample math_sample_at(const struct math_rule *rule, const struct math_results *results,
                                  size_t index)
{
    const enum scalar result_type = math_result_type(rule);
    struct math_sample sample = { .rule = rule };
    sample.got = scalar_to_double(result_type, scalar_load(result_type, results->got, index));
    for (unsigned i = 0; rule->function->arguments[i]; i++) {
        const enum scalar type = math_argument_type(rule, i);
        sample.x[i] = scalar_to_double(type, scalar_load(type, results->arguments[i], index));
    }
    return sample;
}

/*
 * The cache has sets of several values, the latest first. With one to a set, two inputs of a block would put
 * each other out in every width and lane.
 */
static struct math_value value_of(struct job *job, const double x[MATH_MAX_ARGUMENTS])
{
    enum { WAYS = 8 };
    struct math_known_value call = { job->rule, .operands = { 0 } }, *set = job->judge->known;
    memcpy(call.operands, x, sizeof call.operands);
    if (set) {
        uint64_t hash = job->rule->function->gives_int; /* the two results of a call keep apart */
        for (unsigned k = 0; k < job->arity; k++)
            hash = random_mix(hash ^ call.operands[k]);
        set += hash % (MATH_KNOWN_VALUES / WAYS) * WAYS;
        for (const struct math_known_value *known = set; known < set + WAYS; known++)
            if (known->rule == job->rule && memcmp(known->operands, call.operands, sizeof call.operands) == 0)
                return known->value;
    }
    job->judge->exact_judgements++;
    call.value = math_evaluate(job->rule, job->rule->function, x);
    if (set) {
        memmove(set + 1, set, (WAYS - 1) * sizeof *set);
        *set = call;
    }
    return call.value;
}

static void judge_exactly(struct job *job, size_t index)
{
    struct math_sample sample = math_sample_at(job->rule, job->results, index);
    const struct math_judgement judgement =
        math_judge_against(job->rule, sample.x, value_of(job, sample.x), sample.got);
    if (judgement.outcome == MATH_UNJUDGED) {
        job->unjudged++;
        return;
    }
    if (judgement.outcome == MATH_WRONG)
        job->wrong[index] = job->confirmed = true;
    sample.error = judgement.error;
    record(&job->judge->tally, &sample);
}

static const void *element(const void *array, enum scalar type, size_t index)
{
    return (const char *)array + index * scalars[type].size;
}

static void operands_at(const struct bulk_block *block, size_t i, double x[MATH_MAX_ARGUMENTS])
{
    for (unsigned k = 0; k < MATH_MAX_ARGUMENTS; k++)
        x[k] = block->x[k][i];
}

/* ---- Flushed operands, and functions with several right answers ---- */

/* Lowers the errors of the listed results to those against `function` of the operands seen in that way. */
static void try_another_way(struct job *job, const struct math_function *function, unsigned way,
                            const uint16_t *suspects, size_t count)
{
    struct bulk_block *block = &job->judge->block, *other = &job->judge->second_opinion;
    uint16_t origin[BULK_BLOCK];
    other->count = 0;
    for (size_t i = 0; i < count; i++) {
        double x[MATH_MAX_ARGUMENTS], seen[MATH_MAX_ARGUMENTS];
        operands_at(block, suspects[i], x);
        if (block->errors[suspects[i]] <= 0.5 || !math_operands_as_seen(job->rule, x, way, seen))
            continue;
        for (unsigned k = 0; k < job->arity; k++)
            other->x[k][other->count] = seen[k];
        other->got[other->count] = block->got[suspects[i]];
        origin[other->count++] = suspects[i];
    }
    if (other->count == 0)
        return;
    bulk_function(job->judge->isa, function)->evaluate(other, job->rule);
    job->judge->isa->measure(other, job->rule);
    const double max = float_format(job->rule->type)->max;
    for (size_t i = 0; i < other->count; i++) {
        bool undefined =
            job->rule->finite_only && !function->gives_int && !(fabs(other->reference[i]) <= max);
        block->errors[origin[i]] = undefined ? 0 : fmin(block->errors[origin[i]], other->errors[i]);
    }
}

static void try_other_ways(struct job *job)
{
    const struct math_rule *rule = job->rule;
    const struct bulk_block *block = &job->judge->block;
    const bool has_alternative = math_next_function(rule, rule->function) != NULL;
    uint16_t suspects[BULK_BLOCK];
    const size_t count = job->judge->isa->list_inexact(
        block, job->arity, has_alternative ? INFINITY : float_format(rule->type)->min_normal, suspects);
    for (const struct math_function *f = rule->function; f && count; f = math_next_function(rule, f))
        for (unsigned way = f == rule->function; way < math_operand_ways(rule); way++)
            try_another_way(job, f, way, suspects, count);
}

/* ---- From a block's errors to judgements ---- */

/* There the bulk took the smaller ULP, and may have doubled the error. */
static bool is_near_power_of_two(double x)
{
    return math_binade(x * (1 - 2 * BULK_DOUBT)) != math_binade(x * (1 + 2 * BULK_DOUBT));
}

static bool is_just_above_power_of_two(double x)
{
    return math_binade(x * (1 - 2 * BULK_DOUBT)) != math_binade(x);
}

/* By how many ULP the bulk error exceeds the limit at this input. */
static double excess(const struct job *job, size_t i)
{
    const struct bulk_block *block = &job->judge->block;
    const struct math_limit *limit = &job->rule->limit;
    if (block->errors[i] <= job->cleared)
        return -INFINITY;
    if (limit->accuracy == MATH_ROUNDED)
        return INFINITY;
    const double absolute = math_allowed_absolute(limit, block->x[0][i]);
    const double distance = fabs(block->got[i] - block->reference[i]);
    const double beyond_ulp = block->errors[i] - math_allowed_ulp(limit, block->x[0][i]);
    if (absolute == 0 || !isfinite(distance))
        return beyond_ulp;
    return fmin(beyond_ulp, (distance - absolute) * (block->errors[i] / distance));
}

/* For a result that may be wrong, or the worst so far. */
__attribute__((noinline)) static void look_closer(struct job *job, size_t i)
{
    const struct bulk_block *block = &job->judge->block;
    const double error = block->errors[i], over = excess(job, i);
    const bool wrong_if_halved = over > 0 && (isnan(block->got[i]) || over - error / 2 > margin);
    const bool doubtful =
        fabs(over) <= margin || (error > 0.5 && job->rule->limit.accuracy != MATH_ROUNDED &&
                                 !wrong_if_halved && is_near_power_of_two(block->reference[i]));
    /* Once MPFR has confirmed one, clear failures are only flagged: a broken driver has billions. */
    if (doubtful || (over > 0 && !job->confirmed)) {
        judge_exactly(job, job->start + i);
        return;
    }
    job->wrong[job->start + i] |= over > 0;
    struct math_sample sample = { .rule = job->rule, .got = block->got[i], .error = error };
    if (wrong_if_halved && is_just_above_power_of_two(block->reference[i]))
        sample.error /= 2;
    for (unsigned k = 0; k < job->arity; k++)
        sample.x[k] = block->x[k][i];
    record(&job->judge->tally, &sample);
}

static struct bulk_bars bars_of(const struct job *job)
{
    const struct math_tally *tally = &job->judge->tally;
    /* An error of 0 is no rival for the worst, or every result of an exact function would be one. */
    const double worst = fmax(tally->worst.error, 0);
    return (struct bulk_bars){ tally->binades, fmin(job->cleared, worst), first_magnitude(&tally->worst),
                               fmin(job->cleared, nextafter(worst, 0)) };
}

static void settle(struct job *job)
{
    const struct bulk_block *block = &job->judge->block;
    const struct bulk_bars bars = bars_of(job);
    uint16_t list[BULK_BLOCK];
    const size_t count = job->judge->isa->list_notable(block, bars, list);
    for (const uint16_t *i = list; i < list + count; i++) /* each may raise the bar for the next */
        if (block->errors[*i] > fmin(bars.binades[math_binade(block->x[0][*i])], bars.of_small))
            look_closer(job, *i);
}

/* ---- Blocks ---- */

static void load_results(struct job *job, size_t count)
{
    const enum scalar type = math_result_type(job->rule);
    struct bulk_block *block = &job->judge->block;
    block->count = count;
    job->judge->isa->load(block->got, type, element(job->results->got, type, job->start), count);
}

/* Whether a block of one binade, with this largest error, changes neither the judgement nor the tally. */
static bool is_uneventful(const struct job *job, double x, double error)
{
    const struct math_tally *tally = &job->judge->tally;
    return error <= job->cleared && error <= tally->binades[math_binade(x)] &&
           (error < tally->worst.error || error == 0);
}

static void judge_block(struct job *job, size_t count, bool one_binade)
{
    const struct math_rule *rule = job->rule;
    const struct bulk_isa *isa = job->judge->isa;
    struct bulk_block *block = &job->judge->block;
    bool some_undefined = rule->finite_only || math_has_domain(&rule->limit);
    for (unsigned k = 0; k < job->arity; k++) {
        const enum scalar type = math_argument_type(rule, k);
        const void *operands = element(job->results->arguments[k], type, job->start);
        isa->load(block->x[k], type, operands, count);
        some_undefined = some_undefined || (!one_binade && isa->has_special(type, operands, count));
        block->ahead[k] = job->results->consecutive ? 0 : (uintptr_t)operands + count * scalars[type].size;
    }
    load_results(job, count);
    job->function->evaluate(block, rule);
    const double worst = isa->measure(block, rule);

    if (some_undefined)
        job->unjudged += isa->pass_over(block, rule);
    if (one_binade && is_uneventful(job, block->x[0][0], worst))
        return;
    if (worst > 0.5 && (rule->flushes || math_next_function(rule, rule->function)))
        try_other_ways(job);
    settle(job);
}

/* The error in ULP that is right throughout a run whose references share one ULP. */
static double cleared_in_run(const struct job *job, double first, double last)
{
    const struct math_limit *limit = &job->rule->limit;
    const double absolute = fmin(math_allowed_absolute(limit, first), math_allowed_absolute(limit, last));
    const double ulp = fmax(fabs(job->judge->block.reference[0]), FLT_MIN) * FLT_EPSILON; /* or less */
    return fmax(math_allowed_ulp(limit, first), absolute / ulp) - margin;
}

/* The largest error of a run, if one of the shortcuts shows that it is right, or else a negative number. */
static double measure_right_run(struct job *job, struct bulk_run run, double last)
{
    struct math_judge *judge = job->judge;
    if (math_within(job->function->smooth, run.first)) {
        const double worst = judge->isa->measure_run(&judge->block, job->rule, job->function, run);
        if (worst >= 0)
            return worst <= job->cleared || worst <= cleared_in_run(job, run.first, last) ? worst : -1;
    }
    if (!job->function->circular ||
        !judge->isa->turn(&judge->block, &judge->angles, job->function->circular, run))
        return -1;
    load_results(job, BULK_BLOCK);
    const double worst = judge->isa->measure(&judge->block, job->rule);
    return worst <= job->cleared ? worst : -1;
}

/* Returns true if it found a whole run right. Anything else is left to judge_block(). */
static bool clear_run(struct job *job)
{
    const struct math_rule *rule = job->rule;
    const struct bulk_block *block = &job->judge->block;
    const float *x = (const float *)job->results->arguments[0] + job->start;
    const struct bulk_run run = { x[0], (double)x[1] - x[0], (const float *)job->results->got + job->start };
    const double last = run.first + (BULK_BLOCK - 1) * run.step;
    if (!isnormal(x[0]) || rule->limit.accuracy == MATH_ROUNDED)
        return false;

    const double worst = measure_right_run(job, run, last);
    if (worst < 0 || isinf(worst) || !math_applies(rule, &run.first, block->reference[0]) ||
        !math_applies(rule, &last, block->reference[BULK_BLOCK - 1]))
        return false;

    size_t at = 0; /* which input it was matters only for the worst of all */
    while (worst >= job->judge->tally.worst.error && block->errors[at] != worst)
        at++;
    record(&job->judge->tally,
           &(struct math_sample){ rule, { run.first + at * run.step }, run.got[at], worst });
    return true;
}

/* Returns true if a group of variants changes neither a judgement nor the tally. */
static bool clear_group(struct job *job)
{
    const struct bulk_isa *isa = job->judge->isa;
    struct bulk_block *block = &job->judge->block;
    for (unsigned k = 0; k < job->arity; k++) {
        const enum scalar type = math_argument_type(job->rule, k);
        const void *row = element(job->results->arguments[k], type, job->start);
        if (isa->has_special(type, row, BULK_ROW))
            return false;
        isa->load(block->x[k], type, row, BULK_ROW);
    }
    const struct bulk_group group = { element(job->results->arguments[0], F32, job->start),
                                      element(job->results->got, F32, job->start), block->x[1], block->x[2] };
    return job->function->is_uneventful(job->rule, &group, bars_of(job));
}

/* Under other rules, too many results are passed over or need a second opinion. */
static bool has_groups(const struct job *job)
{
    const struct math_rule *rule = job->rule;
    return job->results->varied && job->function->is_uneventful && rule->type == F32 && !rule->flushes &&
           !rule->toward_zero && !rule->finite_only && !math_has_domain(&rule->limit);
}

static void judge_in_groups(struct job *job)
{
    while (job->results->count - job->start >= BULK_GROUP) {
        const bool cleared = clear_group(job);
        for (int half = 0; half < 2; half++, job->start += BULK_GROUP / 2)
            if (!cleared)
                judge_block(job, BULK_GROUP / 2, false);
    }
}

static void judge_in_bulk(struct job *job)
{
    const struct math_results *results = job->results;
    const bool in_runs = results->consecutive && job->rule->type == F32 && job->arity == 1;
    while (job->start < results->count) {
        size_t count = BULK_BLOCK;
        if (in_runs) /* an aligned run lies in one binade, unless it is subnormal */
            count -= scalar_load(F32, results->arguments[0], job->start) % BULK_BLOCK;
        if (count > results->count - job->start)
            count = results->count - job->start;
        const bool one_binade = in_runs && isnormal(((const float *)results->arguments[0])[job->start]);
        if (!(in_runs && count == BULK_BLOCK && clear_run(job)))
            judge_block(job, count, one_binade);
        job->start += count;
    }
}

void math_judge_start(struct math_judge *judge, const struct bulk_isa *isa)
{
    judge->isa = isa;
    math_tally_clear(&judge->tally);
}

size_t math_judge(struct math_judge *judge, const struct math_rule *rule, const struct math_results *results,
                  bool wrong[])
{
    struct job job = {
        .judge = judge, .rule = rule, .results = results, .arity = math_arity(rule->function)
    };
    job.wrong = wrong;
    if (!judge->isa || math_needs_mpfr(rule)) {
        for (size_t i = 0; i < results->count; i++)
            judge_exactly(&job, i);
        return job.unjudged;
    }
    job.function = bulk_function(judge->isa, rule->function);
    job.cleared = rule->limit.accuracy == MATH_ULP       ? rule->limit.ulp - margin
                  : rule->limit.accuracy == MATH_ROUNDED ? bulk_rounding_error(rule)
                                                         : INFINITY;
    if (has_groups(&job))
        judge_in_groups(&job);
    judge_in_bulk(&job);
    return job.unjudged;
}
