/* The judge of the geometric functions, mix and smoothstep. */
#include "harness/base/base.h"
#include "reference/math/formula.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

#include <float.h>

static enum math_outcome outcome(struct formula_rule rule, struct formula_call call, double got)
{
    return formula_judge(&rule, &call, got, INFINITY).outcome;
}

static double neighbour(enum scalar type, double x, int steps)
{
    return float_of_rank(type, float_rank(type, x) + steps);
}

static struct formula_call random_call(struct random *random, const struct formula *formula, enum scalar type)
{
    struct formula_call call = { .width = formula == &formula_cross ? 3 : 1 };
    if (formula->arity < 3 && formula != &formula_cross)
        call.width += random_below(random, 4);
    if (formula == &formula_cross || formula == &formula_normalize)
        call.lane = random_below(random, call.width);
    for (unsigned k = 0; k < formula->arity; k++)
        for (unsigned i = 0; i < call.width; i++)
            call.x[k][i] = float_round(type, formula->arity == 3 ? random_unit(random) + (k == 1)
                                                                 : 8 * random_unit(random) - 4);
    return call;
}

/* The oracle: the C library's hypot, and each definition arranged differently from the reference's. */
static double oracle(const struct formula *formula, const struct formula_call *call)
{
    const double *a = call->x[0], *b = call->x[1], *c = call->x[2];
    const double length = hypot(hypot(a[0], a[1]), hypot(a[2], a[3]));
    if (formula == &formula_length)
        return length;
    if (formula == &formula_normalize)
        return a[call->lane] / length;
    if (formula == &formula_distance)
        return hypot(hypot(b[0] - a[0], b[1] - a[1]), hypot(b[2] - a[2], b[3] - a[3]));
    if (formula == &formula_dot)
        return fma(a[0], b[0], fma(a[1], b[1], fma(a[2], b[2], a[3] * b[3])));
    if (formula == &formula_cross)
        return (double[]){ a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                           a[0] * b[1] - a[1] * b[0] }[call->lane];
    if (formula == &formula_mix)
        return a[0] * (1 - c[0]) + b[0] * c[0];
    const double t = fmin(fmax((c[0] - a[0]) / (b[0] - a[0]), 0), 1);
    return 3 * pow(t, 2) - 2 * pow(t, 3);
}

/* The oracle is right; so are both ends of the allowed range, and the numbers beyond them are wrong. */
static void check_range(struct formula_rule rule, struct formula_call call)
{
    const double value = float_round(rule.type, oracle(rule.formula, &call));
    if (outcome(rule, call, value) == MATH_UNJUDGED)
        return;
    assert_int_equal(outcome(rule, call, value), MATH_RIGHT);
    const struct math_allowed allowed = formula_allowed(&rule, &call);
    assert_int_equal(outcome(rule, call, allowed.low), MATH_RIGHT);
    assert_int_equal(outcome(rule, call, allowed.high), MATH_RIGHT);
    assert_int_equal(outcome(rule, call, neighbour(rule.type, allowed.low, allowed.low ? -1 : -2)),
                     MATH_WRONG);
    assert_int_equal(outcome(rule, call, neighbour(rule.type, allowed.high, allowed.high ? 1 : 2)),
                     MATH_WRONG);
    assert_int_equal(outcome(rule, call, NAN), MATH_WRONG);
}

static void every_formula_accepts_its_range_and_no_more(void **state)
{
    (void)state;
    static const struct formula *const formulas[] = { &formula_cross,     &formula_distance,  &formula_dot,
                                                      &formula_length,    &formula_normalize, &formula_mix,
                                                      &formula_smoothstep };
    struct random random = { 1 };
    for (size_t f = 0; f < COUNT_OF(formulas); f++) {
        for (enum scalar type = F16; type <= F64; type++) {
            const struct formula_rule rule = { formulas[f], type,
                                               .limit = formulas[f]->arity == 3 ? 1e-3 : 3.3 };
            for (int i = 0; i < 500; i++)
                check_range(rule, random_call(&random, formulas[f], type));
        }
    }
}

/* Results lie up to twice the limit off, and now and then an operand is special. */
static void check_sift(const struct formula_rule *rule, unsigned width, struct random *random)
{
    enum { CALLS = 96, ROOM = CALLS * FORMULA_MAX_WIDTH };
    static const float specials[] = { 0, FLT_TRUE_MIN, 0x1p-70F, FLT_MAX, INFINITY, NAN };
    const struct formula *formula = rule->formula;
    const unsigned lanes = formula->gives_vector ? width : 1;
    const double of_interest = random_below(random, 2) ? INFINITY : rule->limit / 2;
    float x[MATH_MAX_ARGUMENTS][ROOM], got[ROOM];
    struct formula_call calls[ROOM];
    for (size_t n = 0; n < CALLS; n++) {
        struct formula_call call = { .width = width };
        for (unsigned k = 0; k < formula->arity; k++)
            for (unsigned i = 0; i < width; i++)
                call.x[k][i] = x[k][n * width + i] = random_below(random, 40)
                                                         ? (float)random_unit(random) + (float)(k == 1)
                                                         : specials[random_below(random, COUNT_OF(specials))];
        for (; call.lane < lanes; call.lane++) {
            const struct math_allowed allowed = formula_allowed(rule, &call);
            calls[n * lanes + call.lane] = call;
            got[n * lanes + call.lane] =
                (float)(allowed.value + (allowed.high - allowed.value) * (4 * random_unit(random) - 2));
        }
    }
    bool cleared[ROOM];
    const struct formula_floats floats = { (size_t)CALLS * lanes, width, { x[0], x[1], x[2] }, got };
    formula->sift(rule, &floats, of_interest, cleared);
    size_t count = 0;
    for (size_t i = 0; i < floats.count; count += cleared[i++]) {
        const struct math_judgement judged = formula_judge(rule, &calls[i], got[i], 0);
        assert_true(!cleared[i] || (judged.outcome == MATH_RIGHT && judged.error < of_interest));
    }
    assert_in_range(count, floats.count / 16, floats.count * 7 / 8);
}

static void a_sift_clears_only_right_results_of_no_interest(void **state)
{
    (void)state;
    static const struct {
        const struct formula *formula;
        unsigned least_width, most_width;
    } rows[] = {
        { &formula_cross, 3, 4 },  { &formula_distance, 1, 4 },   { &formula_dot, 1, 4 },
        { &formula_length, 1, 4 }, { &formula_normalize, 2, 4 },  { &formula_fast_normalize, 2, 4 },
        { &formula_mix, 1, 1 },    { &formula_smoothstep, 1, 1 },
    };
    struct random random = { 2 };
    for (size_t f = 0; f < COUNT_OF(rows); f++)
        for (unsigned width = rows[f].least_width; width <= rows[f].most_width; width++)
            for (int mode = 0; mode < 3; mode++)
                check_sift(&(struct formula_rule){ rows[f].formula, F32,
                                                   .limit = rows[f].formula->arity == 3 ? 1e-3 : 8.3,
                                                   .flushes = mode == 1, .finite_only = mode == 2 },
                           width, &random);
}

static void errors_are_counted_in_the_tables_units(void **state)
{
    (void)state;
    const struct formula_rule length = { &formula_length, F32, .limit = 2.75, .limit_per_lane = 0.5 };
    const struct formula_call five = { 2, .x = { { 3, -4 } } };
    assert_true(formula_judge(&length, &five, neighbour(F32, 5, 3), 0).error == 3);
    assert_int_equal(outcome(length, five, neighbour(F32, 5, 3)), MATH_RIGHT);
    assert_int_equal(outcome(length, five, neighbour(F32, 5, 4)), MATH_WRONG);

    /* At a power of two the gap below counts; just above one, the gap above. */
    assert_true(
        formula_judge(&length, &(struct formula_call){ 2, .x = { { 1, 0 } } }, 1 + 0x1p-23, 0).error == 2);
    assert_int_equal(outcome(length, (struct formula_call){ 2, .x = { { 1, 0x1p-60 } } }, 1 + 0x3p-23),
                     MATH_RIGHT);

    const struct formula_rule dot = { &formula_dot, F32, .limit = -1, .limit_per_lane = 2 };
    const struct formula_call cancelling = { 2, .x = { { 4, 1 }, { 1, -4 } } };
    assert_int_equal(outcome(dot, cancelling, 16 * 3 * FLT_EPSILON), MATH_RIGHT);
    assert_int_equal(outcome(dot, cancelling, 16 * 3.01 * FLT_EPSILON), MATH_WRONG);
}

static void overflow_and_underflow_are_judged_apart(void **state)
{
    (void)state;
    struct formula_rule rule = { &formula_length, F64, .limit = 4 };
    const struct formula_call huge = { 2, .x = { { 0x3p1000, 0x4p1000 } } },
                              tiny = { 2, .x = { { 0x3p-1040, 0x4p-1040 } } };
    assert_int_equal(outcome(rule, huge, INFINITY), MATH_UNJUDGED);
    rule.region = FORMULA_EXTREME;
    assert_int_equal(outcome(rule, huge, 0x5p1000), MATH_RIGHT);
    assert_int_equal(outcome(rule, huge, INFINITY), MATH_WRONG);
    assert_int_equal(outcome(rule, (struct formula_call){ 2, .x = { { DBL_MAX, DBL_MAX } } }, INFINITY),
                     MATH_RIGHT);
    assert_int_equal(outcome(rule, tiny, 0x5p-1040), MATH_RIGHT);
    assert_int_equal(outcome(rule, tiny, 0), MATH_WRONG);
    rule.flushes = true;
    assert_int_equal(outcome(rule, tiny, 0), MATH_RIGHT);
    assert_int_equal(outcome(rule, (struct formula_call){ 2, .x = { { 0x3p-900, 0x4p-900 } } }, 0),
                     MATH_WRONG);
}

static void prescribed_results(void **state)
{
    (void)state;
    const struct formula_rule rule = { &formula_normalize, F32, .limit = 4, .region = FORMULA_EDGE };
    const struct formula_call zeros = { 2, .lane = 1, .x = { { 0, -0.0 } } },
                              nan = { 2, .x = { { 1, NAN } } };
    assert_int_equal(outcome(rule, zeros, -0.0), MATH_RIGHT);
    assert_int_equal(outcome(rule, zeros, 0), MATH_WRONG);
    assert_int_equal(outcome(rule, nan, NAN), MATH_RIGHT);
    assert_int_equal(outcome(rule, nan, 1), MATH_WRONG);
    const struct formula_call infinite = { 3, .x = { { -INFINITY, INFINITY, FLT_MAX } } };
    assert_int_equal(outcome(rule, infinite, (float)-M_SQRT1_2), MATH_RIGHT);
    assert_int_equal(outcome(rule, infinite, -1), MATH_WRONG);

    const struct formula_rule cross = { &formula_cross, F32, .limit = 3 };
    const struct formula_call fourth = { 4, .lane = 3, .x = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } } };
    assert_int_equal(outcome(cross, fourth, 0), MATH_RIGHT);
    assert_int_equal(outcome(cross, fourth, FLT_MIN), MATH_WRONG);
}

static void what_is_undefined_is_not_judged(void **state)
{
    (void)state;
    const struct formula_rule mix = { &formula_mix, F32, .limit = 1e-3 },
                              step = { &formula_smoothstep, F32, .limit = 1e-5 };
    assert_int_equal(outcome(mix, (struct formula_call){ 1, .x = { { 0 }, { 1 }, { 1.5 } } }, 9),
                     MATH_UNJUDGED);
    assert_int_equal(outcome(step, (struct formula_call){ 1, .x = { { 1 }, { 1 }, { 0 } } }, 9),
                     MATH_UNJUDGED);
    assert_int_equal(outcome(step, (struct formula_call){ 1, .x = { { 0 }, { 1 }, { NAN } } }, 9),
                     MATH_UNJUDGED);
}

UNIT_TESTS(cmocka_unit_test(every_formula_accepts_its_range_and_no_more),
           cmocka_unit_test(a_sift_clears_only_right_results_of_no_interest),
           cmocka_unit_test(errors_are_counted_in_the_tables_units),
           cmocka_unit_test(overflow_and_underflow_are_judged_apart), cmocka_unit_test(prescribed_results),
           cmocka_unit_test(what_is_undefined_is_not_judged))
