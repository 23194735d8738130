#include "suites/atomic/trial.h"

#include "reference/ordinary.h"

#include <math.h>

enum {
    GROUP_SIZE = 128,
    ROUNDS = 8,
    POOL_SIZE = 4,
    MOST_HALF_ITEMS = 1024, /* so that every sum of their operands is exact in a half */
};

struct operand_source {
    struct random *random;
    enum scalar type;
    bool with_nans;
    /* Few, so that comparisons match; and one bit apart, so that a comparison of only some bits shows. */
    uint64_t pool[POOL_SIZE];
};

static struct operand_source new_operand_source(struct test *t, const struct trial *trial)
{
    const enum scalar type = trial->performer->target.scalar;
    const unsigned bits = 8 * scalars[type].size;
    const uint64_t base = ordinary_value(type, test_random(t)), one = 1;
    return (struct operand_source){ test_random(t),
                                    type,
                                    trial->with_nans,
                                    { base, base ^ 1, base ^ one << bits / 2, base ^ one << (bits - 1) } };
}

static uint64_t from_pool(const struct operand_source *source)
{
    return source->pool[random_next(source->random) % POOL_SIZE];
}

/* The extension does not say how an atomic addition rounds, so none has to. */
static uint64_t exact_addend(const struct operand_source *source)
{
    const uint64_t bits = random_next(source->random);
    const double magnitude = source->type == F16 ? 1 : (double)(1 + bits / 2 % 16) / 4;
    return float_from_double(source->type, bits & 1 ? -magnitude : magnitude, ROUND_NEAREST_EVEN);
}

static bool adds_floats(const struct operation *operation, enum scalar type)
{
    return scalars[type].is_float &&
           (operation->combiner == COMBINE_ADD || operation->combiner == COMBINE_SUB);
}

static uint64_t initial_value(const struct operand_source *source, const struct operation *operation)
{
    if (operation->types == FLAG)
        return random_next(source->random) % 4 == 0;
    if (operation->signature >= COMPARES)
        return from_pool(source);
    return adds_floats(operation, source->type) ? exact_addend(source)
                                                : ordinary_value(source->type, source->random);
}

static uint64_t operand_value(const struct operand_source *source, const struct operation *operation)
{
    if (operation->signature == TAKES_NOTHING)
        return operation->implied;
    const uint64_t dice = random_next(source->random);
    const uint64_t bit = UINT64_C(1) << dice / 32 % (8 * scalars[source->type].size);
    if (source->with_nans && dice % 4 == 0)
        return float_from_double(source->type, NAN, ROUND_NEAREST_EVEN);
    if (operation->combiner == COMBINE_REPLACE && dice % 4 == 0)
        return from_pool(source);
    /* Mostly one bit at a time, or the first few steps would leave the others nothing to change. */
    if (operation->combiner == COMBINE_OR && dice % 32 != 0)
        return bit;
    if (operation->combiner == COMBINE_AND && dice % 32 != 0)
        return all_ones(source->type) ^ bit;
    return initial_value(source, operation);
}

/* Under contention, half of a round's steps meet on one cell, the others on cells of some 32 steps. */
static size_t choose_cell(struct random *random, const struct trial *trial, const struct trial_log *log,
                          size_t n)
{
    const size_t reach = log->stride ? log->group_size : log->items, round = n / log->items;
    if (!trial->contended)
        return n % reach;
    if (trial->performer->calls[log->steps[n].call].style == UNIFORM_ADDRESS || random_next(random) & 1)
        return round % log->group_size;
    return random_below(random, DIVIDE_UP(reach, 8));
}

static void choose_steps(struct test *t, const struct trial *trial, struct trial_log *log)
{
    const struct operand_source source = new_operand_source(t, trial);
    const struct call *calls = trial->performer->calls;
    const size_t size = scalars[source.type].size;

    log->initial = test_alloc(t, log->items * size);
    for (size_t i = 0; i < log->items; i++)
        scalar_store(source.type, log->initial, i, initial_value(&source, calls[trial->calls[0]].operation));

    log->steps = test_alloc(t, log->step_count * sizeof *log->steps);
    log->operands = test_alloc(t, 2 * log->step_count * size);
    for (size_t n = 0; n < log->step_count; n++) {
        struct step *step = &log->steps[n];
        step->call = n % log->group_size ? step[-1].call
                                         : trial->calls[random_below(source.random, trial->call_count)];
        step->cell = choose_cell(source.random, trial, log, n);
        scalar_store(source.type, log->operands, 2 * n, operand_value(&source, calls[step->call].operation));
        scalar_store(source.type, log->operands, 2 * n + 1, from_pool(&source));
    }
}

static void perform_steps(struct test *t, struct trial_log *log)
{
    const size_t size = scalars[log->performer->target.scalar].size, count = log->step_count;
    cl_mem cells = test_input_buffer(t, log->initial, log->items * size);
    cl_mem steps = test_input_buffer(t, log->steps, count * sizeof *log->steps);
    cl_mem operands = test_input_buffer(t, log->operands, 2 * count * size);
    cl_mem returned = test_buffer(t, count * size), notes = test_buffer(t, count * sizeof(cl_uint));

    TEST_ARGS(t, log->performer->kernel, ARG(cells), ARG_LOCAL(log->group_size * size),
              ARG_LOCAL(log->group_size * size), ARG(steps), ARG(operands), ARG(returned), ARG(notes),
              ARG_VALUE(cl_uint, count / log->items), ARG_VALUE(cl_uint, log->stride));
    test_launch(t, log->performer->kernel, GRID_1D(log->items, log->group_size));
    log->final = test_read(t, cells);
    log->returned = test_read(t, returned);
    log->notes = test_read(t, notes);
}

void run_trial(struct test *t, const struct trial *trial, struct matches *matches)
{
    const struct target *target = &trial->performer->target;
    const size_t mark = test_mark(t), local_room = test_device(t)->local_memory / (4 * sizeof(cl_ulong));
    const size_t items = target->scalar == F16 ? MIN(trial->items, MOST_HALF_ITEMS) : trial->items;

    struct trial_log log = { .performer = trial->performer };
    log.group_size = test_group_size(t, trial->performer->kernel, MIN(GROUP_SIZE, local_room));
    log.items = ROUND_UP(items, log.group_size);
    log.step_count = log.items * (trial->contended ? ROUNDS : 1);
    log.stride = target->placement == CROSS_GROUP ? 0 : log.group_size;

    choose_steps(t, trial, &log);
    perform_steps(t, &log);
    judge_log(t, &log, matches);
    test_release_to(t, mark);
}
