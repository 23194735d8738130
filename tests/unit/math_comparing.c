/* The judge of the relational functions, and of clamp, max, min, sign and step. */
#include "harness/base/base.h"
#include "reference/math/comparing.h"
#include "reference/random.h"
#include "tests/unit/unit.h"

static enum math_outcome outcome(const char *name, struct math_rule rule, const double x[3], double got)
{
    static const char *const models[] = { "", "fabs", "fdim", "fma" };
    const struct comparing_function *function = comparing_functions;
    while (strcmp(function->name, name) != 0)
        function++;
    rule.function = math_function(models[function->arity]);
    return comparing_judge(function, &rule, x, got);
}

/* The oracle works on a half's bits alone. */
static int order_of(unsigned bits)
{
    return bits & 0x8000 ? -(int)(bits & 0x7FFF) : (int)bits;
}

static void check_relations(unsigned a, unsigned b)
{
    const unsigned size = a & 0x7FFF;
    const bool ordered = size <= 0x7C00 && (b & 0x7FFF) <= 0x7C00;
    const bool less = ordered && order_of(a) < order_of(b), greater = ordered && order_of(a) > order_of(b);
    const struct {
        const char *name;
        bool holds;
    } relations[] = {
        { "isequal", ordered && !less && !greater },
        { "isnotequal", !ordered || less || greater },
        { "isgreater", greater },
        { "isgreaterequal", ordered && !less },
        { "isless", less },
        { "islessequal", ordered && !greater },
        { "islessgreater", less || greater },
        { "isordered", ordered },
        { "isunordered", !ordered },
        { "isfinite", size < 0x7C00 },
        { "isinf", size == 0x7C00 },
        { "isnan", size > 0x7C00 },
        { "isnormal", size >= 0x400 && size < 0x7C00 },
        { "signbit", a >> 15 },
        { "equal", ordered && !less && !greater },
        { "not_equal", !ordered || less || greater },
        { "greater", greater },
        { "greater_equal", ordered && !less },
        { "less", less },
        { "less_equal", ordered && !greater },
        { "logical_and", size && b & 0x7FFF },
        { "logical_or", size || b & 0x7FFF },
        { "logical_not", !size },
    };
    const struct math_rule rule = { .type = F16 };
    const double x[3] = { scalar_to_double(F16, a), scalar_to_double(F16, b) };
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        for (int got = -1; got <= 1; got++)
            assert_int_equal(outcome(relations[i].name, rule, x, got),
                             got == -relations[i].holds ? MATH_RIGHT : MATH_WRONG);
}

static void relations_agree_with_the_bits(void **state)
{
    (void)state;
    static const unsigned sizes[] = { 0, 1, 0x3FF, 0x400, 0x3C00, 0x7BFF, 0x7C00, 0x7C01, 0x7E00 };
    for (unsigned a = 0; a < 2 * COUNT_OF(sizes); a++)
        for (unsigned b = 0; b < 2 * COUNT_OF(sizes); b++)
            check_relations(sizes[a / 2] | a % 2 << 15, sizes[b / 2] | b % 2 << 15);
    struct random random = { 1 };
    for (int i = 0; i < 1000; i++)
        check_relations(random_below(&random, 1 << 16), random_below(&random, 1 << 16));
}

static void common_functions_follow_their_definitions(void **state)
{
    (void)state;
    static const struct math_rule plain = { .type = F32 }, edges = { .type = F32, .edges = true },
                                  flushing = { .type = F32, .flushes = true };
    /* clang-format off */
    static const struct {
        const char *name;
        const struct math_rule *rule;
        double x[3], right, wrong;
    } cases[] = {
        { "clamp",  &plain,    { 5, 1, 2 },          2,    5 },
        { "clamp",  &plain,    { -INFINITY, 1, 2 },  1,    2 },
        { "clamp",  &edges,    { NAN, 1, 2 },        1,    NAN },
        { "max",    &plain,    { -3, -2 },           -2,   -3 },
        { "max",    &plain,    { -0.0, 0 },          0,    0x1p-149 },
        { "max",    &plain,    { 0x1p-140, -1 },     0x1p-140, 0 },
        { "max",    &flushing, { 0x1p-140, -1 },     0,    -1 },
        { "min",    &plain,    { -3, -2 },           -3,   -2 },
        { "sign",   &plain,    { -0x1p-149 },        -1,   -0.0 },
        { "sign",   &flushing, { -0x1p-149 },        0,    1 },
        { "sign",   &edges,    { -0.0 },             -0.0, 0 },
        { "sign",   &edges,    { NAN },              0,    NAN },
        { "step",   &plain,    { 2, 2 },             1,    0 },
        { "step",   &plain,    { 2, 1 },             0,    1 },
        { "step",   &edges,    { 2, NAN },           1,    0 },
        { "isless", &flushing, { 0, 0x1p-140 },      0,    1 },
        { "isless", &flushing, { 0, 0x1p-126 },      -1,   0 },
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(outcome(cases[i].name, *cases[i].rule, cases[i].x, cases[i].right), MATH_RIGHT);
        assert_int_equal(outcome(cases[i].name, *cases[i].rule, cases[i].x, cases[i].wrong), MATH_WRONG);
    }
    assert_int_equal(outcome("clamp", plain, (double[]){ 0, 2, 1 }, 9), MATH_UNJUDGED);
    assert_int_equal(outcome("max", plain, (double[]){ INFINITY, 1, 0 }, 9), MATH_UNJUDGED);
    assert_int_equal(outcome("sign", plain, (double[]){ NAN, 0, 0 }, 9), MATH_UNJUDGED);
}

static void without_nans_only_their_comparisons_are_open(void **state)
{
    (void)state;
    const struct math_rule rule = { .type = F32, .nans_compare_freely = true };
    static const char *const comparisons[] = { "less", "not_equal", "isless", "isunordered", "logical_not" };
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        assert_int_equal(outcome(comparisons[i], rule, (double[]){ NAN, 1, 0 }, 9), MATH_UNJUDGED);
        assert_int_equal(outcome(comparisons[i], rule, (double[]){ INFINITY, 1, 0 }, 9), MATH_WRONG);
    }
    assert_int_equal(outcome("isnan", rule, (double[]){ NAN, 0, 0 }, 0), MATH_WRONG);
}

static void quick_path_takes_what_the_judge_takes_and_no_more(void **state)
{
    (void)state;
    static const float values[] = { 0, -0.0F, 0x1p-149F, -0x1p-126F, 1, -1, INFINITY, -INFINITY, NAN, -NAN };
    enum { PAIRS = COUNT_OF(values) * COUNT_OF(values) };
    for (const struct comparing_function *f = comparing_functions; f->is_relation; f++) {
        float a[PAIRS], b[PAIRS];
        int32_t got[PAIRS];
        for (size_t i = 0; i < PAIRS; i++) {
            a[i] = values[i / COUNT_OF(values)];
            b[i] = values[i % COUNT_OF(values)];
            const double x[3] = { a[i], b[i] };
            got[i] = outcome(f->name, (struct math_rule){ .type = F32 }, x, 0) == MATH_RIGHT ? 0 : -1;
        }
        assert_true(f->all_floats_right(a, b, got, PAIRS));
        for (size_t i = 0; i < PAIRS; i++) {
            got[i] ^= 1;
            assert_false(f->all_floats_right(a, b, got, PAIRS));
            got[i] ^= 1;
        }
    }
}

UNIT_TESTS(cmocka_unit_test(relations_agree_with_the_bits),
           cmocka_unit_test(without_nans_only_their_comparisons_are_open),
           cmocka_unit_test(quick_path_takes_what_the_judge_takes_and_no_more),
           cmocka_unit_test(common_functions_follow_their_definitions))
