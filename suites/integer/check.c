/* The inputs and the judge of every integer test. */
#include "reference/integer_inputs.h"
#include "suites/integer/integer.h"

struct subject {
    const struct sweep_form *form;
    const struct integer_rule *rule;
    uint64_t seed;
};

static unsigned argument_bits(const struct sweep_form *form, unsigned k)
{
    return 8 * scalars[form->arguments[k]].size;
}

static struct integer_call make_call(const struct sweep_form *form,
                                     const uint64_t operands[SWEEP_MAX_ARGUMENTS])
{
    return (struct integer_call){ .bits = argument_bits(form, 0),
                                  .is_signed = scalars[form->arguments[0]].is_signed,
                                  .a = integer_extend(form->arguments[0], operands[0]),
                                  .b = integer_extend(form->arguments[1], operands[1]),
                                  .c = integer_extend(form->arguments[2], operands[2]) };
}

/* ---- Inputs ---- */

/* Gives the next operand, of `bits` bits, from a state that starts as the input's number. */
typedef uint64_t operand_source(unsigned bits, struct random *state);

static uint64_t next_edge(unsigned bits, struct random *state)
{
    unsigned index = state->state % INTEGER_EDGE_COUNT;
    state->state /= INTEGER_EDGE_COUNT;
    return integer_edge(bits, index);
}

static uint64_t next_field(unsigned bits, struct random *state)
{
    uint64_t field = state->state;
    state->state >>= bits;
    return field;
}

static void store_input(const struct subject *subject, void *const arguments[], size_t i,
                        operand_source *next, struct random state)
{
    const struct sweep_form *form = subject->form;
    uint64_t operands[SWEEP_MAX_ARGUMENTS] = { 0 };
    for (unsigned k = 0; k < form->argument_count; k++)
        operands[k] = next(argument_bits(form, k), &state);
    struct integer_call call = make_call(form, operands);
    if (subject->rule->confine)
        subject->rule->confine(&call);
    const uint64_t confined[] = { call.a, call.b, call.c };
    for (unsigned k = 0; k < form->argument_count; k++)
        scalar_store(form->arguments[k], arguments[k], i, confined[k]);
}

static void fill_edges(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    for (size_t i = 0; i < count; i++)
        store_input(context, arguments, i, next_edge, (struct random){ first + i });
}

static void fill_samples(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct subject *subject = context;
    for (size_t i = 0; i < count; i++)
        store_input(subject, arguments, i, integer_sample, random_for_input(subject->seed, first + i));
}

/*
 * A row shares its scalar arguments, which never include `a`: so `a` runs through whole rows before
 * they change.
 */
static uint64_t values_of_first(const struct sweep_form *form)
{
    const uint64_t values = UINT64_C(1) << argument_bits(form, 0);
    return form->stays_scalar[1] ? ROUND_UP(values, SWEEP_ROW) : values;
}

static void fill_everything(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct subject *subject = context;
    const unsigned bits = argument_bits(subject->form, 0);
    const uint64_t period = values_of_first(subject->form);
    uint64_t a = first % period, others = first / period;
    for (size_t i = 0; i < count; i++) {
        store_input(subject, arguments, i, next_field,
                    (struct random){ others << bits | (a & integer_greatest(bits, false)) });
        if (++a == period)
            a = 0, others++;
    }
}

static struct sweep_part crossed_edges(const struct subject *subject)
{
    struct sweep_part part = { .count = 1, .fill = fill_edges, .context = subject, .every_lane = true };
    for (unsigned k = 0; k < subject->form->argument_count; k++)
        part.count *= INTEGER_EDGE_COUNT;
    return part;
}

/* Every input, if the arguments together have at most `most_bits` bits; or else none. */
static struct sweep_part everything(const struct subject *subject, unsigned most_bits)
{
    const struct sweep_form *form = subject->form;
    unsigned bits = 0;
    for (unsigned k = 0; k < form->argument_count; k++)
        bits += argument_bits(form, k);
    if (bits > most_bits)
        return (struct sweep_part){ .count = 0 };
    return (struct sweep_part){ .count = values_of_first(form) << (bits - argument_bits(form, 0)),
                                .fill =
                                    subject->rule->confine || form->stays_scalar[1] ? fill_everything : NULL,
                                .context = subject };
}

/* ---- The judge ---- */

static struct integer_call call_at(const struct sweep_form *form, const struct sweep_batch *batch,
                                   size_t index)
{
    uint64_t operands[SWEEP_MAX_ARGUMENTS] = { 0 };
    for (unsigned k = 0; k < form->argument_count; k++)
        operands[k] = scalar_load(form->arguments[k], batch->arguments[k], index);
    struct integer_call call = make_call(form, operands);
    call.is_scalar = batch->width == 1;
    return call;
}

static void judge(void *context, struct sweep_batch *batch)
{
    const struct subject *subject = context;
    const enum scalar type = subject->form->results[0];
    const uint64_t mask = integer_greatest(8 * scalars[type].size, false);
    for (size_t i = 0; i < batch->count; i++) {
        const struct integer_call call = call_at(subject->form, batch, i);
        if (subject->rule->defined && !subject->rule->defined(&call))
            batch->unjudged++;
        else
            batch->wrong[i] =
                (subject->rule->reference(&call) & mask) != scalar_load(type, batch->results[0], i);
    }
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    const struct subject *subject = context;
    const struct integer_call call = call_at(subject->form, batch, index);
    expectation->bits = integer_extend(subject->form->results[0], subject->rule->reference(&call));
}

static void check_at_level(struct test *t, enum level level, struct sweep_program program, size_t form,
                           const struct integer_rule *rule)
{
    static const struct {
        uint64_t samples;
        unsigned complete_bits;
    } sizes[LEVEL_COUNT] = { { 480, 8 }, { 1 << 18, 16 }, { 1 << 26, 32 } };

    struct subject subject = { &program.forms[form], rule, test_seed(t) };
    struct sweep sweep = {
        .program = program, .form = form, .judge = judge, .explain = explain, .context = &subject
    };
    if (level != LEVEL_SMOKE)
        sweep.parts[0] = crossed_edges(&subject);
    sweep.parts[2] = everything(&subject, sizes[level].complete_bits);
    sweep.parts[1] =
        (struct sweep_part){ .count =
                                 sizes[sweep.parts[2].count ? MIN(level, LEVEL_STANDARD) : level].samples,
                             .fill = fill_samples,
                             .context = &subject };

    /*
     * The engine judges a vector's result only where it differs from the scalar's. That needs one rule
     * for both.
     */
    struct sweep sweeps[] = { sweep, sweep };
    if (rule->scalars_differ) {
        sweeps[0].widths = WIDTH(1);
        sweeps[1].widths = VECTOR_WIDTHS;
    }
    sweep_run(t, sweeps, rule->scalars_differ ? 2 : 1);
}

void integer_check(struct test *t, struct sweep_program program, size_t form, const struct integer_rule *rule)
{
    check_at_level(t, test_level(t), program, form, rule);
}

void integer_check_briefly(struct test *t, struct sweep_program program, size_t form,
                           const struct integer_rule *rule)
{
    check_at_level(t, LEVEL_SMOKE, program, form, rule);
}

void integer_add_call(struct test *t, struct call_list *list, const char *name, const struct sweep_form *form,
                      const struct integer_rule *rule)
{
    static const int32_t operands[CALL_ITEMS][SWEEP_MAX_ARGUMENTS] = {
        { 1234567, 7654321, 89 },       { -98760, 43, 500 },
        { 2000000000, 1500000007, -7 }, { 40, -1300, 77777 },
        { -2000000001, 600000011, 12 }, { 96, 5, 3 },
        { -77, -123456789, -45678 },    { 305419896, 9, 1000003 },
    };
    const struct listed_call *listed = call_list_add_form(t, list, name, form, 1);
    const struct scalar_type *type = &scalars[form->arguments[0]];
    for (size_t item = 0; item < CALL_ITEMS; item++) {
        struct integer_call call = { 8 * type->size, type->is_signed, .is_scalar = true };
        uint64_t *const values[] = { &call.a, &call.b, &call.c };
        for (unsigned k = 0; k < MIN(form->argument_count, COUNT_OF(values)); k++)
            *values[k] = integer_extend(form->arguments[k], (uint64_t)operands[item][k]);
        if (rule->confine)
            rule->confine(&call);
        for (unsigned k = 0; k < form->argument_count; k++)
            scalar_store(form->arguments[k], listed->operands[k].values, item, *values[k]);
        scalar_store(form->results[0], listed->results[0].values, item, rule->reference(&call));
    }
}
