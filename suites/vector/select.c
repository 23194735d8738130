/* vector/select, bitselect, any and all. */
#include "reference/combine.h"
#include "reference/math/format.h"
#include "reference/ordinary.h"
#include "suites/engines/sweep.h"
#include "suites/vector/rearrange.h"

enum function { SELECT_SIGNED, SELECT_UNSIGNED, BITSELECT, ANY, ALL, FUNCTION_COUNT };

struct select_parameters {
    enum function function;
    enum scalar type;
};

struct subject {
    enum function function;
    enum scalar type;
    uint64_t seed;
};

static bool function_takes(enum function function, enum scalar type)
{
    return function < ANY || (scalars[type].is_signed && !scalars[type].is_float);
}

static struct sweep_form form_of(enum function function, enum scalar type)
{
    static const char *const names[FUNCTION_COUNT] = {
        [SELECT_SIGNED] = "signed", [SELECT_UNSIGNED] = "unsigned"
    };
    if (function >= ANY)
        return (struct sweep_form){ function == ANY ? "any(a)" : "all(a)", .argument_count = 1,
                                    .arguments = { type }, .results = { I32 }, .shape = SWEEP_REDUCING };
    const enum scalar mask = function == BITSELECT ? type : unsigned_like(type) - (function == SELECT_SIGNED);
    return (struct sweep_form){ function == BITSELECT ? "bitselect(a, b, c)" : "select(a, b, c)",
                                .argument_count = 3,
                                .arguments = { type, type, mask },
                                .results = { type },
                                .shape = function == BITSELECT ? SWEEP_LANEWISE : SWEEP_PER_WIDTH,
                                .name = names[function] };
}

static uint64_t top_bit(enum scalar type)
{
    return all_ones(type) / 2 + 1;
}

/* A scalar is asked whether it is zero, a vector for its top bits: single bits tell the two rules apart. */
static uint64_t choose_mask(enum scalar type, struct random *random)
{
    const uint64_t dice = random_next(random);
    return dice % 4 == 0   ? 0
           : dice % 4 == 1 ? top_bit(type) >> dice / 4 % (8 * scalars[type].size)
                           : ordinary_value(unsigned_like(type), random);
}

/* The top bits of a row agree but for a few, or one component would never decide a wide vector. */
static uint64_t choose_vote(const struct subject *subject, uint64_t number, struct random *random)
{
    const bool usual = random_mix(subject->seed ^ number / SWEEP_ROW) & 1,
               exception = random_next(random) % 16 == 0;
    return (ordinary_value(subject->type, random) & ~top_bit(subject->type)) |
           (usual != exception ? top_bit(subject->type) : 0);
}

static void fill(const void *context, uint64_t first, size_t count, void *const arguments[])
{
    const struct subject *subject = context;
    const enum scalar type = subject->type;
    for (size_t i = 0; i < count; i++) {
        struct random random = { random_mix(subject->seed + first + i) };
        if (subject->function >= ANY) {
            scalar_store(type, arguments[0], i, choose_vote(subject, first + i, &random));
            continue;
        }
        scalar_store(type, arguments[0], i, ordinary_value(type, &random));
        scalar_store(type, arguments[1], i, ordinary_value(type, &random));
        scalar_store(type, arguments[2], i,
                     subject->function == BITSELECT ? ordinary_value(type, &random)
                                                    : choose_mask(type, &random));
    }
}

static uint64_t expected_bits(const struct subject *subject, const struct sweep_batch *batch, size_t i)
{
    const enum scalar type = subject->type;
    if (subject->function >= ANY) {
        unsigned set = 0;
        for (unsigned lane = 0; lane < batch->width; lane++)
            set += scalar_load(type, batch->arguments[0], i * batch->width + lane) >= top_bit(type);
        return subject->function == ANY ? set > 0 : set == batch->width;
    }
    const uint64_t a = scalar_load(type, batch->arguments[0], i),
                   b = scalar_load(type, batch->arguments[1], i);
    const uint64_t c = scalar_load(type, batch->arguments[2], i);
    if (subject->function == BITSELECT)
        return (a & ~c) | (b & c);
    return (batch->width == 1 ? c != 0 : c >= top_bit(type)) ? b : a;
}

/* Bits of two normal numbers can make a subnormal or a NaN, which a device need not keep. */
static bool may_change(enum scalar type, uint64_t bits)
{
    const uint64_t exponent = scalars[type].is_float ? value_bits(type, INFINITY) : 0;
    return exponent && ((bits & exponent) == 0 || isnan(scalar_to_double(type, bits)));
}

static void judge(void *context, struct sweep_batch *batch)
{
    const struct subject *subject = context;
    const enum scalar result = subject->function >= ANY ? I32 : subject->type;
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t expected = expected_bits(subject, batch, i);
        if (may_change(result, expected))
            batch->unjudged++;
        else
            batch->wrong[i] = scalar_load(result, batch->results[0], i) != expected;
    }
}

static void explain(void *context, const struct sweep_batch *batch, size_t index,
                    struct sweep_expectation *expectation)
{
    expectation->bits = expected_bits(context, batch, index);
}

static struct sweep sweep_of(struct test *t, enum function function, enum scalar type)
{
    struct subject *subject = test_alloc(t, sizeof *subject);
    *subject = (struct subject){ function, type, random_next(test_random(t)) };
    struct sweep_form *forms = test_alloc(t, FUNCTION_COUNT * SCALAR_COUNT * sizeof *forms);
    struct sweep sweep = { .program = { .forms = forms },
                           .parts = { { test_size(t, 8 * SWEEP_ROW, 3 << 15, 3 << 22), fill,
                                        .context = subject } },
                           .judge = judge,
                           .explain = explain,
                           .context = subject };
    for (unsigned i = 0; i < FUNCTION_COUNT * SCALAR_COUNT; i++) {
        if (i == function * SCALAR_COUNT + type)
            sweep.form = sweep.program.form_count;
        if (function_takes(i / SCALAR_COUNT, i % SCALAR_COUNT))
            forms[sweep.program.form_count++] = form_of(i / SCALAR_COUNT, i % SCALAR_COUNT);
    }
    return sweep;
}

static void test_function(struct test *t)
{
    const enum function function = TEST_PARAMETERS(t, struct select_parameters)->function;
    const enum scalar type = TEST_PARAMETERS(t, struct select_parameters)->type;
    const struct sweep sweeps[] = { sweep_of(t, function, type), sweep_of(t, SELECT_UNSIGNED, type) };
    sweep_run(t, sweeps, function == SELECT_SIGNED ? 2 : 1);
}

TESTS(vector_selections)
{
    static const char *const names[FUNCTION_COUNT] = { "select", NULL, "bitselect", "any", "all" };
    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        for (enum scalar type = 0; type < SCALAR_COUNT; type++)
            if (names[function] && function_takes(function, type))
                catalog_add(
                    (struct test_definition){
                        .run = test_function,
                        .why =
                            "The result follows from the bits that the specification names, and no others.",
                        .spec = "OpenCL C, Relational Functions",
                        .parameters = PARAMETERS(struct select_parameters, function, type),
                        .cost = 0.3f,
                        .exhaustive_cost = 3,
                        .group = "vector/select" },
                    "vector/%s/%s", names[function], scalars[type].name);
}
