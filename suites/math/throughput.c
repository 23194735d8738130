/*
 * The benchmarks math/BUILTIN/TYPE. A launch of one turn gives the builtin's results for all operands, which
 * are judged as in a test. The sums of the timed launches must then be made of those results.
 */
#include "harness/test/bench.h"
#include "reference/math/exact.h"
#include "suites/math/checker.h"
#include "suites/math/forms.h"

#include <inttypes.h>

enum {
    SEEDS = 64, /* operands that work-items start from */
    CYCLE_BITS = 5,
    CYCLE = 1 << CYCLE_BITS, /* turns after which the operands repeat */
    OPERANDS = SEEDS * CYCLE,
    MOST_ELEMENTS = 1 << 20,
};

struct throughput {
    const struct math_rules *rules;
    struct sweep_form form;
    unsigned width;
    cl_mem inputs[SWEEP_MAX_ARGUMENTS];
    uint64_t cycle_sums[SWEEP_MAX_RESULTS][SEEDS];
    size_t elements;
    cl_uint turns;
};

/* A turn changes the top bits of a significand, or an int's last. */
static uint64_t change(enum scalar type, unsigned turn)
{
    return type == I32 ? turn % 2
                       : (uint64_t)(turn % CYCLE) << (float_format(type)->precision - 1 - CYCLE_BITS);
}

/* The kernel has three arguments and two results; those that the builtin lacks are like the first. */
static enum scalar argument_type(const struct sweep_form *form, unsigned k)
{
    return form->arguments[k < form->argument_count ? k : 0];
}

static enum scalar result_type(const struct sweep_form *form, unsigned k)
{
    return form->results[form->pointer ? k : 0];
}

static const char *unsigned_name(enum scalar type)
{
    return scalars[scalars[type].size == 2 ? U16 : scalars[type].size == 4 ? U32 : U64].opencl;
}

static void define_type(struct test *t, struct text *text, const char *macro, enum scalar type,
                        unsigned width)
{
    const char *suffix = width == 1 ? "" : test_format(t, "%u", width);
    test_append(t, text, "#define %s %s%s\n#define %s_BITS %s%s\n", macro, scalars[type].opencl, suffix,
                macro, unsigned_name(type), suffix);
}

static cl_kernel build(struct test *t, const struct throughput *b)
{
    static const char *const macros[] = { "A", "B", "C" };
    struct text text = { 0 };
    test_append(t, &text, "#define CALL %s\n#define STORES %d\n", b->form.expression, b->rules->count > 1);
    for (unsigned k = 0; k < SWEEP_MAX_ARGUMENTS; k++) {
        const enum scalar type = argument_type(&b->form, k);
        define_type(t, &text, macros[k], type, b->width);
        test_append(t, &text, "#define %s_CHANGE(turn) (%s)(turn %% %d * (%s)%" PRIu64 ")\n", macros[k],
                    unsigned_name(type), type == I32 ? 2 : CYCLE, unsigned_name(type), change(type, 1));
    }
    define_type(t, &text, "RESULT", result_type(&b->form, 0), b->width);
    define_type(t, &text, "STORED", result_type(&b->form, 1), b->width);
    const struct source source = { text.data, { "math/throughput.cl" }, .modern = b->rules->relaxed };
    return test_kernel(t, test_program(t, source), "throughput");
}

/* Everyday operands: from 1 to 4, or from 1/4 to 1 for a function that ends at 1. Turn 0's come first. */
static void *make_operands(struct test *t, const struct math_rule *rule, enum scalar type)
{
    const bool ends_at_one = !rule->function->gives_int &&
                             isnan(math_evaluate(rule, rule->function, (double[]){ 2, 2, 2 }).rounded);
    void *operands = test_alloc(t, OPERANDS * scalars[type].size);
    for (size_t seed = 0; seed < SEEDS; seed++) {
        const double value =
            ldexp(1 + 0.999 * random_unit(test_random(t)), (int)(seed % 2) - 2 * ends_at_one);
        const uint64_t bits = type == I32 ? 2 + seed % 4 : float_from_double(type, value, ROUND_TOWARD_ZERO);
        for (unsigned turn = 0; turn < CYCLE; turn++)
            scalar_store(type, operands, turn * SEEDS + seed, bits ^ change(type, turn));
    }
    return operands;
}

static void bind(struct test *t, const struct throughput *b, struct work *work, size_t operands)
{
    cl_mem stored = work->outputs[b->rules->count - 1];
    TEST_ARGS(t, work->kernel, ARG(b->inputs[0]), ARG(b->inputs[1]), ARG(b->inputs[2]), ARG(work->outputs[0]),
              ARG(stored), ARG_VALUE(cl_uint, operands / b->width - 1), ARG(b->turns));
    const size_t group = (size_t)1 << ilogb((double)test_group_size(t, work->kernel, SEEDS));
    work->grid = GRID_1D(b->elements / b->width, group);
    work->amount = (double)b->elements * b->turns;
}

static void judge(struct test *t, const struct throughput *b, struct sweep_batch *batch)
{
    struct math_checker *checker = math_checker_new(t, b->rules);
    batch->wrong = test_alloc(t, batch->count * sizeof *batch->wrong);
    math_checker_judge(checker, batch);
    math_checker_record_metrics(t, checker);
    size_t wrong = 0, count = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->wrong[i] && count++ == 0)
            wrong = i;
    if (!count)
        return;
    struct sweep_expectation expectation = { 0 };
    math_checker_explain(checker, batch, wrong, &expectation);
    struct text call = { 0 };
    test_append(t, &call, "%s", b->form.expression);
    for (unsigned k = 0; k < b->form.argument_count; k++) {
        const enum scalar type = b->form.arguments[k];
        test_append(t, &call, ", %c = %s", 'a' + k,
                    scalar_format(type, scalar_load(type, batch->arguments[k], wrong)).text);
    }
    const enum scalar type = b->form.results[expectation.result];
    const struct scalar_text got =
        scalar_format(type, scalar_load(type, batch->results[expectation.result], wrong));
    test_report(
        t, (struct finding){ call.data, got.text, expectation.allowed, count, .spec = expectation.spec });
}

static void run_one_turn(struct test *t, struct throughput *b, struct work *work, struct sweep_batch *batch)
{
    b->elements = OPERANDS;
    b->turns = 1;
    bind(t, b, work, OPERANDS);
    test_launch(t, work->kernel, work->grid);
    for (unsigned k = 0; k < b->rules->count; k++) {
        batch->results[k] = test_read(t, work->outputs[k]);
        for (size_t i = 0; i < OPERANDS; i++)
            b->cycle_sums[k][i % SEEDS] += scalar_load(b->form.results[k], batch->results[k], i);
    }
    judge(t, b, batch);
}

/* More work-items first, and then more turns. */
static void resize(struct test *t, struct work *work, size_t size)
{
    struct throughput *b = work->state;
    b->elements = MIN(size, MOST_ELEMENTS);
    b->turns = CYCLE * (cl_uint)(size / b->elements);
    bind(t, b, work, SEEDS);
}

static unsigned preferred_width(struct test *t, enum scalar type)
{
    const cl_uint width = type == F16   ? TEST_QUERY(t, cl_uint, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF)
                          : type == F32 ? TEST_QUERY(t, cl_uint, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT)
                                        : TEST_QUERY(t, cl_uint, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE);
    return 1u << ilogb(MIN(MAX(width, 1), 16));
}

static struct work setup(struct test *t)
{
    const struct math_subject c = *TEST_PARAMETERS(t, struct math_subject);
    struct throughput *b = test_alloc(t, sizeof *b);
    *b = (struct throughput){ math_test_rules(t, c), math_main_form(t, c),
                              .width = preferred_width(t, c.type) };
    test_metric(t, "width", b->width);

    /* A half's sum has 16 bits, which the slack of many turns would use up. */
    const size_t most = test_level(t) == LEVEL_SMOKE ? OPERANDS : MOST_ELEMENTS * (c.type == F16 ? 4 : 128);
    struct work work = {
        .state = b, .kernel = build(t, b), .resize = resize, .least_size = OPERANDS, .most_size = most
    };
    struct sweep_batch batch = { .count = OPERANDS };
    for (unsigned k = 0; k < SWEEP_MAX_ARGUMENTS; k++) {
        const enum scalar type = argument_type(&b->form, k);
        batch.arguments[k] = make_operands(t, &b->rules->of[0], type);
        b->inputs[k] = test_input_buffer(t, batch.arguments[k], OPERANDS * scalars[type].size);
    }
    for (unsigned k = 0; k < b->rules->count; k++)
        work.outputs[k] = test_buffer(t, MIN(most, MOST_ELEMENTS) * scalars[b->form.results[k]].size);
    run_one_turn(t, b, &work, &batch);
    return work;
}

/* How far apart, in bit patterns, two right results can be: a loop may be compiled in more than one way. */
static uint64_t slack_of(const struct math_rule *rule)
{
    switch (rule->limit.accuracy) {
    case MATH_ULP: return (uint64_t)(4 * math_allowed_ulp(&rule->limit, 4));
    case MATH_ROUNDED: return rule->function->or_else ? 2 : 0;
    default: return UINT64_C(1) << (float_format(rule->type)->precision - 8);
    }
}

static void check(struct test *t, const struct work *work)
{
    const struct throughput *b = work->state;
    for (unsigned k = 0; k < b->rules->count; k++) {
        const enum scalar type = b->form.results[k];
        const uint64_t slack = b->turns * slack_of(&b->rules->of[k]),
                       mask = UINT64_MAX >> (64 - 8 * scalars[type].size);
        const void *sums = test_read(t, work->outputs[k]);
        for (size_t i = 0; i < b->elements; i++) {
            const uint64_t expected = b->cycle_sums[k][i % SEEDS] * (b->turns / CYCLE) & mask;
            const uint64_t got = scalar_load(type, sums, i);
            if (((got - expected + slack) & mask) > 2 * slack)
                test_report(
                    t, (struct finding){
                           .input = test_format(t, "the sum of the bits of %u results, in element %zu",
                                                b->turns, i),
                           .got = test_format(t, "%#" PRIx64, got),
                           .allowed = test_format(t, "%#" PRIx64 ", within %" PRIu64, expected, slack) });
        }
    }
    test_checked(t, b->elements);
}

TESTS(math_throughput)
{
    for (const struct builtin *builtin = builtins; builtin < builtins + builtin_count; builtin++)
        for (enum scalar type = F16; type <= F64; type++)
            if (math_subject_exists((struct math_subject){ builtin, type, MODE_PLAIN }))
                bench_add(
                    (struct test_definition){ .why = "Calls a second, on everyday operands in registers.",
                                              .needs = scalars[type].needs,
                                              .parameters =
                                                  PARAMETERS(struct math_subject, builtin, type, MODE_PLAIN),
                                              .smoke = type == F32 && strcmp(builtin->name, "exp") == 0,
                                              .cost = 1 },
                    OPERATIONS_PER_SECOND, setup, check, "math/%s/%s", builtin->name, scalars[type].name);
}
